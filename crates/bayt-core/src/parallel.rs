//! The one place that knows whether there are threads.
//!
//! Callers cut their work into pieces that do not depend on the number of threads and get the
//! results back in order, which is why a model's bytes do not depend on it either.

/// Runs both, side by side if there are threads.
pub(crate) fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "threads")]
    return rayon::join(a, b);
    #[cfg(not(feature = "threads"))]
    (a(), b())
}

/// The number of the thread that is running this.
pub(crate) fn thread() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_thread_index().unwrap_or(0);
    #[cfg(not(feature = "threads"))]
    0
}

/// Applies `f` to every item and returns the results in the items' order.
pub(crate) fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    f: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    #[cfg(feature = "threads")]
    let items = {
        use rayon::prelude::*;
        // Items are few and uneven, so any that waits must be free for an idle thread to take.
        Vec::from_iter(items).into_par_iter().with_max_len(1)
    };
    #[cfg(feature = "threads")]
    use rayon::iter::ParallelIterator;
    #[cfg(not(feature = "threads"))]
    let items = items.into_iter();
    items.map(f).collect()
}

/// As [`map`], where `f` can fail.
pub(crate) fn try_map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    f: impl Fn(T) -> crate::Result<R> + Send + Sync,
) -> crate::Result<Vec<R>> {
    map(items, f).into_iter().collect()
}
