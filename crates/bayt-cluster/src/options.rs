//! How to cluster.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use bayt_core::{Evidence, Featurizer};

use crate::{Error, Result};

/// How to cluster. Start from the default, and set the fields that should differ.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How to measure the distance between two texts.
    pub distance: Distance,
    /// How many clusters to make. By default the number is chosen.
    pub clusters: Option<NonZeroUsize>,
    /// How many of the commonest words to use, and of each other kind of feature. By default 5,000,
    /// or 2,000 for a Delta.
    pub words: Option<NonZeroUsize>,
    /// What counts. By default words and punctuation, or for a Delta words alone.
    pub evidence: Option<Evidence>,
    /// Words to read the texts without.
    pub stop_words: Vec<String>,
    /// Whether to work out the [`Details`](crate::Details) too, which takes longer.
    pub details: bool,
}

/// A measure of how far apart two texts are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distance {
    /// From words, word 2-grams and character 4-grams, relative to how far each text is from the
    /// rest. It is about 1 for a pair that is no more alike than usual.
    #[default]
    Bayt,
    /// One less the cosine between the z-scores of the commonest words' shares.
    CosineDelta,
    /// The mean absolute difference between those z-scores.
    BurrowsDelta,
}

impl Options {
    /// The evidence that is in force.
    pub fn evidence_used(&self) -> Evidence {
        let is_delta = self.distance != Distance::Bayt;
        self.evidence.unwrap_or(if is_delta { Evidence::Words } else { Evidence::default() })
    }

    pub(crate) fn features_per_family(&self) -> usize {
        let default = if self.distance == Distance::Bayt { 5000 } else { 2000 };
        self.words.map_or(default, NonZeroUsize::get)
    }

    /// Single words are the first family.
    pub(crate) fn featurizer(&self) -> Result<Featurizer> {
        let (words, chars): (&[_], &[_]) = match self.distance {
            Distance::Bayt => (&[1, 2], &[4]),
            Distance::CosineDelta | Distance::BurrowsDelta => (&[1], &[]),
        };
        Ok(Featurizer::new(words, chars, self.evidence_used(), &self.stop_words)?)
    }
}

impl Distance {
    /// Every distance.
    pub const ALL: [Self; 3] = [Self::Bayt, Self::CosineDelta, Self::BurrowsDelta];

    /// Its name, as people type it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bayt => "bayt",
            Self::CosineDelta => "cosine-delta",
            Self::BurrowsDelta => "burrows-delta",
        }
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Distance {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = Self::ALL.into_iter().find(|distance| distance.name() == name);
        named.ok_or_else(|| Error::Distance(name.to_owned()))
    }
}
