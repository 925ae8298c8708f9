//! What a text's length makes of its summed weights: how sure to be, and how typical it is.

use super::sums::Sums;
use crate::format::v3::{Knot, LEVELS, Traits};

/// Knots, joined by straight lines over the logarithm of the number of features.
pub(crate) struct Curve {
    knots: Vec<Knot>,
    /// The scales of short texts, which would feel the cost of a logarithm.
    short: Vec<Scale>,
}

/// The values of a [`Knot`] that make scores, at one length.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    pub usual: f64,
    pub spread: f64,
    pub saturation: f64,
}

impl Scale {
    /// What a text's summed weights are multiplied by. One odd feature can spread the sums far
    /// apart, so a wide spread is believed less than in proportion.
    #[inline]
    pub fn of(self, sums: &Sums) -> f64 {
        self.usual * (1.0 + self.saturation) / (1.0 + self.saturation * sums.spread() / self.spread)
    }
}

impl Curve {
    pub fn new(knots: &[Knot]) -> Self {
        let mut curve = Self { knots: knots.to_vec(), short: Vec::new() };
        curve.short = (0..1024).map(|n| curve.scale(n)).collect();
        curve
    }

    /// What the summed weights of so many features are multiplied by. Before the first knot it is
    /// constant. Past the last, more text gives a steadier verdict but no surer one.
    #[inline]
    pub fn scale(&self, n_features: usize) -> Scale {
        self.short.get(n_features).copied().unwrap_or_else(|| {
            let last = self.knots[self.knots.len() - 1].n_features;
            let at = self.at(n_features);
            let usual = at(&|knot| knot.scale.ln()).exp() * (last / n_features as f64).min(1.0);
            Scale {
                usual,
                spread: at(&|knot| knot.spread.ln()).exp(),
                saturation: at(&|knot| knot.saturation),
            }
        })
    }

    /// The share of held-out texts of like length that were stranger than this one.
    pub fn typicality(&self, sums: &Sums, offset: Traits) -> f64 {
        let at = self.at(sums.n_features);
        let both = |of: fn(&Knot) -> Traits| Traits {
            familiarity: at(&|knot| of(knot).familiarity),
            lead: at(&|knot| of(knot).lead),
            strength: at(&|knot| of(knot).strength),
        };
        let own = strangeness(sums, offset, both(|knot| knot.mean), both(|knot| knot.deviation));
        let marks: [f64; LEVELS.len()] = std::array::from_fn(|i| at(&|knot| knot.strangeness[i]));
        match marks.iter().position(|&mark| own <= mark) {
            Some(0) => 1.0,
            Some(i) => {
                let along = (own - marks[i - 1]) / (marks[i] - marks[i - 1]);
                LEVELS[i - 1] * (LEVELS[i] / LEVELS[i - 1]).powf(along)
            }
            None => LEVELS[LEVELS.len() - 1] * (marks[LEVELS.len() - 1] - own).exp(),
        }
    }

    /// Reads any value of the knots at this number of features.
    fn at(&self, n_features: usize) -> impl Fn(&dyn Fn(&Knot) -> f64) -> f64 {
        between(&self.knots, |knot| knot.n_features, n_features)
    }
}

/// Reads any value between two points, on a straight line over the logarithm of their `length`.
pub(super) fn between<T>(
    points: &[T],
    length: fn(&T) -> f64,
    n_features: usize,
) -> impl Fn(&dyn Fn(&T) -> f64) -> f64 {
    let n = n_features as f64;
    let after = points.partition_point(|point| length(point) <= n);
    let (a, b) = (&points[after.saturating_sub(1)], &points[after.min(points.len() - 1)]);
    let span = (length(b) / length(a)).ln();
    let along = if span > 0.0 { (n / length(a)).ln() / span } else { 0.0 };
    move |value| value(a) + along * (value(b) - value(a))
}

/// Strength starts to count at this many features, and counts half at twice as many.
const FEATURES_FOR_STRENGTH: f64 = 500.0;

/// Fisher's combination of the traits, −Σ ln Φ(z), with the logistic curve for Φ. Any can make
/// a stranger alone, and being far above the mean in one does not excuse the others.
pub(crate) fn strangeness(sums: &Sums, offset: Traits, mean: Traits, deviation: Traits) -> f64 {
    let traits = sums.traits();
    let surprise = |of: fn(Traits) -> f64| {
        let x = -1.7 * (of(traits) - of(offset) - of(mean)) / of(deviation);
        x.max(0.0) + (-x.abs()).exp().ln_1p()
    };
    // In a line or two, strength is mostly chance.
    let counts = (1.0 - FEATURES_FOR_STRENGTH / sums.n_features as f64).max(0.0);
    let weakness =
        if deviation.strength > 0.0 { counts * surprise(|traits| traits.strength) } else { 0.0 };
    // Among many labels a stranger rarely leads by much, so the lead can be relied on.
    let few = 2.0 / sums.weights.len() as f64;
    few.max(0.15) * surprise(|traits| traits.familiarity)
        + few * weakness
        + surprise(|traits| traits.lead)
}
