//! The rows of a polars `DataFrame`, which is also how Parquet and JSON Lines arrive.

use polars::prelude::{Column, DataFrame, DataType, PolarsError, PolarsResult, StringChunked};

use super::{Opened, Request, Source, guard::guarded};
use crate::{ErrorKind, MAX_TEXT_BYTES, Result, error::InFile, grid::Grid};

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
    let layout = request.layout(frame.get_column_names())?.narrow();
    Ok(Opened::new(Frame::new(request.name, &frame, &layout.names, 0)?, layout))
}

impl Frame {
    pub fn new(name: &str, frame: &DataFrame, wanted: &[String], before: usize) -> Result<Self> {
        let as_text = |column: &String| {
            guarded("text", || {
                let text = frame.column(column).and_then(to_text);
                text.map_err(|error| format!("in the \"{column}\" column, {error}"))
            })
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
    match column.dtype() {
        // pandas turns whole numbers into floats when one is missing, and 1.0 must stay "1".
        DataType::Float64 => {
            let text = |number: Option<f64>| {
                number.filter(|number| !number.is_nan()).map(|number| number.to_string())
            };
            Ok(column.f64()?.iter().map(text).collect())
        }
        nested if nested.is_nested() => {
            Err(PolarsError::ComputeError("the values are lists or records".into()))
        }
        _ => Ok(column.cast(&DataType::String)?.str()?.clone()),
    }
}
