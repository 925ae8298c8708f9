//! Every guess about an input, made once, before its first row is read.
//!
//! Nothing here reads rows: a source shows what it has found, and follows the answer. Each module
//! uses only those above it in this table.
//!
//! | Module | Its question |
//! |---|---|
//! | [`names`] | What is a column of this name usually? |
//! | [`halves`] | Are these columns parts of one text? |
//! | [`layout`] | Which column is the text, which the label and which the id? |
//! | [`header`] | Which row is the header? |
//! | [`mod@format`] | What format is this file? |
//! | [`file_names`] | What labels do these files' names hold? |
//! | [`folder`] | Is this folder texts or the parts of a table, and where are its labels? |
//! | [`catalogue`] | Which row of a table of metadata describes this file? |
//! | [`texts`] | What columns do these texts have? |

pub(super) mod catalogue;
mod file_names;
pub(super) mod folder;
pub(super) mod format;
mod halves;
pub(super) mod header;
pub(super) mod layout;
pub(super) mod names;
pub(super) mod texts;

use std::fmt::Display;

use layout::Layout;

/// What will be read, and why.
pub(crate) struct Plan {
    pub layout: Layout,
    /// What parts a row's cells, in delimited text.
    pub delimiter: Option<char>,
    /// Whether each row is a whole file.
    pub has_files: bool,
    /// The decisions that came before the columns', in order.
    reasons: Vec<String>,
}

impl Plan {
    pub fn new(layout: Layout) -> Self {
        Self { layout, delimiter: None, has_files: false, reasons: Vec::new() }
    }

    /// Records a decision that led to those recorded so far.
    pub fn because(&mut self, reason: impl Display) {
        self.reasons.insert(0, reason.to_string());
    }

    /// Logs each decision about the input of this name.
    pub fn log(&self, name: &str) {
        for reason in self.reasons.iter().chain(&self.layout.reasons) {
            tracing::debug!("{name}: {reason}");
        }
    }
}
