//! Rows that wait to be worked on together.

use std::ops::Range;

/// Rows, with their texts in one buffer.
#[derive(Default)]
pub(super) struct Batch {
    text: String,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub text: Range<usize>,
    pub label: usize,
    /// The hash of its group's name, or 0 if it has none.
    pub group: u64,
}

impl Batch {
    /// Enough text to keep threads busy, and little enough to stay in cache.
    const BYTES: usize = 1 << 20;

    pub fn push(&mut self, text: &str, label: usize, group: u64) {
        self.rows.push(Row { text: self.text.len()..self.text.len() + text.len(), label, group });
        self.text.push_str(text);
    }

    pub fn text(&self, row: &Row) -> &str {
        &self.text[row.text.clone()]
    }

    /// Whether it has enough text, and enough rows to share out if they are books.
    pub fn is_full(&self) -> bool {
        self.text.len() > Self::BYTES * if self.rows.len() < 16 { 8 } else { 1 }
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.rows.clear();
    }
}
