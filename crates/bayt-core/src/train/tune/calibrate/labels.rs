//! What calibration is told.

use crate::settings::Priors;

/// How much each label has. Lists are in the order of the labels.
pub(crate) struct Labels<'a> {
    pub priors: &'a Priors,
    pub n_rows: Vec<f64>,
    /// Its works as they were given, and once copies count as one.
    pub n_given: Vec<f64>,
    pub n_works: &'a [f64],
    /// Whether only parts of its one work could be held out.
    pub untested: &'a [bool],
    /// A fold holds out one work in so many.
    pub n_parts: usize,
    /// From 0 to 1: how far the rows are short ones, from so many works that their number and
    /// their length are habits of genre.
    pub many_small_works: f64,
}
