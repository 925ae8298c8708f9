//! Multinomial logistic regression on single features, by stochastic gradient descent.

use std::borrow::Cow;

use multiversion::multiversion;

use crate::aligned::Aligned;
use crate::hints::prefetch;

/// A passage, as the numbers of those of its features that are weighed.
#[derive(Clone)]
pub(super) struct Example<'a> {
    pub features: Cow<'a, [u32]>,
    /// What each of them counts for: one over the root of how many it has in all.
    pub scale: f32,
    pub label: usize,
}

/// A weight for every feature and label.
pub(crate) struct Sgd {
    n_labels: usize,
    /// The length of a feature's row: a whole number of vectors.
    stride: usize,
    weights: Aligned<f32>,
    /// Each feature's share of the learning rate.
    rates: Vec<f32>,
    /// The labels' log priors among the examples, so that the weights need not learn them.
    offsets: Vec<f32>,
    /// What the true label's score is lowered by in training: the softmax-margin loss.
    margin: f32,
}

/// The vector widths for few labels and for many.
const NARROW: usize = 4;
const WIDE: usize = 16;
/// A smaller gradient is not worth a step.
const LEAST_GRADIENT: f32 = 0.003;
/// An example is mastered once the wrong labels have less probability than this.
const MASTERED: f32 = 0.03;

impl Sgd {
    pub fn stride(n_labels: usize) -> usize {
        n_labels.next_multiple_of(if n_labels <= 2 * NARROW { NARROW } else { WIDE })
    }

    pub fn new(rates: Vec<f32>, offsets: Vec<f32>, margin: f32) -> Self {
        let (n_labels, stride) = (offsets.len(), Self::stride(offsets.len()));
        Self {
            n_labels,
            stride,
            weights: Aligned::zeroed(rates.len() * stride),
            rates,
            offsets,
            margin,
        }
    }

    pub fn row(&self, feature: usize) -> &[f32] {
        &self.weights[feature * self.stride..][..self.n_labels]
    }

    /// Takes one step for each example, at a rate that falls evenly from `from` to `to`.
    ///
    /// A mastered example takes a double step and sits out the next pass, which `rests` remembers.
    pub(super) fn train(&mut self, examples: &[Example], rests: &mut [bool], from: f32, to: f32) {
        match self.stride % WIDE {
            0 => descend::<WIDE>(self, examples, rests, from, to),
            _ => descend::<NARROW>(self, examples, rests, from, to),
        }
    }

    /// Each label's summed weights for these features.
    pub fn sums(&self, features: &[u32]) -> Vec<f32> {
        let mut scores = vec![0.0; self.stride];
        match self.stride % WIDE {
            0 => sum::<WIDE>(self, features, &mut scores),
            _ => sum::<NARROW>(self, features, &mut scores),
        }
        scores.truncate(self.n_labels);
        scores
    }

    /// Subtracts `K` vectors of a gradient, each with its place in a row, from the rows of
    /// `features`. Fetching the rows of the `upcoming` ones meanwhile hides that wait.
    #[inline(always)]
    fn step<const N: usize, const K: usize>(
        &mut self,
        features: &[u32],
        step: f32,
        moves: [(usize, [f32; N]); K],
        upcoming: &mut std::slice::Iter<u32>,
    ) {
        let (vectors, rates) = (self.weights.as_chunks_mut::<N>().0, &self.rates[..]);
        let per_row = self.stride / N;
        for &feature in features {
            if N == WIDE
                && let Some(&next) = upcoming.next()
            {
                let first = next as usize * per_row;
                prefetch(rates, next as usize);
                // A loop of unknown length costs more than most rows do.
                [0, per_row - 1].into_iter().for_each(|at| prefetch(vectors, first + at));
                (2..per_row).for_each(|at| prefetch(vectors, first + at - 1));
            }
            let step = step * rates[feature as usize];
            for (at, gradient) in moves {
                let weights = &mut vectors[feature as usize * per_row + at];
                *weights = std::array::from_fn(|lane| weights[lane] - step * gradient[lane]);
            }
        }
    }
}

/// Sets `scores` to the sum of the rows of `features`.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn sum<const N: usize>(sgd: &Sgd, features: &[u32], scores: &mut [f32]) {
    let (vectors, per_row) = (sgd.weights.as_chunks::<N>().0, sgd.stride / N);
    let starts = |first: usize| features.iter().map(move |&row| row as usize * per_row + first);
    // Several vectors at a time, so that no sum waits for its own last addition.
    let (scores, mut first) = (scores.as_chunks_mut().0, 0);
    while first < per_row {
        first += match per_row - first {
            1 => add_up::<N, 1>(vectors, starts(first), &mut scores[first..]),
            2 => add_up::<N, 2>(vectors, starts(first), &mut scores[first..]),
            3 => add_up::<N, 3>(vectors, starts(first), &mut scores[first..]),
            4 => add_up::<N, 4>(vectors, starts(first), &mut scores[first..]),
            _ => add_up::<N, 5>(vectors, starts(first), &mut scores[first..]),
        };
    }
}

