//! Removing from the sample what would teach the wrong thing: groups that mean nothing, passages
//! that works share, and a difference in how the labels' texts were cut up.

use hashbrown::HashMap;

use super::plan::{self, LONG_WORK, PROSE_WORDS};
use super::shard::{Passage, Sample};
use super::works::{Work, of, sort, source};
use crate::parallel;
use crate::text::{Document, Extractor, Family};

/// What was done to the sample.
pub(super) struct Preparation {
    pub groups_dissolved: bool,
    pub n_shared: usize,
}

/// Real groups, such as poems and books, measure 0.05 to 0.3.
const ARBITRARY_KAPPA: f64 = 0.03;

/// Leaves the sample [sorted](sort).
pub(super) fn prepare(sample: &mut Sample, n_labels: usize) -> Preparation {
    sort(sample);
    let groups_dissolved = groups_are_arbitrary(sample, n_labels);
    if groups_dissolved {
        sample.passages.iter_mut().for_each(|passage| passage.group = 0);
        sort(sample);
    }
    let n_shared = drop_shared(sample);
    match_lengths(sample, n_labels);
    Preparation { groups_dissolved, n_shared }
}

/// Drops the long passages that long works share, such as a licence at the end of each file, and
/// returns how many. Of works that are mostly the same, such as two editions, one stays whole.
fn drop_shared(sample: &mut Sample) -> usize {
    let works = of(sample);
    // For each hash, the first passage that has it, and whether another work has it too.
    let mut seen = HashMap::<u32, (&Passage, bool)>::new();
    let long = works.iter().filter(|work| work.passages.len() >= LONG_WORK);
    for passage in
        long.flat_map(|work| work.passages).filter(|own| usize::from(own.n_words) >= PROSE_WORDS)
    {
        for hash in passage.sketch {
            let (first, shared) = seen.entry(hash).or_insert((passage, false));
            *shared |= source(first) != source(passage);
        }
    }
    let any = |passage: &Passage, test: &dyn Fn(&(&Passage, bool)) -> bool| {
        passage.sketch.iter().filter_map(|hash| seen.get(hash)).any(test)
    };
    let is_shared = |own: &Passage| any(own, &|&(_, shared)| shared);
    let is_copy = |own: &Passage| {
        any(own, &|(first, _)| source(first) != source(own) && first.label == own.label)
    };
    let mut dropped = Vec::new();
    for Work { passages, .. } in works.iter().filter(|_| !seen.is_empty()) {
        let mostly = |test: &dyn Fn(&Passage) -> bool| {
            2 * passages.iter().filter(|own| test(own)).count() >= passages.len()
        };
        let (is_edition, has_editions) = (mostly(&is_copy), mostly(&is_shared));
        dropped.extend(passages.iter().map(|own| is_edition || (!has_editions && is_shared(own))));
    }
    drop(seen);
    let (n_given, mut dropped) = (sample.passages.len(), dropped.into_iter());
    sample.passages.retain(|_| dropped.next() != Some(true));
    n_given - sample.passages.len()
}

/// Where some labels come as books and others as lines, cuts the books to the lines' lengths.
/// Otherwise length alone would tell the labels apart, and every long text would go to a book.
fn match_lengths(sample: &mut Sample, n_labels: usize) {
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
        2 * words[label] < PROSE_WORDS * passages[label] && passages[label] >= plan::MANY_LINES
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

/// Whether two rows of one label that share a word are, beyond doubt, no likelier to share a group
/// than any other two. Such groups are only names, as batch numbers are, and must change nothing.
fn groups_are_arbitrary(sample: &Sample, n_labels: usize) -> bool {
    let mut works = of(sample);
    works.retain(|work| work.passages[0].group != 0 && work.passages.len() > 1);
    let size: usize = works.iter().map(Work::size).sum();
    let thinning = (size / plan::GROUP_TEST_SIZE).max(1);
    // Many works are thinned by taking fewer of them, and few by taking less of each.
    works.truncate((works.len() / thinning).max(plan::GROUP_TEST_WORKS));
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
    kappas.len() >= plan::GROUP_TEST_WORDS && mean + 2.0 * error < ARBITRARY_KAPPA
}
