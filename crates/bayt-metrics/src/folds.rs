//! Mean and spread over the folds of a cross-validation.

use crate::stats::mean;
use crate::{Error, Evaluation};

/// The main figures over several folds, each fold counting equally.
///
/// ```
/// use bayt_metrics::{CrossValidation, Evaluator, Outcome};
///
/// let mut folds = Vec::new();
/// for predicted in ["ham", "spam"] {
///     let mut evaluator = Evaluator::without_probabilities();
///     evaluator.add(Outcome { actual: "ham", predicted }, &[])?;
///     folds.push(evaluator.finish()?);
/// }
/// assert_eq!(CrossValidation::of(&folds)?.accuracy.mean, 0.5);
/// # Ok::<(), bayt_metrics::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct CrossValidation {
    /// The rows in all folds.
    pub rows: u64,
    /// Accuracy.
    pub accuracy: Spread,
    /// The accuracy of always answering each fold's commonest label.
    pub baseline_accuracy: Spread,
    /// Balanced accuracy.
    pub balanced_accuracy: Spread,
    /// Macro F1.
    pub macro_f1: Spread,
    /// Log loss, over the folds that have probabilities.
    pub log_loss: Option<Spread>,
    /// Calibration error, over the folds that have probabilities.
    pub calibration_error: Option<Spread>,
    /// Each fold's own figures.
    pub folds: Vec<Fold>,
}

impl CrossValidation {
    /// Summarises one evaluation for each fold.
    ///
    /// # Errors
    ///
    /// If there are no folds.
    pub fn of(folds: &[Evaluation]) -> Result<Self, Error> {
        let optional = |figure: fn(&Evaluation) -> _| Spread::of(folds.iter().filter_map(figure));
        let required = |figure: fn(&Evaluation) -> _| {
            Spread::of(folds.iter().map(figure)).ok_or(Error::NoRows)
        };
        Ok(Self {
            rows: folds.iter().map(|fold| fold.rows).sum(),
            accuracy: required(|fold| fold.accuracy)?,
            baseline_accuracy: required(|fold| fold.baseline_accuracy)?,
            balanced_accuracy: required(|fold| fold.balanced_accuracy)?,
            macro_f1: required(|fold| fold.macro_f1)?,
            log_loss: optional(|fold| fold.log_loss),
            calibration_error: optional(|fold| fold.calibration_error),
            folds: folds.iter().map(Fold::of).collect(),
        })
    }

    /// Takes each [`Spread::mean`] from one evaluation of all the folds' rows together.
    ///
    /// Means over folds mislead where folds are small: one of a single row has a baseline of
    /// 100%, and a balanced accuracy that ignores every other label.
    #[must_use]
    pub fn pooled(mut self, all: &Evaluation) -> Self {
        for (spread, figure) in [
            (Some(&mut self.accuracy), Some(all.accuracy)),
            (Some(&mut self.baseline_accuracy), Some(all.baseline_accuracy)),
            (Some(&mut self.balanced_accuracy), Some(all.balanced_accuracy)),
            (Some(&mut self.macro_f1), Some(all.macro_f1)),
            (self.log_loss.as_mut(), all.log_loss),
            (self.calibration_error.as_mut(), all.calibration_error),
        ] {
            if let Some((spread, figure)) = spread.zip(figure) {
                spread.mean = figure;
            }
        }
        self
    }
}

/// One fold's main figures, as defined on [`Evaluation`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Fold {
    /// The rows held out.
    pub rows: u64,
    /// Accuracy.
    pub accuracy: f64,
    /// Macro F1.
    pub macro_f1: f64,
    /// Log loss.
    pub log_loss: Option<f64>,
    /// Calibration error.
    pub calibration_error: Option<f64>,
}

impl Fold {
    fn of(evaluation: &Evaluation) -> Self {
        let &Evaluation { rows, accuracy, macro_f1, log_loss, calibration_error, .. } = evaluation;
        Self { rows, accuracy, macro_f1, log_loss, calibration_error }
    }
}

/// Where a figure lies over the folds, and how much it varies.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Spread {
    /// The plain mean, or the [pooled](CrossValidation::pooled) figure.
    pub mean: f64,
    /// The sample standard deviation (over n − 1); `None` for a single fold.
    pub std_dev: Option<f64>,
    /// The lowest value.
    pub min: f64,
    /// The highest value.
    pub max: f64,
}

impl Spread {
    fn of(values: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        let (mean, count) = (mean(values.clone())?, values.clone().count());
        let squares: f64 = values.clone().map(|value| (value - mean).powi(2)).sum();
        Some(Self {
            mean,
            std_dev: (count > 1).then(|| (squares / (count - 1) as f64).sqrt()),
            min: values.clone().reduce(f64::min)?,
            max: values.reduce(f64::max)?,
        })
    }
}
