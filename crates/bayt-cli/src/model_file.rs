//! Model files in and out. This is the crate's only `unsafe`.

use std::{
    fs::File,
    io::{self, IsTerminal, Read},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use bayt_core::Model;
use bayt_corpus::{Output, is_stdin, is_stdout};
use memmap2::{Mmap, MmapOptions};

use crate::input::name;

/// The bytes of a model file or a shard.
pub enum Bytes {
    /// A plain file, used in place.
    Mapped(Mmap),
    /// What came through a pipe.
    Read(Vec<u8>),
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Read(bytes) => bytes,
        }
    }
}

/// Loads a model.
pub fn load(path: &Path) -> Result<Model> {
    parse(path, Model::from_bytes)
}

/// Gives a file's bytes to `parser`, and names the file in any error.
pub fn parse<T>(path: &Path, parser: impl FnOnce(Bytes) -> bayt_core::Result<T>) -> Result<T> {
    tracing::debug!("loading {}", name(path));
    read(path).map_err(bayt_core::Error::Io).and_then(parser).with_context(|| name(path))
}

/// Prepares to write a model, before the work of making it.
pub fn create(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Output> {
    ensure!(
        !(is_stdout(path) && io::stdout().is_terminal()),
        "a model is not text, so it is not written to a terminal; give -o a file's name"
    );
    Ok(Output::create(path, inputs)?)
}

fn read(path: &Path) -> io::Result<Bytes> {
    if is_stdin(path) {
        return read_stream(io::stdin());
    }
    let file = File::open(path)?;
    if file.metadata()?.is_file() { map(&file).map(Bytes::Mapped) } else { read_stream(file) }
}

fn read_stream(mut stream: impl Read) -> io::Result<Bytes> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    Ok(Bytes::Read(bytes))
}

#[expect(unsafe_code, reason = "copying a large model takes longer than labelling a line with it")]
fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the map is read-only, and sound while nobody rewrites the file in place. bayt
    // replaces a model by renaming a new file over it, which leaves the mapped one as it was.
    unsafe { MmapOptions::new().populate().map(file) }
}
