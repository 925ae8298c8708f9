//! Model files in and out.

use std::{
    fs,
    io::{self, IsTerminal, Read},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use bayt_core::Model;
use bayt_corpus::{Output, is_stdin, is_stdout};

use crate::{
    input::name,
    overwrite::{self, Kind},
};

/// Reads a model into memory, so that what then happens to its file changes nothing.
pub fn load(path: &Path) -> Result<Model> {
    if is_stdin(path) {
        return parse(path, Model::from_bytes);
    }
    tracing::debug!("loading {}", name(path));
    match Model::load(path) {
        Err(named @ bayt_core::Error::Io(_)) => Err(named.into()),
        loaded => loaded.with_context(|| name(path)),
    }
}

/// Gives a file's bytes to `parser`, and names the file in any error.
pub fn parse<T>(path: &Path, parser: impl FnOnce(Vec<u8>) -> bayt_core::Result<T>) -> Result<T> {
    tracing::debug!("loading {}", name(path));
    read(path).map_err(bayt_core::Error::Io).and_then(parser).with_context(|| name(path))
}

/// Prepares to write a model or a shard, before the work of making it.
pub fn create(path: &Path, inputs: &[impl AsRef<Path>], shard: bool) -> Result<Output> {
    ensure!(
        !(is_stdout(path) && io::stdout().is_terminal()),
        "a model is not text, so it is not written to a terminal; give -o a file's name"
    );
    let output = Output::create(path, inputs)?;
    overwrite::check(path, if shard { Kind::Shard } else { Kind::Model }).map(|()| output)
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if !is_stdin(path) {
        return fs::read(path);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}
