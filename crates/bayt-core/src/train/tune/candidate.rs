//! One recipe, from its counts to its file.

use std::num::NonZeroUsize;

use hashbrown::HashMap;

use super::calibration::Calibration;
use super::correction::Correction;
use super::evidence::{Evidence, LANES, weigh};
use super::held_out::{self, HeldOut, signal};
use super::sample::Sampled;
use super::{Recipe, STYLE_ALPHA};
use crate::error::Result;
use crate::format::table::{Part, Stored};
use crate::format::v1::{Tuned, Word};
use crate::format::{Content, File, Header, Label, shares};
use crate::predict::Ranking;
use crate::text::{Document, Extractor, Family, Key};
use crate::train::best_dropped;
use crate::train::count::{Cell, Partition, Tally, total};
use crate::{Preset, Settings, parallel};

/// A recipe's counts, with the weights that held-out rows gave them.
pub(super) struct Candidate {
    recipe: Recipe,
    tally: Tally,
    n_labels: usize,
    evidence: Evidence,
    correction: Option<Correction>,
    calibration: Calibration,
}

/// The middle of the range, 200 to 1,000, that stylometry usually takes.
const STYLE_WORDS: usize = 500;
/// With more features than this, those seen once take much of the file and add next to nothing.
const CROWDED: usize = 3_000_000;
/// How many telling words to store for each label, and for all of them together.
const TELLING_WORDS: (usize, usize) = (100, 20_000);
/// How much of the sample to search for their spellings.
const SPELLING_BYTES: usize = 8 << 20;

impl Candidate {
    pub fn tune(
        recipe: Recipe,
        mut tally: Tally,
        settings: &Settings,
        labels: &[Label],
        rows: &[Sampled],
    ) -> Self {
        let (mut alpha, mut min_count) = (settings.alpha, 1);
        if recipe == Recipe::Style {
            let mut limit = settings.max_features.map_or(STYLE_WORDS, NonZeroUsize::get);
            if settings.preset != Preset::Style {
                (alpha, limit) = (STYLE_ALPHA, limit.min(STYLE_WORDS));
            }
            // Whole texts outrank every word, and so stay without taking a word's place.
            let is_text = |key: Key| key.family() != 0;
            let n_texts = tally.features().filter(|&(key, _)| is_text(key)).count();
            let rank = |key, cells: &[Cell]| if is_text(key) { u64::MAX } else { total(cells) };
            tally.keep_best(limit.saturating_add(n_texts), rank);
        } else if tally.n_features() > CROWDED {
            min_count = 2;
            tally.retain(|_, cells| total(cells) >= min_count);
        }

        let evidence = Evidence::new(&tally, recipe, labels, alpha, rows);
        let label_rows = &Vec::from_iter(labels.iter().map(|label| label.rows));
        let log_priors = &Vec::from_iter(shares(labels).into_iter().map(f64::ln));
        let tests = held_out::choose(rows, recipe, labels.len());
        let n_tested = tests.last().map_or(0, |test| test.rows.end);
        let mut correction = Correction::train(rows, n_tested, recipe, &tally, label_rows);
        let held_out = HeldOut {
            recipe,
            tally: &tally,
            min_count,
            evidence: &evidence,
            log_priors,
            label_rows,
            correction: correction.as_ref(),
            rows,
        };
        let words_per_row = evidence.n_words() / label_rows.iter().sum::<u64>() as f64;
        let calibration =
            Calibration::fit(&held_out.blocks(&tests), rows, recipe, log_priors, words_per_row);
        correction.take_if(|_| calibration.weights[signal::CORRECTION] == 0.0);
        Self { recipe, tally, n_labels: labels.len(), evidence, correction, calibration }
    }

    /// Whether it wins on the held-out rows by more than two standard errors: McNemar's test.
    pub fn clearly_beats(&self, other: &Self) -> bool {
        let theirs: HashMap<_, _> = other.calibration.outcomes.iter().copied().collect();
        let only = |ours: bool| {
            let outcomes = self.calibration.outcomes.iter();
            outcomes
                .filter(|&&(id, right)| right == ours && theirs.get(&id) == Some(&!ours))
                .count() as f64
        };
        only(true) - only(false) > 2.0 * (only(true) + only(false)).sqrt()
    }

    pub fn seal(
        self,
        settings: Settings,
        mut labels: Vec<Label>,
        rows: &[Sampled],
    ) -> Result<File> {
        let tokens = self.tally.tokens(labels.len(), |key| key.family() == 0);
        labels.iter_mut().zip(&tokens).for_each(|(label, &tokens)| label.tokens = tokens);
        let words = self.telling_words(&tokens, rows);
        let Stored { index, rows, n_features, n_weights } = self.table(settings.max_features)?;

        let Self { recipe, tally, evidence, correction, calibration, .. } = self;
        drop(tally);
        let size_weight = calibration.weights[signal::SIZE];
        let parameters = Tuned {
            families: recipe.families().to_vec(),
            repeats: recipe.repeats(),
            base: calibration.base,
            per_known: evidence
                .log_sizes
                .iter()
                .map(|&size| size_weight * f64::from(size))
                .collect(),
            pooling: calibration.pooling,
            index_bytes: index.bytes.len(),
            corrected: correction.is_some(),
            tested: calibration.outcomes.len(),
            right: calibration.outcomes.iter().filter(|(_, right)| *right).count(),
            words,
        };
        let content = Content::Tuned(parameters);
        let body =
            Vec::from_iter([&*index.bytes].into_iter().chain(rows.iter().map(Vec::as_slice)));
        let settings = settings.into_stored();
        File::new(Header { settings, labels, n_features, n_weights, content }, &body)
    }

