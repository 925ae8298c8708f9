//! Layout for the terminal. Every string passes through [`paint`], so none escapes sanitising.

use anstyle::{AnsiColor, Style};
use unicode_bidi::{BidiClass, bidi_class};
use unicode_width::UnicodeWidthChar;

use crate::format::Figure;
use crate::sanitize;
use crate::table::{Cell, Table, left, right, styled};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
// Green and magenta, unlike green and red, differ for most colour-blind readers.
pub const FOR: Style = AnsiColor::Green.on_default();
pub const AGAINST: Style = AnsiColor::Magenta.on_default();

/// Without these marks around right-to-left text, a terminal takes the numbers and cells that
/// follow to belong to it, and reverses their order.
const LEFT_TO_RIGHT_MARK: char = '\u{200e}';
const GAP: usize = 2;
const BAR_WIDTH: f64 = 20.0;

/// Terminal text in the making.
#[derive(Default)]
pub struct Screen(String);

impl Screen {
    pub fn line(&mut self, style: Style, text: &str) {
        self.0 += &paint(style, text);
        self.0.push('\n');
    }

    /// One line of running text in several styles.
    pub fn passage(&mut self, spans: &[Cell]) {
        let painted: String = spans.iter().map(|span| paint(span.style, &span.text)).collect();
        self.0 += &format!("  {}\n", fence(&painted));
    }

    /// A blank line, unless there is one already.
    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.line(BOLD, text);
    }

    pub fn figures(&mut self, figures: impl IntoIterator<Item = Figure>) {
        let mut table = Table::new([left(""), right(""), left("")]);
        for Figure { name, value, note } in figures {
            table.row([styled(PLAIN, name), styled(BOLD, value), styled(DIM, note)]);
        }
        self.gap();
        self.table(&table);
    }

    /// A table under a heading, or nothing if it has no rows.
    pub fn section(&mut self, heading: &str, table: &Table) {
        if !table.rows.is_empty() {
            self.heading(heading);
            self.table(table);
        }
    }

    pub fn table(&mut self, table: &Table) {
        let header: Vec<_> = table.columns.iter().map(|c| styled(DIM, &c.heading)).collect();
        let header = header.iter().any(|cell| !cell.text.is_empty()).then_some(&header);
        let rows = || header.into_iter().chain(&table.rows);

        let mut widths = vec![0; table.columns.len()];
        for (column, cell) in rows().flat_map(|row| row.iter().enumerate()) {
            widths[column] = width(&cell.text).max(widths[column]);
        }
        for row in rows() {
            let mut line = String::new();
            for ((cell, column), widest) in row.iter().zip(&table.columns).zip(&widths) {
                let padding = widest - width(&cell.text);
                let before = if column.numeric { padding } else { 0 };
                line += &" ".repeat(GAP + before);
                line += &fence(&paint(cell.style, &cell.text));
                line += &" ".repeat(padding - before);
            }
            self.0 += line.trim_end();
            self.0.push('\n');
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// Keeps a right-to-left name from reordering the sentence or row around it.
pub fn fence(text: &str) -> String {
    let reorders = |c| matches!(bidi_class(c), BidiClass::R | BidiClass::AL | BidiClass::AN);
    if text.chars().any(reorders) {
        format!("{LEFT_TO_RIGHT_MARK}{text}{LEFT_TO_RIGHT_MARK}")
    } else {
        text.to_owned()
    }
}

/// Up to `limit` names between commas, in an order that right-to-left names do not disturb.
pub fn list(mut names: impl Iterator<Item = impl AsRef<str>>, limit: usize) -> String {
    let mut shown: Vec<_> = names.by_ref().take(limit).map(|name| fence(name.as_ref())).collect();
    shown.extend(names.next().map(|_| "…".into()));
    shown.join(", ")
}

/// A bar for a share from 0 to 1.
pub fn bar(share: f64) -> String {
    "█".repeat((share * BAR_WIDTH).round() as usize)
}

/// The columns that `text` will take. It is summed by character, as terminals do: they give
/// lam and alef a column each, though a font joins them.
pub fn width(text: &str) -> usize {
    sanitize(text).chars().filter_map(UnicodeWidthChar::width).sum()
}

fn paint(style: Style, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{style}{}{style:#}", sanitize(text)) }
}
