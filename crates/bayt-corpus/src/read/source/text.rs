//! Bytes as text, a block at a time.

use std::{io::Read, time::Duration};

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use memchr::{memchr, memchr2, memchr2_iter, memrchr2};

use super::{Stream, pump::Pump};
use crate::{Encoding, ErrorKind, MAX_TEXT_BYTES, Result, error::InFile, read::grid::Grid};

/// The longest text, with room for the other cells of its row.
const MAX_ROW_BYTES: usize = MAX_TEXT_BYTES + Grid::BYTES;

/// Small enough to be still in cache when it is decoded.
pub(super) const READ_BYTES: usize = 64 << 10;

/// After this long with nothing, the writer of a live pipe is taken to be waiting for us.
const PAUSE: Duration = Duration::from_millis(10);

/// A stream's decoded text, of which a source takes whole rows from the front.
pub(super) struct Text {
    pub name: String,
    /// The line on which the pending text starts.
    pub line: u64,
    /// Whether the pending text is all that is left.
    pub ended: bool,
    pending: String,
    feed: Feed,
    decoder: Decoder,
    raw: Vec<u8>,
}

enum Feed {
    Stream(Stream),
    /// A pipe whose text is handed on as it arrives.
    Live(Pump),
}

impl Text {
    /// No row is added to a block that is already this long.
    pub const MAX_BLOCK: usize = 2 * Grid::BYTES;

    /// Reads at least the first line that is not blank, or a good part of it.
    pub fn open(
        stream: Stream,
        name: &str,
        encoding: Option<Encoding>,
        live: bool,
    ) -> Result<Self> {
        let mut text = Self {
            name: name.to_owned(),
            line: 1,
            ended: false,
            pending: String::new(),
            feed: if live {
                Feed::Live(Pump::start(stream).in_file(name)?)
            } else {
                Feed::Stream(stream)
            },
            decoder: encoding.map_or(UTF_8, |encoding| encoding.0).new_decoder(),
            raw: Vec::with_capacity(READ_BYTES),
        };
        while !text.ended && text.pending.len() < READ_BYTES && text.whole_lines().is_empty() {
            text.pull(Duration::MAX)?;
        }
        // In UTF-16 every line end has a NUL beside it, whatever the script.
        let (first, next) = line_end(&text.pending, 0);
        if text.pending[..first].contains('\0') || text.pending[next..].starts_with('\0') {
            let cause = "the first line has NUL characters, so this is binary data or UTF-16 \
                         without its mark; for UTF-16, pass --encoding utf-16le or --encoding utf-16be";
            return Err(ErrorKind::Encoding(cause.to_owned()).of(name));
        }
        if let Some(given) = encoding.filter(|given| given.0 != text.decoder.encoding()) {
            let (marked, given) = (text.decoder.encoding().name(), given.name());
            tracing::info!(
                "{name}: its byte-order mark says {marked}, so it is not read as {given}"
            );
        }
        Ok(text)
    }

    /// Tops the pending text up to a block or, from a live pipe, with what has arrived.
    pub fn fill(&mut self) -> Result<()> {
        self.fill_to(Grid::BYTES, Duration::ZERO)
    }

    /// Like [`Text::fill`], but lets a live pipe's writer finish what it is in the middle of.
    pub fn settle(&mut self) -> Result<()> {
        self.fill_to(Grid::BYTES, PAUSE)
    }

    /// Doubles the pending text, for a row that did not fit in it. A live pipe may add less.
    pub fn grow(&mut self) -> Result<()> {
        let length = self.pending.len();
        if length >= MAX_ROW_BYTES {
            return Err(
                ErrorKind::too_long("row, or a quote left open in it,").at(&self.name, self.line)
            );
        }
        self.pull(Duration::MAX)?;
        // Without a pause, a huge row would be scanned again after every read.
        let patience = if length < Grid::BYTES { Duration::ZERO } else { PAUSE };
        self.fill_to((2 * length).clamp(Grid::BYTES, MAX_ROW_BYTES), patience)
    }

    /// Whether the text is handed on as it arrives.
    pub fn is_live(&self) -> bool {
        matches!(self.feed, Feed::Live(_))
    }

    /// Whether the next block may have to be waited for.
    pub fn may_wait(&self) -> bool {
        !self.ended && matches!(&self.feed, Feed::Live(pump) if pump.queued() < Grid::BYTES)
    }

    /// What has been read and not yet taken.
    pub fn pending(&self) -> &str {
        &self.pending
    }

    /// Puts a mended copy in place of the pending text.
    pub fn rewrite(&mut self, pending: String) {
        self.pending = pending;
    }

