//! The result of `bayt audit`.

use std::cmp::Reverse;

use bayt_metrics::share;
use serde::Serialize;

use crate::Report;
use crate::format::{Figure, count, counted, excerpt, first_of, percent_of};
use crate::table::{Table, left, right};
use crate::terminal::{FOR, Screen, WARNING, bar, fence, list};

const TEXT_LENGTH: usize = 60;
const SHOWN_CONFLICTS: usize = 10;
const LIST_LENGTH: usize = 4;

/// What is in one or two files, and what they share.
#[derive(Debug, Clone, Serialize)]
pub struct AuditReport {
    /// The first file.
    pub data: FileAudit,
    /// The second file.
    pub other: Option<FileAudit>,
    /// What the two share.
    pub overlap: Option<Overlap>,
}

/// What is in one file.
#[derive(Debug, Clone, Default, Serialize)]
pub struct FileAudit {
    /// The file's name.
    pub file: String,
    /// All its rows.
    pub rows: u64,
    /// The rows of each label; empty if the file has no labels.
    pub labels: Vec<LabelCount>,
    /// The rows whose label is empty.
    pub unlabelled_rows: u64,
    /// The rows whose text is empty.
    pub empty_texts: u64,
    /// The rows whose text is on an earlier row too.
    pub repeated_rows: u64,
    /// The texts that have more than one label. JSON has them all, and text the first few.
    pub conflicts: Vec<Conflict>,
}

/// How many rows have one label.
#[derive(Debug, Clone, Serialize)]
pub struct LabelCount {
    /// The label.
    pub label: String,
    /// Its rows.
    pub rows: u64,
}

/// A text with more than one label.
#[derive(Debug, Clone, Serialize)]
pub struct Conflict {
    /// The text.
    pub text: String,
    /// Its labels.
    pub labels: Vec<String>,
    /// The lines of the file that it is on.
    pub lines: Vec<u64>,
}

/// The texts of the second file that are also in the first.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Overlap {
    /// The second file's rows whose text is in the first.
    pub shared_rows: u64,
    /// A few of those texts, all of which are shown.
    pub examples: Vec<String>,
}

impl Report for AuditReport {
    fn text(&self) -> String {
        let mut screen = Screen::default();
        if let (Some(other), Some(overlap)) = (&self.other, &self.overlap) {
            overlap.show(&mut screen, &self.data, other);
        }
        for file in [&self.data].into_iter().chain(&self.other) {
            file.show(&mut screen);
        }
        screen.finish()
    }
}

impl Overlap {
    fn show(&self, screen: &mut Screen, data: &FileAudit, other: &FileAudit) {
        let (first, second) = (fence(&data.file), fence(&other.file));
        screen.heading("Overlap");
        if self.shared_rows == 0 {
            return screen.line(FOR, &format!("No text of {second} is in {first}."));
        }
        let rows = format!("{} of {}", count(self.shared_rows), counted(other.rows, "row"));
        let share = percent_of(self.shared_rows, other.rows);
        screen.line(WARNING, &format!("{first} has the text of {rows} in {second} ({share})."));
        screen.line(WARNING, "A model trained on one will look better on the other than it is.");
        let mut table = Table::new([left("Shared texts, for example")]);
        self.examples.iter().for_each(|text| table.row([excerpt(text, TEXT_LENGTH)]));
        show_unless_empty(screen, &table);
    }
}

impl FileAudit {
    fn show(&self, screen: &mut Screen) {
        screen.heading(&format!("{}: {}", fence(&self.file), counted(self.rows, "row")));
        screen.figures(self.findings());
        show_unless_empty(screen, &self.balance());

        let all = first_of(SHOWN_CONFLICTS, self.conflicts.len() as u64);
        let heading = format!("Conflicting texts{all}");
        let mut table = Table::new([left("Lines"), left("Labels"), left(heading)]);
        for Conflict { text, labels, lines } in self.conflicts.iter().take(SHOWN_CONFLICTS) {
            let lines = list(lines.iter().map(u64::to_string), LIST_LENGTH);
            table.row([lines, list(labels.iter(), LIST_LENGTH), excerpt(text, TEXT_LENGTH)]);
        }
        show_unless_empty(screen, &table);
    }

    fn findings(&self) -> Vec<Figure> {
        let rows = |name, n| match n {
            0 => Figure::new(name, count(n), ""),
            _ => Figure::new(name, count(n), format!("{} of the rows", percent_of(n, self.rows))),
        };
        let mut findings =
            vec![rows("Empty texts", self.empty_texts), rows("Repeats", self.repeated_rows)];
        if !self.labels.is_empty() {
            findings.extend([
                Figure::new(
                    "Texts with conflicting labels",
                    count(self.conflicts.len() as u64),
                    "",
                ),
                rows("Rows without a label", self.unlabelled_rows),
            ]);
        }
        findings
    }

    fn balance(&self) -> Table {
        let mut labels: Vec<_> = self.labels.iter().collect();
        labels.sort_by_key(|label| (Reverse(label.rows), &label.label));
        let mut table = Table::new([left("Label"), right("Rows"), right("Share"), left("")]);
        for LabelCount { label, rows } in &labels {
            let bar = bar(share(*rows, labels[0].rows).unwrap_or(0.0));
            table.row([label.clone(), count(*rows), percent_of(*rows, self.rows), bar]);
        }
        table
    }
}

fn show_unless_empty(screen: &mut Screen, table: &Table) {
    if !table.rows.is_empty() {
        screen.gap();
        screen.table(table);
    }
}
