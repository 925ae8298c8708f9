//! Files that are one text each.

use std::{fs::File, path::Path};

use flate2::read::MultiGzDecoder;

use super::{Opened, Request, Source, Stream, folder::Entry, text::Text};
use crate::{
    Encoding, ErrorKind, Need, Progress, Result, error::InFile, format::extension, read::grid::Grid,
};

/// Documents whose bytes are not their words.
const FORMATTED: [&str; 6] = ["doc", "docx", "epub", "odt", "pdf", "rtf"];
/// Tables that we cannot read, and that would otherwise be blamed on their encoding.
const FOREIGN: [&str; 9] =
    ["arrow", "avro", "dta", "feather", "orc", "pickle", "pkl", "rds", "sav"];

struct Documents {
    /// Each file and its label.
    files: std::vec::IntoIter<(Entry, Option<String>)>,
    rows: u64,
    labelled: bool,
    encoding: Option<Encoding>,
    progress: Progress,
}

/// The label in a name such as `Austen_Emma.txt`.
pub(super) fn label_in(name: &str) -> Option<&str> {
    name.split_once('_').map(|(label, _)| label).filter(|label| !label.trim().is_empty())
}

pub(super) fn open(files: Vec<(Entry, Option<String>)>, request: &Request) -> Result<Opened> {
    let labelled = files.iter().any(|(_, label)| label.is_some());
    let layout = request.layout(["id", "text"].into_iter().chain(labelled.then_some("label")))?;
    let (encoding, progress) = (request.options.encoding, request.progress.clone());
    let source = Documents { files: files.into_iter(), rows: 0, labelled, encoding, progress };
    Ok(Opened::new(source, layout))
}

/// One text as the only row, with its file's name for an id.
pub(super) fn open_one(text: Text, request: &Request) -> Result<Opened> {
    let path = Path::new(request.name);
    let name = path.file_name().map_or(request.name.into(), |name| name.to_string_lossy());
    let label = label_in(&name);
    if label.is_none() && request.columns.label == Need::Required {
        return Err(ErrorKind::NoLabelInName.of(request.name));
    }
    let layout = request.layout(["id", "text"].into_iter().chain(label.map(|_| "label")))?;
    let mut grid = Grid::default();
    push_row(&mut grid, &name, &text.into_string()?, label, 1);
    Ok(Opened::new(Some(grid), layout))
}

/// Refuses a file whose name shows that it is neither plain text nor a table that we know.
pub(super) fn check_plain(path: &Path) -> Result<()> {
    match extension(path).0 {
        extension if FORMATTED.contains(&extension.as_str()) => {
            Err(ErrorKind::NotPlainText(extension).of(&path.to_string_lossy()))
        }
        extension if FOREIGN.contains(&extension.as_str()) => {
            Err(ErrorKind::Unsupported("this format").of(&path.to_string_lossy()))
        }
        _ => Ok(()),
    }
}

impl Source for Documents {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        let mut grid = Grid::default();
        while !grid.is_full()
            && let Some((Entry { path, parts }, label)) = self.files.next()
        {
            check_plain(&path)?;
            let name = path.to_string_lossy();
            let stream = self.progress.follow(File::open(&path).in_file(&name)?);
            let stream: Stream = if extension(&path).1 {
                Box::new(MultiGzDecoder::new(stream))
            } else {
                Box::new(stream)
            };
            let text = Text::open(stream, &name, self.encoding, false)?.into_string()?;
            self.rows += 1;
            let label = self.labelled.then(|| label.as_deref().unwrap_or_default());
            push_row(&mut grid, &parts.join("/"), &text, label, self.rows);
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
