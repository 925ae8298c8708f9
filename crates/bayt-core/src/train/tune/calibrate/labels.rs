//! What calibration is told.

use crate::format::Label;
use crate::predict::NonePlace;
use crate::settings::Priors;

/// How much each label has.
pub(crate) struct Labels<'a> {
    pub priors: &'a Priors,
    /// The labels that the model shows, and the place of `(none)` among them if it has others.
    pub shown: &'a [Label],
    pub place_of_none: Option<NonePlace>,
    /// Each candidate's rows, and its works as they were given.
    pub n_rows: Vec<f64>,
    pub n_given: Vec<f64>,
    /// For the candidates and then the others: their works, once copies count as one.
    pub n_works: &'a [f64],
    /// Whether only parts of its one work could be held out.
    pub untested: &'a [bool],
    /// Whether it is of another edition than most, and so was only tested on works of that edition.
    pub other_edition: Vec<bool>,
    /// A fold holds out one work in so many.
    pub n_parts: usize,
    /// From 0 to 1: how far the rows are short ones, from so many works that their number and
    /// their length are habits of genre.
    pub many_small_works: f64,
}

impl Labels<'_> {
    /// A value for each label that is shown, from one for each candidate and one for `(none)`.
    pub fn with_none<T>(&self, candidates: impl IntoIterator<Item = T>, none: T) -> Vec<T> {
        let mut values = Vec::from_iter(candidates.into_iter().take(self.n_rows.len()));
        if let Some(NonePlace(place)) = self.place_of_none {
            values.insert(place, none);
        }
        values
    }

    /// The place among the labels that are shown of each candidate.
    pub fn place(&self, candidate: usize) -> usize {
        self.place_of_none.map_or(candidate, |none| none.of_candidate(candidate))
    }
}
