//! Files that are one text each.

use std::{fs::File, path::Path};

use flate2::read::MultiGzDecoder;

use super::{Opened, Request, Source, Stream, text::Text};
use crate::{
    Encoding, ErrorKind, Need, Progress, Result,
    error::InFile,
    format::extension,
    read::{
        grid::Grid,
        plan::{self, file_names, folder::Entry},
    },
};

struct Documents {
    /// Each file, and its label if the files have any.
    files: std::vec::IntoIter<(Entry, Option<String>)>,
    rows: u64,
    encoding: Option<Encoding>,
    progress: Progress,
}

pub(super) fn open(root: &Path, mut files: Vec<Entry>, request: &Request) -> Result<Opened> {
    let labelling = plan::folder::labels(root, &mut files, request.options, request.columns.label)?;
    if files.is_empty() {
        return Err(ErrorKind::NoRows.of(request.name));
    }
    let (labels, whence) = labelling.unzip();
    let layout =
        request.layout(["id", "text"].into_iter().chain(labels.as_ref().map(|_| "label")))?;
    let sizes = files.iter().filter_map(|file| file.path.metadata().ok()).map(|file| file.len());
    request.progress.set_total(sizes.sum());
    let mut labels = labels.into_iter().flatten();
    let files = Vec::from_iter(files.into_iter().map(|file| (file, labels.next())));
    let whence = whence.map(|it| format!(", whose label is {it}")).unwrap_or_default();
    let reason = format!("each of {} file(s) is one text{whence}", files.len());
    let (encoding, progress) = (request.options.encoding, request.progress.clone());
    let source = Documents { files: files.into_iter(), rows: 0, encoding, progress };
    Ok(Opened::new(source, layout).because(reason))
}

/// One text as the only row, with its file's name for an id.
pub(super) fn open_one(text: Text, request: &Request) -> Result<Opened> {
    let path = Path::new(request.name);
    let name = path.file_name().map_or(request.name.into(), |name| name.to_string_lossy());
    let label = match file_names::labels(&[&name], true) {
        Err((_, kind)) if request.columns.label == Need::Required => {
            return Err(kind.of(request.name));
        }
        found => found.ok().and_then(|(mut labels, _)| labels.pop()),
    };
    let layout =
        request.layout(["id", "text"].into_iter().chain(label.as_ref().map(|_| "label")))?;
    let mut grid = Grid::default();
    push_row(&mut grid, &name, &text.into_string()?, label.as_deref(), 1);
    Ok(Opened::new(Some(grid), layout))
}

impl Source for Documents {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        let mut grid = Grid::default();
        while !grid.is_full()
            && let Some((file, label)) = self.files.next()
        {
            let (path, name) = (&file.path, file.path.to_string_lossy());
            plan::format::check_name(path).in_file(&name)?;
            let stream = self.progress.follow(File::open(path).in_file(&name)?);
            let stream: Stream = if extension(path).1 {
                Box::new(MultiGzDecoder::new(stream))
            } else {
                Box::new(stream)
            };
            let text = Text::open(stream, &name, self.encoding, false)?.into_string()?;
            self.rows += 1;
            push_row(&mut grid, &file.id(), &text, label.as_deref(), self.rows);
            grid.files.push(name.into());
        }
        Ok(grid.into_rows())
    }

    fn is_documents(&self) -> bool {
        true
    }
}

impl Source for Option<Grid> {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        Ok(self.take())
    }
}

fn push_row(grid: &mut Grid, id: &str, text: &str, label: Option<&str>, row: u64) {
    [id, text].into_iter().chain(label).for_each(|cell| grid.push(cell));
    grid.end_row(row);
}
