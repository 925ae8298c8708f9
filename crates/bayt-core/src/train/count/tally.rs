//! Counting (feature, label) pairs, in memory that follows the vocabulary and not the rows.
//!
//! Each thread files its sightings under the top byte of their key. When enough have piled up,
//! each of the 256 partitions is sorted and merged into its running counts, in cache and with
//! nothing shared. The result is in key order whatever the order of the rows.

use std::iter::repeat_n;

use crate::error::{Error, Result};
use crate::hints::prefetch;
use crate::parallel;
use crate::text::Key;
use crate::train::best_dropped;

const PARTITIONS: usize = 256;
const LABEL_BITS: u32 = 14;
const FLAG_BITS: u32 = 4;
const _: () = assert!(8 + Key::SPARE_BITS == LABEL_BITS + FLAG_BITS);
const _: () = assert!(crate::MAX_LABELS <= 1 << LABEL_BITS);

/// How often each feature was seen under each label.
pub(crate) struct Tally {
    partitions: Vec<Partition>,
}

/// The features whose keys share a top byte.
pub(crate) struct Partition {
    top: u64,
    cells: Vec<Cell>,
}

/// One feature under one label. Packed, because there can be tens of millions.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub(crate) struct Cell {
    /// The key without its top byte, then the label, then [`FLAG_BITS`] zeros.
    id: u64,
    pub count: u32,
    /// How many of those sightings were not the first in their work, as far as that fits.
    pub again: u16,
}

/// One thread's sightings that are not yet counted: cell ids, with the low bit set where the
/// feature was seen before in the same work.
pub(crate) struct Sightings {
    partitions: Box<[Vec<u64>; PARTITIONS]>,
}

impl Cell {
    fn id(key: Key, label: usize) -> u64 {
        key.0 << 8 | (label as u64) << FLAG_BITS
    }

    #[inline(always)]
    pub fn label(self) -> usize {
        (self.id >> FLAG_BITS) as usize % (1 << LABEL_BITS)
    }

    /// How many works the feature was seen in under this label.
    #[inline(always)]
    pub fn works(self) -> u32 {
        self.count - u32::from(self.again)
    }

    #[inline(always)]
    fn feature(self) -> u64 {
        self.id >> (LABEL_BITS + FLAG_BITS)
    }
}

/// A feature's count over all labels.
pub(crate) fn total(cells: &[Cell]) -> u64 {
    cells.iter().map(|cell| u64::from(cell.count)).sum()
}

impl Default for Sightings {
    fn default() -> Self {
        Self { partitions: Box::new([const { Vec::new() }; PARTITIONS]) }
    }
}

impl Sightings {
    #[inline(always)]
    pub fn add(&mut self, key: Key, label: usize, again: bool) {
        let pile = &mut self.partitions[(key.0 >> 56) as usize];
        // There are more piles than the processor can follow by itself.
        prefetch(pile, pile.len() + 8);
        pile.push(Cell::id(key, label) | u64::from(again));
    }

    pub fn len(&self) -> usize {
        self.partitions.iter().map(Vec::len).sum()
    }
}

impl Default for Tally {
    fn default() -> Self {
        let empty = |top| Partition { top: top << 56, cells: Vec::new() };
        Self { partitions: (0..PARTITIONS as u64).map(empty).collect() }
    }
}

impl Tally {
    pub fn n_cells(&self) -> usize {
        self.partitions.iter().map(|partition| partition.cells.len()).sum()
    }

    pub fn n_features(&self) -> usize {
        parallel::map(&self.partitions, |partition| partition.features().count()).iter().sum()
    }

    /// Each label's total count over the features that `include` accepts.
    pub fn tokens(&self, n_labels: usize, include: impl Fn(Key) -> bool + Sync) -> Vec<u64> {
        let parts = parallel::map(self.partitions.chunks(32), |partitions| {
            let mut tokens = vec![0; n_labels];
            for partition in partitions {
                for cell in partition.cells.iter().filter(|&&cell| include(partition.key(cell))) {
                    tokens[cell.label()] += u64::from(cell.count);
                }
            }
            tokens
        });
        (0..n_labels).map(|label| parts.iter().map(|tokens| tokens[label]).sum()).collect()
    }

    pub fn partitions(&self) -> &[Partition] {
        &self.partitions
    }

    /// Every feature with its cells, in key order.
    pub fn features(&self) -> impl Iterator<Item = (Key, &[Cell])> {
        self.partitions.iter().flat_map(Partition::features)
    }

