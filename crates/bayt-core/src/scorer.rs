//! The sum that every preset comes down to:
//!
//! ```text
//! score(label) = base(label) + scale · Σ over known features (weight + per_known(label))
//! ```

use crate::file::{Content, File};
use crate::pool::Pooling;
use crate::text::{Document, Extractor, Key};
use crate::{classic, tuned};

/// A model, laid out for scoring.
pub(crate) struct Scorer {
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

pub(crate) enum Table {
    Exact(classic::Weights),
    /// Read in place from the body of the file.
    Tuned(tuned::Layout),
}

/// The buffers that scoring reuses.
#[derive(Default)]
pub(crate) struct Scratch {
    pub document: Document,
    pub rows: Rows,
}

/// Room for the table rows that a text's features lead to.
pub(crate) type Rows = [Vec<u32>; 2];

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

    pub fn of(file: &File) -> Self {
        let header = &file.header;
        let textbook = || Extractor::classic(&header.settings.textbook);
        match &header.content {
            Content::Counts => classic::scorer(header, file.body(), textbook()),
            Content::Given(given) => given.scorer(textbook()),
            Content::Tuned(parameters) => parameters.scorer(header),
        }
    }

    /// Sets `scores` for `text`, and returns how many of its features are known.
    #[inline]
    pub fn score(
        &self,
        body: &[u8],
        text: &str,
        scratch: &mut Scratch,
        scores: &mut Vec<f64>,
    ) -> usize {
        let keys = self.extractor.keys(text, self.repeats, &mut scratch.document);
        let known = self.sum(body, keys, &mut scratch.rows, scores);
        let (base, scale) = self.base_and_scale(keys.len(), known);
        scores.iter_mut().zip(base).for_each(|(score, base)| *score = base + scale * *score);
        known
    }

    /// Sets `sums` to the sum over `keys`, before scaling, and returns how many are known.
    #[inline]
    pub fn sum(&self, body: &[u8], keys: &[Key], rows: &mut Rows, sums: &mut Vec<f64>) -> usize {
        let known = match &self.table {
            Table::Exact(weights) => weights.sum(keys, &mut rows[0], sums),
            Table::Tuned(layout) => layout.sum(body, keys, rows, sums),
        };
        sums.iter_mut().zip(&self.per_known).for_each(|(sum, each)| *sum += known as f64 * each);
        known
    }

    #[inline]
    pub fn base_and_scale(&self, n_features: usize, known: usize) -> (&[f64], f64) {
        match self.table {
            Table::Exact(_) => (&self.base, 1.0),
            Table::Tuned(_) if known == 0 => (&self.log_priors, 0.0),
            Table::Tuned(_) => (&self.base, tuned::scale(n_features)),
        }
    }
}
