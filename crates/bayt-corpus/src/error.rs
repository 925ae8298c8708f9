//! What can go wrong, and where.

use std::{fmt, io};

use crate::{MAX_COLUMNS, MAX_LABELS, MAX_TEXT_BYTES, Origin};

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

/// The cause of an [`Error`]. Messages name the `bayt` flag that fixes them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum ErrorKind {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("there are no rows")]
    NoRows,
    #[error(
        "the first line could be a column's name or a text; pass --format csv or --format lines, \
         or --format text for one text"
    )]
    HeaderOrText,
    #[error(
        "there is no header with a text and a label column; if each file is one text, named like \
         Author_Title.txt, pass --format text, and if it is a table, pass --text-column and \
         --label-column, or --no-header"
    )]
    NoTable,
    #[error(
        "this is not valid {encoding}; name the file's encoding, such as \
         --encoding windows-1252 (Western) or --encoding windows-1256 (Persian, Arabic)"
    )]
    Encoding { encoding: &'static str },
    #[error(
        "the first line has NUL characters, so this is binary data or UTF-16 without its mark; \
         for UTF-16, pass --encoding utf-16le or --encoding utf-16be"
    )]
    Nul,
    #[error("a file packed with {0} cannot be read; unpack it first")]
    Packed(&'static str),
    #[error("the archive holds several files, {}; unpack it, and give the one that is meant", list(.0))]
    SeveralFiles(Vec<String>),
    #[error("cannot be read as {format}: {cause}")]
    Damaged { format: &'static str, cause: String },
    #[error("{} cannot be read; save it as CSV or xlsx", .0)]
    Unsupported(&'static str),
    #[error("a .{0} file cannot be read as one text; save it as plain text, in UTF-8")]
    NotPlainText(String),
    #[error(
        "the name has no label; name each file like Author_Title.txt, or give the folder that \
         holds one subfolder for each label"
    )]
    NoLabelInName,
    #[error(
        "the subfolders seem to divide the data, not to label it; give a folder one level down, \
         such as {0}, or pass --label-column label if they are the labels"
    )]
    TwoLevels(String),
    #[error(
        "the folder holds texts that are named for their labels, such as {}, and also the subfolder \
         {}; move out whichever is not part of the corpus", quote(.text), quote(.subfolder)
    )]
    NamesAndSubfolders { text: String, subfolder: String },
    #[error("the folder holds both training and test tables; give only the files that are meant")]
    MixedSplits,
    #[error(
        "the folder holds tables, such as {}, and texts, such as {}; keep one kind in it, or pass \
         --format text if every file is one text", quote(.table), quote(.text)
    )]
    TablesAndTexts { table: String, text: String },
    #[error("this part has columns that the first part lacks; give every part the same ones")]
    OtherColumns,
    #[error("there is no sheet {}; --sheet takes one of {}", quote(.wanted), list(.sheets))]
    NoSheet { wanted: String, sheets: Vec<String> },
    #[error("the sheets {} all hold such a table; choose one with --sheet", list(.0))]
    SeveralSheets(Vec<String>),
    #[error("there is no {} column among {}; {advice}", quote(.wanted), list(.columns))]
    NoColumn { wanted: String, columns: Vec<String>, advice: String },
    #[error("{} could each be the {} column; {advice}", list(.columns), quote(.wanted))]
    SeveralColumns { wanted: String, columns: Vec<String>, advice: String },
    #[error(
        "{} look like parts of one text; join them with {}, or choose one with --text-column",
        list(.0), text_flags(.0)
    )]
    Halves(Vec<String>),
    #[error("{} cannot be both the text and the label; check --text-column and --label-column", quote(.0))]
    SameColumn(String),
    #[error("the key {} first appears here, after the columns were chosen; give it in the first row too", quote(.0))]
    LateKey(String),
    #[error("this row repeats the header, as when files are joined end to end; remove it")]
    RepeatedHeader,
    #[error("the {} column is empty", quote(.0))]
    EmptyCell(String),
    #[error("the row that starts {} has {found} of the table's {expected} cells", quote(.start))]
    ShortRow { start: String, found: usize, expected: usize },
    #[error("the row that starts {} is not a valid JSON object: {cause}", quote(.start))]
    Json { start: String, cause: String },
    #[error("the JSON array never closes; was the file cut short?")]
    UnclosedArray,
    #[error("the object has the key {} twice", quote(.0))]
    RepeatedKey(String),
    #[error("{} holds a list or an object, not one value; {ROW_OBJECTS}", quote(.0))]
    Nested(String),
    #[error("{} has a lone surrogate, which is half of a character; was the text cut short?", quote(.0))]
    HalfCharacter(String),
    #[error("the row has several labels, {}, and a text can have only one", list(.0))]
    SeveralLabels(Vec<String>),
    #[error("the {} column holds the spreadsheet error {}; mend the cell", quote(.column), quote(.value))]
    ErrorCell { column: String, value: String },
    #[error(
        "the {} column holds the formula {}, which has no value; if it is a formula, open the \
         workbook and save it, and if it is a text, write the table as CSV", quote(.column), quote(.formula)
    )]
    NoValue { column: String, formula: String },
    #[error("the {} column is not text, numbers or dates; convert it or remove it", quote(.0))]
    ColumnType(String),
    #[error("the row has {found} cells, but the table has {expected}; {advice}")]
    LongRow { found: usize, expected: usize, advice: String },
    #[error(
        "{rows} row(s), starting here, have values under a column with no name; {advice}, \
         or leave those values out with --spill ignore"
    )]
    Spilled { rows: u64, advice: &'static str },
    #[error(
        "a quote opens here and never closes; if quotes are ordinary text in this file, pass --no-quoting"
    )]
    UnclosedQuote,
    #[error(
        "a quote opens here, and text follows the quote that closes it on line {closed}; \
         if quotes are ordinary text in this file, pass --no-quoting"
    )]
    TextAfterQuote { closed: u64 },
    #[error(
        "a quote is escaped with a backslash here, and must be doubled instead; write the file \
         with Spark's escape='\"' or R's qmethod=\"double\""
    )]
    BackslashQuote,
    #[error(
        "a quote opens here and closes on line {closed}, around what look like separate rows; \
         pass --no-quoting if they are, or --trust-quotes if they are one text"
    )]
    QuotedRows { closed: u64 },
    #[error("the row is longer than the limit of {} MiB; is a quote left open?", MAX_TEXT_BYTES >> 20)]
    TooLong,
    #[error("the row has more than the limit of {MAX_COLUMNS} columns")]
    TooWide,
    #[error("part of it unpacks to more than the limit of {} MiB; save it as CSV, which is streamed", .limit >> 20)]
    UnpacksTooLarge { limit: u64 },
    #[error(
        "the label {} is nearly the same as {} ({origin}); spell them alike, \
         or rename one if they differ", quote(.label), quote(.known)
    )]
    SimilarLabels { label: String, known: String, origin: String },
    #[error(
        "there are more than the limit of {MAX_LABELS} labels; is this the wrong column? Choose it with --label-column"
    )]
    TooManyLabels,
    #[error(
        "the {} column has {labels} different values in {rows} rows; is it the wrong column? \
         Choose the labels with --label-column", quote(.column)
    )]
    DistinctLabels { column: String, labels: usize, rows: u64 },
    #[error(
        "there is no id column, and row numbers from 1 to {rows} cannot stand in for one, as {other} \
         has the id {}; add the ids, or choose their column with --id-column", quote(.id)
    )]
    NoIds { rows: usize, id: String, other: String },
    #[error(
        "the id {} has the text {} here but {} in {other}, where that text has another id; \
         give the rows the same ids in both files",
        quote(.id), quote(.here), quote(.there)
    )]
    OtherText { id: String, here: String, there: String, other: String },
    #[error("there are more than the limit of {} rows to hold at once", u32::MAX)]
    TooManyRows,
    #[error("--fraction must lie between 0 and 1, not {0}")]
    Fraction(f64),
    #[error(
        "this --fraction leaves one side empty: there are only {0} row(s) or group(s) to share out"
    )]
    EmptySide(usize),
    #[error(
        "writing here would overwrite {0}, which this command also uses; choose another name or folder"
    )]
    Overwrite(String),
    #[error("a workbook holds at most {0}; write .csv instead")]
    BeyondWorkbook(&'static str),
    #[error("this output is not written as .{extension}; {advice}")]
    OutputExtension { extension: String, advice: &'static str },
}

/// Advice for JSON of another shape.
pub(crate) const ROW_OBJECTS: &str =
    "each row must be one flat object, as pandas writes with orient=\"records\"";

impl ErrorKind {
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

fn text_flags(columns: &[String]) -> String {
    let flag =
        |name: &String| format!("--text-column {}", shell_word(name).as_deref().unwrap_or("COL"));
    Vec::from_iter(columns.iter().take(20).map(flag)).join(" ")
}

fn list(values: &[String]) -> String {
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
