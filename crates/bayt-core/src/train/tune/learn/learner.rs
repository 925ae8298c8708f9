//! All that is learned from some works before anything is held out: counts, and a regression.

use super::super::sample::Work;
use super::evidence::{Evidence, Spread};
use super::levels;
use super::recipe::Lesson;
use super::regression::Regression;
use super::signals::Signals;
use crate::error::Result;
use crate::format::index::{Index, OwnedIndex};
use crate::hints::prefetch;
use crate::text::{Document, Family, Key};
use crate::train::count::{Cell, Counter, Tally, Worker, total};

/// About how much text is counted at a time, and the most of one work that is counted as one.
const BATCH_SIZE: usize = 1 << 20;
const STINT_SIZE: usize = 2 << 20;

pub(crate) struct Learner {
    pub tally: Tally,
    /// The share of a new text's features that it can be expected not to know.
    pub novelty: f64,
    pub(super) evidence: Evidence,
    pub(super) regression: Option<Regression>,
    /// What each known feature adds to each label's signals, whatever the feature.
    pub(super) per_known: Vec<Signals<f32>>,
}

impl Learner {
    /// Learns from `works`, and from the counts in `tally` of any passages that are not at hand.
    pub fn fit(lesson: &Lesson, works: &[Work], tally: Tally) -> Result<Self> {
        let mut learner = Self::count(lesson, tally, works, works)?;
        learner.regression = Regression::fit(lesson, &learner.tally, &learner.evidence, works)?;
        Ok(learner)
    }

    /// Adds the counts of the works that it is `missing`, out of `all`, and keeps its regression.
    pub fn complete(self, lesson: &Lesson, missing: &[Work], all: &[Work]) -> Result<Self> {
        Ok(Self { regression: self.regression, ..Self::count(lesson, self.tally, missing, all)? })
    }

    /// Adds the counts of `new` works to a tally, which then holds those of `all`.
    fn count(lesson: &Lesson, tally: Tally, new: &[Work], all: &[Work]) -> Result<Self> {
        let (recipe, mut counter) = (lesson.recipe, Counter::from(tally));
        // A huge group is counted in stints, so that it neither holds up the other threads nor fills
        // the memory.
        let stints = Vec::from_iter(new.iter().flat_map(|work| {
            let n_stints = work.size() / STINT_SIZE + 1;
            work.passages
                .chunks(work.passages.len().div_ceil(n_stints))
                .map(|passages| Work { passages })
        }));
        let (mut start, mut size) = (0, 0);
        for (at, stint) in stints.iter().enumerate() {
            size += stint.size();
            if size > BATCH_SIZE && at > start || at + 1 == stints.len() {
                lesson.stop.check()?;
                counter.add(&stints[start..=at], |work, worker| sight(lesson, work, worker))?;
                (start, size) = (at + 1, 0);
            }
        }
        let (mut tally, spread) =
            (counter.finish()?.0, Spread::new(all, lesson.n_labels(), recipe.steady_across_labels));
        let by_label = |tally: &Tally| tally.tokens(lesson.n_labels(), |_| true);
        let (tokens, n_cells) = (by_label(&tally), tally.n_cells());
        let n_seen = tokens.iter().sum::<u64>().max(1);
        lesson.editions.set_aside(&mut tally, lesson.n_labels());
        if recipe.min_count > 1 {
            tally.retain(|_, cells| total(cells) >= recipe.min_count);
        }
        if recipe.by_frequency {
            tally.keep_best(recipe.max_features, |_, cells| total(cells));
        } else if tally.n_cells() > recipe.max_features {
            let shares = Vec::from_iter(tokens.iter().map(|&tokens| tokens as f32 / n_seen as f32));
            tally.keep_best(recipe.max_features, |_, cells| {
                information(cells, &spread, &shares).to_bits().into()
            });
        }
        let tokens = if tally.n_cells() < n_cells { by_label(&tally) } else { tokens };
        // Absolute discounting: a feature turns up in new text about ¾ of a time less than it did.
        let n_known = tokens.iter().sum::<u64>() as f64 - 0.75 * tally.n_features() as f64;
        let novelty = 1.0 - n_known / n_seen as f64;
        let evidence = Evidence::new(&tally, spread, recipe.families.len(), recipe.alpha);
        let per_known = levels::per_known(lesson, &tally, &evidence, &tokens);
        Ok(Self { tally, novelty, evidence, regression: None, per_known })
    }

    /// Where each feature's cells start in the tally.
    pub(super) fn index(&self) -> OwnedIndex {
        let starts = self.tally.partitions().iter().flat_map(|partition| partition.starts());
        OwnedIndex::new(self.tally.n_features(), starts)
    }

    /// Sets each label's signals for the features of one passage, and returns how many are known.
    pub(super) fn signals(
        &self,
        families: &[Family],
        index: Index,
        passage: &Document,
        signals: &mut [Signals<f32>],
    ) -> usize {
        let keys = &passage.keys;
        let mut found = Vec::with_capacity(keys.len());
        index.get_all(keys, |at, start| {
            prefetch(self.tally.cells_from(keys[at], start), 0);
            found.push((keys[at], start));
        });
        signals.iter_mut().for_each(|own| own.families.fill(Default::default()));
        let mut row = Vec::new();
        for &(key, start) in &found {
            let shares = self.evidence.weigh(key, self.tally.cells(key, start), &mut row);
            row.iter().for_each(|&(label, evidence)| {
                signals[label].families[key.family()].add(shares, evidence)
            });
        }
        let is_known = |&&(key, _): &&(Key, u32)| !families[key.family()].is_form();
        let known = found.iter().filter(is_known).count();
        let scores = self.regression.as_ref().map(|regression| regression.sums(keys));
        for (label, own) in signals.iter_mut().enumerate() {
            let (each, n) = (&self.per_known[label], known as f32);
            own.families.iter_mut().zip(&each.families).for_each(|(sum, each)| sum.add(*each, n));
            own.size = each.size * n;
            own.naive_bayes = own.families.iter().map(|of| of.plain()).sum();
            own.regression = scores.as_ref().map_or(0.0, |scores| scores[label]);
        }
        known
    }
}

/// Files the sightings of one work. A passage and its variants are one text.
fn sight(lesson: &Lesson, work: &Work, worker: &mut Worker) {
    let (Worker { document, sightings, seen, .. }, label) = (worker, work.label());
    let Lesson { extractor, sample, .. } = lesson;
    seen.clear();
    for passage in work.passages {
        extractor.each(sample.text(passage), document, |window| match work.passages {
            [only] if sample.variants(only).is_empty() => {
                window.keys.iter().for_each(|&key| sightings.add(key, label, false));
            }
            _ => seen.add(&window.keys, |key, new| sightings.add(key, label, !new)),
        });
    }
    for variant in work.passages.iter().flat_map(|passage| sample.variants(passage)) {
        extractor.each(sample.text(variant), document, |window| {
            seen.add(&window.keys, |key, new| {
                if new {
                    sightings.add(key, label, false)
                }
            });
        });
    }
}

/// Half of the G² statistic of a feature's counts against the labels' `shares`, as far as it is
/// steady: how much knowing the feature tells, over the corpus.
fn information(cells: &[Cell], spread: &Spread, shares: &[f32]) -> f32 {
    let total: f32 = cells.iter().map(|&cell| spread.count(cell)).sum();
    let term = |&cell: &Cell| {
        spread.count(cell) * (spread.count(cell) / (total * shares[cell.label()])).ln()
    };
    spread.steadiness(cells) * cells.iter().map(term).sum::<f32>().max(0.0)
}
