//! Finding a table's rows, and adding them up.

use std::hint::select_unpredictable;
use std::ops::Range;

use multiversion::multiversion;

use super::{DENSE, LANES, SINGLE, SPARSE, TAG_SHIFT, UNIT};
use crate::format::index::{ABSENT, Index};
use crate::hints::prefetch;
use crate::text::{Family, Key};

/// The rows of so many features stay in cache between being found and being added.
pub(crate) const BATCH: usize = 512;

/// The table rows that some features lead to.
#[derive(Default)]
pub(crate) struct Rows {
    /// An index value for each feature.
    pub values: Vec<u32>,
    /// Room to sort them by kind, and to add them up.
    pub lists: Vec<u32>,
    totals: Vec<u32>,
}

/// How large some rows' weights are. A row's size is its one weight, or else 127 of its steps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sizes {
    pub squares: f64,
    pub n_rows: usize,
}

impl std::ops::Add for Sizes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { squares: self.squares + other.squares, n_rows: self.n_rows + other.n_rows }
    }
}

/// What is needed to read a stored table.
pub(crate) struct Layout {
    index_bytes: usize,
    n_features: usize,
    /// A bit for each family whose features count as known.
    known_families: usize,
    /// What its weights are multiplied by.
    pub gain: f64,
}

impl Layout {
    pub fn new(index_bytes: usize, n_features: usize, families: &[Family]) -> Self {
        let bit = |bits, family: &Family| bits << 1 | usize::from(!family.is_form());
        Self { index_bytes, n_features, known_families: families.iter().rfold(0, bit), gain: 1.0 }
    }

