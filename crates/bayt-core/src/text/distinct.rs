//! Removing the repeats from one text's features.

use super::Key;

/// A hash set that empties in constant time: a slot counts only if its key's spare bits hold the
/// current round.
#[derive(Default)]
pub(super) struct Distinct {
    slots: Vec<u64>,
    round: u64,
}

const ROUNDS: u64 = 1 << Key::SPARE_BITS;

impl Distinct {
    /// Keeps the first occurrence of each key.
    #[inline]
    pub fn retain(&mut self, keys: &mut Vec<Key>) {
        self.round += 1;
        if self.round == ROUNDS {
            self.round = 1;
            self.slots.clear();
        }
        // A nearly empty table spares short texts the mispredicted branch of a collision.
        let wanted = (keys.len() * 16).min(keys.len() * 5 / 4 + 2048);
        let size = wanted.next_power_of_two();
        if self.slots.len() < size {
            self.slots.resize(size, 0);
        }
        let (slots, round) = (&mut self.slots[..size], self.round);
        let mut kept = 0;
        for index in 0..keys.len() {
            let key = keys[index];
            let stamped = key.0 | round;
            let mut at = key.low_bits() as usize & (size - 1);
            while (slots[at] % ROUNDS == round) & (slots[at] != stamped) {
                at = (at + 1) & (size - 1);
            }
            keys[kept] = key;
            kept += usize::from(slots[at] != stamped);
            slots[at] = stamped;
        }
        keys.truncate(kept);
    }
}

#[cfg(test)]
mod tests {
    use super::super::key::scramble;
    use super::*;

    #[test]
    fn agrees_with_a_plain_set_as_rounds_wrap_and_sizes_vary() {
        let mut distinct = Distinct::default();
        for round in 0..3 * ROUNDS {
            let draws = (0..scramble(round) % 200).map(|i| scramble(round * 1000 + i) >> 57);
            let mut keys: Vec<_> = draws.map(|draw| Key::new(0, scramble(draw))).collect();
            let mut seen = std::collections::HashSet::new();
            let expected: Vec<_> = keys.iter().copied().filter(|&key| seen.insert(key)).collect();
            distinct.retain(&mut keys);
            assert_eq!(keys, expected);
        }
    }
}
