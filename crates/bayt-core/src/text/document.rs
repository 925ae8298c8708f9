//! A stretch of text, cut into words and hashed.

use std::ops::Range;

use super::family::Needs;
use super::key::{self, Rolling};
use super::typography::Outline;
use super::{Distinct, Family, Key, Span};
use crate::MAX_NGRAM;

/// One window of a text. Reuse one to extract without allocating.
#[derive(Default)]
pub(crate) struct Document {
    /// Its bytes in the whole text.
    pub window: Range<usize>,
    /// Its words, and then any that its last n-grams reach in the next window.
    pub words: Vec<Word>,
    /// Its features, family by family.
    pub keys: Vec<Key>,
    /// The characters of all the words, with nothing between them.
    pub(super) chars: Vec<char>,
    /// Room to lay some of them out in a row.
    joined: Vec<char>,
    /// The words' hashes, and any marks around them.
    pub(super) hashes: Vec<u64>,
    /// How many items of each sequence come before its own words: a mark, or the end of the last
    /// window.
    pub(super) before: Before,
    /// Whether the text or the passage ends with it.
    pub(super) closes: bool,
    /// How many words, less punctuation, the text or the passage has had by its end.
    pub(super) n_words: usize,
    /// The words with a space between them.
    pub(super) spaced: Rolling,
    /// The words with nothing between them and no punctuation.
    pub(super) letters: Vec<char>,
    /// How many letters came before those, and their hashes if a family reads every run.
    pub(super) n_dropped: usize,
    pub(super) letter_runs: Rolling,
    /// Its typography, if a family reads that.
    pub(super) outline: Outline,
    /// How many items of `hashes` and of `spaced` an n-gram of this window may start at.
    pub(super) own_words: usize,
    pub(super) own_spaced: usize,
    /// See [`find_echo`](Self::find_echo).
    pub(super) echo: usize,
    /// How many of the keys describe its [form](Family::is_form).
    pub(super) n_form: usize,
    pub(super) distinct: Distinct,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Before {
    pub words: usize,
    spaced: usize,
    letters: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// Its bytes as typed, from the start of the window.
    pub typed: Range<usize>,
    /// Its place in [`Document::chars`].
    pub(super) chars: Range<usize>,
    pub is_punctuation: bool,
}

/// Stand-ins, beyond Unicode, for the two ends of a text.
const START: u64 = 0x11_0000;
const END: u64 = 0x11_0001;
/// No feature reaches further back than this.
const REACH: usize = MAX_NGRAM + 2;

impl Document {
    /// Hashes normalised words between the two marks, their characters, and their letters if it `needs` them.
    /// Unless the window `opens` a passage, it carries on from the last.
    pub(super) fn hash_words(&mut self, opens: bool, needs: Needs) {
        let Self { words, chars, joined, hashes, spaced, letters, .. } = self;
        let kept = (!opens).then_some(REACH);
        hashes.drain(..hashes.len().saturating_sub(kept.unwrap_or(0)));
        spaced.renew(kept, chars.len() + words.len() + 1);
        let n_dropped = letters.drain(..letters.len().saturating_sub(kept.unwrap_or(0))).len();
        self.n_dropped = if opens { 0 } else { self.n_dropped + n_dropped };
        let gap = if hashes.is_empty() { START } else { ' '.into() };
        hashes.extend((hashes.is_empty() && !words.is_empty()).then_some(START));
        self.before =
            Before { words: hashes.len(), spaced: spaced.len() + 1, letters: letters.len() };
        self.n_words = if opens { 0 } else { self.n_words };

        if !words.is_empty() {
            spaced.push(gap);
            spaced.extend(join::<true>(words, chars, joined));
        }
        let starts = (self.before.spaced..).zip(&*words);
        hashes
            .extend(starts.map(|(at, word)| spaced.word(at + word.chars.start, word.chars.len())));
        if needs >= Needs::Letters {
            let n_words = words.iter().filter(|word| !word.is_punctuation).count();
            let has_marks = n_words < words.len();
            letters.extend(if has_marks { join::<false>(words, chars, joined) } else { chars });
            self.n_words += n_words;
        }
        if needs >= Needs::LetterRuns {
            self.letter_runs.renew(None, letters.len());
            self.letter_runs.extend(letters);
        }
        if self.closes && !hashes.is_empty() {
            hashes.push(END);
            spaced.push(END);
        }
    }

    /// Prepares the character n-grams of words as they were typed in `text`.
    pub(super) fn spell_words(&mut self, text: &str) {
        let Self { words, spaced, own_words, own_spaced, .. } = self;
        spaced.renew(None, words.iter().map(|word| word.typed.len() + 1).sum());
        for (index, word) in words.iter_mut().enumerate() {
            if index > 0 {
                spaced.push(' '.into());
            }
            word.chars.start = spaced.len() - index;
            text[word.typed.clone()].chars().for_each(|c| spaced.push(c.into()));
            word.chars.end = spaced.len() - index;
        }
        *own_spaced = words[..*own_words].last().map_or(0, |last| last.chars.end + *own_words);
    }

