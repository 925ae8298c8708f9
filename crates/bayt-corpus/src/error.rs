//! What can go wrong, and where.

use std::{fmt, io};

use crate::{MAX_TEXT_BYTES, Origin};

/// The result of reading or writing a table.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure with its file and line, shown as `train.csv:214: the "label" column is empty`.
#[derive(Debug)]
pub struct Error {
    origin: Origin,
    kind: Box<ErrorKind>,
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    /// The line at fault, counted from 1. In formats without lines it is the row.
    pub fn line(&self) -> Option<u64> {
        self.origin.line
    }

    /// Whether the program reading our output has stopped, which is no failure of ours.
    pub fn is_broken_pipe(&self) -> bool {
        matches!(self.kind(), ErrorKind::Io(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&format!("{}: {}", self.origin, self.kind)))
    }
}

impl std::error::Error for Error {}

/// The kind of an [`Error`]. A `String` is the message, which is worded where the fault is found,
/// since only there is it known what advice would work.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input is empty.
    #[error("there are no rows")]
    NoRows,
    /// The bytes are not text in the encoding that they were read in.
    #[error("{0}")]
    Encoding(String),
    /// The file or folder is damaged, or of a kind that cannot be read.
    #[error("{0}")]
    Format(String),
    /// The input can be read in several ways, and the options do not say which is meant.
    #[error("{0}")]
    Ambiguous(String),
    /// A wanted column is missing.
    #[error("there is no {} column among {}; {advice}", quote(.wanted), list(.columns))]
    NoColumn {
        /// Its name.
        wanted: String,
        /// The columns that there are.
        columns: Vec<String>,
        /// What to do about it.
        advice: String,
    },
    /// This column is of a type that cannot be text.
    #[error("the {} column is not text, numbers or dates; convert it or remove it", quote(.0))]
    ColumnType(String),
    /// A row or one of its cells is malformed.
    #[error("{0}")]
    Row(String),
    /// A label is missing or unclear, or does not go with the others.
    #[error("{0}")]
    Label(String),
    /// The rows of two files cannot be paired by their ids.
    #[error("{0}")]
    Ids(String),
    /// Something is larger than a stated limit.
    #[error("{0}")]
    Limit(String),
    /// This is no share of rows to train on.
    #[error("the fraction must lie between 0 and 1, not {0}")]
    Fraction(f64),
    /// A split of so many rows or groups would leave one side with none.
    #[error(
        "this fraction leaves one side empty: there are only {0} row(s) or group(s) to share out"
    )]
    EmptySide(usize),
    /// An output would replace this input.
    #[error(
        "writing here would overwrite {0}, which this command also uses; choose another name or folder"
    )]
    Overwrite(String),
    /// An output is named for a format that it is not written in.
    #[error("{0}")]
    OutputExtension(String),
}

impl ErrorKind {
    pub(crate) fn damaged(format: &str, cause: impl fmt::Display) -> Self {
        Self::Format(format!("cannot be read as {format}: {cause}"))
    }

    pub(crate) fn empty_cell(column: &str) -> Self {
        Self::Row(format!("the {} column is empty", quote(column.trim())))
    }

    pub(crate) fn error_cell(column: &str, value: &str) -> Self {
        let (column, value) = (quote(column.trim()), quote(value));
        Self::Row(format!("the {column} column holds the spreadsheet error {value}; mend the cell"))
    }

    pub(crate) fn too_long(what: &str) -> Self {
        Self::Limit(format!("the {what} is longer than the limit of {} MiB", MAX_TEXT_BYTES >> 20))
    }

    pub(crate) fn too_many_rows() -> Self {
        Self::Limit(format!("there are more than the limit of {} rows to hold at once", u32::MAX))
    }

    pub(crate) fn unpacks_too_large(limit: u64) -> Self {
        Self::Limit(format!(
            "part of it unpacks to more than the limit of {} MiB; save it as CSV, which is streamed",
            limit >> 20
        ))
    }

    /// Blames a whole file.
    pub(crate) fn of(self, file: &str) -> Error {
        self.blame(Origin { file: file.into(), line: None })
    }

    /// Blames one line of a file.
    pub(crate) fn at(self, file: &str, line: u64) -> Error {
        self.blame(Origin { file: file.into(), line: Some(line) })
    }

    pub(crate) fn blame(self, origin: Origin) -> Error {
        Error { origin, kind: Box::new(self) }
    }
}

/// Adds the file's name to an error that lacks it.
pub(crate) trait InFile<T> {
    fn in_file(self, file: &str) -> Result<T>;
}

impl<T, E: Into<ErrorKind>> InFile<T> for Result<T, E> {
    fn in_file(self, file: &str) -> Result<T> {
        self.map_err(|error| error.into().of(file))
    }
}

/// Shows a value from the data, in quotes and cut to a length that fits a message.
pub(crate) fn quote(value: &str) -> String {
    match value.char_indices().nth(40) {
        Some((cut, _)) => format!("\"{}…\"", &value[..cut]),
        None => format!("\"{value}\""),
    }
}

/// A column's name as a word for a shell, unless it would be unsafe to paste into one.
pub(crate) fn shell_word(name: &str) -> Option<String> {
    let name = name.trim();
    let is_safe = |c: char| c.is_alphanumeric() || " _-.:\u{200c}".contains(c);
    let quote = if name.contains(' ') || name.is_empty() { "'" } else { "" };
    (name.chars().all(is_safe) && name.len() <= 60).then(|| format!("{quote}{name}{quote}"))
}

/// The first of some values from the data, in quotes.
pub(crate) fn list(values: &[String]) -> String {
    const SHOWN: usize = 20;
    let shown: Vec<_> = values.iter().take(SHOWN).map(|value| quote(value)).collect();
    shown.join(", ") + if values.len() > SHOWN { ", …" } else { "" }
}

/// Messages quote the data, whose escape codes must not reach a terminal.
fn printable(message: &str) -> String {
    let mut shown = String::new();
    for c in message.chars() {
        if c.is_control() {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}
