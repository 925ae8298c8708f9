//! The texts to learn from or to score, a step at a time.
//!
//! A list has to be copied to be read without the GIL. Copying a long one in steps keeps that copy
//! in the processor's cache, and lets it go on while the last step is worked on.

use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::column::Column;
use crate::error::{Exception, Result};
use crate::objects::Objects;

const STEP_ROWS: usize = 1 << 14;

/// What Python passes.
#[derive(FromPyObject)]
pub enum Source {
    Column(Py<Column>),
    List(Py<PyList>),
}

/// A source, opened.
pub enum Texts<'a> {
    Whole(Vec<&'a str>),
    Long(&'a Py<PyList>, usize),
}

impl Source {
    /// A short list is copied at once, on at most this many threads.
    pub fn open(&mut self, py: Python<'_>, threads: usize) -> Result<Texts<'_>> {
        if let Self::List(list) = self
            && list.bind(py).len() <= STEP_ROWS
        {
            *self =
                Self::Column(Py::new(py, Column::new(list.bind(py), "texts".into(), threads)?)?);
        }
        Ok(match self {
            Self::Column(column) => Texts::Whole(py.detach(|| column.get().strings(None))?),
            Self::List(list) => Texts::Long(list, list.bind(py).len()),
        })
    }
}

impl Texts<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Whole(texts) => texts.len(),
            Self::Long(_, n_rows) => *n_rows,
        }
    }

    /// Visits each step, with the number of its first row. Call it without the GIL.
    pub fn each_step(
        &self,
        mut visit: impl FnMut(usize, &[&str]) -> Result<()> + Send,
    ) -> Result<()> {
        let (list, n_rows) = match *self {
            Self::Whole(ref texts) => return visit(0, texts),
            Self::Long(list, n_rows) => (list, n_rows),
        };
        let copy = |first: usize| {
            Python::attach(|py| {
                let list = list.bind(py);
                if list.len() != n_rows {
                    return Err(Exception::value("the list of texts changed while it was read"));
                }
                let refuse = |row, why: &str| crate::column::refuse("texts", first + row, why);
                Objects::new(&list.get_slice(first, first + STEP_ROWS), true, refuse)
            })
        };
        let mut step = copy(0)?;
        for first in (0..n_rows).step_by(STEP_ROWS) {
            let (visited, next) =
                rayon::join(|| visit(first, &step.strings()), || copy(first + STEP_ROWS));
            step = visited.and(next)?;
        }
        Ok(())
    }
}
