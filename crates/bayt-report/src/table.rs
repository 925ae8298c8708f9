//! A table of plain text, which the terminal and the page each lay out their own way.

use anstyle::Style;

/// Rows of cells. Text is held raw, and made safe when it is laid out.
pub struct Table {
    /// Headings, which may all be empty.
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Column {
    pub heading: String,
    pub numeric: bool,
}

pub struct Cell {
    pub text: String,
    pub style: Style,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Self {
        Self { columns: columns.into_iter().collect(), rows: Vec::new() }
    }

    /// Adds a row, which may stop short of the last columns.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    /// Adds a row in one style.
    pub fn styled_row(&mut self, style: Style, cells: impl IntoIterator<Item = String>) {
        self.row(cells.into_iter().map(|text| Cell { text, style }));
    }
}

/// A column of words, aligned left.
pub fn left(heading: impl Into<String>) -> Column {
    Column { heading: heading.into(), numeric: false }
}

/// A column of numbers, aligned right.
pub fn right(heading: impl Into<String>) -> Column {
    Column { heading: heading.into(), numeric: true }
}

pub fn styled(style: Style, text: impl Into<String>) -> Cell {
    Cell { text: text.into(), style }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        styled(Style::new(), text)
    }
}
