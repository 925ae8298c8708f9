//! Walking through a text, one window at a time.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use hashbrown::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::family::{Needs, Sink};
use super::{Document, Family, Key, NORMALIZER, Normalizer, PASSAGE, Span, Word};
use super::{is_space, normalize, split};

/// Turns texts into features.
#[derive(Clone, Debug)]
pub(crate) struct Extractor {
    families: Vec<Family>,
    needs: Needs,
    words: Words,
    /// Whether a feature counts each time that it occurs.
    pub repeats: bool,
}

#[derive(Clone, Debug)]
enum Words {
    /// Runs between white space, less the stop words with these hashes. N-grams reach `ahead`
    /// words into the next window, so windows change nothing.
    AsTyped { stop: HashSet<u64>, ahead: usize },
    /// Normalised words. Each window is a passage of so many, which is read as a text by itself.
    Normalized { normalizer: Normalizer, passage: usize },
}

/// A window of text as typed ends at the first space after this many bytes.
const WINDOW_BYTES: usize = 4096;

impl Extractor {
    /// Runs of so many words and of so many characters, from the text as it is.
    pub fn as_typed(
        words: Option<RangeInclusive<usize>>,
        chars: Option<RangeInclusive<usize>>,
        stop_words: &BTreeSet<String>,
        repeats: bool,
    ) -> Self {
        let ahead = words.iter().chain(&chars).map(|lengths| lengths.end() - 1).max().unwrap_or(0);
        let words = words.into_iter().flatten().map(Family::Words);
        let chars = chars.into_iter().flatten().map(Family::Chars);
        let stop = stop_words.iter().map(|word| xxh3_64(word.as_bytes())).collect();
        Self::new(words.chain(chars).collect(), Words::AsTyped { stop, ahead }, repeats)
    }

    pub fn normalized(
        normalizer: Normalizer,
        passage: usize,
        families: &[Family],
        repeats: bool,
    ) -> Self {
        Self::new(families.to_vec(), Words::Normalized { normalizer, passage }, repeats)
    }

    fn new(families: Vec<Family>, words: Words, repeats: bool) -> Self {
        let needs = families.iter().map(|family| family.needs()).max().unwrap_or(Needs::Words);
        Self { families, needs, words, repeats }
    }

    /// The extractor of a new self-tuned model.
    pub fn passages(families: &[Family]) -> Self {
        Self::normalized(NORMALIZER, PASSAGE, families, false)
    }

    /// Whether a feature that counts once does so in each window, rather than in the whole text.
    pub fn has_passages(&self) -> bool {
        matches!(self.words, Words::Normalized { .. })
    }

    /// Visits each window of `text`, with its words. There is always one.
    #[inline(always)]
    pub fn windows(
        &self,
        text: &str,
        document: &mut Document,
        mut visit: impl FnMut(&mut Document),
    ) {
        let mut start = 0;
        loop {
            document.window = start..start + self.read(&text[start..], document);
            start = document.window.end;
            visit(document);
            if start == text.len() {
                break;
            }
        }
    }

    /// Visits each window of `text`, with its [`keys`](Document::keys).
    #[inline(always)]
    pub fn each(&self, text: &str, document: &mut Document, mut visit: impl FnMut(&Document)) {
        self.windows(text, document, |document| {
            let mut keys = std::mem::take(&mut document.keys);
            keys.clear();
            self.emit(document, &mut keys);
            if !self.repeats {
                if document.window.start == 0 || self.has_passages() {
                    document.distinct.clear();
                }
                document.distinct.retain(&mut keys);
            }
            document.keys = keys;
            visit(document);
        });
    }

    /// Every occurrence of a feature in a window, with the part of it that it covers.
    pub fn spans(&self, document: &mut Document) -> Vec<(Key, Span)> {
        let mut spans = Vec::new();
        self.emit(document, &mut spans);
        spans
    }

