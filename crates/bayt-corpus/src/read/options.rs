//! What the user says about a file.

use std::{path::PathBuf, str::FromStr};

use crate::{Encoding, Format};

/// How to read a file. The default suits any UTF-8 table with a header.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// `--format`: overrides the file's extension.
    pub format: Option<Format>,
    /// `--text-column`. The cells of several are joined by a space, in this order.
    pub text_columns: Vec<String>,
    /// `--label-column`.
    pub label_column: Option<String>,
    /// `--id-column`.
    pub id_column: Option<String>,
    /// `--delimiter`: otherwise a comma, semicolon, tab or bar, as the header shows.
    pub delimiter: Option<Delimiter>,
    /// `--encoding`: otherwise UTF-8. A byte-order mark overrides either.
    pub encoding: Option<Encoding>,
    /// `--no-header`: the first row is data, and the columns are named 1, 2, 3 and so on.
    pub no_header: bool,
    /// `--no-quoting`: quotes are ordinary characters.
    pub no_quoting: bool,
    /// `--trust-quotes`: a quoted cell is one cell even if its lines look like whole rows.
    pub trust_quotes: bool,
    /// `--sheet`: otherwise the one sheet of the workbook that has the columns.
    pub sheet: Option<String>,
    /// `--spill`: what to do with values to the right of the last named column.
    /// Without it they are an error.
    pub spill: Option<Spill>,
    /// `--metadata`: a table with a row for each file that is one text, which gives it its label
    /// and any other column.
    pub metadata: Option<PathBuf>,
    /// Whether a `.txt` file or standard input that is no table is one text and not one a line.
    pub whole_texts: bool,
    /// Whether the rows of a pipe are handed out as they arrive. Otherwise a batch waits until it
    /// is full, and the format is judged from the whole of the first.
    pub live: bool,
}

/// What to do with values that have spilled past the last named column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spill {
    /// Join them back onto the text, which must be the last named column.
    Join,
    /// Leave them out.
    Ignore,
}

impl FromStr for Spill {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "join" => Ok(Self::Join),
            "ignore" => Ok(Self::Ignore),
            _ => Err("expected join or ignore"),
        }
    }
}

/// The character between cells, parsed from itself or from `tab` or `\t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiter(pub(crate) u8);

impl FromStr for Delimiter {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.as_bytes() {
            b"tab" | b"\\t" => Ok(Self(b'\t')),
            &[byte] if !b"\"\r\n".contains(&byte) => Ok(Self(byte)),
            _ => Err("expected tab, or one ASCII character other than a quote or a line end"),
        }
    }
}
