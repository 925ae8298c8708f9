//! Keeps a slip of the hand, such as `-o *.csv`, from costing a corpus or a model.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, ensure};
use bayt_core::Model;
use bayt_corpus::{Columns, ErrorKind, Need, ReadOptions, Reader, is_stdout};

use crate::input;

/// Enough to tell a model or a page by.
const START_BYTES: u64 = 64;

/// How the results that can hold texts begin: those of `predict` and of `compare`. A corpus may
/// begin so too, but to refuse it would stop a command from being run again with other flags.
const RESULTS: [[&str; 2]; 2] = [["id", "label"], ["id", "a"]];

/// Fails unless a file at `path` is a model or a shard, whole or damaged, or is named as one.
pub fn only_a_model(path: &Path) -> Result<()> {
    let precious = !has_extension(path, "bayt") && start(path)?.is_some_and(|own| !is_model(own));
    refuse(path, precious, "is not a bayt model")
}

/// Fails if a file at `path` is a self-tuned shard, whose rows no finished model keeps.
pub fn no_shard(path: &Path) -> Result<()> {
    let precious =
        start(path)?.is_some() && matches!(Model::load(path), Err(bayt_core::Error::Shard));
    refuse(path, precious, "is a shard, whose rows a finished model would not keep")
}

/// Fails if a file at `path` is a model or a shard.
pub fn no_model(path: &Path) -> Result<()> {
    refuse(path, start(path)?.is_some_and(is_model), "is a bayt model")
}

/// Fails if a file at `path` is a model, or has texts and is not an earlier result.
pub fn no_model_or_texts(path: &Path) -> Result<()> {
    no_model(path)?;
    let is_result = |names: Vec<String>| RESULTS.iter().any(|own| names.iter().take(2).eq(own));
    refuse(path, is_data(path)? && !is_result(column_names(path)) && has_texts(path), "holds texts")
}

/// Fails if a file at `path` is a model or a table, or has texts and is not a page.
pub fn no_model_or_data(path: &Path) -> Result<()> {
    no_model(path)?;
    let is_data = is_data(path)?;
    refuse(path, is_data && has_texts(path), "holds texts")?;
    refuse(path, is_data && column_names(path).len() > 1, "is a table")
}

fn refuse(path: &Path, precious: bool, why: &str) -> Result<()> {
    let name = path.display();
    ensure!(
        !precious,
        "{name}: this file {why}, so it is not replaced; choose another name, or delete it first"
    );
    Ok(())
}

/// The first bytes of what writing to `path` would destroy, if anything.
fn start(path: &Path) -> Result<Option<Vec<u8>>> {
    if is_stdout(path) || !path.is_file() {
        return Ok(None);
    }
    let mut start = Vec::new();
    let read = |file: File| file.take(START_BYTES).read_to_end(&mut start);
    let length = File::open(path).and_then(read).with_context(|| path.display().to_string())?;
    Ok((length > 0).then_some(start))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted))
}

fn is_model(start: Vec<u8>) -> bool {
    !matches!(Model::from_bytes(start), Err(bayt_core::Error::NotAModel))
}

/// Whether writing to `path` would destroy something other than a page.
fn is_data(path: &Path) -> Result<bool> {
    let is_page = |start: &[u8]| {
        has_extension(path, "html") || start.to_ascii_lowercase().starts_with(b"<!doctype html")
    };
    Ok(start(path)?.is_some_and(|start| !is_page(&start)))
}

fn column_names(path: &Path) -> Vec<String> {
    peek(path, Need::Unused).map(|reader| reader.column_names().to_vec()).unwrap_or_default()
}

/// A file that cannot be read, such as one in another encoding, may have them too.
fn has_texts(path: &Path) -> bool {
    !peek(path, Need::Required)
        .is_err_and(|error| matches!(error.kind(), ErrorKind::NoColumn { .. } | ErrorKind::NoRows))
}

fn peek(path: &Path, text: Need) -> bayt_corpus::Result<Reader> {
    input::peek(path, &ReadOptions::default(), &Columns::new(text, Need::Unused, Need::Unused))
}
