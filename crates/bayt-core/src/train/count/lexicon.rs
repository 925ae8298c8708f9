//! The spelling of each word, which its key alone does not give back.

use std::ops::Range;

use wide::{CmpEq, u32x8};

use crate::hints::prefetch;
use crate::text::Key;

/// The words that one thread has seen.
pub(crate) struct Lexicon {
    /// The low ends of the last eight new keys to choose each bucket. Few buckets have had more, and
    /// a word that is pushed out of one is only spelled again.
    seen: Vec<u32x8>,
    places: Vec<(Key, Range<usize>)>,
    bytes: Vec<u8>,
}

/// The most words to a bucket, on average.
const LOAD: usize = 4;

impl Default for Lexicon {
    fn default() -> Self {
        Self { seen: vec![u32x8::ZERO; 1 << 10], places: Vec::new(), bytes: Vec::new() }
    }
}

impl Lexicon {
    /// Starts loading what [`add`](Self::add) will read.
    #[inline(always)]
    pub fn fetch(&self, key: Key) {
        prefetch(&self.seen, self.home(key));
    }

    #[inline(always)]
    pub fn add<'a>(&mut self, key: Key, word: impl FnOnce() -> &'a [u8]) {
        if self.seen[self.home(key)].simd_eq(u32x8::splat(key.fingerprint())).to_bitmask() == 0 {
            self.insert(key, word());
        }
    }

    #[inline(always)]
    fn home(&self, key: Key) -> usize {
        key.share(self.seen.len() as u64)
    }

    #[cold]
    fn insert(&mut self, key: Key, word: &[u8]) {
        self.places.push((key, self.bytes.len()..self.bytes.len() + word.len()));
        self.bytes.extend_from_slice(word);
        let mut first = self.places.len() - 1;
        if self.places.len() > LOAD * self.seen.len() {
            (self.seen, first) = (vec![u32x8::ZERO; 2 * self.seen.len()], 0);
        }
        for &(key, _) in &self.places[first..] {
            let home = self.home(key);
            let [a, b, c, d, e, f, g, _] = self.seen[home].to_array();
            self.seen[home] = u32x8::new([key.fingerprint(), a, b, c, d, e, f, g]);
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

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    use super::*;

    #[test]
    fn every_word_is_spelled_and_few_twice() {
        let words = Vec::from_iter((0..30_000).map(|number| number.to_string()));
        let key = |word: &[u8]| Key::new(0, xxh3_64(word));
        let mut lexicon = Lexicon::default();
        for word in words.iter().cycle().take(20 * words.len()).map(String::as_bytes) {
            lexicon.add(key(word), || word);
        }
        lexicon.sort();
        let mut spelled = Vec::from_iter(lexicon.from(Key(0)));
        assert!(spelled.len() < 2 * words.len());
        spelled.dedup();
        assert_eq!(spelled.len(), words.len());
        assert!(spelled.into_iter().all(|(own, word)| own == key(word)));
    }
}
