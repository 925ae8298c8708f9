//! A read-only hash table from features to 32-bit values, used straight from its bytes.
//!
//! A bucket is one cache line: eight fingerprints, then their eight values. A key's high bits
//! choose its bucket, and a full bucket overflows into the next. Fingerprint 0 is an empty slot.

use std::hint::select_unpredictable;

use wide::{CmpEq, u32x8};

use crate::aligned::Aligned;
use crate::hints::prefetch;
use crate::text::Key;

/// The value of a key that is not there.
pub(crate) const ABSENT: u32 = u32::MAX;
const SLOTS: usize = 8;
const BUCKET_BYTES: usize = 64;

/// A view of an index.
#[derive(Clone, Copy)]
pub(crate) struct Index<'a> {
    buckets: &'a [[u8; BUCKET_BYTES]],
    /// How many buckets keys choose among. Any beyond them only take overflow.
    homes: u64,
}

/// An index that owns its bytes.
#[derive(Default)]
pub(crate) struct OwnedIndex {
    pub bytes: Aligned<u8>,
    n_keys: usize,
}

/// What an index is built from.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub key: Key,
    pub value: u32,
    /// Higher for those that are asked for more often.
    pub rank: u8,
}

impl From<(Key, u32)> for Entry {
    fn from((key, value): (Key, u32)) -> Self {
        Self { key, value, rank: 0 }
    }
}

impl OwnedIndex {
    /// Lays out `n_keys` entries, which must come in the order of their keys. Where a bucket
    /// overflows, those of the highest rank stay, so that common features are found at once.
    pub fn new(n_keys: usize, entries: impl IntoIterator<Item = impl Into<Entry>>) -> Self {
        let homes = homes(n_keys);
        let mut bytes = Aligned::zeroed((homes as usize + 4) * BUCKET_BYTES);
        let (mut waiting, mut bucket) = (Vec::<Entry>::new(), 0);
        let mut fill = |waiting: &mut Vec<Entry>, bucket: &mut usize| {
            let start = *bucket * BUCKET_BYTES;
            if start >= bytes.len() {
                let old = std::mem::replace(&mut bytes, Aligned::zeroed(start + 64 * BUCKET_BYTES));
                bytes[..old.len()].copy_from_slice(&old);
            }
            let n_left = waiting.len().saturating_sub(SLOTS);
            if n_left > 0 {
                waiting.sort_by_key(|entry| entry.rank);
            }
            let words = bytes[start..][..BUCKET_BYTES].as_chunks_mut().0;
            for (slot, Entry { key, value, .. }) in waiting.drain(n_left..).enumerate() {
                words[slot] = key.fingerprint().to_le_bytes();
                words[SLOTS + slot] = value.to_le_bytes();
            }
            *bucket += 1;
        };
        entries.into_iter().map(Into::<Entry>::into).for_each(|entry| {
            while bucket < entry.key.share(homes) {
                fill(&mut waiting, &mut bucket);
            }
            waiting.push(entry);
        });
        while !waiting.is_empty() {
            fill(&mut waiting, &mut bucket);
        }
        Self { bytes, n_keys }
    }

    /// The same with twice the room, for an index that is never stored and is often asked for keys
    /// that it lacks. Then few buckets are full, and few searches go on to the next.
    pub fn roomy(n_keys: usize, entries: impl IntoIterator<Item = impl Into<Entry>>) -> Self {
        Self::new(2 * n_keys, entries)
    }

    #[inline(always)]
    pub fn view(&self) -> Index<'_> {
        Index::new(&self.bytes, self.n_keys)
    }
}

impl<'a> Index<'a> {
    /// Views the bytes of an index with `n_keys` keys. Any bytes are safe.
    #[inline(always)]
    pub fn new(bytes: &'a [u8], n_keys: usize) -> Self {
        Self { buckets: bytes.as_chunks().0, homes: homes(n_keys) }
    }

    /// A key's value, or [`ABSENT`].
    #[inline(always)]
    pub fn get(&self, key: Key) -> u32 {
        let (wanted, mut at) = (u32x8::splat(key.fingerprint()), key.share(self.homes));
        while let Some(bucket) = self.buckets.get(at) {
            let word = |at: usize| u32::from_le_bytes(bucket.as_chunks().0[at]);
            let found = u32x8::new(std::array::from_fn(word));
            let matches = found.simd_eq(wanted).to_bitmask();
            // Slots fill in order, and only a full bucket overflows.
            if matches | u32::from(word(SLOTS - 1) == 0) != 0 {
                let value = word(SLOTS + matches.trailing_zeros() as usize % SLOTS);
                return select_unpredictable(matches == 0, ABSENT, value);
            }
            at += 1;
        }
        ABSENT
    }

    /// Starts loading a key's bucket.
    #[inline(always)]
    pub fn fetch(&self, key: Key) {
        prefetch(self.buckets, key.share(self.homes));
    }

    /// Appends the values of the keys that are present, with no branch on whether they are.
    #[inline(always)]
    pub fn append_all(&self, keys: &[Key], values: &mut Vec<u32>) {
        let mut end = values.len();
        values.resize(end + keys.len(), ABSENT);
        self.each(keys, |_, value| {
            values[end] = value;
            end += usize::from(value != ABSENT);
        });
        values.truncate(end);
    }

    /// Calls `found` for each key that is present, in order.
    #[inline(always)]
    pub fn get_all(&self, keys: &[Key], mut found: impl FnMut(usize, u32)) {
        self.each(keys, |at, value| {
            if value != ABSENT {
                found(at, value);
            }
        });
    }

    /// Visits the value of each key, letting the cache misses overlap.
    #[inline(always)]
    fn each(&self, keys: &[Key], mut visit: impl FnMut(usize, u32)) {
        const AHEAD: usize = 32;
        let fetch = |&key: &Key| self.fetch(key);
        keys.iter().take(AHEAD).for_each(fetch);
        for (at, &key) in keys.iter().enumerate() {
            keys.get(at + AHEAD).map(fetch);
            visit(at, self.get(key));
        }
    }
}

/// Six keys to a bucket on average keeps overflow rare.
fn homes(n_keys: usize) -> u64 {
    (n_keys as u64 / 6 + 1).min(u32::MAX.into())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;

    /// Half of the keys crowd into the last bucket, to make it overflow.
    fn key() -> impl Strategy<Value = Key> {
        any::<(u64, bool)>()
            .prop_map(|(hash, crowd)| Key::new(0, hash | (0xff * u64::from(crowd)) << 56))
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn agrees_with_a_plain_map(map in btree_map(key(), 0..ABSENT, 0..400), others in vec(key(), 20)) {
            let index = OwnedIndex::new(map.len(), map.iter().map(|(&key, &value)| Entry { key, value, rank: value as u8 }));
            let keys: Vec<Key> = others.into_iter().chain(map.keys().copied()).collect();
            let mut found = BTreeMap::new();
            index.view().get_all(&keys, |at, value| {
                found.insert(keys[at], value);
            });
            let mut values = Vec::new();
            index.view().append_all(&keys, &mut values);
            prop_assert!(values.iter().eq(keys.iter().filter_map(|key| map.get(key))));
            prop_assert_eq!(found, map);
        }
    }
}
