//! The spelling of each word, which its key alone does not give back.

use std::ops::Range;

use hashbrown::HashTable;

use crate::text::Key;

/// The words that one thread has seen.
#[derive(Default)]
pub(crate) struct Lexicon {
    /// Apart from the spellings, so that the test made for every token stays in cache.
    seen: HashTable<u64>,
    places: Vec<(Key, Range<usize>)>,
    bytes: Vec<u8>,
}

impl Lexicon {
    #[inline]
    pub fn add(&mut self, key: Key, word: &[u8]) {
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
