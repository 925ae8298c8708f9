//! What of a text counts.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::normalize::{self, Rules};
use super::stop::StopWords;
use super::{Extractor, Family, NORMALIZER, Normalizer, PASSAGE, Word};

/// What counts as evidence, which depends on who typed the text. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evidence {
    /// Words alone, for texts whose marks an editor supplied. A mark is read as a space.
    Words,
    /// Words, punctuation and symbols, whatever style a printer gave them.
    #[default]
    Punctuation,
    /// Also capitals, styles of quotation marks and dashes, spacing and line breaks, for texts as
    /// their authors typed them.
    Typography,
}

impl Evidence {
    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// The family that it adds to those of the wording.
    pub(crate) fn family(self) -> Option<Family> {
        (self == Self::Typography).then_some(Family::Typography(5))
    }
}

/// How a model cuts text into normalised words, and which of them it keeps. It is cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    rules: Rules,
    stop: Option<Arc<StopWords>>,
}

impl Reading {
    pub fn new(
        normalizer: Normalizer,
        evidence: Evidence,
        stop_words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let rules = Rules { normalizer, marks: evidence >= Evidence::Punctuation };
        Self { rules, stop: StopWords::new(rules, stop_words).map(Arc::new) }
    }

    /// A normaliser with the default evidence and no stop words.
    pub fn plain(normalizer: Normalizer) -> Self {
        Self::new(normalizer, Evidence::default(), None::<&str>)
    }

    /// Reads passages of so many words and marks, or else the text as a whole. With `repeats`, a
    /// feature counts each time that it occurs.
    pub fn extractor(
        &self,
        passage: Option<usize>,
        families: &[Family],
        repeats: bool,
    ) -> Extractor {
        Extractor::of(self.clone(), passage, families, repeats)
    }

    /// The extractor of a new self-tuned model.
    pub fn passages(&self, families: &[Family]) -> Extractor {
        self.extractor(Some(PASSAGE), families, false)
    }

    /// Cuts text as a new self-tuned model does, but after `limit` words, and gives no features.
    pub fn pieces(&self, limit: usize) -> Extractor {
        self.extractor(Some(limit), &[], false)
    }

    /// Reads the window that `text` starts with, and returns its length.
    #[inline]
    pub(super) fn words(
        &self,
        text: &str,
        passage: Option<usize>,
        words: &mut Vec<Word>,
        chars: &mut Vec<char>,
    ) -> usize {
        match (passage, &self.stop) {
            (Some(limit), None) => normalize::words(self.rules, text, limit, words, chars),
            (Some(limit), Some(stop)) => stop.other_words(text, limit, words, chars),
            (None, stop) => {
                let end = normalize::words_to_a_seam(self.rules, text, words, chars);
                stop.iter().for_each(|stop| stop.remove(words, chars));
                end
            }
        }
    }
}

impl Default for Reading {
    fn default() -> Self {
        Self::plain(NORMALIZER)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::Family::*;
    use super::super::{Document, Key};
    use super::*;

    /// The keys of each passage that has any.
    fn keys(evidence: Evidence, stop_words: &[&str], text: &str) -> Vec<Vec<Key>> {
        let families = [Words(1), Words(2), Pairs(3), Chars(4), Closing(5), Length, Echo, Placed];
        let reading = Reading::new(Normalizer::Fold3, evidence, stop_words);
        let mut keys = Vec::new();
        reading.extractor(Some(7), &families, true).each(text, &mut Document::default(), |own| {
            keys.extend((!own.keys.is_empty()).then(|| own.keys.clone()));
        });
        keys
    }

    #[test]
    fn a_stop_word_is_found_however_it_was_typed() {
        let stop = ["سعدی", "DON'T", "don", "李白", "", "\u{200f}"];
        for (typed, left) in [
            ("گفت سَعدي را", "گفت را"),
            ("I don’t, Don!", "I ,!"),
            ("李白说李花白", "说李花白"),
            ("London's", "London's"),
        ] {
            assert_eq!(
                keys(Evidence::default(), &stop, typed),
                keys(Evidence::default(), &[], left)
            );
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_text_with_stop_words_reads_as_one_without(text in "(X |x |y-z |[a-c]{1,3} |, ){0,80}") {
            let without = text.replace(['x', 'X'], "").replace("y-z", "");
            let evidence = Evidence::default();
            prop_assert_eq!(keys(evidence, &["x", "y—z"], &text), keys(evidence, &[], &without));
        }

        #[test]
        fn among_words_alone_a_mark_is_a_space(text in "([a-c好]|ها|[ ,.“—'؟]){0,80}") {
            let bare = text.replace(|c: char| !c.is_alphabetic(), " ");
            prop_assert_eq!(keys(Evidence::Words, &[], &text), keys(Evidence::default(), &[], &bare));
        }
    }
}
