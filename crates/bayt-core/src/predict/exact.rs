//! The table of a `classic` model, whose weights are not rounded.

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
    sparse: Vec<Entry>,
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
    n_dense: usize,
    rows: Vec<index::Entry>,
}

impl WeightsBuilder {
    /// There is room for `n_features` with `n_weights` among them. Room that is not used is never
    /// touched, and so costs nothing.
    pub fn new(n_labels: usize, unsmoothed: bool, n_features: usize, n_weights: usize) -> Self {
        let ((index, dense), sparse) = (Default::default(), Vec::with_capacity(n_weights));
        let mut weights = Weights { index, n_labels, unsmoothed, dense, sparse };
        let most_dense = n_features.min(n_weights / n_labels.div_ceil(DENSE_FROM));
        weights.dense = Aligned::zeroed(most_dense * weights.stride());
        Self { weights, n_dense: 0, rows: Vec::with_capacity(n_features) }
    }

    /// Adds a feature's (label, weight) pairs. Keys must come in order.
    pub fn push(&mut self, key: Key, row: impl ExactSizeIterator<Item = (usize, f64)>) {
        let start = self.n_dense * self.weights.stride();
        let Weights { n_labels, unsmoothed, dense, sparse, .. } = &mut self.weights;
        let is_dense = row.len() * DENSE_FROM >= *n_labels;
        let length = row.len() as u16 * (1 + u16::from(*unsmoothed));
        let value = if is_dense { DENSE | self.n_dense as u32 } else { sparse.len() as u32 };
        // A feature that more labels saw is asked for more often.
        self.rows.push(index::Entry { key, value, rank: row.len().try_into().unwrap_or(u8::MAX) });
        self.n_dense += usize::from(is_dense);
        let mut put = |column: usize, weight| match is_dense {
            true => dense[start + column] = weight,
            false => sparse.push(Entry { weight, column: column as u16, length }),
        };
        for (label, weight) in row {
            put(label, weight);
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
    fn stride(&self) -> usize {
        if self.width() < LINE { self.width() } else { self.width().next_multiple_of(LINE) }
    }

    #[inline(always)]
    pub fn index(&self) -> Index<'_> {
        self.index.view()
    }

    /// Finds the rows of `keys` and starts loading them. Returns how many of the keys are known.
    #[inline(always)]
    pub fn find(&self, keys: &[Key], rows: &mut Rows) -> usize {
        find_rows(self, keys, rows)
    }

    /// Adds each column's total over those rows to `sums`.
    #[inline(always)]
    pub fn add(&self, rows: &mut Rows, sums: &mut [f64]) {
        add_rows(self, rows, sums);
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
    let (index, stride, Rows { values, lists, .. }) =
        (weights.index.view(), weights.stride(), rows);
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
    for &row in &*lists {
        let lines = (0..stride.min(16 * LINE)).step_by(LINE);
        lines.for_each(|first| prefetch(&weights.dense, row as usize * stride + first));
    }
    n_sparse + n_dense
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn add_rows(weights: &Weights, rows: &mut Rows, sums: &mut [f64]) {
    let Rows { values: sparse_rows, lists: dense_rows, .. } = &*rows;
    let (dense, sparse, stride) = (&*weights.dense, &weights.sparse, weights.stride());
    let starts = |first: usize| dense_rows.iter().map(move |&row| row as usize * stride + first);
    let mut first = 0;
    while first < sums.len() {
        first += match stride - first {
            ..2 => add_dense::<1>(dense, starts(first), &mut sums[first..]),
            2..LINE => add_dense::<2>(dense, starts(first), &mut sums[first..]),
            LINE..32 => add_dense::<LINE>(dense, starts(first), &mut sums[first..]),
            40 => add_dense::<40>(dense, starts(first), &mut sums[first..]),
            _ => add_dense::<32>(dense, starts(first), &mut sums[first..]),
        };
    }
    for &row in sparse_rows {
        let entries = &sparse[row as usize..];
        for entry in &entries[..entries[0].length as usize] {
            sums[entry.column as usize] += entry.weight;
        }
    }
}

/// Adds the `N` weights from each start on. The totals stay in registers while the rows pass by.
#[inline(always)]
fn add_dense<const N: usize>(
    dense: &[f64],
    starts: impl Iterator<Item = usize>,
    sums: &mut [f64],
) -> usize {
    let mut totals = [0.0; N];
    for start in starts {
        totals
            .iter_mut()
            .zip(&dense[start..start + N])
            .for_each(|(total, weight)| *total += weight);
    }
    sums.iter_mut().zip(totals).for_each(|(sum, total)| *sum += total);
    N
}
