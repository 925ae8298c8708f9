//! Shares rows out between training and test, and writes each side.

use std::path::Path;

use bayt_eval::Example;
use polars::prelude::{ChunkTake, IdxSize};
use rayon::prelude::*;

use super::{audit::occurs_in, cells, text_column};
use crate::{
    ErrorKind, Output, Result, RowEncoder, STDIN, Table, TableWriter, error::InFile, group_key,
};

/// How to split a table.
#[derive(Clone, Debug)]
pub struct SplitOptions {
    /// The share of rows for training.
    pub fraction: f64,
    /// The seed, which means what pandas' `random_state` does.
    pub seed: u32,
    /// A column whose equal values stay on one side. An empty value binds no rows.
    pub group: Option<String>,
    /// Whether to take the fraction from each label separately.
    pub stratify: bool,
}

impl Default for SplitOptions {
    fn default() -> Self {
        Self { fraction: 0.8, seed: 42, group: None, stratify: false }
    }
}

/// The two sides of a split, as row indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The training rows, in the order drawn.
    pub train: Vec<usize>,
    /// The test rows, in the table's order.
    pub test: Vec<usize>,
    /// How many test rows have a text that is also in training.
    pub leaked: usize,
}

impl Table {
    /// Splits the rows at random, as [`bayt_eval::split`] does.
    pub fn split(&self, options: &SplitOptions) -> Result<Split> {
        if self.is_empty() {
            return Err(ErrorKind::NoRows.of(&self.name));
        }
        let groups = options.group.as_ref().map(|name| self.column(name)).transpose()?;
        let groups = Vec::from_iter(groups.into_iter().flatten().map(group_key));
        let example = |(row, text)| Example {
            text,
            label: self.label(row),
            group: groups.get(row).map_or("", |group| group),
            id: "",
        };
        let mut examples = Vec::with_capacity(self.len());
        examples.extend(cells(&self.texts).enumerate().map(example));
        let sides = bayt_eval::split(&examples, options.fraction, options.seed, options.stratify);
        let [train, test] = sides
            .map_err(|error| match error {
                bayt_eval::Error::EmptySide { units } => ErrorKind::EmptySide(units),
                _ => ErrorKind::Fraction(options.fraction),
            })
            .in_file(&self.name)?;
        let side = |rows: &[usize]| {
            let rows = Vec::from_iter(rows.iter().map(|&row| row as IdxSize));
            self.fingerprints().take(&rows).expect("the rows are ours")
        };
        let leaked = occurs_in(&side(&test), &side(&train)).filter(|&seen| seen).count();
        Ok(Split { train, test, leaked })
    }

    /// Copies the two sides of a split to their files, with every cell as it came.
    /// Neither file is replaced until both are written.
    pub fn write_split(&self, split: &Split, train: &Path, test: &Path, bom: bool) -> Result<()> {
        let input = Path::new(if self.name == STDIN { "-" } else { &self.name });
        if let Some(column) = self.left_out.first() {
            return Err(ErrorKind::ColumnType(column.clone()).of(&self.name));
        }
        if train == test {
            return Err(
                ErrorKind::Overwrite(train.display().to_string()).of(&test.to_string_lossy())
            );
        }
        let train_writer = TableWriter::create(train, &[input], bom)?;
        let test_writer = TableWriter::create(test, &[input, train], bom)?;
        let train = self.write(train_writer, &split.train)?;
        self.write(test_writer, &split.test)?.commit()?;
        train.commit()
    }

    fn write(&self, mut writer: TableWriter, rows: &[usize]) -> Result<Output> {
        if !self.numbered {
            let mut header = writer.encoder();
            header.verbatim_row(self.header.iter().map(String::as_str));
            writer.write(&header.into_bytes())?;
        }
        for round in rows.chunks(1 << 15) {
            let encode = |rows: &[usize]| self.encode(rows, writer.encoder());
            for bytes in round.par_chunks(1 << 11).map(encode).collect::<Vec<_>>() {
                writer.write(&bytes)?;
            }
        }
        writer.finish()
    }

    fn encode(&self, rows: &[usize], mut encoder: RowEncoder) -> Vec<u8> {
        let rows = Vec::from_iter(rows.iter().map(|&row| row as IdxSize));
        let take =
            |column| text_column(&self.frame, column).take(&rows).expect("the rows are ours");
        let taken: Vec<_> = (0..self.header.len()).map(take).collect();
        let mut columns: Vec<_> = taken.iter().map(cells).collect();
        for _ in &rows {
            encoder.verbatim_row(columns.iter_mut().filter_map(Iterator::next));
        }
        encoder.into_bytes()
    }
}