    /// The table of the `limit` features that move scores most: by their weights and how often
    /// they occur.
    fn table(&self, limit: Option<NonZeroUsize>) -> Result<Stored> {
        let rank = |key: Key, cells: &[Cell], row: &[(usize, f32)]| {
            let largest =
                row.iter().fold(0.0_f32, |largest, (_, weight)| largest.max(weight.abs()));
            ((largest * total(cells) as f32).to_bits(), key)
        };
        let best_dropped = limit.and_then(|limit| {
            let ranks = parallel::map(self.tally.partitions(), |partition| {
                let mut ranks = Vec::new();
                self.rows(partition, |key, cells, row| ranks.push(rank(key, cells, row)));
                ranks
            });
            best_dropped(ranks.concat(), limit.get())
        });
        Part::join(parallel::map(self.tally.partitions(), |partition| {
            let mut part = Part::default();
            self.rows(partition, |key, cells, row| {
                if best_dropped.is_none_or(|dropped| rank(key, cells, row) > dropped) {
                    part.push(key, row, self.n_labels);
                }
            });
            part
        }))
    }

    /// Calls `visit` with each feature's final (label, weight) pairs.
    fn rows(&self, partition: &Partition, mut visit: impl FnMut(Key, &[Cell], &[(usize, f32)])) {
        let weights = Vec::from_iter(self.calibration.weights.iter().map(|&weight| weight as f32));
        let by_family = &weights.as_chunks::<LANES>().0[1..];
        let corrections = self.correction.iter().flat_map(|all| all.from(partition.first_key()));
        let mut corrections = corrections.peekable();
        let (mut row, mut all) = (Vec::new(), Vec::new());
        for (key, cells) in partition.features() {
            let Some(own) = by_family.get(key.family()) else { continue };
            row.clear();
            row.extend(cells.iter().map(|&cell| (cell.label(), self.evidence.count(cell))));
            let lanes = weigh(
                &mut row,
                &self.evidence.gains[key.family() * self.n_labels..],
                self.evidence.steadiness(key),
            );
            let trust =
                weights[signal::PLAIN] + lanes.iter().zip(own).map(|(a, b)| a * b).sum::<f32>();
            row.iter_mut().for_each(|(_, weight)| *weight *= trust);

            let correction = corrections.next_if(|&(other, _)| other == key);
            if correction.is_some() || row.len() == self.n_labels {
                all.clear();
                all.extend(
                    correction
                        .iter()
                        .flat_map(|(_, row)| *row)
                        .map(|w| w * weights[signal::CORRECTION]),
                );
                all.resize(self.n_labels, 0.0);
                row.iter().for_each(|&(label, weight)| all[label] += weight);
                // Only differences matter. Measuring from one of the weights frees its slot, which
                // with two labels is the difference between a row and none.
                let mean = all.iter().sum::<f32>() / all.len() as f32;
                let nearest = all
                    .iter()
                    .copied()
                    .min_by(|a, b| (a - mean).abs().total_cmp(&(b - mean).abs()));
                row.clear();
                let moved = all.iter().map(|weight| weight - nearest.unwrap_or(0.0)).enumerate();
                row.extend(moved.filter(|&(_, weight)| weight != 0.0));
            }
            visit(key, cells, &row);
        }
    }

    /// Each label's telling words, spelled as the first sampled row that has them spells them.
    fn telling_words(&self, tokens: &[u64], rows: &[Sampled]) -> Vec<Vec<Word>> {
        let (extractor, mut document) =
            (Extractor::normalized(&[Family::Words(1)]), Document::default());
        let mut spellings = HashMap::new();
        let mut read = 0;
        for row in rows {
            read += row.text.len();
            if read > SPELLING_BYTES.max(rows[0].text.len()) {
                break;
            }
            extractor.keys(row.text, true, &mut document);
            for (key, word) in document.word_keys().filter(|(_, word)| !word.typed.is_empty()) {
                spellings.entry(key).or_insert_with(|| &row.text[word.typed.clone()]);
            }
        }
        let mut ranking = Ranking::new(tokens.iter().copied());
        for (key, cells) in self.tally.features().filter(|(key, _)| key.family() == 0) {
            let count = |&cell: &Cell| (cell.label(), self.evidence.count(cell).round() as u32);
            ranking.offer(key, cells.iter().map(count));
        }
        let top = TELLING_WORDS.0.min(TELLING_WORDS.1 / self.n_labels);
        ranking.finish(top, |key| spellings.get(&key).map(|&word| word.to_owned()))
    }
}
