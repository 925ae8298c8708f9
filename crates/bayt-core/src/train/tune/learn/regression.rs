//! A discriminative second opinion.
//!
//! Counts weigh each feature alone, so they overrate features that travel together. Multinomial
//! logistic regression on the frequent ones does not.

use std::collections::VecDeque;

use xxhash_rust::xxh3::xxh3_64;

use super::super::sample::{Passage, Work};
use super::evidence::Evidence;
use super::recipe::{Lesson, RegressionRecipe};
use super::sgd::{Example, Sgd};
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

/// The passages are turned into examples in this many blocks.
const BLOCKS: usize = 64;
/// Features seen fewer times than this are left to the counts.
const MIN_COUNT: u64 = 2;

impl Regression {
    pub fn fit(
        lesson: &Lesson,
        tally: &Tally,
        evidence: &Evidence,
        works: &[Work],
    ) -> Result<Option<Self>> {
        let (recipe, n_labels) = (&lesson.recipe.regression, lesson.n_labels());
        if recipe.passes == 0.0 || works.is_empty() {
            return Ok(None);
        }
        let features = frequent(tally, evidence, recipe.max_features);
        let keys = Vec::from_iter(features.iter().map(|&(key, _)| key));
        let index = OwnedIndex::new(keys.len(), keys.iter().copied().zip(0..));
        let mut passages = Vec::from_iter(works.iter().flat_map(|work| work.passages));
        passages.sort_by_cached_key(|passage| {
            xxh3_64(&(passage.fingerprint ^ passage.row.rotate_left(9)).to_le_bytes())
        });
        let mut counts = vec![0.5_f32; n_labels];
        passages.iter().for_each(|passage| counts[usize::from(passage.label)] += 1.0);
        let offsets = Vec::from_iter(counts.iter().map(|count| count.ln()));
        let mut sgd =
            Sgd::new(rates(recipe, &features, evidence, passages.len()), offsets, recipe.margin);
        drop(features);

        let blocks = Vec::from_iter(passages.chunks(passages.len() / BLOCKS + 1));
        let n_steps = (blocks.len() as f64 * recipe.passes) as usize;
        let rate = |step: usize| recipe.rate * (1.0 - step as f32 / n_steps as f32);
        let read = |step: usize| {
            let wanted = step < if recipe.keep_examples { blocks.len() } else { n_steps };
            wanted.then(|| examples(lesson, &index, blocks[step % blocks.len()]))
        };
        let (mut block, mut kept) = (read(0).unwrap_or_default(), VecDeque::new());
        // One thread descends, which cannot be shared out, while the others read ahead.
        for step in 0..n_steps {
            lesson.stop.check()?;
            let descend = || sgd.train(&block, rate(step), rate(step + 1));
            let next = parallel::join(descend, || read(step + 1)).1;
            kept.extend(recipe.keep_examples.then_some(block));
            block = next.or_else(|| kept.pop_front()).unwrap_or_default();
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

fn examples(lesson: &Lesson, index: &OwnedIndex, passages: &[&Passage]) -> Vec<Example> {
    let parts = parallel::map(passages.chunks(passages.len() / 16 + 1), |passages| {
        let (mut document, mut found, mut examples) = (Document::default(), Vec::new(), Vec::new());
        for passage in passages {
            lesson.extractor.each(lesson.sample.text(passage), &mut document, |window| {
                found.clear();
                index.view().get_all(&window.keys, |_, feature| found.push(feature));
                let scale = (window.n_wording().max(1) as f32).sqrt().recip();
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
        ((total(cells) as f32 * evidence.spread.steadiness(cells)).to_bits(), key.tie_break())
    };
    let ranks = parallel::map(tally.partitions(), |partition| {
        let frequent = partition.features().filter(|(_, cells)| total(cells) >= MIN_COUNT);
        Vec::from_iter(frequent.map(|feature| rank(&feature)))
    });
    let dropped = best_dropped(ranks.concat(), limit);
    let parts = parallel::map(tally.partitions(), |partition| {
        Vec::from_iter(
            partition
                .features()
                .filter(|own| total(own.1) >= MIN_COUNT && Some(rank(own)) > dropped),
        )
    });
    parts.concat()
}

/// Each feature's share of the learning rate: by how unevenly the labels use it, as in Wang and
/// Manning's NBSVM; by its inverse document frequency; by how steady it is; and by its family.
/// They average one over all occurrences, so that one rate suits any corpus.
fn rates(
    recipe: &RegressionRecipe,
    features: &[(Key, &[Cell])],
    evidence: &Evidence,
    n_passages: usize,
) -> Vec<f32> {
    let gains = Vec::from_iter(evidence.log_sizes.iter().map(|size| (-size).exp()));
    let mut sizes = [1.0; Key::MAX_FAMILIES];
    for (key, cells) in features.iter().filter(|_| recipe.even_families) {
        sizes[key.family()] += total(cells) as f64;
    }
    let family_rates = sizes.map(|size| (sizes[0] / size).min(1.0) as f32);
    let rate = |&(key, cells): &(Key, &[Cell])| {
        let logs = cells
            .iter()
            .map(|&cell| (1.0 + evidence.spread.count(cell) * gains[cell.label()]).ln());
        let (sum, squares) =
            logs.fold((0.0, 0.0), |(sum, squares), log| (sum + log, squares + log * log));
        let deviation = (squares - sum * sum / gains.len() as f32).max(0.0).sqrt();
        let idf = 1.0 + (n_passages as f32 / total(cells) as f32).ln().max(0.0);
        family_rates[key.family()]
            * deviation.powf(recipe.unevenness)
            * idf.powi(recipe.idf_power)
            * evidence.spread.steadiness(cells)
    };
    let mut rates = Vec::from_iter(features.iter().map(rate));
    let seen = || features.iter().map(|(_, cells)| total(cells) as f64);
    let weighted: f64 = seen().zip(&rates).map(|(seen, &rate)| seen * f64::from(rate)).sum();
    let factor = (seen().sum::<f64>() / weighted.max(1.0)) as f32;
    rates.iter_mut().for_each(|rate| *rate *= factor);
    rates
}
