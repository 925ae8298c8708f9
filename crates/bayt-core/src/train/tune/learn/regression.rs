//! A discriminative second opinion.
//!
//! Counts weigh each feature alone, so they overrate features that travel together. Multinomial
//! logistic regression on the frequent ones does not.

use std::borrow::Cow;
use std::sync::Arc;

use super::super::sample::Work;
use super::evidence::{Evidence, ln};
use super::examples::{Chosen, Examples, Features, shuffled};
use super::recipe::{Lesson, RegressionRecipe};
use super::sgd::Sgd;
use crate::error::Result;
use crate::parallel;
use crate::text::Key;
use crate::train::count::{Cell, Tally, total};

pub(super) struct Regression {
    features: Arc<Features>,
    sgd: Sgd,
}

/// The passages are turned into examples in this many blocks.
const BLOCKS: usize = 64;

impl Regression {
    /// Of the features that `examples` has, only the `chosen` get weights.
    pub fn fit(
        lesson: &Lesson,
        examples: &Examples,
        chosen: &Chosen,
        tally: &Tally,
        evidence: &Evidence,
        works: &[Work],
    ) -> Result<Self> {
        let (recipe, features) = (&lesson.recipe.regression, Arc::clone(&examples.features));
        let passages = shuffled(works);
        let mut counts = vec![0.5_f32; lesson.n_labels()];
        passages.iter().for_each(|passage| counts[usize::from(passage.label)] += 1.0);
        let offsets = Vec::from_iter(counts.iter().map(|count| count.ln()));
        let rates = rates(recipe, &features.keys, chosen, tally, evidence, passages.len());
        let mut sgd = Sgd::new(rates, offsets, recipe.margin);

        let blocks = Vec::from_iter(passages.chunks(passages.len() / BLOCKS + 1));
        let n_steps = (blocks.len() as f64 * recipe.passes) as usize;
        let rate = |step: usize| recipe.rate * (1.0 - step as f32 / n_steps as f32);
        let kept = Vec::from_iter(blocks.iter().map(|block| examples.kept(block)));
        let read = |step: usize| match &kept[step % blocks.len()] {
            _ if step == n_steps => Cow::default(),
            Some(kept) => Cow::Borrowed(&kept[..]),
            None => examples.read(lesson, blocks[step % blocks.len()]).into(),
        };
        let mut block = read(0);
        let mut rests = Vec::from_iter(blocks.iter().map(|block| vec![false; block.len()]));
        // One thread descends, which cannot be shared out, while the others read ahead.
        for step in 0..n_steps {
            lesson.stop.check()?;
            let descend =
                || sgd.train(&block, &mut rests[step % blocks.len()], rate(step), rate(step + 1));
            block = parallel::join(descend, || read(step + 1)).1;
        }
        Ok(Self { features, sgd })
    }

    /// Each label's summed weights for these features.
    pub fn sums(&self, keys: &[Key]) -> Vec<f32> {
        let mut features = Vec::new();
        self.features.index.view().append_all(keys, &mut features);
        self.sgd.sums(&features)
    }

    /// The features from key `first` on, each with its weight for every label.
    pub fn from(&self, first: Key) -> impl Iterator<Item = (Key, &[f32])> {
        let keys = &self.features.keys;
        let rest = &keys[keys.partition_point(|&(key, _)| key < first)..];
        rest.iter().map(|&(key, number)| (key, self.sgd.row(number as usize)))
    }
}

/// Each feature's share of the learning rate: by how unevenly the labels use it, as in Wang and
/// Manning's NBSVM; by its inverse document frequency; by how steady it is; and by its family.
/// They average one over all occurrences, so that one rate suits any corpus.
fn rates(
    recipe: &RegressionRecipe,
    keys: &[(Key, u32)],
    chosen: &Chosen,
    tally: &Tally,
    evidence: &Evidence,
    n_passages: usize,
) -> Vec<f32> {
    let gains = Vec::from_iter(evidence.log_sizes.iter().map(|size| (-size).exp()));
    let rate = |cells: &[Cell]| {
        let logs =
            cells.iter().map(|&cell| ln(1.0 + evidence.spread.count(cell) * gains[cell.label()]));
        let (sum, squares) =
            logs.fold((0.0, 0.0), |(sum, squares), log| (sum + log, squares + log * log));
        let deviation = (squares - sum * sum / gains.len() as f32).max(0.0).sqrt();
        let idf = 1.0 + ln(n_passages as f32 / total(cells) as f32).max(0.0);
        (if recipe.damp_unevenness { deviation.sqrt() } else { deviation })
            * idf.powi(recipe.idf_power)
            * evidence.spread.steadiness(cells)
    };
    // The key and number, count and rate of each chosen feature.
    let found = parallel::map(tally.partitions(), |partition| {
        let first = partition.first_key();
        let mut chosen = chosen[chosen.partition_point(|own| own.0 < first)..].iter().peekable();
        let mut at = keys.partition_point(|own| own.0 < first);
        let own =
            partition.features().filter(|(key, _)| chosen.next_if(|own| own.0 == *key).is_some());
        Vec::from_iter(own.map(|(key, cells)| {
            at += keys[at..].iter().take_while(|other| other.0 < key).count();
            (keys[at], total(cells) as f64, rate(cells))
        }))
    });
    let (mut sizes, mut sums) = ([1.0; Key::MAX_FAMILIES], [0.0; Key::MAX_FAMILIES]);
    for &((key, _), count, rate) in found.iter().flatten() {
        sizes[key.family()] += count;
        sums[key.family()] += count * f64::from(rate);
    }
    let shares =
        sizes.map(|size| if recipe.even_families { (sizes[0] / size).min(1.0) } else { 1.0 });
    let weighted: f64 = sums.iter().zip(shares).map(|(sum, share)| sum * share).sum();
    let factor = sizes.iter().map(|size| size - 1.0).sum::<f64>() / weighted.max(1.0);
    let mut rates = vec![0.0; keys.len()];
    for &((key, number), _, rate) in found.iter().flatten() {
        rates[number as usize] = rate * (factor * shares[key.family()]) as f32;
    }
    rates
}
