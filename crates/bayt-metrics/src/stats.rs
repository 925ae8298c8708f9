//! Intervals and tests on counts.

/// The 97.5th percentile of the standard normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// A 95% confidence interval.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// Wilson's score interval, which stays sensible for few rows and for shares near 0 or 1.
    pub(crate) fn of_share(hits: u64, rows: u64) -> Self {
        let (k, n) = (hits as f64, rows as f64);
        let centre = (k + Z * Z / 2.0) / (n + Z * Z);
        let reach = Z * (k * (n - k) / n + Z * Z / 4.0).sqrt() / (n + Z * Z);
        Self {
            low: if hits == 0 { 0.0 } else { centre - reach },
            high: if hits == rows { 1.0 } else { centre + reach },
        }
    }

    /// Bonett and Price's interval for the difference of two accuracies on the same rows.
    pub(crate) fn of_difference(only_a: u64, only_b: u64, rows: u64) -> Self {
        let n = rows as f64 + 2.0;
        let (a, b) = ((only_a + 1) as f64 / n, (only_b + 1) as f64 / n);
        let reach = Z * ((a + b - (a - b).powi(2)) / n).sqrt();
        Self { low: (a - b - reach).max(-1.0), high: (a - b + reach).min(1.0) }
    }
}

/// `part` as a fraction of `whole`, or `None` if `whole` is 0.
pub fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// The two-sided p-value of McNemar's exact test.
///
/// `only_a` and `only_b` count the rows that just one of two classifiers got right. The result
/// is the chance of a split at least this uneven if the two were equally good.
///
/// ```
/// assert!((bayt_metrics::mcnemar(5, 0) - 0.0625).abs() < 1e-12);
/// assert_eq!(bayt_metrics::mcnemar(7, 7), 1.0);
/// ```
pub fn mcnemar(only_a: u64, only_b: u64) -> f64 {
    if only_a.abs_diff(only_b) <= 1 {
        return 1.0;
    }
    // Binomial terms relative to the middle one: factorials overflow, and their logarithms
    // lose digits at millions of rows.
    let (n, fewer) = (only_a + only_b, only_a.min(only_b));
    let (mut term, mut lower_half, mut tail) = (1.0, 0.0, 0.0);
    for k in (0..=n / 2).rev() {
        lower_half += term;
        if k <= fewer {
            tail += term;
        }
        term *= k as f64 / (n - k + 1) as f64;
        if term < f64::MIN_POSITIVE {
            break;
        }
    }
    let shared_middle = if n.is_multiple_of(2) { 0.5 } else { 0.0 };
    tail / (lower_half - shared_middle)
}

/// The arithmetic mean, or `None` if there are no values.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, n), x| (sum + x, n + 1.0));
    (count > 0.0).then(|| sum / count)
}
