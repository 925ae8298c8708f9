//! Shares rows out between training and test, or among folds.

use std::cmp::Reverse;
use std::hash::Hash;

use foldhash::HashMap;
use rand_mt::Mt;

use crate::{Error, Example, Result};

/// Shorter texts are split as pandas splits them, copies or not.
const LONG_TEXT_BYTES: usize = 5000;

/// Splits rows at random, keeping together each group, and long texts that are near-copies. It
/// gives the training rows in the order drawn, and then the test rows in their own order.
///
/// `fraction` is the share for training, which `stratify` takes from each label separately.
/// Without such ties or strata, the training rows are those of pandas'
/// `sample(frac, random_state)`.
///
/// # Errors
/// [`Error::Fraction`] or [`Error::EmptySide`].
pub fn split(
    examples: &[Example],
    fraction: f64,
    seed: u32,
    stratify: bool,
) -> Result<[Vec<usize>; 2]> {
    if !(fraction > 0.0 && fraction < 1.0) {
        return Err(Error::Fraction(fraction));
    }
    let (units, labels) = (units(examples, LONG_TEXT_BYTES, seed), LabelCodes::of(examples));
    let stratum = |unit: &[usize]| {
        let commonest = || labels.counts(unit).into_iter().max_by_key(|&(_, rows)| rows);
        stratify.then(commonest).flatten().map_or(0, |(label, _)| label)
    };
    let mut sizes = vec![0; labels.n_codes];
    units.iter().for_each(|unit| sizes[stratum(unit)] += unit.len());
    let target = |size: &usize| (fraction * *size as f64).round_ties_even() as usize;
    let mut room: Vec<_> = sizes.iter().map(target).collect();

    let (mut train, mut test) = (Vec::new(), Vec::new());
    for unit in &units {
        let room = &mut room[stratum(unit)];
        // A group goes to training if that comes at least as near to the fraction.
        if unit.len() <= 2 * *room {
            *room = room.saturating_sub(unit.len());
            train.extend(unit);
        } else {
            test.extend(unit);
        }
    }
    if train.is_empty() || test.is_empty() {
        return Err(Error::EmptySide { units: units.len() });
    }
    test.sort_unstable();
    Ok([train, test])
}

/// Gives each row one of `k` folds, which get about the same share of each label.
///
/// Rows of one group share a fold. So do copies and [near-copies](bayt_core::near_copies), and
/// rows linked through a chain of groups and copies.
///
/// # Errors
/// [`Error::Folds`] unless every fold can have a row and there are at least two.
pub fn folds(examples: &[Example], k: usize, seed: u32) -> Result<Vec<usize>> {
    let (mut units, labels) = (units(examples, 0, seed), LabelCodes::of(examples));
    if k < 2 || k > units.len() {
        return Err(Error::Folds { folds: k, units: units.len() });
    }
    // The small units come last, to even out what the large ones leave.
    units.sort_by_key(|unit| Reverse(unit.len()));
    let mut held = vec![HashMap::<usize, usize>::default(); k];
    let mut sizes = vec![0; k];
    let mut folds = vec![0; examples.len()];
    for unit in &units {
        let counts = labels.counts(unit);
        let crowding = |fold: usize| -> usize {
            counts.iter().map(|(label, rows)| rows * held[fold].get(label).unwrap_or(&0)).sum()
        };
        let fold = (0..k).min_by_key(|&fold| (crowding(fold), sizes[fold])).unwrap_or(0);
        counts.iter().for_each(|&(label, rows)| *held[fold].entry(label).or_default() += rows);
        sizes[fold] += unit.len();
        unit.iter().for_each(|&row| folds[row] = fold);
    }
    Ok(folds)
}

/// Each row's label as a number: 0 for none, and the others in the order met.
struct LabelCodes {
    codes: Vec<usize>,
    n_codes: usize,
}

impl LabelCodes {
    fn of(examples: &[Example]) -> Self {
        let mut known = HashMap::from_iter([("", 0)]);
        let codes = Vec::from_iter(examples.iter().map(|example| {
            let next = known.len();
            *known.entry(example.label).or_insert(next)
        }));
        Self { codes, n_codes: known.len() }
    }

    /// The labels among some rows, with their counts.
    fn counts(&self, rows: &[usize]) -> Vec<(usize, usize)> {
        let mut labels: Vec<_> = rows.iter().map(|&row| self.codes[row]).collect();
        labels.sort_unstable();
        labels.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
    }
}

/// Each row whose key an earlier row has, after the first such row.
fn repeats<K: Hash + Eq>(
    keys: impl IntoIterator<Item = Option<K>>,
) -> impl Iterator<Item = (usize, usize)> {
    let mut firsts = HashMap::default();
    keys.into_iter().enumerate().filter_map(move |(row, key)| {
        let first = *firsts.entry(key?).or_insert(row);
        (first != row).then_some((first, row))
    })
}

/// The sets of rows that are bound together by a group, or as near-copies of at least `min_bytes`,
/// in random order.
fn units(examples: &[Example], min_bytes: usize, seed: u32) -> Vec<Vec<usize>> {
    fn root(parents: &mut [usize], mut row: usize) -> usize {
        while parents[row] != row {
            parents[row] = parents[parents[row]];
            row = parents[row];
        }
        row
    }
    let groups = examples.iter().map(|row| Some(row.group).filter(|group| !group.is_empty()));
    let texts = examples.iter().map(|row| if row.text.len() < min_bytes { "" } else { row.text });
    let copies = bayt_core::near_copies(&Vec::from_iter(texts)).into_iter().zip(0..);
    let mut parents: Vec<_> = (0..examples.len()).collect();
    for (first, row) in repeats(groups).chain(copies) {
        let (a, b) = (root(&mut parents, first), root(&mut parents, row));
        parents[a.max(b)] = a.min(b);
    }
    let mut members = vec![Vec::new(); examples.len()];
    (0..examples.len()).for_each(|row| members[root(&mut parents, row)].push(row));
    members.retain(|members| !members.is_empty());
    shuffle(&mut members, seed);
    members
}

/// NumPy's legacy `RandomState(seed).shuffle`, draw for draw.
fn shuffle<T>(items: &mut [T], seed: u32) {
    let mut random = Mt::new(seed);
    for last in (1..items.len()).rev() {
        let mask = u32::MAX >> (last as u32).leading_zeros();
        let drawn = loop {
            let drawn = (random.next_u32() & mask) as usize;
            if drawn <= last {
                break drawn;
            }
        };
        items.swap(last, drawn);
    }
}
