//! Tables that read well in a terminal and paste into Markdown.

use std::fmt;

/// What stands in a cell with no figure.
pub const BLANK: &str = "–";

/// A table whose first column is set to the left and the others to the right.
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new<'a>(header: impl IntoIterator<Item = &'a str>) -> Self {
        Self { rows: vec![header.into_iter().map(str::to_owned).collect()] }
    }

    /// Adds a row with a cell for every column after the first.
    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        self.rows.push([name.to_owned()].into_iter().chain(cells).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| {
            self.rows.iter().map(|row| row[column].chars().count()).fold(1, usize::max)
        };
        for (index, row) in self.rows.iter().enumerate() {
            write!(f, "| {:<1$} |", row[0], width(0))?;
            for (column, cell) in row.iter().enumerate().skip(1) {
                write!(f, " {cell:>0$} |", width(column))?;
            }
            if index == 0 {
                write!(f, "\n|-{}-|", "-".repeat(width(0)))?;
                for column in 1..row.len() {
                    write!(f, "-{}:|", "-".repeat(width(column)))?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

/// A share from 0 to 1, as `81.1%`.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A figure to three places, or a blank.
pub fn decimal(value: Option<f64>) -> String {
    value.map_or(BLANK.into(), |value| format!("{value:.3}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_by_characters() {
        let mut table = Table::new(["", "α 0.5", "auto"]);
        table.row("accuracy", [decimal(None), percent(0.8531)]);
        let lines = [
            "|          | α 0.5 |  auto |\n",
            "|----------|------:|------:|\n",
            "| accuracy |     – | 85.3% |\n",
        ];
        assert_eq!(table.to_string(), lines.concat());
    }
}
