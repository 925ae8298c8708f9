//! `classic` against the answers that `fixtures/make_sklearn.py` took from scikit-learn.

use std::num::NonZeroUsize;

use bayt_core::{Counting, Priors, Settings, Variant};
use serde::Deserialize;

use crate::support::{Row, assert_close, train};

#[derive(Deserialize)]
struct Stored {
    rows: Vec<Row>,
    texts: Vec<String>,
    cases: Vec<Case>,
}

#[derive(Debug, Deserialize)]
struct Case {
    variant: Variant,
    counting: Counting,
    ngrams: Ngrams,
    stop_words: Vec<String>,
    min_count: Option<u64>,
    max_features: Option<NonZeroUsize>,
    priors: Priors,
    alpha: f64,
    labels: Vec<String>,
    log_probabilities: Vec<Vec<f64>>,
}

#[derive(Debug, Deserialize)]
struct Ngrams {
    word: Option<(usize, usize)>,
    char: Option<(usize, usize)>,
}

impl Case {
    fn settings(&self) -> Settings {
        let mut settings = Settings::classic()
            .variant(self.variant)
            .counting(self.counting)
            .stop_words(&self.stop_words)
            .min_count(self.min_count.unwrap_or(1))
            .priors(self.priors.clone())
            .alpha(self.alpha);
        if let Some((shortest, longest)) = self.ngrams.word {
            settings = settings.word_ngrams(shortest..=longest);
        }
        if let Some((shortest, longest)) = self.ngrams.char {
            settings = settings.char_ngrams(shortest..=longest);
        }
        self.max_features.into_iter().fold(settings, Settings::max_features)
    }
}

#[test]
fn every_mix_of_options_agrees() {
    let stored: Stored = serde_json::from_str(include_str!("../fixtures/sklearn.json")).unwrap();
    assert_eq!(stored.cases.len(), 360);
    for case in &stored.cases {
        // Shown only on failure, where the last one is the culprit.
        println!("{:?}", case.settings());
        let model = train(&case.settings(), &stored.rows);
        for (at, text) in stored.texts.iter().enumerate() {
            let prediction = model.predict(text);
            let logs = Vec::from_iter(prediction.probabilities().into_iter().map(f64::ln));
            assert_close(&logs, &case.log_probabilities[at], 1e-5);
            assert_eq!(prediction.label(), case.labels[at]);
        }
    }
}
