//! Long jobs, run without the GIL and stopped by Ctrl-C.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Exception, Result};

/// How long a signal can go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);

/// Runs `job` on this many threads, or one for each core if 0, while the caller watches for
/// signals. If a signal's handler raises, the job's flag is set, and it should soon return.
pub fn run<T: Send>(
    py: Python<'_>,
    threads: usize,
    job: impl FnOnce(&Arc<AtomicBool>) -> Result<T> + Send,
) -> Result<T> {
    let (pool, stop) = (pool(py, threads)?, &Arc::new(AtomicBool::new(false)));
    py.detach(|| {
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(job(stop))));
            loop {
                match receiver.recv_timeout(PATIENCE) {
                    Ok(result) => return result,
                    // The scope raises the job's panic in place of this.
                    Err(RecvTimeoutError::Disconnected) => return Err(Exception::value("panic")),
                    Err(RecvTimeoutError::Timeout) => {}
                }
                if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                    stop.store(true, Ordering::Relaxed);
                    return Err(raised.into());
                }
            }
        })
    })
}

/// This process's pool of that size. A forked child inherits pools but not their threads, so
/// rayon's global one would hang there. The GIL keeps a fork from finding the lock taken.
fn pool(_gil: Python<'_>, threads: usize) -> PyResult<&'static ThreadPool> {
    static POOLS: Mutex<Vec<((u32, usize), &ThreadPool)>> = Mutex::new(Vec::new());
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (std::process::id(), threads);
    if let Some(&(_, pool)) = pools.iter().find(|(known, _)| *known == key) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
    let pool = &*Box::leak(Box::new(pool));
    pools.push((key, pool));
    Ok(pool)
}
