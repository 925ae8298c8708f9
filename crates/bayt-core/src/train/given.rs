//! A model whose probabilities were given, not learned.

use std::collections::BTreeMap;

use crate::MAX_LABELS;
use crate::error::{Error, Result, require};
use crate::format::v1::Given;
use crate::format::{Content, File, Header, Label};
use crate::predict::Model;
use crate::settings::Settings;

impl Model {
    /// Builds a `classic` model with no training, from each label's prior and each word's
    /// P(word | label), listed in the order of `priors`.
    ///
    /// ```
    /// use bayt_core::Model;
    ///
    /// let model = Model::from_probabilities(
    ///     [("spam", 0.4), ("ham", 0.6)],
    ///     [
    ///         ("dear", [0.0013, 0.0009]),
    ///         ("sir", [0.0023, 0.0004]),
    ///         (",", [0.0220, 0.0241]),
    ///         ("first", [0.0018, 0.0023]),
    ///         ("I", [0.0062, 0.0119]),
    ///         ("must", [0.0034, 0.0028]),
    ///         ("solicit", [0.0007, 0.0002]),
    ///     ],
    /// )?;
    /// let prediction = model.predict("dear sir , first I must solicit");
    ///
    /// assert!(model.labels().eq(["ham", "spam"]));
    /// assert_eq!(format!("{:.6?}", prediction.scores()), "[-43.974923, -41.804825]");
    /// assert_eq!(prediction.label(), "spam");
    /// assert_eq!(format!("{:.6}", prediction.probability()), "0.897532");
    /// # Ok::<(), bayt_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`] if the priors do not add up to 1, a probability is out of range, or a
    /// label or word is given twice.
    pub fn from_probabilities(
        priors: impl IntoIterator<Item = (impl Into<String>, f64)>,
        words: impl IntoIterator<Item = (impl Into<String>, impl AsRef<[f64]>)>,
    ) -> Result<Self> {
        let priors = priors.into_iter().map(|(label, prior)| (label.into(), prior));
        let words = words.into_iter().map(|(word, row)| (word.into(), row.as_ref().to_vec()));
        Self::new(seal(priors.collect(), words.collect())?)
    }
}

/// `words` has its probabilities in the order of `priors`, which need not be sorted.
fn seal(priors: Vec<(String, f64)>, words: Vec<(String, Vec<f64>)>) -> Result<File> {
    if priors.len() > MAX_LABELS {
        return Err(Error::TooManyLabels);
    }
    if priors.iter().any(|(label, _)| label.trim().is_empty()) {
        return Err(Error::EmptyLabel);
    }
    let mut order: Vec<usize> = (0..priors.len()).collect();
    order.sort_by_key(|&i| &priors[i].0);
    let name = |&i: &usize| &priors[i].0;
    require(order.is_sorted_by(|a, b| name(a) < name(b)), "priors", "has a label twice")?;

    let mut given =
        Given { priors: order.iter().map(|&i| priors[i].1).collect(), words: BTreeMap::new() };
    for (word, row) in words {
        require(
            row.len() == order.len(),
            "words",
            format!("must give {word:?} one probability a label"),
        )?;
        require(!given.words.contains_key(&word), "words", format!("has {word:?} twice"))?;
        given.words.insert(word, order.iter().map(|&i| row[i]).collect());
    }
    given.check(order.len())?;
    let header = Header {
        settings: Settings::classic().checked()?.into_stored(),
        labels: order.iter().map(|i| Label { name: name(i).clone(), rows: 0, tokens: 0 }).collect(),
        n_features: given.words.len(),
        n_weights: given.words.len() * order.len(),
        content: Content::Given(given),
    };
    File::new(header, &[[]])
}
