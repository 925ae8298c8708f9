//! Counts that can be added to.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::format::{Content, File};
use crate::predict::Model;
use crate::settings::{Preset, Settings};

/// The counts behind a `classic` model, which [`Trainer::resume`](crate::Trainer::resume) and
/// [`Trainer::merge`](crate::Trainer::merge) add to.
///
/// Their bytes are those of a model file. Unlike a model they may have one label or none, as a
/// shard of sorted rows will.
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

    /// The labels, in sorted order.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.file.header.labels.iter().map(|label| label.name.as_str())
    }

    /// The bytes to store or send.
    pub fn as_bytes(&self) -> &[u8] {
        self.file.bytes()
    }

    /// The model that these counts make.
    ///
    /// # Errors
    /// As [`Trainer::finish`](crate::Trainer::finish).
    pub fn into_model(self) -> Result<Model> {
        Model::new(self.file)
    }

    pub(super) fn new(file: File) -> Result<Self> {
        let settings = Settings::from_stored(file.header.settings.clone())?;
        Self::allow(&settings)?;
        match file.header.content {
            Content::Counts => Ok(Self { file, settings }),
            _ => {
                Err(Error::Unmergeable("it was given its probabilities, and has no counts".into()))
            }
        }
    }

    /// Fails unless these settings keep every count.
    pub(super) fn allow(settings: &Settings) -> Result<()> {
        let reason = if settings.preset != Preset::Classic {
            format!("the {} preset tunes itself and keeps no counts; use classic", settings.preset)
        } else if settings.max_features.is_some() || settings.min_count > 1 {
            "it is pruned by a minimum count or a maximum of features, so counts are missing".into()
        } else {
            return Ok(());
        };
        Err(Error::Unmergeable(reason))
    }
}

impl std::fmt::Debug for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Counts").field("rows", &self.file.header.rows()).finish_non_exhaustive()
    }
}
