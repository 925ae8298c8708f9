//! What a self-tuned model's header holds.

use serde::{Deserialize, Serialize};

use super::table::Layout;
use crate::TellingWord;
use crate::file::Header;
use crate::pool::Pooling;
use crate::scorer::{Scorer, Table};
use crate::text::{Extractor, Family, Key};

#[derive(Serialize, Deserialize)]
pub(crate) struct Parameters {
    pub(super) families: Vec<Family>,
    pub(super) repeats: bool,
    pub(super) base: Vec<f64>,
    pub(super) per_known: Vec<f64>,
    pub(super) pooling: Pooling,
    pub(super) index_bytes: usize,
    /// Whether the discriminative correction earned a place in the table.
    pub(super) corrected: bool,
    /// How many held-out rows the weights were fitted to, and how many they get right.
    pub(super) tested: usize,
    pub(super) right: usize,
    pub words: Vec<Vec<TellingWord>>,
}

impl Parameters {
    pub fn is_valid(&self, n_labels: usize, body: &[u8]) -> bool {
        // No sum of numbers this small can overflow.
        let modest = |value: &f64| value.abs() < 1e12;
        let Pooling { base, weight, correlation } = &self.pooling;
        [&self.base, &self.per_known, base]
            .iter()
            .all(|row| row.len() == n_labels && row.iter().all(modest))
            && modest(weight)
            && (0.0..=1.0).contains(correlation)
            && self.families.len() < Key::MAX_FAMILIES
            && self.families.iter().all(|family| family.is_valid())
            && self.index_bytes <= body.len()
            && self.words.len() == n_labels
    }

    pub fn scorer(&self, header: &Header) -> Scorer {
        let layout = Layout {
            index_bytes: self.index_bytes,
            n_features: header.n_features,
            n_labels: header.labels.len(),
            length_family: self.families.iter().position(|&family| family == Family::Length),
        };
        let extractor = Extractor::normalized(&self.families);
        let priors = crate::file::shares(&header.labels);
        let mut scorer = Scorer::new(extractor, self.repeats, priors, Table::Tuned(layout));
        scorer.base.clone_from(&self.base);
        scorer.per_known.clone_from(&self.per_known);
        scorer.pooling = self.pooling.clone();
        scorer
    }

    /// What self-tuning chose, as names and values.
    pub fn describe(&self) -> Vec<(&'static str, String)> {
        let families = Vec::from_iter(self.families.iter().map(Family::to_string)).join(", ");
        vec![
            (
                "feature families",
                if self.repeats { "the most frequent words".into() } else { families },
            ),
            ("discriminative correction", if self.corrected { "yes" } else { "no" }.into()),
            ("held-out rows right", format!("{} of {}", self.right, self.tested)),
            ("correlation within a group", self.pooling.correlation.to_string()),
        ]
    }
}
