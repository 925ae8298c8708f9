//! A discriminative second opinion.
//!
//! Counts weigh each feature alone, so they overrate features that travel together. Multinomial
//! logistic regression on the frequent ones does not.

use xxhash_rust::xxh3::xxh3_64;

use super::Job;
use super::evidence::Evidence;
use super::sgd::{Example, Sgd};
use super::shard::Passage;
use super::works::Work;
use crate::error::Result;
use crate::format::index::OwnedIndex;
use crate::parallel;
use crate::text::{Document, Key};
use crate::train::best_dropped;
use crate::train::count::{Cell, Tally, total};

pub(super) struct Regression {
    /// The features that it weighs, in order.
    keys: Vec<Key>,
    index: OwnedIndex,
    sgd: Sgd,
}

/// The sum, over the passes, of the rate at the start of training.
const RATE: f32 = 8.0;
/// A feature must occur this often. Rarer ones are better left to the counts.
const MIN_COUNT: u64 = 3;
/// The passages are turned into examples in this many blocks.
const BLOCKS: usize = 64;

impl Regression {
    pub fn fit(
        job: &Job,
        tally: &Tally,
        evidence: &Evidence,
        works: &[Work],
    ) -> Result<Option<Self>> {
        let (plan, n_labels) = (&job.plan.regression, job.labels.len());
        if plan.passes == 0 {
            return Ok(None);
        }
        let features = frequent(tally, evidence, plan.max_features);
        let keys = Vec::from_iter(features.iter().map(|&(key, _)| key));
        let index = OwnedIndex::new(keys.len(), keys.iter().copied().zip(0..));
        let mut passages = Vec::from_iter(works.iter().flat_map(|work| work.passages));
        passages.sort_by_cached_key(|passage| {
            xxh3_64(&(passage.fingerprint ^ passage.row.rotate_left(9)).to_le_bytes())
        });
        let mut counts = vec![0.5_f32; n_labels];
        passages.iter().for_each(|passage| counts[usize::from(passage.label)] += 1.0);
        let offsets = Vec::from_iter(counts.iter().map(|count| 1.0_f64 as f32 * count.ln()));
        let mut sgd = Sgd::new(freedoms(&features, evidence, n_labels, passages.len()), offsets);
        drop(features);

        let blocks = Vec::from_iter(passages.chunks(passages.len() / BLOCKS + 1));
        let n_steps = blocks.len() * plan.passes;
        let rate0 = RATE as f32;
        let rate = |step: usize| rate0 / plan.passes as f32 * (1.0 - step as f32 / n_steps as f32);
        let read = |step: usize| {
            let wanted = step < if plan.keep_examples { blocks.len() } else { n_steps };
            wanted.then(|| examples(job, &index, blocks[step % blocks.len()]))
        };
        let mut ready = std::collections::VecDeque::from_iter(read(0));
        let mut kept = std::collections::VecDeque::new();
        // One thread descends, which cannot be shared out, while the others read ahead.
        for step in 0..n_steps {
            job.stop.check()?;
            let block = ready.pop_front().or_else(|| kept.pop_front()).unwrap_or_default();
            ready.extend(
                parallel::join(|| sgd.train(&block, rate(step), rate(step + 1)), || read(step + 1))
                    .1,
            );
            kept.extend(plan.keep_examples.then_some(block));
        }
        Ok(Some(Self { keys, index, sgd }))
    }

    /// Each label's summed weights for these features.
    pub fn sums(&self, keys: &[Key]) -> Vec<f32> {
        let mut features = Vec::new();
        self.index.view().get_all(keys, |_, feature| features.push(feature));
        self.sgd.sums(&features)
    }

    /// The features from key `first` on, each with its weight for every label.
    pub fn from(&self, first: Key) -> impl Iterator<Item = (Key, &[f32])> {
        let features = self.keys.partition_point(|&key| key < first)..self.keys.len();
        features.map(|feature| (self.keys[feature], self.sgd.row(feature)))
    }
}

fn examples(job: &Job, index: &OwnedIndex, passages: &[&Passage]) -> Vec<Example> {
    let parts = parallel::map(passages.chunks(passages.len() / 16 + 1), |passages| {
        let (mut document, mut found, mut examples) = (Document::default(), Vec::new(), Vec::new());
        for passage in passages {
            job.extractor.each(job.sample.text(passage), &mut document, |window| {
                found.clear();
                index.view().get_all(&window.keys, |_, feature| found.push(feature));
                let scale = (window.keys.len().max(1) as f32).sqrt().recip();
                examples.push(Example {
                    features: found.clone(),
                    scale,
                    label: passage.label.into(),
                });
            });
        }
        examples
    });
    parts.into_iter().flatten().collect()
}

/// Up to `limit` of the features that are most often and most steadily seen, in order.
fn frequent<'a>(tally: &'a Tally, evidence: &Evidence, limit: usize) -> Vec<(Key, &'a [Cell])> {
    let rank = |&(key, cells): &(Key, &[Cell])| {
        ((total(cells) as f32 * evidence.spread.steadiness(cells)).to_bits(), key)
    };
    let min = (MIN_COUNT as f64) as u64;
    let ranks = parallel::map(tally.partitions(), |partition| {
        let frequent = partition.features().filter(|(_, cells)| total(cells) >= min);
        Vec::from_iter(frequent.map(|feature| rank(&feature)))
    });
    let dropped = best_dropped(ranks.concat(), limit);
    let parts = parallel::map(tally.partitions(), |partition| {
        Vec::from_iter(
            partition.features().filter(|own| total(own.1) >= min && Some(rank(own)) > dropped),
        )
    });
    parts.concat()
}

/// How freely each feature's weights move: by how steady it is, and by how unevenly the labels use
/// it, as in Wang and Manning's NBSVM. They average one over all occurrences, so that one rate
/// suits any corpus.
fn freedoms(
    features: &[(Key, &[Cell])],
    evidence: &Evidence,
    n_labels: usize,
    n_passages: usize,
) -> Vec<f32> {
    let gains = Vec::from_iter(evidence.log_sizes.iter().map(|size| (-size).exp()));
    let (dp, ip, sp) = (1.0_f64 as f32, 0.0_f64 as f32, 1.0_f64 as f32);
    let mut freedoms = Vec::from_iter(features.iter().map(|(_, cells)| {
        let logs = cells.iter().map(|cell| (1.0 + cell.count as f32 * gains[cell.label()]).ln());
        let (sum, squares) =
            logs.fold((0.0, 0.0), |(sum, squares), log| (sum + log, squares + log * log));
        let idf = 1.0 + (n_passages as f32 / total(cells) as f32).ln().max(0.0);
        (squares - sum * sum / n_labels as f32).max(0.0).sqrt().powf(dp)
            * idf.powf(ip)
            * evidence.spread.steadiness(cells).powf(sp)
    }));
    let seen = || features.iter().map(|(_, cells)| total(cells) as f64);
    let weighted: f64 =
        seen().zip(&freedoms).map(|(seen, &freedom)| seen * f64::from(freedom)).sum();
    let factor = (seen().sum::<f64>() / weighted.max(1.0)) as f32;
    freedoms.iter_mut().for_each(|freedom| *freedom *= factor);
    freedoms
}
