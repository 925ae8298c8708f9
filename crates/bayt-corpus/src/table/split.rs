//! Shares rows out between training and test, or among folds.

use std::cmp::Reverse;

use hashbrown::HashMap;
use rand_mt::Mt;

use super::audit::{occurs_in, repeats};
use crate::{ErrorKind, Result, Table};

/// How to split a table.
#[derive(Clone, Debug)]
pub struct SplitOptions {
    /// The share of rows for training.
    pub fraction: f64,
    /// The seed, which means what pandas' `random_state` does.
    pub seed: u32,
    /// A column whose equal values stay on one side. An empty value binds no rows.
    pub group: Option<String>,
    /// Whether to take the fraction from each label separately.
    pub stratify: bool,
}

impl Default for SplitOptions {
    fn default() -> Self {
        Self { fraction: 0.8, seed: 42, group: None, stratify: false }
    }
}

/// The two sides of a split, as row indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The training rows, in the order drawn.
    pub train: Vec<usize>,
    /// The test rows, in the table's order.
    pub test: Vec<usize>,
    /// How many test rows have a text that is also in training.
    pub leaked: usize,
}

impl Table {
    /// Splits the rows at random. Without groups or strata, the training rows are those of
    /// pandas' `sample(frac, random_state)`, in its order.
    pub fn split(&self, options: &SplitOptions) -> Result<Split> {
        if !(options.fraction > 0.0 && options.fraction < 1.0) {
            return Err(ErrorKind::Fraction(options.fraction).of(&self.name));
        }
        let units = self.units(options.group.as_deref(), None, options.seed)?;
        let stratum = |unit: &[usize]| {
            let commonest = || self.label_counts(unit).into_iter().max_by_key(|&(_, rows)| rows);
            options.stratify.then(commonest).flatten().map_or(0, |(label, _)| label)
        };
        let mut sizes = vec![0; self.labels().len() + 1];
        units.iter().for_each(|unit| sizes[stratum(unit)] += unit.len());
        let target = |size: &usize| (options.fraction * *size as f64).round_ties_even() as usize;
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
            return Err(ErrorKind::EmptySide(units.len()).of(&self.name));
        }
        test.sort_unstable();
        let texts = self.texts();
        let side = |rows: &[usize]| rows.iter().map(|&row| texts[row]).collect::<Vec<_>>();
        let leaked =
            occurs_in(&side(&test), &side(&train)).into_iter().filter(|&seen| seen).count();
        Ok(Split { train, test, leaked })
    }

    /// Gives each row one of `k` folds, which get about the same share of each label.
    ///
    /// Rows with the same text or the same value in `group` share a fold, and so do rows
    /// linked through a chain of such rows.
    pub fn folds(&self, k: usize, seed: u32, group: Option<&str>) -> Result<Vec<usize>> {
        let mut units = self.units(group, Some(self.texts()), seed)?;
        if k < 2 || k > units.len() {
            return Err(ErrorKind::Folds { folds: k, groups: units.len() }.of(&self.name));
        }
        // The small units come last, to even out what the large ones leave.
        units.sort_by_key(|unit| Reverse(unit.len()));
        let mut held = vec![HashMap::<usize, usize>::new(); k];
        let mut sizes = vec![0; k];
        let mut folds = vec![0; self.len()];
        for unit in &units {
            let counts = self.label_counts(unit);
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

    /// The sets of rows that must stay together, in random order.
    fn units(
        &self,
        group: Option<&str>,
        texts: Option<Vec<&str>>,
        seed: u32,
    ) -> Result<Vec<Vec<usize>>> {
        if self.is_empty() {
            return Err(ErrorKind::NoRows.of(&self.name));
        }
        let groups = group.map(|name| self.column(name)).transpose()?;
        let mut units = components(self.len(), groups.iter().chain(&texts));
        shuffle(&mut units, seed);
        Ok(units)
    }

    /// The labels among some rows, with their counts. No label is 0, and code `c` is `c + 1`.
    fn label_counts(&self, rows: &[usize]) -> Vec<(usize, usize)> {
        let mut labels: Vec<_> = rows
            .iter()
            .map(|&row| self.label_codes()[row].map_or(0, |code| code as usize + 1))
            .collect();
        labels.sort_unstable();
        labels.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
    }
}

/// The rows linked by an equal, non-empty value in any of `columns`, ordered by first row.
fn components<'a>(rows: usize, columns: impl Iterator<Item = &'a Vec<&'a str>>) -> Vec<Vec<usize>> {
    fn root(parents: &mut [usize], mut row: usize) -> usize {
        while parents[row] != row {
            parents[row] = parents[parents[row]];
            row = parents[row];
        }
        row
    }
    let mut parents: Vec<_> = (0..rows).collect();
    for (first, row) in columns.flat_map(|column| repeats(column)) {
        let (a, b) = (root(&mut parents, first), root(&mut parents, row));
        parents[a.max(b)] = a.min(b);
    }
    let mut members = vec![Vec::new(); rows];
    (0..rows).for_each(|row| members[root(&mut parents, row)].push(row));
    members.retain(|members| !members.is_empty());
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
