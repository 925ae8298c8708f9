//! Held-out texts of many lengths, scored by a fold's finished table.

use hashbrown::HashMap;

use super::Job;
use super::fold::Fold;
use super::works::worth;
use crate::parallel;
use crate::predict::{Model, Scratch, Sums};
use crate::text::{Document, Extractor, PASSAGE};

/// One held-out text or pool.
#[derive(Clone)]
pub(super) struct Probe {
    pub sums: Sums,
    pub label: usize,
    /// The same for the probes of one work.
    pub work: u64,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A passage as it is.
    Whole,
    /// Its first words.
    Cut,
    /// So many passages of one work as one text.
    Joined(usize),
    /// The same, each scored by itself.
    Pooled(usize),
}

/// A probe, with what it counts for beside an independent one.
pub(super) type Weighted<'a> = (&'a Probe, f64);

/// How many passages are joined. A work gives at most [`RUNS`] probes of each such length.
const JOINS: [usize; 5] = [3, 9, 27, 81, 243];
const RUNS: usize = 12;

/// The probes that a fold's tests give.
pub(super) fn probe(job: &Job, model: &Model, fold: &Fold) -> Vec<Probe> {
    let tests = fold.some_tests(job.plan.n_probed, JOINS[2]);
    let parts = parallel::map(tests.chunks(tests.len() / 32 + 1), |tests| {
        let (mut scratch, mut document, mut probes) =
            (Scratch::default(), Document::default(), Vec::new());
        for passages in tests {
            let (label, work) = (passages[0].label.into(), passages[0].fingerprint);
            let mut sum = |text: &str| {
                let mut sums = Sums::default();
                model.scorer().sum(text, &mut scratch, &mut sums);
                sums
            };
            let mut push = |sums: Sums, kind| probes.push(Probe { sums, label, work, kind });
            let texts = Vec::from_iter(passages.iter().map(|passage| job.sample.text(passage)));
            let wholes = Vec::from_iter(texts.iter().map(|text| sum(text)));
            for (at, text) in texts.iter().enumerate().take(2 * RUNS) {
                let n_words = usize::from(passages[at].n_words);
                let divisor = JOINS[(at + work as usize % 3) % 3];
                if n_words >= divisor {
                    let start =
                        Extractor::pieces(n_words / divisor).first_window(text, &mut document);
                    push(sum(start), Kind::Cut);
                }
            }
            for length in JOINS.into_iter().take(if job.is_untested(label) { 2 } else { 5 }) {
                let runs = texts.chunks(length).zip(wholes.chunks(length)).take(RUNS);
                for (texts, wholes) in runs.filter(|(texts, _)| texts.len() > length / 3) {
                    let mut pooled = Sums::default();
                    wholes.iter().for_each(|whole| pooled.add(whole));
                    // Long passages would only be cut apart again.
                    let short = pooled.n_features / texts.len() < PASSAGE;
                    push(
                        if short { sum(&texts.join("\n")) } else { pooled.clone() },
                        Kind::Joined(length),
                    );
                    push(pooled, Kind::Pooled(length));
                }
            }
            wholes.into_iter().for_each(|whole| push(whole, Kind::Whole));
        }
        probes
    });
    parts.into_iter().flatten().collect()
}

/// Probes of one work say much the same, so they count for less.
pub(super) fn weigh(probes: Vec<&Probe>) -> Vec<Weighted<'_>> {
    let mut counts = HashMap::<u64, usize>::new();
    probes.iter().for_each(|probe| *counts.entry(probe.work).or_default() += 1);
    probes.into_iter().map(|probe| (probe, worth(counts[&probe.work]))).collect()
}
