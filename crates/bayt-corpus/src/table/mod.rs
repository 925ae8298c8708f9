//! A whole input in memory.

mod audit;
mod id_index;
mod join;
mod split;

use std::{borrow::Cow, path::Path};

pub use audit::text_key;
use hashbrown::HashSet;
pub use join::Joined;
use polars::prelude::{DataFrame, IntoColumn, StringChunked, StringChunkedBuilder};
use rayon::prelude::*;
pub use split::{Split, SplitOptions};

use crate::{
    Batch, Columns, ErrorKind, Labels, Output, ReadOptions, Reader, Result, STDIN, TableWriter,
    error::InFile, read::find_named,
};

/// Every row and column of an input, as a polars `DataFrame` of text.
///
/// It passes the same checks as the rows of a [`Reader`].
#[derive(Debug)]
pub struct Table {
    name: String,
    frame: DataFrame,
    /// The column names as they came. The frame's must be distinct, so they may differ.
    header: Vec<String>,
    /// Whether the names only number the columns, so that a copy of the rows needs no header.
    numbered: bool,
    /// The columns of a typed input that cannot be text, such as lists.
    left_out: Vec<String>,
    /// A column of the frame, unless it was joined from several or there is none.
    texts: StringChunked,
    id: Option<usize>,
    labels: Labels,
    codes: Vec<Option<u32>>,
    lines: Vec<u64>,
}

impl Table {
    /// Reads what [`Reader::open`] would. `columns` says which must be there; all are kept.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions, columns: &Columns) -> Result<Self> {
        Self::collect(Reader::open(path, options, &Columns { all: true, ..columns.clone() })?)
    }

    /// Takes a `DataFrame` with columns of any plain type.
    pub fn from_frame(frame: DataFrame, options: &ReadOptions, columns: &Columns) -> Result<Self> {
        Self::collect(Reader::from_frame(
            frame,
            options,
            &Columns { all: true, ..columns.clone() },
        )?)
    }

    fn collect(mut reader: Reader) -> Result<Self> {
        let header = reader.layout.names[..reader.layout.width].to_vec();
        let first_slot = Batch::FIXED + reader.layout.extras.len() - header.len();
        let mut builders: Vec<_> =
            distinct(&header).map(|name| StringChunkedBuilder::new(name.into(), 0)).collect();
        let mut joined = StringChunkedBuilder::new("text".into(), 0);
        let (mut codes, mut lines) = (Vec::new(), Vec::new());
        while let Some(batch) = reader.next_batch()? {
            for (builder, column) in builders.iter_mut().zip(0..) {
                let is_label = reader.layout.label == Some(column);
                for row in 0..batch.len() {
                    let cell = batch.cell(first_slot + column, row);
                    let is_list = is_label && cell.starts_with('[');
                    builder.append_value(if is_list { batch.label(row) } else { cell });
                }
            }
            if reader.layout.text.len() != 1 {
                (0..batch.len()).for_each(|row| joined.append_value(batch.text(row)));
            }
            codes.extend(batch.codes);
            lines.extend(batch.lines);
        }
        let name = reader.name().to_owned();
        u32::try_from(lines.len()).map_err(|_| ErrorKind::TooManyRows).in_file(&name)?;
        let columns = builders.into_iter().map(|builder| builder.finish().into_column()).collect();
        let frame = DataFrame::new(lines.len(), columns)
            .expect("columns have distinct names and one length");
        let texts = match reader.layout.text[..] {
            [column] => text_column(&frame, column).clone(),
            _ => joined.finish(),
        };
        Ok(Self {
            name,
            frame,
            numbered: !reader.has_header && header.first().is_some_and(|name| name == "1"),
            header,
            left_out: reader.layout.left_out.clone(),
            texts,
            id: reader.layout.id,
            labels: reader.labels().clone(),
            codes,
            lines,
        })
    }

    /// The cells as they came. Columns that cannot be text, such as lists, are not in it.
    pub fn frame(&self) -> &DataFrame {
        &self.frame
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Each row's text, without the white space at its ends.
    pub fn texts(&self) -> Vec<&str> {
        cells(&self.texts).map(str::trim).collect()
    }

    /// Each row's id, or its number from 1 if no id column was read.
    pub fn ids(&self) -> Vec<Cow<'_, str>> {
        match self.id {
            Some(column) => {
                cells(text_column(&self.frame, column)).map(|id| id.trim().into()).collect()
            }
            None => (1..=self.len()).map(|row| row.to_string().into()).collect(),
        }
    }

    /// Each row's value in a named column, without the white space at its ends.
    pub fn column(&self, name: &str) -> Result<Vec<&str>> {
        let column = find_named(&self.header, name).in_file(&self.name)?;
        Ok(cells(text_column(&self.frame, column)).map(str::trim).collect())
    }

    /// The labels, in the order met.
    pub fn labels(&self) -> &[String] {
        self.labels.names()
    }

    /// Each row's label, as an index into [`Table::labels`].
    pub fn label_codes(&self) -> &[Option<u32>] {
        &self.codes
    }

    /// A row's label in its one spelling, or `""` if it has none.
    pub fn label(&self, row: usize) -> &str {
        self.codes[row].map_or("", |code| &self.labels()[code as usize])
    }

    /// The line on which each row starts.
    pub fn lines(&self) -> &[u64] {
        &self.lines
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
        let columns: Vec<Vec<_>> = (0..self.header.len())
            .map(|column| cells(text_column(&self.frame, column)).collect())
            .collect();
        let train = self.write(train_writer, &columns, &split.train)?;
        self.write(test_writer, &columns, &split.test)?.commit()?;
        train.commit()
    }

    fn write(
        &self,
        mut writer: TableWriter,
        columns: &[Vec<&str>],
        rows: &[usize],
    ) -> Result<Output> {
        if !self.numbered {
            let mut header = writer.encoder();
            header.verbatim_row(self.header.iter().map(String::as_str));
            writer.write(&header.into_bytes())?;
        }
        for round in rows.chunks(1 << 15) {
            let encode = |rows: &[usize]| {
                let mut encoder = writer.encoder();
                rows.iter().for_each(|&row| {
                    encoder.verbatim_row(columns.iter().map(|column| column[row]))
                });
                encoder.into_bytes()
            };
            for bytes in round.par_chunks(1 << 11).map(encode).collect::<Vec<_>>() {
                writer.write(&bytes)?;
            }
        }
        writer.finish()
    }
}

fn text_column(frame: &DataFrame, column: usize) -> &StringChunked {
    frame.columns()[column].str().expect("every column is text")
}

fn cells(column: &StringChunked) -> impl Iterator<Item = &str> {
    column.downcast_iter().flat_map(|chunk| chunk.values_iter())
}

/// The names, with `_` added to any that repeats an earlier one.
fn distinct(names: &[String]) -> impl Iterator<Item = String> {
    let mut taken = HashSet::new();
    names.iter().cloned().map(move |mut name| {
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        name
    })
}
