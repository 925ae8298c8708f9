//! Predicting many texts with one set of buffers.

use std::borrow::Cow;

use super::prediction::Answer;
use super::scorer::Scratch;
use super::{Model, Prediction};

/// Predicts one text after another without allocating. Make one for each thread.
///
/// ```
/// use bayt_core::Model;
///
/// let model = Model::train([("win cash now", "spam"), ("lunch at noon", "ham")])?;
/// let mut predictor = model.predictor();
/// let labels = ["cash", "lunch"].map(|text| predictor.predict(text).label());
/// assert_eq!(labels, ["spam", "ham"]);
/// # Ok::<(), bayt_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Predictor<'m> {
    scratch: Scratch,
    pub(super) prediction: Prediction<'m>,
}

/// A [`Predictor`] that holds its model, and so has no lifetime.
///
/// ```
/// use bayt_core::{Model, OwnedPredictor};
///
/// let model = Model::train([("win cash now", "spam"), ("lunch at noon", "ham")])?;
/// let mut filter = OwnedPredictor::new(model);
/// let worker = std::thread::spawn(move || filter.predict("cash").label() == "spam");
/// assert!(worker.join().unwrap());
/// # Ok::<(), bayt_core::Error>(())
/// ```
#[derive(Debug)]
pub struct OwnedPredictor {
    model: Model,
    scratch: Scratch,
    answer: Answer,
}

impl<'m> Predictor<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        let prediction = Prediction { model, answer: Cow::default() };
        Self { scratch: Scratch::default(), prediction }
    }

    /// Classifies one text. The answer lasts until the next call; clone it to keep it.
    pub fn predict(&mut self, text: &str) -> &Prediction<'m> {
        answer(self.prediction.model, text, &mut self.scratch, self.prediction.answer.to_mut());
        &self.prediction
    }
}

impl OwnedPredictor {
    /// A predictor for this model. A model is cheap to clone.
    pub fn new(model: Model) -> Self {
        Self { model, scratch: Scratch::default(), answer: Answer::default() }
    }

    /// Its model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Classifies one text. The answer lasts until the next call.
    pub fn predict(&mut self, text: &str) -> Prediction<'_> {
        answer(&self.model, text, &mut self.scratch, &mut self.answer);
        Prediction { model: &self.model, answer: Cow::Borrowed(&self.answer) }
    }
}

#[inline]
fn answer(model: &Model, text: &str, scratch: &mut Scratch, answer: &mut Answer) {
    let scorer = model.scorer();
    scorer.sum(text, scratch, &mut answer.sums);
    let (base, scale) = scorer.base_and_scale(&answer.sums);
    answer.score(&scorer.scaling, base, scale);
}
