//! The rows that a reader hands out.

use std::sync::Arc;

use super::{
    grid::Span,
    origin::{Files, Origin},
};

/// About a megabyte of consecutive rows, in one buffer.
///
/// Cells come without the white space at their ends, and a column that was not read is
/// empty. Accessors panic on an index out of range, as slices do.
#[derive(Debug)]
pub struct Batch {
    pub(super) buffer: String,
    /// Row by row: the text, the id, then the extras.
    pub(super) cells: Vec<Span>,
    pub(crate) stride: usize,
    pub(crate) codes: Vec<Option<u32>>,
    pub(crate) labels: Arc<Vec<String>>,
    pub(crate) lines: Vec<u64>,
    pub(super) files: Files,
}

impl Batch {
    /// The cells of a row that come before its extras.
    pub(crate) const FIXED: usize = 2;

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Whether there are no rows, which is never so for a batch from a reader.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// A row's text.
    #[inline]
    pub fn text(&self, row: usize) -> &str {
        self.cell(0, row).trim()
    }

    /// A row's text with the white space at its ends, for a caller that counts its lines.
    pub fn untrimmed_text(&self, row: usize) -> &str {
        self.cell(0, row)
    }

    /// A row's id, or its number from 1 if the file has no id column.
    #[inline]
    pub fn id(&self, row: usize) -> &str {
        self.cell(1, row).trim()
    }

    /// A row's label in its one spelling, or `""` if it has none.
    #[inline]
    pub fn label(&self, row: usize) -> &str {
        self.codes[row].map_or("", |code| &self.labels[code as usize])
    }

    /// A row's value in the `k`th of [`Columns::extras`](crate::Columns::extras).
    #[inline]
    pub fn extra(&self, k: usize, row: usize) -> &str {
        self.cell(Self::FIXED + k, row).trim()
    }

    /// The line on which a row starts, or its number in formats without lines.
    pub fn line(&self, row: usize) -> u64 {
        self.lines[row]
    }

    /// A row's file and line, for a message. In a folder, the file is the row's own.
    pub fn origin(&self, row: usize) -> Origin {
        self.files.origin(row, self.lines[row])
    }

    /// A cell as it came.
    #[inline]
    pub(crate) fn cell(&self, slot: usize, row: usize) -> &str {
        self.cells[row * self.stride..][..self.stride][slot].of(&self.buffer)
    }
}
