//! The one road from text to features, which training and prediction both take.
//!
//! Text is cut into words ([`split`] or [`normalize`]), and each [`Family`] turns the words into
//! [`Key`]s. No feature's string is ever built.

mod distinct;
mod family;
mod fold;
mod key;
mod normalize;
mod split;

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use hashbrown::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use distinct::Distinct;
pub(crate) use family::{Family, Span};
pub(crate) use key::Key;
use key::Rolling;
pub(crate) use split::is_space;

/// Turns texts into features.
#[derive(Clone, Debug)]
pub(crate) struct Extractor {
    families: Vec<Family>,
    words: Words,
}

#[derive(Clone, Debug)]
enum Words {
    /// Runs between white space, less the stop words with these hashes.
    AsTyped { stop: HashSet<u64>, spell: bool },
    /// Normalised words, between a start mark and an end mark.
    Normalized,
}

/// A text cut into words. Reuse one to extract without allocating.
#[derive(Default)]
pub(crate) struct Document {
    pub words: Vec<Word>,
    /// The characters of all the words, with nothing between them.
    chars: Vec<char>,
    /// The words' hashes, and any marks around them.
    hashes: Vec<u64>,
    /// Whether `hashes` and `spaced` begin and end with a mark.
    marked: bool,
    /// The words with a space between them.
    spaced: Rolling,
    /// The words with nothing between them and no punctuation.
    letters: Rolling,
    keys: Vec<Key>,
    distinct: Distinct,
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// Its bytes in the text as typed.
    pub typed: Range<usize>,
    /// Its place in [`Document::chars`].
    chars: Range<usize>,
    pub is_punctuation: bool,
}

/// Stand-ins, beyond Unicode, for the two ends of a text.
const START: u64 = 0x11_0000;
const END: u64 = 0x11_0001;

impl Extractor {
    /// Runs of so many words and of so many characters, from the text as it is.
    pub fn as_typed(
        words: Option<RangeInclusive<usize>>,
        chars: Option<RangeInclusive<usize>>,
        stop_words: &BTreeSet<String>,
    ) -> Self {
        let spell = chars.is_some();
        let words = words.into_iter().flatten().map(Family::Words);
        let chars = chars.into_iter().flatten().map(Family::Chars);
        let stop = stop_words.iter().map(|word| xxh3_64(word.as_bytes())).collect();
        Self { families: words.chain(chars).collect(), words: Words::AsTyped { stop, spell } }
    }

    pub fn normalized(families: &[Family]) -> Self {
        Self { families: families.to_vec(), words: Words::Normalized }
    }

    /// The features of `text`, family by family: every occurrence, or only the first of each.
    pub fn keys<'a>(&self, text: &str, repeats: bool, document: &'a mut Document) -> &'a [Key] {
        self.read(text, document);
        let mut keys = std::mem::take(&mut document.keys);
        keys.clear();
        for (index, family) in self.families.iter().enumerate() {
            family.emit(index, document, &mut keys);
        }
        if !repeats {
            document.distinct.retain(&mut keys);
        }
        document.keys = keys;
        &document.keys
    }

    /// Every occurrence of a feature in `text`, with the part of the document that it covers.
    pub fn spans(&self, text: &str, document: &mut Document) -> Vec<(Key, Span)> {
        self.read(text, document);
        let mut spans = Vec::new();
        for (index, family) in self.families.iter().enumerate() {
            family.emit(index, document, &mut spans);
        }
        spans
    }

    fn read(&self, text: &str, document: &mut Document) {
        let Document { words, chars, hashes, marked, .. } = document;
        words.clear();
        chars.clear();
        hashes.clear();
        *marked = matches!(self.words, Words::Normalized);
        match &self.words {
            Words::AsTyped { stop, spell } => {
                split::words(text, |typed| {
                    let hash = xxh3_64(&text.as_bytes()[typed.clone()]);
                    if stop.is_empty() || !stop.contains(&hash) {
                        hashes.push(hash);
                        words.push(Word { typed, chars: 0..0, is_punctuation: false });
                    }
                });
                if *spell {
                    for word in words {
                        word.chars.start = chars.len();
                        chars.extend(text[word.typed.clone()].chars());
                        word.chars.end = chars.len();
                    }
                    document.roll();
                }
            }
            Words::Normalized => {
                normalize::words(text, words, chars);
                if !words.is_empty() {
                    hashes.push(START);
                    hashes.extend(words.iter().map(|word| key::hash(&chars[word.chars.clone()])));
                    hashes.push(END);
                }
                document.roll();
            }
        }
    }
}

