//! The rows of a polars `DataFrame`, which is also how Parquet and JSON Lines arrive.

use polars::prelude::{Column, DataFrame, DataType, PolarsResult, StringChunked};

use super::{Opened, Request, Source, guard::guarded};
use crate::{
    ErrorKind, MAX_TEXT_BYTES, Result,
    error::InFile,
    read::{grid::Grid, layout::Layout},
};

/// Columns of text, handed out a grid at a time.
#[derive(Default)]
pub(super) struct Frame {
    name: String,
    columns: Vec<StringChunked>,
    next: usize,
    /// The rows of the input that came before this frame.
    before: usize,
}

pub(crate) fn open(frame: DataFrame, request: &Request) -> Result<Opened> {
    let columns =
        frame.columns().iter().map(|column| (column.name().as_str(), !column.dtype().is_nested()));
    let layout = typed_layout(columns.collect(), request)?;
    Ok(Opened::new(Frame::new(request.name, &frame, &layout.names, 0)?, layout))
}

/// The layout of the wanted columns, given each name and whether its type can be text.
pub(super) fn typed_layout(columns: Vec<(&str, bool)>, request: &Request) -> Result<Layout> {
    let mut layout = request.layout(columns.iter().map(|(name, _)| name))?;
    let is_plain = |&column: &usize| columns[column].1;
    let name = |column: usize| columns[column].0.to_owned();
    let unnamed = layout.extras.split_off(request.columns.extras.len());
    let mut needed =
        [layout.text, layout.label, layout.id].into_iter().flatten().chain(layout.extras.clone());
    if let Some(column) = needed.find(|column| !is_plain(column)) {
        return Err(ErrorKind::ColumnType(name(column)).of(request.name));
    }
    let (plain, others): (Vec<_>, Vec<_>) = unnamed.into_iter().partition(is_plain);
    layout.extras.extend(plain);
    layout.left_out = others.into_iter().map(name).collect();
    Ok(layout.narrow())
}

impl Frame {
    pub fn new(name: &str, frame: &DataFrame, wanted: &[String], before: usize) -> Result<Self> {
        let as_text = |column: &String| {
            guarded("text", || to_text(frame.column(column)?))
                .map_err(|_| ErrorKind::ColumnType(column.clone()))
        };
        let columns = wanted.iter().map(as_text).collect::<Result<_, _>>().in_file(name)?;
        Ok(Self { name: name.to_owned(), columns, next: 0, before })
    }
}

impl Source for Frame {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        let rest: Vec<_> = self
            .columns
            .iter()
            .map(|column| column.slice(self.next as i64, column.len()))
            .collect();
        let mut cells: Vec<_> = rest.iter().map(|column| column.iter()).collect();
        let height = rest.first().map_or(0, |column| column.len());
        let mut grid = Grid::default();
        while grid.len() < height && !grid.is_full() {
            self.next += 1;
            let (line, start) = ((self.before + self.next) as u64, grid.buffer.len());
            for column in &mut cells {
                let cell = column.next().flatten().unwrap_or_default();
                if grid.buffer.len() - start + cell.len() > MAX_TEXT_BYTES + Grid::BYTES {
                    return Err(ErrorKind::TooLong.at(&self.name, line));
                }
                grid.push(cell);
            }
            grid.end_row(line);
        }
        Ok(grid.into_rows())
    }
}

fn to_text(column: &Column) -> PolarsResult<StringChunked> {
    // pandas turns whole numbers into floats when one is missing, and 1.0 must stay "1".
    fn floats(numbers: impl Iterator<Item = Option<impl ToString>>) -> StringChunked {
        numbers.map(|number| Some(number?.to_string()).filter(|text| text != "NaN")).collect()
    }
    match column.dtype() {
        DataType::Float32 => Ok(floats(column.f32()?.iter())),
        DataType::Float64 => Ok(floats(column.f64()?.iter())),
        _ => Ok(column.cast(&DataType::String)?.str()?.clone()),
    }
}