/// Sets the first `K` scores to the sums of the `K` vectors from each start on, and returns `K`.
#[inline(always)]
fn add_up<const N: usize, const K: usize>(
    vectors: &[[f32; N]],
    starts: impl Iterator<Item = usize>,
    scores: &mut [[f32; N]],
) -> usize {
    let mut sums = [[0.0; N]; K];
    for start in starts {
        for (sums, weights) in sums.iter_mut().zip(&vectors[start..start + K]) {
            *sums = std::array::from_fn(|lane| sums[lane] + weights[lane]);
        }
    }
    scores[..K].copy_from_slice(&sums);
    K
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn descend<const N: usize>(
    sgd: &mut Sgd,
    examples: &[Example],
    rests: &mut [bool],
    from: f32,
    to: f32,
) {
    let (mut scores, mut moves) = (vec![0.0; sgd.stride], Vec::new());
    for (number, example) in examples.iter().enumerate() {
        if std::mem::take(&mut rests[number]) {
            continue;
        }
        sum::<N>(sgd, &example.features, &mut scores);
        // The gradient of the log loss is the probabilities, less one for the true label.
        let gradient = &mut scores[..sgd.n_labels];
        gradient
            .iter_mut()
            .zip(&sgd.offsets)
            .for_each(|(sum, offset)| *sum = *sum * example.scale + offset);
        gradient[example.label] -= sgd.margin;
        let top = gradient.iter().copied().fold(f32::MIN, f32::max);
        for score in gradient.iter_mut() {
            *score = if *score < top - 12.0 { 0.0 } else { (*score - top).exp() };
        }
        let total: f32 = gradient.iter().sum();
        gradient[example.label] -= total;
        rests[number] = -gradient[example.label] < MASTERED * total;
        let rate = from + (to - from) * number as f32 / examples.len() as f32;
        let step = rate * example.scale / total * if rests[number] { 2.0 } else { 1.0 };

        // Among many labels, few are rivals, and only the vectors that hold them are moved.
        moves.clear();
        let vectors = scores.as_chunks::<N>().0.iter().copied().enumerate();
        moves.extend(
            vectors.filter(|(_, own)| own.iter().any(|lane| lane.abs() > LEAST_GRADIENT * total)),
        );
        let next = (number + 1..examples.len()).find(|&next| !rests[next]);
        let mut upcoming = next.map_or(&[][..], |next| &examples[next].features).iter();
        let (pairs, odd) = moves.as_chunks::<2>();
        for &pair in pairs {
            sgd.step(&example.features, step, pair, &mut upcoming);
        }
        if let &[last] = odd {
            sgd.step(&example.features, step, [last], &mut upcoming);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mastered_example_rests_for_one_pass() {
        let examples = [Example { features: vec![0].into(), scale: 1.0, label: 0 }];
        let (mut sgd, mut rests) = (Sgd::new(vec![1.0], vec![4.0, 0.0], 0.0), [false]);
        let mut pass = || {
            sgd.train(&examples, &mut rests, 0.1, 0.1);
            sgd.row(0)[0]
        };
        let [first, second, third] = [pass(), pass(), pass()];
        assert!(first > 0.0 && second == first && third > second);
    }

    #[test]
    fn vectors_agree_with_plain_descent() {
        for n_labels in [2, 7, 21] {
            let examples = Vec::from_iter((0..50_u32).map(|i| Example {
                features: vec![i % 3, 3 + i % 7].into(),
                scale: 0.5,
                label: i as usize * 5 % n_labels,
            }));
            let mut sgd = Sgd::new(vec![1.0; 10], vec![0.0; n_labels], 1.0);
            sgd.train(&examples, &mut [false; 50], 0.5, 0.5);

            let mut plain = vec![vec![0.0_f32; n_labels]; 10];
            for Example { features, label, .. } in &examples {
                let score =
                    |c: usize| features.iter().map(|&f| plain[f as usize][c] / 2.0).sum::<f32>();
                let odds = Vec::from_iter(
                    (0..n_labels).map(|c| (score(c) - f32::from(c == *label)).exp()),
                );
                for (c, p) in odds.iter().map(|own| own / odds.iter().sum::<f32>()).enumerate() {
                    let gradient = p - f32::from(c == *label);
                    features.iter().for_each(|&f| plain[f as usize][c] -= 0.5 * gradient / 2.0);
                }
            }
            for (feature, plain) in plain.iter().enumerate() {
                assert!(sgd.row(feature).iter().zip(plain).all(|(a, b)| (a - b).abs() < 1e-5));
            }
        }
    }
}