    #[inline(always)]
    pub fn index<'a>(&self, body: &'a [u8]) -> Index<'a> {
        self.split(body).0
    }

    /// Finds the rows of `keys` and starts loading them. Returns how many of the keys are known.
    #[inline(always)]
    pub fn find(&self, body: &[u8], keys: &[Key], rows: &mut Rows) -> usize {
        find_rows(self, body, keys, &mut rows.values)
    }

    /// Adds each label's total over those rows to `sums`. Whatever points outside the table adds
    /// nothing, so any bytes are safe.
    #[inline(always)]
    pub fn add(&self, body: &[u8], found: &mut Rows, sums: &mut [f64]) -> Sizes {
        let (Rows { values, lists, totals }, rows) = (found, self.split(body).1);
        let add = |values| add_rows(rows, values, self.gain, lists, totals, sums);
        values.chunks(BATCH).map(add).fold(Sizes::default(), |all, more| all + more)
    }

    /// Whether finding this key makes a feature known.
    #[inline(always)]
    pub fn is_known(&self, key: Key, value: u32) -> bool {
        (self.known_families >> key.family() & 1 == 1) & (value != ABSENT)
    }

    /// As [`add`](Self::add) for the row of one index value, which is too few to sort and batch.
    #[inline(always)]
    pub fn add_one(&self, body: &[u8], value: u32, sums: &mut [f64]) {
        add_row(self.split(body).1, value, f64::from(UNIT) * self.gain, sums);
    }

    #[inline(always)]
    fn split<'a>(&self, body: &'a [u8]) -> (Index<'a>, &'a [u8]) {
        let (index, rows) = body.split_at(self.index_bytes);
        (Index::new(index, self.n_features), rows)
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq+bmi2", "x86_64+avx2+bmi2"))]
fn find_rows(layout: &Layout, body: &[u8], keys: &[Key], values: &mut Vec<u32>) -> usize {
    let (index, rows) = layout.split(body);
    values.resize(keys.len(), 0);
    // Short loops that each do one thing let the processor work on many keys at once.
    for (values, keys) in values.chunks_mut(8).zip(keys.chunks(8)) {
        values.iter_mut().zip(keys).for_each(|(value, &key)| *value = index.get(key));
        for &value in &*values {
            let has_row = (SPARSE..=DENSE).contains(&(value >> TAG_SHIFT));
            let start = select_unpredictable(has_row, offset(value), 0);
            prefetch(rows, start);
            prefetch(rows, start + 64);
        }
    }
    let mut known = 0;
    for (key, &value) in keys.iter().zip(&*values) {
        known += usize::from(layout.is_known(*key, value));
    }
    known
}

/// A [`BATCH`] of rows cannot overflow the 32-bit totals.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq+bmi2", "x86_64+avx2+bmi2"))]
fn add_rows(
    rows: &[u8],
    values: &[u32],
    gain: f64,
    lists: &mut Vec<u32>,
    totals: &mut Vec<u32>,
    sums: &mut [f64],
) -> Sizes {
    // Sorting the values by tag, with no branch, lets each loop below do one thing.
    lists.resize(4 * BATCH, 0);
    let Some(lists) = lists.first_chunk_mut::<{ 4 * BATCH }>() else { return Sizes::default() };
    // The end of each tag's list, 16 bits each, so that all four are one register.
    let mut ends = (BATCH as u64) * (1 << 16 | 2 << 32 | 3 << 48);
    for &value in values {
        let shift = value >> TAG_SHIFT << 4;
        lists[(ends >> shift) as usize % (4 * BATCH)] = value;
        ends += 1 << shift;
    }
    let list = |tag: u32| &lists[tag as usize * BATCH..usize::from((ends >> (16 * tag)) as u16)];
    let (single, sparse, dense) = (list(SINGLE), list(SPARSE), list(DENSE));

    totals.clear();
    totals.resize(sums.len().max(LANES), 0);
    // Totals stay in registers while the rows pass by, as many at a time as will fit.
    let (mut first, mut steps) = (0, 0);
    while first < totals.len() {
        let n_added;
        (n_added, steps) = match (totals.len() - first).div_ceil(LANES) {
            1 => add_dense::<1>(rows, dense, first, totals),
            2 => add_dense::<2>(rows, dense, first, totals),
            3 => add_dense::<3>(rows, dense, first, totals),
            5 => add_dense::<5>(rows, dense, first, totals),
            _ => add_dense::<4>(rows, dense, first, totals),
        };
        first += n_added;
    }
    let mut add = |label: usize, weight: i32| {
        if let Some(total) = totals.get_mut(label) {
            *total = total.wrapping_add_signed(weight);
        }
    };
    single.iter().for_each(|&value| read_single(value, &mut add));
    for &value in sparse {
        steps += u32::from(read_sparse(rows, value, &mut add)).pow(2);
    }
    for (sum, total) in sums.iter_mut().zip(totals.iter()) {
        *sum += f64::from(total.cast_signed()) * (f64::from(UNIT) * gain);
    }

    let singles = single.iter().map(|&value| i64::from(value as i16).pow(2)).sum::<i64>();
    let squares =
        (singles + 127 * 127 * i64::from(steps)) as f64 * (f64::from(UNIT) * gain).powi(2);
    Sizes { squares, n_rows: single.len() + sparse.len() + dense.len() }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_row(rows: &[u8], value: u32, unit: f64, sums: &mut [f64]) {
    let add = |label: usize, weight: i32| {
        sums.get_mut(label).into_iter().for_each(|sum| *sum += f64::from(weight) * unit);
    };
    match (value >> TAG_SHIFT, rows.get(offset(value)..)) {
        (SINGLE, _) => read_single(value, add),
        (SPARSE, _) => _ = read_sparse(rows, value, add),
        (DENSE, Some(&[step, ref weights @ ..])) => {
            for (sum, &weight) in sums.iter_mut().zip(weights) {
                *sum += f64::from(i32::from(weight as i8) * i32::from(step)) * unit;
            }
        }
        _ => {}
    }
}

/// Where the row that an index value points to starts.
#[inline(always)]
fn offset(value: u32) -> usize {
    (value % (1 << TAG_SHIFT)) as usize * 2
}

/// Visits the label and the weight that an index value holds.
#[inline(always)]
fn read_single(value: u32, mut visit: impl FnMut(usize, i32)) {
    visit(value as usize >> 16, i32::from(value as i16));
}

/// Visits each label and weight of a sparse row, and returns its step.
#[inline(always)]
fn read_sparse(rows: &[u8], value: u32, mut visit: impl FnMut(usize, i32)) -> u8 {
    let Some(&[step, length, ref entries @ ..]) = rows.get(offset(value)..) else { return 0 };
    let mut next = 0;
    for &[skipped, weight] in entries.as_chunks().0.iter().take(length.into()) {
        visit(next + usize::from(skipped), i32::from(weight as i8) * i32::from(step));
        next += usize::from(skipped) + 1;
    }
    step
}

/// Sets the totals, over some dense rows, of `N` vectors of labels from `first` on. Returns how many
/// labels that is, and the sum of the squares of the rows' steps.
#[inline(always)]
fn add_dense<const N: usize>(
    rows: &[u8],
    values: &[u32],
    first: usize,
    to: &mut [u32],
) -> (usize, u32) {
    // The last vector overlaps the one before, since past a row's end may lie another cache line.
    let end = (first + N * LANES).min(to.len());
    if end < to.len() {
        values.iter().for_each(|&value| prefetch(rows, offset(value) + end + N * LANES));
    }
    let (mut totals, mut steps, mut rest) = ([[0_i32; LANES]; N], 0, values);
    while !rest.is_empty() {
        let some = add_narrow::<N>(rows, &mut rest, first..end, &mut steps);
        let pairs = totals.as_flattened_mut().iter_mut().zip(some.as_flattened());
        pairs.for_each(|(total, &more)| *total += i32::from(more));
    }
    for (at, totals) in totals.into_iter().enumerate() {
        let start = (first + at * LANES).min(end - LANES);
        to[start..start + LANES].copy_from_slice(&totals.map(i32::cast_unsigned));
    }
    (N * LANES, steps)
}

/// Takes rows off the front of `values` for as long as their totals fit in 16 bits, of which a
/// register holds twice as many. A weight is at most 128 steps, so the steps may add up to 255.
#[inline(always)]
fn add_narrow<const N: usize>(
    rows: &[u8],
    values: &mut &[u32],
    labels: Range<usize>,
    steps: &mut u32,
) -> [[i16; LANES]; N] {
    let (mut totals, mut room) = ([[0; LANES]; N], u8::MAX);
    let from = |label: usize| rows.get(1 + label..).unwrap_or_default();
    let (heads, tails) = (from(labels.start), from(labels.end - LANES));
    while let [value, later @ ..] = *values {
        let at = offset(*value);
        if let (Some(&step), Some(head), Some(tail)) =
            (rows.get(at), heads.get(at..at + (N - 1) * LANES), tails.get(at..at + LANES))
        {
            let Some(left) = room.checked_sub(step) else { break };
            (room, *steps) = (left, *steps + u32::from(step).pow(2));
            for (vector, totals) in totals.iter_mut().enumerate() {
                let weights = if vector + 1 < N { &head[vector * LANES..][..LANES] } else { tail };
                let weight = |lane: usize| i16::from(weights[lane] as i8) * i16::from(step);
                *totals = std::array::from_fn(|lane| totals[lane] + weight(lane));
            }
        }
        *values = later;
    }
    totals
}
