//! The native half of the Python package: columns in, bayt's results out.
//!
//! It holds no logic that the command would need too. It knows labels only by their names, in the
//! model's order; `python/bayt` gives them back their types and scikit-learn's order.

mod arrow;
mod batch;
mod cluster;
mod column;
mod error;
mod learned;
mod model;
mod objects;
mod settings;
mod texts;
mod threads;

/// Private to the `bayt` package.
#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::{cluster::cluster, column::Column, model::Model};

    #[pymodule_export]
    const NONE: &str = bayt_core::NONE;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
