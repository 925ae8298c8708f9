//! Finds equal ids among millions.
//!
//! One large hash table would miss the cache on every row. So ids are first dealt into
//! parts by hash, and each part gets a small table of its own.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hashbrown::{HashTable, hash_table::Entry};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

/// In place of a row, where a file lacks an id.
pub(crate) const ABSENT: u32 = u32::MAX;

const PARTS: usize = 256;

/// The ids of one file, known by 104 bits of their hash. Among a billion ids, the chance
/// that any two share those bits is below 1e-13.
#[derive(Default)]
pub(crate) struct IdIndex {
    parts: Vec<Vec<Key>>,
    rows: u32,
}

#[derive(Clone, Copy)]
struct Key {
    hash: u64,
    more_hash: u32,
    row: u32,
}

impl Key {
    fn matches(&self, other: &Self) -> bool {
        (self.hash, self.more_hash) == (other.hash, other.more_hash)
    }
}

impl IdIndex {
    /// Indexes fewer than [`ABSENT`] ids, given in the order of their rows.
    pub fn new<'a>(ids: impl ExactSizeIterator<Item = &'a str>) -> Self {
        // With a little to spare, no part of a large index has to grow.
        let (rows, share) = (ids.len() as u32, ids.len() / PARTS);
        let mut parts: Vec<_> =
            (0..PARTS).map(|_| Vec::with_capacity(share + share / 16)).collect();
        for (id, row) in ids.zip(0..rows) {
            let hash = xxh3_128(id.as_bytes());
            let key = Key { hash: hash as u64, more_hash: (hash >> 64) as u32, row };
            parts[(hash >> 96) as usize % PARTS].push(key);
        }
        Self { parts, rows }
    }

    /// Keeps only the first row of each id. Returns, in order, those of the ids that had more.
    pub fn remove_repeats(&mut self) -> Vec<u32> {
        let in_part = |part: &mut Vec<Key>| {
            let mut firsts = HashTable::<Key>::with_capacity(part.len());
            let mut repeated = Vec::new();
            part.retain(|key| {
                match firsts.entry(key.hash, |first| first.matches(key), |first| first.hash) {
                    Entry::Occupied(first) => {
                        repeated.push(first.get().row);
                        false
                    }
                    Entry::Vacant(place) => {
                        place.insert(*key);
                        true
                    }
                }
            });
            repeated
        };
        let mut repeated: Vec<_> = self.parts.par_iter_mut().flat_map_iter(in_part).collect();
        repeated.par_sort_unstable();
        repeated.dedup();
        repeated
    }

    /// The rows that are held, in no order.
    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.parts.iter().flatten().map(|key| key.row)
    }

    /// For each row, the row of `other` with the same id.
    pub fn partners(&self, other: &Self) -> Vec<u32> {
        let partners: Vec<_> = (0..self.rows).map(|_| AtomicU32::new(ABSENT)).collect();
        self.parts.par_iter().zip(&other.parts).for_each(|(ours, theirs)| {
            let mut table = HashTable::<Key>::with_capacity(theirs.len());
            for &key in theirs {
                table.insert_unique(key.hash, key, |key| key.hash);
            }
            for key in ours {
                if let Some(partner) = table.find(key.hash, |partner| partner.matches(key)) {
                    partners[key.row as usize].store(partner.row, Relaxed);
                }
            }
        });
        partners.into_iter().map(AtomicU32::into_inner).collect()
    }
}
