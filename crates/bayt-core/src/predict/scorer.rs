//! The sum that every preset comes down to:
//!
//! ```text
//! score(label) = base(label) + scale · Σ over known features (weight + per_known(label))
//! ```

use super::classic;
use super::curve::Sums;
use super::fitted::Fitted;
use crate::error::{Error, Result};
use crate::format::table::{Layout, Rows};
use crate::format::v1::{self, Pooling};
use crate::format::v2;
use crate::format::{Content, File};
use crate::settings::{Priors, Settings};
use crate::text::{Document, Extractor, Family, Key, Normalizer};

/// A model, laid out for scoring.
pub(crate) struct Scorer {
    pub(super) extractor: Extractor,
    pub(super) priors: Vec<f64>,
    pub(super) log_priors: Vec<f64>,
    pub(super) base: Vec<f64>,
    pub(super) per_known: Vec<f64>,
    pub(super) scaling: Scaling,
    table: Table,
}

pub(super) enum Table {
    Exact(classic::Weights),
    /// Read in place from the body of the file.
    Tuned(Layout, File),
}

/// How the scale follows from the number of features, *n*.
pub(super) enum Scaling {
    /// It is 1, as in the textbook.
    None,
    /// It is 1 / √*n*, as in format 1.
    Root(Pooling),
    /// It was fitted to held-out texts and pools.
    Fitted(Fitted),
}

/// The buffers that scoring reuses.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) document: Document,
    pub(super) rows: Rows,
}

impl Scorer {
    /// A scorer that starts from the priors and adds only the table's weights.
    pub(super) fn new(extractor: Extractor, priors: Vec<f64>, table: Table) -> Self {
        let log_priors: Vec<f64> = priors.iter().map(|prior| prior.ln()).collect();
        let (base, per_known) = (log_priors.clone(), vec![0.0; priors.len()]);
        Self { extractor, priors, log_priors, base, per_known, scaling: Scaling::None, table }
    }

    /// Fails for the one kind of file that [`of`](Self::of) cannot take.
    pub(super) fn allow(file: &File) -> Result<()> {
        match file.header.content {
            Content::Shard(_) => Err(Error::Shard),
            _ => Ok(()),
        }
    }

    pub(crate) fn of(file: &File, settings: &Settings) -> Self {
        match &file.header.content {
            Content::Counts => classic::from_counts(file, settings),
            Content::Given(given) => classic::from_probabilities(given, settings),
            Content::Tuned1(tuned) => Self::of_version_1(file, tuned),
            Content::Tuned(tuned) => Self::of_version_2(file, tuned),
            Content::Shard(_) => unreachable!("a shard is refused as a model"),
        }
    }

    fn of_version_1(file: &File, tuned: &v1::Tuned) -> Self {
        let (families, rows) =
            (&tuned.families, file.header.labels.iter().map(|label| label.rows as f64));
        let extractor = Extractor::normalized(Normalizer::Fold1, None, families, tuned.repeats);
        let table = Table::tuned(file, tuned.index_bytes, families);
        Self {
            base: tuned.base.clone(),
            per_known: tuned.per_known.clone(),
            scaling: Scaling::Root(tuned.pooling.clone()),
            ..Self::new(extractor, Priors::Fitted.shares(rows), table)
        }
    }

    fn of_version_2(file: &File, tuned: &v2::Tuned) -> Self {
        let v2::Features { normalizer, passage, ref families } = tuned.features;
        let extractor = Extractor::normalized(normalizer, Some(passage), families, false);
        Self {
            base: tuned
                .priors
                .iter()
                .zip(&tuned.text_biases)
                .map(|(prior, bias)| prior.ln() + bias)
                .collect(),
            per_known: tuned.per_known.clone(),
            scaling: Scaling::Fitted(Fitted::new(tuned)),
            ..Self::new(
                extractor,
                tuned.priors.clone(),
                Table::tuned(file, tuned.index_bytes, families),
            )
        }
    }

    /// Sets `sums` to those of `text`.
    #[inline]
    pub(crate) fn sum(&self, text: &str, scratch: &mut Scratch, sums: &mut Sums) {
        let (mut n_features, mut known) = (0, 0);
        let wording_only = matches!(self.scaling, Scaling::Fitted(_));
        self.start(&mut sums.weights);
        self.extractor.each(text, &mut scratch.document, |window| {
            n_features += if wording_only { window.n_wording() } else { window.keys.len() };
            known += self.add(&window.keys, &mut scratch.rows, &mut sums.weights);
        });
        self.finish(known, &mut sums.weights);
        (sums.n_features, sums.known) = (n_features, known);
    }

    /// Sets `weights` to one feature's, and says whether that leaves any but zeros.
    pub(super) fn weigh(&self, key: Key, rows: &mut Rows, weights: &mut Vec<f64>) -> bool {
        self.start(weights);
        let known = self.add(&[key], rows, weights);
        self.finish(known, weights);
        known > 0 || weights.iter().any(|&weight| weight != 0.0)
    }

    #[inline(always)]
    fn start(&self, weights: &mut Vec<f64>) {
        weights.clear();
        match &self.table {
            Table::Exact(table) => weights.resize(table.width(), 0.0),
            Table::Tuned(..) => weights.resize(self.priors.len(), 0.0),
        }
    }

    /// Adds the weights of `keys`, and returns how many are known.
    #[inline(always)]
    fn add(&self, keys: &[Key], rows: &mut Rows, weights: &mut [f64]) -> usize {
        match &self.table {
            Table::Exact(table) => table.add(keys, rows, weights),
            Table::Tuned(layout, file) => layout.add(file.body(), keys, rows, weights),
        }
    }

    #[inline(always)]
    fn finish(&self, known: usize, weights: &mut Vec<f64>) {
        if let Table::Exact(table) = &self.table {
            table.rule_out(known, weights);
        }
        weights.iter_mut().zip(&self.per_known).for_each(|(sum, each)| *sum += known as f64 * each);
    }

    /// The base and the scale of a single text.
    #[inline]
    pub(super) fn base_and_scale(&self, sums: &Sums) -> (&[f64], f64) {
        match &self.scaling {
            Scaling::None => (&self.base, 1.0),
            _ if sums.known == 0 => (&self.log_priors, 0.0),
            Scaling::Root(_) => (&self.base, 1.0 / (sums.n_features as f64).sqrt()),
            Scaling::Fitted(fitted) => (&self.base, fitted.texts.scale(sums.n_features).of(sums)),
        }
    }
}

impl Table {
    fn tuned(file: &File, index_bytes: usize, families: &[Family]) -> Self {
        let layout = Layout {
            index_bytes,
            n_features: file.header.n_features,
            known_families: families
                .iter()
                .rfold(0, |bits, family| bits << 1 | usize::from(!family.is_form())),
        };
        Self::Tuned(layout, file.clone())
    }
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}