    #[inline(always)]
    fn emit(&self, document: &mut Document, sink: &mut impl Sink) {
        if self.needs >= Needs::Chars {
            document.roll(self.needs >= Needs::Letters);
        }
        if self.needs >= Needs::Echo {
            document.echo = document.find_echo();
        }
        document.n_form = 0;
        for (index, family) in self.families.iter().enumerate() {
            let before = sink.len();
            family.emit(index, document, sink);
            document.n_form += if family.is_form() { sink.len() - before } else { 0 };
        }
    }

    /// Reads the window that `text` starts with, and returns its length.
    #[inline]
    fn read(&self, text: &str, document: &mut Document) -> usize {
        document.words.clear();
        document.chars.clear();
        document.hashes.clear();
        document.marked = self.has_passages();
        (document.own_words, document.own_spaced) = (usize::MAX, usize::MAX);
        match self.words {
            Words::AsTyped { ref stop, ahead } => {
                let end = read_as_typed(text, stop, ahead, document);
                if self.needs >= Needs::Chars {
                    spell_words(text, document);
                }
                end
            }
            Words::Normalized { normalizer, passage } => {
                let Document { words, chars, .. } = document;
                let end = normalize::words(normalizer, text, passage, words, chars);
                document.hash_words();
                end
            }
        }
    }
}

#[inline(always)]
fn read_as_typed(text: &str, stop: &HashSet<u64>, ahead: usize, document: &mut Document) -> usize {
    let Document { words, hashes, own_words, .. } = document;
    let space_after = |at: usize| {
        let at = text.ceil_char_boundary(at);
        text[at..].find(is_space).map_or(text.len(), |further| at + further)
    };
    let mut read = |from: usize, to: usize| {
        split::words(&text[from..to], |typed| {
            let typed = from + typed.start..from + typed.end;
            let hash = xxh3_64(&text.as_bytes()[typed.clone()]);
            if stop.is_empty() || !stop.contains(&hash) {
                hashes.push(hash);
                words.push(Word { typed, chars: 0..0, is_punctuation: false });
            }
        });
        words.len()
    };
    let end = if text.len() <= WINDOW_BYTES { text.len() } else { space_after(WINDOW_BYTES) };
    let (mut from, mut to, mut own) = (0, end, None);
    loop {
        let n_words = read(from, to);
        *own_words = *own.get_or_insert(n_words);
        if to == text.len() || n_words == 0 || n_words >= *own_words + ahead {
            return end;
        }
        (from, to) = (to, space_after(to + 64));
    }
}

fn spell_words(text: &str, document: &mut Document) {
    let Document { words, chars, own_words, own_spaced, .. } = document;
    for word in words.iter_mut() {
        word.chars.start = chars.len();
        chars.extend(text[word.typed.clone()].chars());
        word.chars.end = chars.len();
    }
    *own_spaced = words[..*own_words].last().map_or(0, |last| last.chars.end + *own_words);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn keys(extractor: &Extractor, text: &str) -> Vec<Key> {
        let mut keys = Vec::new();
        extractor.each(text, &mut Document::default(), |window| keys.extend(&window.keys));
        keys.sort();
        keys
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        /// White space alone decides where the windows fall.
        #[test]
        fn windows_change_no_feature(
            words in proptest::collection::vec(("[abی]{1,3}", 1..2000_usize), 0..30),
            repeats: bool,
        ) {
            let extractor = Extractor::as_typed(Some(1..=3), Some(2..=5), &["a".into()].into(), repeats);
            let far = String::from_iter(words.iter().map(|(word, gap)| word.clone() + &" ".repeat(*gap)));
            let near = String::from_iter(words.iter().map(|(word, _)| word.clone() + " "));
            prop_assert_eq!(keys(&extractor, &far), keys(&extractor, &near));
        }

        #[test]
        fn passages_hold_every_word_once(text in "([a-c好,]{1,3} |½ |ها |می ){0,40}", limit in 5..9_usize) {
            let words = |limit| Extractor::normalized(NORMALIZER, limit, &[Family::Words(1)], true);
            let size = |limit| {
                let mut chars = 0;
                words(limit).windows(&text, &mut Document::default(), |passage| chars += passage.chars.len());
                chars
            };
            prop_assert_eq!(size(limit), size(usize::MAX));
        }
    }
}
