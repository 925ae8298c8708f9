//! Fitting a few dozen weights by multinomial logistic regression, with Newton's method.
//!
//! Each row has the same signals for every label, and the labels share the weights:
//! `score(label) = offset(label) + bias(label) + weights · signals(label)`.

use multiversion::multiversion;

use crate::parallel;
use crate::predict::odds;

/// Some rows' signals: the unit of parallel work.
pub(super) struct Block {
    n_labels: usize,
    n_signals: usize,
    /// By row, then label, then signal.
    signals: Vec<f32>,
    /// Each one's true label, and its place in the sample.
    rows: Vec<(usize, usize)>,
}

/// What a weight is believed to be before any row is seen: a normal distribution.
#[derive(Clone, Copy)]
pub(super) struct Belief {
    pub mean: f64,
    pub spread: f64,
}

impl Belief {
    /// Holds a weight at zero.
    pub const ZERO: Self = Self { mean: 0.0, spread: 1e-9 };
}

#[derive(Clone)]
pub(super) struct Fit {
    pub weights: Vec<f64>,
    pub biases: Vec<f64>,
    /// The negative log-likelihood, plus the cost of straying from the beliefs.
    pub loss: f64,
}

/// With more labels than this, each has too few held-out rows to earn a bias.
const MAX_BIASES: usize = 128;
const MAX_STEPS: usize = 30;

impl Block {
    pub fn new(n_labels: usize, n_signals: usize) -> Self {
        Self { n_labels, n_signals, signals: Vec::new(), rows: Vec::new() }
    }

    pub fn reserve(&mut self, n_rows: usize) {
        self.signals.reserve_exact(n_rows * self.n_labels * self.n_signals);
    }

    pub fn push(&mut self, signals: &[f32], label: usize, id: usize) {
        self.signals.extend_from_slice(signals);
        self.rows.push((label, id));
    }

    /// Each row's signals, true label and place in the sample.
    pub fn rows(&self) -> impl Iterator<Item = (&[f32], usize, usize)> {
        let signals = self.signals.chunks(self.n_labels * self.n_signals);
        signals.zip(&self.rows).map(|(signals, &(label, id))| (signals, label, id))
    }
}

impl Fit {
    /// The weights that best explain the rows, and those of the beliefs where there are no rows.
    pub fn new(blocks: &[Block], offsets: &[f64], beliefs: &[Belief]) -> Self {
        let n_biases = if offsets.len() <= MAX_BIASES { offsets.len() } else { 0 };
        // The more labels share the rows, the more of a label's luck would pass for its bias.
        let bias = Belief { mean: 0.0, spread: (offsets.len() as f64).sqrt().recip() };
        let all = [beliefs, &vec![bias; n_biases]].concat();
        let n_rows: usize = blocks.iter().map(|block| block.rows.len()).sum();

        let unpack = |point: &[f64], loss| {
            let (weights, biases) = point.split_at(beliefs.len());
            let biases = (0..offsets.len()).map(|label| biases.get(label).copied().unwrap_or(0.0));
            Self { weights: weights.to_vec(), biases: biases.collect(), loss }
        };
        let mut best = Vec::from_iter(all.iter().map(|belief| belief.mean));
        let (mut best_loss, mut step) = (f64::INFINITY, vec![0.0; all.len()]);
        for _ in 0..MAX_STEPS {
            let point = Vec::from_iter(best.iter().zip(&step).map(|(at, step)| at - step));
            let fit = unpack(&point, 0.0);
            let mut slope = Slope::of_beliefs(&all, &point);
            for part in
                parallel::map(blocks.chunks(4), |blocks| slope_of(blocks, &fit, offsets, n_biases))
            {
                slope.add(&part);
            }
            if slope.loss < best_loss {
                (best, best_loss, step) = (point, slope.loss, slope.newton_step());
                let gain: f64 = step.iter().zip(&slope.gradient).map(|(a, b)| a * b).sum();
                if gain < 1e-3 + 1e-4 * n_rows as f64 {
                    break;
                }
            } else {
                step.iter_mut().for_each(|step| *step /= 3.0);
            }
        }
        unpack(&best, best_loss)
    }

