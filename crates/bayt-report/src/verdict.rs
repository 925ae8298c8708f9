//! What a verdict's probability means, in the same words wherever a person reads one.

use bayt_core::Model;

use crate::format::{chance, count};

/// Explains a verdict that is as sure as its model ever gets.
pub const CEILING: &str = "A probability here is at the model's ceiling: with so few works to test \
    itself on, it is never surer, however strong the evidence.";

/// A probability with what it takes for granted, as in "99.0% if it is one of these 3".
pub fn sureness(model: &Model, probability: f64) -> String {
    let (sure, n_labels) = (chance(probability), count(model.labels().len() as u64));
    if model.has_others() { sure } else { format!("{sure} if it is one of these {n_labels}") }
}

/// How many times the likelier side of a ratio exceeds the other, given the ratio's logarithm.
pub fn ratio(log_ratio: f64) -> String {
    match log_ratio.abs().exp() {
        times @ ..9.95 => format!("{times:.1}"),
        times @ ..1e6 => count(times.round() as u64),
        _ => "over 1,000,000".into(),
    }
}
