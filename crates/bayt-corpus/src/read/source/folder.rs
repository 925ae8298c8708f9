//! A folder of text files, with a subfolder for each label.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use flate2::read::MultiGzDecoder;
use walkdir::{DirEntry, WalkDir};

use super::{Opened, Progress, Request, Source, Stream, text::Text};
use crate::{
    Encoding, ErrorKind, Need, Result, error::InFile, format::extension, read::grid::Grid,
};

/// What Windows leaves in folders, and hides.
const LITTER: [&str; 2] = ["desktop.ini", "Thumbs.db"];
/// Documents whose bytes are not their words.
const DOCUMENTS: [&str; 5] = ["doc", "docx", "odt", "pdf", "rtf"];

struct Folder {
    root: PathBuf,
    files: Vec<DirEntry>,
    next: usize,
    labelled: bool,
    encoding: Option<Encoding>,
    progress: Progress,
}

pub(super) fn open(root: &Path, request: &Request) -> Result<Opened> {
    let is_shown = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || LITTER.contains(&&*name))
    };
    let walk = WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown);
    let mut files =
        walk.collect::<Result<Vec<_>, _>>().map_err(io::Error::from).in_file(request.name)?;
    files.retain(|entry| entry.file_type().is_file());

    let loose = files.iter().filter(|file| file.depth() == 1).count();
    let labelled = loose < files.len();
    if loose > 0 && request.columns.label == Need::Required {
        if !labelled {
            return Err(ErrorKind::NoSubfolders.of(request.name));
        }
        tracing::warn!("skipped {loose} file(s) that are in no label's subfolder");
        files.retain(|file| file.depth() > 1);
    }
    request.progress.set_total(
        files.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum(),
    );
    let names = ["id", "text"].into_iter().chain(labelled.then_some("label"));
    let (encoding, progress) = (request.options.encoding, request.progress.clone());
    let layout = request.layout(names)?;
    let source = Folder { root: root.to_owned(), files, next: 0, labelled, encoding, progress };
    Ok(Opened::new(source, layout))
}

impl Source for Folder {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        let mut grid = Grid::default();
        while let Some(entry) = self.files.get(self.next).filter(|_| !grid.is_full()) {
            let name = entry.path().to_string_lossy();
            let (extension, gzipped) = extension(entry.path());
            if DOCUMENTS.contains(&extension.as_str()) {
                return Err(ErrorKind::NotPlainText(extension).of(&name));
            }
            let stream = self.progress.follow(File::open(entry.path()).in_file(&name)?);
            let stream: Stream =
                if gzipped { Box::new(MultiGzDecoder::new(stream)) } else { Box::new(stream) };
            let relative = entry.path().strip_prefix(&self.root).unwrap_or(entry.path());
            let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
            grid.push(&parts.join("/"));
            grid.push(&Text::new(stream, &name, self.encoding).into_string()?);
            if self.labelled {
                grid.push(if parts.len() > 1 { &parts[0] } else { "" });
            }
            self.next += 1;
            grid.end_row(self.next as u64);
        }
        Ok(grid.into_rows())
    }
}
