//! The one road from text to features, which training and prediction both take.
//!
//! Text is cut into words ([`split`] or [`normalize`]) a window at a time, so that memory does not
//! grow with it, and each [`Family`] turns the words into [`Key`]s. No feature's string is ever
//! built. A [`Reading`] says what of a text counts. Nothing here knows of labels or models.

mod distinct;
mod document;
mod entity;
mod extractor;
mod family;
mod features;
mod fold;
mod key;
mod normalize;
mod plain;
mod reading;
mod split;
mod stop;
mod typography;

use std::cell::RefCell;

pub(crate) use distinct::Distinct;
pub(crate) use document::{Document, Word};
pub(crate) use extractor::Extractor;
pub(crate) use family::{Family, Span};
pub use features::Featurizer;
pub(crate) use key::Key;
pub(crate) use normalize::Normalizer;
pub use reading::Evidence;
pub(crate) use reading::Reading;
pub(crate) use split::is_space;

/// The normaliser of new models.
pub(crate) const NORMALIZER: Normalizer = Normalizer::Fold3;
/// The words and marks in one passage of a new model: about 250 words of prose.
pub(crate) const PASSAGE: usize = 300;
/// The most bytes that wait for the end of a word, where memory would grow with them.
const LONGEST_RUN: usize = 2 << 20;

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
    thread_local!(static DOCUMENT: RefCell<Document> = RefCell::default());
    let mut hash = 0;
    DOCUMENT.with_borrow_mut(|document| {
        let extractor = Reading::default().passages(&[]);
        extractor.windows(text, document, |passage| hash = chain(hash, passage.fingerprint()));
    });
    hash
}

/// Extends the hash of a sequence by one item's. An empty item's is 0, and changes nothing.
pub(crate) fn chain(hash: u64, item: u64) -> u64 {
    if item == 0 { hash } else { key::scramble(key::step(hash, item)) }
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
