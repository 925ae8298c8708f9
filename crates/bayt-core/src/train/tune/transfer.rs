//! From what the folds saw to what the finished model will meet.
//!
//! A fold's model has learned less than the finished one, and the probes of a label with one work
//! come from a work that it partly knows. Neither gap can be measured from the rows, so the probes
//! are moved by fixed shares of their label's usual lead. The shares were set on novels by 25
//! English authors.

use super::Job;
use super::probes::{Kind, Probe};
use crate::predict::Sums;

/// The share of a known work's lead that new works by its author keep, from the least to the most.
const KEPT: [f64; 13] = [0.1, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 1.0, 1.1];
/// What a second work adds to a label's lead. The n-th adds this over n − 1.
const GROWTH: f64 = 0.35;
/// What a label with one work is given back. One with n gets this over n.
const ALLOWANCE: f64 = 0.15;
/// How much more of a new work is unknown, for each share of the lead that it loses.
const MORE_UNKNOWN: f64 = 1.7;

/// Each label's usual lead over the mean of the others, for one feature of its own passages.
pub(super) struct Leads {
    by_label: Vec<f64>,
    /// Of the labels that have probes, which among thousands are few.
    median: f64,
}

impl Leads {
    pub fn new(probes: &[Probe], n_labels: usize) -> Self {
        let (mut leads, mut sizes) = (vec![0.0; n_labels], vec![1.0; n_labels]);
        for Probe { sums, label, .. } in probes.iter().filter(|probe| probe.kind == Kind::Whole) {
            let (own, all) = (sums.weights[*label], sums.weights.iter().sum::<f64>());
            leads[*label] += own - (all - own) / (n_labels - 1) as f64;
            sizes[*label] += sums.n_features as f64;
        }
        let by_label =
            Vec::from_iter(leads.iter().zip(&sizes).map(|(lead, size)| (lead / size).max(0.0)));
        let probed = by_label.iter().zip(&sizes).filter(|&(_, &size)| size > 1.0);
        let mut probed = Vec::from_iter(probed.map(|(&lead, _)| lead));
        probed.sort_by(f64::total_cmp);
        let median = probed.get(probed.len().saturating_sub(1) / 2).copied().unwrap_or(0.0);
        Self { by_label, median }
    }

    /// Adds this share of its label's usual lead to a probe.
    pub fn shift(&self, probe: &mut Probe, share: f64) {
        probe.sums.weights[probe.label] +=
            share * self.by_label[probe.label] * probe.sums.n_features as f64;
    }

    /// Makes the probes of untested labels look like new works.
    pub fn to_new_works(&self, job: &Job, probes: &mut [Probe]) {
        let untested = probes.iter_mut().filter(|probe| job.is_untested(probe.label));
        for (probe, kept) in untested.zip(KEPT.into_iter().cycle()) {
            self.shift(probe, kept - 1.0);
            scale_unknown(&mut probe.sums, 1.0 + MORE_UNKNOWN * (1.0 - kept).max(0.0));
        }
    }

    /// Gives the probes of the other labels the lead that their held-out work will add.
    pub fn to_all_works(&self, job: &Job, probes: &mut [Probe]) {
        // Lone rows have near twins among the others, which flatter the folds by about as much as
        // the folds' smaller size costs them.
        let n_parts = if job.plan.lone_rows { f64::INFINITY } else { job.plan.n_parts as f64 };
        for probe in probes.iter_mut().filter(|probe| !job.is_untested(probe.label)) {
            let more = 1.0 / (job.n_works[probe.label].min(n_parts) - 1.0).max(1.0);
            probe.sums.weights[probe.label] +=
                more * GROWTH * self.median * probe.sums.n_features as f64;
        }
    }

    /// A bias for each label and known feature. A label with few works has learned their accidents
    /// along with its habits, and would lose its new works to those that have more.
    pub fn allowances(&self, job: &Job) -> impl Iterator<Item = f64> {
        let lead = self.median;
        job.n_works.iter().map(move |n_works| ALLOWANCE * lead / n_works)
    }
}

/// Multiplies how many of a text's features are unknown.
pub(super) fn scale_unknown(sums: &mut Sums, factor: f64) {
    let unknown = (sums.n_features.saturating_sub(sums.known) as f64 * factor).round() as usize;
    sums.known = sums.n_features.saturating_sub(unknown).max(sums.known.div_ceil(2));
}
