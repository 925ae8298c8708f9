//! Strings that Python owns, readable without the GIL.

use foldhash::HashSet;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyString;

use crate::arrow::{self, Chunk};
use crate::error::{Exception, Result};

/// A column of strings, borrowed from Python objects or from Arrow.
#[pyclass(frozen, module = "bayt._native")]
pub struct Column {
    /// What errors call it, such as "texts".
    name: PyBackedStr,
    cells: Cells,
}

enum Cells {
    Objects(Vec<PyBackedStr>),
    Arrow(Vec<Chunk>),
}

#[pymethods]
impl Column {
    /// Borrows the items of an iterable.
    #[new]
    fn new(items: &Bound<'_, PyAny>, name: PyBackedStr) -> Result<Self> {
        let mut strings = Vec::new();
        for (row, item) in items.try_iter()?.enumerate() {
            let item = item?;
            let Ok(string) = item.cast::<PyString>() else {
                return Err(refuse(
                    &name,
                    row,
                    &format!("is {:.60}, not a string", item.repr()?.to_string()),
                ));
            };
            let string = PyBackedStr::try_from(string.clone());
            strings.push(string.map_err(|_| refuse(&name, row, "holds a lone surrogate"))?);
        }
        Ok(Self { name, cells: Cells::Objects(strings) })
    }

    /// Borrows an Arrow array or stream, if it holds plain strings.
    #[staticmethod]
    fn from_arrow(column: &Bound<'_, PyAny>, name: PyBackedStr) -> Result<Option<Self>> {
        Ok(arrow::import(column)?.map(|chunks| Self { name, cells: Cells::Arrow(chunks) }))
    }

    /// The different strings, in no set order.
    fn distinct(&self, py: Python<'_>) -> Result<Vec<&str>> {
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
            Cells::Objects(strings) => return Ok(strings.iter().map(|string| &**string).collect()),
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

fn refuse(column: &str, row: usize, problem: &str) -> Exception {
    Exception::value(format!("row {row} of the {column} {problem}"))
}
