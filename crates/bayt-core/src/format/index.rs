//! A read-only hash table from features to 32-bit values, used straight from its bytes.
//!
//! A bucket is one cache line: eight fingerprints, then their eight values. A key's high bits
//! choose its bucket, and a full bucket overflows into the next. Fingerprint 0 is an empty slot.

use wide::{CmpEq, u32x8};

use crate::aligned::Aligned;
use crate::prefetch::prefetch;
use crate::text::Key;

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

impl OwnedIndex {
    /// Lays out `n_keys` entries, which must come in the order of their keys.
    pub fn new(n_keys: usize, entries: impl IntoIterator<Item = (Key, u32)>) -> Self {
        let homes = homes(n_keys);
        let mut bytes = Aligned::zeroed((homes as usize + 4) * BUCKET_BYTES);
        let mut next = 0;
        entries.into_iter().for_each(|(key, value)| {
            let slot = next.max(home(key, homes) * SLOTS);
            next = slot + 1;
            let at = slot / SLOTS * BUCKET_BYTES + slot % SLOTS * 4;
            if at >= bytes.len() {
                let old = std::mem::replace(&mut bytes, Aligned::zeroed(at + 64 * BUCKET_BYTES));
                bytes[..old.len()].copy_from_slice(&old);
            }
            bytes[at..][..4].copy_from_slice(&fingerprint(key).to_le_bytes());
            bytes[at + 4 * SLOTS..][..4].copy_from_slice(&value.to_le_bytes());
        });
        Self { bytes, n_keys }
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

    #[inline(always)]
    fn get(&self, key: Key) -> Option<u32> {
        let wanted = u32x8::splat(fingerprint(key));
        for bucket in self.buckets.get(home(key, self.homes)..)? {
            let word = |at: usize| u32::from_le_bytes(bucket.as_chunks().0[at]);
            let matches = u32x8::new(std::array::from_fn(word)).simd_eq(wanted).to_bitmask();
            if matches != 0 {
                return Some(word(SLOTS + matches.trailing_zeros() as usize % SLOTS));
            }
            if word(SLOTS - 1) == 0 {
                break;
            }
        }
        None
    }

    /// Calls `found` for each key that is present, in order, letting the cache misses overlap.
    #[inline(always)]
    pub fn get_all(&self, keys: &[Key], mut found: impl FnMut(usize, u32)) {
        const AHEAD: usize = 32;
        let fetch = |&key: &Key| prefetch(self.buckets, home(key, self.homes));
        keys.iter().take(AHEAD).for_each(fetch);
        for (at, &key) in keys.iter().enumerate() {
            keys.get(at + AHEAD).map(fetch);
            if let Some(value) = self.get(key) {
                found(at, value);
            }
        }
    }
}

/// Six keys to a bucket on average keeps overflow rare.
fn homes(n_keys: usize) -> u64 {
    (n_keys as u64 / 6 + 1).min(u32::MAX.into())
}

#[inline(always)]
fn home(key: Key, homes: u64) -> usize {
    (((key.0 >> 32) * homes) >> 32) as usize
}

#[inline(always)]
fn fingerprint(key: Key) -> u32 {
    key.low_bits().max(1)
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
        fn agrees_with_a_plain_map(map in btree_map(key(), any::<u32>(), 0..400), others in vec(key(), 20)) {
            let index = OwnedIndex::new(map.len(), map.clone());
            let keys: Vec<Key> = others.into_iter().chain(map.keys().copied()).collect();
            let mut found = BTreeMap::new();
            index.view().get_all(&keys, |at, value| {
                found.insert(keys[at], value);
            });
            prop_assert_eq!(found, map);
        }
    }
}
