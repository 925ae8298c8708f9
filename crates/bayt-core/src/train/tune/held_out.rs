//! Scoring rows as if their group had never been counted.
//!
//! Naive Bayes can forget exactly: take a group's counts back out, and what is left is the model
//! that the other rows would have made. So every sampled row is an honest test, with no retraining.

use std::ops::Range;

use super::Recipe;
use super::correction::Correction;
use super::evidence::{Evidence, LANES, weigh};
use super::logistic::Block;
use super::sample::{Sampled, groups};
use crate::format::index::{Index, OwnedIndex};
use crate::parallel;
use crate::predict::scale;
use crate::prefetch::prefetch;
use crate::text::{Document, Extractor, Family, Key};
use crate::train::count::{Cell, Tally, group_bit, total};

/// Where the signals that belong to no family stand. Each family's [`LANES`] follow them.
pub(super) mod signal {
    /// Plain Naive Bayes: the sum of all evidence.
    pub const PLAIN: usize = 0;
    /// A label's size, for each known feature.
    pub const SIZE: usize = 1;
    /// A label's log prior.
    pub const PRIOR: usize = 2;
    /// The discriminative model's score.
    pub const CORRECTION: usize = 3;
}

/// The counts, and all else that held-out scoring reads.
pub(super) struct HeldOut<'a> {
    pub recipe: Recipe,
    pub tally: &'a Tally,
    /// Features seen fewer times than this were pruned.
    pub min_count: u64,
    pub evidence: &'a Evidence,
    pub log_priors: &'a [f64],
    pub label_rows: &'a [u64],
    pub correction: Option<&'a Correction>,
    pub rows: &'a [Sampled<'a>],
}

/// A group to hold out.
pub(super) struct Test {
    /// Its place in the sample.
    pub rows: Range<usize>,
    /// How many of its rows to score.
    n_scored: usize,
}

/// The most signals to hold, over all rows and labels.
const MAX_SIGNALS: usize = 22_000_000;
/// More rows than this hardly move a few dozen weights.
const MAX_ROWS: usize = 24_000;
/// Rows of one group say much the same, so the budget is spread over groups.
const ROWS_PER_GROUP: usize = 24;

/// The sample's first groups, as many as the budget allows.
pub(super) fn choose(rows: &[Sampled], recipe: Recipe, n_labels: usize) -> Vec<Test> {
    let budget = (MAX_SIGNALS / (recipe.n_signals() * n_labels)).min(MAX_ROWS);
    let mut n_groups = groups(rows).count();
    if recipe != Recipe::Style && Correction::withholds(rows) && n_groups >= 100 {
        n_groups /= 5;
    }
    let per_group = ROWS_PER_GROUP.max(budget / n_groups.max(1));
    let (mut start, mut spent) = (0, 0);
    let within_budget = groups(rows).take(n_groups).map_while(|group| {
        let test = Test { rows: start..start + group.len(), n_scored: group.len().min(per_group) };
        (start, spent) = (test.rows.end, spent + test.n_scored);
        (spent <= budget).then_some(test)
    });
    within_budget.collect()
}

