//! The spelling of each word, which its key alone does not give back.

use std::ops::Range;

use hashbrown::HashTable;

use crate::text::Key;

/// The words that one thread has seen.
pub(crate) struct Lexicon {
    /// The low half of the last key to choose each slot. It is small enough to stay in cache, and
    /// answers for nine tokens in ten.
    recent: Box<[u32; RECENT]>,
    seen: HashTable<u64>,
    places: Vec<(Key, Range<usize>)>,
    bytes: Vec<u8>,
}

const RECENT: usize = 1 << 17;

impl Default for Lexicon {
    fn default() -> Self {
        let (seen, places, bytes) = Default::default();
        Self { recent: Box::new([0; RECENT]), seen, places, bytes }
    }
}

impl Lexicon {
    #[inline(always)]
    pub fn add(&mut self, key: Key, word: &[u8]) {
        let slot = &mut self.recent[(key.0 >> 46) as usize % RECENT];
        if std::mem::replace(slot, key.low_bits()) != key.low_bits() {
            self.insert(key, word);
        }
    }

    fn insert(&mut self, key: Key, word: &[u8]) {
        // The table reads both ends of a hash, and a key's low bits are all alike.
        let hash = |key: &u64| key ^ key >> 24;
        if self.seen.find(hash(&key.0), |&other| other == key.0).is_none() {
            self.seen.insert_unique(hash(&key.0), key.0, hash);
            self.places.push((key, self.bytes.len()..self.bytes.len() + word.len()));
            self.bytes.extend_from_slice(word);
        }
    }

    /// Readies [`Self::from`].
    pub fn sort(&mut self) {
        self.places.sort_unstable_by_key(|&(key, _)| key);
    }

    /// The words from key `first` on, in key order.
    pub fn from(&self, first: Key) -> impl Iterator<Item = (Key, &[u8])> {
        let rest = &self.places[self.places.partition_point(|&(key, _)| key < first)..];
        rest.iter().map(|(key, place)| (*key, &self.bytes[place.clone()]))
    }
}
