//! What is left of a text once its features have been looked up.

use super::softmax::{above_mean, highest};
use crate::format::table::Sizes;
use crate::format::v3::Traits;

/// A text's or a pool's weights, summed for each label, and how many features they came from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sums {
    pub weights: Vec<f64>,
    pub sizes: Sizes,
    pub n_features: usize,
    pub known: usize,
    /// How many texts or lines with a known feature they came from.
    pub n_texts: usize,
}

/// The best label's lead is over the mean of this many after it.
const RIVALS: usize = 8;

impl Sums {
    pub fn add(&mut self, other: &Self) {
        self.weights.resize(other.weights.len(), 0.0);
        self.weights.iter_mut().zip(&other.weights).for_each(|(sum, more)| *sum += more);
        self.sizes = self.sizes + other.sizes;
        self.n_features += other.n_features;
        self.known += other.known;
        self.n_texts += other.n_texts;
    }

    /// How far the best label is above the mean label, for each feature.
    #[inline]
    pub fn spread(&self) -> f64 {
        above_mean(&self.weights).max(0.0) / self.n_features.max(1) as f64
    }

    pub fn known_share(&self) -> f64 {
        (self.known as f64 / self.n_features.max(1) as f64).min(1.0)
    }

    pub fn traits(&self) -> Traits {
        let n = self.n_features.max(1) as f64;
        let mut ranked = self.weights.clone();
        let n_rivals = RIVALS.min(ranked.len() - 1);
        ranked.select_nth_unstable_by(n_rivals, |a, b| b.total_cmp(a));
        let top = highest(&self.weights);
        let rivals = (ranked[..=n_rivals].iter().sum::<f64>() - top) / n_rivals as f64;
        // The arcsine gives a share the same variance wherever it lies.
        let familiarity = self.known_share().sqrt().asin();
        let strength = (self.sizes.squares.max(1e-12) / self.sizes.n_rows.max(1) as f64).ln() / 2.0;
        Traits { familiarity, lead: (top - rivals) / n, strength }
    }
}
