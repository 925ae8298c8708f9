//! Reads a pipe on a thread of its own, to tell what has arrived from what would be waited for.

use std::{
    io::{self, Read},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{Receiver, RecvTimeoutError, sync_channel},
    },
    thread,
    time::Duration,
};

use super::{Stream, text::READ_BYTES};

/// Enough for a few blocks, so that a fast writer still fills whole ones.
const QUEUED_READS: usize = 64;

pub(super) struct Pump {
    reads: Receiver<io::Result<Vec<u8>>>,
    queued: Arc<AtomicUsize>,
}

impl Pump {
    /// The thread ends with the stream, or on its first read after the pump is dropped.
    pub fn start(mut stream: Stream) -> io::Result<Self> {
        let (sender, reads) = sync_channel(QUEUED_READS);
        let queued = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&queued);
        thread::Builder::new().name("pipe".into()).spawn(move || {
            let mut buffer = vec![0; READ_BYTES];
            loop {
                let read = match stream.read(&mut buffer) {
                    Ok(0) => break,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    read => read.map(|length| buffer[..length].to_vec()),
                };
                count.fetch_add(read.as_ref().map_or(0, Vec::len), Relaxed);
                if sender.send(read).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self { reads, queued })
    }

    /// The bytes that can be had without waiting.
    pub fn queued(&self) -> usize {
        self.queued.load(Relaxed)
    }

    /// The next bytes, which are empty at the end, or `None` if `patience` runs out first.
    pub fn next(&self, patience: Duration) -> io::Result<Option<Vec<u8>>> {
        let bytes = match self.reads.recv_timeout(patience) {
            Ok(read) => read?,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => Vec::new(),
        };
        self.queued.fetch_sub(bytes.len(), Relaxed);
        Ok(Some(bytes))
    }
}
