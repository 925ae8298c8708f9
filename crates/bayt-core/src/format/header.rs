//! A header of any version, once it is read.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{records, v1, v2, v3};
use crate::MAX_LABELS;
use crate::error::{Error, Result, intact};

pub(crate) type Header = v1::Header<Content>;

/// What a file holds.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Content {
    /// A `classic` model or shard. The body holds [records].
    Counts,
    /// The body is empty.
    Given(v1::Given),
    /// The body holds a [table](super::table).
    #[serde(rename = "tuned")]
    Tuned1(v1::Tuned),
    Tuned(Box<v3::Tuned>),
    Shard(v3::Shard),
}

impl Header {
    pub(super) const NEWEST: u32 = 3;

    /// Reads a header whose checksum was right.
    pub(super) fn parse(version: u32, json: &[u8]) -> Result<Self> {
        match version {
            1 => read(version, json, |content| match content {
                v1::Content::Counts => Content::Counts,
                v1::Content::Given(given) => Content::Given(given),
                v1::Content::Tuned(tuned) => Content::Tuned1(tuned),
            }),
            2 => read(version, json, |content| match content {
                v2::Content::Tuned(tuned) => Content::Tuned(Box::new((*tuned).into())),
                v2::Content::Shard(shard) => Content::Shard(shard),
            }),
            3 => read(version, json, |content| match content {
                v3::Content::Counts => Content::Counts,
                v3::Content::Tuned(tuned) => Content::Tuned(tuned),
                v3::Content::Shard(shard) => Content::Shard(shard),
            }),
            _ => Err(Error::Damaged(format!("there is no format version {version}"))),
        }
    }

    /// The version that it is written as. Every release can read a `classic` model that has the
    /// default evidence.
    pub(super) fn version(&self) -> u32 {
        match self.content {
            Content::Counts if !self.settings.evidence.is_default() => 3,
            Content::Counts | Content::Given(_) | Content::Tuned1(_) => 1,
            Content::Tuned(_) | Content::Shard(_) => 3,
        }
    }

    pub fn rows(&self) -> u64 {
        self.labels.iter().map(|label| label.rows).sum()
    }

    /// Checks all that scoring relies on, since a checksum does not prove who wrote the file.
    pub(super) fn check(&self, body: &[u8]) -> Result<()> {
        let (labels, n_labels) = (&self.labels, self.labels.len());
        intact(
            n_labels <= MAX_LABELS
                && labels.is_sorted_by(|a, b| a.name < b.name)
                && labels.iter().all(|label| !label.name.trim().is_empty())
                && labels.iter().all(|label| label.rows.max(label.tokens) <= v1::Label::MAX_COUNT),
            "its labels are not valid",
        )?;
        let trained = labels.iter().all(|label| label.rows > 0);
        let valid = match (&self.content, self.settings.preset == v1::Preset::Classic) {
            (Content::Counts, true) => trained && records::are_valid(self, body),
            (Content::Given(given), true) => given.check(n_labels).is_ok(),
            (Content::Tuned1(tuned), false) => trained && tuned.is_valid(n_labels, body),
            (Content::Tuned(tuned), false) => trained && tuned.is_valid(labels, body),
            (Content::Shard(shard), false) => {
                trained
                    && shard.is_valid(n_labels, body)
                    && records::are_valid(self, &body[shard.sample_bytes..])
            }
            _ => false,
        };
        intact(valid, "its contents do not fit its header")
    }
}

/// A key or a name that is unknown here is no accident, since the checksum was right, and to pass
/// over it would be to half understand the model.
fn read<C: DeserializeOwned>(version: u32, json: &[u8], widen: fn(C) -> Content) -> Result<Header> {
    let v1::Header { settings, labels, n_features, n_weights, content } =
        serde_json::from_slice(json).map_err(|error| match error.to_string() {
            why if why.starts_with("unknown ") => Error::TooNew(version),
            why => Error::Damaged(why),
        })?;
    Ok(Header { settings, labels, n_features, n_weights, content: widen(content) })
}
