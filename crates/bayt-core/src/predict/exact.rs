//! The table of a `classic` model, whose weights are not rounded.

use std::ops::AddAssign;

use multiversion::multiversion;

use crate::aligned::Aligned;
use crate::format::index::{self, ABSENT, Index, OwnedIndex};
use crate::format::table::Rows;
use crate::hints::prefetch;
use crate::text::Key;

/// A table of full-precision weights.
pub(super) struct Weights {
    index: OwnedIndex,
    n_labels: usize,
    /// With α = 0 an unseen pair is impossible. No finite difference can say so, so a second set
    /// of columns counts the features that each label did see.
    unsmoothed: bool,
    /// Whole rows, for the features that many labels saw.
    dense: Aligned<f64>,
    n_dense: usize,
    sparse: Vec<Entry>,
    /// The size of the largest weight.
    largest: f64,
}

#[repr(C, packed(4))]
struct Entry {
    weight: f64,
    column: u16,
    /// How many entries its row has.
    length: u16,
}

/// Marks an index value as a row of `dense`. Otherwise it is an offset into `sparse`.
const DENSE: u32 = 1 << 31;
/// A row is dense from one label in this many.
const DENSE_FROM: usize = 3;
/// The weights in a cache line.
const LINE: usize = 8;

pub(super) struct WeightsBuilder {
    weights: Weights,
    rows: Vec<index::Entry>,
}

impl WeightsBuilder {
    /// There is room for `n_features` with `n_weights` among them. Room that is not used is never
    /// touched, and so costs nothing.
    pub fn new(n_labels: usize, unsmoothed: bool, n_features: usize, n_weights: usize) -> Self {
        let ((index, dense), sparse) = (Default::default(), Vec::with_capacity(n_weights));
        let mut weights =
            Weights { index, n_labels, unsmoothed, dense, n_dense: 0, sparse, largest: 0.0 };
        let most_dense = n_features.min(n_weights / n_labels.div_ceil(DENSE_FROM));
        weights.dense = Aligned::zeroed(most_dense * weights.stride());
        Self { weights, rows: Vec::with_capacity(n_features) }
    }

    /// Adds a feature's (label, weight) pairs. Keys must come in order.
    pub fn push(&mut self, key: Key, row: impl ExactSizeIterator<Item = (usize, f64)>) {
        let start = self.weights.n_dense * self.weights.stride();
        let Weights { n_labels, unsmoothed, dense, n_dense, sparse, largest, .. } =
            &mut self.weights;
        let is_dense = row.len() * DENSE_FROM >= *n_labels;
        let length = row.len() as u16 * (1 + u16::from(*unsmoothed));
        let value = if is_dense { DENSE | *n_dense as u32 } else { sparse.len() as u32 };
        // A feature that more labels saw is asked for more often.
        self.rows.push(index::Entry { key, value, rank: row.len().try_into().unwrap_or(u8::MAX) });
        *n_dense += usize::from(is_dense);
        let mut put = |column: usize, weight| match is_dense {
            true => dense[start + column] = weight,
            false => sparse.push(Entry { weight, column: column as u16, length }),
        };
        for (label, weight) in row {
            put(label, weight);
            *largest = if weight.abs() > *largest { weight.abs() } else { *largest };
            if *unsmoothed {
                put(*n_labels + label, 1.0);
            }
        }
    }

    pub fn finish(self) -> Weights {
        Weights { index: OwnedIndex::new(self.rows.len(), self.rows), ..self.weights }
    }
}

impl Weights {
    pub fn width(&self) -> usize {
        self.n_labels * (1 + usize::from(self.unsmoothed))
    }

    /// The length of a dense row: whole cache lines, unless it is shorter than one.
    pub fn stride(&self) -> usize {
        if self.width() < LINE { self.width() } else { self.width().next_multiple_of(LINE) }
    }

    pub fn dense(&self) -> &[f64] {
        &self.dense[..self.n_dense * self.stride()]
    }

    pub fn largest(&self) -> f64 {
        self.largest
    }

    /// Whether a label's sum is no more than the sum of its column.
    pub fn is_smoothed(&self) -> bool {
        !self.unsmoothed
    }

