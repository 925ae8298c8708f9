//! Tests of the public API, in one binary so that polars is linked once.

mod annotations;
mod delimited;
mod exports;
mod folders;
mod formats;
mod join;
mod labels;
mod markup;
mod metadata;
mod output;
mod passages;
mod pipes;
mod properties;
mod real;
mod table;

use std::{fs, io::Cursor, path::PathBuf};

use bayt_corpus::{Columns, ReadOptions, Reader, Result, Table};
use tempfile::TempDir;

/// Id, text and label.
type Row = [String; 3];

fn drain(mut reader: Reader) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    while let Some(batch) = reader.next_batch()? {
        let row = |row| [batch.id(row), batch.text(row), batch.label(row)].map(str::to_owned);
        rows.extend((0..batch.len()).map(row));
    }
    Ok(rows)
}

fn open(name: &str, bytes: impl AsRef<[u8]>, flags: &str, columns: &Columns) -> Result<Reader> {
    Reader::from_stream(name, Cursor::new(bytes.as_ref().to_vec()), &options(flags), columns)
}

fn read_as(name: &str, bytes: impl AsRef<[u8]>, flags: &str) -> Result<Vec<Row>> {
    drain(open(name, bytes, flags, &Columns::evaluation())?)
}

#[track_caller]
fn rows(bytes: impl AsRef<[u8]>) -> Vec<Row> {
    read_as("in.csv", bytes, "").unwrap()
}

#[track_caller]
fn error(bytes: impl AsRef<[u8]>) -> String {
    read_as("in.csv", bytes, "").unwrap_err().to_string()
}

#[track_caller]
fn assert_says(message: &str, start: &str, part: &str) {
    assert!(message.starts_with(start) && message.contains(part), "{message}");
}

/// The options that these command-line flags stand for. Other words are passed over.
fn options(flags: &str) -> ReadOptions {
    let mut options = ReadOptions::default();
    let mut words = flags.split(' ').map(|word| word.trim_end_matches(','));
    while let Some(word) = words.next() {
        let mut value = || words.next().unwrap().to_owned();
        match word {
            "--text-column" => options.text_columns.push(value()),
            "--label-column" => options.label_column = Some(value()),
            "--id-column" => options.id_column = Some(value()),
            "--sheet" => options.sheet = Some(value()),
            "--format" => options.format = value().parse().ok(),
            "--delimiter" => options.delimiter = value().parse().ok(),
            "--encoding" => options.encoding = options.encoding.or(value().parse().ok()),
            "--spill" => options.spill = options.spill.or(value().parse().ok()),
            "--no-header" => options.no_header = true,
            "--no-quoting" => options.no_quoting = true,
            "--trust-quotes" => options.trust_quotes = true,
            _ => assert!(!word.starts_with("--"), "{word} is no flag"),
        }
    }
    options
}

fn fixture(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// A scratch folder.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

fn table(csv: &str) -> Table {
    use bayt_corpus::Need::{Optional, Required, Unused};
    let columns = Columns::new(Required, Optional, Unused);
    Table::read(Folder::new().write("in.csv", csv), &options(""), &columns).unwrap()
}
