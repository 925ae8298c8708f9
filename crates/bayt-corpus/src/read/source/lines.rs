//! Plain text with one row a line.

use super::{
    Opened, Request, Source,
    text::{Text, split_lines},
};
use crate::{Result, read::grid::Grid};

struct Lines(Text);

pub(super) fn open(text: Text, request: &Request) -> Result<Opened> {
    Ok(Opened::new(Lines(text), request.layout(["text"])?))
}

impl Source for Lines {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        let Some((block, first)) = self.0.next_lines()? else { return Ok(None) };
        let mut grid = Grid::default();
        // Blank lines are rows too, so that a row's number is its line's. Those at the end are not.
        let block =
            if self.0.ended && self.0.whole_lines().is_empty() { block.trim_end() } else { &block };
        for (text, line) in split_lines(block).zip(first..) {
            grid.push(text);
            grid.end_row(line);
        }
        Ok(grid.into_rows())
    }
}
