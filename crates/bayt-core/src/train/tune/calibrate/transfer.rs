//! From what the folds saw to what the finished model will meet.
//!
//! No score of the model is changed here. The probes are moved, so that the model is calibrated on
//! texts like those it will be asked about.

use super::labels::Labels;
use super::probes::{Kind, Probe};
use crate::predict::Sums;

/// The share of a known work's lead that new works by its author keep, from the least to the most.
/// One work cannot show this, so it was measured on novels by 25 English authors.
const KEPT: [f64; 13] = [0.1, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 1.0, 1.1];

/// The probes of an untested label come from a work that the model partly knows, so they lose some
/// of their lead and as much of their familiarity. The others gain the lead that the finished model
/// will have from the works that their fold lacked.
pub(super) fn to_finished_model(labels: &Labels, probes: &mut [Probe], growth: f64) {
    let (leads, mut kept) = (leads(probes, labels.n_works.len()), KEPT.into_iter().cycle());
    for Probe { sums, label, kind, .. } in probes {
        let gained = if !labels.untested[*label] {
            let n_parts = labels.n_works[*label].min(labels.n_parts as f64).max(2.0);
            growth * (n_parts / (n_parts - 1.0)).log2()
        } else if let Kind::Row { .. } = kind {
            0.0
        } else {
            let lost = 1.0 - kept.next().unwrap_or(1.0);
            scale_unknown(sums, 1.0 + lost.max(0.0));
            -lost
        };
        sums.weights[*label] += gained * leads[*label] * sums.n_features as f64;
    }
}

/// The share by which the lead grows, from a learner of half of some works to one of them all.
pub(crate) fn growth(of_half: &[Probe], of_all: &[Probe], n_labels: usize) -> f64 {
    let [half, all] = [of_half, of_all].map(|probes| leads(probes, n_labels).iter().sum::<f64>());
    (all / half.max(1e-9) - 1.0).clamp(0.0, 1.0)
}

/// Each label's usual lead over the mean of the others, for one feature of its own passages.
fn leads(probes: &[Probe], n_labels: usize) -> Vec<f64> {
    let (mut leads, mut sizes) = (vec![0.0; n_labels], vec![1.0; n_labels]);
    for Probe { sums, label, .. } in probes.iter().filter(|probe| probe.kind == Kind::Whole) {
        let (own, all) = (sums.weights[*label], sums.weights.iter().sum::<f64>());
        leads[*label] += own - (all - own) / (n_labels - 1) as f64;
        sizes[*label] += sums.n_features as f64;
    }
    leads.iter().zip(&sizes).map(|(lead, size)| (lead / size).max(0.0)).collect()
}

/// Multiplies how many of a text's features are unknown.
pub(crate) fn scale_unknown(sums: &mut Sums, factor: f64) {
    let unknown = (sums.n_features.saturating_sub(sums.known) as f64 * factor).round() as usize;
    sums.known = sums.n_features.saturating_sub(unknown).max(sums.known.div_ceil(2));
}
