//! One table in many files, as Spark and `datasets` write it.

use super::{Opened, Request, Source, folder::Entry};
use crate::{
    Batch, Columns, ErrorKind, Need, Progress, ReadOptions, Reader, Result,
    read::grid::{Grid, Span},
};

struct Parts {
    files: std::vec::IntoIter<Entry>,
    total: usize,
    options: ReadOptions,
    /// What is asked of each file. The extras are the wanted columns that the files hold.
    columns: Columns,
    /// The wanted columns that the paths hold, which come after those.
    keys: Vec<String>,
    /// The file being read, and its values for `keys`.
    current: Option<(Reader, Vec<String>)>,
    progress: Progress,
}

pub(super) fn open(files: Vec<Entry>, request: &Request) -> Result<Opened> {
    let mut keys: Vec<_> = partitions(&files[0]).map(|(key, _)| key.to_owned()).collect();
    let mut options = ReadOptions { live: false, ..request.options.clone() };
    let mut columns = Columns { extras: Vec::new(), all: true, ..request.columns.clone() };
    if !keys.is_empty() {
        options.label_column.take_if(|name| keys.contains(name));
        columns.label = Need::Optional;
    }
    let first = files.iter().find_map(|file| open_part(file, &options, &columns).transpose());
    let first = first.unwrap_or_else(|| Err(ErrorKind::NoRows.of(request.name)))?.layout;
    let held = &first.names[..first.width];
    keys.retain(|key| !held.contains(key));

    let mut layout = request.layout(held.iter().chain(&keys))?.narrow();
    layout.left_out = first.left_out.clone();
    let (keys, extras) = layout.names.iter().cloned().partition(|name| keys.contains(name));
    tracing::info!("{}: reading {} file(s) as one table", request.name, files.len());
    let source = Parts {
        total: files.len(),
        files: files.into_iter(),
        options,
        columns: Columns { label: Need::Unused, extras, all: request.columns.all, ..columns },
        keys,
        current: None,
        progress: request.progress.clone(),
    };
    Ok(Opened::new(source, layout))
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
                return Err(ErrorKind::OtherColumns.of(reader.name()));
            }
            let value =
                |key: &String| partitions(&file).find(|it| it.0 == key).map(|it| unescape(it.1));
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

/// The columns that folders such as `label=good` stand for.
fn partitions(file: &Entry) -> impl Iterator<Item = (&str, &str)> {
    file.parts[..file.parts.len() - 1].iter().filter_map(|folder| folder.split_once('='))
}

fn unescape(value: &str) -> String {
    match value {
        "__HIVE_DEFAULT_PARTITION__" => String::new(),
        _ => percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned(),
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
