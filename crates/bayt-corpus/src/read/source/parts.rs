//! One table in many files, as Spark and `datasets` write it.

use super::{Opened, Request, Source};
use crate::{
    Batch, Columns, ErrorKind, Need, Progress, ReadOptions, Reader, Result,
    error::InFile,
    read::{
        grid::{Grid, Span},
        labels::check_classes,
        plan::{folder::Entry, layout::Layout, names::key},
    },
};

struct Parts {
    files: std::vec::IntoIter<Entry>,
    total: usize,
    options: ReadOptions,
    /// What is asked of each file. The extras are the wanted columns that the files hold.
    columns: Columns,
    /// The wanted columns that the paths hold, which come after those.
    keys: Vec<String>,
    /// The name of the first part that has rows, and the layout of the whole.
    first: (String, Layout),
    /// The file being read, and its values for `keys`.
    current: Option<(Reader, Vec<String>)>,
    progress: Progress,
}

pub(super) fn open(files: Vec<Entry>, request: &Request) -> Result<Opened> {
    let mut keys: Vec<_> = files[0].partitions().map(|(key, _)| key).collect();
    let mut options = ReadOptions { live: false, metadata: None, ..request.options.clone() };
    let mut columns =
        Columns { extras: Vec::new(), is_background: false, all: true, ..request.columns.clone() };
    if !keys.is_empty() {
        options.label_column.take_if(|name| keys.iter().any(|own| key(own) == key(name)));
        columns.label = Need::Optional;
    }
    let first = files.iter().find_map(|file| open_part(file, &options, &columns).transpose());
    let first = first.unwrap_or_else(|| Err(ErrorKind::NoRows.of(request.name)))?;
    let (first_name, first) = (first.name, first.layout);
    let held = &first.names[..first.width];
    keys.retain(|key| !held.contains(key));

    let mut layout = request.layout(held.iter().chain(&keys))?.narrow();
    (layout.left_out, layout.classes) = (first.left_out.clone(), first.classes.clone());
    let (keys, extras) = layout.names.iter().cloned().partition(|name| keys.contains(name));
    tracing::info!("{}: reading {} file(s) as one table", request.name, files.len());
    let source = Parts {
        total: files.len(),
        files: files.into_iter(),
        options,
        columns: Columns { label: Need::Unused, extras, all: request.columns.all, ..columns },
        keys,
        first: (first_name, layout.clone()),
        current: None,
        progress: request.progress.clone(),
    };
    Ok(Opened::new(source, layout).because("its files are all tables, and so parts of one"))
}

impl Source for Parts {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        loop {
            if let Some((reader, values)) = &mut self.current
                && let Some(batch) = reader.next_batch()?
            {
                return Ok(Some(to_grid(batch, self.columns.extras.len(), values)));
            }
            self.progress.set_share(self.total - self.files.len(), self.total);
            let Some(file) = self.files.next() else { return Ok(None) };
            let Some(reader) = open_part(&file, &self.options, &self.columns)? else { continue };
            if self.columns.all && reader.layout.width > self.columns.extras.len() {
                let cause = "this part has columns that the first part lacks; give every part the same ones";
                return Err(ErrorKind::Format(cause.to_owned()).of(reader.name()));
            }
            let (first, whole) = &self.first;
            for (column, here) in &reader.layout.classes {
                let there = whole.classes_of(column).unwrap_or_default();
                check_classes(here, there, first).in_file(reader.name())?;
            }
            let value = |key: &String| file.partitions().find(|it| it.0 == *key).map(|it| it.1);
            let values = self.keys.iter().map(|key| value(key).unwrap_or_default()).collect();
            self.current = Some((reader, values));
        }
    }

    fn part(&self) -> Option<&str> {
        self.current.as_ref().map(|(reader, _)| reader.name())
    }
}

/// `None` for a part with nothing in it, as Spark writes for an empty partition.
fn open_part(file: &Entry, options: &ReadOptions, columns: &Columns) -> Result<Option<Reader>> {
    match Reader::open(&file.path, options, columns) {
        Err(error) if matches!(error.kind(), ErrorKind::NoRows) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Rows of a batch's first `extras`, and then the same `values` in each.
fn to_grid(batch: Batch, extras: usize, values: &[String]) -> Grid {
    let Batch { buffer, cells, stride, lines, .. } = batch;
    let mut grid = Grid { buffer, ..Grid::default() };
    let values: Vec<_> = values.iter().map(|value| Span::append(&mut grid.buffer, value)).collect();
    for (row, line) in cells.chunks(stride).zip(lines) {
        grid.cells.extend(row[Batch::FIXED..][..extras].iter().chain(&values));
        grid.end_row(line);
    }
    grid
}
