//! The formats of tables, and the names that show them.

use std::{path::Path, str::FromStr};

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

/// A path's extension in lower case, looking through `.gz`, and whether `.gz` was there.
pub(crate) fn extension(path: &Path) -> (String, bool) {
    let last = |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match last(path) {
        outer if outer == "gz" => (last(&path.with_extension("")), true),
        outer => (outer, false),
    }
}
