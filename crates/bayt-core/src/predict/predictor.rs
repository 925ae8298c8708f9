//! Predicting many texts with one set of buffers.

use std::borrow::Cow;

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
    scores: Vec<f64>,
}

impl<'m> Predictor<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        let prediction = Prediction { model, scores: Vec::new().into(), known: 0 };
        Self { scratch: Scratch::default(), prediction }
    }

    /// Classifies one text. The answer lasts until the next call; clone it to keep it.
    pub fn predict(&mut self, text: &str) -> &Prediction<'m> {
        let Prediction { model, scores, known } = &mut self.prediction;
        *known = model.scorer().score(text, &mut self.scratch, scores.to_mut());
        &self.prediction
    }
}

impl OwnedPredictor {
    /// A predictor for this model. A model is cheap to clone.
    pub fn new(model: Model) -> Self {
        Self { model, scratch: Scratch::default(), scores: Vec::new() }
    }

    /// Its model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Classifies one text. The answer lasts until the next call.
    pub fn predict(&mut self, text: &str) -> Prediction<'_> {
        let Self { model, scratch, scores } = self;
        let known = model.scorer().score(text, scratch, scores);
        Prediction { model, scores: Cow::Borrowed(scores), known }
    }
}
