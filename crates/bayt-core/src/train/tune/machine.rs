//! Multinomial logistic regression on single features, by stochastic gradient descent.

use multiversion::multiversion;

use crate::aligned::Aligned;
use crate::predict::scale;
use crate::prefetch::prefetch;

/// A sampled row, as the numbers of those of its features that the machine weighs.
pub(super) struct Example {
    pub features: Vec<u32>,
    /// How many features it has in all.
    pub n_features: usize,
    pub label: usize,
}

/// A weight for every feature and label.
pub(super) struct Machine {
    n_labels: usize,
    /// The length of a feature's row: a whole number of vectors.
    stride: usize,
    weights: Aligned<f32>,
    /// How freely each feature's weights move.
    freedoms: Vec<f32>,
}

/// The vector widths for few labels and for many.
const NARROW: usize = 4;
const WIDE: usize = 16;

impl Machine {
    pub fn stride(n_labels: usize) -> usize {
        n_labels.next_multiple_of(if n_labels <= 2 * NARROW { NARROW } else { WIDE })
    }

    pub fn new(n_features: usize, n_labels: usize) -> Self {
        let stride = Self::stride(n_labels);
        let weights = Aligned::zeroed(n_features * stride);
        Self { n_labels, stride, weights, freedoms: vec![0.0; n_features] }
    }

    pub fn row(&self, feature: usize) -> &[f32] {
        &self.weights[feature * self.stride..][..self.n_labels]
    }

    pub fn row_mut(&mut self, feature: usize) -> &mut [f32] {
        &mut self.weights[feature * self.stride..][..self.n_labels]
    }

    /// Readies training. The rows hold each feature's counts on entry, and zeros on return.
    ///
    /// A feature may move by how unevenly the labels use it, as in Wang and Manning's NBSVM. The
    /// freedoms are scaled to average one over all occurrences, so one rate suits any corpus.
    pub fn set_freedoms(&mut self) {
        let features = 0..self.freedoms.len();
        let mut sizes = vec![1.0_f64; self.n_labels];
        for feature in features.clone() {
            sizes.iter_mut().zip(self.row(feature)).for_each(|(size, &n)| *size += f64::from(n));
        }
        let total: f64 = sizes.iter().sum();
        let gains =
            Vec::from_iter(sizes.iter().map(|size| (total / size) as f32 / sizes.len() as f32));
        let mut weighted = 0.0;
        for feature in features {
            let (mut seen, mut sum, mut squares) = (0.0, 0.0, 0.0);
            for (count, gain) in self.row(feature).iter().zip(&gains).filter(|(n, _)| **n > 0.0) {
                let log = (1.0 + count * gain).ln();
                (seen, sum, squares) = (seen + count, sum + log, squares + log * log);
            }
            let deviation = (squares - sum * sum / gains.len() as f32).max(0.0).sqrt();
            weighted += f64::from(seen * deviation);
            self.freedoms[feature] = deviation;
            self.row_mut(feature).fill(0.0);
        }
        let factor = (total / weighted.max(1.0)) as f32;
        self.freedoms.iter_mut().for_each(|freedom| *freedom *= factor);
    }

    /// Takes one step for each example, at a rate that falls evenly from `from` to `to`.
    pub fn train(&mut self, examples: &[&Example], from: f32, to: f32) {
        match self.stride % WIDE {
            0 => descend::<WIDE>(self, examples, from, to),
            _ => descend::<NARROW>(self, examples, from, to),
        }
    }

    /// An example's score for each label.
    pub fn scores(&self, example: &Example) -> Vec<f32> {
        let mut scores = vec![0.0; self.stride];
        self.sum::<NARROW>(example, &mut scores);
        scores.truncate(self.n_labels);
        scores
    }

    #[inline(always)]
    fn sum<const N: usize>(&self, example: &Example, scores: &mut [f32]) {
        let vectors = self.weights.as_chunks::<N>().0;
        let (per_row, scale) = (self.stride / N, scale(example.n_features) as f32);
        for (at, scores) in scores.as_chunks_mut::<N>().0.iter_mut().enumerate() {
            let mut sums = [0.0; N];
            for &feature in &example.features {
                let weights = &vectors[feature as usize * per_row + at];
                sums = std::array::from_fn(|lane| sums[lane] + weights[lane]);
            }
            *scores = sums.map(|sum| sum * scale);
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn descend<const N: usize>(machine: &mut Machine, examples: &[&Example], from: f32, to: f32) {
    let (mut scores, per_row) = (vec![0.0; machine.stride], machine.stride / N);
    for (number, example) in examples.iter().enumerate() {
        machine.sum::<N>(example, &mut scores);
        // The gradient of the log loss is the probabilities, less one for the true label.
        let gradient = &mut scores[..machine.n_labels];
        let top = gradient.iter().copied().fold(f32::MIN, f32::max);
        gradient.iter_mut().for_each(|score| *score = (*score - top).max(-30.0).exp());
        let total: f32 = gradient.iter().sum();
        gradient[example.label] -= total;
        let rate = from + (to - from) * number as f32 / examples.len() as f32;
        let step = rate * scale(example.n_features) as f32 / total;

        let vectors = machine.weights.as_chunks_mut::<N>().0;
        let mut upcoming = examples.get(number + 1).into_iter().flat_map(|next| &next.features);
        for &feature in &example.features {
            // Fetching the next example's rows a few at a time hides them behind this one's.
            if let Some(&next) = upcoming.next().filter(|_| N == WIDE) {
                prefetch(&machine.freedoms, next as usize);
                (0..per_row).for_each(|at| prefetch(vectors, next as usize * per_row + at));
            }
            let step = step * machine.freedoms[feature as usize];
            let row = &mut vectors[feature as usize * per_row..][..per_row];
            for (weights, gradient) in row.iter_mut().zip(scores.as_chunks::<N>().0) {
                *weights = std::array::from_fn(|lane| weights[lane] - step * gradient[lane]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_agree_with_plain_descent() {
        for n_labels in [2, 7, 21] {
            let examples = Vec::from_iter((0..50_u32).map(|i| Example {
                features: vec![i % 3, 3 + i % 7],
                n_features: 4,
                label: i as usize * 5 % n_labels,
            }));
            let mut machine = Machine::new(10, n_labels);
            machine.freedoms.fill(1.0);
            machine.train(&Vec::from_iter(&examples), 0.5, 0.5);

            let mut plain = vec![vec![0.0_f32; n_labels]; 10];
            for Example { features, label, .. } in &examples {
                let score =
                    |c: usize| features.iter().map(|&f| plain[f as usize][c] / 2.0).sum::<f32>();
                let odds = Vec::from_iter((0..n_labels).map(|c| score(c).exp()));
                for (c, p) in odds.iter().map(|own| own / odds.iter().sum::<f32>()).enumerate() {
                    let gradient = p - f32::from(c == *label);
                    features.iter().for_each(|&f| plain[f as usize][c] -= 0.5 * gradient / 2.0);
                }
            }
            for (feature, plain) in plain.iter().enumerate() {
                assert!(machine.row(feature).iter().zip(plain).all(|(a, b)| (a - b).abs() < 1e-5));
            }
        }
    }
}
