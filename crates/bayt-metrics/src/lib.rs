//! Classification metrics, intervals and significance tests.
//!
//! This crate turns labels and probabilities into figures. It knows nothing of models, files or
//! terminals, so it can judge any classifier.
//!
//! - [`Evaluator`] scores one classifier against the truth, a row at a time, in flat memory.
//! - [`Comparer`] sets two classifiers side by side, with or without the truth.
//! - [`CrossValidation`] gives the mean and spread of several evaluations.
//! - [`MostConfident`] keeps the few rows worth showing, such as the worst mistakes.
//!
//! ```
//! use bayt_metrics::{Evaluator, Outcome};
//!
//! let mut evaluator = Evaluator::new(["ham", "spam"])?;
//! evaluator.add(Outcome { actual: "ham", predicted: "ham" }, &[0.9, 0.1])?;
//! evaluator.add(Outcome { actual: "ham", predicted: "spam" }, &[0.4, 0.6])?;
//! evaluator.add(Outcome { actual: "spam", predicted: "spam" }, &[0.2, 0.8])?;
//! evaluator.add(Outcome { actual: "ham", predicted: "ham" }, &[0.7, 0.3])?;
//!
//! let evaluation = evaluator.finish()?;
//! assert_eq!(evaluation.accuracy, 0.75);
//! assert_eq!(evaluation.roc_auc, Some(1.0));
//! assert_eq!(evaluation.label("spam").map(|spam| spam.precision), Some(0.5));
//! # Ok::<(), bayt_metrics::Error>(())
//! ```
//!
//! # Undefined figures
//!
//! No figure is ever NaN or infinite. Precision, recall, F1 and the Matthews correlation are 0
//! where their formula gives 0/0, as in scikit-learn. Any other undefined figure is `None`.
//!
//! # Features
//!
//! `serde` implements `Serialize` for the results.

mod auc;
mod calibration;
mod comparer;
mod comparison;
mod error;
mod evaluation;
mod evaluator;
mod findings;
mod folds;
mod labels;
mod margins;
mod most_confident;
mod stats;

pub use calibration::{CoveragePoint, ReliabilityBin};
pub use comparer::{Answers, Comparer};
pub use comparison::{Comparison, Contender, Contest, LabelPair, Side};
pub use error::Error;
pub use evaluation::{Confusion, Evaluation, LabelMetrics};
pub use evaluator::{Evaluator, Outcome};
pub use findings::{
    Conflict, FileAudit, IdProblems, LabelCount, NearCopy, Overlap, Place, SharedPassage,
};
pub use folds::{CrossValidation, Fold, Spread};
pub use most_confident::MostConfident;
pub use stats::{Interval, mcnemar, share};
