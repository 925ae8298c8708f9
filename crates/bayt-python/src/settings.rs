//! Settings to and from the estimator's parameters.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use bayt_core::{Priors, Settings};
use pyo3::prelude::*;

use crate::error::Result;

/// A dict of the estimator's parameters, where `None` leaves one to the preset.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Parameters {
    preset: String,
    alpha: Option<f64>,
    max_features: Option<NonZeroUsize>,
    priors: Option<PriorsParameter>,
    variant: Option<String>,
    count: Option<String>,
    word_ngrams: Option<(usize, usize)>,
    char_ngrams: Option<(usize, usize)>,
    evidence: Option<String>,
    stop_words: Option<Vec<String>>,
    min_count: Option<u64>,
}

#[derive(FromPyObject, IntoPyObject)]
enum PriorsParameter {
    Name(String),
    Shares(BTreeMap<String, f64>),
}

impl Parameters {
    /// The parameters that ask for these settings.
    pub fn of(settings: &Settings) -> Self {
        let usual = Settings::new(settings.preset);
        let pair = |lengths: &RangeInclusive<usize>| (*lengths.start(), *lengths.end());
        Self {
            preset: settings.preset.to_string(),
            alpha: unusual(settings.alpha, usual.alpha),
            max_features: settings.max_features,
            priors: unusual(&settings.priors, &usual.priors).map(|priors| match priors {
                Priors::Given(shares) => PriorsParameter::Shares(shares.clone()),
                named => PriorsParameter::Name(named.to_string()),
            }),
            variant: unusual(&settings.variant, &usual.variant).map(ToString::to_string),
            count: unusual(&settings.counting, &usual.counting).map(ToString::to_string),
            word_ngrams: settings.word_ngrams.as_ref().map(pair),
            char_ngrams: settings.char_ngrams.as_ref().map(pair),
            evidence: unusual(&settings.evidence, &usual.evidence).map(ToString::to_string),
            stop_words: unusual(&settings.stop_words, &usual.stop_words)
                .map(|words| words.iter().cloned().collect()),
            min_count: unusual(settings.min_count, usual.min_count),
        }
    }

    /// The settings asked for, which the trainer will check.
    pub fn settings(self) -> Result<Settings> {
        let mut settings = Settings::new(self.preset.parse()?);
        settings.alpha = self.alpha.unwrap_or(settings.alpha);
        settings.priors = match self.priors {
            Some(PriorsParameter::Name(name)) => name.parse()?,
            Some(PriorsParameter::Shares(shares)) => Priors::Given(shares),
            None => settings.priors,
        };
        settings.variant = self.variant.map_or(Ok(settings.variant), |name| name.parse())?;
        settings.counting = self.count.map_or(Ok(settings.counting), |name| name.parse())?;
        settings.evidence = self.evidence.map_or(Ok(settings.evidence), |name| name.parse())?;
        settings.max_features = self.max_features;
        settings.word_ngrams = self.word_ngrams.map(|(least, most)| least..=most);
        settings.char_ngrams = self.char_ngrams.map(|(least, most)| least..=most);
        Ok(settings
            .stop_words(self.stop_words.unwrap_or_default())
            .min_count(self.min_count.unwrap_or_default()))
    }
}

fn unusual<T: PartialEq>(value: T, usual: T) -> Option<T> {
    (value != usual).then_some(value)
}
