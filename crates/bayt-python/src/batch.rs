//! Scoring a column into an array that Python owns.

use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::Result;
use crate::texts::Texts;
use crate::threads;

/// How much of a result is made before it is copied into the array.
const STEP_BYTES: usize = 4 << 20;
/// Fresh memory is dear, and the lists of so few rows are reused.
const STEP_ROWS: usize = 1 << 15;
/// Less text than this is scored sooner than a thread wakes, and `bayt-eval` asks for none.
const FEW_BYTES: usize = 1024;

/// A text that reads as empty once its job is stopped, so that what is left takes no time.
pub struct Text<'a> {
    text: &'a str,
    stop: &'a AtomicBool,
}

impl<'a> Text<'a> {
    pub fn all(texts: &[&'a str], stop: &'a AtomicBool) -> Vec<Self> {
        texts.iter().map(|text| Self { text, stop }).collect()
    }
}

impl AsRef<str> for Text<'_> {
    fn as_ref(&self) -> &str {
        if self.stop.load(Ordering::Relaxed) { "" } else { self.text }
    }
}

/// A number that NumPy can read from eight bytes.
pub trait Number: Copy {
    fn bytes(self) -> [u8; 8];
}

impl Number for f64 {
    fn bytes(self) -> [u8; 8] {
        self.to_ne_bytes()
    }
}

impl Number for usize {
    fn bytes(self) -> [u8; 8] {
        (self as u64).to_ne_bytes()
    }
}

/// The `width` numbers that `score` gives for each text. Python allocates them, so that too
/// large a result is a `MemoryError`.
///
/// `warm` says that the model has been laid out, which takes threads however few the texts are.
pub fn score<'py, T: Number>(
    py: Python<'py>,
    texts: &Texts,
    width: usize,
    threads: usize,
    warm: bool,
    score: impl Fn(&[Text]) -> Result<Vec<T>> + Sync,
) -> Result<Bound<'py, PyByteArray>> {
    let rows = STEP_BYTES.div_ceil(8 * width).min(STEP_ROWS);
    let fill = |out: &mut [u8], stop: &AtomicBool| {
        texts.each_step(|first, texts| {
            let out = out[8 * width * first..].chunks_mut(8 * width * rows);
            for (texts, out) in texts.chunks(rows).zip(out) {
                if stop.load(Ordering::Relaxed) {
                    return Err(bayt_core::Error::Stopped.into());
                }
                write(out, &score(&Text::all(texts, stop))?);
            }
            Ok(())
        })
    };
    let few = matches!(texts, Texts::Whole(texts)
        if texts.len() < FEW_BYTES && texts.iter().map(|t| 1 + t.len()).sum::<usize>() < FEW_BYTES);
    Ok(PyByteArray::new_with(py, 8 * width * texts.len(), |out| {
        Ok(if warm && few {
            py.detach(|| fill(out, &AtomicBool::new(false)))
        } else {
            threads::run(py, threads, |stop| fill(out, stop))
        }?)
    })?)
}

/// The numbers as bytes for `numpy.frombuffer`.
pub fn array<'py>(py: Python<'py>, numbers: &[f64]) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, 8 * numbers.len(), |out| {
        write(out, numbers);
        Ok(())
    })
}

fn write(out: &mut [u8], numbers: &[impl Number]) {
    for (cell, number) in out.as_chunks_mut().0.iter_mut().zip(numbers) {
        *cell = number.bytes();
    }
}
