//! What training tells its user.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::Job;
use super::plan::WORKS_FOR_A_PROMISE;
use super::prepare::Preparation;
use super::priors;
use super::probes::{Kind, Probe};
use super::stack::Stack;
use super::transfer::Leads;
use super::works::Work;
use crate::predict::{CHOICES, Sums, best};

/// An untested label's new works may keep less of its lead than calibration expects, and a promise
/// should err low.
const CAUTION: f64 = 0.25;

/// The held-out accuracy on texts about as long as the rows, less its standard error. Lone rows may
/// share sources that no group names, so theirs is taken to be twice what it seems.
pub(super) fn expected_accuracy(job: &Job, probes: &[Probe], leads: &Leads) -> Option<f64> {
    let n_rows: u64 = job.labels.iter().map(|label| label.rows).sum();
    let per_row = job.sample.passages.len() / n_rows as usize;
    let length = |probe: &Probe| match probe.kind {
        Kind::Whole => Some(1),
        Kind::Joined(length) if length <= per_row => Some(length),
        _ => None,
    };
    let mut longest = HashMap::new();
    probes.iter().for_each(|probe| {
        let own = longest.entry(probe.work).or_insert(None);
        *own = length(probe).max(*own);
    });

    let biased = priors::of_works(job).into_iter().zip(priors::text_biases(job));
    let bases = Vec::from_iter(biased.map(|(prior, bias)| prior.ln() + bias));
    // Each work's probes, and how many of them are right.
    let mut works = BTreeMap::<u64, (f64, f64)>::new();
    for probe in probes
        .iter()
        .filter(|probe| length(probe).is_some() && length(probe) == longest[&probe.work])
    {
        let mut probe = probe.clone();
        if job.is_untested(probe.label) {
            leads.shift(&mut probe, -CAUTION);
        }
        let Sums { weights, n_features, known } = &probe.sums;
        let scale = if *known == 0 { 0.0 } else { (*n_features as f64).sqrt().recip() };
        let scores =
            Vec::from_iter(weights.iter().zip(&bases).map(|(sum, base)| base + scale * sum));
        let (all, right) = works.entry(probe.work).or_default();
        (*all, *right) = (*all + 1.0, *right + f64::from(best(&scores) == probe.label));
    }
    let all: f64 = works.values().map(|(all, _)| all).sum();
    // Two made-up works, one right and one wrong, keep a perfect score from promising perfection.
    let each = all / works.len() as f64;
    works.extend([(0, (each, each)), (1, (each, 0.0))]);
    let (all, right) =
        works.values().fold((0.0, 0.0), |sums, own| (sums.0 + own.0, sums.1 + own.1));
    let accuracy = right / all;
    let error =
        works.values().map(|(all, right)| (right - accuracy * all).powi(2)).sum::<f64>().sqrt()
            / all;
    let error = if job.plan.lone_rows { 2.0 * error } else { error };
    // A label with a single passage gives no probe, and is not counted on.
    let mut tested = vec![false; job.labels.len()];
    probes.iter().for_each(|probe| tested[probe.label] = true);
    let lone = job.untested.iter().filter(|&&label| !tested[label]).count() as f64;
    let share = 1.0 - lone / job.n_works.iter().sum::<f64>();
    (works.len() >= 2 + WORKS_FOR_A_PROMISE).then(|| (share * (accuracy - error)).max(0.0))
}

/// The plan, as names and values.
pub(super) fn choices(
    job: &Job,
    works: &[Work],
    prepared: &Preparation,
    stack: &Stack,
) -> Vec<(String, String)> {
    let (plan, n_given) = (&job.plan, job.sample.passages.len());
    let n_passages: usize = works.iter().map(|work| work.passages.len()).sum();
    let values = [
        Some(match n_passages < n_given {
            true => {
                format!("{n_passages} of {n_given}, at most {} from one work", plan.work_passages)
            }
            false => n_passages.to_string(),
        }),
        Some(match prepared.groups_dissolved {
            true => format!(
                "{}; the groups were ignored, as rows in one are no more alike than others",
                works.len()
            ),
            false => works.len().to_string(),
        }),
        Some(format!("{} of {} parts, in turn", plan.n_folds, plan.n_parts)),
        (plan.min_count > 1)
            .then(|| format!("dropped if seen fewer than {} times", plan.min_count)),
        Some(match plan.regression.passes {
            passes if passes > 0.0 && stack.weights.regression > 0.0 => format!("{passes} passes"),
            _ => "not used".to_owned(),
        }),
        (prepared.n_shared > 0).then(|| format!("{} left out", prepared.n_shared)),
    ];
    CHOICES
        .into_iter()
        .zip(values)
        .filter_map(|(name, value)| Some((name.to_owned(), value?)))
        .collect()
}
