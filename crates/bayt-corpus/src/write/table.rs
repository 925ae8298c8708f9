//! Rows as CSV or TSV.

use std::{io::Write, path::Path};

use flate2::{Compression, write::GzEncoder};

use crate::{ErrorKind, Format, Output, Result, error::InFile, format::extension, formula};

/// Writes a table with LF line ends, whole or not at all.
///
/// The name decides the form: tabs for `.tsv`, otherwise commas, and gzip for `.gz`.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("out.csv");
/// let mut writer = bayt_corpus::TableWriter::create(&path, &["in.csv"], false)?;
/// let mut rows = writer.encoder();
/// rows.row(["id", "label"]);
/// rows.row(["007", "=1+1"]);
/// writer.write(&rows.into_bytes())?;
/// writer.commit()?;
/// assert_eq!(std::fs::read_to_string(path)?, "id,label\n007,'=1+1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "a file appears only when it is committed"]
pub struct TableWriter {
    output: Output,
    gzip: Option<GzEncoder<Vec<u8>>>,
    delimiter: u8,
}

impl TableWriter {
    /// Prepares to write `path`, as [`Output::create`] does, but refuses the extensions of
    /// other formats. `bom` starts the file with the mark that Excel needs to see UTF-8.
    pub fn create(path: impl AsRef<Path>, inputs: &[impl AsRef<Path>], bom: bool) -> Result<Self> {
        let path = path.as_ref();
        let (extension, gzipped) = extension(path);
        let foreign = ["xls", "ods", "zip", "bz2", "xz", "zst"].contains(&extension.as_str());
        let delimiter = match extension.parse() {
            Ok(Format::Tsv) => b'\t',
            Ok(Format::Csv) | Err(_) if !foreign => b',',
            _ => {
                let advice = "name it .csv or .tsv, and add --bom if it is for Excel";
                let kind = ErrorKind::OutputExtension { extension, advice };
                return Err(kind.of(&path.to_string_lossy()));
            }
        };
        let gzip = gzipped.then(|| GzEncoder::new(Vec::new(), Compression::default()));
        let mut writer = Self { output: Output::with_any_name(path, inputs)?, gzip, delimiter };
        if bom {
            writer.write("\u{feff}".as_bytes())?;
        }
        Ok(writer)
    }

    /// An empty encoder for this table. Any thread may make and fill its own.
    pub fn encoder(&self) -> RowEncoder {
        RowEncoder(
            csv::WriterBuilder::new()
                .delimiter(self.delimiter)
                .flexible(true)
                .from_writer(Vec::new()),
        )
    }

    /// Appends the bytes of a [`RowEncoder`].
    pub fn write(&mut self, rows: &[u8]) -> Result<()> {
        let Some(gzip) = &mut self.gzip else { return self.output.put(rows) };
        gzip.write_all(rows).in_file(self.output.name())?;
        self.output.put(&std::mem::take(gzip.get_mut()))
    }

    /// Puts the finished file in place.
    pub fn commit(self) -> Result<()> {
        self.finish()?.commit()
    }

    /// Writes the last bytes, so that only the renaming is left.
    pub(crate) fn finish(mut self) -> Result<Output> {
        if let Some(gzip) = self.gzip {
            self.output.put(&gzip.finish().in_file(self.output.name())?)?;
        }
        Ok(self.output)
    }
}

/// Encodes rows in memory, for [`TableWriter::write`].
#[derive(Debug)]
pub struct RowEncoder(csv::Writer<Vec<u8>>);

const IN_MEMORY: &str = "writing to memory cannot fail";

impl RowEncoder {
    /// Adds a cell. One that a spreadsheet would run as a formula gains a leading `'`.
    pub fn cell(&mut self, cell: &str) {
        if formula::is_formula(cell) {
            self.verbatim(&format!("{}{cell}", formula::GUARD));
        } else {
            self.verbatim(cell);
        }
    }

    /// Ends the row.
    pub fn end_row(&mut self) {
        self.0.write_record(None::<&[u8]>).expect(IN_MEMORY);
    }

    /// Adds a whole row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        cells.into_iter().for_each(|cell| self.cell(cell.as_ref()));
        self.end_row();
    }

    /// The encoded rows.
    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner().expect(IN_MEMORY)
    }

    /// Adds a row that is copied, not composed, and so is not guarded.
    pub(crate) fn verbatim_row<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
        self.0.write_record(cells).expect(IN_MEMORY);
    }

    fn verbatim(&mut self, cell: &str) {
        self.0.write_field(cell).expect(IN_MEMORY);
    }
}
