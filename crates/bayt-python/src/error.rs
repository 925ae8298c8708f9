//! bayt's errors as Python's exceptions.

use std::io;

use bayt_core::SettingError;
use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

/// A result that `?` can make from any error here, and that PyO3 can raise.
pub type Result<T> = std::result::Result<T, Exception>;

/// An exception to raise. Making one does not need the GIL.
pub struct Exception(PyErr);

impl Exception {
    /// A `ValueError`.
    pub fn value(message: impl ToString) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }
}

impl From<bayt_core::Error> for Exception {
    fn from(error: bayt_core::Error) -> Self {
        match error {
            // The kind chooses the subclass of `OSError`.
            bayt_core::Error::Io(ref cause) => {
                Self(io::Error::new(cause.kind(), error.to_string()).into())
            }
            bayt_core::Error::Setting(setting) => setting.into(),
            // scikit-learn's wording, which its tools look for.
            bayt_core::Error::OneLabel(_) => Self::value(format!(
                "only one class: {error}; to test one suspect, give fit texts by other people as \
                 others="
            )),
            _ => Self::value(error),
        }
    }
}

impl From<SettingError> for Exception {
    fn from(setting: SettingError) -> Self {
        let parameter = if setting.name == "counting" { "count" } else { setting.name };
        Self::value(format!("{parameter} {}", setting.problem))
    }
}

impl From<bayt_eval::Error> for Exception {
    fn from(error: bayt_eval::Error) -> Self {
        match error {
            bayt_eval::Error::Model(cause) => cause.into(),
            _ => Self::value(error),
        }
    }
}

impl From<PyErr> for Exception {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Exception> for PyErr {
    fn from(exception: Exception) -> Self {
        exception.0
    }
}
