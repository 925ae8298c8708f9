//! Fitting the weights of the signals, for single rows and then for groups.

use super::Recipe;
use super::evidence::LANES;
use super::held_out::signal;
use super::logistic::{Belief, Block, Fit};
use super::sample::{Sampled, groups};
use crate::format::v1::Pooling;
use crate::parallel;
use crate::predict::best;
use crate::predict::worth;

/// The fitted weights, and how they did on the held-out rows.
pub(super) struct Calibration {
    /// One for each signal.
    pub weights: Vec<f64>,
    pub base: Vec<f64>,
    pub pooling: Pooling,
    /// Each held-out row's place in the sample, and whether it got its own label.
    pub outcomes: Vec<(usize, bool)>,
}

/// A held-out row's scores less the log priors.
struct Scored {
    id: usize,
    label: usize,
    evidence: Vec<f64>,
}

/// Used where training had no groups to measure. It errs towards doubt.
const DEFAULT_CORRELATION: f64 = 0.25;
const CORRELATIONS: [f64; 6] = [0.03, 0.06, 0.12, 0.25, 0.5, 1.0];
const MIN_GROUPS: usize = 30;

impl Calibration {
    pub fn fit(
        blocks: &[Block],
        rows: &[Sampled],
        recipe: Recipe,
        log_priors: &[f64],
        words_per_row: f64,
    ) -> Self {
        // Rows are not held out in the labels' true proportions, so they are fitted under their
        // own, and the biases do not learn the difference.
        let labels = blocks.iter().flat_map(Block::rows).map(|(_, label, _)| label);
        let offsets = log_shares(labels, log_priors);

        let mut beliefs =
            beliefs(recipe, blocks.iter().flat_map(Block::rows).count(), words_per_row);
        let mut fit = Fit::new(blocks, &offsets, &beliefs);
        if fit.weights[signal::CORRECTION] < 0.0 {
            beliefs[signal::CORRECTION] = Belief::ZERO;
            fit = Fit::new(blocks, &offsets, &beliefs);
            fit.weights[signal::CORRECTION] = 0.0;
        }

        if recipe == Recipe::Style {
            // Rows that teach nothing may push the one weight just below zero.
            fit.weights[signal::PLAIN] =
                fit.weights[signal::PLAIN].max(beliefs[signal::PLAIN].mean / 20.0);
        }

        let zeros = vec![0.0; log_priors.len()];
        let scored = parallel::map(blocks, |block| {
            let score = |(signals, label, id)| Scored {
                id,
                label,
                evidence: fit.scores(signals, &zeros).collect(),
            };
            Vec::from_iter(block.rows().map(score))
        });
        let scored = Vec::from_iter(scored.into_iter().flatten());
        let outcomes = scored.iter().map(|row| {
            let scores = Vec::from_iter(row.evidence.iter().zip(&offsets).map(|(a, b)| a + b));
            (row.id, best(&scores) == row.label)
        });
        let prior_weight = 1.0 + fit.weights[signal::PRIOR];
        Self {
            base: log_priors
                .iter()
                .zip(&fit.biases)
                .map(|(prior, bias)| prior_weight * prior + bias)
                .collect(),
            outcomes: outcomes.collect(),
            pooling: pooling(scored, rows, log_priors),
            weights: fit.weights,
        }
    }
}

/// What the weights are taken to be before `n_tested` held-out rows are heard: plain Naive Bayes,
/// with modest confidence.
fn beliefs(recipe: Recipe, n_tested: usize, words_per_row: f64) -> Vec<Belief> {
    // Among few rows, taking one out turns the rest against its label. That is no sign of anything,
    // so the beliefs are held more firmly than the number of rows alone would hold them.
    let near = |mean: f64, spread: f64, enough: f64| {
        let heard = (n_tested as f64 / enough).min(1.0);
        Belief { mean, spread: (spread * heard).max(Belief::ZERO.spread) }
    };
    let mut beliefs = vec![Belief::ZERO; recipe.n_signals()];
    if recipe == Recipe::Style {
        // Undoing the scale altogether would take every word as a fresh witness.
        let mean = (0.3 * words_per_row.sqrt()).min(5.0);
        beliefs[signal::PLAIN] = near(mean, 0.6 * mean, 50.0);
        return beliefs;
    }
    beliefs.fill(near(0.0, 0.7, 1000.0));
    // A word is a better witness than any of the overlapping n-grams that spell it.
    beliefs[LANES..][..3].fill(near(0.5, 0.7, 1000.0));
    beliefs[signal::PLAIN] = near(0.2, 0.3, 100.0);
    beliefs[signal::SIZE] = near(0.0, 0.1, 100.0);
    beliefs[signal::PRIOR] = near(0.0, 0.3, 100.0);
    beliefs[signal::CORRECTION] = near(0.0, 1.0, 100.0);
    beliefs
}

/// The logarithm of each label's share of `labels`, drawn towards its prior where they are few.
fn log_shares(labels: impl Iterator<Item = usize>, log_priors: &[f64]) -> Vec<f64> {
    let pretended = 10.0 * log_priors.len() as f64;
    let mut counts = Vec::from_iter(log_priors.iter().map(|log_prior| pretended * log_prior.exp()));
    labels.for_each(|label| counts[label] += 1.0);
    let total: f64 = counts.iter().sum();
    counts.iter().map(|count| (count / total).ln()).collect()
}

/// Finds how to pool the rows of a group that share a label.
fn pooling(mut scored: Vec<Scored>, rows: &[Sampled], log_priors: &[f64]) -> Pooling {
    let unit = |row: &Scored| (rows[row.id].group, row.label);
    scored.sort_by_key(unit);
    let units = Vec::from_iter(scored.chunk_by(|a, b| unit(a) == unit(b)));
    let default =
        Pooling { base: log_priors.to_vec(), weight: 1.0, correlation: DEFAULT_CORRELATION };
    if units.iter().filter(|rows| rows.len() > 1).count() < MIN_GROUPS {
        return default;
    }
    // A poet of short poems has a larger share of the poems than of the lines.
    let offsets = log_shares(groups(rows).map(|group| group[0].label), log_priors);
    let mut beliefs = [Belief::ZERO; LANES];
    beliefs[0] = Belief { mean: 1.0, spread: 0.5 };

    let fits = CORRELATIONS.map(|correlation| {
        let blocks = parallel::map(units.chunks(64), |units| {
            let mut block = Block::new(log_priors.len(), LANES);
            for rows in units {
                let sum = |label: usize| rows.iter().map(|row| row.evidence[label]).sum::<f64>();
                let pooled =
                    |label| [(sum(label) * worth(rows.len(), correlation)) as f32, 0.0, 0.0, 0.0];
                let signals = Vec::from_iter((0..log_priors.len()).flat_map(pooled));
                block.push(&signals, rows[0].label, rows[0].id);
            }
            block
        });
        (correlation, Fit::new(&blocks, &offsets, &beliefs))
    });
    let best = fits.into_iter().min_by(|a, b| a.1.loss.total_cmp(&b.1.loss));
    best.map_or(default, |(correlation, fit)| Pooling {
        base: offsets.iter().zip(&fit.biases).map(|(offset, bias)| offset + bias).collect(),
        weight: fit.weights[0],
        correlation,
    })
}