    /// Counts the sightings and empties them.
    pub fn count(&mut self, sightings: &mut [&mut Sightings]) -> Result<()> {
        let mut piles = Vec::from_iter(sightings.iter_mut().map(|own| own.partitions.iter_mut()));
        let mut jobs = Vec::from_iter(self.partitions.iter_mut().map(|partition| {
            (partition, Vec::from_iter(piles.iter_mut().filter_map(Iterator::next)))
        }));
        // Fresh memory costs a page fault, so several partitions share one set of buffers.
        let merged = parallel::map(jobs.chunks_mut(8), |jobs| {
            let (mut seen, mut new, mut spare) = (Vec::new(), Vec::new(), Vec::new());
            jobs.iter_mut().try_for_each(|(partition, piles)| {
                sort_into(piles, &mut seen);
                partition.merge(runs(&seen, &mut new), &mut spare)
            })
        });
        merged.into_iter().collect()
    }

    /// Adds finished counts: each a feature, a label and how often they were seen together.
    pub fn add(&mut self, counts: impl Iterator<Item = (Key, usize, u32)>) -> Result<()> {
        let mut piles = vec![Vec::new(); PARTITIONS];
        for (key, label, count) in counts {
            piles[(key.0 >> 56) as usize].push(Cell { id: Cell::id(key, label), count, again: 0 });
        }
        let merged =
            parallel::map(self.partitions.iter_mut().zip(piles), |(partition, mut pile)| {
                pile.sort_unstable_by_key(|cell| cell.id);
                partition.merge(&pile, &mut Vec::new())
            });
        merged.into_iter().collect()
    }

    /// The sum of several, in which the labels that are `one_work` have no other.
    pub fn sum(tallies: &[&Self], one_work: &[bool]) -> Result<Self> {
        let mut sum = Self::default();
        parallel::try_map(sum.partitions.chunks_mut(8).enumerate(), |(at, partitions)| {
            let mut spare = Vec::new();
            for (partition, at) in partitions.iter_mut().zip(8 * at..) {
                for tally in tallies {
                    partition.merge(&tally.partitions[at].cells, &mut spare)?;
                }
                for cell in partition.cells.iter_mut().filter(|cell| one_work[cell.label()]) {
                    cell.again = (cell.count - 1).try_into().unwrap_or(u16::MAX);
                }
            }
            Ok(())
        })?;
        Ok(sum)
    }

    /// Gives label `i` the number `new[i]`.
    pub fn renumber(&mut self, new: &[usize]) {
        parallel::map(&mut self.partitions, |partition| {
            for cells in partition.cells.chunk_by_mut(|a, b| a.feature() == b.feature()) {
                for cell in cells.iter_mut() {
                    cell.id ^= ((cell.label() ^ new[cell.label()]) as u64) << FLAG_BITS;
                }
                cells.sort_unstable_by_key(|cell| cell.id);
            }
        });
    }

    /// Drops the features that `keep` rejects.
    pub fn retain(&mut self, keep: impl Fn(Key, &[Cell]) -> bool + Sync) {
        parallel::map(&mut self.partitions, |partition| {
            let verdicts = partition
                .features()
                .flat_map(|(key, cells)| repeat_n(keep(key, cells), cells.len()));
            let mut verdicts = Vec::from_iter(verdicts).into_iter();
            partition.cells.retain(|_| verdicts.next() == Some(true));
            partition.cells.shrink_to_fit();
        });
    }

    /// Keeps the `limit` features that rank highest.
    pub fn keep_best(&mut self, limit: usize, rank: impl Fn(Key, &[Cell]) -> u64 + Sync) {
        if self.n_cells() <= limit {
            return;
        }
        let ranks = parallel::map(&self.partitions, |partition| {
            Vec::from_iter(
                partition.features().map(|(key, cells)| (rank(key, cells), key.tie_break())),
            )
        });
        if let Some(dropped) = best_dropped(ranks.concat(), limit) {
            self.retain(|key, cells| (rank(key, cells), key.tie_break()) > dropped);
        }
    }

    /// The cells from `start` on in the partition of `key`, where that feature's own come first.
    #[inline(always)]
    pub fn cells_from(&self, key: Key, start: u32) -> &[Cell] {
        self.partitions[(key.0 >> 56) as usize].cells.get(start as usize..).unwrap_or_default()
    }

    /// The cells of a feature, given where they start in its partition.
    #[inline(always)]
    pub fn cells(&self, key: Key, start: u32) -> &[Cell] {
        let cells = self.cells_from(key, start);
        let feature = Cell { id: Cell::id(key, 0), count: 0, again: 0 }.feature();
        &cells[..cells.iter().take_while(|cell| cell.feature() == feature).count()]
    }
}

impl Partition {
    pub fn features(&self) -> impl Iterator<Item = (Key, &[Cell])> {
        let features = self.cells.chunk_by(|a, b| a.feature() == b.feature());
        features.map(|cells| (self.key(cells[0]), cells))
    }

    /// The lowest key that it can hold.
    pub fn first_key(&self) -> Key {
        Key(self.top)
    }

    fn key(&self, cell: Cell) -> Key {
        Key(self.top | cell.feature() << Key::SPARE_BITS)
    }