    /// The pending text up to its last line end that is certainly whole.
    pub fn whole_lines(&self) -> &str {
        if self.ended {
            return &self.pending;
        }
        // A final CR may be the first half of a CRLF.
        let certain = self.pending.strip_suffix('\r').unwrap_or(&self.pending);
        &certain[..memrchr2(b'\n', b'\r', certain.as_bytes()).map_or(0, |last| last + 1)]
    }

    /// Removes the first `bytes`, after which the text goes on at `line`.
    pub fn take(&mut self, bytes: usize, line: u64) -> String {
        let rest = self.pending.split_off(bytes);
        self.line = line;
        std::mem::replace(&mut self.pending, rest)
    }

    /// The next block of whole lines and the number of its first, or `None` at the end.
    pub fn next_lines(&mut self) -> Result<Option<(String, u64)>> {
        self.fill()?;
        while self.whole_lines().is_empty() && !self.ended {
            self.grow()?;
        }
        // Whether a blank line is a row depends on whether the input ends with it.
        let lines = self.whole_lines();
        if lines.trim_end().is_empty() || count_line_ends(&lines[lines.trim_end().len()..]) > 1 {
            self.settle()?;
        }
        let (lines, first) = (self.whole_lines(), self.line);
        let lines = &lines[..line_end(lines, lines.len().min(Self::MAX_BLOCK)).1];
        let block = self.take(lines.len(), first + count_line_ends(lines));
        Ok((!block.is_empty()).then_some((block, first)))
    }

    /// All of the text, as one cell. A lone CR becomes LF, which is what others count as a line end.
    pub fn into_string(mut self) -> Result<String> {
        while !self.ended {
            self.pull(Duration::MAX)?;
            if self.pending.len() > MAX_TEXT_BYTES {
                return Err(ErrorKind::too_long("text").of(&self.name));
            }
        }
        let mut bytes = self.pending.into_bytes();
        let mut from = 0;
        while let Some(at) = memchr(b'\r', &bytes[from..]).map(|offset| from + offset) {
            from = at + 1;
            if bytes.get(from) != Some(&b'\n') {
                bytes[at] = b'\n';
            }
        }
        Ok(String::from_utf8(bytes).expect("only ASCII was changed"))
    }

    fn fill_to(&mut self, bytes: usize, patience: Duration) -> Result<()> {
        if !self.ended && !self.may_wait() {
            self.pending.reserve(bytes.saturating_sub(self.pending.len()) + room(READ_BYTES));
        }
        while self.pending.len() < bytes && self.pull(patience)? {}
        Ok(())
    }

    /// Decodes one more read, unless the stream has ended or a live one outlasts `patience`.
    fn pull(&mut self, patience: Duration) -> Result<bool> {
        match &mut self.feed {
            _ if self.ended => return Ok(false),
            Feed::Stream(stream) => {
                self.raw.clear();
                stream.take(READ_BYTES as u64).read_to_end(&mut self.raw).in_file(&self.name)?;
                self.ended = self.raw.len() < READ_BYTES;
            }
            Feed::Live(pump) => {
                let Some(raw) = pump.next(patience).in_file(&self.name)? else { return Ok(false) };
                (self.ended, self.raw) = (raw.is_empty(), raw);
            }
        }
        self.pending.reserve(room(self.raw.len()));
        let (outcome, _) = self.decoder.decode_to_string_without_replacement(
            &self.raw,
            &mut self.pending,
            self.ended,
        );
        if outcome != DecoderResult::InputEmpty {
            let kind = ErrorKind::Encoding(format!(
                "this is not valid {}; name the file's encoding, such as --encoding windows-1252 \
                 (Western) or --encoding windows-1256 (Persian, Arabic)",
                self.decoder.encoding().name()
            ));
            return Err(kind.at(&self.name, self.line + count_line_ends(&self.pending)));
        }
        Ok(true)
    }
}

/// One byte becomes at most three, and the decoder may hold back a few.
fn room(raw: usize) -> usize {
    3 * raw + 32
}

/// Counts LF, CRLF and CR alike.
pub(super) fn count_line_ends(text: &str) -> u64 {
    let bytes = text.as_bytes();
    memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).count() as u64
}

/// Where the line that holds `at` ends, and where the next begins.
pub(super) fn line_end(text: &str, at: usize) -> (usize, usize) {
    let bytes = text.as_bytes();
    match memchr2(b'\n', b'\r', &bytes[at..]).map(|offset| at + offset) {
        Some(end) => (end, end + 1 + usize::from(bytes[end..].starts_with(b"\r\n"))),
        None => (bytes.len(), bytes.len()),
    }
}

/// Like `str::lines`, but a lone CR ends a line too.
pub(super) fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, (end, next)) = (at, line_end(text, at));
        at = next;
        (start < text.len()).then(|| &text[start..end])
    })
}
