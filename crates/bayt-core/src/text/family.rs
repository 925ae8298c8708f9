//! The kinds of feature.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::key::{run, scramble, step};
use super::{Document, Key};
use crate::MAX_NGRAM;

/// A kind of feature. Self-tuning weighs each family separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Family {
    /// Runs of this many words.
    Words(usize),
    /// Two words with between one and this many others between them.
    Pairs(usize),
    /// Runs of this many characters, spaces included.
    Chars(usize),
    /// Runs of this many letters, ignoring spaces and punctuation, and so how a word was broken.
    Letters(usize),
    /// How the text opens: its first 2, 4 and so on up to this many letters.
    Opening(usize),
    /// How the text closes, which in verse is the rhyme: its last 2 to this many letters.
    Closing(usize),
    /// How long the text is, which in verse follows the metre.
    Length,
    /// How many of its last letters also end a word near its middle, as they do in a rhyming
    /// couplet, together with its length.
    Echo,
    /// A word, with the eighth of the text that it ends in. Metre gives words their places.
    Placed,
    /// A word, with the text's length and whether it has an echo: its form of verse.
    Formed,
    /// A word, when a passage has it for the second time, the third and so on up to this many. A
    /// text dwells on its subject.
    Repeated(usize),
    /// A word among the first so many, where a text often states its subject.
    Leading(usize),
    /// Runs of 1, 3 and so on up to this many symbols of the text's
    /// [outline](super::typography::Outline).
    Typography(usize),
}

/// What one occurrence of a feature covers, in one of a [`Document`]'s sequences.
#[derive(Clone, Debug)]
pub(crate) enum Span {
    Words(Range<usize>),
    Pair(usize, usize),
    Spaced(Range<usize>),
    Letters(Range<usize>),
    Outline(Range<usize>),
    Nowhere,
}

/// How much of a [`Document`] must be prepared. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Needs {
    Words,
    Chars,
    Letters,
    Echo,
    LetterRuns,
}

/// Collects features. The spans cost nothing where they are not kept.
pub(super) trait Sink {
    fn len(&self) -> usize;
    fn take(&mut self, features: impl Iterator<Item = (Key, Span)>);
}

impl Sink for Vec<Key> {
    fn len(&self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn take(&mut self, features: impl Iterator<Item = (Key, Span)>) {
        self.extend(features.map(|(key, _)| key));
    }
}

impl Sink for Vec<(Key, Span)> {
    fn len(&self) -> usize {
        self.len()
    }

    fn take(&mut self, features: impl Iterator<Item = (Key, Span)>) {
        self.extend(features);
    }
}

impl Family {
    /// A number for the kind, and its size.
    fn parts(self) -> (u64, usize) {
        match self {
            Self::Words(n) => (1, n),
            Self::Pairs(n) => (2, n),
            Self::Chars(n) => (3, n),
            Self::Letters(n) => (4, n),
            Self::Opening(n) => (5, n),
            Self::Closing(n) => (6, n),
            Self::Length => (7, 1),
            Self::Echo => (9, 1),
            Self::Placed => (10, 1),
            Self::Formed => (11, 1),
            Self::Typography(n) => (12, n),
            Self::Repeated(n) => (13, n),
            Self::Leading(n) => (14, n),
        }
    }

    /// Whether it describes the form of a text. Any text has one, so that does not make it known.
    pub fn is_form(self) -> bool {
        matches!(self, Self::Length | Self::Echo | Self::Typography(_))
    }

    pub fn is_typography(self) -> bool {
        matches!(self, Self::Typography(_))
    }

    pub(super) fn needs(self) -> Needs {
        match self {
            Self::Words(_)
            | Self::Pairs(_)
            | Self::Placed
            | Self::Repeated(_)
            | Self::Leading(_)
            | Self::Typography(_) => Needs::Words,
            Self::Chars(_) => Needs::Chars,
            Self::Opening(_) | Self::Closing(_) | Self::Length => Needs::Letters,
            Self::Echo | Self::Formed => Needs::Echo,
            Self::Letters(_) => Needs::LetterRuns,
        }
    }

    pub fn is_valid(self) -> bool {
        (1..=MAX_NGRAM).contains(&self.parts().1)
    }

    /// Whether they can be the families of one model.
    pub fn are_valid(families: &[Self]) -> bool {
        families.len() < Key::MAX_FAMILIES && families.iter().all(|family| family.is_valid())
    }

    /// What gives a feature of this family its key, where the family is number `index` in its model.
    #[inline(always)]
    pub(super) fn keys(self, index: usize) -> impl Fn(u64) -> Key + Copy {
        let (kind, size) = self.parts();
        let (salt, family) = (kind << 56 | (size as u64) << 48, Key::new(index, 0));
        move |hash| Key(Key::new(0, scramble(hash ^ salt)).0 | family.0)
    }

