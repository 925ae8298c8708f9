//! Walking through a text, one window at a time.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use hashbrown::HashSet;
use multiversion::multiversion;
use xxhash_rust::xxh3::xxh3_64;

use super::family::{Needs, Sink};
use super::{Document, Evidence, Family, Key, Reading, Span, Word};
use super::{LONGEST_RUN, fold, is_space, split};
use crate::hints::prefetch;

/// Turns texts into features.
#[derive(Clone, Debug)]
pub(crate) struct Extractor {
    families: Vec<Family>,
    needs: Needs,
    has_typography: bool,
    words: Words,
    /// Whether a feature counts each time that it occurs.
    pub repeats: bool,
}

#[derive(Clone, Debug)]
enum Words {
    /// Runs between white space, less the stop words with these hashes. N-grams reach `ahead`
    /// words into the next window, so windows change nothing. Without `marks`, a mark is a space.
    AsTyped { stop: HashSet<u64>, ahead: usize, marks: bool },
    /// Normalised words. Each window is a passage of so many, which is read as a text by itself.
    /// With no passages, n-grams reach back into the last window, so windows change nothing.
    Normalized { reading: Reading, passage: Option<usize> },
}

/// A window of text as typed ends at the first space after this many bytes.
const WINDOW_BYTES: usize = 4096;
/// About the most features of one text to tell apart at once.
const MAX_DISTINCT: usize = 1 << 26;

impl Extractor {
    /// Runs of so many words and of so many characters, from the text as it is.
    pub fn as_typed(
        words: Option<RangeInclusive<usize>>,
        chars: Option<RangeInclusive<usize>>,
        evidence: Evidence,
        stop_words: &BTreeSet<String>,
        repeats: bool,
    ) -> Self {
        let ahead = words.iter().chain(&chars).map(|lengths| lengths.end() - 1).max().unwrap_or(0);
        let words = words.into_iter().flatten().map(Family::Words);
        let chars = chars.into_iter().flatten().map(Family::Chars);
        let stop = stop_words.iter().map(|word| xxh3_64(word.as_bytes())).collect();
        let families = words.chain(chars).chain(evidence.family()).collect();
        let marks = evidence >= Evidence::Punctuation;
        Self::new(families, Words::AsTyped { stop, ahead, marks }, repeats)
    }

    pub(super) fn of(
        reading: Reading,
        passage: Option<usize>,
        families: &[Family],
        repeats: bool,
    ) -> Self {
        Self::new(families.to_vec(), Words::Normalized { reading, passage }, repeats)
    }

    fn new(families: Vec<Family>, words: Words, repeats: bool) -> Self {
        let needs = families.iter().map(|family| family.needs()).max().unwrap_or(Needs::Words);
        let has_typography = families.iter().any(|family| family.is_typography());
        Self { families, needs, has_typography, words, repeats }
    }

    /// Whether a feature that counts once does so in each window, rather than in the whole text.
    pub fn has_passages(&self) -> bool {
        matches!(self.words, Words::Normalized { passage: Some(_), .. })
    }

    /// Visits each window of `text`, with its words. There is always one.
    #[inline(always)]
    pub fn windows(
        &self,
        text: &str,
        document: &mut Document,
        mut visit: impl FnMut(&mut Document),
    ) {
        // In a batch the next text lies after this one, and was often written by another core.
        (1..4).for_each(|line| prefetch(text.as_bytes(), text.len() + 64 * line));
        let mut start = 0;
        loop {
            document.window = start..start + self.read(&text[start..], start == 0, document);
            start = document.window.end;
            visit(document);
            if start == text.len() {
                break;
            }
        }
    }

