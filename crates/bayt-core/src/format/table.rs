//! The table of weights, as it is stored and used.
//!
//! The body of the file is an [`Index`] and then rows. Weights are whole multiples of [`UNIT`], so
//! sums are exact and the same under every instruction set. The top two bits of an index value say
//! what it is:
//!
//! | Tag | The rest of the value | The row |
//! |---|---|---|
//! | 0 | a label, then its 16-bit weight | none: the other labels' weights are 0 |
//! | 1 | half the row's offset | a step, a length, then that many (labels skipped, weight) |
//! | 2 | half the row's offset | a step, then every label's weight |
//!
//! In rows all of these are bytes, and a weight is signed and counts in steps.

use std::hint::select_unpredictable;
use std::ops::Range;

use multiversion::multiversion;

use super::index::{ABSENT, Entry, Index, OwnedIndex};
use crate::error::{Error, Result};
use crate::hints::prefetch;
use crate::text::{Family, Key};

const UNIT: f32 = 1.0 / 1024.0;
/// The largest weight that every kind of row can hold.
pub(crate) const MAX_WEIGHT: f32 = 255.0 * 127.0 * UNIT;
const TAG_SHIFT: u32 = 30;
const SINGLE: u32 = 0;
const SPARSE: u32 = 1;
const DENSE: u32 = 2;
/// Dense rows are summed this many labels at a time. A shorter row is read with what follows it.
const LANES: usize = 16;
/// The rows of so many features stay in cache between being found and being added.
pub(crate) const BATCH: usize = 512;

/// Rows are stored in tiers, by how common their features are, so that those in use share cache lines.
const TIERS: usize = 8;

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

/// A stretch of the table under construction.
#[derive(Default)]
pub(crate) struct Part {
    /// Each with the tier that its row is in.
    values: Vec<(Key, u32, u8)>,
    tiers: [Vec<u8>; TIERS],
    n_weights: usize,
}

/// A finished table.
pub(crate) struct Stored {
    pub index: OwnedIndex,
    pub rows: Vec<Vec<u8>>,
    pub n_features: usize,
    pub n_weights: usize,
}

impl Stored {
    /// The pieces of its body, in order.
    pub fn parts(&self) -> Vec<&[u8]> {
        [&*self.index.bytes].into_iter().chain(self.rows.iter().map(Vec::as_slice)).collect()
    }
}

impl Part {
    /// Adds a feature's (label, weight) pairs, in the order of their labels. It was seen `count`
    /// times. Returns the size of its largest weight.
    #[inline(always)]
    pub fn push(&mut self, key: Key, count: u64, row: &[(usize, f32)], n_labels: usize) -> f32 {
        let largest = largest(row.iter().map(|&(_, weight)| weight));
        let rows = &mut self.tiers[tier(count)];
        let (start, offset) = (rows.len(), (rows.len() / 2) as u32);
        let value = if row.len() <= 1 {
            let (label, weight) = row.first().copied().unwrap_or_default();
            SINGLE << TAG_SHIFT
                | (label as u32) << 16
                | u32::from((weight / UNIT).round() as i16 as u16)
        } else if row.len() >= (n_labels / 3).min(24 + n_labels / 16)
            || row.len() + n_labels / 256 > 255
        {
            let (weights, steps) = open_dense(rows, largest, n_labels);
            row.iter().for_each(|&(label, weight)| weights[label] = steps(weight));
            DENSE << TAG_SHIFT | offset
        } else {
            let ((step, steps), mut next) = (in_steps(largest), 0);
            rows.extend([step, 0]);
            for &(label, weight) in row {
                while label - next > 255 {
                    rows.extend([255, 0]);
                    next += 256;
                }
                rows.extend([(label - next) as u8, steps(weight)]);
                next = label + 1;
            }
            rows[start + 1] = ((rows.len() - start) / 2 - 1) as u8;
            SPARSE << TAG_SHIFT | offset
        };
        self.values.push((key, value, tier(count) as u8));
        self.n_weights += row.len();
        largest
    }

    /// The same for a weight for every label. Only their differences matter, so they are measured
    /// from their mean, or with two labels from the first, which leaves one weight and no row.
    #[inline(always)]
    pub fn push_all(&mut self, key: Key, count: u64, row: &mut [f32]) -> f32 {
        if let [first, second] = *row {
            return self.push(key, count, &[(1, second - first)], 2);
        }
        let mean = row.iter().sum::<f32>() / row.len() as f32;
        row.iter_mut().for_each(|weight| *weight -= mean);
        let (largest, rows) = (largest(row.iter().copied()), &mut self.tiers[tier(count)]);
        self.values.push((key, DENSE << TAG_SHIFT | (rows.len() / 2) as u32, tier(count) as u8));
        let (weights, steps) = open_dense(rows, largest, row.len());
        weights.iter_mut().zip(&*row).for_each(|(stored, &weight)| *stored = steps(weight));
        self.n_weights += row.len();
        largest
    }

