//! From counts to log-likelihoods.
//!
//! In all three variants, a feature that a label never saw has the same weight for that label
//! whatever the feature. The scorer adds that once for each known feature, and the table holds
//! only how the other weights differ from it, which keeps it sparse.

use std::collections::BTreeMap;

use multiversion::multiversion;

use super::scorer::{Scorer, Table};
use crate::format::File;
use crate::format::index::OwnedIndex;
use crate::format::records::records;
use crate::format::v1::Given;
use crate::prefetch::prefetch;
use crate::settings::{Counting, Priors, Settings, Variant};
use crate::text::{Document, Key};

/// A table of full-precision weights.
pub(super) struct Weights {
    index: OwnedIndex,
    n_labels: usize,
    /// With α = 0 an unseen pair is impossible. No finite difference can say so, so a second set
    /// of columns counts the features that each label did see.
    unsmoothed: bool,
    /// Whole rows, for the features that many labels saw.
    dense: Vec<f64>,
    sparse: Vec<Entry>,
}

#[repr(C, packed(4))]
struct Entry {
    weight: f64,
    column: u16,
    /// How many entries its row has.
    length: u16,
}

/// Marks an index value as a row of `dense`. Otherwise it is an offset into `sparse`.
const DENSE: u32 = 1 << 31;

struct WeightsBuilder {
    weights: Weights,
    rows: Vec<(Key, u32)>,
}

/// The scorer for a file of counts.
pub(super) fn from_counts(file: &File, options: &Settings) -> Scorer {
    let (header, alpha) = (&file.header, options.alpha);
    let (labels, vocabulary) = (&header.labels, header.n_features as f64);
    let priors =
        if options.variant == Variant::Complement { &Priors::Uniform } else { &options.priors };
    let priors = priors.shares(labels.iter().map(|label| label.rows as f64));

    let smoothed = |count: f64| if alpha > 0.0 { (count / alpha).ln_1p() } else { count.ln() };
    // Nearly all counts are small, and a logarithm is the dearest step in loading a model.
    let common: [f64; 256] = std::array::from_fn(|count| smoothed(count as f64));
    let gain =
        |count: u64| common.get(count as usize).copied().unwrap_or_else(|| smoothed(count as f64));

    let mut table = WeightsBuilder::new(labels.len(), alpha == 0.0);
    // For Bernoulli: how each label's score for the absence of everything differs from `unseen`.
    let mut absent = vec![0.0; labels.len()];
    for record in records(file.body()) {
        let counts = record.counts().map(|(label, count)| (label, u64::from(count)));
        match options.variant {
            Variant::Multinomial => table.push(record.key, counts.map(|(c, n)| (c, gain(n)))),
            Variant::Complement => {
                let total = counts.clone().map(|(_, n)| n).sum();
                table.push(record.key, counts.map(|(c, n)| (c, gain(total) - gain(total - n))));
            }
            Variant::Bernoulli => table.push(
                record.key,
                counts.map(|(c, n)| {
                    let rarer = gain(labels[c].rows - n) - gain(labels[c].rows);
                    absent[c] += rarer;
                    (c, gain(n) - rarer)
                }),
            ),
        }
    }

    let extractor = options.classic_extractor(options.counting == Counting::Occurrences);
    let mut scorer = Scorer::new(extractor, priors, Table::Exact(table.finish()));
    let all_tokens: f64 = labels.iter().map(|label| label.tokens as f64).sum();
    for (c, label) in labels.iter().enumerate() {
        let (rows, tokens) = (label.rows as f64, label.tokens as f64);
        scorer.per_known[c] = match options.variant {
            Variant::Multinomial if alpha == 0.0 => -tokens.max(1.0).ln(),
            Variant::Multinomial => -(tokens / alpha + vocabulary).max(1.0).ln(),
            Variant::Complement => ((all_tokens - tokens) / alpha + vocabulary).max(1.0).ln(),
            Variant::Bernoulli => {
                scorer.base[c] += absent[c] - vocabulary * (alpha / (rows + alpha)).ln_1p();
                -gain(label.rows)
            }
        };
    }
    scorer
}

