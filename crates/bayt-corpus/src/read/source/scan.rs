//! Cuts delimited text into cells where it lies, and checks its quotes.
//!
//! The `csv` crate accepts any quoting, so a stray quote would merge rows unnoticed. A check
//! beside it has to find every cell anyway, and then nothing is left to parse or to copy.
//! The tests hold the two to the same result on well-formed input.

use memchr::{memchr, memchr_iter, memchr3};

use super::text::{count_line_ends, line_end};
use crate::{
    ErrorKind, MAX_COLUMNS,
    read::grid::{Span, is_blank},
};

const BACKSLASH: &str = "a quote is escaped with a backslash here, and must be doubled instead; \
                         write the file with Spark's escape='\"' or R's qmethod=\"double\"";

#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    pub delimiter: u8,
    pub quoting: bool,
}

/// A position in a block of whole lines.
pub(super) struct Scanner<'a> {
    text: &'a str,
    dialect: Dialect,
    /// Whether the input ends with this block.
    last: bool,
    pub at: usize,
    pub line: u64,
    /// Cells that had doubled quotes. Their spans suppose that this follows the block.
    pub unescaped: String,
}

/// What [`Scanner::row`] found.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Scanned {
    Row,
    /// Nothing but delimiters and white space. No cells were added.
    Blank,
    /// The end of the block, perhaps inside a quoted cell. Nothing was consumed.
    End,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, dialect: Dialect, line: u64, last: bool) -> Self {
        Self { text, dialect, last, at: 0, line, unescaped: String::new() }
    }

    /// The text of a cell that this scanner found.
    pub fn cell(&self, span: Span) -> &str {
        span.of_either(self.text, &self.unescaped)
    }

    /// Adds the next row's cells to `cells`. After an error, the position is still the row's start.
    #[inline]
    pub fn row(&mut self, cells: &mut Vec<Span>) -> Result<Scanned, ErrorKind> {
        let (bytes, first) = (self.text.as_bytes(), cells.len());
        let (mut at, mut line) = (self.at, self.line);
        if at == bytes.len() {
            return Ok(Scanned::End);
        }
        let mut quoted = false;
        loop {
            let start = self.skip_spaces(at);
            if self.dialect.quoting && bytes.get(start) == Some(&b'"') {
                let Some((cell, end)) = self.quoted_cell(start + 1, &mut line)? else {
                    cells.truncate(first);
                    return Ok(Scanned::End);
                };
                cells.push(cell);
                (at, quoted) = (end, true);
            } else {
                let length = memchr3(self.dialect.delimiter, b'\n', b'\r', &bytes[at..]);
                let end = length.map_or(bytes.len(), |length| at + length);
                cells.push(Span::new(at, end));
                at = end;
            }
            if bytes.get(at) != Some(&self.dialect.delimiter) {
                break;
            }
            if cells.len() - first == MAX_COLUMNS {
                return Err(ErrorKind::Limit(format!(
                    "the row has more than the limit of {MAX_COLUMNS} columns"
                )));
            }
            at += 1;
        }
        self.at = bytes.len().min(at + 1 + usize::from(bytes[at..].starts_with(b"\r\n")));
        self.line = line + 1;

        // A lone `""` is how a table of one column writes an empty text.
        let deliberate = quoted && cells.len() == first + 1;
        if !deliberate && cells[first..].iter().all(|&cell| is_blank(self.cell(cell))) {
            cells.truncate(first);
            return Ok(Scanned::Blank);
        }
        Ok(Scanned::Row)
    }

    /// Moves past one line, whatever its quotes.
    pub fn skip_line(&mut self) {
        self.at = line_end(self.text, self.at).1;
        self.line += 1;
    }

    #[inline]
    fn skip_spaces(&self, mut at: usize) -> usize {
        while self.text.as_bytes().get(at) == Some(&b' ') && self.dialect.delimiter != b' ' {
            at += 1;
        }
        at
    }

    /// The cell whose content begins at `start` and the position after it, if the block holds it all.
    fn quoted_cell(
        &mut self,
        start: usize,
        line: &mut u64,
    ) -> Result<Option<(Span, usize)>, ErrorKind> {
        let bytes = self.text.as_bytes();
        let mut from = start;
        let close = loop {
            match memchr(b'"', &bytes[from..]).map(|offset| from + offset) {
                Some(quote) if bytes.get(quote + 1) == Some(&b'"') => from = quote + 2,
                Some(quote) => break quote,
                None if self.last => return Err(stray_quote(" and never closes")),
                None => return Ok(None),
            }
        };
        let content = &self.text[start..close];
        *line += count_line_ends(content);
        let end = self.skip_spaces(close + 1);
        if bytes.get(end).is_some_and(|next| ![self.dialect.delimiter, b'\n', b'\r'].contains(next))
        {
            return Err(match content.ends_with('\\') {
                true => ErrorKind::Row(BACKSLASH.to_owned()),
                false => stray_quote(&format!(
                    ", and text follows the quote that closes it on line {line}"
                )),
            });
        }
        if from == start {
            return Ok(Some((Span::new(start, close), end)));
        }
        let offset = bytes.len() + self.unescaped.len();
        let mut copied = 0;
        for second in memchr_iter(b'"', content.as_bytes()).skip(1).step_by(2) {
            self.unescaped.push_str(&content[copied..second]);
            copied = second + 1;
        }
        self.unescaped.push_str(&content[copied..]);
        Ok(Some((Span::new(offset, bytes.len() + self.unescaped.len()), end)))
    }
}

fn stray_quote(then: &str) -> ErrorKind {
    ErrorKind::Row(format!(
        "a quote opens here{then}; if quotes are ordinary text in this file, pass --no-quoting"
    ))
}
