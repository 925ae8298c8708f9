//! Evening out how the labels' texts were cut up.

use super::passages::{PROSE_WORDS, Sample};
use super::works::{LONG_WORK, of, sort};
use crate::text::Document;

/// A label with this many short rows comes as lines.
const MANY_LINES: usize = 50;

/// Where some labels come as books and others as lines, cuts the books to the lines' lengths.
/// Otherwise length alone would tell the labels apart, and every long text would go to a book.
pub(super) fn match_lengths(sample: &mut Sample, n_labels: usize) {
    let (mut words, mut passages, mut works) =
        (vec![0; n_labels], vec![0; n_labels], vec![0; n_labels]);
    for work in of(sample) {
        words[work.label()] +=
            work.passages.iter().map(|own| usize::from(own.n_words)).sum::<usize>();
        passages[work.label()] += work.passages.len();
        works[work.label()] += 1;
    }
    let in_books = |label: usize| {
        words[label] >= PROSE_WORDS * passages[label]
            && passages[label] >= LONG_WORK * works[label].max(1)
    };
    let in_lines = |label: usize| {
        2 * words[label] < PROSE_WORDS * passages[label] && passages[label] >= MANY_LINES
    };
    if !(0..n_labels).any(in_books) || !(0..n_labels).any(in_lines) {
        return;
    }
    let lines = sample.passages.iter().filter(|own| in_lines(own.label.into()));
    let lengths = Vec::from_iter(lines.map(|own| usize::from(own.n_words).max(4)).take(4096));
    let (mut document, mut cut) = (Document::default(), Vec::new());
    for passage in &sample.passages {
        match in_books(passage.label.into()) {
            true => sample.cut(
                passage,
                lengths[(passage.fingerprint >> 32) as usize % lengths.len()],
                &mut document,
                &mut cut,
            ),
            false => cut.push(*passage),
        }
    }
    sample.passages = cut;
    sort(sample);
}