impl HeldOut<'_> {
    /// The signals of the tested rows.
    pub fn blocks(&self, tests: &[Test]) -> Vec<Block> {
        let starts = self.tally.partitions().iter().flat_map(|partition| partition.starts());
        let index = OwnedIndex::new(self.tally.n_features(), starts);
        let (index, extractor) = (index.view(), self.recipe.extractor());
        parallel::map(tests.chunks(tests.len() / 64 + 1), |tests| {
            let mut block = Block::new(self.log_priors.len(), self.recipe.n_signals());
            block.reserve(tests.iter().map(|test| test.n_scored).sum());
            let (mut document, mut gains) = (Document::default(), self.evidence.gains.clone());
            for test in tests {
                let group = Group::read(
                    &self.rows[test.rows.clone()],
                    self.recipe,
                    &extractor,
                    &mut document,
                );
                let features = group.features(index, self.tally);
                self.shrink(&group, &features, &mut gains);
                self.score(test, &group, &features, &gains, &mut block);
                self.own_totals(&group).for_each(|at| gains[at] = self.evidence.gains[at]);
            }
            block
        })
    }

    /// The places in [`Evidence::gains`] of the group's labels.
    fn own_totals(&self, group: &Group) -> impl Iterator<Item = usize> {
        let (n_families, n_labels) = (self.recipe.families().len(), self.log_priors.len());
        let of_label =
            move |&(label, _)| (0..n_families).map(move |family| family * n_labels + label);
        group.labels.iter().flat_map(of_label)
    }

    /// Sets `gains` for the group's labels, which are smaller without it. With few long documents
    /// the difference outweighs the evidence.
    fn shrink(&self, group: &Group, features: &[Feature], gains: &mut [f32]) {
        let (n_families, n_labels) = (self.recipe.families().len(), self.log_priors.len());
        self.own_totals(group).for_each(|at| gains[at] = 0.0);
        for feature in features.iter().filter(|feature| feature.key.family() < n_families) {
            for (at, own) in group.own_counts(feature) {
                let count = |own| self.evidence.count_without(feature.cells[at], own, group.bit);
                gains[feature.key.family() * n_labels + feature.cells[at].label()] +=
                    self.evidence.steadiness(feature.key) * (count(0) - count(own));
            }
        }
        self.own_totals(group).for_each(|at| gains[at] = self.evidence.gain_without(at, gains[at]));
    }

    /// Adds the group's scored rows to `block`, less those that are no fair test.
    fn score(
        &self,
        test: &Test,
        group: &Group,
        features: &[Feature],
        gains: &[f32],
        block: &mut Block,
    ) {
        let (families, n_labels) = (self.recipe.families(), self.log_priors.len());
        let width = 1 + families.len();
        let mut signals = vec![[0.0; LANES]; test.n_scored * n_labels * width];
        let (mut known, mut repeated) = (vec![0; test.n_scored], vec![false; test.n_scored]);
        let mut row = Vec::new();
        for feature @ &Feature { key, cells, .. } in features {
            let family = key.family();
            let places = feature.own.iter().map(|sighting| sighting.place as usize);
            let mut places = places.filter(|&place| place < test.n_scored).peekable();
            let others = total(cells).saturating_sub(group.copies(feature.own).into());
            if family == families.len() {
                // The same text in another group would give the answer away.
                places.for_each(|place| repeated[place] = others > 0);
                continue;
            }
            if others < self.min_count || places.peek().is_none() {
                continue;
            }
            let count =
                |cell: Cell, own| (cell.label(), self.evidence.count_without(cell, own, group.bit));
            row.clear();
            row.extend(cells.iter().map(|&cell| count(cell, 0)));
            group.own_counts(feature).for_each(|(at, own)| row[at] = count(cells[at], own));
            let lanes = weigh(&mut row, &gains[family * n_labels..], self.evidence.steadiness(key));
            for place in places {
                known[place] += usize::from(families[family] != Family::Length);
                let signals = &mut signals[place * n_labels * width + 1 + family..];
                for &(label, evidence) in &row {
                    let sums = &mut signals[label * width];
                    *sums = std::array::from_fn(|lane| sums[lane] + lanes[lane] * evidence);
                }
            }
        }
        for (place, signals) in signals.chunks_mut(n_labels * width).enumerate() {
            let (number, label) = (test.rows.start + place, group.rows[place].label);
            let label_remains = !group.labels.contains(&(label, self.label_rows[label]));
            if label_remains && !repeated[place] && known[place] > 0 {
                self.complete(signals, number, group.n_features[place], known[place]);
                block.push(signals.as_flattened(), label, number);
            }
        }
    }

    /// Scales one row's sums, and fills in the signals that belong to no family.
    fn complete(
        &self,
        signals: &mut [[f32; LANES]],
        number: usize,
        n_features: usize,
        known: usize,
    ) {
        let scale = scale(n_features) as f32;
        let corrections = self.correction.map(|correction| &correction.held_out[number]);
        for (label, signals) in signals.chunks_mut(self.recipe.n_signals() / LANES).enumerate() {
            signals.as_flattened_mut().iter_mut().for_each(|sum| *sum *= scale);
            // The three knots' shares of a feature add up to one.
            let plain = signals.iter().map(|[low, middle, high, _]| low + middle + high).sum();
            let common = &mut signals[0];
            common[signal::PLAIN] = plain;
            common[signal::SIZE] = self.evidence.log_sizes[label] * known as f32 * scale;
            common[signal::PRIOR] = self.log_priors[label] as f32;
            common[signal::CORRECTION] = corrections.map_or(0.0, |scores| scores[label]);
        }
    }
}

