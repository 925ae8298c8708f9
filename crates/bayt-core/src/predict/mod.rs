//! Using a model: scores, pooling and explanations. Stored models depend on all of this, and it
//! knows nothing of training.
//!
//! Each group of modules uses only those before it.

// From a text to its sums.
mod exact;
mod linear;
mod lines;
mod softmax;
mod sums;
mod table;

// From sums to scores.
mod classifier;
mod curve;
mod fitted;
mod others;

// From a file to a model.
mod classic;
mod model;
mod version1;

// What a model can be asked.
mod edition;
mod explain;
mod markov;
mod pool;
mod prediction;
mod predictor;
mod ranking;
mod rough;
mod scan;
mod summary;

pub(crate) use curve::{Curve, Scale, strangeness};
pub use edition::{Edition, EditionTrait};
pub use explain::{Explainer, Explanation, TypographyEvidence, WordEvidence};
pub(crate) use linear::{LinearModel, Scratch};
pub(crate) use lines::Lines;
pub use model::Model;
pub(crate) use model::check_labels;
pub(crate) use others::{Contest, NonePlace, Verifier};
pub use pool::{OwnedPool, Pool};
pub use prediction::Prediction;
pub use predictor::{OwnedPredictor, Predictor};
pub(crate) use ranking::Ranking;
pub use scan::{CurvePoint, Scan, Stretch};
pub(crate) use softmax::{best, probabilities};
pub(crate) use summary::CHOICES;
pub use summary::{Estimate, LabelSummary, OthersSummary, Summary, TellingWord};
pub(crate) use sums::Sums;
