//! Each format as a source of rows, and the choice among them.

mod archive;
mod arrow;
mod delimited;
mod documents;
mod frame;
mod guard;
mod json;
mod lines;
mod markup;
mod metadata;
mod parquet;
mod parts;
mod pump;
mod scan;
mod text;
mod xlsx;

use std::{
    fmt::Display,
    fs::File,
    io::{self, Cursor, Read, Seek},
    path::Path,
};

use archive::Packed;
use flate2::read::MultiGzDecoder;
pub(crate) use frame::open as open_frame;
pub use guard::panic_is_caught;
use text::Text;

use crate::{
    Columns, ErrorKind, Format, Progress, ReadOptions, Result,
    error::InFile,
    format::extension,
    read::{
        grid::Grid,
        plan::{self, Plan, folder::Contents, layout::Layout},
    },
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
    pub plan: Plan,
}

impl Opened {
    fn new(source: impl Source + 'static, layout: Layout) -> Self {
        Self { source: Box::new(source), plan: Plan::new(layout) }
    }

    fn because(mut self, reason: impl Display) -> Self {
        self.plan.because(reason);
        self
    }
}

type Stream = Box<dyn Read + Send>;

pub(crate) fn open(path: &Path, request: &Request) -> Result<Opened> {
    let metadata = path.metadata().in_file(request.name)?;
    if metadata.is_dir() {
        let contents = plan::folder::survey(path, request.options, request.columns.label);
        return match contents.in_file(request.name)? {
            Contents::Parts(files) => parts::open(files, request),
            Contents::Texts(files) => documents::open(path, files, request),
        };
    }
    plan::folder::check_no_log([path]).in_file(request.name)?;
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
    let (mut magic, mut stream) = first_bytes(stream).in_file(name)?;
    if magic.starts_with(b"\x1f\x8b") {
        (seekable, live) = (None, false);
        (magic, stream) = first_bytes(Box::new(MultiGzDecoder::new(stream))).in_file(name)?;
    }
    let chosen = plan::format::choose(options, &magic, path).in_file(name)?;
    let file = |stream| as_file(seekable, stream).in_file(name);
    if magic == plan::format::ZIP {
        let mut file = file(stream)?;
        return match archive::look_into(&mut file).in_file(name)? {
            Packed::Workbook => {
                Ok(open_binary(xlsx::open, file, request)?.because("read as xlsx, by its content"))
            }
            Packed::Document => {
                file.rewind().in_file(name)?;
                documents::open_file(Box::new(file), path, request)
            }
            Packed::File(..) if member.is_some() => Err(plan::format::packed("zip twice").of(name)),
            Packed::File(member, file) => {
                let seekable = file.try_clone().in_file(name)?;
                let opened = open_bytes(Box::new(file), Some(seekable), Some(&member), request)?;
                Ok(opened.because(format_args!("the archive's only file is {member}")))
            }
        };
    }
    let (format, why) = chosen.unzip();
    let opened = match format {
        Some(Format::Parquet) => open_binary(parquet::open, file(stream)?, request),
        Some(Format::Xlsx) => open_binary(xlsx::open, file(stream)?, request),
        Some(Format::Text) => documents::open_file(stream, path, request),
        _ => open_text(Text::open(stream, name, options.encoding, live)?, format, path, request),
    }?;
    Ok(match format.zip(why) {
        Some((format, why)) => opened.because(format_args!("read as {}, {why}", format.name())),
        None => opened,
    })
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
        Some(Format::Tsv) => delimited::open(text, b'\t', false, request),
        Some(_) => delimited::open(text, b',', false, request),
        None if lines::is_fasttext(text.pending()) && !names_columns => {
            Ok(lines::open(text, true, request)?.because("read as fasttext, by its first line"))
        }
        None if is_txt
            && options.whole_texts
            && !names_columns
            && !delimited::has_header(&text, options) =>
        {
            Ok(documents::open_one(text.into_string()?, request)?
                .because("read as one text, as it has no header"))
        }
        None if json::is_json(text.pending()) => {
            Ok(json::open(text, request)?.because("read as json, by its first line"))
        }
        None => delimited::open(text, b',', is_txt || request.name == STDIN, request),
    }
}

/// The first four bytes, or a few more if they may open a tag, and the whole stream. A shorter first
/// line may be all that a pipe has.
fn first_bytes(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut start = Vec::new();
    let is_tag =
        |start: &[u8]| start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).starts_with(b"<");
    while start.len() < if is_tag(&start) { 20 } else { 4 }
        && !start.contains(&b'\n')
        && (&mut stream).take(1).read_to_end(&mut start)? > 0
    {}
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}

/// Up to so many bytes from the start of a stream that is to be read to its end, and that stream.
fn peek(mut stream: Stream, bytes: usize) -> io::Result<(Vec<u8>, Stream)> {
    let mut start = Vec::new();
    (&mut stream).take(bytes as u64).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}

fn as_file(seekable: Option<File>, stream: Stream) -> Result<File, ErrorKind> {
    let Some(mut file) = seekable else { return archive::spool(stream) };
    file.rewind()?;
    Ok(file)
}
