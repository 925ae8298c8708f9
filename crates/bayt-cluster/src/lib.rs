//! Finds which texts go together: their distances, a tree, clusters and a map.
//!
//! This crate goes from the features that `bayt-core` reads to a [`Clustering`]. It knows nothing
//! of models, files or pages, and sees labels only afterwards, to say how well they
//! [agree](Clustering::agreement). The result is the same on any number of threads, and in any
//! order of the texts.
//!
//! ```
//! use bayt_cluster::{Options, Text, cluster};
//!
//! let texts = [
//!     Text::new("a", "Bring wine, for the rose is in the garden."),
//!     Text::new("b", "A king must be patient; a king must be just."),
//!     Text::new("c", "The rose is in bloom, so bring the wine."),
//!     Text::new("d", "Be just and be patient, as a king must."),
//! ];
//! let found = cluster(&texts, &Options::default())?;
//! assert_eq!(found.n_clusters, 2);
//! assert_eq!(found.members[found.members[0].nearest].id, "c");
//! # Ok::<(), bayt_cluster::Error>(())
//! ```

mod agreement;
mod clustering;
mod counts;
mod cut;
mod details;
mod error;
mod map;
mod matrix;
mod options;
mod profiles;
mod tree;

pub use agreement::{Agreement, Stray};
pub use clustering::{Clustering, Member, Text, cluster};
pub use cut::Structure;
pub use details::{Details, RESAMPLINGS};
pub use error::{Error, Result};
pub use options::{Distance, Options};
pub use tree::{Merge, Tree};

/// The most texts that can be clustered. Time and memory grow with the square of their number.
pub const MAX_TEXTS: usize = 10_000;

/// Random bits that depend only on `place`, and so not on who asks first.
fn random(place: [usize; 3]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(place.map(|number| (number as u64).to_le_bytes()).as_flattened())
}
