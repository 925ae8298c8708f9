//! Textbook Naive Bayes. The file keeps the counts, which is what lets models merge exactly, and
//! the weights are derived from them in full precision when the model is first used.

mod counts;
mod given;
mod lexicon;
mod records;
mod weights;

pub use counts::Counts;
pub(crate) use given::Given;
pub(crate) use lexicon::Lexicon;
pub(crate) use records::{body_is_valid, records, seal};
pub(crate) use weights::{Weights, scorer};
