//! Keeps a slip of the hand, such as `-o *.csv`, from costing a corpus or a model.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, ensure};
use bayt_core::Model;
use bayt_corpus::{Columns, ErrorKind, Need, ReadOptions, is_stdout};

use crate::input;

/// Enough to tell a model or a page by.
const START_BYTES: u64 = 64;

/// How the tables that can hold texts begin: those of `predict` and of `compare`.
const RESULTS: [[&str; 2]; 2] = [["id", "label"], ["id", "a"]];

/// Fails unless a file at `path` is a model or a shard, whole or damaged, or is named as one.
pub fn only_a_model(path: &Path) -> Result<()> {
    let precious = !has_extension(path, "bayt") && start(path)?.is_some_and(|own| !is_model(own));
    refuse(path, precious, "is not a bayt model")
}

/// Fails if a file at `path` is a model or a shard.
pub fn no_model(path: &Path) -> Result<()> {
    refuse(path, start(path)?.is_some_and(is_model), "is a bayt model")
}

/// Fails if a file at `path` is a model, or has texts and is not an earlier result.
pub fn no_model_or_texts(path: &Path) -> Result<()> {
    no_model(path)?;
    let is_page = |start: &[u8]| {
        has_extension(path, "html") || start.to_ascii_lowercase().starts_with(b"<!doctype html")
    };
    let precious = start(path)?.is_some_and(|start| !is_page(&start) && has_own_texts(path));
    refuse(path, precious, "holds texts")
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

/// A file that cannot be read, such as one in another encoding, is no result of ours either.
fn has_own_texts(path: &Path) -> bool {
    let peek = |text| {
        input::peek(path, &ReadOptions::default(), &Columns::new(text, Need::Unused, Need::Unused))
    };
    let is_result = |names: &[String]| RESULTS.iter().any(|own| names.iter().take(2).eq(own));
    !peek(Need::Unused).is_ok_and(|reader| is_result(reader.column_names()))
        && !peek(Need::Required).is_err_and(|error| {
            matches!(error.kind(), ErrorKind::NoColumn { .. } | ErrorKind::NoRows)
        })
}