    #[inline(always)]
    pub(super) fn emit(self, index: usize, document: &Document, sink: &mut impl Sink) {
        let Document { hashes, spaced, letters, words, .. } = document;
        let key = self.keys(index);
        let places = (document.before.words..).map(|i| Span::Words(i..i + 1));
        match self {
            Self::Words(1) => {
                sink.take(document.word_hashes().iter().map(move |&hash| key(hash)).zip(places));
            }
            Self::Words(2) => {
                let pairs = hashes.array_windows().take(document.own_words).enumerate();
                sink.take(pairs.map(|(i, &[a, b])| (key(step(a, b)), Span::Words(i..i + 2))));
            }
            Self::Words(n) => {
                let runs = hashes.windows(n).map(|run| run.iter().copied().fold(0, step));
                let runs = runs.take(document.own_words).enumerate();
                sink.take(runs.map(move |(i, hash)| (key(hash), Span::Words(i..i + n))));
            }
            Self::Pairs(n) => {
                // Without this, any short text would hold the pair of the two marks.
                for distance in 2..=(n + 1).min(hashes.len().saturating_sub(2)) {
                    let pairs = hashes.iter().zip(&hashes[distance..]).enumerate();
                    sink.take(
                        pairs.map(|(i, (&a, &b))| (key(step(a, b)), Span::Pair(i, i + distance))),
                    );
                }
            }
            Self::Chars(n) => {
                let runs = spaced.runs(n).take(document.own_spaced).enumerate();
                sink.take(runs.map(move |(i, hash)| (key(hash), Span::Spaced(i..i + n))));
            }
            Self::Letters(n) => {
                let runs = document.letter_runs.runs(n).enumerate();
                sink.take(runs.map(move |(i, hash)| (key(hash), Span::Letters(i..i + n))));
            }
            Self::Opening(longest) if document.n_dropped == 0 => {
                let lengths = (1..longest.min(letters.len()) / 2 + 1).map(|half| 2 * half);
                sink.take(lengths.map(|n| (key(run(&letters[..n])), Span::Letters(0..n))));
            }
            Self::Closing(longest) if document.closes => {
                let all = letters.len();
                let last = |n| (key(run(&letters[all - n..])), Span::Letters(all - n..all));
                sink.take((2..longest.min(all) + 1).map(last));
            }
            Self::Length if !letters.is_empty() && document.closes => {
                let [a, b, c, d, e, f] = length_bins(document.n_dropped + letters.len());
                let bins = [a, b, c, d, e, f, document.n_words.min(40) as u64];
                sink.take(bins.iter().map(|&bin| (key(bin), Span::Nowhere)));
            }
            Self::Echo if !letters.is_empty() => {
                let (echo, bins) = (document.echo as u64, length_bins(letters.len()));
                sink.take(bins.iter().map(|&bin| (key(step(bin, echo)), Span::Nowhere)));
            }
            Self::Opening(_) | Self::Closing(_) | Self::Length | Self::Echo => {}
            Self::Placed => {
                let per_char = 8.0 / document.chars.len() as f32;
                let eighths =
                    words.iter().map(|word| (word.chars.end as f32 * per_char + 0.5) as u64);
                let placed =
                    eighths.zip(document.word_hashes()).map(|(at, &hash)| key(step(at, hash)));
                sink.take(placed.zip(places));
            }
            Self::Formed => {
                let length = u64::from((letters.len() as f32).to_bits() >> 21);
                let form = 2 * length + u64::from(document.echo > 1);
                sink.take(
                    document.word_hashes().iter().map(|&hash| key(step(form, hash))).zip(places),
                );
            }
            Self::Repeated(most) => {
                let words = document.word_hashes();
                let seen =
                    words.iter().enumerate().zip(places).filter_map(|((at, &hash), place)| {
                        let before = words[..at].iter().filter(|&&other| other == hash).count();
                        (1..most).contains(&before).then(|| (key(step(before as u64, hash)), place))
                    });
                sink.take(seen);
            }
            Self::Leading(n) => {
                sink.take(document.word_hashes().iter().take(n).map(|&hash| key(hash)).zip(places));
            }
            Self::Typography(longest) => {
                for n in (1..=longest).step_by(2) {
                    let runs = document.outline.hashes.runs(n).enumerate();
                    sink.take(runs.map(|(i, hash)| (key(hash), Span::Outline(i..i + n))));
                }
            }
        }
    }
}

/// Bins on a log scale, in three widths, each at two offsets. A float's bits are nearly its
/// logarithm and, unlike `ln`, are the same on every platform.
#[inline(always)]
fn length_bins(n_letters: usize) -> [u64; 6] {
    let log = u64::from((n_letters as f32).to_bits());
    [(20, 0), (20, 1), (21, 0), (21, 1), (22, 0), (22, 1)]
        .map(|(shift, half)| step((log + (half << shift >> 1)) >> shift, 2 * shift + half))
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(1) => write!(f, "words"),
            Self::Words(n) => write!(f, "word {n}-grams"),
            Self::Pairs(_) => write!(f, "word pairs"),
            Self::Chars(n) => write!(f, "character {n}-grams"),
            Self::Letters(n) => write!(f, "letter {n}-grams"),
            Self::Opening(_) => write!(f, "opening"),
            Self::Closing(_) => write!(f, "closing"),
            Self::Length => write!(f, "length"),
            Self::Echo => write!(f, "echo"),
            Self::Placed => write!(f, "words by place"),
            Self::Formed => write!(f, "words by form"),
            Self::Repeated(_) => write!(f, "repeated words"),
            Self::Leading(_) => write!(f, "leading words"),
            Self::Typography(_) => write!(f, "typography"),
        }
    }
}
