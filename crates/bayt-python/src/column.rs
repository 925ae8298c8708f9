//! Strings that Python owns, readable without the GIL.

use foldhash::{HashMap, HashSet};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::arrow::{self, Chunk};
use crate::error::{Exception, Result};
use crate::objects::Objects;

/// A column of strings, from Python objects or borrowed from Arrow.
#[pyclass(frozen, module = "bayt._native")]
pub struct Column {
    /// What errors call it, such as "texts".
    name: String,
    cells: Cells,
}

enum Cells {
    Objects(Objects),
    Arrow(Vec<Chunk>),
    /// The different strings, and the place among them of each row's.
    Names(Vec<String>, Vec<usize>),
}

#[pymethods]
impl Column {
    /// Takes the items of a list, on at most this many threads, or any number if 0.
    #[new]
    #[pyo3(signature = (items, name, threads = 1))]
    pub fn new(items: &Bound<'_, PyList>, name: String, threads: usize) -> Result<Self> {
        let strings = Objects::new(items, threads == 1, |row, why| refuse(&name, row, why))?;
        Ok(Self { name, cells: Cells::Objects(strings) })
    }

    /// Takes the items of a list in which few differ, if all are strings. It reads each only once.
    #[staticmethod]
    fn from_names(items: &Bound<'_, PyList>, name: String) -> Option<Self> {
        let (mut names, mut known) = (Vec::new(), HashMap::<String, usize>::default());
        let mut places = Vec::with_capacity(items.len());
        for item in items {
            let string = item.cast::<PyString>().ok()?.to_str().ok()?;
            places.push(known.get(string).copied().unwrap_or_else(|| {
                known.insert(string.to_owned(), names.len());
                names.push(string.to_owned());
                names.len() - 1
            }));
        }
        Some(Self { name, cells: Cells::Names(names, places) })
    }

    /// Borrows an Arrow array or stream, if it holds plain strings.
    #[staticmethod]
    fn from_arrow(column: &Bound<'_, PyAny>, name: String) -> Result<Option<Self>> {
        Ok(arrow::import(column)?.map(|chunks| Self { name, cells: Cells::Arrow(chunks) }))
    }

    /// The different strings, in no set order.
    fn distinct(&self, py: Python<'_>) -> Result<Vec<&str>> {
        if let Cells::Names(names, _) = &self.cells {
            return Ok(names.iter().map(String::as_str).collect());
        }
        py.detach(|| {
            let mut distinct = HashSet::default();
            self.strings(None)?.into_iter().for_each(|string| _ = distinct.insert(string));
            Ok(Vec::from_iter(distinct))
        })
    }
}

impl Column {
    /// The strings. A null becomes `null` or, without that, an error.
    pub fn strings(&self, null: Option<&'static str>) -> Result<Vec<&str>> {
        let chunks = match &self.cells {
            Cells::Objects(strings) => return Ok(strings.strings()),
            Cells::Names(names, places) => {
                return Ok(places.iter().map(|&at| &*names[at]).collect());
            }
            Cells::Arrow(chunks) => chunks,
        };
        let mut strings = Vec::new();
        for chunk in chunks {
            chunk.try_each(|cell| {
                let string = match cell {
                    Some(bytes) => simdutf8::basic::from_utf8(bytes).or(Err("is not UTF-8")),
                    None => null.ok_or("is missing (None or NaN)"),
                };
                strings.push(string.map_err(|problem| refuse(&self.name, strings.len(), problem))?);
                Ok(())
            })?;
        }
        Ok(strings)
    }
}

pub fn refuse(column: &str, row: usize, problem: &str) -> Exception {
    Exception::value(format!("row {row} of the {column} {problem}"))
}
