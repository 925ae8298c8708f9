//! Near-copies: texts that are the same but for a few words. Tuning, cross-validation and audits
//! all find them here.
//!
//! [`pairs`] compares passages. Two texts, or two works of many rows, are near-copies if most of
//! the shorter one's passages have a near-copy in the other.

mod pairs;

use std::cmp::Reverse;

use hashbrown::HashMap;

use crate::parallel;
use crate::text::{Document, Reading, chain};

/// The share of a text that must be in another, for it to be a near-copy. A few words more may be
/// missing, since its last passage can be too short to match.
const MOSTLY: f64 = 0.9;
const LAST_WORDS: usize = 64;
/// So many shared words are enough too, whatever the share. A licence has about half as many.
const BEYOND_BOILERPLATE: usize = 6000;

/// Gathers texts into sets of near-copies. For each text it gives the place of the longest in its
/// set, which is its own place if it has no near-copy.
///
/// Two texts are near-copies if about three quarters of their words are the same, where a word
/// counts for more the rarer it is among `texts`. Case, spacing and punctuation play no part, nor,
/// in a short text, the order of the words. A book is a near-copy of an omnibus that holds it.
///
/// ```
/// let texts = [
///     "The parcel never arrived at my flat in Leeds",
///     "How do I change my password?",
///     "the parcel arrived never at flat in Leeds",
///     "Is the shop open on Sunday?",
/// ];
/// assert_eq!(bayt_core::near_copies(&texts), [0, 1, 0, 3]);
/// ```
pub fn near_copies(texts: &[&str]) -> Vec<usize> {
    let extractor = Reading::default().passages(&[]);
    let parts = parallel::map(texts.chunks(texts.len() / 64 + 1), |texts| {
        let (mut document, mut words) = (Document::default(), Vec::new());
        let passages = Vec::from_iter(texts.iter().map(|text| {
            let mut passages = Vec::new();
            extractor.windows(text, &mut document, |passage| {
                let start = words.len();
                words.extend(words_of(passage));
                passages.push((passage.fingerprint(), start..words.len()));
            });
            passages
        }));
        (words, passages)
    });
    // A text that is given again is compared once. Empty texts match nothing.
    let (mut firsts, mut originals, mut passages) = (HashMap::new(), Vec::new(), Vec::new());
    let all = parts.iter().flat_map(|(words, texts)| texts.iter().map(move |own| (words, own)));
    for ((words, own), work) in all.zip(0..) {
        let fingerprint = own.iter().fold(0, |hash, passage| chain(hash, passage.0));
        let original =
            if fingerprint == 0 { work } else { *firsts.entry(fingerprint).or_insert(work) };
        originals.push(original);
        let new = own.iter().filter(|passage| original == work && passage.0 != 0).cloned();
        passages.extend(new.map(|(fingerprint, at)| Passage {
            work,
            fingerprint,
            words: &words[at],
        }));
    }
    let leaders = Copies::find(&passages, texts.len()).works;
    originals.into_iter().map(|original| leaders[original as usize] as usize).collect()
}

/// The words of a passage, as they are compared.
pub(crate) fn words_of(passage: &Document) -> impl Iterator<Item = u32> {
    let words = passage.word_keys().filter(|(_, word)| !word.is_punctuation);
    words.map(|(key, _)| (key.0 >> 32) as u32)
}

/// A passage to compare.
pub(crate) struct Passage<'a> {
    /// The number of its text or work.
    pub work: u32,
    pub fingerprint: u64,
    pub words: &'a [u32],
}

/// The near-copies among some passages and their works.
///
/// Each set has a leader, its longest member, of which every other member is itself a near-copy. So
/// a chain of small changes never joins texts that have nothing in common.
pub(crate) struct Copies {
    /// Pairs of passages that are near-copies.
    pub pairs: Vec<[u32; 2]>,
    /// The leader of each passage, and of each work.
    pub passages: Vec<u32>,
    pub works: Vec<u32>,
}

impl Copies {
    pub fn find(passages: &[Passage], n_works: usize) -> Self {
        // A passage of nothing but marks has a length too.
        let length = |at: u32| passages[at as usize].words.len().max(1);
        let work = |at: u32| passages[at as usize].work;
        let mut lengths = vec![0; n_works];
        (0..passages.len() as u32).for_each(|at| lengths[work(at) as usize] += length(at));
        let work_rank = |work: u32| (Reverse(lengths[work as usize]), work);

        let (mut firsts, mut distinct, mut pairs) = (HashMap::new(), Vec::new(), Vec::new());
        let mut first_of = Vec::with_capacity(passages.len());
        firsts.reserve(passages.len());
        for (passage, at) in passages.iter().zip(0..) {
            let first = *firsts.entry(passage.fingerprint).or_insert(at);
            first_of.push(first);
            if first == at { distinct.push(at) } else { pairs.push([first, at]) }
        }
        let words = Vec::from_iter(distinct.iter().map(|&at| passages[at as usize].words));
        let near = pairs::find(&words).into_iter();
        let near = Vec::from_iter(near.map(|pair| pair.map(|at| distinct[at as usize])));
        let rank = |at: u32| (work_rank(work(at)), Reverse(length(at)), at);
        let of_distinct = leaders(passages.len(), near.clone(), rank);
        pairs.extend(near);

        // Each passage of a work that a longer work has too.
        let mut held =
            Vec::from_iter(pairs.iter().filter(|[a, b]| work(*a) != work(*b)).map(|&[a, b]| {
                match work_rank(work(a)) < work_rank(work(b)) {
                    true => ([work(a), work(b)], b),
                    false => ([work(b), work(a)], a),
                }
            }));
        held.sort_unstable();
        held.dedup();
        let links = held.chunk_by(|a, b| a.0 == b.0).filter_map(|held| {
            let (works, shared) = (held[0].0, held.iter().map(|own| length(own.1)).sum::<usize>());
            let mostly = (shared + LAST_WORDS.min(shared / 2)) as f64
                >= MOSTLY * lengths[works[1] as usize] as f64;
            (mostly || shared >= BEYOND_BOILERPLATE).then_some(works)
        });
        let works = leaders(n_works, links.collect(), work_rank);
        let passages = first_of.into_iter().map(|first| of_distinct[first as usize]).collect();
        Self { pairs, passages, works }
    }
}

/// For each of `n` items, the first by `rank` that it is linked to and that follows no other.
fn leaders<R: Ord>(n: usize, mut links: Vec<[u32; 2]>, rank: impl Fn(u32) -> R) -> Vec<u32> {
    links.iter_mut().for_each(|link| link.sort_by_key(|&at| rank(at)));
    links.sort_by_cached_key(|&[first, second]| (rank(second), rank(first)));
    let mut leaders = Vec::from_iter(0..n as u32);
    for [first, second] in links {
        if leaders[first as usize] == first && leaders[second as usize] == second {
            leaders[second as usize] = first;
        }
    }
    leaders
}
