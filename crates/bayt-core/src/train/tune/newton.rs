//! Fitting a few dozen weights by multinomial logistic regression, with Newton's method.
//!
//! Each row has the same signals for every label, and the labels share the weights:
//! `score(label) = offset(label) + exposure · bias(label) + weights · signals(label)`.

use multiversion::multiversion;

use crate::parallel;
use crate::predict::{best, probabilities};

/// Some rows' signals: the unit of parallel work.
pub(super) struct Block {
    n_labels: usize,
    n_signals: usize,
    /// By row, then label, then signal.
    signals: Vec<f32>,
    rows: Vec<Row>,
    /// The labels that none of its rows could get.
    pub absent: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    /// The true label.
    pub label: usize,
    /// What it counts for beside an independent row.
    pub weight: f64,
    /// What the biases are multiplied by.
    pub exposure: f64,
}

/// What a weight is believed to be before any row is seen: a normal distribution.
#[derive(Clone, Copy)]
pub(super) struct GaussianPrior {
    pub mean: f64,
    pub deviation: f64,
}

impl GaussianPrior {
    /// Holds a weight at zero.
    pub const ZERO: Self = Self { mean: 0.0, deviation: 1e-9 };
}

pub(super) struct Fit {
    pub weights: Vec<f64>,
    pub biases: Vec<f64>,
    /// The negative log-likelihood, plus the cost of straying from the priors.
    pub loss: f64,
    /// The share of the fit that is not luck: van Houwelingen's (χ² − degrees of freedom) / χ².
    pub shrinkage: f64,
}

const MAX_STEPS: usize = 30;
/// Added to χ², so that a few rows cannot shrink a fit to nothing.
const STEADYING: f64 = 4.0;

impl Block {
    pub fn new(n_labels: usize, n_signals: usize) -> Self {
        Self { n_labels, n_signals, signals: Vec::new(), rows: Vec::new(), absent: Vec::new() }
    }

    pub fn reserve(&mut self, n_rows: usize) {
        self.signals.reserve_exact(n_rows * self.n_labels * self.n_signals);
    }

    pub fn push(&mut self, signals: impl Iterator<Item = f32>, row: Row) {
        self.signals.extend(signals);
        self.rows.push(row);
    }

    pub fn rows(&self) -> impl Iterator<Item = (&[f32], &Row)> {
        self.signals.chunks(self.n_labels * self.n_signals).zip(&self.rows)
    }
}

impl Fit {
    /// The weights that best explain the rows, and the priors' means where there are no rows.
    /// `biases` has a prior for every label, or is empty for no biases.
    pub fn new(blocks: &[Block], priors: &[GaussianPrior], biases: &[GaussianPrior]) -> Self {
        let (all, n_biases) = ([priors, biases].concat(), biases.len());
        // The labels' shares of these rows are given, so that no weight has to explain them. A
        // label with no row here is left out, rather than learned to be never right.
        let mut offsets = vec![0.0; blocks.first().map_or(n_biases, |block| block.n_labels)];
        blocks
            .iter()
            .flat_map(|block| &block.rows)
            .for_each(|row| offsets[row.label] += row.weight);
        let n_rows: f64 = offsets.iter().sum();
        let offsets = &Vec::from_iter(offsets.into_iter().map(f64::ln));

        let unpack = |point: &[f64], loss| {
            let (weights, biases) = point.split_at(priors.len());
            let biases = (0..offsets.len()).map(|label| biases.get(label).copied().unwrap_or(0.0));
            Self { weights: weights.to_vec(), biases: biases.collect(), loss, shrinkage: 1.0 }
        };
        let mut best = Vec::from_iter(all.iter().map(|prior| prior.mean));
        let (mut best_loss, mut step) = (f64::INFINITY, vec![0.0; all.len()]);
        let mut last = Slope::of_priors(&all, &best);
        for _ in 0..MAX_STEPS {
            let point = Vec::from_iter(best.iter().zip(&step).map(|(at, step)| at - step));
            let fit = unpack(&point, 0.0);
            let mut slope = Slope::of_priors(&all, &point);
            for part in
                parallel::map(blocks.chunks(4), |blocks| slope_of(blocks, &fit, offsets, n_biases))
            {
                slope.add(&part);
            }
            if slope.loss < best_loss {
                (best, best_loss, step) =
                    (point, slope.loss, slope.solve(&[&slope.gradient]).remove(0));
                let gain: f64 = step.iter().zip(&slope.gradient).map(|(a, b)| a * b).sum();
                last = slope;
                if gain < 1e-3 + 1e-4 * n_rows {
                    break;
                }
            } else {
                step.iter_mut().for_each(|step| *step /= 3.0);
            }
        }
        // A weight is as free as the rows, rather than its prior, have narrowed it.
        let unit = |at: usize| Vec::from_iter((0..all.len()).map(|i| f64::from(i == at)));
        let inverse = last.solve(&Vec::from_iter((0..all.len()).map(unit)));
        let free = |at: usize| (1.0 - inverse[at][at] / all[at].deviation.powi(2)).clamp(0.0, 1.0);
        let freedom: f64 = (0..all.len()).map(free).sum();
        let null =
            offsets.iter().filter(|log| log.is_finite()).map(|log| log.exp() * (n_rows.ln() - log));
        let fitted = best_loss - Slope::of_priors(&all, &best).loss;
        let chi2 = (2.0 * (null.sum::<f64>() - fitted)).max(freedom) + STEADYING;
        Self { shrinkage: 1.0 - freedom / chi2, ..unpack(&best, best_loss) }
    }
}

