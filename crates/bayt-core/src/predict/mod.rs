//! Using a model: scores, pooling and explanations. Stored models depend on all of this, and it
//! knows nothing of training.

mod classic;
mod curve;
mod explain;
mod fitted;
mod markov;
mod model;
mod pool;
mod prediction;
mod predictor;
mod scan;
mod scorer;
mod softmax;
mod summary;

pub(crate) use curve::{Scale, Sums, strangeness};
pub use explain::{Explanation, WordEvidence};
pub use model::Model;
pub(crate) use model::check_labels;
pub use pool::{OwnedPool, Pool};
pub use prediction::Prediction;
pub(crate) use prediction::{best, odds};
pub use predictor::{OwnedPredictor, Predictor};
pub use scan::{CurvePoint, Scan, Stretch};
pub(crate) use scorer::Scratch;
pub(crate) use summary::{CHOICES, Ranking};
pub use summary::{LabelSummary, Summary, TellingWord};
