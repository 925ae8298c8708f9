//! Rows of cells as a format gives them, before any column has a meaning.

use std::sync::Arc;

/// Where a cell lies in a buffer. Sources keep their buffers far below 4 GiB.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// Adds `value` to the end of `buffer`.
    pub fn append(buffer: &mut String, value: &str) -> Self {
        buffer.push_str(value);
        Self::new(buffer.len() - value.len(), buffer.len())
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline]
    pub fn of(self, buffer: &str) -> &str {
        &buffer[self.start as usize..self.end as usize]
    }

    /// Like [`Span::of`], for a buffer whose two parts are not yet joined.
    #[inline]
    pub fn of_either<'a>(self, front: &'a str, back: &'a str) -> &'a str {
        let (start, end) = (self.start as usize, self.end as usize);
        if end <= front.len() {
            &front[start..end]
        } else {
            &back[start - front.len()..end - front.len()]
        }
    }
}

/// Rows of any widths, whose cells share one buffer.
#[derive(Debug, Default)]
pub(crate) struct Grid {
    pub buffer: String,
    pub cells: Vec<Span>,
    /// For each row, the index after its last cell.
    pub ends: Vec<usize>,
    /// For each row, the line on which it starts.
    pub lines: Vec<u64>,
    /// For each row, its file, if the rows are whole files.
    pub files: Vec<Arc<str>>,
}

impl Grid {
    /// Large enough to share among threads, small enough to stay in cache.
    pub const BYTES: usize = 1 << 20;

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.buffer.len() + size_of_val(self.cells.as_slice())
    }

    pub fn is_full(&self) -> bool {
        self.bytes() >= Self::BYTES
    }

    pub fn push(&mut self, cell: &str) {
        self.cells.push(Span::append(&mut self.buffer, cell));
    }

    pub fn end_row(&mut self, line: u64) {
        self.ends.push(self.cells.len());
        self.lines.push(line);
    }

    pub fn row(&self, row: usize) -> &[Span] {
        let start = row.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.cells[start..self.ends[row]]
    }

    pub fn into_rows(self) -> Option<Self> {
        (self.len() > 0).then_some(self)
    }
}

pub(crate) fn is_blank(cell: &str) -> bool {
    cell.chars().all(char::is_whitespace)
}
