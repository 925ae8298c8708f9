//! Rows as bytes, made apart from their writer.

use super::workbook::{END_NUMBER, END_ROW, END_TEXT};
use crate::formula;

/// Encodes rows in memory, for [`TableWriter::write`](crate::TableWriter::write).
#[derive(Clone, Debug)]
pub struct RowEncoder {
    /// Every cell is followed by the delimiter or, for a workbook, by a mark of its type.
    bytes: Vec<u8>,
    /// `None` for a workbook.
    delimiter: Option<u8>,
    row_start: usize,
}

impl RowEncoder {
    pub(super) fn new(delimiter: Option<u8>) -> Self {
        Self { bytes: Vec::new(), delimiter, row_start: 0 }
    }

    /// Adds a text. In delimited text, one that a spreadsheet would run as a formula gains a
    /// leading `'`. A workbook marks it as text instead.
    pub fn cell(&mut self, cell: &str) {
        if formula::is_formula(cell) && self.delimiter.is_some() {
            self.verbatim(&format!("{}{cell}", formula::GUARD));
        } else {
            self.verbatim(cell);
        }
    }

    /// Adds a number, in the shortest digits that read back as the same one.
    pub fn number(&mut self, value: f64) {
        self.numbers(&[value]);
    }

    /// Adds several numbers, sooner than one at a time.
    #[inline]
    pub fn numbers(&mut self, values: &[f64]) {
        // Copying digits straight after they are written would stall until the writes are done.
        let mut buffers = [(); 8].map(|()| zmij::Buffer::new());
        for values in values.chunks(buffers.len()) {
            let mut cells = [""; 8];
            for ((cell, buffer), &value) in cells.iter_mut().zip(&mut buffers).zip(values) {
                *cell = buffer.format(value);
            }
            for (cell, value) in cells.iter().zip(values) {
                self.add(cell, if value.is_finite() { END_NUMBER } else { END_TEXT });
            }
        }
    }

    /// Adds a whole number.
    pub fn count(&mut self, value: u64) {
        self.add(itoa::Buffer::new().format(value), END_NUMBER);
    }

    /// Ends the row.
    pub fn end_row(&mut self) {
        if self.delimiter.is_some() {
            self.bytes.truncate(self.bytes.len().saturating_sub(1).max(self.row_start));
            // Readers pass over a blank line.
            if self.bytes.len() == self.row_start {
                self.bytes.extend(b"\"\"");
            }
        }
        self.bytes.push(self.delimiter.map_or(END_ROW, |_| b'\n'));
        self.row_start = self.bytes.len();
    }

    /// Adds a whole row of texts.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        cells.into_iter().for_each(|cell| self.cell(cell.as_ref()));
        self.end_row();
    }

    /// The encoded rows.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The encoded rows so far.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Forgets the rows, and keeps their room for the next.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.row_start = 0;
    }

    /// Adds a row that is copied, not composed, and so is not guarded.
    pub(crate) fn verbatim_row<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
        cells.for_each(|cell| self.verbatim(cell));
        self.end_row();
    }

    fn verbatim(&mut self, cell: &str) {
        // With no early exit, the search is vectorised.
        let needs_quotes = |delimiter| {
            let is_special = |byte| (byte == delimiter) | matches!(byte, b'"' | b'\n' | b'\r');
            cell.bytes().fold(false, |found, byte| found | is_special(byte))
        };
        if self.delimiter.is_some_and(needs_quotes) {
            self.add(&["\"", &cell.replace('"', "\"\""), "\""].concat(), END_TEXT);
        } else {
            self.add(cell, END_TEXT);
        }
    }

    #[inline]
    fn add(&mut self, cell: &str, mark: u8) {
        self.bytes.extend_from_slice(cell.as_bytes());
        self.bytes.push(self.delimiter.unwrap_or(mark));
    }
}
