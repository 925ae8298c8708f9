//! Predicting many texts with one set of buffers.

use std::borrow::Cow;

use super::classifier::Answer;
use super::linear::{Scratch, Summed};
use super::model::Model;
use super::prediction::Prediction;
use super::sums::Sums;
use crate::error::{Error, Result};
use crate::settings::Preset;
use crate::text;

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
    sums: Sums,
    prediction: Prediction<'m>,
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

impl Model {
    /// Classifies one text. For many, a [`predictor`](Self::predictor) is faster.
    pub fn predict(&self, text: &str) -> Prediction<'_> {
        let mut predictor = self.predictor();
        predictor.predict(text);
        predictor.prediction
    }

    /// Classifies the caller's own tokens: see [`Trainer::add_tokens`](crate::Trainer::add_tokens).
    pub fn predict_tokens(
        &self,
        tokens: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Prediction<'_> {
        self.predict(&text::join_tokens(tokens, self.settings().preset == Preset::Classic))
    }

    /// A predictor that reuses its buffers.
    pub fn predictor(&self) -> Predictor<'_> {
        let prediction = Prediction { model: self, answer: Cow::default() };
        Predictor { scratch: Scratch::default(), sums: Sums::default(), prediction }
    }

    /// The [typicality](Prediction::typicality) of one text.
    ///
    /// # Errors
    /// [`Error::NoTypicality`] unless the model [measures it](Self::measures_typicality).
    pub fn typicality(&self, text: &str) -> Result<f64> {
        self.predict(text).typicality().ok_or(Error::NoTypicality)
    }
}

impl<'m> Predictor<'m> {
    /// Classifies one text. The answer lasts until the next call; clone it to keep it.
    pub fn predict(&mut self, text: &str) -> &Prediction<'m> {
        let Prediction { model, answer } = &mut self.prediction;
        model.classifier().answer(text, &mut self.scratch, answer.to_mut());
        &self.prediction
    }

    /// Classifies many texts, and shows each answer to `visit` in order. The answers are those of
    /// [`predict`](Self::predict), but short texts take less time.
    ///
    /// ```
    /// # let model = bayt_core::Model::train([("win cash now", "spam"), ("lunch at noon", "ham")])?;
    /// let mut labels = Vec::new();
    /// model.predictor().predict_each(["cash", "lunch"], |answer| labels.push(answer.label()));
    /// assert_eq!(labels, ["spam", "ham"]);
    /// # Ok::<(), bayt_core::Error>(())
    /// ```
    pub fn predict_each(
        &mut self,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
        mut visit: impl FnMut(&Prediction<'m>),
    ) {
        self.each(texts, false, |summed| {
            if let Summed::Exactly(prediction) = summed {
                visit(prediction);
            }
        });
    }

    /// Shows `visit` the [place of each text's label](Prediction::label_index), in order. With a
    /// `classic` model, that takes less time than the whole answer does.
    ///
    /// ```
    /// # let model = bayt_core::Model::train([("win cash now", "spam"), ("lunch at noon", "ham")])?;
    /// let mut places = Vec::new();
    /// model.predictor().label_each(["cash", "lunch"], |place| places.push(place));
    /// assert_eq!(places, [1, 0]);
    /// # Ok::<(), bayt_core::Error>(())
    /// ```
    pub fn label_each(
        &mut self,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
        mut visit: impl FnMut(usize),
    ) {
        self.each(texts, true, |summed| match summed {
            Summed::Exactly(prediction) => visit(prediction.label_index()),
            Summed::Roughly { label } => visit(label),
        });
    }

    /// Visits each whole answer or, if `label_will_do`, perhaps only the label.
    #[inline(always)]
    fn each(
        &mut self,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
        label_will_do: bool,
        mut visit: impl FnMut(Summed<&Prediction<'m>>),
    ) {
        let Self { scratch, sums, prediction } = self;
        let classifier = prediction.model.classifier();
        let rough = label_will_do.then(|| classifier.rough()).flatten();
        classifier.linear.sum_each(texts, rough, scratch, sums, |summed| match summed {
            Summed::Roughly { label } => visit(Summed::Roughly { label }),
            Summed::Exactly(sums) => {
                let answer = prediction.answer.to_mut();
                std::mem::swap(&mut answer.sums, sums);
                classifier.complete(answer);
                visit(Summed::Exactly(prediction));
            }
        });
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
        self.model.classifier().answer(text, &mut self.scratch, &mut self.answer);
        Prediction { model: &self.model, answer: Cow::Borrowed(&self.answer) }
    }
}
