//! The sum that every preset comes down to:
//!
//! ```text
//! score(label) = base(label) + scale · Σ over known features (weight + per_known(label))
//! ```

use super::classic;
use crate::format::table::{Layout, Rows};
use crate::format::v1::{Pooling, Tuned};
use crate::format::{Content, File, shares};
use crate::settings::Settings;
use crate::text::{Document, Extractor, Family, Key};

/// A model, laid out for scoring.
pub(super) struct Scorer {
    pub extractor: Extractor,
    /// Whether a feature counts each time that it occurs.
    pub repeats: bool,
    pub priors: Vec<f64>,
    pub log_priors: Vec<f64>,
    pub base: Vec<f64>,
    pub per_known: Vec<f64>,
    pub pooling: Pooling,
    table: Table,
}

pub(super) enum Table {
    Exact(classic::Weights),
    /// Read in place from the body of the file.
    Tuned(Layout, File),
}

/// The buffers that scoring reuses.
#[derive(Default)]
pub(super) struct Scratch {
    pub document: Document,
    pub rows: Rows,
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}

/// What a self-tuned model multiplies a text's summed weights by. Its features overlap, so the
/// evidence in `n` of them grows more like √n than n.
pub(crate) fn scale(n_features: usize) -> f64 {
    1.0 / (n_features.max(1) as f64).sqrt()
}

impl Scorer {
    /// A scorer that starts from the priors and adds only the table's weights.
    pub fn new(extractor: Extractor, repeats: bool, priors: Vec<f64>, table: Table) -> Self {
        let log_priors: Vec<f64> = priors.iter().map(|prior| prior.ln()).collect();
        Self {
            extractor,
            repeats,
            base: log_priors.clone(),
            per_known: vec![0.0; priors.len()],
            pooling: Pooling { base: log_priors.clone(), weight: 1.0, correlation: 0.0 },
            priors,
            log_priors,
            table,
        }
    }

    pub fn of(file: &File, settings: &Settings) -> Self {
        match &file.header.content {
            Content::Counts => classic::from_counts(file, settings),
            Content::Given(given) => classic::from_probabilities(given, settings),
            Content::Tuned(tuned) => Self::tuned(file, tuned),
        }
    }

    fn tuned(file: &File, tuned: &Tuned) -> Self {
        let layout = Layout {
            index_bytes: tuned.index_bytes,
            n_features: file.header.n_features,
            n_labels: file.header.labels.len(),
            length_family: tuned.families.iter().position(|&family| family == Family::Length),
        };
        let (extractor, priors) =
            (Extractor::normalized(&tuned.families), shares(&file.header.labels));
        Self {
            base: tuned.base.clone(),
            per_known: tuned.per_known.clone(),
            pooling: tuned.pooling.clone(),
            ..Self::new(extractor, tuned.repeats, priors, Table::Tuned(layout, file.clone()))
        }
    }

    /// Sets `scores` for `text`, and returns how many of its features are known.
    #[inline]
    pub fn score(&self, text: &str, scratch: &mut Scratch, scores: &mut Vec<f64>) -> usize {
        let keys = self.extractor.keys(text, self.repeats, &mut scratch.document);
        let known = self.sum(keys, &mut scratch.rows, scores);
        let (base, scale) = self.base_and_scale(keys.len(), known);
        scores.iter_mut().zip(base).for_each(|(score, base)| *score = base + scale * *score);
        known
    }

    /// Sets `sums` to the sum over `keys`, before scaling, and returns how many are known.
    #[inline]
    pub fn sum(&self, keys: &[Key], rows: &mut Rows, sums: &mut Vec<f64>) -> usize {
        let known = match &self.table {
            Table::Exact(weights) => weights.sum(keys, &mut rows[0], sums),
            Table::Tuned(layout, file) => layout.sum(file.body(), keys, rows, sums),
        };
        sums.iter_mut().zip(&self.per_known).for_each(|(sum, each)| *sum += known as f64 * each);
        known
    }

    #[inline]
    pub fn base_and_scale(&self, n_features: usize, known: usize) -> (&[f64], f64) {
        match self.table {
            Table::Exact(_) => (&self.base, 1.0),
            Table::Tuned(..) if known == 0 => (&self.log_priors, 0.0),
            Table::Tuned(..) => (&self.base, scale(n_features)),
        }
    }
}
