//! How likely each label is before a text is read. The prior counts works, so that no author wins
//! by having written more words.

use super::Job;
use crate::settings::Priors;

pub(super) fn of_works(job: &Job) -> Vec<f64> {
    job.settings.priors.shares(job.n_works.iter().copied())
}

/// What a single row adds to the log priors. Its prior still depends on the labels' works alone,
/// but how much their number says of one row is measured: nothing, where those with more works only
/// have shorter ones, as quatrains are beside epics.
///
/// ```text
/// prior ∝ works ^ τ,   τ = the slope of ln rows on ln works, kept between 0 and 2
/// ```
pub(super) fn text_biases(job: &Job) -> Vec<f64> {
    let works = centred_logs(job.n_works.iter().copied());
    let rows = centred_logs(job.labels.iter().map(|label| label.rows as f64));
    let with_works = |logs: &[f64]| logs.iter().zip(&works).map(|(a, b)| a * b).sum::<f64>();
    let slope = with_works(&rows) / with_works(&works).max(f64::MIN_POSITIVE);
    let trust = if job.settings.priors == Priors::Fitted { job.plan.many_small_works } else { 0.0 };
    works.iter().map(|log| trust * (slope.clamp(0.0, 2.0) - 1.0) * log).collect()
}

fn centred_logs(counts: impl Iterator<Item = f64>) -> Vec<f64> {
    let logs = Vec::from_iter(counts.map(f64::ln));
    let mean = logs.iter().sum::<f64>() / logs.len() as f64;
    logs.iter().map(|log| log - mean).collect()
}
