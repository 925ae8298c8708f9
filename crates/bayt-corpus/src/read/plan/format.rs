//! What format a file is, to judge by the options, its first bytes and its name.

use std::path::Path;

use crate::{ErrorKind, Format, ReadOptions, format::extension};

/// Documents whose words we cannot get at.
const FORMATTED: [&str; 5] = ["doc", "mbox", "odt", "pdf", "rtf"];
/// Tables that we cannot read, and that would otherwise be blamed on their encoding.
const FOREIGN: [&str; 9] =
    ["arrow", "avro", "dta", "feather", "orc", "pickle", "pkl", "rds", "sav"];

/// How a zip file begins, which a workbook does too.
pub(crate) const ZIP: &[u8] = b"PK\x03\x04";

/// Enough of a file to hold a declaration of its encoding, or the headers of most mail.
pub(crate) const OPENING_BYTES: usize = 16 << 10;

/// What a file that is one text holds beside its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Markup {
    Xml,
    Html,
    /// A zip file of XML: docx or EPUB.
    Package,
    Mail,
}

impl Markup {
    pub fn of_name(path: &Path) -> Option<Self> {
        match extension(path).0.as_str() {
            "xml" | "tei" => Some(Self::Xml),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "docx" | "epub" => Some(Self::Package),
            "eml" => Some(Self::Mail),
            _ => None,
        }
    }

    /// The markup that a file's name shows, or else its opening.
    pub fn of(path: &Path, start: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(start);
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let opens_with = |tags: &[&str]| tags.iter().any(|tag| starts_with(text, tag));
        Self::of_name(path).or_else(|| match () {
            () if start.starts_with(ZIP) => Some(Self::Package),
            () if opens_with(&["<!doctype html", "<html"]) => Some(Self::Html),
            () if opens_with(&["<?xml", "<tei", "<!doctype tei"]) => Some(Self::Xml),
            // Mail programs keep messages under names of their own, but not as `.txt`.
            () => (extension(path).0 != "txt" && is_mail(text)).then_some(Self::Mail),
        })
    }
}

fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
}

/// Whether a text opens with the headers of a message.
fn is_mail(text: &str) -> bool {
    let is_header = |line: &&str| {
        line.starts_with([' ', '\t'])
            || line.starts_with("From ")
            || line.split_once(':').is_some_and(|(name, _)| !name.contains(' '))
    };
    let has = |name| text.lines().take_while(is_header).any(|line| starts_with(line, name));
    has("from:") && (has("subject:") || has("message-id:"))
}

/// A file's format and what shows it, or `None` if only its first lines can.
pub(crate) fn choose(
    options: &ReadOptions,
    start: &[u8],
    path: &Path,
) -> Result<Option<(Format, &'static str)>, ErrorKind> {
    check_name(path)?;
    let is_lines = extension(path).0 == "txt" && !options.whole_texts;
    let signs = [
        (options.format, "as asked"),
        (of_bytes(start)?, "by its first bytes"),
        (Format::of_path(path), "by its extension"),
        (Markup::of_name(path).map(|_| Format::Text), "by its extension"),
        (Markup::of(path, start).filter(|_| !is_lines).map(|_| Format::Text), "by its first line"),
    ];
    Ok(signs.into_iter().find_map(|(format, why)| Some((format?, why))))
}

/// Refuses a file whose name shows that it is neither a text nor a table that we can read.
pub(crate) fn check_name(path: &Path) -> Result<(), ErrorKind> {
    match extension(path).0.as_str() {
        extension if FORMATTED.contains(&extension) => Err(ErrorKind::Format(format!(
            "a .{extension} file cannot be read as one text; save it as plain text, in UTF-8"
        ))),
        extension if FOREIGN.contains(&extension) => Err(foreign("this format")),
        _ => Ok(()),
    }
}

/// The error for a table that we cannot read.
pub(crate) fn foreign(what: &str) -> ErrorKind {
    ErrorKind::Format(format!("{what} cannot be read; save it as CSV or xlsx"))
}

/// The error for a file that is packed in a way that we cannot undo.
pub(crate) fn packed(how: &str) -> ErrorKind {
    ErrorKind::Format(format!("a file packed with {how} cannot be read; unpack it first"))
}

fn of_bytes(start: &[u8]) -> Result<Option<Format>, ErrorKind> {
    match &start[..start.len().min(4)] {
        [] => Err(ErrorKind::NoRows),
        b"PAR1" => Ok(Some(Format::Parquet)),
        ZIP => Ok(Some(Format::Xlsx)),
        b"\xd0\xcf\x11\xe0" => Err(foreign("an .xls or password-protected workbook")),
        [b'B', b'Z', b'h', b'1'..=b'9'] => Err(packed("bzip2")),
        b"\xfd7zX" => Err(packed("xz")),
        b"\x28\xb5\x2f\xfd" => Err(packed("zstd")),
        b"7z\xbc\xaf" => Err(packed("7-Zip")),
        _ => Ok(None),
    }
}
