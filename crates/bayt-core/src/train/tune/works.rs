//! The sample as works: the passages of one label that share a group, or else a row.

use super::plan::MAX_FOLDS;
use super::shard::{Passage, Sample};

/// The passages of one poem, book or lone row.
#[derive(Clone, Copy)]
pub(super) struct Work<'a> {
    pub passages: &'a [Passage],
    /// A bit for each fold that holds it out.
    pub folds: u32,
}

impl Work<'_> {
    pub fn label(&self) -> usize {
        self.passages[0].label.into()
    }

    pub fn size(&self) -> usize {
        self.passages.iter().map(|passage| passage.size as usize).sum()
    }

    /// What it counts for in the prior. Rows with no group are works of their own, repeats too.
    pub fn weight(&self) -> f64 {
        let first = &self.passages[0];
        let copies = self.passages.iter().map(|passage| passage.copies).min();
        if first.group == 0 { copies.unwrap_or(1).into() } else { 1.0 }
    }
}

/// What each of `n` passages of one work counts for beside an independent one, as they say much the
/// same: one over Kish's design effect.
pub(super) fn worth(n: usize) -> f64 {
    1.0 / (1.0 + 0.03 * (n - 1) as f64)
}

pub(super) fn source(passage: &Passage) -> u64 {
    if passage.group == 0 { passage.row } else { passage.group }
}

/// Puts the passages of each work side by side. Works and their passages come in the order of their
/// hashes, which is a shuffle.
pub(super) fn sort(sample: &mut Sample) {
    sample
        .passages
        .sort_unstable_by_key(|own| (source(own), own.label, own.fingerprint, own.row, own.copies));
}

/// The works of a sorted sample, held out by no fold yet.
pub(super) fn of(sample: &Sample) -> Vec<Work<'_>> {
    let runs = sample.passages.chunk_by(|a, b| (source(a), a.label) == (source(b), b.label));
    runs.map(|passages| Work { passages, folds: 0 }).collect()
}

pub(super) fn count_by_label(works: &[Work], n_labels: usize) -> Vec<usize> {
    let mut n_works = vec![0; n_labels];
    works.iter().for_each(|work| n_works[work.label()] += 1);
    n_works
}

/// Deals each label's works to `n_parts` folds in turn, so that a fold costs every label alike.
/// Holding out from one label alone would teach that the label with the weakest counts is right.
///
/// A label with fewer works than folds loses one to each fold, in rotation. A label with one work
/// loses a share of its passages, and is returned as untested. A group under several labels is held
/// out together.
pub(super) fn deal<'a>(
    works: &[Work<'a>],
    n_labels: usize,
    n_parts: usize,
) -> (Vec<Work<'a>>, Vec<usize>) {
    let n_works = count_by_label(works, n_labels);
    let folds = |turn: usize, of: usize| {
        let period = of.min(n_parts);
        let own =
            (0..n_parts.min(MAX_FOLDS)).filter(|fold| period > 1 && fold % period == turn % period);
        own.map(|fold| 1 << fold).sum()
    };
    let (mut turns, mut dealt) = (vec![0; n_labels], Vec::new());
    for group in works.chunk_by(|a, b| source(&a.passages[0]) == source(&b.passages[0])) {
        let labels = group.iter().map(Work::label).filter(|&label| n_works[label] > 1);
        let shared = labels.min_by_key(|&label| n_works[label]).map_or(0, |label| {
            turns[label] += 1;
            folds(turns[label] + label, n_works[label])
        });
        for work in group {
            if n_works[work.label()] > 1 {
                dealt.push(Work { folds: shared, ..*work });
                continue;
            }
            let (n, pieces) = (work.passages.len(), work.passages.len().min(n_parts));
            dealt.extend((0..pieces).map(|turn| Work {
                passages: &work.passages[n * turn / pieces..n * (turn + 1) / pieces],
                folds: folds(turn, pieces),
            }));
        }
    }
    (dealt, (0..n_labels).filter(|&label| n_works[label] <= 1).collect())
}
