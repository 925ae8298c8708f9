//! The body of a `classic` file: one record for each feature, in key order.

use super::v1::Variant;
use super::{Cursor, Header};
use crate::text::Key;

/// One feature's counts.
pub(crate) struct Record<'a> {
    pub key: Key,
    /// Its spelling if it is a single word, and otherwise empty.
    pub word: &'a [u8],
    cells: &'a [[u8; 6]],
}

impl<'a> Record<'a> {
    /// Each label that it was seen under, with the count.
    pub fn counts(&self) -> impl ExactSizeIterator<Item = (usize, u32)> + Clone + use<'a> {
        let decode = |&[a, b, ref count @ ..]: &[u8; 6]| {
            (usize::from(u16::from_le_bytes([a, b])), u32::from_le_bytes(*count))
        };
        self.cells.iter().map(decode)
    }
}

/// Reads records until the body ends.
pub(crate) fn records(body: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let mut rest = Cursor(body);
    std::iter::from_fn(move || {
        let (key, n_cells, word_bytes) = (Key(rest.u64()?), rest.u16()?, rest.u32()?);
        let word = rest.take(word_bytes.into())?;
        Some(Record { key, word, cells: rest.take(6 * u64::from(n_cells))?.as_chunks().0 })
    })
}

/// Whether the records are in order and add up to the totals in the header.
pub(super) fn are_valid(header: &Header, body: &[u8]) -> bool {
    let labels = &header.labels;
    let bernoulli = header.settings.variant == Variant::Bernoulli;
    let (mut tokens, mut previous) = (vec![0; labels.len()], None);
    let (mut n_features, mut n_weights, mut word_bytes) = (0, 0, 0);
    for record in records(body) {
        let mut next_label = 0;
        for (label, count) in record.counts() {
            let in_order = (next_label..labels.len()).contains(&label);
            if !in_order || count == 0 || (bernoulli && u64::from(count) > labels[label].rows) {
                return false;
            }
            tokens[label] += u64::from(count);
            next_label = label + 1;
        }
        let is_key = record.key.0.trailing_zeros() >= Key::SPARE_BITS;
        if !is_key || previous >= Some(record.key) || record.cells.is_empty() {
            return false;
        }
        previous = Some(record.key);
        n_features += 1;
        n_weights += record.cells.len();
        word_bytes += record.word.len();
    }
    (n_features, n_weights) == (header.n_features, header.n_weights)
        && body.len() == 14 * n_features + word_bytes + 6 * n_weights
        && labels.iter().map(|label| label.tokens).eq(tokens)
}

/// Appends a record.
#[inline]
pub(crate) fn write(
    bytes: &mut Vec<u8>,
    key: Key,
    word: &[u8],
    counts: impl ExactSizeIterator<Item = (usize, u32)>,
) {
    bytes.extend(key.0.to_le_bytes());
    bytes.extend((counts.len() as u16).to_le_bytes());
    bytes.extend((word.len() as u32).to_le_bytes());
    bytes.extend_from_slice(word);
    for (label, count) in counts {
        bytes.extend((label as u16).to_le_bytes());
        bytes.extend(count.to_le_bytes());
    }
}
