//! Using a model: scores, pooling and explanations. Stored models depend on all of this, and it
//! knows nothing of training.

mod classic;
mod explain;
mod model;
mod pool;
mod prediction;
mod predictor;
mod scorer;
mod summary;

pub use explain::{Explanation, WordEvidence};
pub use model::Model;
pub(crate) use model::check_labels;
pub(crate) use pool::worth;
pub use pool::{OwnedPool, Pool};
pub use prediction::Prediction;
pub(crate) use prediction::{best, odds};
pub use predictor::{OwnedPredictor, Predictor};
pub(crate) use scorer::scale;
pub(crate) use summary::Ranking;
pub use summary::{LabelSummary, Summary, TellingWord};
