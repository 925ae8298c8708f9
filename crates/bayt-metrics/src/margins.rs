//! The margins and diagonal of a confusion matrix, from which most figures follow.

use crate::stats::{mean, share};

/// One classifier's counts for each label code.
#[derive(Debug, Clone, Default)]
pub(crate) struct Margins(Vec<Counts>);

/// How often one label was true, was predicted, and was both.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Counts {
    pub support: u64,
    pub predicted: u64,
    pub correct: u64,
}

impl Margins {
    /// Counts `rows` alike rows. A prediction of `None` is an abstention: a miss for the true
    /// label and a false alarm for no other.
    pub fn add(&mut self, actual: u32, predicted: Option<u32>, rows: u64) {
        self.counts(actual).support += rows;
        if let Some(predicted) = predicted {
            let counts = self.counts(predicted);
            counts.predicted += rows;
            counts.correct += rows * u64::from(actual == predicted);
        }
    }

    fn counts(&mut self, code: u32) -> &mut Counts {
        let code = code as usize;
        if code >= self.0.len() {
            self.0.resize(code + 1, Counts::default());
        }
        &mut self.0[code]
    }

    /// The labels that were ever true or predicted.
    pub fn seen(&self) -> impl Iterator<Item = (u32, &Counts)> {
        (0..).zip(&self.0).filter(|(_, counts)| counts.support + counts.predicted > 0)
    }

    pub fn total(&self) -> Counts {
        self.0.iter().fold(Counts::default(), |sum, counts| Counts {
            support: sum.support + counts.support,
            predicted: sum.predicted + counts.predicted,
            correct: sum.correct + counts.correct,
        })
    }

    pub fn macro_mean(&self, figure: fn(&Counts) -> f64) -> f64 {
        mean(self.seen().map(|(_, counts)| figure(counts))).unwrap_or(0.0)
    }

    pub fn weighted_mean(&self, figure: fn(&Counts) -> f64) -> f64 {
        let sum: f64 = self.0.iter().map(|counts| figure(counts) * counts.support as f64).sum();
        sum / self.total().support.max(1) as f64
    }

    pub fn balanced_accuracy(&self) -> f64 {
        mean(self.0.iter().filter_map(|counts| share(counts.correct, counts.support)))
            .unwrap_or(0.0)
    }

    pub fn matthews(&self) -> f64 {
        let rows = self.total().support;
        let actual = self.beyond_chance(rows, |c| (c.support, c.support));
        let predicted = self.beyond_chance(rows, |c| (c.predicted, c.predicted));
        let spread = (actual * predicted).sqrt();
        if spread == 0.0 { 0.0 } else { self.covariance() / spread }
    }

    pub fn kappa(&self) -> Option<f64> {
        let room = self.beyond_chance(self.total().support, |c| (c.support, c.predicted));
        (room > 0.0).then(|| self.covariance() / room)
    }

    fn covariance(&self) -> f64 {
        self.beyond_chance(self.total().correct, |c| (c.support, c.predicted))
    }

    /// How far `matches` exceeds the matches that two independent margins would give, times the
    /// number of rows. It is worked in integers because the two terms nearly cancel.
    fn beyond_chance(&self, matches: u64, margins: fn(&Counts) -> (u64, u64)) -> f64 {
        let product = |(a, b): (u64, u64)| i128::from(a) * i128::from(b);
        let chance: i128 = self.0.iter().map(margins).map(product).sum();
        (product((matches, self.total().support)) - chance) as f64
    }
}

impl Counts {
    pub fn precision(&self) -> f64 {
        share(self.correct, self.predicted).unwrap_or(0.0)
    }

    pub fn recall(&self) -> f64 {
        share(self.correct, self.support).unwrap_or(0.0)
    }

    pub fn f1(&self) -> f64 {
        share(2 * self.correct, self.support + self.predicted).unwrap_or(0.0)
    }
}
