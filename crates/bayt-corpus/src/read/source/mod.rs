//! Each format as a source of rows, and the choice among them.

mod delimited;
mod folder;
mod frame;
mod guard;
mod jsonl;
mod lines;
mod parquet;
mod scan;
mod text;
mod xlsx;

use std::{
    fs::File,
    io::{self, Cursor, Read, Seek},
    path::Path,
};

use flate2::read::MultiGzDecoder;
pub(crate) use frame::open as open_frame;
use text::Text;

use crate::{
    Columns, ErrorKind, Format, Progress, ReadOptions, Result,
    error::InFile,
    format::extension,
    read::{grid::Grid, layout::Layout},
};

/// What messages call standard input.
pub const STDIN: &str = "<stdin>";

/// Whether an input with this name comes from standard input.
pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) trait Source: Send {
    /// At least one more row, or `None` at the end.
    fn next_grid(&mut self) -> Result<Option<Grid>>;
}

/// What every source needs in order to open.
pub(crate) struct Request<'a> {
    pub name: &'a str,
    pub options: &'a ReadOptions,
    pub columns: &'a Columns,
    pub progress: Progress,
}

impl Request<'_> {
    /// The layout of a format whose columns always have names.
    fn layout(&self, names: impl IntoIterator<Item = impl ToString>) -> Result<Layout> {
        let names = names.into_iter().map(|name| name.to_string()).collect();
        Layout::new(names, self.options, self.columns).in_file(self.name)
    }
}

/// A source that stands at its first row of data.
pub(crate) struct Opened {
    pub source: Box<dyn Source>,
    pub layout: Layout,
    /// What goes between the pieces of a spilled text.
    pub delimiter: char,
}

impl Opened {
    fn new(source: impl Source + 'static, layout: Layout) -> Self {
        Self { source: Box::new(source), layout, delimiter: ',' }
    }
}

type Stream = Box<dyn Read + Send>;

pub(crate) fn open(path: &Path, request: &Request) -> Result<Opened> {
    let metadata = path.metadata().in_file(request.name)?;
    if metadata.is_dir() {
        return folder::open(path, request);
    }
    let file = File::open(path).in_file(request.name)?;
    let mut seekable = None;
    if metadata.is_file() {
        request.progress.set_total(metadata.len());
        seekable = Some(file.try_clone().in_file(request.name)?);
    }
    open_stream(file, seekable, request)
}

/// Opens a stream. `seekable` is the same bytes as a file, if they are in one.
pub(crate) fn open_stream(
    stream: impl Read + Send + 'static,
    mut seekable: Option<File>,
    request: &Request,
) -> Result<Opened> {
    let name = request.name;
    let (mut magic, mut stream) = peek(request.progress.follow(stream)).in_file(name)?;
    if magic.starts_with(b"\x1f\x8b") {
        seekable = None;
        (magic, stream) = peek(MultiGzDecoder::new(stream)).in_file(name)?;
    }
    let by_content = match magic.as_slice() {
        [] => return Err(ErrorKind::NoRows.of(name)),
        b"PAR1" => Some(Format::Parquet),
        b"PK\x03\x04" => Some(Format::Xlsx),
        b"\xd0\xcf\x11\xe0" => {
            return Err(ErrorKind::Unsupported("an .xls or password-protected workbook").of(name));
        }
        _ => None,
    };
    let (extension, _) = extension(Path::new(name));
    let format = request.options.format.or(by_content).or(extension.parse().ok());
    let text = |stream| Text::new(stream, name, request.options.encoding);
    let file = |stream| as_file(seekable, stream).in_file(name);
    match format {
        Some(Format::Parquet) => parquet::open(file(stream)?, request),
        Some(Format::Xlsx) => xlsx::open(file(stream)?, request),
        Some(Format::Jsonl) => jsonl::open(text(stream), request),
        Some(Format::Lines) => lines::open(text(stream), request),
        Some(Format::Csv) => delimited::open(text(stream), b',', false, request),
        Some(Format::Tsv) => delimited::open(text(stream), b'\t', false, request),
        None if magic.starts_with(b"{\"") => jsonl::open(text(stream), request),
        None => delimited::open(text(stream), b',', extension == "txt" || name == STDIN, request),
    }
}

/// The first four bytes, and the whole stream.
fn peek(mut stream: impl Read + Send + 'static) -> io::Result<(Vec<u8>, Stream)> {
    let mut magic = Vec::new();
    stream.by_ref().take(4).read_to_end(&mut magic)?;
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(stream))))
}

/// Parquet and xlsx keep their index at the end, so a pipe must first go to disk.
fn as_file(seekable: Option<File>, stream: Stream) -> Result<File, ErrorKind> {
    const LIMIT: u64 = 1 << 30;
    let mut file = match seekable {
        Some(file) => file,
        None => {
            let mut file = tempfile::tempfile()?;
            if io::copy(&mut stream.take(LIMIT + 1), &mut file)? > LIMIT {
                return Err(ErrorKind::UnpacksTooLarge { limit: LIMIT });
            }
            file
        }
    };
    file.rewind()?;
    Ok(file)
}
