//! A trained model.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::classifier::Classifier;
use super::{classic, version1};
use crate::error::{Error, Result, at, require};
use crate::format::{Content, File, Label};
use crate::replace;
use crate::settings::{Priors, Settings};

/// A trained classifier. It never changes, and is `Send + Sync` and cheap to clone.
#[derive(Clone)]
pub struct Model {
    pub(crate) file: File,
    settings: Arc<Settings>,
    /// Laid out on first use, which a model that is only saved never reaches.
    classifier: Arc<OnceLock<Classifier>>,
}

impl Model {
    /// Reads a model file.
    ///
    /// # Errors
    /// [`Error::Io`], or as [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(File::load(path.as_ref())?)
    }

    /// Uses the bytes of a model file in place: a `Vec<u8>` or `include_bytes!`, say.
    ///
    /// # Errors
    /// [`Error::NotAModel`], [`Error::TooNew`], [`Error::Truncated`] or [`Error::Damaged`]; and
    /// [`Error::Shard`], [`Error::OneLabel`] or [`Error::NoRows`] for a shard that only [`Counts`](crate::Counts) can read.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::new(File::parse(Arc::new(bytes))?)
    }

    pub(crate) fn new(file: File) -> Result<Self> {
        let settings = Settings::from_stored(file.header.settings.clone())?;
        if let Content::Shard(_) = file.header.content {
            return Err(Error::Shard);
        }
        check_labels(&file.header.labels, &settings)?;
        Ok(Self { file, settings: settings.into(), classifier: Arc::default() })
    }

    /// Writes the model file, whole or not at all.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        replace::write(path.as_ref(), self.as_bytes()).map_err(at(path.as_ref()))
    }

    /// The bytes of the model file.
    pub fn as_bytes(&self) -> &[u8] {
        self.file.bytes()
    }

    /// The labels, in sorted order.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.file.header.labels.iter().map(|label| label.name.as_str())
    }

    /// The settings that it was trained with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Each label's probability before any text is read.
    pub fn priors(&self) -> &[f64] {
        &self.classifier().priors
    }

    /// Whether its predictions have a [typicality](crate::Prediction::typicality). Those of `auto` and
    /// `style` models do, unless they are of format version 1.
    pub fn measures_typicality(&self) -> bool {
        matches!(self.file.header.content, Content::Tuned(_))
    }

    /// Whether it has read [other authors](crate::Trainer::add_other), and so has the label
    /// [`NONE`](crate::NONE).
    pub fn has_others(&self) -> bool {
        matches!(&self.file.header.content, Content::Tuned(tuned) if tuned.others.is_some())
    }

    pub(super) fn classifier(&self) -> &Classifier {
        self.classifier.get_or_init(|| match &self.file.header.content {
            Content::Counts => classic::from_counts(&self.file, &self.settings),
            Content::Given(given) => classic::from_probabilities(given, &self.settings),
            Content::Tuned1(tuned) => version1::classifier(&self.file, tuned),
            Content::Tuned(tuned) => Classifier::tuned(&self.file, tuned, &self.settings),
            Content::Shard(_) => unreachable!("a shard is refused as a model"),
        })
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model")
            .field("preset", &self.settings.preset)
            .field("labels", &Vec::from_iter(self.labels()))
            .finish_non_exhaustive()
    }
}

/// Fails unless there are labels to tell apart, and any given priors are theirs.
pub(crate) fn check_labels(labels: &[Label], settings: &Settings) -> Result<()> {
    let mut found = Vec::from_iter(labels.iter().map(|label| &label.name));
    found.sort();
    match (labels, &settings.priors) {
        ([], _) => Err(Error::NoRows),
        ([only], _) => Err(Error::OneLabel(only.name.clone())),
        (_, Priors::Given(shares)) => {
            let given = Vec::from_iter(shares.keys());
            let problem = format!("are given for {given:?}, but the labels are {found:?}");
            require(given.iter().all(|name| found.binary_search(name).is_ok()), "priors", problem)?;
            match (given.len() == found.len(), shares.values().sum::<f64>() > 1.0 - 1e-5) {
                (true, whole) => {
                    require(whole, "priors", "must add up to 1, as every label has one")
                }
                (false, whole) => {
                    require(!whole, "priors", format!("leave nothing for the rest of {found:?}"))
                }
            }
        }
        _ => Ok(()),
    }
}
