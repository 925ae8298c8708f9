//! Rows as CSV, TSV or a workbook.

use std::{io::Write, path::Path};

use flate2::{Compression, write::GzEncoder};

use super::workbook::Workbook;
use crate::{
    Columns, Delimiter, ErrorKind, Format, Output, ReadOptions, Reader, Result, RowEncoder,
    error::InFile, format::extension, formula,
};

/// Writes a table, whole or not at all.
///
/// The name decides the form: a workbook for `.xlsx`, tabs for `.tsv`, otherwise commas, and
/// gzip for `.gz`. Lines end in LF.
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
    name: String,
    form: Form,
}

#[derive(Debug)]
enum Form {
    Delimited { output: Output, gzip: Option<Box<GzEncoder<Vec<u8>>>>, delimiter: u8 },
    Workbook(Box<Workbook>),
}

impl TableWriter {
    /// Prepares to write `path`, as [`Output::create`] does, but refuses the extensions of
    /// other formats. `bom` starts delimited text with the mark that Excel needs to see UTF-8.
    pub fn create(path: impl AsRef<Path>, inputs: &[impl AsRef<Path>], bom: bool) -> Result<Self> {
        let path = path.as_ref();
        let (delimiter, gzipped) = (delimiter(path)?, extension(path).1);
        let output = Output::with_any_name(path, inputs)?;
        let name = output.name().to_owned();
        let gzip = gzipped.then(|| Box::new(GzEncoder::new(Vec::new(), Compression::default())));
        let form = match delimiter {
            Some(delimiter) => Form::Delimited { output, gzip, delimiter },
            None => Form::Workbook(Box::new(Workbook::start(output).in_file(&name)?)),
        };
        let mut writer = Self { name, form };
        if bom && delimiter.is_some() {
            writer.write("\u{feff}".as_bytes())?;
        }
        Ok(writer)
    }

    /// The first row of the table at `path`, unless the file has something that a table of this
    /// writer's could not: another format, a second sheet, or cells beside the first row's columns.
    pub fn first_row(path: &Path) -> Option<Vec<String>> {
        let delimiter = delimiter(path).ok()?.map(Delimiter);
        let options =
            ReadOptions { delimiter, no_header: true, trust_quotes: true, ..Default::default() };
        let mut reader = Reader::open(path, &options, &Columns::everything()).ok()?;
        let batch = reader.next_batch().ok()??;
        // The first line of delimited text has a cell for every column. A sheet's need not.
        while delimiter.is_none() && reader.next_batch().ok()?.is_some() {}
        let cell = |column| formula::unguard(batch.extra(column, 0)).to_owned();
        Some((0..reader.column_names().len()).map(cell).collect())
    }

    /// An empty encoder for this table. Any thread may make and fill its own.
    pub fn encoder(&self) -> RowEncoder {
        RowEncoder::new(match self.form {
            Form::Delimited { delimiter, .. } => Some(delimiter),
            Form::Workbook(_) => None,
        })
    }

    /// Appends the bytes of a [`RowEncoder`]. Plain delimited text reaches a pipe at once.
    pub fn write(&mut self, rows: &[u8]) -> Result<()> {
        match &mut self.form {
            Form::Delimited { output, gzip: None, .. } => output.put(rows),
            Form::Delimited { output, gzip: Some(gzip), .. } => {
                gzip.write_all(rows).in_file(&self.name)?;
                output.put(&std::mem::take(gzip.get_mut()))
            }
            Form::Workbook(book) => {
                book.write(rows).map_err(|kind| kind.at(&self.name, book.rows as u64 + 1))
            }
        }
    }

    /// Puts the finished file in place.
    pub fn commit(self) -> Result<()> {
        self.finish()?.commit()
    }

    /// Writes the last bytes, so that only the renaming is left.
    pub(crate) fn finish(self) -> Result<Output> {
        match self.form {
            Form::Delimited { mut output, gzip, .. } => {
                if let Some(gzip) = gzip {
                    output.put(&gzip.finish().in_file(&self.name)?)?;
                }
                Ok(output)
            }
            Form::Workbook(book) => book.finish().in_file(&self.name),
        }
    }
}

/// The delimiter that a table's name asks for, or `None` for a workbook.
fn delimiter(path: &Path) -> Result<Option<u8>> {
    let (extension, gzipped) = extension(path);
    let foreign = ["xls", "ods", "zip", "bz2", "xz", "zst"].contains(&extension.as_str());
    match Format::of_path(path) {
        Some(Format::Xlsx) if extension == "xlsx" && !gzipped => Ok(None),
        Some(Format::Tsv) => Ok(Some(b'\t')),
        Some(Format::Csv) | None if !foreign => Ok(Some(b',')),
        _ => {
            let extension = extension + if gzipped { ".gz" } else { "" };
            let cause =
                format!("this output is not written as .{extension}; name it .csv, .tsv or .xlsx");
            Err(ErrorKind::OutputExtension(cause).of(&path.to_string_lossy()))
        }
    }
}
