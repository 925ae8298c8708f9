//! Naming a `classic` model's label from sums of half the precision, which read half the memory.
//!
//! Rounding moves such a sum by no more than a known amount. A label that leads by over twice that
//! is the one that the exact sums would give, and any closer call is left to them.

use multiversion::multiversion;

use super::exact::{Weights, add_rows, fetch_dense};
use crate::aligned::Aligned;
use crate::format::table::Rows;

/// The terms of each label's score, rounded. Each list is as long as a dense row.
pub(super) struct Rough {
    dense: Aligned<f32>,
    base: Vec<f32>,
    per_known: Vec<f32>,
    /// The most that a score starts from, and that one feature can move it by.
    largest_base: f32,
    largest_step: f32,
}

impl Rough {
    pub fn new(weights: &Weights, base: &[f64], per_known: &[f64]) -> Self {
        let largest = |values: &[f64]| values.iter().fold(0.0, |most, own| own.abs().max(most));
        let rounded = |values: &[f64], padding| {
            let values = values.iter().map(|&value| value as f32).chain(std::iter::repeat(padding));
            Vec::from_iter(values.take(weights.stride()))
        };
        let mut dense = Aligned::zeroed(weights.dense().len());
        dense.iter_mut().zip(weights.dense()).for_each(|(own, &exact)| *own = exact as f32);
        Self {
            dense,
            base: rounded(base, f32::NEG_INFINITY),
            per_known: rounded(per_known, 0.0),
            largest_base: largest(base) as f32,
            largest_step: (largest(per_known) + weights.largest()) as f32,
        }
    }

    /// Starts loading the rows that were found.
    #[inline(always)]
    pub fn fetch(&self, weights: &Weights, rows: &Rows) {
        fetch_dense(weights, &self.dense, rows);
    }

    /// The best label for the rows that were found, unless it is too close to call.
    #[inline(always)]
    pub fn label(&self, weights: &Weights, rows: &Rows, scores: &mut Vec<f32>) -> Option<usize> {
        scores.resize(self.base.len(), 0.0);
        label(self, weights, rows, scores)
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn label(rough: &Rough, weights: &Weights, rows: &Rows, scores: &mut [f32]) -> Option<usize> {
    let known = (rows.values.len() + rows.lists.len()) as f32;
    for ((score, base), each) in scores.iter_mut().zip(&rough.base).zip(&rough.per_known) {
        *score = base + known * each;
    }
    add_rows(weights, &rough.dense, |weight| weight as f32, rows, scores);
    // Each term is rounded and then added, and each of those errs by half an epsilon of the most
    // that the sum can reach.
    let error = (known + 4.0) * f32::EPSILON * (rough.largest_base + known * rough.largest_step);

    // With the lower bits of the negative ones turned over, floats are in the order of their bits,
    // which can be compared several at a time.
    let turn = |bits: i32| bits ^ (bits >> 31 & i32::MAX);
    let top =
        scores.iter().map(|score| turn(score.to_bits().cast_signed())).fold(i32::MIN, i32::max);
    let least = f32::from_bits(turn(top).cast_unsigned()) - 2.0 * error;
    let (mut n_close, mut places) = (0_u32, 0);
    for (&score, at) in scores.iter().zip(0_u32..) {
        n_close += u32::from(score >= least);
        places |= if score >= least { at } else { 0 };
    }
    (n_close == 1).then_some(places as usize)
}