    /// One row's score for each label.
    #[inline(always)]
    pub fn scores<'a>(
        &'a self,
        signals: &'a [f32],
        offsets: &'a [f64],
    ) -> impl Iterator<Item = f64> {
        let labels = signals.chunks(self.weights.len()).zip(offsets).zip(&self.biases);
        labels.map(|((signals, offset), bias)| offset + bias + dot(signals, &self.weights))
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

    fn of_beliefs(beliefs: &[Belief], point: &[f64]) -> Self {
        let mut slope = Self::zero(point.len());
        for (i, (belief, at)) in beliefs.iter().zip(point).enumerate() {
            let (precision, distance) = (belief.spread.powi(-2), at - belief.mean);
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

    /// Solves `hessian · step = gradient` by Cholesky's method.
    fn newton_step(&self) -> Vec<f64> {
        let (n, mut lower, mut step) =
            (self.gradient.len(), self.hessian.clone(), self.gradient.clone());
        for i in 0..n {
            for j in 0..=i {
                let known: f64 = (0..j).map(|k| lower[i * n + k] * lower[j * n + k]).sum();
                let rest = lower[i * n + j] - known;
                lower[i * n + j] =
                    if i == j { rest.max(1e-9).sqrt() } else { rest / lower[j * n + j] };
            }
            step[i] = (step[i] - (0..i).map(|k| lower[i * n + k] * step[k]).sum::<f64>())
                / lower[i * n + i];
        }
        for i in (0..n).rev() {
            let known: f64 = (i + 1..n).map(|k| lower[k * n + i] * step[k]).sum();
            step[i] = (step[i] - known) / lower[i * n + i];
        }
        step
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
    let (mut scores, mut p) = (Vec::new(), Vec::new());
    let (mut mean, mut centred) = (vec![0.0; k], vec![0.0; k]);
    for block in blocks {
        // Curvature only steers the steps, so a quarter of a large block gives enough of it.
        let stride = if block.rows.len() >= 128 { 4 } else { 1 };
        for (number, (signals, label, _)) in block.rows().enumerate() {
            scores.clear();
            scores.extend(fit.scores(signals, offsets));
            p.clear();
            p.extend(odds(&scores));
            let total: f64 = p.iter().sum();
            p.iter_mut().for_each(|odds| *odds /= total);
            slope.loss += total.ln() + scores[crate::predict::best(&scores)] - scores[label];

            mean.fill(0.0);
            for (signals, &p) in signals.chunks(k).zip(&p) {
                add_scaled(&mut mean, p, signals);
            }
            let (of_weights, of_biases) = slope.gradient.split_at_mut(k);
            add_scaled(of_weights, 1.0, &mean);
            add_scaled(of_weights, -1.0, &signals[label * k..]);
            add_scaled(of_biases, 1.0, &p);
            if let Some(own) = of_biases.get_mut(label) {
                *own -= 1.0;
            }

            if number % stride != 0 {
                continue;
            }
            for (c, signals) in signals.chunks(k).enumerate() {
                let weight = p[c] * stride as f64;
                for ((centred, &signal), mean) in centred.iter_mut().zip(signals).zip(&mean) {
                    *centred = f64::from(signal) - mean;
                }
                if p[c] * p.len() as f64 > 0.02 || p.len() < 8 {
                    for (row, &factor) in slope.hessian.chunks_mut(size).zip(&centred) {
                        add_scaled(row, weight * factor, &centred);
                    }
                    if c < n_biases {
                        add_scaled(&mut slope.hessian[(k + c) * size..], weight, &centred);
                    }
                }
                if c < n_biases {
                    let row = &mut slope.hessian[(k + c) * size + k..][..n_biases];
                    add_scaled(row, -weight, &p);
                    row[c] += weight;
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
            for row in (0..=ones).flat_map(|row| [row; 100]) {
                let signals = [0.0, 0.0, 0.0, 0.0, signal, 0.0, 0.0, 0.0];
                block.push(&signals, usize::from(row > 0), 0);
            }
        }
        let vague = Belief { mean: 0.0, spread: 1e3 };
        let fit = Fit::new(&[block], &[0.0, 0.0], &[vague; 4]);
        assert!((fit.weights[0] - 3_f64.ln()).abs() < 0.05, "{:?}", fit.weights);
        assert!((fit.biases[1] - fit.biases[0] - 2_f64.ln()).abs() < 0.05, "{:?}", fit.biases);
    }
}
