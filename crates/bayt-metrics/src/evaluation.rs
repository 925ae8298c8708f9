//! The figures of one classifier against the truth.

use crate::{CoveragePoint, Interval, ReliabilityBin};

/// What an [`Evaluator`](crate::Evaluator) found. Shares are fractions from 0 to 1.
///
/// Without probabilities, the figures that need them are `None` and the curves are empty.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Evaluation {
    /// The rows evaluated; at least 1.
    pub rows: u64,
    /// The rows whose prediction was right.
    pub correct: u64,
    /// The share of rows whose prediction was right.
    pub accuracy: f64,
    /// Wilson's 95% interval for the accuracy.
    pub accuracy_interval: Interval,
    /// The commonest true label; of several, the first in sorted order.
    pub baseline_label: String,
    /// The accuracy of always answering `baseline_label`.
    pub baseline_accuracy: f64,
    /// The mean recall of the labels that are true of some row.
    pub balanced_accuracy: f64,
    /// The plain mean of precision over `labels`.
    pub macro_precision: f64,
    /// The plain mean of recall over `labels`.
    pub macro_recall: f64,
    /// The plain mean of F1 over `labels`.
    pub macro_f1: f64,
    /// The mean of precision, weighted by support.
    pub weighted_precision: f64,
    /// The mean of recall, weighted by support.
    pub weighted_recall: f64,
    /// The mean of F1, weighted by support.
    pub weighted_f1: f64,
    /// The Matthews correlation, from −1 to 1; 0 is chance.
    pub matthews: f64,
    /// The mean of −ln P(true label). Probabilities are first kept [`f64::EPSILON`] away from 0
    /// and 1, so one row costs at most about 36.
    pub log_loss: Option<f64>,
    /// The mean squared error of the probabilities, summed over labels. As in scikit-learn, it
    /// is halved when there are exactly two.
    pub brier_score: Option<f64>,
    /// The gap between top probability and accuracy in 15 equal bins, weighted by their rows.
    pub calibration_error: Option<f64>,
    /// The plain mean of the labels' ROC AUCs; `None` unless two labels are true of some row.
    ///
    /// It is exact up to 500,000 rows and 8 million probabilities. Beyond either, probabilities
    /// are counted in bins of their log odds, and those in one bin are taken to tie.
    pub roc_auc: Option<f64>,
    /// The most by which binning can have moved `roc_auc`; 0 when it is exact.
    pub roc_auc_max_error: Option<f64>,
    /// Every label that was true or predicted, in sorted order.
    pub labels: Vec<LabelMetrics>,
    /// The cells of the confusion matrix that are not 0, sorted by their labels.
    pub confusion: Vec<Confusion>,
    /// The bins of top probability that hold rows, from the least confident.
    pub reliability: Vec<ReliabilityBin>,
    /// Accuracy against coverage, at each threshold that some row reaches among 0, 0.01 … 0.99,
    /// 0.995, 0.999 and 0.9999.
    pub coverage: Vec<CoveragePoint>,
}

impl Evaluation {
    /// One label's figures, if it was ever true or predicted.
    pub fn label(&self, label: &str) -> Option<&LabelMetrics> {
        self.labels.iter().find(|metrics| metrics.label == label)
    }
}

/// One label's figures. Precision, recall and F1 are 0 where their formula gives 0/0.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct LabelMetrics {
    /// The label.
    pub label: String,
    /// `correct` over `predicted`.
    pub precision: f64,
    /// `correct` over `support`.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
    /// The rows that truly have this label.
    pub support: u64,
    /// The rows that were given this label.
    pub predicted: u64,
    /// The rows that were rightly given this label.
    pub correct: u64,
    /// ROC AUC against all other labels; `None` if this one is true of no row or of all.
    pub roc_auc: Option<f64>,
}

/// One cell of the confusion matrix.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Confusion {
    /// The true label.
    pub actual: String,
    /// The predicted label.
    pub predicted: String,
    /// The rows with this pair of labels.
    pub rows: u64,
}