    /// The first of the [`windows`](Self::windows), for which the rest need not be read.
    pub fn first_window<'t>(&self, text: &'t str, document: &mut Document) -> &'t str {
        &text[..self.read(text, true, document)]
    }

    /// Visits each window of `text`, with its [`keys`](Document::keys). A text with too many to tell
    /// apart at once is visited several times, for a share of them each time.
    #[inline(always)]
    pub fn each(&self, text: &str, document: &mut Document, visit: impl FnMut(&Document)) {
        self.each_meeting(text, document, |_| {}, visit);
    }

    /// The same, but shows `meet` every key before its window's visit, in a loop that has time to spare.
    #[inline(always)]
    pub fn each_meeting(
        &self,
        text: &str,
        document: &mut Document,
        meet: impl Fn(Key) + Copy,
        mut visit: impl FnMut(&Document),
    ) {
        let held = if self.repeats || self.has_passages() { 0 } else { text.len() };
        let n_shares = held.saturating_mul(self.families.len()) / MAX_DISTINCT + 1;
        for share in 0..n_shares {
            self.windows(text, document, |document| {
                let mut keys = std::mem::take(&mut document.keys);
                keys.clear();
                emit_keys(self, document, &mut keys);
                if n_shares > 1 {
                    keys.retain(|key| key.share(n_shares as u64) == share);
                }
                if !self.repeats {
                    if document.window.start == 0 || self.has_passages() {
                        document.distinct.clear();
                    }
                    document.distinct.retain(&mut keys, meet);
                } else {
                    keys.iter().copied().for_each(meet);
                }
                // Of the families of form, only typography has many repeats to lose.
                if self.has_typography && self.has_passages() {
                    let is_form = |key: &&Key| self.families[key.family()].is_form();
                    document.n_form = keys.iter().filter(is_form).count();
                }
                document.keys = keys;
                visit(document);
            });
        }
    }

    /// Every occurrence of a feature in a window, with the part of it that it covers.
    pub fn spans(&self, document: &mut Document) -> Vec<(Key, Span)> {
        let mut spans = Vec::new();
        self.emit(document, &mut spans);
        spans
    }

    #[inline(always)]
    fn emit(&self, document: &mut Document, sink: &mut impl Sink) {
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
    fn read(&self, text: &str, is_first: bool, document: &mut Document) -> usize {
        let spell = self.needs >= Needs::Chars;
        document.words.clear();
        document.chars.clear();
        (document.own_words, document.own_spaced) = (usize::MAX, usize::MAX);
        let end = match self.words {
            Words::AsTyped { ref stop, ahead, marks } => {
                document.hashes.clear();
                document.before = Default::default();
                let longest = if spell { LONGEST_RUN } else { text.len() };
                let end = match marks {
                    true => read_as_typed::<true>(text, stop, ahead, longest, document),
                    false => read_as_typed::<false>(text, stop, ahead, longest, document),
                };
                if spell {
                    document.spell_words(text);
                }
                end
            }
            Words::Normalized { ref reading, passage } => {
                let end = reading.words(text, passage, &mut document.words, &mut document.chars);
                document.closes = passage.is_some() || end == text.len();
                document.hash_words(passage.is_some() || is_first, self.needs);
                end
            }
        };
        if self.has_typography {
            document.outline.read(&text[..end]);
        }
        end
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn emit_keys(extractor: &Extractor, document: &mut Document, keys: &mut Vec<Key>) {
    extractor.emit(document, keys);
}

#[inline(always)]
fn read_as_typed<const MARKS: bool>(
    text: &str,
    stop: &HashSet<u64>,
    ahead: usize,
    longest: usize,
    document: &mut Document,
) -> usize {
    let Document { words, hashes, own_words, .. } = document;
    let space_after = |at: usize| {
        let (at, limit) = (text.ceil_char_boundary(at), text.ceil_char_boundary(at + longest));
        text[at..limit].find(is_space).map_or(limit, |further| at + further)
    };
    let mut read = |from: usize, to: usize| {
        let add = |typed: Range<usize>| {
            let typed = from + typed.start..from + typed.end;
            let hash = xxh3_64(&text.as_bytes()[typed.clone()]);
            if stop.is_empty() || !stop.contains(&hash) {
                hashes.push(hash);
                words.push(Word { typed, chars: 0..0, is_punctuation: false });
            }
        };
        match MARKS {
            true => split::words(&text[from..to], add),
            false => split::between(&text[from..to], |c| is_space(c) || fold::is_mark(c), add),
        }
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::Normalizer;
    use super::*;

    fn keys(extractor: &Extractor, text: &str) -> Vec<Key> {
        let mut keys = Vec::new();
        extractor.each(text, &mut Document::default(), |window| keys.extend(&window.keys));
        keys.sort();
        keys
    }

    #[test]
    fn a_huge_text_gives_each_feature_once_over_its_shares() {
        let extractor = Extractor::as_typed(
            Some(1..=4),
            Some(1..=12),
            Evidence::default(),
            &BTreeSet::new(),
            false,
        );
        let words = ["bring wine and roses and", "wine and roses"];
        let huge = words.join(&" ".repeat(2 * MAX_DISTINCT / 16));
        assert_eq!(keys(&extractor, &huge), keys(&extractor, &words.join(" ")));
    }

    #[test]
    fn no_window_grows_with_an_endless_word() {
        let whole = Reading::plain(Normalizer::Fold1).extractor(None, &[Family::Chars(3)], false);
        let typed =
            Extractor::as_typed(None, Some(3..=3), Evidence::default(), &BTreeSet::new(), false);
        for extractor in [whole, typed] {
            extractor.windows(&"a".repeat(3 * LONGEST_RUN), &mut Document::default(), |own| {
                assert!(own.window.len() <= LONGEST_RUN + WINDOW_BYTES);
            });
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        /// White space alone decides where the windows fall.
        #[test]
        fn windows_change_no_feature(
            words in proptest::collection::vec(("[abی]{1,3}", 1..2000_usize), 0..30),
            repeats: bool,
        ) {
            let extractor = Extractor::as_typed(Some(1..=3), Some(2..=5), Evidence::default(), &["a".into()].into(), repeats);
            let far = String::from_iter(words.iter().map(|(word, gap)| word.clone() + &" ".repeat(*gap)));
            let near = String::from_iter(words.iter().map(|(word, _)| word.clone() + " "));
            prop_assert_eq!(keys(&extractor, &far), keys(&extractor, &near));
        }

        /// A run of spaces is one space, however long, and moves where the windows fall.
        #[test]
        fn without_passages_windows_change_no_feature(
            words in proptest::collection::vec(("([abc好,½\u{301}]|ها|می|ﷺ){1,4}", 1..40_000_usize), 0..30),
        ) {
            use Family::*;
            let families = [Words(1), Words(2), Pairs(8), Chars(5), Letters(7), Opening(6), Closing(6), Length];
            let by = |passage| Reading::plain(Normalizer::Fold1).extractor(passage, &families, false);
            let text = String::from_iter(words.iter().map(|(word, gap)| word.clone() + &" ".repeat(*gap)));
            prop_assert_eq!(keys(&by(None), &text), keys(&by(Some(usize::MAX)), &text));
        }

        #[test]
        fn passages_hold_every_word_once(text in "([a-c好,]{1,3} |½ |ها |می |δ\u{313} |&lt;|&nbsp;){0,40}", limit in 5..9_usize) {
            let words = |limit| Reading::default().extractor(Some(limit), &[Family::Words(1)], true);
            let size = |limit| {
                let mut chars = 0;
                words(limit).windows(&text, &mut Document::default(), |passage| chars += passage.chars.len());
                chars
            };
            prop_assert_eq!(size(limit), size(usize::MAX));
        }
    }
}
