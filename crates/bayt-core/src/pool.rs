//! One verdict on several texts.

use serde::{Deserialize, Serialize};

use crate::{Model, Prediction};

/// Gathers the predictions for texts that share an author, such as the lines of a poem.
///
/// Such lines are not independent witnesses. A self-tuned model discounts them by what it
/// measured on the groups in its training rows; a `classic` model multiplies their likelihoods.
///
/// ```
/// use bayt_core::Model;
///
/// let model = Model::train([("wine and roses", "hafez"), ("patience and kings", "saadi")])?;
/// let mut poem = model.pool();
/// for line in ["bring wine", "among the roses"] {
///     poem.add(&model.predict(line));
/// }
/// assert_eq!(poem.verdict().label(), "hafez");
/// # Ok::<(), bayt_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pool<'m> {
    model: &'m Model,
    /// The sum of each text's scores less the log priors.
    evidence: Vec<f64>,
    n_texts: usize,
    known: usize,
}

/// How a group's summed evidence becomes its scores.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pooling {
    pub base: Vec<f64>,
    pub weight: f64,
    /// How alike two texts of one group are, from 0 to 1.
    pub correlation: f64,
}

/// What each of `n` texts is worth beside an independent one: one over Kish's design effect.
pub(crate) fn worth(n: usize, correlation: f64) -> f64 {
    1.0 / (1.0 + correlation * n.saturating_sub(1) as f64)
}

impl<'m> Pool<'m> {
    pub(crate) fn new(model: &'m Model) -> Self {
        Self { model, evidence: vec![0.0; model.labels().len()], n_texts: 0, known: 0 }
    }

    /// Adds one text's prediction, which must come from the same model.
    pub fn add(&mut self, prediction: &Prediction<'_>) {
        if prediction.is_prior() {
            return;
        }
        let scores = prediction.scores.iter().zip(&self.model.scorer().log_priors);
        for (sum, (score, log_prior)) in self.evidence.iter_mut().zip(scores) {
            *sum += score - log_prior;
        }
        self.n_texts += 1;
        self.known += prediction.known;
    }

    /// The verdict on the texts so far.
    pub fn verdict(&self) -> Prediction<'m> {
        let scorer = self.model.scorer();
        let Pooling { base, weight, correlation } = &scorer.pooling;
        let base = if self.known == 0 { &scorer.log_priors } else { base };
        let scale = weight * worth(self.n_texts, *correlation);
        let scores =
            base.iter().zip(&self.evidence).map(|(base, sum)| base + scale * sum).collect();
        Prediction { labels: &self.model.file.header.labels, scores, known: self.known }
    }
}
