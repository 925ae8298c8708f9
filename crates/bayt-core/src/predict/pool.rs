//! One verdict on several texts.

use std::borrow::Cow;

use super::model::Model;
use super::prediction::Prediction;
use super::sums::Sums;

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

impl Model {
    /// An empty pool, to give one verdict on several texts.
    pub fn pool(&self) -> Pool<'_> {
        Pool { model: self, sums: Sums::default() }
    }
}

impl<'m> Pool<'m> {
    /// Adds one text's prediction.
    ///
    /// # Panics
    /// If another model made it.
    #[track_caller]
    pub fn add(&mut self, prediction: &Prediction<'_>) {
        add(self.model, &mut self.sums, prediction);
    }

    /// The verdict on the texts so far.
    pub fn verdict(&self) -> Prediction<'m> {
        verdict(self.model, &self.sums)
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
        add(&self.model, &mut self.sums, prediction);
    }

    /// The verdict on the texts so far.
    pub fn verdict(&self) -> Prediction<'_> {
        verdict(&self.model, &self.sums)
    }
}

#[track_caller]
fn add(model: &Model, sums: &mut Sums, prediction: &Prediction<'_>) {
    assert!(model.file.is(&prediction.model.file), "the prediction is another model's");
    model.classifier().pool(sums, &prediction.answer);
}

fn verdict<'m>(model: &'m Model, sums: &Sums) -> Prediction<'m> {
    Prediction { model, answer: Cow::Owned(model.classifier().verdict(sums.clone())) }
}