    /// Adds cells that are sorted by id, with no id twice.
    fn merge(&mut self, new: &[Cell], merged: &mut Vec<Cell>) -> Result<()> {
        let old = &self.cells;
        merged.clear();
        merged.reserve(old.len() + new.len());
        let (mut i, mut j, mut overflow) = (0, 0, false);
        // Which side comes next is a coin toss, so this is written without branches.
        while let (Some(&a), Some(&b)) = (old.get(i), new.get(j)) {
            let (from_old, from_new) = (a.id <= b.id, b.id <= a.id);
            let (count, carry) =
                (a.count * u32::from(from_old)).overflowing_add(b.count * u32::from(from_new));
            let again =
                (a.again * u16::from(from_old)).saturating_add(b.again * u16::from(from_new));
            merged.push(Cell { id: a.id.min(b.id), count, again });
            overflow |= carry;
            i += usize::from(from_old);
            j += usize::from(from_new);
        }
        merged.extend_from_slice(&old[i..]);
        merged.extend_from_slice(&new[j..]);
        self.cells.clear();
        self.cells.reserve_exact(merged.len());
        self.cells.extend_from_slice(merged);
        if overflow { Err(Error::TooLarge) } else { Ok(()) }
    }
}

/// Empties some piles into one list, in order. Dealing them out by their top bits, which are random,
/// leaves only short stretches to sort.
fn sort_into(piles: &mut [&mut Vec<u64>], sorted: &mut Vec<u64>) {
    const BITS: u32 = 9;
    let (mut ends, top) = ([0; 1 << BITS], |sighting: u64| (sighting >> (64 - BITS)) as usize);
    piles.iter().for_each(|pile| pile.iter().for_each(|&sighting| ends[top(sighting)] += 1));
    let mut length = 0;
    for end in &mut ends {
        length += std::mem::replace(end, length);
    }
    sorted.resize(length, 0);
    for pile in piles {
        for sighting in pile.drain(..) {
            sorted[ends[top(sighting)]] = sighting;
            ends[top(sighting)] += 1;
        }
    }
    let mut start = 0;
    ends.into_iter()
        .for_each(|end| sorted[std::mem::replace(&mut start, end)..end].sort_unstable());
}

/// One cell for each run of sorted sightings that share an id.
fn runs<'a>(seen: &[u64], cells: &'a mut Vec<Cell>) -> &'a [Cell] {
    let mut cell = Cell { id: u64::MAX, count: 0, again: 0 };
    // Slot 0 is never written. It lets a new run be one step up, with no branch.
    cells.resize(cells.len().max(seen.len() + 1), cell);
    let mut at = 0;
    for &sighting in seen {
        let id = sighting >> FLAG_BITS << FLAG_BITS;
        let same = id == { cell.id };
        let again = (cell.again * u16::from(same)).saturating_add(sighting as u16 & 1);
        cell = Cell { id, count: cell.count * u32::from(same) + 1, again };
        at += usize::from(!same);
        cells[at] = cell;
    }
    &cells[1..=at]
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn agrees_with_a_plain_map(rounds in vec(vec((0..40_u64, 0..3_usize, 0..99_u64), 0..200), 1..4)) {
            let (mut tally, mut plain) = (Tally::default(), BTreeMap::new());
            let mut threads = [Sightings::default(), Sightings::default()];
            for round in rounds {
                for (feature, label, group) in round {
                    let key = Key::new(label % 2, (feature % 3) << 62 | feature << 20);
                    threads[group as usize % 2].add(key, label, group > 50);
                    let (count, again) = plain.entry((key, 2 - label)).or_insert((0, 0));
                    *count += 1;
                    *again += u16::from(group > 50);
                }
                tally.count(&mut threads.each_mut()).unwrap();
            }
            tally.renumber(&[2, 1, 0]);
            let counted = tally.features().flat_map(|(key, cells)| {
                cells.iter().map(move |cell| ((key, cell.label()), (cell.count, cell.again)))
            });
            prop_assert_eq!(counted.collect::<Vec<_>>(), Vec::from_iter(plain));
        }
    }

    #[test]
    fn tied_features_are_kept_from_all_over_the_index() {
        let mut tally = Tally::default();
        let key = |n: u64| Key::new(0, xxhash_rust::xxh3::xxh3_64(&n.to_le_bytes()));
        tally.add((0..4000).map(|n| (key(n), 0, 1))).unwrap();
        tally.keep_best(1000, |_, cells| total(cells));
        let in_upper_half = tally.features().filter(|(key, _)| key.0 >> 63 == 1).count();
        assert!(tally.n_features() == 1000 && (440..560).contains(&in_upper_half));
    }

    #[test]
    fn a_count_that_overflows_is_an_error() {
        let mut tally = Tally::default();
        let mut add = || tally.add([(Key(0), 0, u32::MAX)].into_iter());
        assert!(add().is_ok());
        assert!(matches!(add(), Err(Error::TooLarge)));
    }
}