    /// How many of the last letters, up to four, also end a word in the middle fifth of the letters.
    pub(super) fn find_echo(&self) -> usize {
        let (letters, mut end, mut longest) = (&self.letters, 0, 0);
        let all = letters.len();
        for word in self.words.iter().filter(|word| !word.is_punctuation) {
            end += word.chars.len();
            if (2 * all..=3 * all).contains(&(5 * end)) {
                let pairs = letters[..end].iter().rev().zip(letters.iter().rev()).take(4);
                longest = longest.max(pairs.take_while(|(a, b)| a == b).count());
            }
        }
        longest
    }

    /// Each word's key as a feature, where single words are the first family.
    pub fn word_keys(&self) -> impl Iterator<Item = (Key, &Word)> {
        self.word_hashes().iter().copied().map(Family::Words(1).keys(0)).zip(&self.words)
    }

    /// The normalised characters of each word.
    pub fn spellings(&self) -> impl Iterator<Item = &[char]> {
        self.words.iter().map(|word| &self.chars[word.chars.clone()])
    }

    #[inline(always)]
    pub(super) fn word_hashes(&self) -> &[u64] {
        let first = self.before.words;
        self.hashes.get(first..first + self.words.len().min(self.own_words)).unwrap_or_default()
    }

    /// How many of the keys describe its wording, rather than its form.
    pub fn n_wording(&self) -> usize {
        self.keys.len().saturating_sub(self.n_form)
    }

    /// A hash of the words, in order.
    pub fn fingerprint(&self) -> u64 {
        key::scramble(self.hashes.iter().copied().fold(0, key::step))
    }

    /// How many characters the normalised words have, with a space after each.
    pub fn size(&self) -> usize {
        self.chars.len() + self.words.len()
    }

    /// The typography that a span covers, if it is of that: such as `,”␣word`.
    pub fn typography(&self, span: &Span) -> Option<String> {
        let Span::Outline(range) = span else { return None };
        Some(self.outline.spell(range.clone()))
    }

    /// Where each word lies in the sequences that a [`Span`] can refer to.
    pub fn places(&self) -> Places {
        let mut places = Places::default();
        let Before { words: first, mut spaced, mut letters } = self.before;
        for (index, word) in self.words.iter().enumerate() {
            let (index, length) = (first + index, word.chars.len());
            let n_letters = if word.is_punctuation { 0 } else { length };
            places.words.push(index..index + 1);
            places.spaced.push(spaced..spaced + length);
            places.letters.push(letters..letters + n_letters);
            spaced += length + 1;
            letters += n_letters;
        }
        places
    }
}

/// The characters of some words: all of them, `SPACED` apart, or else only their letters.
///
/// Hashing them in one go, and not word by word, spares a mispredicted branch at the end of each.
/// So does copying more than most words have.
#[inline(always)]
fn join<'a, const SPACED: bool>(
    words: &[Word],
    chars: &mut Vec<char>,
    joined: &'a mut Vec<char>,
) -> &'a [char] {
    const COPIED: usize = 12;
    let (n_chars, mut end) = (chars.len(), 0);
    chars.extend([' '; COPIED]);
    joined.resize(joined.len().max(chars.len() + words.len()), ' ');
    for word in words {
        let (length, from, to) = (word.chars.len(), &chars[word.chars.start..], &mut joined[end..]);
        to[..COPIED].copy_from_slice(&from[..COPIED]);
        if length > COPIED {
            to[..length].copy_from_slice(&from[..length]);
        }
        to[length] = ' ';
        end += if SPACED { length + 1 } else { length * usize::from(!word.is_punctuation) };
    }
    chars.truncate(n_chars);
    &joined[..end.saturating_sub(SPACED.into())]
}

/// See [`Document::places`].
#[derive(Default)]
pub(crate) struct Places {
    words: Vec<Range<usize>>,
    spaced: Vec<Range<usize>>,
    letters: Vec<Range<usize>>,
    /// The word that the last span began in. The next is seldom far from it.
    first: usize,
    found: Vec<(usize, usize)>,
}

impl Places {
    /// The words that a span touches, each with how much of the span lies in it.
    pub fn overlaps(&mut self, span: &Span) -> &[(usize, usize)] {
        let Self { words, spaced, letters, first, found } = self;
        found.clear();
        let mut within = |places: &[Range<usize>], span: Range<usize>| {
            let is_before = |place: &Range<usize>| place.end <= span.start;
            *first = places[..*first].iter().rposition(is_before).map_or(0, |last| last + 1);
            *first += places[*first..].iter().take_while(|place| is_before(place)).count();
            let touched = places[*first..].iter().take_while(|place| place.start < span.end);
            let shared = touched.map(|place| place.end.min(span.end) - place.start.max(span.start));
            found.extend((*first..).zip(shared).filter(|&(_, shared)| shared > 0));
        };
        match span.clone() {
            Span::Words(range) => within(words, range),
            Span::Pair(a, b) => [a, b].into_iter().for_each(|i| within(words, i..i + 1)),
            Span::Spaced(range) => within(spaced, range),
            Span::Letters(range) => within(letters, range),
            Span::Outline(_) | Span::Nowhere => {}
        }
        found
    }
}
