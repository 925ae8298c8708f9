//! Telling groups that mean something from those that are only names.

use super::passages::Sample;
use super::works::{Work, of};
use crate::parallel;
use crate::text::{Document, Family};

/// Real groups, such as poems and books, measure 0.05 to 0.3.
const ARBITRARY_KAPPA: f64 = 0.03;
/// How much text is read, and from how many works at least.
const TEST_SIZE: usize = 1_500_000;
const TEST_WORKS: usize = 1000;
/// The fewest words seen twice from which anything can be told.
const TEST_WORDS: usize = 100;

/// Whether two rows of one label that share a word are, beyond doubt, no likelier to share a group
/// than any other two. Such groups are only names, as batch numbers are, and must change nothing.
pub(super) fn are_arbitrary(sample: &Sample, n_labels: usize) -> bool {
    let mut works = of(sample);
    works.retain(|work| work.passages[0].group != 0 && work.passages.len() > 1);
    let size: usize = works.iter().map(Work::size).sum();
    let thinning = (size / TEST_SIZE).max(1);
    // Many works are thinned by taking fewer of them, and few by taking less of each.
    works.truncate((works.len() / thinning).max(TEST_WORKS));
    let quota = TEST_SIZE / works.len().max(1);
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
    let extractor = sample.reading.passages(&[Family::Words(1)]);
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
    kappas.len() >= TEST_WORDS && mean + 2.0 * error < ARBITRARY_KAPPA
}
