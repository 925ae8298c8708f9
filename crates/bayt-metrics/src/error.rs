//! What can go wrong.

/// Input from which no honest figure can be computed. A refused row is not counted.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The list of labels names one of them twice.
    #[error("the label {0:?} is listed twice")]
    RepeatedLabel(String),
    /// An integer code stands for no label.
    #[error("no label has the code {0}")]
    UnknownCode(u32),
    /// A row does not have one probability for each of the classifier's labels.
    #[error("expected {expected} probabilities, one for each label, but found {found}")]
    ProbabilityCount {
        /// The number of labels that the classifier has.
        expected: usize,
        /// The number of probabilities in the row.
        found: usize,
    },
    /// A probability is NaN or lies outside 0 to 1.
    #[error("{0} is not a probability")]
    NotAProbability(f64),
    /// No row was added.
    #[error("there are no labelled rows to evaluate")]
    NoRows,
}
