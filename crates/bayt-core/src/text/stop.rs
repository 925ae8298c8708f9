//! Reading a text as if some words were not in it.

use hashbrown::HashMap;

use super::normalize::{self, CHARS_PER_WORD, Rules};
use super::{LONGEST_RUN, Word, key};

/// Normalised words to leave out. One entry can be several, as "don't" and "李白" are.
#[derive(Debug)]
pub(super) struct StopWords {
    rules: Rules,
    /// The hash of each entry's every beginning, and whether that is a whole entry.
    beginnings: HashMap<u64, bool>,
    /// The most words in one entry.
    longest: usize,
}

impl StopWords {
    /// `None` if the entries hold no word.
    pub fn new(rules: Rules, entries: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Self> {
        let (mut beginnings, mut longest) = (HashMap::new(), 0);
        for entry in entries {
            let (mut words, mut chars) = (Vec::new(), Vec::new());
            normalize::words(rules, entry.as_ref(), usize::MAX, &mut words, &mut chars);
            for (length, hash) in (1..).zip(hash_beginnings(&words, &chars)) {
                *beginnings.entry(hash).or_default() |= length == words.len();
            }
            longest = words.len().max(longest);
        }
        (longest > 0).then_some(Self { rules, beginnings, longest })
    }

    /// Like [`normalize::words`], but the stop words are gone and do not count toward the limit.
    pub fn other_words(
        &self,
        text: &str,
        limit: usize,
        words: &mut Vec<Word>,
        chars: &mut Vec<char>,
    ) -> usize {
        // An entry that starts within the limit may end past it.
        let needed = limit.saturating_add(self.longest);
        let mut reach = needed.saturating_add(limit / 8);
        loop {
            let end = normalize::words(self.rules, text, reach, words, chars);
            self.remove(words, chars);
            let full = words.len() >= needed || chars.len() / CHARS_PER_WORD >= needed;
            if full || end == text.len() || end >= LONGEST_RUN {
                return normalize::keep_first(limit, words, chars).unwrap_or(end);
            }
            words.clear();
            chars.clear();
            reach = reach.saturating_mul(2);
        }
    }

    /// Removes the longest entry at each place, and closes the gaps.
    pub fn remove(&self, words: &mut Vec<Word>, chars: &mut Vec<char>) {
        let (mut at, mut n_words, mut n_chars) = (0, 0, 0);
        while at < words.len() {
            let hashes = hash_beginnings(&words[at..], chars);
            let known = (1..).zip(hashes.map_while(|hash| self.beginnings.get(&hash)));
            if let Some((length, _)) = known.filter(|&(_, &whole)| whole).last() {
                at += length;
                continue;
            }
            let word = words[at].clone();
            let moved = n_chars..n_chars + word.chars.len();
            chars.copy_within(word.chars, n_chars);
            n_chars = moved.end;
            words[n_words] = Word { chars: moved, ..word };
            (at, n_words) = (at + 1, n_words + 1);
        }
        words.truncate(n_words);
        chars.truncate(n_chars);
    }
}

/// The hashes of the first word, the first two, and so on.
fn hash_beginnings(words: &[Word], chars: &[char]) -> impl Iterator<Item = u64> {
    words.iter().scan(0, |hash, word| {
        *hash = key::step(*hash, key::hash(&chars[word.chars.clone()]));
        Some(*hash)
    })
}
