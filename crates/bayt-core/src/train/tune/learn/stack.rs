//! Stacking: one weight for each signal and a bias for each label, fitted to held-out passages.

use super::super::newton::{Block, Fit, GaussianPrior, Row};
use super::super::sample::{Work, works};
use super::examiner::Examiner;
use super::learner::Learner;
use super::recipe::Lesson;
use super::signals::{Signals, Trust};
use crate::parallel;
use crate::text::Document;

/// The held-out passages that fully free the shared weights, and those of each family.
const TESTS_FOR_SHARED_WEIGHTS: f64 = 100.0;
const TESTS_FOR_FAMILY_WEIGHTS: f64 = 1000.0;
/// A label with fewer works than this is held closer to no bias.
const WORKS_FOR_A_BIAS: f64 = 50.0;

/// How the signals add up to a score.
pub(crate) struct Stack {
    loss: f64,
    pub(super) weights: Signals<f32>,
    /// For each label, and each known feature.
    pub biases: Vec<f64>,
    /// See [`Fit::shrinkage`].
    pub shrinkage: f64,
}

/// What a learner says of works that it has not seen.
pub(crate) struct Trial(Vec<Block>);

impl Trial {
    /// `absent` are the labels of which the learner has seen no work.
    pub fn new(lesson: &Lesson, learner: &Learner, tests: &[Work], absent: &[usize]) -> Self {
        Self(blocks(lesson, learner, tests, absent))
    }
}

impl Stack {
    pub fn fit(lesson: &Lesson, trials: impl IntoIterator<Item = Trial>) -> Self {
        let blocks = Vec::from_iter(trials.into_iter().flat_map(|trial| trial.0));
        let rows = || blocks.iter().flat_map(Block::rows).map(|(_, row)| row);
        let n_tested: f64 = rows().map(|row| row.weight).sum();
        let exposure =
            rows().map(|row| row.weight * row.exposure).sum::<f64>() / n_tested.max(1e-9);

        // The more labels share the passages, the more of a label's luck would pass for its bias.
        // The luck of a few works would too, however many passages they have.
        let n_labels = lesson.n_labels();
        let bias = |&n_works: &f64| {
            let deviation = (n_works / WORKS_FOR_A_BIAS).min(1.0)
                / (n_labels as f64).sqrt()
                / exposure.max(1.0);
            GaussianPrior { mean: 0.0, deviation: deviation.max(1e-9) }
        };
        let biases =
            Vec::from_iter(lesson.n_works.iter().filter(|_| lesson.recipe.biases).map(bias));
        let fit = |priors: &Signals<GaussianPrior>| {
            let fit = Fit::new(&blocks, &Vec::from_iter(priors.list(GaussianPrior::ZERO)), &biases);
            let weights = Signals::from_list(&Vec::from_iter(
                fit.weights.iter().map(|&weight| weight as f32),
            ));
            let biases = (0..n_labels).map(|label| fit.biases.get(label).copied().unwrap_or(0.0));
            Self { loss: fit.loss, weights, biases: biases.collect(), shrinkage: fit.shrinkage }
        };
        let mut beliefs = priors(lesson, n_tested);
        let mut stack = fit(&beliefs);
        // A regression that has learned anything at all is not to be believed backwards.
        if stack.weights.regression < 0.0 {
            beliefs.regression = GaussianPrior::ZERO;
            stack = fit(&beliefs);
            stack.weights.regression = 0.0;
        }
        // Nor are the counts, on the word of a few passages: the finished model would contradict
        // its own rows. A negative weight is sound only where it offsets the regression's, or those
        // of the families, which many passages set free.
        if stack.weights.naive_bayes < 0.0
            && !stack.uses_regression()
            && n_tested < TESTS_FOR_FAMILY_WEIGHTS
        {
            stack = Self { shrinkage: stack.shrinkage, ..fit(&priors(lesson, 0.0)) };
            stack.weights.regression = 0.0;
        }
        stack
    }

    /// Its loss on the held-out passages, and one more for each weight that was fitted to them.
    pub fn akaike_loss(&self) -> f64 {
        self.loss + self.weights.list(0.0).count() as f64
    }

    pub fn uses_regression(&self) -> bool {
        self.weights.regression > 0.0
    }
}

/// What the weights are taken to be before `n_tested` passages are heard: plain Naive Bayes, with
/// modest confidence.
fn priors(lesson: &Lesson, n_tested: f64) -> Signals<GaussianPrior> {
    // Among few rows, taking some out turns the rest against their label. That is no sign of
    // anything, so the priors are held more firmly than the number of rows alone would hold them.
    let near = |mean: f64, deviation: f64, enough: f64| GaussianPrior {
        mean,
        deviation: (deviation * (n_tested / enough).min(1.0)).max(GaussianPrior::ZERO.deviation),
    };
    let mut priors =
        Signals::all(near(0.0, 1.0, TESTS_FOR_FAMILY_WEIGHTS), lesson.recipe.families.len());
    // A word is a better witness than any of the overlapping n-grams that spell it.
    let word = near(0.5, 1.0, TESTS_FOR_FAMILY_WEIGHTS);
    priors.families[0] = Trust { rare: word, middling: word, common: word, ..priors.families[0] };
    priors.naive_bayes = near(0.2, 0.3, TESTS_FOR_SHARED_WEIGHTS);
    priors.size = near(0.0, 0.1, TESTS_FOR_SHARED_WEIGHTS);
    priors.regression = near(0.0, 1.0, TESTS_FOR_SHARED_WEIGHTS);
    priors
}

/// The signals of a fold's tests, over the root of their number of features: features overlap, so
/// the evidence in n of them grows more like √n than n.
fn blocks(lesson: &Lesson, learner: &Learner, tests: &[Work], absent: &[usize]) -> Vec<Block> {
    let (families, n_labels) = (&lesson.recipe.families, lesson.n_labels());
    // A feature is worth weighing beforehand if the tests are likely to have it twice.
    let size = |works: &[Work]| works.iter().map(Work::size).sum::<usize>() as u64;
    let examiner = Examiner::new(learner, families, 2 * learner.size / size(tests).max(1));
    parallel::map(tests.chunks(tests.len() / 32 + 1), |tests| {
        let mut signals = vec![Signals::all(0.0, families.len()); n_labels];
        let (mut block, mut document) =
            (Block::new(n_labels, signals[0].list(0.0).count()), Document::default());
        block.absent = absent.to_vec();
        block.reserve(tests.iter().map(|work| work.passages.len()).sum());
        for Work { passages } in tests {
            let weight = works::worth(passages.len());
            for passage in *passages {
                lesson.extractor.each(lesson.sample.text(passage), &mut document, |window| {
                    let known = examiner.signals(window, &mut signals);
                    let scale = (window.n_wording() as f32).sqrt().recip();
                    let (label, exposure) = (passage.label.into(), f64::from(known as f32 * scale));
                    if known > 0 {
                        let all = signals.iter().flat_map(|own| own.list(0.0));
                        block.push(all.map(|sum| sum * scale), Row { label, weight, exposure });
                    }
                });
            }
        }
        block
    })
}
