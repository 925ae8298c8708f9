//! Why texts could not be clustered.

use crate::MAX_TEXTS;

/// The result of clustering.
pub type Result<T> = std::result::Result<T, Error>;

/// Why texts could not be clustered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are more than [`MAX_TEXTS`].
    #[error("there are more than {MAX_TEXTS} texts, which is the most that can be clustered")]
    TooMany,
    /// Only so many texts have any words.
    #[error("clustering needs at least 2 texts with words in them, and found {0}")]
    TooFew(usize),
    /// More clusters were asked for than there are texts.
    #[error("{n_texts} texts cannot make {n_clusters} clusters")]
    Clusters {
        /// How many were asked for.
        n_clusters: usize,
        /// How many texts have words.
        n_texts: usize,
    },
    /// The name is not that of a [`Distance`](crate::Distance).
    #[error("the distance must be one of bayt, cosine-delta, burrows-delta, not {0:?}")]
    Distance(String),
    /// The texts could not be read as asked.
    #[error(transparent)]
    Core(#[from] bayt_core::Error),
}
