//! The labels whose texts are of another edition than the rest.

use serde::Serialize;

use crate::format::{Label, v3};

/// Labels whose texts were spelled, marked up or encoded unlike those of the other labels.
///
/// A model that is trained on them keeps only the features that all editions use alike.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Edition {
    /// The labels, in sorted order. [`NONE`](crate::NONE) stands for one or more of the other authors.
    pub labels: Vec<String>,
    /// The labels of the main edition.
    pub unlike: Vec<String>,
    /// A few of the differences, the most telling first.
    pub traits: Vec<EditionTrait>,
}

/// A normalised word or mark that sets an [`Edition`] apart. `0-9` stands for any number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EditionTrait {
    /// What the edition has, or `None` if it only lacks what is usual.
    pub own: Option<String>,
    /// What the main edition has in its place, if anything.
    pub usual: Option<String>,
}

impl Edition {
    pub(crate) fn named(stored: &[v3::Edition], labels: &[Label]) -> Vec<Self> {
        let public =
            |one: &v3::Trait| EditionTrait { own: one.own.clone(), usual: one.usual.clone() };
        let is_main = |at: &usize| !stored.iter().any(|edition| edition.labels.contains(at));
        let name = |at: usize| labels[at].name.clone();
        let edition = |stored: &v3::Edition| Self {
            labels: stored.labels.iter().copied().map(name).collect(),
            unlike: (0..labels.len()).filter(is_main).map(name).collect(),
            traits: stored.traits.iter().map(public).collect(),
        };
        stored.iter().map(edition).collect()
    }
}
