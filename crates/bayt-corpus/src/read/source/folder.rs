//! Tells what a folder holds: texts in a subfolder for each label, texts named for their labels,
//! or the parts of one table.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::{Opened, Request, documents, parts};
use crate::{ErrorKind, Format, Need, Result, error::InFile, format::extension};

/// What Windows leaves in folders, and hides.
const LITTER: [&str; 2] = ["desktop.ini", "Thumbs.db"];
/// The stems of files that describe a corpus.
const NOTES: [&str; 6] =
    ["readme", "license", "licence", "dataset_info", "dataset_infos", "dataset_dict"];

/// A file in the folder.
pub(super) struct Entry {
    pub path: PathBuf,
    /// Its path from the folder down.
    pub parts: Vec<String>,
}

pub(super) fn open(root: &Path, request: &Request) -> Result<Opened> {
    let mut files = list(root).in_file(request.name)?;
    let is_table =
        |file: &Entry| request.options.format.map_or(file.is_table(), |it| it != Format::Text);
    // Spark and its relatives keep their own records under names such as `_SUCCESS`.
    let is_data =
        |file: &Entry| !file.is_note() && !file.parts.iter().any(|it| it.starts_with('_'));
    let (tables, texts): (Vec<_>, Vec<_>) =
        files.iter().filter(|it| is_data(it)).partition(|it| is_table(it));
    let label = request.columns.label;
    if let Some(table) = tables.first() {
        if texts.is_empty() {
            if label != Need::Unused && mixes_splits(tables.iter().flat_map(|it| &it.parts)) {
                return Err(ErrorKind::MixedSplits.of(request.name));
            }
            files.retain(is_data);
            return parts::open(files, request);
        }
        if tables.len() >= texts.len() {
            let (table, text) = (table.parts.join("/"), texts[0].parts.join("/"));
            return Err(ErrorKind::TablesAndTexts { table, text }.of(request.name));
        }
        skip(&mut files, is_table, "that are tables, not texts");
    }

    let has_subfolders = files.iter().any(|file| file.parts.len() > 1);
    if has_subfolders && label == Need::Required {
        check_one_layout(&files).in_file(request.name)?;
        skip(&mut files, |file| file.parts.len() == 1, "that are in no label's subfolder");
    } else if !has_subfolders && label != Need::Unused {
        skip(&mut files, Entry::is_note, "that describe the corpus");
    }
    if files.is_empty() {
        return Err(ErrorKind::NoRows.of(request.name));
    }
    if label != Need::Unused
        && request.options.label_column.is_none()
        && let Some(inner) = level_below(&files)
    {
        return Err(ErrorKind::TwoLevels(root.join(inner).display().to_string()).of(request.name));
    }

    let label_of = |file: &Entry| match &file.parts[..] {
        [name] if !has_subfolders => documents::label_in(name).map(str::to_owned),
        [folder, _, ..] => Some(folder.clone()),
        _ => None,
    };
    let mut labels: Vec<_> = files.iter().map(label_of).collect();
    if !has_subfolders && let Some(file) = labels.iter().position(Option::is_none) {
        if label == Need::Required {
            return Err(ErrorKind::NoLabelInName.of(&files[file].path.to_string_lossy()));
        }
        labels.fill(None);
    }
    let sizes = files.iter().filter_map(|file| file.path.metadata().ok()).map(|file| file.len());
    request.progress.set_total(sizes.sum());
    documents::open(files.into_iter().zip(labels).collect(), request)
}

impl Entry {
    fn name(&self) -> &str {
        self.parts.last().map_or("", String::as_str)
    }

    /// The parts that Hadoop, Hive and Dask write have no extension that shows their format.
    fn is_table(&self) -> bool {
        let shape = self.name().replace(|c: char| c.is_ascii_digit(), "0");
        Format::of_path(&self.path).is_some()
            || extension(&self.path).0 == "zip"
            || ["part-00000", "part-r-00000", "part-m-00000"].iter().any(|it| shape.starts_with(it))
            || shape == "000000_0"
            || shape.trim_start_matches('0') == ".part"
    }

    fn is_note(&self) -> bool {
        let stem = self.name().split('.').next().unwrap_or_default();
        NOTES.iter().any(|note| note.eq_ignore_ascii_case(stem))
    }
}

/// The files that are not hidden, in the order of their names.
fn list(root: &Path) -> io::Result<Vec<Entry>> {
    let is_shown = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || LITTER.contains(&&*name))
    };
    let mut files = Vec::new();
    for entry in
        WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            let relative = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let parts = relative.iter().map(|part| part.to_string_lossy().into_owned()).collect();
            files.push(Entry { path: entry.into_path(), parts });
        }
    }
    Ok(files)
}

fn skip(files: &mut Vec<Entry>, unwanted: impl Fn(&Entry) -> bool, reason: &str) {
    let skipped: Vec<_> = files.extract_if(.., |file| unwanted(file)).collect();
    if let Some(first) = skipped.first() {
        let (count, first) = (skipped.len(), first.path.display());
        tracing::warn!("skipped {count} file(s) {reason}, starting with {first}");
    }
}

/// Fails if the labels may as well be in the names of the files that lie beside the subfolders.
fn check_one_layout(files: &[Entry]) -> Result<(), ErrorKind> {
    let (mut named, nested): (Vec<_>, Vec<_>) = files.iter().partition(|it| it.parts.len() == 1);
    named.retain(|file| documents::label_in(file.name()).is_some() && !file.is_note());
    let subfolder = &nested[0].parts[0];
    let is_lone = nested.iter().all(|file| file.parts[0] == *subfolder);
    match named.first().filter(|_| is_lone || named.len() >= nested.len()) {
        Some(file) => Err(ErrorKind::NamesAndSubfolders {
            text: file.name().to_owned(),
            subfolder: subfolder.clone(),
        }),
        None => Ok(()),
    }
}

/// The subfolder to give in place of the folder, if its subfolders seem not to be labels: they
/// are named for training and test, or most of their own subfolders have the same names.
fn level_below(files: &[Entry]) -> Option<&str> {
    let (mut outer, mut inner) = (BTreeSet::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for file in files {
        if let [first, below @ .., _] = &file.parts[..] {
            outer.insert(first);
            if let Some(second) = below.first() {
                inner.entry(second).or_default().insert(first);
            }
        }
    }
    let shared = inner.values().filter(|holders| holders.len() == outer.len()).count();
    let training = outer.iter().find(|name| is_training(name));
    (mixes_splits(outer.iter().copied()) || (shared > 1 && 2 * shared > inner.len()))
        .then(|| training.or(outer.first()).map(|name| name.as_str()))?
}

/// Whether some names are of training data and others of test data.
fn mixes_splits<'a>(mut names: impl Iterator<Item = &'a String> + Clone) -> bool {
    const HELD_OUT: [&str; 6] = ["test", "testing", "dev", "val", "valid", "validation"];
    names.clone().any(|name| is_training(name))
        && names.any(|name| has_word(name, &HELD_OUT) && !is_training(name))
}

fn is_training(name: &str) -> bool {
    has_word(name, &["train", "training"])
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&&*word.to_lowercase()))
}
