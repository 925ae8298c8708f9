//! Everything that can go wrong.

use crate::file::Label;
use crate::{MAX_LABELS, MAX_TEXT_BYTES};

/// The result of a fallible operation in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why training, merging, saving or loading failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range, or does not go with the others.
    #[error("{0}")]
    Setting(String),
    /// A training row has no label.
    #[error("the label is empty")]
    EmptyLabel,
    /// A training text is longer than [`MAX_TEXT_BYTES`].
    #[error("the text is longer than the limit of {} MiB", MAX_TEXT_BYTES >> 20)]
    TextTooLong,
    /// The rows have more than [`MAX_LABELS`] labels.
    #[error("there are more than {MAX_LABELS} labels")]
    TooManyLabels,
    /// No row had any text.
    #[error("there are no rows with text to train on")]
    NoRows,
    /// Every row has this label, so there is nothing to tell apart.
    #[error("every row has the label \"{0}\"; a model needs at least two labels")]
    OneLabel(String),
    /// A count or the table of weights outgrew the file format.
    #[error("the model is too large for the file format")]
    TooLarge,
    /// The counts cannot be joined exactly, for this reason.
    #[error("cannot be merged or added to: {0}")]
    Unmergeable(String),
    /// The bytes are some other kind of file.
    #[error("not a bayt model file")]
    NotAModel,
    /// The file has this format version, which a later release wrote.
    #[error("the model file has format version {0}, which needs a newer bayt")]
    TooNew(u32),
    /// The file ends early.
    #[error("the model file is truncated")]
    Truncated,
    /// The file was altered, in this way.
    #[error("the model file is damaged: {0}")]
    Damaged(String),
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    /// Fails unless there are labels to tell apart.
    pub(crate) fn unless_enough(labels: &[Label]) -> Result<()> {
        match labels {
            [] => Err(Self::NoRows),
            [only] => Err(Self::OneLabel(only.name.clone())),
            _ => Ok(()),
        }
    }
}

/// Fails with [`Error::Setting`] unless the condition holds.
pub(crate) fn require(condition: bool, message: impl ToString) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::Setting(message.to_string())) }
}

/// Fails with [`Error::Damaged`] unless the condition holds.
pub(crate) fn intact(condition: bool, what: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::Damaged(what.to_owned())) }
}