/// Four running sums, in a fixed order, so that every instruction set gives the same result.
#[inline(always)]
fn dot(signals: &[f32], weights: &[f64]) -> f64 {
    let mut sums = [0.0; 4];
    for (signals, weights) in signals.as_chunks::<4>().0.iter().zip(weights.as_chunks::<4>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + f64::from(signals[lane]) * weights[lane]);
    }
    sums.iter().sum()
}

/// The loss at a point, and its first two derivatives.
struct Slope {
    loss: f64,
    gradient: Vec<f64>,
    /// Only the lower triangle is read.
    hessian: Vec<f64>,
}

impl Slope {
    fn zero(size: usize) -> Self {
        Self { loss: 0.0, gradient: vec![0.0; size], hessian: vec![0.0; size * size] }
    }

    fn of_priors(priors: &[GaussianPrior], point: &[f64]) -> Self {
        let mut slope = Self::zero(point.len());
        for (i, (prior, at)) in priors.iter().zip(point).enumerate() {
            let (precision, distance) = (prior.deviation.powi(-2), at - prior.mean);
            slope.loss += precision * distance * distance / 2.0;
            slope.gradient[i] = precision * distance;
            slope.hessian[i * point.len() + i] = precision;
        }
        slope
    }

    fn add(&mut self, other: &Self) {
        self.loss += other.loss;
        add_scaled(&mut self.gradient, 1.0, &other.gradient);
        add_scaled(&mut self.hessian, 1.0, &other.hessian);
    }

    /// Solves `hessian · x = side` for each side, by Cholesky's method.
    fn solve(&self, sides: &[impl AsRef<[f64]>]) -> Vec<Vec<f64>> {
        let (n, mut lower) = (self.gradient.len(), self.hessian.clone());
        for i in 0..n {
            for j in 0..=i {
                let known: f64 = (0..j).map(|k| lower[i * n + k] * lower[j * n + k]).sum();
                let rest = lower[i * n + j] - known;
                lower[i * n + j] =
                    if i == j { rest.max(1e-9).sqrt() } else { rest / lower[j * n + j] };
            }
        }
        let substitute = |mut x: Vec<f64>| {
            for i in 0..n {
                x[i] = (x[i] - (0..i).map(|k| lower[i * n + k] * x[k]).sum::<f64>())
                    / lower[i * n + i];
            }
            for i in (0..n).rev() {
                x[i] = (x[i] - (i + 1..n).map(|k| lower[k * n + i] * x[k]).sum::<f64>())
                    / lower[i * n + i];
            }
            x
        };
        sides.iter().map(|side| substitute(side.as_ref().to_vec())).collect()
    }
}

