//! Plain text with one row a line, perhaps with fastText's labels in it.

use super::{
    Opened, Request, Source,
    text::{Text, split_lines},
};
use crate::{
    Result,
    read::grid::{Grid, is_blank},
};

/// What marks a word as a label.
const MARK: &str = "__label__";

struct Lines {
    text: Text,
    labelled: bool,
}

/// What parts words for fastText. A no-break space does not, and so can stand in a label.
fn is_gap(c: char) -> bool {
    c.is_ascii() && c.is_whitespace()
}

/// Whether the first line starts or ends with a label.
pub(super) fn is_fasttext(text: &str) -> bool {
    let mut words = split_lines(text.trim_start())
        .next()
        .unwrap_or_default()
        .split(is_gap)
        .filter(|word| !word.is_empty());
    [words.next(), words.next_back()].iter().flatten().any(|word| word.starts_with(MARK))
}

pub(super) fn open(text: Text, labelled: bool, request: &Request) -> Result<Opened> {
    let layout = request.layout(["text"].into_iter().chain(labelled.then_some("label")))?;
    Ok(Opened::new(Lines { text, labelled }, layout))
}

impl Source for Lines {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        let mut grid = Grid::default();
        while grid.len() == 0
            && let Some((block, first)) = self.text.next_lines()?
        {
            // Blank lines are rows too, so that a row's number is its line's. Those at the end are not.
            let is_last = self.text.ended && self.text.pending().is_empty();
            let block = if is_last { block.trim_end() } else { &block };
            for (text, line) in split_lines(block).zip(first..) {
                match self.labelled {
                    true if is_blank(text) => continue,
                    true => push_labelled(&mut grid, text),
                    false => grid.push(text),
                }
                grid.end_row(line);
            }
        }
        Ok(grid.into_rows())
    }

    fn may_wait(&self) -> bool {
        self.text.may_wait()
    }
}

/// Several labels become a list, which is an error only where labels are read.
fn push_labelled(grid: &mut Grid, line: &str) {
    let (labels, words): (Vec<_>, Vec<_>) =
        line.split_inclusive(is_gap).partition(|word| word.starts_with(MARK));
    grid.push(&words.concat());
    match Vec::from_iter(
        labels.iter().map(|label| label[MARK.len()..].trim().replace('\u{a0}', " ")),
    )[..]
    {
        [] => grid.push(""),
        [ref label] => grid.push(label),
        ref several => grid.push(&serde_json::Value::from(several).to_string()),
    }
}
