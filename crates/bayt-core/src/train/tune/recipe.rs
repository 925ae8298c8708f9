//! Which features a self-tuned model uses.

use super::evidence::LANES;
use crate::Preset;
use crate::text::Family::{self, *};
use crate::text::{Extractor, is_space};
use crate::train::count::{Batch, Counter, Note};

/// Up to this much text, every family pays for its time. Beyond it, a few give nearly the same
/// accuracy for half of the work.
pub(crate) const SMALL_CORPUS_BYTES: usize = 4 << 20;

/// Documents of this many words on average have enough function words to show a style.
const LONG_DOCUMENT_WORDS: usize = 500;

/// A set of feature families. Single words always come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recipe {
    Rich,
    Lean,
    /// Every occurrence of the most frequent words, with one weight for all.
    Style,
}

impl Recipe {
    /// The recipes to try, judging by the first rows. Style, where it is one, comes last.
    pub fn candidates(preset: Preset, first: &Batch) -> Vec<Self> {
        if preset == Preset::Style {
            return vec![Self::Style];
        }
        let large = if first.text.len() > SMALL_CORPUS_BYTES { Self::Lean } else { Self::Rich };
        let needed = LONG_DOCUMENT_WORDS * first.rows.len();
        let words = first.text.split(is_space).filter(|word| !word.is_empty());
        let long = first.text.len() > needed && words.count() > needed;
        [large].into_iter().chain(long.then_some(Self::Style)).collect()
    }

    pub fn families(self) -> &'static [Family] {
        match self {
            Self::Rich => &[
                Words(1),
                Words(2),
                Pairs(3),
                Chars(3),
                Chars(5),
                Letters(4),
                Letters(7),
                Opening(6),
                Closing(6),
                Length,
            ],
            Self::Lean => &[Words(1), Words(2), Pairs(1), Chars(3), Chars(5), Closing(3), Length],
            Self::Style => &[Words(1)],
        }
    }

    /// How many weights self-tuning fits.
    pub fn n_signals(self) -> usize {
        (1 + self.families().len()) * LANES
    }

    pub fn repeats(self) -> bool {
        self == Self::Style
    }

    /// The extractor for training, whose last feature is the whole text.
    pub fn extractor(self) -> Extractor {
        Extractor::normalized(&[self.families(), &[Whole]].concat())
    }

    pub fn counter(self) -> Counter {
        Counter::new(self.extractor(), self.repeats(), Some(Note::Fingerprints))
    }
}
