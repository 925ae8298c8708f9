//! Each format as a source of rows, and the choice among them.

mod archive;
mod arrow;
mod delimited;
mod documents;
mod folder;
mod frame;
mod guard;
mod json;
mod lines;
mod parquet;
mod parts;
mod pump;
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

    /// Whether the next rows may have to be waited for.
    fn may_wait(&self) -> bool {
        false
    }

    /// Whether each row is a whole file of a folder.
    fn is_documents(&self) -> bool {
        false
    }

    /// The file that the last rows came from, if the input is several.
    fn part(&self) -> Option<&str> {
        None
    }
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
    seekable: Option<File>,
    request: &Request,
) -> Result<Opened> {
    open_bytes(Box::new(request.progress.follow(stream)), seekable, None, request)
}

/// `member` is the name that the bytes had in an archive, which then shows their format.
fn open_bytes(
    stream: Stream,
    mut seekable: Option<File>,
    member: Option<&str>,
    request: &Request,
) -> Result<Opened> {
    let &Request { name, options, .. } = request;
    let path = Path::new(member.unwrap_or(name));
    let mut live = options.live && seekable.is_none();
    let (mut magic, mut stream) = peek(stream).in_file(name)?;
    if magic.starts_with(b"\x1f\x8b") {
        (seekable, live) = (None, false);
        (magic, stream) = peek(Box::new(MultiGzDecoder::new(stream))).in_file(name)?;
    }
    documents::check_plain(path)?;
    let by_content = format_of(&magic).in_file(name)?;
    let format = options.format.or(by_content).or(Format::of_path(path));
    let file = |stream| as_file(seekable, stream).in_file(name);
    if by_content == Some(Format::Xlsx) {
        let mut file = file(stream)?;
        return match archive::only_file(&mut file).in_file(name)? {
            None => open_binary(xlsx::open, file, request),
            Some(_) if member.is_some() => Err(ErrorKind::Packed("zip twice").of(name)),
            Some((member, file)) => {
                let seekable = file.try_clone().in_file(name)?;
                open_bytes(Box::new(file), Some(seekable), Some(&member), request)
            }
        };
    }
    match format {
        Some(Format::Parquet) => open_binary(parquet::open, file(stream)?, request),
        Some(Format::Xlsx) => open_binary(xlsx::open, file(stream)?, request),
        _ => open_text(Text::open(stream, name, options.encoding, live)?, format, path, request),
    }
}

fn open_binary(
    open: fn(File, &Request) -> Result<Opened>,
    file: File,
    request: &Request,
) -> Result<Opened> {
    if request.options.encoding.is_some() {
        tracing::info!(
            "{}: this format has its own encoding, so --encoding is not used",
            request.name
        );
    }
    open(file, request)
}

fn open_text(
    mut text: Text,
    format: Option<Format>,
    path: &Path,
    request: &Request,
) -> Result<Opened> {
    let options = request.options;
    if matches!(format, None | Some(Format::Csv | Format::Tsv)) {
        text.settle()?;
    }
    let is_txt = extension(path).0 == "txt";
    let names_columns =
        options.no_header || options.delimiter.is_some() || !options.text_columns.is_empty();
    match format {
        Some(Format::Jsonl) => json::open(text, request),
        Some(Format::Lines) => lines::open(text, false, request),
        Some(Format::FastText) => lines::open(text, true, request),
        Some(Format::Text) => documents::open_one(text, request),
        Some(Format::Tsv) => delimited::open(text, b'\t', false, request),
        Some(_) => delimited::open(text, b',', false, request),
        None if lines::is_fasttext(text.pending()) && !names_columns => {
            lines::open(text, true, request)
        }
        None if is_txt
            && options.whole_texts
            && !names_columns
            && !delimited::has_header(&text, options) =>
        {
            documents::open_one(text, request)
        }
        None if json::is_json(text.pending()) => json::open(text, request),
        None => delimited::open(text, b',', is_txt || request.name == STDIN, request),
    }
}

/// The format that a file's first bytes show. Any zip file is at first taken for a workbook.
fn format_of(magic: &[u8]) -> Result<Option<Format>, ErrorKind> {
    match magic {
        [] => Err(ErrorKind::NoRows),
        b"PAR1" => Ok(Some(Format::Parquet)),
        b"PK\x03\x04" => Ok(Some(Format::Xlsx)),
        b"\xd0\xcf\x11\xe0" => {
            Err(ErrorKind::Unsupported("an .xls or password-protected workbook"))
        }
        [b'B', b'Z', b'h', b'1'..=b'9'] => Err(ErrorKind::Packed("bzip2")),
        b"\xfd7zX" => Err(ErrorKind::Packed("xz")),
        b"\x28\xb5\x2f\xfd" => Err(ErrorKind::Packed("zstd")),
        b"7z\xbc\xaf" => Err(ErrorKind::Packed("7-Zip")),
        _ => Ok(None),
    }
}

/// The first four bytes, and the whole stream. A shorter first line may be all that a pipe has.
fn peek(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut magic = Vec::new();
    while magic.len() < 4
        && !magic.contains(&b'\n')
        && (&mut stream).take(1).read_to_end(&mut magic)? > 0
    {}
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(stream))))
}

fn as_file(seekable: Option<File>, stream: Stream) -> Result<File, ErrorKind> {
    let Some(mut file) = seekable else { return archive::spool(stream) };
    file.rewind()?;
    Ok(file)
}
