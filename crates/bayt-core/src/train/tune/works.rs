//! The sample as works: the passages of one label that share a group, or else a row.

use hashbrown::HashMap;

use super::plan::{self, MAX_FOLDS};
use super::shard::{Passage, Sample};
use crate::parallel;
use crate::text::{Document, Extractor, Family};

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

/// Real groups, such as poems and books, measure 0.05 to 0.3.
const ARBITRARY_KAPPA: f64 = 0.03;

/// What each of `n` passages of one work counts for beside an independent one, as they say much the
/// same: one over Kish's design effect.
pub(super) fn worth(n: usize) -> f64 {
    1.0 / (1.0 + 0.03 * (n - 1) as f64)
}

fn source(passage: &Passage) -> u64 {
    if passage.group == 0 { passage.row } else { passage.group }
}

/// Puts the passages of each work side by side. Works and their passages come in the order of their
/// hashes, which is a shuffle. Groups that say nothing about their rows are dissolved.
pub(super) fn sort(sample: &mut Sample, n_labels: usize) -> bool {
    let order = |own: &Passage| (source(own), own.label, own.fingerprint, own.row, own.group);
    sample.passages.sort_unstable_by_key(order);
    let dissolved = groups_are_arbitrary(sample, n_labels);
    if dissolved {
        sample.passages.iter_mut().for_each(|passage| passage.group = 0);
        sample.passages.sort_by_key(order);
    }
    dissolved
}

/// Drops the long passages that one long work shares with another, such as a licence at the end of
/// each file, and returns how many. A work that is mostly such passages is an edition, and stays.
pub(super) fn drop_shared(sample: &mut Sample) -> usize {
    let is_long = |passage: &&Passage| usize::from(passage.n_words) >= plan::PROSE_WORDS;
    let works = of(sample);
    let mut sources = HashMap::new();
    for work in works.iter().filter(|work| work.passages.len() >= 8) {
        for passage in work.passages.iter().filter(is_long) {
            for hash in passage.sketch {
                let first = sources.entry(hash).or_insert(Some(source(passage)));
                first.take_if(|first| *first != source(passage));
            }
        }
    }
    let is_shared =
        |passage: &Passage| passage.sketch.iter().any(|hash| sources.get(hash) == Some(&None));
    let mut dropped = Vec::from_iter(works.iter().flat_map(|work| {
        let n_shared = work.passages.iter().filter(|passage| is_shared(passage)).count();
        let few = 2 * n_shared < work.passages.len() && n_shared > 0;
        work.passages.iter().map(move |passage| few && is_shared(passage))
    }))
    .into_iter();
    let n_given = sample.passages.len();
    sample.passages.retain(|_| dropped.next() == Some(false));
    n_given - sample.passages.len()
}

/// The works of a sorted sample, held out by no fold yet.
pub(super) fn of(sample: &Sample) -> Vec<Work<'_>> {
    let runs = sample.passages.chunk_by(|a, b| (source(a), a.label) == (source(b), b.label));
    runs.map(|passages| Work { passages, folds: 0 }).collect()
}

/// Whether two rows of one label that share a word are, beyond doubt, no likelier to share a group
/// than any other two. Such groups are only names, as batch numbers are, and must change nothing.
fn groups_are_arbitrary(sample: &Sample, n_labels: usize) -> bool {
    let mut works = of(sample);
    works.retain(|work| work.passages[0].group != 0 && work.passages.len() > 1);
    let size: usize = works.iter().map(Work::size).sum();
    let thinning = (size / plan::GROUP_TEST_SIZE).max(1);
    // Many works are thinned by taking fewer of them, and few by taking less of each.
    works.truncate((works.len() / thinning).max(1000));
    let quota = plan::GROUP_TEST_SIZE / works.len().max(1);
    for work in &mut works {
        let mean_size = (work.size() / work.passages.len()).max(1);
        work.passages = &work.passages[..work.passages.len().min((quota / mean_size).max(8))];
    }

    let pairs = |n: usize| (n * n.saturating_sub(1)) as f64;
    let (mut within, mut totals) = (vec![0.0; n_labels], vec![0; n_labels]);
    for work in &works {
        within[work.label()] += pairs(work.passages.len());
        totals[work.label()] += work.passages.len();
    }
    let extractor = Extractor::passages(&[Family::Words(1)]);
    let numbered = Vec::from_iter(works.iter().enumerate());
    let sightings = parallel::map(numbered.chunks(numbered.len() / 16 + 1), |works| {
        let (mut document, mut sightings) = (Document::default(), Vec::new());
        for &(number, work) in works {
            for passage in work.passages {
                extractor.each(sample.text(passage), &mut document, |window| {
                    sightings
                        .extend(window.keys.iter().map(|&key| (key, passage.label, number as u32)));
                });
            }
        }
        sightings
    });
    let mut sightings = sightings.concat();
    sightings.sort_unstable();

    // For each word and label, Cohen's kappa of "these two sightings are in one group".
    let kappas = sightings.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).filter_map(|all| {
        let label = usize::from(all[0].1);
        let chance = within[label] / pairs(totals[label]);
        let same: f64 = all.chunk_by(|a, b| a.2 == b.2).map(|own| pairs(own.len())).sum();
        (all.len() > 1 && chance < 0.9).then(|| (same / pairs(all.len()) - chance) / (1.0 - chance))
    });
    let kappas = Vec::from_iter(kappas);
    let n = kappas.len() as f64;
    let mean = kappas.iter().sum::<f64>() / n;
    let error = kappas.iter().map(|kappa| (kappa - mean).powi(2)).sum::<f64>().sqrt() / n;
    n >= 100.0 && mean + 2.0 * error < ARBITRARY_KAPPA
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
    let mut n_works = vec![0; n_labels];
    works.iter().for_each(|work| n_works[work.label()] += 1);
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
