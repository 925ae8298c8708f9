//! One verdict on several texts.

use super::{Model, Prediction};
use crate::format::v1::Pooling;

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
    sums: Sums,
}

/// A [`Pool`] that holds its model, and so has no lifetime.
#[derive(Clone, Debug)]
pub struct OwnedPool {
    model: Model,
    sums: Sums,
}

#[derive(Clone, Debug, Default)]
struct Sums {
    /// The sum of each text's scores less the log priors.
    evidence: Vec<f64>,
    n_texts: usize,
    known: usize,
}

/// What each of `n` texts is worth beside an independent one: one over Kish's design effect.
pub(crate) fn worth(n: usize, correlation: f64) -> f64 {
    1.0 / (1.0 + correlation * n.saturating_sub(1) as f64)
}

impl<'m> Pool<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        Self { model, sums: Sums::default() }
    }

    /// Adds one text's prediction.
    ///
    /// # Panics
    /// If another model made it.
    #[track_caller]
    pub fn add(&mut self, prediction: &Prediction<'_>) {
        self.sums.add(self.model, prediction);
    }

    /// The verdict on the texts so far.
    pub fn verdict(&self) -> Prediction<'m> {
        self.sums.verdict(self.model)
    }
}

impl OwnedPool {
    /// An empty pool for this model. A model is cheap to clone.
    pub fn new(model: Model) -> Self {
        Self { model, sums: Sums::default() }
    }

    /// Adds one text's prediction.
    ///
    /// # Panics
    /// If another model made it.
    #[track_caller]
    pub fn add(&mut self, prediction: &Prediction<'_>) {
        self.sums.add(&self.model, prediction);
    }

    /// The verdict on the texts so far.
    pub fn verdict(&self) -> Prediction<'_> {
        self.sums.verdict(&self.model)
    }
}

impl Sums {
    #[track_caller]
    fn add(&mut self, model: &Model, prediction: &Prediction<'_>) {
        assert!(model.file.is(&prediction.model.file), "the prediction is another model's");
        if prediction.is_prior() {
            return;
        }
        self.evidence.resize(prediction.scores.len(), 0.0);
        let scores = prediction.scores.iter().zip(&model.scorer().log_priors);
        for (sum, (score, log_prior)) in self.evidence.iter_mut().zip(scores) {
            *sum += score - log_prior;
        }
        self.n_texts += 1;
        self.known += prediction.known;
    }

    fn verdict<'m>(&self, model: &'m Model) -> Prediction<'m> {
        let scorer = model.scorer();
        let Pooling { base, weight, correlation } = &scorer.pooling;
        let mut scores = if self.known == 0 { &scorer.log_priors } else { base }.clone();
        let scale = weight * worth(self.n_texts, *correlation);
        scores.iter_mut().zip(&self.evidence).for_each(|(score, sum)| *score += scale * sum);
        Prediction { model, scores: scores.into(), known: self.known }
    }
}
