//! A model's answer.

use std::borrow::Cow;

use super::curve::Sums;
use super::scorer::Scaling;
use super::{Model, softmax};

/// A model's answer for one text, or for a [`Pool`](crate::Pool) of them.
///
/// Lists are in the order of [`Model::labels`].
#[derive(Clone)]
pub struct Prediction<'m> {
    pub(super) model: &'m Model,
    pub(super) answer: Cow<'m, Answer>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Answer {
    pub scores: Vec<f64>,
    pub sums: Sums,
    pub pooled: bool,
    /// What the scores were multiplied by last of all.
    pub damping: f64,
}

impl Answer {
    /// Sets the scores from the sums.
    #[inline(always)]
    pub fn score(&mut self, scaling: &Scaling, base: &[f64], scale: f64) {
        self.scores.clear();
        self.scores
            .extend(base.iter().zip(&self.sums.weights).map(|(base, sum)| base + scale * sum));
        self.damping = match scaling {
            Scaling::Fitted(fitted) if self.sums.known > 0 => fitted.damping(&self.scores),
            _ => 1.0,
        };
        if self.damping < 1.0 {
            self.scores.iter_mut().for_each(|score| *score *= self.damping);
        }
    }
}

impl<'m> Prediction<'m> {
    /// The most probable label. A tie goes to the first in sorted order.
    pub fn label(&self) -> &'m str {
        &self.model.file.header.labels[self.label_index()].name
    }

    /// The place of [`label`](Self::label) among the model's labels.
    pub fn label_index(&self) -> usize {
        best(&self.answer.scores)
    }

    /// The probability of [`label`](Self::label).
    pub fn probability(&self) -> f64 {
        1.0 / softmax::total_odds(self.scores(), None)
    }

    /// The probability of each label. They add up to 1.
    pub fn probabilities(&self) -> Vec<f64> {
        softmax::probabilities(self.scores())
    }

    /// The `k` most probable labels with their probabilities, best first.
    pub fn top(&self, k: usize) -> Vec<(&'m str, f64)> {
        let probabilities = self.probabilities();
        let named =
            |index: usize| (&*self.model.file.header.labels[index].name, probabilities[index]);
        self.ranking(k).into_iter().map(named).collect()
    }

    /// The places of the `k` most probable labels, best first.
    pub fn ranking(&self, k: usize) -> Vec<usize> {
        let better = |a: &usize, b: &usize| {
            self.answer.scores[*b].total_cmp(&self.answer.scores[*a]).then(a.cmp(b))
        };
        let mut order: Vec<usize> = (0..self.answer.scores.len()).collect();
        if k < order.len() {
            order.select_nth_unstable_by(k, better);
            order.truncate(k);
        }
        order.sort_unstable_by(better);
        order
    }

    /// Each label's score, a natural logarithm whose softmax is the probabilities.
    ///
    /// For multinomial and Bernoulli `classic` models it is ln P(label, text), and −∞ where
    /// α = 0 makes a label impossible.
    pub fn scores(&self) -> &[f64] {
        &self.answer.scores
    }

    /// How typical the text is of the label that it got, from 0 to 1: the share of held-out texts
    /// of like length that looked stranger. So one true text in twenty falls below 0.05, and most
    /// texts by someone else. `None` unless the model [measures it](Model::measures_typicality).
    pub fn typicality(&self) -> Option<f64> {
        let Scaling::Fitted(fitted) = &self.model.scorer().scaling else { return None };
        Some(fitted.typicality(&self.answer.sums, self.answer.pooled))
    }

    /// How many of the text's features the model knows.
    pub fn known_features(&self) -> usize {
        self.answer.sums.known
    }

    /// Whether the model knew nothing in the text, so that the answer is only the prior. (The
    /// Bernoulli variant still counts the absence of all that it knows.)
    pub fn is_prior(&self) -> bool {
        self.answer.sums.known == 0
    }
}

impl std::fmt::Debug for Prediction<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Prediction")
            .field("label", &self.label())
            .field("probability", &self.probability())
            .field("known_features", &self.answer.sums.known)
            .finish()
    }
}

/// The place of the first of the highest scores.
#[inline]
pub(crate) fn best(scores: &[f64]) -> usize {
    if let [first, second] = scores {
        return usize::from(second > first);
    }
    let top = highest(scores);
    scores.iter().position(|&score| score == top).unwrap_or(0)
}

#[inline(always)]
pub(super) fn highest(scores: &[f64]) -> f64 {
    in_lanes(scores, f64::NEG_INFINITY, |a, b| if b > a { b } else { a })
}

/// Folds in eight lanes, which do not wait for one another as a single one would for itself.
#[inline(always)]
pub(super) fn in_lanes(values: &[f64], neutral: f64, join: impl Fn(f64, f64) -> f64) -> f64 {
    let (blocks, rest) = values.as_chunks::<8>();
    let lanes = blocks.iter().fold([neutral; 8], |lanes, block| {
        std::array::from_fn(|lane| join(lanes[lane], block[lane]))
    });
    lanes.iter().chain(rest).copied().fold(neutral, join)
}

/// Each label's odds against the best. Subtracting the best first keeps long texts from
/// underflowing, and the test for equality makes labels that are all impossible a tie.
pub(crate) fn odds(scores: &[f64]) -> impl Iterator<Item = f64> {
    let top = highest(scores);
    scores.iter().map(move |&score| if score == top { 1.0 } else { (score - top).exp() })
}