impl Document {
    /// Prepares the hashes of character n-grams.
    fn roll(&mut self) {
        self.spaced.clear();
        self.letters.clear();
        let marked = self.marked && !self.words.is_empty();
        self.spaced.extend(marked.then_some(START));
        for (index, word) in self.words.iter().enumerate() {
            let chars = self.chars[word.chars.clone()].iter().map(|&c| u64::from(c));
            self.spaced.extend((index > 0).then_some(u64::from(' ')));
            self.spaced.extend(chars.clone());
            if !word.is_punctuation {
                self.letters.extend(chars);
            }
        }
        self.spaced.extend(marked.then_some(END));
    }

    /// Each word's key as a feature, where single words are the first family.
    pub fn word_keys(&self) -> impl Iterator<Item = (Key, &Word)> {
        self.word_hashes().iter().map(|&hash| Family::Words(1).key(0, hash)).zip(&self.words)
    }

    #[inline(always)]
    fn word_hashes(&self) -> &[u64] {
        let first = usize::from(self.marked);
        self.hashes.get(first..first + self.words.len()).unwrap_or_default()
    }

    /// Where each word lies in the sequences that a [`Span`] can refer to.
    pub fn places(&self) -> Places {
        let mut places = Places::default();
        let (mut spaced, mut letters) = (usize::from(self.marked), 0);
        for (index, word) in self.words.iter().enumerate() {
            let (index, length) = (index + usize::from(self.marked), word.chars.len());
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

/// See [`Document::places`].
#[derive(Default)]
pub(crate) struct Places {
    words: Vec<Range<usize>>,
    spaced: Vec<Range<usize>>,
    letters: Vec<Range<usize>>,
}

impl Places {
    /// The words that a span touches, each with how much of the span lies in it.
    pub fn overlaps(&self, span: &Span) -> Vec<(usize, usize)> {
        let within = |places: &[Range<usize>], span: Range<usize>| {
            let first = places.partition_point(|place| place.end <= span.start);
            let touched = places[first..].iter().take_while(|place| place.start < span.end);
            let shared = touched.map(|place| place.end.min(span.end) - place.start.max(span.start));
            (first..).zip(shared).filter(|&(_, shared)| shared > 0).collect::<Vec<_>>()
        };
        match span.clone() {
            Span::Words(range) => within(&self.words, range),
            Span::Pair(a, b) => {
                [a, b].iter().flat_map(|&i| within(&self.words, i..i + 1)).collect()
            }
            Span::Spaced(range) => within(&self.spaced, range),
            Span::Letters(range) => within(&self.letters, range),
            Span::Nowhere => Vec::new(),
        }
    }
}

/// A hash that is the same for texts that the default model cannot tell apart: those that differ
/// only in case, spacing, Unicode form, or the ways to type a Persian word.
///
/// ```
/// use bayt_core::fingerprint;
///
/// assert_eq!(fingerprint("Bring  wine!"), fingerprint("bring wine !"));
/// assert_ne!(fingerprint("bring wine"), fingerprint("bring roses"));
/// ```
pub fn fingerprint(text: &str) -> u64 {
    Extractor::normalized(&[Family::Whole]).keys(text, true, &mut Document::default())[0].hash()
}

/// Joins a caller's tokens into a text. If `whole`, its words as typed are those tokens, one for
/// one.
pub(crate) fn join_tokens(
    tokens: impl IntoIterator<Item = impl AsRef<str>>,
    whole: bool,
) -> String {
    // U+2423 is the visible space. Escaping it too keeps different tokens different.
    let mut text = String::new();
    for token in tokens {
        for c in token.as_ref().chars() {
            match c {
                c if !whole => text.push(c),
                ' ' => text.push('␣'),
                c if c == '␣' || c == '␛' || is_space(c) => {
                    text.push('␛');
                    text.extend(c.escape_unicode());
                }
                c => text.push(c),
            }
        }
        text.push(' ');
    }
    text
}