#[inline(always)]
fn add_scaled<T: Copy + Into<f64>>(sums: &mut [f64], factor: f64, values: &[T]) {
    sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += factor * value.into());
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn slope_of(blocks: &[Block], fit: &Fit, offsets: &[f64], n_biases: usize) -> Slope {
    let (k, size) = (fit.weights.len(), fit.weights.len() + n_biases);
    let mut slope = Slope::zero(size);
    let (mut scores, mut likely) = (Vec::new(), Vec::new());
    let (mut mean, mut centred) = (vec![0.0; k], vec![0.0; k]);
    for block in blocks {
        // Curvature only steers the steps, so a quarter of a large block gives enough of it.
        let stride = if block.rows.len() >= 128 { 4 } else { 1 };
        for (number, (signals, &Row { label, weight, exposure })) in block.rows().enumerate() {
            scores.clear();
            // A closure here would not be compiled for this function's instruction set.
            for ((signals, offset), bias) in signals.chunks(k).zip(offsets).zip(&fit.biases) {
                scores.push(offset + exposure * bias + dot(signals, &fit.weights));
            }
            block.absent.iter().for_each(|&label| scores[label] = f64::NEG_INFINITY);
            let (p, top) = (probabilities(&scores), best(&scores));
            slope.loss += weight * (scores[top] - p[top].ln() - scores[label]);

            // Among many labels, most are too unlikely to count.
            likely.clear();
            likely.extend((0..p.len()).filter(|&c| p[c] > 1e-6));
            mean.fill(0.0);
            likely.iter().for_each(|&c| add_scaled(&mut mean, p[c], &signals[c * k..]));
            let (of_weights, of_biases) = slope.gradient.split_at_mut(k);
            add_scaled(of_weights, weight, &mean);
            add_scaled(of_weights, -weight, &signals[label * k..]);
            add_scaled(of_biases, weight * exposure, &p);
            if let Some(own) = of_biases.get_mut(label) {
                *own -= weight * exposure;
            }

            if number % stride != 0 {
                continue;
            }
            for &c in likely.iter().filter(|&&c| p[c] * p.len() as f64 > 0.02 || p.len() < 8) {
                let signals = &signals[c * k..];
                let weight = weight * p[c] * stride as f64;
                for ((centred, &signal), mean) in centred.iter_mut().zip(signals).zip(&mean) {
                    *centred = f64::from(signal) - mean;
                }
                for (row, &factor) in slope.hessian.chunks_mut(size).zip(&centred) {
                    add_scaled(row, weight * factor, &centred);
                }
                if c < n_biases {
                    let (row, biases) = slope.hessian[(k + c) * size..][..size].split_at_mut(k);
                    add_scaled(row, weight * exposure, &centred);
                    add_scaled(biases, -weight * exposure * exposure, &p);
                    biases[c] += weight * exposure * exposure;
                }
            }
        }
    }
    slope
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovers_the_odds_in_the_rows() {
        // With the signal, label 1 has odds of 6 to 1; without it, 2 to 1.
        let mut block = Block::new(2, 4);
        for (signal, ones) in [(1.0, 6), (0.0, 2)] {
            for (label, weight) in [(0, 100.0), (1, 100.0 * f64::from(ones))] {
                let signals = [0.0, 0.0, 0.0, 0.0, signal, 0.0, 0.0, 0.0];
                block.push(signals.into_iter(), Row { label, weight, exposure: 1.0 });
            }
        }
        let vague = GaussianPrior { mean: 0.0, deviation: 1e3 };
        let fit = Fit::new(&[block], &[vague; 4], &[vague; 2]);
        assert!((fit.weights[0] - 3_f64.ln()).abs() < 0.05, "{:?}", fit.weights);
        // The rows as a whole have odds of 4 to 1, and the offsets hold that.
        assert!((fit.biases[1] - fit.biases[0] - 0.5_f64.ln()).abs() < 0.05, "{:?}", fit.biases);
    }
}
