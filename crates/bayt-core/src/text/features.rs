//! The features of a text, for work that needs no model.

use std::cell::RefCell;

use super::{Document, Evidence, Extractor, Family, NORMALIZER, PASSAGE, Reading};
use crate::MAX_NGRAM;
use crate::error::{Result, require};

/// Turns texts into the hashes of their features, just as a self-tuned model does.
///
/// Features come in families: runs of so many words, or of so many characters, and last the
/// typography if that is evidence. A hash is the same on every platform, but may change from one
/// release to the next.
///
/// ```
/// use bayt_core::{Evidence, Featurizer};
///
/// let featurizer = Featurizer::new(&[1], &[], Evidence::Words, ["and"])?;
/// let mut words = Vec::new();
/// featurizer.features("Wine, and WINE!", |_, hash| words.push(hash));
/// assert_eq!((words.len(), words[0]), (2, words[1]));
/// # Ok::<(), bayt_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Featurizer {
    features: Extractor,
    words: Extractor,
    n_families: usize,
}

thread_local!(static DOCUMENT: RefCell<Document> = RefCell::default());

impl Featurizer {
    /// One family for each length in `word_ngrams`, and then for each in `char_ngrams`.
    ///
    /// # Errors
    /// [`Error::Setting`](crate::Error::Setting) for a length of 0 or over [`MAX_NGRAM`], or for
    /// more than 15 families.
    pub fn new(
        word_ngrams: &[usize],
        char_ngrams: &[usize],
        evidence: Evidence,
        stop_words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let words = word_ngrams.iter().copied().map(Family::Words);
        let chars = char_ngrams.iter().copied().map(Family::Chars);
        let families = Vec::from_iter(words.chain(chars).chain(evidence.family()));
        let problem = format!("must be at most 15 lengths, each from 1 to {MAX_NGRAM}");
        require(Family::are_valid(&families), "ngrams", problem)?;
        let reading = Reading::new(NORMALIZER, evidence, stop_words);
        Ok(Self {
            features: reading.extractor(Some(PASSAGE), &families, true),
            words: reading.pieces(PASSAGE),
            n_families: families.len(),
        })
    }

    /// How many families there are.
    pub fn n_families(&self) -> usize {
        self.n_families
    }

    /// Calls `visit` with the family's number and the hash of every occurrence of a feature.
    /// The high 50 bits of a hash are well mixed.
    #[inline]
    pub fn features(&self, text: &str, mut visit: impl FnMut(usize, u64)) {
        let mut document = DOCUMENT.take();
        self.features.each(text, &mut document, |window| {
            window.keys.iter().for_each(|key| visit(key.family(), key.0));
        });
        DOCUMENT.set(document);
    }

    /// Calls `visit` with each word or mark as it was typed, and the hash that it has as a feature
    /// where single words are the first family.
    pub fn words<'t>(&self, text: &'t str, mut visit: impl FnMut(&'t str, u64)) {
        self.words.windows(text, &mut Document::default(), |window| {
            let own = &text[window.window.clone()];
            window.word_keys().for_each(|(key, word)| visit(&own[word.typed.clone()], key.0));
        });
    }
}
