//! How often each text has each feature, and which features are commonest.

use std::cmp::Reverse;

use bayt_core::Featurizer;
use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

use crate::Text;

/// The features of one text.
pub struct Counts {
    /// Single words come first.
    pub families: Vec<Bag>,
    /// The same for texts with the same counts.
    pub fingerprint: u64,
}

/// The features of one family, in no order.
pub struct Bag {
    hashes: Vec<u64>,
    counts: Vec<u32>,
    pub total: u64,
}

/// What makes a feature common.
#[derive(Clone, Copy)]
pub enum Commonest {
    /// Its occurrences in all texts together.
    ByCount,
    /// The number of texts that have it, which must be two or more.
    BySpread,
}

pub fn count(texts: &[Text], featurizer: &Featurizer) -> Vec<Counts> {
    let count = |text: &Text| {
        // By Heaps's law, a vocabulary grows about as the square root of the text.
        let room = 16 * text.parts.iter().map(|part| part.len()).sum::<usize>().isqrt();
        let tally = |_| HashMap::<u64, u32>::with_capacity(room);
        let mut tallies = Vec::from_iter((0..featurizer.n_families()).map(tally));
        for part in &text.parts {
            featurizer.features(part, |family, hash| {
                let count = tallies[family].entry(hash).or_default();
                *count = count.saturating_add(1);
            });
        }
        let families = Vec::from_iter(tallies.into_iter().map(|tally| {
            let (hashes, counts): (_, Vec<_>) = tally.into_iter().unzip();
            Bag { hashes, total: counts.iter().copied().map(u64::from).sum(), counts }
        }));
        let add =
            |sum: u64, (hash, count): (u64, u32)| sum.wrapping_add(hash.wrapping_mul(count.into()));
        Counts { fingerprint: families.iter().flat_map(Bag::iter).fold(0, add), families }
    };
    texts.par_iter().with_max_len(1).map(count).collect()
}

/// The hashes of up to `limit` features of one family, commonest first.
pub fn commonest(texts: &[Counts], family: usize, by: Commonest, limit: usize) -> Vec<u64> {
    let mut seen = HashMap::<u64, (u32, u32)>::default();
    for (hash, count) in texts.iter().flat_map(|text| text.families[family].iter()) {
        let (spread, total) = seen.entry(hash).or_default();
        (*spread, *total) = (*spread + 1, total.saturating_add(count));
    }
    let ranked = seen.into_iter().filter_map(|(hash, (spread, total))| match by {
        Commonest::ByCount => Some((Reverse((total, spread)), hash)),
        Commonest::BySpread => (spread > 1).then_some((Reverse((spread, total)), hash)),
    });
    let mut ranked = Vec::from_iter(ranked);
    if limit < ranked.len() {
        ranked.select_nth_unstable(limit);
        ranked.truncate(limit);
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, hash)| hash).collect()
}

impl Bag {
    /// Each feature's hash and count.
    pub fn iter(&self) -> impl Iterator<Item = (u64, u32)> {
        self.hashes.iter().copied().zip(self.counts.iter().copied())
    }
}
