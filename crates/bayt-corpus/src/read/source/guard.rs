//! Turns the failures of other crates' parsers, panics included, into errors.

use std::{
    cell::Cell,
    fmt::Display,
    panic::{self, AssertUnwindSafe},
};

use crate::ErrorKind;

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is in a parser whose panic would come back as an [`Error`](crate::Error).
/// A program's panic hook may ask, and then print nothing.
pub fn panic_is_caught() -> bool {
    GUARDED.get()
}

/// Runs a parser that may panic on damaged input. Its state is not used after a failure.
pub(super) fn guarded<T, E: Display>(
    format: &'static str,
    parse: impl FnOnce() -> Result<T, E>,
) -> Result<T, ErrorKind> {
    let outer = GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(parse));
    GUARDED.set(outer);
    let cause = match outcome {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => {
            error.to_string().lines().next().unwrap_or_default().chars().take(200).collect()
        }
        Err(_) => "it is damaged, or holds a type of data that is not supported".to_owned(),
    };
    Err(ErrorKind::damaged(format, cause))
}
