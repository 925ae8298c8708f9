//! A square table of counts: the confusion matrix, or one file's labels against another's.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::format::{count, percent_of};
use crate::table::{Table, left, right, styled};
use crate::terminal::{BOLD, DIM, PLAIN, Screen, width};

/// Up to this many labels, every cell's count can be read at a glance.
const FEW_LABELS: usize = 8;
const TERMINAL_WIDTH: usize = 100;
const WORST_CELLS: usize = 10;

/// A label, or `None` for an abstention.
pub type Key<'a> = Option<&'a str>;

pub struct Matrix<'a> {
    /// What the rows and the columns stand for.
    pub axes: [&'static str; 2],
    /// The labels of both the rows and the columns, in sorted order.
    pub labels: Vec<Key<'a>>,
    cells: BTreeMap<(Key<'a>, Key<'a>), u64>,
    row_totals: BTreeMap<Key<'a>, u64>,
}

impl<'a> Matrix<'a> {
    pub fn new(
        axes: [&'static str; 2],
        cells: impl Iterator<Item = ((Key<'a>, Key<'a>), u64)>,
    ) -> Self {
        let cells: BTreeMap<_, _> = cells.collect();
        let (mut labels, mut row_totals) = (BTreeSet::new(), BTreeMap::new());
        for (&(row, column), rows) in &cells {
            labels.extend([row, column]);
            *row_totals.entry(row).or_default() += rows;
        }
        Self { axes, labels: labels.into_iter().collect(), cells, row_totals }
    }

    pub fn get(&self, row: Key<'a>, column: Key<'a>) -> u64 {
        self.cells.get(&(row, column)).copied().unwrap_or(0)
    }

    pub fn row_total(&self, row: Key<'a>) -> u64 {
        self.row_totals.get(&row).copied().unwrap_or(0)
    }

    pub fn is_small(&self) -> bool {
        self.labels.len() <= FEW_LABELS
    }

    /// The largest cells off the diagonal.
    pub fn worst(&self) -> Table {
        let mut cells: Vec<_> = self.cells.iter().filter(|((a, b), _)| a != b).collect();
        cells.sort_by_key(|(_, rows)| Reverse(**rows));
        let [rows, columns] = self.axes;
        let mut table = Table::new([left(rows), left(columns), right("Rows"), right("Share")]);
        for (&(row, column), &rows) in cells.into_iter().take(WORST_CELLS) {
            let share = percent_of(rows, self.row_total(row));
            table.row([name(row).into(), name(column).into(), count(rows), share]);
        }
        table
    }

    /// Shows the whole matrix if it fits, and otherwise its worst cells.
    pub fn show(&self, screen: &mut Screen, whole_heading: &str, worst_heading: &str) {
        let widths = || self.labels.iter().map(|&label| width(name(label)).max(7) + 2);
        if self.is_small() && widths().chain(widths().max()).sum::<usize>() <= TERMINAL_WIDTH {
            screen.section(whole_heading, &self.whole());
        } else {
            screen.section(worst_heading, &self.worst());
        }
    }

    fn whole(&self) -> Table {
        let corner = left(self.axes.join(" \\ "));
        let columns = self.labels.iter().map(|&label| right(name(label)));
        let mut table = Table::new([corner].into_iter().chain(columns));
        for &row in &self.labels {
            let cells = self.labels.iter().map(|&column| match self.get(row, column) {
                0 => styled(DIM, "0"),
                rows => styled(if row == column { BOLD } else { PLAIN }, count(rows)),
            });
            table.row([styled(PLAIN, name(row))].into_iter().chain(cells));
        }
        table
    }
}

pub fn name(label: Key<'_>) -> &str {
    label.unwrap_or("(no label)")
}
