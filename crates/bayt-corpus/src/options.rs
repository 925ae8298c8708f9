//! What the user says about a file, and what the caller needs from it.

use std::{path::Path, str::FromStr};

/// How to read a file. The default suits any UTF-8 table with a header.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// `--format`: overrides the file's extension.
    pub format: Option<Format>,
    /// `--text-column`.
    pub text_column: Option<String>,
    /// `--label-column`.
    pub label_column: Option<String>,
    /// `--id-column`.
    pub id_column: Option<String>,
    /// `--delimiter`: otherwise a comma, semicolon or tab, as the header shows.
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
}

/// The columns that a caller needs.
#[derive(Clone, Debug)]
pub struct Columns {
    /// The text, which may be empty in any row.
    pub text: Need,
    /// The label. Where it is required, an empty one is an error.
    pub label: Need,
    /// The id. Where it is optional and absent, rows count from 1.
    pub id: Need,
    /// Further columns by name, all required, for [`Batch::extra`](crate::Batch::extra).
    pub extras: Vec<String>,
    pub(crate) purpose: Purpose,
    /// Whether every column of the file follows the named extras.
    pub(crate) all: bool,
}

impl Columns {
    /// The given columns, and no extras.
    pub fn new(text: Need, label: Need, id: Need) -> Self {
        Self { text, label, id, extras: Vec::new(), purpose: Purpose::General, all: false }
    }

    /// Text and label. Labels that are nearly all different are taken for the wrong column.
    pub fn training() -> Self {
        Self {
            purpose: Purpose::Training,
            ..Self::new(Need::Required, Need::Required, Need::Unused)
        }
    }

    /// Text, label and id.
    pub fn evaluation() -> Self {
        Self::new(Need::Required, Need::Required, Need::Optional)
    }

    /// Text and id.
    pub fn prediction() -> Self {
        Self::new(Need::Required, Need::Unused, Need::Optional)
    }

    /// Label and id, and the text if there is one, for [`Joined`](crate::Joined).
    ///
    /// An empty label is an abstention. As one set of options serves several files, a file
    /// that lacks a column named in the options may have it under its usual name. In a file with
    /// both `label` and `prediction`, the options must say which is meant.
    pub fn comparison() -> Self {
        Self {
            purpose: Purpose::Comparison,
            ..Self::new(Need::Optional, Need::Required, Need::Optional)
        }
    }

    /// As [`Columns::comparison`], for the true labels. A column of predictions beside the
    /// `label` column is passed over, even if the options name it.
    pub fn truth() -> Self {
        Self { purpose: Purpose::Truth, ..Self::comparison() }
    }

    /// The same columns, from a file that is read with another file's options. Where it lacks a
    /// column that they name, it may have it under its usual name, or not at all if optional.
    pub fn of_second_file(self) -> Self {
        Self { purpose: Purpose::SecondFile, ..self }
    }

    /// Adds named columns.
    pub fn with_extras(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.extras.extend(names.into_iter().map(Into::into));
        self
    }
}

/// How much a caller needs a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// A file without it is an error.
    Required,
    /// Read if the file has it.
    Optional,
    /// Never looked at.
    Unused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    General,
    Training,
    Comparison,
    Truth,
    SecondFile,
}

impl Purpose {
    /// Whether the file will be joined to others by id.
    pub fn is_join(self) -> bool {
        matches!(self, Self::Comparison | Self::Truth)
    }
}

/// The format of a file. Any of them may be gzipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Delimited text.
    Csv,
    /// Delimited text, with tabs unless the header shows otherwise.
    Tsv,
    /// One JSON object a line.
    Jsonl,
    /// Apache Parquet.
    Parquet,
    /// An Excel workbook.
    Xlsx,
    /// One text a line, with no header.
    Lines,
}

impl FromStr for Format {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_ascii_lowercase().as_str() {
            "csv" => Ok(Self::Csv),
            "tsv" | "tab" => Ok(Self::Tsv),
            "jsonl" | "ndjson" | "json" => Ok(Self::Jsonl),
            "parquet" | "pq" => Ok(Self::Parquet),
            "xlsx" | "xlsm" => Ok(Self::Xlsx),
            "lines" => Ok(Self::Lines),
            _ => Err("expected csv, tsv, jsonl, parquet, xlsx or lines"),
        }
    }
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

/// A text encoding, parsed from its WHATWG label, such as `windows-1256` or `cp1252`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or("expected an encoding such as utf-8, utf-16le, windows-1252 or windows-1256")
    }
}

/// A path's extension in lower case, looking through `.gz`, and whether `.gz` was there.
pub(crate) fn extension(path: &Path) -> (String, bool) {
    let last = |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match last(path) {
        outer if outer == "gz" => (last(&path.with_extension("")), true),
        outer => (outer, false),
    }
}
