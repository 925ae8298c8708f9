//! What writing to a path would destroy.

use std::path::Path;

use crate::{Error, Model, Preset, Replacement};

/// What a [`Replacement`] would take the place of. bayt's command and its Python package ask
/// before they write, so that a slip of the hand costs nobody's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Occupant {
    /// No file, an empty one, or a stream.
    Nothing,
    /// A finished self-tuned model.
    Model,
    /// A self-tuned shard, whose rows no finished model keeps.
    Shard,
    /// A `classic` model, which serves as its own shard, or a model file that cannot be used.
    ModelOrShard,
    /// Any other file.
    Other,
}

impl Occupant {
    /// Looks at the file at `path`.
    pub fn of(path: &Path) -> Self {
        let has_bytes = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if !has_bytes || Replacement::descriptor(path).is_some() {
            return Self::Nothing;
        }
        match Model::load(path) {
            Ok(model) if model.settings().preset != Preset::Classic => Self::Model,
            Err(Error::Shard) => Self::Shard,
            Err(Error::NotAModel | Error::Io(_)) => Self::Other,
            _ => Self::ModelOrShard,
        }
    }

    /// Whether a model would replace only nothing, or an earlier model.
    pub fn gives_way_to_model(self) -> bool {
        matches!(self, Self::Nothing | Self::Model | Self::ModelOrShard)
    }

    /// Whether a shard would replace only nothing, or an earlier shard.
    pub fn gives_way_to_shard(self) -> bool {
        matches!(self, Self::Nothing | Self::Shard | Self::ModelOrShard)
    }
}
