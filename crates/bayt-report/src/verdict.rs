//! What a verdict's probability means, in the same words wherever a person reads one.

use bayt_core::Model;

use crate::format::{chance, count};

/// A probability with what it takes for granted, as in "99.0% if it is one of these 3".
pub fn sureness(model: &Model, probability: f64) -> String {
    format!("{} if it is one of these {}", chance(probability), count(model.labels().len() as u64))
}
