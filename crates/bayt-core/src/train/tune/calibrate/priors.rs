//! How likely each label is before a text is read. The prior counts works, so that no author wins
//! by having written more words.

use super::labels::Labels;
use crate::settings::Priors;

/// For a new text, each of a label's works counts in its prior at most so many times, on average.
const MOST_COPIES: f64 = 10.0;

/// `(none)` is as likely as an average candidate.
pub(super) fn of_works(labels: &Labels) -> Vec<f64> {
    let mean = labels.n_given.iter().sum::<f64>() / labels.n_given.len() as f64;
    let sizes = labels.with_none(labels.n_given.iter().copied(), mean);
    labels.priors.shares(labels.shown.iter().map(|label| &*label.name).zip(sizes))
}

/// What a single row adds to the log priors. Its prior still depends on the labels' works alone,
/// but how much their number says of one row is measured: nothing, where those with more works only
/// have shorter ones, as quatrains are beside epics.
///
/// ```text
/// prior ∝ works ^ τ,   τ = the slope of ln rows on ln works, kept between 0 and 2
/// ```
///
/// And a label that is one canned text, given many times, is not likely to have written a new one.
pub(super) fn text_biases(labels: &Labels) -> Vec<f64> {
    let works = centred_logs(labels.n_given.iter().copied());
    let rows = centred_logs(labels.n_rows.iter().copied());
    let with_works = |logs: &[f64]| logs.iter().zip(&works).map(|(a, b)| a * b).sum::<f64>();
    let slope = with_works(&rows) / with_works(&works).max(f64::MIN_POSITIVE);
    let is_fitted = match labels.priors {
        Priors::Given(shares) => shares.keys().all(|name| name == crate::NONE),
        other => *other == Priors::Fitted,
    };
    let bias = |((log, given), distinct): ((&f64, &f64), &f64)| {
        let of_length = labels.many_small_works * (slope.clamp(0.0, 2.0) - 1.0) * log;
        let of_copies = (MOST_COPIES * distinct / given).min(1.0).ln();
        if is_fitted { of_length + of_copies } else { 0.0 }
    };
    labels.with_none(works.iter().zip(&labels.n_given).zip(labels.n_works).map(bias), 0.0)
}

fn centred_logs(counts: impl Iterator<Item = f64>) -> Vec<f64> {
    let logs = Vec::from_iter(counts.map(f64::ln));
    let mean = logs.iter().sum::<f64>() / logs.len() as f64;
    logs.iter().map(|log| log - mean).collect()
}
