//! Everything that can go wrong.

use std::path::Path;

use crate::{MAX_LABELS, MAX_TEXT_BYTES};

/// The result of a fallible operation in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why training, merging, saving or loading failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range, or does not go with the others.
    #[error(transparent)]
    Setting(SettingError),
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
    /// There are too few [other authors](crate::Trainer::add_other) to hold some out as strangers.
    #[error(
        "at least {needed} other authors are needed, apart from the candidates; these texts have {found}"
    )]
    TooFewOthers {
        /// How many there are.
        found: usize,
        /// The fewest that will do.
        needed: usize,
    },
    /// Too few other authors write as the candidates do. Beside the rest, any text in the
    /// candidates' language would seem to be theirs.
    #[error(
        "{unlike} of the other authors hardly use the candidates' commonest words, as if in another \
         language, so any text would pass for a candidate's; at least {needed} must write as they do"
    )]
    UnlikeOthers {
        /// How many do not.
        unlike: usize,
        /// How many must.
        needed: usize,
    },
    /// A count or the table of weights outgrew the file format.
    #[error("the model is too large for the file format")]
    TooLarge,
    /// The counts cannot be joined exactly, for this reason.
    #[error("cannot be merged or added to: {0}")]
    Unmergeable(String),
    /// The bytes are some other kind of file.
    #[error("not a bayt model file")]
    NotAModel,
    /// A later release wrote the file: its format version, given here, or something else that it
    /// names is unknown to this one.
    #[error("the model file (format version {0}) needs a newer bayt")]
    TooNew(u32),
    /// The file is a shard of a self-tuned model, which only [`Counts`](crate::Counts) can read.
    #[error("this is a shard, not a model; merge it to make one")]
    Shard,
    /// The file ends early.
    #[error("the model file is truncated")]
    Truncated,
    /// The file was altered, in this way.
    #[error("the model file is damaged: {0}")]
    Damaged(String),
    /// The model is `classic`, or of format version 1.
    #[error(
        "this model does not measure typicality; train a new one with the auto or style preset"
    )]
    NoTypicality,
    /// The flag given to [`Trainer::stop_on`](crate::Trainer::stop_on) was set.
    #[error("training was stopped")]
    Stopped,
    /// Reading or writing failed. The message names the path.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// What is wrong with one setting. A front end can put its own spelling of the name before the
/// problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} {problem}")]
#[non_exhaustive]
pub struct SettingError {
    /// The field of [`Settings`](crate::Settings), or the argument, such as `min_count`.
    pub name: &'static str,
    /// The rest of the sentence, such as `needs the classic preset`.
    pub problem: String,
}

/// Puts the path in an error's message, and keeps its kind.
pub(crate) fn at(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| std::io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
}

/// Fails with [`Error::Setting`] unless the condition holds.
pub(crate) fn require(condition: bool, name: &'static str, problem: impl ToString) -> Result<()> {
    match condition {
        true => Ok(()),
        false => Err(Error::Setting(SettingError { name, problem: problem.to_string() })),
    }
}

/// Fails with [`Error::Damaged`] unless the condition holds.
pub(crate) fn intact(condition: bool, what: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::Damaged(what.to_owned())) }
}