    #[inline(always)]
    pub fn index(&self) -> Index<'_> {
        self.index.view()
    }

    /// Sets the `values` of `rows` to the sparse rows of `keys`, and their `lists` to the dense ones.
    /// Returns how many of the keys are known.
    #[inline(always)]
    pub fn find(&self, keys: &[Key], rows: &mut Rows) -> usize {
        find_rows(self, keys, rows)
    }

    /// Starts loading the rows that were found.
    #[inline(always)]
    pub fn fetch(&self, rows: &Rows) {
        fetch_dense(self, &self.dense, rows);
    }

    /// Adds each column's total over those rows to `sums`.
    #[inline(always)]
    pub fn add(&self, rows: &mut Rows, sums: &mut [f64]) {
        add_exactly(self, rows, sums);
    }

    /// Leaves one sum for each label: −∞ where α = 0 and it has not seen every known feature.
    #[inline]
    pub fn rule_out(&self, known: usize, sums: &mut Vec<f64>) {
        let (scores, seen) = sums.split_at_mut(self.n_labels);
        for (score, _) in scores.iter_mut().zip(seen).filter(|(_, n)| **n < known as f64) {
            *score = f64::NEG_INFINITY;
        }
        sums.truncate(self.n_labels);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn find_rows(weights: &Weights, keys: &[Key], rows: &mut Rows) -> usize {
    let (index, Rows { values, lists, .. }) = (weights.index.view(), rows);
    values.resize(keys.len(), 0);
    lists.resize(keys.len(), 0);
    // Sorting the rows by kind, with no branch, lets each later loop do one thing.
    let (mut n_sparse, mut n_dense) = (0, 0);
    for &key in keys {
        let row = index.get(key);
        (values[n_sparse], lists[n_dense]) = (row, row & !DENSE);
        n_sparse += usize::from(row < DENSE);
        n_dense += usize::from((DENSE..ABSENT).contains(&row));
    }
    values.truncate(n_sparse);
    lists.truncate(n_dense);
    for &row in &*values {
        [0, 5].into_iter().for_each(|entry| prefetch(&weights.sparse, row as usize + entry));
    }
    n_sparse + n_dense
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn add_exactly(weights: &Weights, rows: &Rows, sums: &mut [f64]) {
    add_rows(weights, &weights.dense, |weight| weight, rows, sums);
}

/// Adds the rows that were found at any precision, given the `dense` ones at that precision.
#[inline(always)]
pub(super) fn add_rows<T: Copy + Default + AddAssign>(
    weights: &Weights,
    dense: &[T],
    round: impl Fn(f64) -> T,
    Rows { values: sparse_rows, lists: dense_rows, .. }: &Rows,
    sums: &mut [T],
) {
    let (sparse, stride) = (&weights.sparse, weights.stride());
    let starts = |first: usize| dense_rows.iter().map(move |&row| row as usize * stride + first);
    let mut first = 0;
    while first < sums.len() {
        first += match stride - first {
            ..2 => add_dense::<T, 1>(dense, starts(first), &mut sums[first..]),
            2..LINE => add_dense::<T, 2>(dense, starts(first), &mut sums[first..]),
            LINE..32 => add_dense::<T, LINE>(dense, starts(first), &mut sums[first..]),
            40 => add_dense::<T, 40>(dense, starts(first), &mut sums[first..]),
            _ => add_dense::<T, 32>(dense, starts(first), &mut sums[first..]),
        };
    }
    for &row in sparse_rows {
        let entries = &sparse[row as usize..];
        for entry in &entries[..entries[0].length as usize] {
            sums[entry.column as usize] += round(entry.weight);
        }
    }
}

/// Starts loading the dense rows that were found, of any precision.
#[inline(always)]
pub(super) fn fetch_dense<T>(weights: &Weights, dense: &[T], rows: &Rows) {
    let (stride, line) = (weights.stride(), LINE * size_of::<f64>() / size_of::<T>());
    for first in (0..stride.min(16 * line)).step_by(line) {
        rows.lists.iter().for_each(|&row| prefetch(dense, row as usize * stride + first));
    }
}

/// Adds the `N` weights from each start on. The totals stay in registers while the rows pass by.
#[inline(always)]
fn add_dense<T: Copy + Default + AddAssign, const N: usize>(
    dense: &[T],
    starts: impl Iterator<Item = usize>,
    sums: &mut [T],
) -> usize {
    let mut totals = [T::default(); N];
    for start in starts {
        totals
            .iter_mut()
            .zip(&dense[start..start + N])
            .for_each(|(total, &weight)| *total += weight);
    }
    sums.iter_mut().zip(totals).for_each(|(sum, total)| *sum += total);
    N
}