/// What one group added to the counts.
struct Group<'a> {
    rows: &'a [Sampled<'a>],
    bit: u16,
    /// Its labels, each with its number of rows.
    labels: Vec<(usize, u64)>,
    /// How many features each row has.
    n_features: Vec<usize>,
    /// With those of one feature side by side.
    sightings: Vec<Sighting>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    key: Key,
    label: u32,
    /// The place of its row in the group.
    place: u32,
}

/// One of a group's features: everyone's counts, and the group's own sightings.
struct Feature<'a> {
    key: Key,
    cells: &'a [Cell],
    own: &'a [Sighting],
}

impl<'a> Group<'a> {
    fn read(
        rows: &'a [Sampled],
        recipe: Recipe,
        extractor: &Extractor,
        document: &mut Document,
    ) -> Self {
        let (labels, n_features, sightings) = Default::default();
        let mut group = Self { rows, bit: group_bit(rows[0].group), labels, n_features, sightings };
        for (row, place) in rows.iter().zip(0..) {
            let (keys, label) =
                (extractor.keys(row.text, recipe.repeats(), document), row.label as u32);
            group.sightings.extend(keys.iter().map(|&key| Sighting { key, label, place }));
            group.n_features.push(keys.len() - 1);
            match group.labels.iter_mut().find(|(label, _)| *label == row.label) {
                Some((_, n_rows)) => *n_rows += u64::from(row.copies),
                None => group.labels.push((row.label, row.copies.into())),
            }
        }
        if rows.len() > 1 || recipe.repeats() {
            group.sightings.sort_unstable();
        }
        group
    }

    /// Those of its features that the tally holds.
    fn features<'b>(&'b self, index: Index, tally: &'b Tally) -> Vec<Feature<'b>> {
        let runs = Vec::from_iter(self.sightings.chunk_by(|a, b| a.key == b.key));
        let keys = Vec::from_iter(runs.iter().map(|own| own[0].key));
        let mut found = Vec::with_capacity(keys.len());
        index.get_all(&keys, |at, start| {
            prefetch(tally.cells_from(keys[at], start), 0);
            found.push((at, start));
        });
        let feature = |(at, start): (usize, u32)| Feature {
            key: keys[at],
            cells: tally.cells(keys[at], start),
            own: runs[at],
        };
        found.into_iter().map(feature).collect()
    }

    fn copies(&self, sightings: &[Sighting]) -> u32 {
        sightings.iter().map(|sighting| self.rows[sighting.place as usize].copies).sum()
    }

    /// For each of the feature's cells that this group added to: its place, and how much.
    fn own_counts(&self, feature: &Feature) -> impl Iterator<Item = (usize, u32)> {
        feature.own.chunk_by(|a, b| a.label == b.label).filter_map(|own| {
            let at =
                feature.cells.binary_search_by_key(&(own[0].label as usize), |cell| cell.label());
            Some((at.ok()?, self.copies(own)))
        })
    }
}