    /// Joins parts that come in key order.
    pub fn join(mut parts: Vec<Self>) -> Result<Stored> {
        let (mut rows, mut starts, mut next) = (Vec::new(), vec![[0; TIERS]; parts.len()], 0);
        for tier in 0..TIERS {
            for (part, starts) in parts.iter_mut().zip(&mut starts) {
                starts[tier] = next as u32;
                next += part.tiers[tier].len() / 2;
                rows.push(std::mem::take(&mut part.tiers[tier]));
            }
        }
        if next >= 1 << TAG_SHIFT {
            return Err(Error::TooLarge);
        }
        rows.push(vec![0; LANES]);
        let n_features = parts.iter().map(|part| part.values.len()).sum();
        let n_weights = parts.iter().map(|part| part.n_weights).sum();
        let values = parts.iter().zip(starts).flat_map(|(part, starts)| {
            part.values.iter().map(move |&(key, value, tier)| match value >> TAG_SHIFT {
                SINGLE => Entry { key, value, rank: tier },
                _ => Entry { key, value: value + starts[usize::from(tier)], rank: tier },
            })
        });
        Ok(Stored { index: OwnedIndex::new(n_features, values), rows, n_features, n_weights })
    }
}

fn tier(count: u64) -> usize {
    (count.max(1).ilog2() as usize * 2 / 3).min(TIERS - 1)
}

#[inline(always)]
fn largest(weights: impl Iterator<Item = f32>) -> f32 {
    // Sizes are in the order of their bits, which can be compared several at a time.
    f32::from_bits(weights.map(|weight| weight.abs().to_bits()).fold(0, u32::max))
}

/// The step of a row with this largest weight, and the byte that stands for any of its weights.
#[inline(always)]
fn in_steps(largest: f32) -> (u8, impl Fn(f32) -> u8) {
    // Adding this leaves the nearest integer in a float's low bits.
    const ROUND: f32 = (3 << 22) as f32;
    let step = (largest / UNIT / 127.0).ceil().clamp(1.0, 255.0);
    let per_step = 1.0 / (step * UNIT);
    (step as u8, move |weight: f32| {
        ((weight * per_step).clamp(-127.0, 127.0) + ROUND).to_bits() as u8
    })
}

/// Appends a dense row of zeros, and returns it.
#[inline(always)]
fn open_dense(rows: &mut Vec<u8>, largest: f32, n: usize) -> (&mut [u8], impl Fn(f32) -> u8) {
    let ((step, steps), start) = (in_steps(largest), rows.len() + 1);
    rows.push(step);
    rows.resize((start + n).next_multiple_of(2), 0);
    (&mut rows[start..], steps)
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
    for (values, keys) in values.chunks_mut(16).zip(keys.chunks(16)) {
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
        known += layout.known_families >> key.family() & usize::from(value != ABSENT);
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
    single.iter().for_each(|&value| add(value as usize >> 16, i32::from(value as i16)));
    for &value in sparse {
        if let Some(&[step, length, ref entries @ ..]) = rows.get(offset(value)..) {
            let mut next = 0;
            steps += u32::from(step).pow(2);
            for &[skipped, weight] in entries.as_chunks().0.iter().take(length.into()) {
                add(next + usize::from(skipped), i32::from(weight as i8) * i32::from(step));
                next += usize::from(skipped) + 1;
            }
        }
    }
    for (sum, total) in sums.iter_mut().zip(totals.iter()) {
        *sum += f64::from(total.cast_signed()) * (f64::from(UNIT) * gain);
    }

    let singles = single.iter().map(|&value| i64::from(value as i16).pow(2)).sum::<i64>();
    let squares =
        (singles + 127 * 127 * i64::from(steps)) as f64 * (f64::from(UNIT) * gain).powi(2);
    Sizes { squares, n_rows: single.len() + sparse.len() + dense.len() }
}

/// Where the row that an index value points to starts.
#[inline(always)]
fn offset(value: u32) -> usize {
    (value % (1 << TAG_SHIFT)) as usize * 2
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

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;

    fn table() -> impl Strategy<Value = (usize, Vec<Vec<(usize, f32)>>)> {
        prop_oneof![2..20_usize, 200..2000_usize].prop_flat_map(|n_labels| {
            let length =
                prop_oneof![1..4_usize, 1..400_usize].prop_map(move |n| n.min(n_labels / 2));
            let row = length.prop_flat_map(move |n| btree_map(0..n_labels, -8.0..8.0_f32, 0..=n));
            (Just(n_labels), vec(row.prop_map(Vec::from_iter), 1..12))
        })
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn sums_agree_with_the_plain_weights((n_labels, rows) in table(), repeats in 1..100_usize) {
            let key = |feature: usize| Key::new(0, (feature as u64 + 1) * (1 << 60 | 1 << 20));
            let (mut parts, mut plain) = (Vec::new(), vec![0.0; n_labels]);
            for (feature, row) in rows.iter().enumerate() {
                parts.resize_with(feature / 3 + 1, Part::default);
                parts[feature / 3].push(key(feature), 7 << (feature * 5 % 13), row, n_labels);
                row.iter().for_each(|&(label, weight)| plain[label] += f64::from(weight));
            }
            let Stored { index, rows: stored, n_features, .. } = Part::join(parts).unwrap();
            let body = [index.bytes.to_vec(), stored.concat()];
            let layout = Layout { index_bytes: index.bytes.len(), n_features, known_families: 1, gain: 1.0 };

            // One key more than the table has.
            let keys = Vec::from_iter((0..=rows.len()).map(key)).repeat(repeats);
            let mut sums = vec![0.0; n_labels];
            let (body, mut found) = (body.concat(), Rows::default());
            let known = layout.find(&body, &keys, &mut found);
            layout.add(&body, &mut found, &mut sums);
            prop_assert_eq!(known, rows.len() * repeats);
            let half_step = 8.0 / 127.0 / 2.0 + f64::from(UNIT);
            for (sum, plain) in sums.iter().zip(plain) {
                prop_assert!((sum / repeats as f64 - plain).abs() <= half_step * rows.len() as f64);
            }
        }
    }
}
