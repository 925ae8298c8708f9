//! Where a row came from.

use std::{fmt, sync::Arc};

/// Where a row came from, shown as `train.csv:214` or, for a whole file, `novels/Austen_Emma.txt`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub(crate) file: Arc<str>,
    pub(crate) line: Option<u64>,
}

/// The files that some rows came from.
#[derive(Debug)]
pub(crate) struct Files {
    pub shared: Arc<str>,
    /// Each row's own file, where the rows are whole files. Otherwise it is empty.
    pub own: Vec<Arc<str>>,
}

impl Files {
    pub fn origin(&self, row: usize, line: u64) -> Origin {
        match self.own.get(row) {
            Some(file) => Origin { file: Arc::clone(file), line: None },
            None => Origin { file: Arc::clone(&self.shared), line: Some(line) },
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}
