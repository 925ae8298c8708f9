//! Removing the repeats from one text's features.

use std::cell::Cell;

use super::Key;
use crate::hints::prefetch;

/// A hash set that empties in constant time: a slot counts only if its key's spare bits hold the
/// current round.
#[derive(Default)]
pub(crate) struct Distinct {
    slots: Vec<u64>,
    round: u64,
    /// How many of the slots are in play, and how many of those hold a key.
    size: usize,
    len: usize,
}

const ROUNDS: u64 = 1 << Key::SPARE_BITS;

impl Distinct {
    #[inline]
    pub fn clear(&mut self) {
        (self.size, self.len) = (0, 0);
    }

    /// Adds `keys` to the set, and keeps those that it did not hold. `meet` is shown each on the way.
    #[inline(never)]
    pub fn retain(&mut self, keys: &mut Vec<Key>, meet: impl Fn(Key)) {
        self.reserve(keys.len());
        let (slots, round, mut kept) = (&mut self.slots[..self.size], self.round, 0);
        let cells = Cell::from_mut(keys.as_mut_slice()).as_slice_of_cells();
        for key in cells.iter().map(Cell::get) {
            meet(key);
            cells[kept].set(key);
            kept += usize::from(insert(slots, round, key));
        }
        keys.truncate(kept);
        self.len += kept;
    }

    /// Adds `keys` to the set, and tells `visit` whether each is new to it.
    #[inline]
    pub fn add(&mut self, keys: &[Key], mut visit: impl FnMut(Key, bool)) {
        self.reserve(keys.len());
        let (slots, round, mut n_new) = (&mut self.slots[..self.size], self.round, 0);
        for (at, &key) in keys.iter().enumerate() {
            // The set of a whole book is far larger than the cache.
            keys.get(at + 16).inspect(|&&later| prefetch(slots, home(slots, later)));
            let new = insert(slots, round, key);
            n_new += usize::from(new);
            visit(key, new);
        }
        self.len += n_new;
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        let n_keys = self.len + more;
        if n_keys * 4 < self.size * 3 {
            return;
        }
        let held = if self.len == 0 { Vec::new() } else { self.keys() };
        self.round += 1;
        if self.round == ROUNDS {
            self.round = 1;
            self.slots.clear();
        }
        // A nearly empty table spares short texts the mispredicted branch of a collision.
        self.size = (n_keys * 16).min(n_keys * 3 / 2 + 16384).next_power_of_two();
        if self.slots.len() < self.size {
            self.slots.resize(self.size, 0);
        }
        for key in held {
            insert(&mut self.slots[..self.size], self.round, key);
        }
    }

    #[cold]
    fn keys(&self) -> Vec<Key> {
        let held = self.slots[..self.size].iter().filter(|&slot| slot % ROUNDS == self.round);
        held.map(|slot| Key(slot ^ self.round)).collect()
    }
}

#[inline(always)]
fn home(slots: &[u64], key: Key) -> usize {
    key.low_bits() as usize & (slots.len() - 1)
}

/// Says whether the key is new.
#[inline(always)]
fn insert(slots: &mut [u64], round: u64, key: Key) -> bool {
    let (stamped, mask) = (key.0 | round, slots.len() - 1);
    let mut at = home(slots, key);
    // Whether a slot has this round and another key, in one comparison.
    let is_taken = |slot: u64| {
        (slot ^ stamped).rotate_right(Key::SPARE_BITS).wrapping_sub(1) < u64::MAX / ROUNDS
    };
    while is_taken(slots[at]) {
        at = (at + 1) & mask;
    }
    std::mem::replace(&mut slots[at], stamped) != stamped
}

#[cfg(test)]
mod tests {
    use super::super::key::scramble;
    use super::*;

    #[test]
    fn agrees_with_a_plain_set_as_rounds_wrap_and_sizes_vary() {
        let mut distinct = Distinct::default();
        let mut seen = std::collections::HashSet::new();
        for round in 0..9 * ROUNDS {
            if round % 3 == 0 {
                seen.clear();
                distinct.clear();
            }
            let draws = (0..scramble(round) % 200).map(|i| scramble(round * 1000 + i) >> 57);
            let mut keys: Vec<_> = draws.map(|draw| Key::new(0, scramble(draw))).collect();
            let expected: Vec<_> = keys.iter().copied().filter(|&key| seen.insert(key)).collect();
            distinct.retain(&mut keys, |_| {});
            assert_eq!(keys, expected);
        }
    }
}
