//! One verdict on several texts.

use std::borrow::Cow;

use super::curve::Sums;
use super::prediction::Answer;
use super::scorer::Scaling;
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
    gathered: Gathered,
}

/// A [`Pool`] that holds its model, and so has no lifetime.
#[derive(Clone, Debug)]
pub struct OwnedPool {
    model: Model,
    gathered: Gathered,
}

#[derive(Clone, Debug, Default)]
struct Gathered {
    sums: Sums,
    n_texts: usize,
}

impl<'m> Pool<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        Self { model, gathered: Gathered::default() }
    }

    /// Adds one text's prediction.
    ///
    /// # Panics
    /// If another model made it.
    #[track_caller]
    pub fn add(&mut self, prediction: &Prediction<'_>) {
        self.gathered.add(self.model, prediction);
    }

    /// The verdict on the texts so far.
    pub fn verdict(&self) -> Prediction<'m> {
        self.gathered.verdict(self.model)
    }
}

impl OwnedPool {
    /// An empty pool for this model. A model is cheap to clone.
    pub fn new(model: Model) -> Self {
        Self { model, gathered: Gathered::default() }
    }

    /// Adds one text's prediction.
    ///
    /// # Panics
    /// If another model made it.
    #[track_caller]
    pub fn add(&mut self, prediction: &Prediction<'_>) {
        self.gathered.add(&self.model, prediction);
    }

    /// The verdict on the texts so far.
    pub fn verdict(&self) -> Prediction<'_> {
        self.gathered.verdict(&self.model)
    }
}

impl Gathered {
    #[track_caller]
    fn add(&mut self, model: &Model, prediction: &Prediction<'_>) {
        assert!(model.file.is(&prediction.model.file), "the prediction is another model's");
        let (scorer, Answer { scores, sums, .. }) = (model.scorer(), &*prediction.answer);
        if prediction.is_prior() {
            return;
        }
        self.n_texts += 1;
        if let Scaling::Fitted(_) = scorer.scaling {
            return self.sums.add(sums);
        }
        let evidence = scores.iter().zip(&scorer.log_priors).map(|(score, prior)| score - prior);
        self.sums.add_parts(evidence, sums.n_features, sums.known);
    }

    fn verdict<'m>(&self, model: &'m Model) -> Prediction<'m> {
        let scorer = model.scorer();
        let (base, scale) = match &scorer.scaling {
            Scaling::Fitted(fitted) if self.n_texts > 0 => {
                (&scorer.log_priors, fitted.pool_scale(&self.sums))
            }
            // Each of n texts is worth one over Kish's design effect.
            Scaling::Root(Pooling { base, weight, correlation }) if self.n_texts > 0 => {
                (base, weight / (1.0 + correlation * (self.n_texts - 1) as f64))
            }
            _ => (&scorer.log_priors, 1.0),
        };
        let mut answer = Answer { sums: self.sums.clone(), pooled: true, ..Answer::default() };
        answer.sums.weights.resize(base.len(), 0.0);
        answer.score(&scorer.scaling, base, scale);
        Prediction { model, answer: Cow::Owned(answer) }
    }
}
