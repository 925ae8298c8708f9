//! The model file: a preamble, a JSON header, a binary body and a checksum.
//!
//! `docs/file-formats.md` gives the layout. Every model is backed by these bytes from birth, so a
//! model that was just trained and one that was loaded cannot differ.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::aligned::Aligned;
use crate::error::{Error, Result, intact};
use crate::settings::{Preset, Settings};
use crate::{MAX_LABELS, classic, tuned};

const MAGIC: &[u8; 8] = b"\x89BAYT\r\n\x1a";
const VERSION: u32 = 1;
const PREAMBLE_BYTES: usize = 24;
const CHECKSUM_BYTES: usize = 8;
/// The body starts on a cache line of a mapped or loaded file.
const ALIGNMENT: usize = 64;

/// The checked bytes of a model file.
#[derive(Clone)]
pub(crate) struct File {
    pub header: Arc<Header>,
    bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    body: Range<usize>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    pub settings: Settings,
    /// In the order of their names.
    pub labels: Vec<Label>,
    pub n_features: usize,
    pub n_weights: usize,
    pub content: Content,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Label {
    pub name: String,
    pub rows: u64,
    /// The sum of its counts; for a self-tuned model, of single words only.
    pub tokens: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Content {
    /// The body holds counts.
    Counts,
    /// The body is empty.
    Given(classic::Given),
    /// The body holds a table of weights.
    Tuned(tuned::Parameters),
}

impl File {
    pub fn new(header: Header, body: &[impl AsRef<[u8]>]) -> Result<Self> {
        let mut json = serde_json::to_vec(&header).map_err(io::Error::from)?;
        let start = (PREAMBLE_BYTES + json.len()).next_multiple_of(ALIGNMENT);
        json.resize(start - PREAMBLE_BYTES, b' ');
        let end = start + body.iter().map(|part| part.as_ref().len()).sum::<usize>();

        let mut bytes = Aligned::zeroed(end + CHECKSUM_BYTES);
        let (covered, checksum) = bytes.split_at_mut(end);
        let mut rest = &mut *covered;
        rest.write_all(MAGIC)?;
        rest.write_all(&VERSION.to_le_bytes())?;
        rest.write_all(&u32::try_from(json.len()).map_err(|_| Error::TooLarge)?.to_le_bytes())?;
        rest.write_all(&((end - start) as u64).to_le_bytes())?;
        rest.write_all(&json)?;
        body.iter().try_for_each(|part| rest.write_all(part.as_ref()))?;
        checksum.copy_from_slice(&xxh3_64(covered).to_le_bytes());
        Ok(Self { header: header.into(), bytes: Arc::new(bytes), body: start..end })
    }

    pub fn load(path: &Path) -> Result<Self> {
        let mut file = std::fs::File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            return Self::parse(Arc::new(bytes));
        }
        let mut bytes = Aligned::zeroed(metadata.len().try_into().map_err(|_| Error::TooLarge)?);
        file.read_exact(&mut bytes)?;
        Self::parse(Arc::new(bytes))
    }

    pub fn parse(bytes: Arc<dyn AsRef<[u8]> + Send + Sync>) -> Result<Self> {
        let all = (*bytes).as_ref();
        if all.is_empty() || !all.iter().zip(MAGIC).all(|(a, b)| a == b) {
            return Err(Error::NotAModel);
        }
        let mut rest = Cursor(all);
        let (Some(_magic), Some(version), Some(header_bytes), Some(body_bytes)) =
            (rest.u64(), rest.u32(), rest.u32(), rest.u64())
        else {
            return Err(Error::Truncated);
        };
        if version > VERSION {
            return Err(Error::TooNew(version));
        }
        let json = rest.take(header_bytes.into()).ok_or(Error::Truncated)?;
        let body = rest.take(body_bytes).ok_or(Error::Truncated)?;
        let checksum = rest.u64().ok_or(Error::Truncated)?;
        intact(rest.0.is_empty(), "there are bytes after its end")?;
        let covered = &all[..all.len() - CHECKSUM_BYTES];
        intact(version == VERSION && checksum == xxh3_64(covered), "its checksum does not match")?;

        let header: Header =
            serde_json::from_slice(json).map_err(|error| Error::Damaged(error.to_string()))?;
        header.check(body)?;
        let body = covered.len() - body.len()..covered.len();
        Ok(Self { header: header.into(), bytes, body })
    }

    pub fn bytes(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }

    pub fn body(&self) -> &[u8] {
        &self.bytes()[self.body.clone()]
    }

    /// Replaces the file at `path` in one step, so that a failure leaves the old one whole.
    pub fn save(&self, path: &Path) -> Result<()> {
        // Saving through a link must replace its target, and keep the target's permissions.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let old = path.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(std::fs::write(path, self.bytes())?);
        }
        let mut draft = tempfile::Builder::new()
            .make_in(path.parent().unwrap_or(&path), |path| std::fs::File::create_new(path))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(self.bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    }
}

impl Label {
    /// Low enough that the counts of all labels add up without overflow.
    pub const MAX_COUNT: u64 = 1 << 50;
}

/// Each label's share of the rows.
pub(crate) fn shares(labels: &[Label]) -> Vec<f64> {
    let n_rows = labels.iter().map(|label| label.rows).sum::<u64>() as f64;
    labels.iter().map(|label| label.rows as f64 / n_rows).collect()
}

impl Header {
    pub fn rows(&self) -> u64 {
        self.labels.iter().map(|label| label.rows).sum()
    }

    /// Checks all that scoring relies on, since a checksum does not prove who wrote the file.
    fn check(&self, body: &[u8]) -> Result<()> {
        let Self { settings, labels, .. } = self;
        let checked = settings.clone().checked().ok();
        intact(checked.as_ref() == Some(settings), "its settings are not valid")?;
        intact(
            labels.len() <= MAX_LABELS
                && labels.is_sorted_by(|a, b| a.name < b.name)
                && labels.iter().all(|label| !label.name.trim().is_empty())
                && labels.iter().all(|label| label.rows.max(label.tokens) <= Label::MAX_COUNT),
            "its labels are not valid",
        )?;
        let trained = labels.iter().all(|label| label.rows > 0);
        let valid = match (&self.content, settings.preset) {
            (Content::Counts, Preset::Classic) => trained && classic::body_is_valid(self, body),
            (Content::Given(given), Preset::Classic) => given.check(labels.len()).is_ok(),
            (Content::Tuned(parameters), Preset::Auto | Preset::Style) => {
                trained && parameters.is_valid(labels.len(), body)
            }
            _ => false,
        };
        intact(valid, "its contents do not fit its header")
    }
}

/// Reads little-endian values off the front of a slice. `None` means that it ran out.
pub(crate) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, length: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(length).ok()?)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N as u64)?.try_into().ok()
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }
}
