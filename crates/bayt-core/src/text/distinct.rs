//! Removing the repeats from one text's features.

use super::Key;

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
    #[inline]
    pub fn retain(&mut self, keys: &mut Vec<Key>, meet: impl Fn(Key)) {
        self.reserve(keys.len());
        let (slots, round, mut kept) = (&mut self.slots[..self.size], self.round, 0);
        for index in 0..keys.len() {
            let key = keys[index];
            meet(key);
            keys[kept] = key;
            kept += usize::from(insert(slots, round, key));
        }
        keys.truncate(kept);
        self.len += kept;
    }

    /// Adds `keys` to the set, and tells `visit` whether each is new to it.
    #[inline]
    pub fn add(&mut self, keys: &[Key], mut visit: impl FnMut(Key, bool)) {
        self.reserve(keys.len());
        for &key in keys {
            let new = insert(&mut self.slots[..self.size], self.round, key);
            self.len += usize::from(new);
            visit(key, new);
        }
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

/// Says whether the key is new.
#[inline(always)]
fn insert(slots: &mut [u64], round: u64, key: Key) -> bool {
    let (stamped, mask) = (key.0 | round, slots.len() - 1);
    let mut at = key.low_bits() as usize & mask;
    while (slots[at] % ROUNDS == round) & (slots[at] != stamped) {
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
