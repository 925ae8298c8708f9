//! Rounding weights, and laying them out as a table.

use super::{DENSE, LANES, SINGLE, SPARSE, TAG_SHIFT, UNIT};
use crate::error::{Error, Result};
use crate::format::index::{Entry, OwnedIndex};
use crate::text::Key;

/// Rows are stored in tiers, by how common their features are, so that those in use share cache lines.
const TIERS: usize = 8;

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
