//! Bytes as text, a block at a time.

use std::io::Read;

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use memchr::{memchr2, memchr2_iter, memrchr2};

use super::Stream;
use crate::{Encoding, ErrorKind, MAX_TEXT_BYTES, Result, error::InFile, read::grid::Grid};

/// The longest text, with room for the other cells of its row.
const MAX_ROW_BYTES: usize = MAX_TEXT_BYTES + Grid::BYTES;

/// Small enough to be still in cache when it is decoded.
const READ_BYTES: usize = 64 << 10;

/// A stream's decoded text, of which a source takes whole rows from the front.
pub(super) struct Text {
    pub name: String,
    /// The line on which the pending text starts.
    pub line: u64,
    /// Whether the pending text is all that is left.
    pub ended: bool,
    pending: String,
    stream: Stream,
    decoder: Decoder,
    raw: Vec<u8>,
}

impl Text {
    /// No row is added to a block that is already this long.
    pub const MAX_BLOCK: usize = 2 * Grid::BYTES;

    pub fn new(stream: Stream, name: &str, encoding: Option<Encoding>) -> Self {
        let decoder = encoding.map_or(UTF_8, |encoding| encoding.0).new_decoder();
        let raw = Vec::with_capacity(READ_BYTES);
        Self {
            name: name.to_owned(),
            line: 1,
            ended: false,
            pending: String::new(),
            stream,
            decoder,
            raw,
        }
    }

    /// Tops the pending text up to a block.
    pub fn fill(&mut self) -> Result<()> {
        self.fill_to(Grid::BYTES)
    }

    /// Doubles the pending text, for a row that did not fit in it.
    pub fn grow(&mut self) -> Result<()> {
        if self.pending.len() >= MAX_ROW_BYTES {
            return Err(ErrorKind::TooLong.at(&self.name, self.line));
        }
        self.fill_to((2 * self.pending.len()).clamp(Grid::BYTES, MAX_ROW_BYTES))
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
        let (lines, first) = (self.whole_lines(), self.line);
        let lines = &lines[..line_end(lines, lines.len().min(Self::MAX_BLOCK)).1];
        let block = self.take(lines.len(), first + count_line_ends(lines));
        Ok((!block.is_empty()).then_some((block, first)))
    }

    /// All of the text, as one cell.
    pub fn into_string(mut self) -> Result<String> {
        while !self.ended {
            self.fill_to(self.pending.len() + 1)?;
            if self.pending.len() > MAX_TEXT_BYTES {
                return Err(ErrorKind::TooLong.of(&self.name));
            }
        }
        Ok(self.pending)
    }

    fn fill_to(&mut self, bytes: usize) -> Result<()> {
        // One byte becomes at most three, and the decoder may hold back a few.
        let room = |raw: usize| 3 * raw + 32;
        if !self.ended {
            self.pending.reserve(bytes.saturating_sub(self.pending.len()) + room(READ_BYTES));
        }
        while !self.ended && self.pending.len() < bytes {
            self.raw.clear();
            self.stream
                .by_ref()
                .take(READ_BYTES as u64)
                .read_to_end(&mut self.raw)
                .in_file(&self.name)?;
            self.ended = self.raw.len() < READ_BYTES;
            self.pending.reserve(room(self.raw.len()));
            let (outcome, _) = self.decoder.decode_to_string_without_replacement(
                &self.raw,
                &mut self.pending,
                self.ended,
            );
            if outcome != DecoderResult::InputEmpty {
                let kind = ErrorKind::Encoding { encoding: self.decoder.encoding().name() };
                return Err(kind.at(&self.name, self.line + count_line_ends(&self.pending)));
            }
        }
        Ok(())
    }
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
