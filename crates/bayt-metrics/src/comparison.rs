//! The figures of two classifiers on the same rows.

use crate::Interval;

/// What a [`Comparer`](crate::Comparer) found. Shares are fractions from 0 to 1.
///
/// For agreement, kappa and the table, an abstention is one more answer: two abstentions agree,
/// and an abstention differs from any label.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Comparison {
    /// The rows compared.
    pub rows: u64,
    /// The rows with the same answer from both.
    pub agreed: u64,
    /// The rows with different answers.
    pub differing: u64,
    /// `agreed` over `rows`; `None` without rows.
    pub agreement: Option<f64>,
    /// Cohen's kappa; `None` if both give one and the same answer throughout.
    pub kappa: Option<f64>,
    /// The rows that A left without a label.
    pub abstained_a: u64,
    /// The rows that B left without a label.
    pub abstained_b: u64,
    /// The cells of the label-by-label table that are not 0, sorted by their labels.
    pub table: Vec<LabelPair>,
    /// How the two fare on the rows that have a true label, if any does.
    pub truth: Option<Contest>,
}

/// One cell of the label-by-label table.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct LabelPair {
    /// A's label; `None` is an abstention.
    pub a: Option<String>,
    /// B's label; `None` is an abstention.
    pub b: Option<String>,
    /// The rows with this pair of answers.
    pub rows: u64,
}

/// Two classifiers against the truth. An abstention counts as a wrong answer.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Contest {
    /// The rows that have a true label; at least 1.
    pub rows: u64,
    /// A's figures.
    pub a: Contender,
    /// B's figures.
    pub b: Contender,
    /// The rows that A got right and B did not.
    pub only_a_correct: u64,
    /// The rows that B got right and A did not.
    pub only_b_correct: u64,
    /// A's accuracy minus B's.
    pub difference: f64,
    /// Bonett and Price's 95% interval for the difference.
    pub difference_interval: Interval,
    /// The two-sided p-value of [McNemar's exact test](crate::mcnemar).
    pub p_value: f64,
    /// The more accurate side, if `p_value` is below 0.05.
    pub better: Option<Side>,
}

/// One side's figures in a [`Contest`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Contender {
    /// The rows that it got right.
    pub correct: u64,
    /// The rows that it left without a label.
    pub abstained: u64,
    /// `correct` over all rows of the contest.
    pub accuracy: f64,
    /// Wilson's 95% interval for the accuracy.
    pub accuracy_interval: Interval,
    /// `correct` over the rows that it answered; `None` if it answered none.
    pub answered_accuracy: Option<f64>,
    /// The plain mean of F1 over the labels that are true or that this side gave.
    pub macro_f1: f64,
}

/// One of the two classifiers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
pub enum Side {
    /// The first.
    A,
    /// The second.
    B,
}
