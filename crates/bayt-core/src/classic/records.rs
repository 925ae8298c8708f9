//! The body of a `classic` file: one record for each feature, in key order.

use super::Lexicon;
use crate::error::Result;
use crate::file::{Content, Cursor, File, Header, Label};
use crate::parallel;
use crate::settings::{Settings, Variant};
use crate::tally::{Partition, Tally, total};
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
pub(crate) fn body_is_valid(header: &Header, body: &[u8]) -> bool {
    let labels = &header.labels;
    let bernoulli = header.settings.textbook.variant == Variant::Bernoulli;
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

/// Prunes the counts as the settings ask, and writes them as a file.
pub(crate) fn seal(
    settings: Settings,
    mut labels: Vec<Label>,
    mut tally: Tally,
    mut lexicons: Vec<Lexicon>,
) -> Result<File> {
    if settings.textbook.min_count > 1 {
        tally.retain(|_, cells| total(cells) >= settings.textbook.min_count);
    }
    if let Some(limit) = settings.max_features {
        tally.keep_best(limit.get(), |_, cells| total(cells));
    }
    let tokens = tally.tokens(labels.len(), |_| true);
    for (label, tokens) in labels.iter_mut().zip(tokens) {
        label.tokens = tokens;
    }
    parallel::map(&mut lexicons, Lexicon::sort);
    let body = parallel::map(tally.partitions(), |partition| encode(partition, &lexicons));
    let (n_features, n_weights) = (tally.n_features(), tally.n_cells());
    drop(tally);
    File::new(Header { settings, labels, n_features, n_weights, content: Content::Counts }, &body)
}

fn encode(partition: &Partition, lexicons: &[Lexicon]) -> Vec<u8> {
    let mut spellings: Vec<_> =
        lexicons.iter().map(|lexicon| lexicon.from(partition.first_key()).peekable()).collect();
    let mut bytes = Vec::new();
    for (key, cells) in partition.features() {
        let word = spellings.iter_mut().find_map(|words| {
            while words.next_if(|&(other, _)| other < key).is_some() {}
            words.next_if(|&(other, _)| other == key)
        });
        let word = word.map(|(_, word)| word).unwrap_or_default();
        bytes.extend(key.0.to_le_bytes());
        bytes.extend((cells.len() as u16).to_le_bytes());
        bytes.extend((word.len() as u32).to_le_bytes());
        bytes.extend_from_slice(word);
        for cell in cells {
            bytes.extend((cell.label() as u16).to_le_bytes());
            bytes.extend(cell.count.to_le_bytes());
        }
    }
    bytes
}
