//! A model whose probabilities were given, not learned.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::weights::WeightsBuilder;
use crate::error::{Error, Result, require};
use crate::file::{Content, File, Header, Label};
use crate::scorer::{Scorer, Table};
use crate::text::{Document, Extractor, is_space};
use crate::{MAX_LABELS, Settings};

/// Priors and P(word | label), in the order of the labels.
#[derive(Serialize, Deserialize)]
pub(crate) struct Given {
    priors: Vec<f64>,
    words: BTreeMap<String, Vec<f64>>,
}

impl Given {
    /// `words` has its probabilities in the order of `priors`, which need not be sorted.
    pub fn seal(priors: Vec<(String, f64)>, words: Vec<(String, Vec<f64>)>) -> Result<File> {
        if priors.len() > MAX_LABELS {
            return Err(Error::TooManyLabels);
        }
        if priors.iter().any(|(label, _)| label.trim().is_empty()) {
            return Err(Error::EmptyLabel);
        }
        let mut order: Vec<usize> = (0..priors.len()).collect();
        order.sort_by_key(|&i| &priors[i].0);
        let name = |&i: &usize| &priors[i].0;
        require(order.is_sorted_by(|a, b| name(a) < name(b)), "a label is given twice")?;

        let mut given =
            Self { priors: order.iter().map(|&i| priors[i].1).collect(), words: BTreeMap::new() };
        for (word, row) in words {
            require(row.len() == order.len(), format!("{word:?} needs one probability a label"))?;
            require(!given.words.contains_key(&word), format!("{word:?} is given twice"))?;
            given.words.insert(word, order.iter().map(|&i| row[i]).collect());
        }
        given.check(order.len())?;
        let header = Header {
            settings: Settings::classic().checked()?,
            labels: order
                .iter()
                .map(|i| Label { name: name(i).clone(), rows: 0, tokens: 0 })
                .collect(),
            n_features: given.words.len(),
            n_weights: given.words.len() * order.len(),
            content: Content::Given(given),
        };
        File::new(header, &[[]])
    }

    pub fn check(&self, n_labels: usize) -> Result<()> {
        require(self.priors.len() == n_labels, "every label needs a prior")?;
        crate::settings::check_priors(self.priors.iter().copied())?;
        self.words.iter().try_for_each(|(word, row)| {
            require(
                !word.is_empty() && !word.contains(is_space),
                format!("{word:?} is not one word"),
            )?;
            require(
                row.len() == n_labels && row.iter().all(|p| (0.0..=1.0).contains(p)),
                format!("the probabilities of {word:?} must be from 0 to 1"),
            )
        })
    }

    pub fn scorer(&self, extractor: Extractor) -> Scorer {
        let mut document = Document::default();
        let keyed = self.words.iter().filter_map(|(word, row)| {
            Some((*extractor.keys(word, true, &mut document).first()?, row))
        });
        let mut weights = WeightsBuilder::new(self.priors.len(), false);
        for (key, row) in keyed.collect::<BTreeMap<_, _>>() {
            weights.push(key, row.iter().map(|p| p.ln()).enumerate());
        }
        Scorer::new(extractor, false, self.priors.clone(), Table::Exact(weights.finish()))
    }
}
