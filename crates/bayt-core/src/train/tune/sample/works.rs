//! The sample as works: the passages of one label that share a group, or else a row.

use super::passages::{PROSE_WORDS, Passage, Sample};

/// A work of this many passages of prose is a book or an essay, not a note.
pub(super) const LONG_WORK: usize = 8;

/// The passages of one poem, book or lone row.
#[derive(Clone, Copy)]
pub(crate) struct Work<'a> {
    pub passages: &'a [Passage],
}

impl Work<'_> {
    pub fn label(&self) -> usize {
        self.passages[0].label.into()
    }

    pub fn size(&self) -> usize {
        self.passages.iter().map(|passage| passage.size as usize).sum()
    }

    /// Its words and marks.
    pub fn n_words(&self) -> usize {
        self.passages.iter().map(|passage| usize::from(passage.n_words)).sum()
    }

    /// A row with no group is a work each time that it is given.
    pub(super) fn times_given(&self) -> f64 {
        let copies = self.passages.iter().map(|passage| passage.copies).min();
        if self.passages[0].group == 0 { copies.unwrap_or(1).into() } else { 1.0 }
    }

    /// Its first `n` passages, which are a random sample.
    pub fn first(self, n: usize) -> Self {
        Self { passages: &self.passages[..n.min(self.passages.len())] }
    }

    /// Keeps as many passages as fit in `size`, and at least one.
    pub fn truncate(&mut self, size: usize) {
        let mut spent = 0;
        let fitting = self.passages.iter().take_while(|passage| {
            spent += passage.size as usize;
            spent <= size
        });
        self.passages = &self.passages[..fitting.count().max(1)];
    }
}

/// What each of `n` passages of one work counts for beside an independent one, as they say much the
/// same: one over Kish's design effect.
pub(crate) fn worth(n: usize) -> f64 {
    1.0 / (1.0 + 0.03 * (n - 1) as f64)
}

/// Puts the passages of each work side by side. Works and their passages come in the order of their
/// hashes, which is a shuffle, but a short row stays in one piece.
pub(super) fn sort(sample: &mut Sample) {
    let order = |own: &Passage| (own.source(), own.label, own.row, own.fingerprint, own.copies);
    sample.passages.sort_unstable_by_key(order);
    for work in sample.passages.chunk_by_mut(is_one_work) {
        if work.chunk_by(|a, b| a.row == b.row).any(|row| row.len() >= LONG_WORK) {
            work.sort_by_key(|own| own.fingerprint);
        }
    }
}

fn is_one_work(a: &Passage, b: &Passage) -> bool {
    (a.source(), a.label) == (b.source(), b.label)
}

/// The works of a sorted sample.
pub(crate) fn of(sample: &Sample) -> Vec<Work<'_>> {
    sample.passages.chunk_by(is_one_work).map(|passages| Work { passages }).collect()
}

/// Whether their passages are, on average, long enough to be [prose](PROSE_WORDS).
pub(crate) fn are_prose(works: &[Work]) -> bool {
    let n_passages: usize = works.iter().map(|work| work.passages.len()).sum();
    works.iter().map(Work::n_words).sum::<usize>() >= PROSE_WORDS * n_passages.max(1)
}

pub(crate) fn count_by_label(works: &[Work], n_labels: usize) -> Vec<usize> {
    let mut n_works = vec![0; n_labels];
    works.iter().for_each(|work| n_works[work.label()] += 1);
    n_works
}