/// The scorer for probabilities that were given, not learned.
pub(super) fn from_probabilities(given: &Given, settings: &Settings) -> Scorer {
    let (extractor, mut document) = (settings.classic_extractor(false), Document::default());
    let keyed = given.words.iter().filter_map(|(word, row)| {
        extractor.each(word, &mut document, |_| {});
        Some((*document.keys.first()?, row))
    });
    let mut weights = WeightsBuilder::new(given.priors.len(), false);
    for (key, row) in keyed.collect::<BTreeMap<_, _>>() {
        weights.push(key, row.iter().map(|p| p.ln()).enumerate());
    }
    Scorer::new(extractor, given.priors.clone(), Table::Exact(weights.finish()))
}

impl WeightsBuilder {
    pub fn new(n_labels: usize, unsmoothed: bool) -> Self {
        let (index, dense, sparse) = Default::default();
        let weights = Weights { index, n_labels, unsmoothed, dense, sparse };
        Self { weights, rows: Vec::new() }
    }

    /// Adds a feature's (label, weight) pairs. Keys must come in order.
    pub fn push(&mut self, key: Key, row: impl ExactSizeIterator<Item = (usize, f64)>) {
        let width = self.weights.width();
        let Weights { n_labels, unsmoothed, dense, sparse, .. } = &mut self.weights;
        let is_dense = row.len() * 2 >= *n_labels;
        let length = row.len() as u16 * (1 + u16::from(*unsmoothed));
        let start = dense.len();
        if is_dense {
            self.rows.push((key, DENSE | (start / width) as u32));
            dense.resize(start + width, 0.0);
        } else {
            self.rows.push((key, sparse.len() as u32));
        }
        let mut put = |column: usize, weight| match is_dense {
            true => dense[start + column] = weight,
            false => sparse.push(Entry { weight, column: column as u16, length }),
        };
        for (label, weight) in row {
            put(label, weight);
            if *unsmoothed {
                put(*n_labels + label, 1.0);
            }
        }
    }

    pub fn finish(self) -> Weights {
        Weights { index: OwnedIndex::new(self.rows.len(), self.rows), ..self.weights }
    }
}

impl Weights {
    pub fn width(&self) -> usize {
        self.n_labels * (1 + usize::from(self.unsmoothed))
    }

    /// Adds each column's total over `keys` to `sums`, and returns how many of them are known.
    #[inline]
    pub fn add(&self, keys: &[Key], rows: &mut Vec<u32>, sums: &mut [f64]) -> usize {
        add_rows(self, keys, rows, sums);
        rows.len()
    }

    /// Leaves one sum for each label: −∞ where α = 0 and it has not seen every known feature.
    #[inline]
    pub fn rule_out(&self, known: usize, sums: &mut Vec<f64>) {
        let (scores, seen) = sums.split_at_mut(self.n_labels);
        for (score, _) in scores.iter_mut().zip(seen).filter(|(_, n)| **n < known as f64) {
            *score = f64::NEG_INFINITY;
        }
        sums.truncate(self.n_labels);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn add_rows(weights: &Weights, keys: &[Key], rows: &mut Vec<u32>, sums: &mut [f64]) {
    let (Weights { dense, sparse, .. }, width) = (weights, sums.len());
    rows.clear();
    weights.index.view().get_all(keys, |_, row| {
        rows.push(row);
        match row & DENSE {
            0 => [0, 5].iter().for_each(|ahead| prefetch(sparse, row as usize + ahead)),
            _ => (0..width.min(128))
                .step_by(8)
                .for_each(|at| prefetch(dense, (row ^ DENSE) as usize * width + at)),
        }
    });
    for &row in rows.iter() {
        if row & DENSE == 0 {
            let entries = &sparse[row as usize..];
            for entry in &entries[..entries[0].length as usize] {
                sums[entry.column as usize] += entry.weight;
            }
        } else {
            let row = &dense[(row ^ DENSE) as usize * width..][..width];
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
        }
    }
}
