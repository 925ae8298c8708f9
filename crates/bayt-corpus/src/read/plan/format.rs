//! What format a file is, to judge by the options, its first bytes and its name.

use std::path::Path;

use crate::{ErrorKind, Format, format::extension};

/// Documents whose words we cannot get at.
const FORMATTED: [&str; 6] = ["doc", "docx", "epub", "odt", "pdf", "rtf"];
/// Tables that we cannot read, and that would otherwise be blamed on their encoding.
const FOREIGN: [&str; 9] =
    ["arrow", "avro", "dta", "feather", "orc", "pickle", "pkl", "rds", "sav"];

/// How a zip file begins, which a workbook does too.
pub(crate) const ZIP: &[u8] = b"PK\x03\x04";

/// A file's format and what shows it, or `None` if only its first lines can.
pub(crate) fn choose(
    given: Option<Format>,
    start: &[u8],
    path: &Path,
) -> Result<Option<(Format, &'static str)>, ErrorKind> {
    check_name(path)?;
    let signs = [
        (given, "as asked"),
        (of_bytes(start)?, "by its first bytes"),
        (Format::of_path(path), "by its extension"),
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
