//! Counts that can be added to.

use std::sync::Arc;

use super::Trainer;
use super::tune::Cast;
use crate::error::{Error, Result};
use crate::format::{Content, File};
use crate::predict::Model;
use crate::settings::{Preset, Settings};

/// What a [`Trainer`] has gathered from some rows, for another to
/// [`resume`](Trainer::resume) or [`merge`](Trainer::merge): a shard. It may have one
/// label or none, as a shard of sorted rows will.
///
/// For `classic` it is the counts, and its bytes are those of a model file. For the presets that
/// tune themselves it is a bounded sample of the rows, text and all, and the counts of the rest.
#[derive(Clone)]
pub struct Counts {
    pub(super) file: File,
    pub(super) settings: Settings,
}

impl Model {
    /// The counts behind a `classic` model, to add to.
    ///
    /// # Errors
    /// [`Error::Unmergeable`] if the model is self-tuned, pruned or was given its probabilities.
    pub fn counts(&self) -> Result<Counts> {
        Counts::new(self.file.clone())
    }
}

impl Counts {
    /// Reads the bytes of a model file or a shard.
    ///
    /// # Errors
    /// As [`Model::from_bytes`], and [`Error::Unmergeable`] if the model
    /// no longer holds all of its counts.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::new(File::parse(Arc::new(bytes))?)
    }

    /// The labels, in sorted order. [Other authors](Trainer::add_other) are not among them.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        Cast::new(&self.file.header.labels).candidates.iter().map(|label| label.name.as_str())
    }

    /// The bytes to store or send.
    pub fn as_bytes(&self) -> &[u8] {
        self.file.bytes()
    }

    /// The model that these counts make.
    ///
    /// # Errors
    /// As [`Trainer::finish`].
    pub fn into_model(self) -> Result<Model> {
        match self.file.header.content {
            Content::Shard(_) => Trainer::resume(&self)?.finish(),
            _ => Model::new(self.file),
        }
    }

    pub(super) fn new(file: File) -> Result<Self> {
        let settings = Settings::from_stored(file.header.settings.clone())?;
        Self::allow(&settings)?;
        let reason = match file.header.content {
            Content::Counts | Content::Shard(_) => return Ok(Self { file, settings }),
            Content::Given(_) => "it was given its probabilities, and has no counts".into(),
            Content::Tuned1(_) | Content::Tuned(_) => format!(
                "the {} preset tunes itself, and its finished models keep no counts; merge shards",
                settings.preset
            ),
        };
        Err(Error::Unmergeable(reason))
    }

    /// Fails if these settings drop counts before they are stored.
    pub(super) fn allow(settings: &Settings) -> Result<()> {
        let pruned = settings.max_features.is_some() || settings.min_count > 1;
        if pruned && settings.preset == Preset::Classic {
            let reason =
                "it is pruned by a minimum count or a maximum of features, so counts are missing";
            return Err(Error::Unmergeable(reason.into()));
        }
        Ok(())
    }
}

impl std::fmt::Debug for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Counts").field("rows", &self.file.header.rows()).finish_non_exhaustive()
    }
}
