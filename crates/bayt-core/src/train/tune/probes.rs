//! Held-out texts of many lengths, scored by a fold's finished table.

use super::Job;
use super::shard::Passage;
use crate::parallel;
use crate::predict::{Model, Scratch, Sums};
use crate::text::{Document, Extractor, NORMALIZER, PASSAGE};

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

/// How many passages are joined. A work gives at most [`RUNS`] probes of each such length.
const JOINS: [usize; 5] = [3, 9, 27, 81, 243];
const RUNS: usize = 12;

/// The probes that these works' passages give.
pub(super) fn probe(job: &Job, model: &Model, tests: &[&[&Passage]]) -> Vec<Probe> {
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
            let mut push = |sums: Sums, kind| {
                probes.extend((sums.known > 0).then_some(Probe { sums, label, work, kind }))
            };
            let texts = Vec::from_iter(passages.iter().map(|passage| job.sample.text(passage)));
            let wholes = Vec::from_iter(texts.iter().map(|text| sum(text)));
            for (at, text) in texts.iter().enumerate().take(2 * RUNS) {
                let n_words = first_words(text, PASSAGE, &mut document).1;
                let divisor = JOINS[(at + work as usize % 3) % 3];
                if n_words >= divisor {
                    push(sum(first_words(text, n_words / divisor, &mut document).0), Kind::Cut);
                }
            }
            for length in JOINS {
                let runs = texts.chunks(length).zip(wholes.chunks(length)).take(RUNS);
                for (texts, wholes) in runs.filter(|(texts, _)| texts.len() > length / 3) {
                    let mut pooled = Sums::default();
                    wholes.iter().for_each(|whole| pooled.add(whole));
                    // Long passages would only be cut apart again.
                    let short = pooled.n_features / texts.len() < PASSAGE * 1.0_f64 as usize;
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

/// The start of `text` that holds at most `limit` words, and how many it holds.
fn first_words<'t>(text: &'t str, limit: usize, document: &mut Document) -> (&'t str, usize) {
    let mut first = None;
    Extractor::normalized(NORMALIZER, limit, &[], false).windows(text, document, |window| {
        first.get_or_insert((&text[window.window.clone()], window.words.len()));
    });
    first.unwrap_or_default()
}

/// Moves the true label's weight in the probes of each work by `change(work)` times that label's
/// usual lead.
pub(super) fn handicap(probes: &mut [Probe], n_labels: usize, change: impl Fn(&Probe) -> f64) {
    let (mut leads, mut sizes) = (vec![0.0; n_labels], vec![1.0; n_labels]);
    for Probe { sums, label, .. } in probes.iter().filter(|probe| probe.kind == Kind::Whole) {
        let (own, all) = (sums.weights[*label], sums.weights.iter().sum::<f64>());
        leads[*label] += own - (all - own) / (n_labels - 1) as f64;
        sizes[*label] += sums.n_features as f64;
    }
    for probe in probes {
        let lead =
            (leads[probe.label] / sizes[probe.label]).max(0.0) * probe.sums.n_features as f64;
        probe.sums.weights[probe.label] += change(probe) * lead;
    }
}
