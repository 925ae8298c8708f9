//! The rows of typed columns, as a polars `DataFrame` and Parquet have them.

use std::collections::VecDeque;

use polars::prelude::{DataFrame, DataType};
use polars_arrow::array::ArrayRef;

use super::{Opened, Request, Source, arrow::write_cell, guard::guarded};
use crate::{
    ErrorKind, MAX_TEXT_BYTES, Result,
    error::InFile,
    read::{grid::Grid, plan::layout::Layout},
};

/// Columns of one height, handed out a grid at a time.
#[derive(Default)]
pub(super) struct Frame {
    pub name: String,
    pub columns: Vec<Column>,
    /// The numbers, from 0, of the input's rows that are still to come from these columns.
    pub rows: std::ops::Range<usize>,
}

pub(super) struct Column {
    name: String,
    chunks: VecDeque<ArrayRef>,
    /// The next row of the first chunk.
    at: usize,
    /// A value that stands for no value.
    pub missing: Option<&'static str>,
}

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Plain,
    /// Lists of plain values, which can be labels but not texts or ids.
    Lists,
    Other,
}

pub(crate) fn open(frame: DataFrame, request: &Request) -> Result<Opened> {
    let content = |dtype: &DataType| match dtype {
        DataType::List(item) if !item.is_nested() => Content::Lists,
        _ if dtype.is_nested() => Content::Other,
        _ => Content::Plain,
    };
    let columns = frame.columns().iter().map(|it| (it.name().as_str(), content(it.dtype())));
    let layout = typed_layout(columns.collect(), request)?;
    let column = |name: &String| {
        let chunks = guarded("text", || {
            let column = frame.column(name)?;
            // polars would write the float 1.0 as "1.0", and it must read as "1".
            let dtype = match column.dtype() {
                DataType::List(_) => &DataType::List(Box::new(DataType::String)),
                float @ (DataType::Float32 | DataType::Float64) => float,
                _ => &DataType::String,
            };
            column.cast(dtype).map(|column| column.as_materialized_series().chunks().clone())
        });
        chunks
            .map(|chunks| Column::new(name, chunks))
            .map_err(|_| ErrorKind::ColumnType(name.clone()))
    };
    let columns =
        layout.names.iter().map(column).collect::<Result<_, _>>().in_file(request.name)?;
    let source = Frame { name: request.name.to_owned(), columns, rows: 0..frame.height() };
    Ok(Opened::new(source, layout))
}

/// The layout of the wanted columns, given what each holds.
pub(super) fn typed_layout(columns: Vec<(&str, Content)>, request: &Request) -> Result<Layout> {
    let mut layout = request.layout(columns.iter().map(|(name, _)| name))?;
    let name = |column: usize| columns[column].0.to_owned();
    let is_unfit = |&column: &usize| match columns[column].1 {
        Content::Plain => false,
        Content::Lists => layout.is_text_or_id(column),
        Content::Other => true,
    };
    if let Some(column) = layout.needed(request.columns).find(is_unfit) {
        return Err(ErrorKind::ColumnType(name(column)).of(request.name));
    }
    let needed = Vec::from_iter(layout.needed(request.columns));
    let is_kept = |column: &usize| columns[*column].1 == Content::Plain || needed.contains(column);
    let (kept, others): (Vec<_>, Vec<_>) = layout.extras.iter().copied().partition(is_kept);
    layout.extras = kept;
    layout.verdicts.retain(|&(column, _)| columns[column].1 == Content::Plain);
    layout.left_out = others.into_iter().map(name).collect();
    Ok(layout.narrow())
}

impl Column {
    pub fn new(name: &str, chunks: Vec<ArrayRef>) -> Self {
        Self { name: name.to_owned(), chunks: chunks.into(), at: 0, missing: None }
    }

    fn write_next(&mut self, cell: &mut String) -> Option<()> {
        while self.at == self.chunks.front()?.len() {
            self.chunks.pop_front();
            self.at = 0;
        }
        cell.clear();
        write_cell(&*self.chunks[0], self.at, cell)?;
        self.at += 1;
        if self.missing == Some(cell) {
            cell.clear();
        }
        Some(())
    }
}

impl Frame {
    fn fill(&mut self, grid: &mut Grid) -> Result<()> {
        let mut cell = String::new();
        while !grid.is_full()
            && let Some(row) = self.rows.next()
        {
            let (line, start) = (row as u64 + 1, grid.buffer.len());
            for column in &mut self.columns {
                if column.write_next(&mut cell).is_none() {
                    return Err(ErrorKind::ColumnType(column.name.clone()).at(&self.name, line));
                }
                if grid.buffer.len() - start + cell.len() > MAX_TEXT_BYTES + Grid::BYTES {
                    return Err(ErrorKind::too_long("row").at(&self.name, line));
                }
                grid.push(&cell);
            }
            grid.end_row(line);
        }
        Ok(())
    }
}

impl Source for Frame {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        let mut grid = Grid::default();
        let filled = guarded("a table", || Ok::<_, &str>(self.fill(&mut grid)));
        filled.in_file(&self.name)??;
        Ok(grid.into_rows())
    }
}
