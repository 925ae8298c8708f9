//! The contents that format version 2 has, as JSON. The rest of its header is version 1's. Users
//! have such files, so none of this may change.

use serde::{Deserialize, Serialize};

use super::Cursor;
use super::v1::Word;
use crate::text::{Family, Normalizer};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Content {
    Tuned(Box<Tuned>),
    Shard(Shard),
}

/// How text becomes features.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Features {
    pub normalizer: Normalizer,
    /// The words and marks in a passage. A feature counts once in each.
    pub passage: usize,
    pub families: Vec<Family>,
}

/// A self-tuned model, which is read as one of [version 3](super::v3::Tuned).
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuned {
    pub features: Features,
    pub index_bytes: usize,
    /// How many characters the training passages had, on average.
    pub passage_chars: usize,
    pub priors: Vec<f64>,
    /// What a single text, but not a pool, adds to the log priors.
    pub text_biases: Vec<f64>,
    /// What each known feature adds for each label, beside its own weight.
    pub per_known: Vec<f64>,
    /// What held-out texts of each length were like, shortest first.
    pub texts: Vec<Knot<Traits>>,
    /// The same for pools of several texts.
    pub pools: Vec<Knot<Traits>>,
    /// How each label's texts differ from the knots' means.
    pub offsets: Vec<Traits>,
    /// For each label, the log odds that a verdict stays under when that label is first or second.
    /// Empty for no limit.
    pub ceilings: Vec<f64>,
    pub report: Report,
}

/// The two things by which a text is typical or not.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Traits {
    /// How much of it the model knows.
    pub familiarity: f64,
    /// How far its best label is ahead of the next few.
    pub lead: f64,
}

/// What held-out texts of about one length were like.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Knot<T> {
    pub n_features: f64,
    /// What turns their summed weights into log odds.
    pub scale: f64,
    /// How far their best label was above the mean label, for each feature.
    pub spread: f64,
    /// How much the scale falls for a text whose spread is wider than that, and rises otherwise.
    #[serde(rename = "bend")]
    pub saturation: f64,
    pub mean: T,
    pub deviation: T,
    /// The strangeness that each of the shares in [`LEVELS`] of them exceeded.
    pub strangeness: [f64; LEVELS.len()],
}

pub(crate) const LEVELS: [f64; 12] =
    [1.0, 0.9, 0.75, 0.6, 0.45, 0.3, 0.2, 0.1, 0.05, 0.025, 0.01, 0.002];

/// How training went. No score depends on it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Report {
    /// The choices that were made, as names and values for people to read.
    pub plan: Vec<(String, String)>,
    pub expected_accuracy: Option<f64>,
    /// The labels of which no whole work could be held out.
    pub untested: Vec<usize>,
    /// Each label's telling words.
    pub words: Vec<Vec<Word>>,
}

/// Rows on their way to a self-tuned model. The body holds a sample of [`Passage`]s, and then the
/// [records](super::records) of those that the sample had no room for.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Shard {
    pub features: Features,
    pub sample_bytes: usize,
    /// The lowest fingerprint of a passage that is not in the sample.
    pub cutoff: Option<u64>,
}

/// A passage of a shard's sample.
pub(crate) struct Passage<'a> {
    pub text: &'a str,
    pub label: u16,
    /// The hash of its group's name, or 0.
    pub group: u64,
    /// The fingerprint of the row that it is from.
    pub row: u64,
    /// How many times it was given.
    pub copies: u32,
}

impl<'a> Passage<'a> {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.label.to_le_bytes());
        bytes.extend([self.group, self.row].map(u64::to_le_bytes).as_flattened());
        bytes.extend([self.copies, self.text.len() as u32].map(u32::to_le_bytes).as_flattened());
        bytes.extend_from_slice(self.text.as_bytes());
    }

    /// Takes one off the front of `rest`.
    pub fn read(rest: &mut Cursor<'a>) -> Option<Self> {
        let (label, group, row) = (rest.u16()?, rest.u64()?, rest.u64()?);
        let (copies, length) = (rest.u32()?, rest.u32()?);
        Some(Self {
            text: str::from_utf8(rest.take(length.into())?).ok()?,
            label,
            group,
            row,
            copies,
        })
    }
}

impl Features {
    pub(super) fn are_valid(&self) -> bool {
        (1..=1 << 16).contains(&self.passage) && Family::are_valid(&self.families)
    }
}

impl Shard {
    /// Whether the sample is whole. The records after it are checked apart.
    pub(super) fn is_valid(&self, n_labels: usize, body: &[u8]) -> bool {
        let Some(mut rest) = body.get(..self.sample_bytes).map(Cursor) else { return false };
        let fits = |passage: Passage| usize::from(passage.label) < n_labels && passage.copies > 0;
        while !rest.0.is_empty() {
            if !Passage::read(&mut rest).is_some_and(fits) {
                return false;
            }
        }
        self.features.are_valid()
    }
}
