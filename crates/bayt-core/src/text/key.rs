//! The hashes that stand for features. They are stored in model files, so they never change.

/// A feature: 50 bits of hash, then 4 that number its family, then 10 zeros that tables borrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(pub u64);

impl Key {
    pub const SPARE_BITS: u32 = 10;
    pub const MAX_FAMILIES: usize = 16;
    const HASH_SHIFT: u32 = 14;

    #[inline(always)]
    pub fn new(family: usize, hash: u64) -> Self {
        let family = (family % Self::MAX_FAMILIES) as u64;
        Self(hash >> Self::HASH_SHIFT << Self::HASH_SHIFT | family << Self::SPARE_BITS)
    }

    pub fn family(self) -> usize {
        (self.0 >> Self::SPARE_BITS) as usize % Self::MAX_FAMILIES
    }

    /// An order for features that rank alike. Their own order would keep those of one end, and crowd
    /// that end of any table.
    pub fn tie_break(self) -> u64 {
        self.0.rotate_right(32)
    }

    /// Which of `n` equal shares of all keys, in order, it is in.
    #[inline(always)]
    pub fn share(self, n: u64) -> usize {
        (((self.0 >> 32) * n) >> 32) as usize
    }

    /// The low end of the hash, for tables that use the high end to find a place.
    #[inline(always)]
    pub fn low_bits(self) -> u32 {
        (self.0 >> Self::HASH_SHIFT) as u32
    }

    /// The same for tables in which 0 is an empty slot.
    #[inline(always)]
    pub fn fingerprint(self) -> u32 {
        self.low_bits().max(1)
    }
}

/// 2⁶⁴ over the golden ratio: odd, with no pattern in its bits.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// The powers of [`BASE`], for runs of each usual length.
const POWERS: [u64; 64] = {
    let (mut powers, mut n) = ([1_u64; _], 1);
    while n < powers.len() {
        powers[n] = powers[n - 1].wrapping_mul(BASE);
        n += 1;
    }
    powers
};

/// Extends a polynomial hash by one symbol.
#[inline(always)]
pub(super) fn step(hash: u64, symbol: u64) -> u64 {
    hash.wrapping_mul(BASE).wrapping_add(symbol)
}

/// Spreads every bit of `hash` over the high bits of the result.
#[inline(always)]
pub(super) fn scramble(hash: u64) -> u64 {
    let hash = hash.wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (hash ^ hash >> 32).wrapping_mul(0x94d0_49bb_1331_11eb)
}

/// The polynomial hash of a few symbols, which [`Rolling`] gives for many runs at once.
#[inline(always)]
pub(super) fn run(symbols: &[char]) -> u64 {
    symbols.iter().fold(0, |hash, &c| step(hash, c.into()))
}

/// The hash of a normalised word.
pub(super) fn hash(chars: &[char]) -> u64 {
    scramble(chars.iter().fold(1, |hash, &c| step(hash, c.into())))
}

#[inline(always)]
fn power(n: usize) -> u64 {
    POWERS.get(n).copied().unwrap_or_else(|| BASE.wrapping_pow(n as u32))
}

/// The polynomial hash of every prefix of a sequence, which gives any run's hash in one multiply.
#[derive(Default)]
pub(super) struct Rolling {
    /// Those past `len` are only room.
    prefixes: Vec<u64>,
    len: usize,
}

impl Rolling {
    /// Keeps the last `kept` symbols, or starts afresh, and makes room for `more`.
    #[inline(always)]
    pub fn renew(&mut self, kept: Option<usize>, more: usize) {
        let first = self.len.saturating_sub(kept.unwrap_or(0));
        self.prefixes.resize(self.prefixes.len().max(self.len - first + more + 1), 0);
        if kept.is_some() {
            self.prefixes.copy_within(first..=self.len, 0);
        } else {
            self.prefixes[0] = 0;
        }
        self.len -= first;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, symbol: u64) {
        self.prefixes[self.len + 1] = step(self.prefixes[self.len], symbol);
        self.len += 1;
    }

    #[inline(always)]
    pub fn extend(&mut self, symbols: &[char]) {
        let (mut last, (pairs, odd)) = (self.prefixes[self.len], symbols.as_chunks());
        // Two at a time halves the chain of multiplications, each of which waits for the last.
        for (room, &[a, b]) in self.prefixes[self.len + 1..].as_chunks_mut().0.iter_mut().zip(pairs)
        {
            let both = last.wrapping_mul(POWERS[2]).wrapping_add(step(a.into(), b.into()));
            (*room, last) = ([step(last, a.into()), both], both);
        }
        self.len += 2 * pairs.len();
        odd.iter().for_each(|&symbol| self.push(symbol.into()));
    }

    /// The [`hash`] of the word that the `n` symbols from `start` on spell.
    #[inline(always)]
    pub fn word(&self, start: usize, n: usize) -> u64 {
        let before = self.prefixes[start].wrapping_sub(1).wrapping_mul(power(n));
        scramble(self.prefixes[start + n].wrapping_sub(before))
    }

    /// The hash of each run of `n` symbols.
    #[inline(always)]
    pub fn runs(&self, n: usize) -> impl Iterator<Item = u64> {
        let shift = power(n);
        let ends = self.prefixes.get(n..=self.len).unwrap_or_default();
        ends.iter()
            .zip(&self.prefixes)
            .map(move |(end, start)| end.wrapping_sub(start.wrapping_mul(shift)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn rolling_agrees_with_hashing_each_run(first: u64, symbols: Vec<char>, n in 1..90_usize) {
            let mut rolling = Rolling::default();
            rolling.renew(None, symbols.len() + 1);
            rolling.push(first);
            rolling.extend(&symbols);
            let plain = symbols.windows(n).map(run);
            prop_assert!(rolling.runs(n).skip(1).eq(plain));
            prop_assert!(symbols.windows(n).zip(1..).all(|(run, at)| rolling.word(at, n) == hash(run)));
        }
    }
}
