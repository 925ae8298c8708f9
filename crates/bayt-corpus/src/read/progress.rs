//! How far a reader has come.

use std::{
    io::{self, Read},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

/// A live view of how much of an input has been read.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counts>);

#[derive(Debug, Default)]
struct Counts {
    read: AtomicU64,
    total: OnceLock<u64>,
}

impl Progress {
    /// The bytes read so far, as they are stored: compressed, for a gzipped file.
    pub fn bytes_read(&self) -> u64 {
        self.0.read.load(Relaxed)
    }

    /// The size of the input, which a pipe does not have.
    pub fn total_bytes(&self) -> Option<u64> {
        self.0.total.get().copied()
    }

    pub(super) fn set_total(&self, bytes: u64) {
        self.0.total.get_or_init(|| bytes);
    }

    /// For formats that are not read from first byte to last.
    pub(super) fn set_share(&self, done: usize, of: usize) {
        let share = done as f64 / of.max(1) as f64;
        self.0.read.store((share * self.total_bytes().unwrap_or(0) as f64) as u64, Relaxed);
    }

    /// Counts the bytes that pass through `stream`.
    pub(super) fn follow<R: Read>(&self, stream: R) -> Followed<R> {
        Followed { stream, progress: self.clone() }
    }
}

pub(super) struct Followed<R> {
    stream: R,
    progress: Progress,
}

impl<R: Read> Read for Followed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.read(buffer)?;
        self.progress.0.read.fetch_add(read as u64, Relaxed);
        Ok(read)
    }
}
