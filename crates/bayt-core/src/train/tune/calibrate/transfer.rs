//! From what the folds saw to what the finished model will meet.
//!
//! No score of the model is changed here. The probes are moved, so that the model is calibrated on
//! texts like those it will be asked about.

use super::labels::Labels;
use super::probes::{Kind, Probe};
use crate::predict::Sums;

/// The share of a known work's lead that new works by its author keep, from the least to the most.
/// One work cannot show this, so it was measured on novels by 25 English authors.
const KEPT: [f64; 13] = [0.2, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 1.0, 1.1];
/// What twice the text adds to the lead in plays, verse and fan fiction. In long books it cannot be
/// measured: beside one book of each author, habits that only one has are silenced like names.
const LEAST_GROWTH: f64 = 1.3;
/// How much more of a new work is unknown, for each share of the lead that it loses.
const MORE_UNKNOWN: f64 = 1.7;

/// The probes of an untested label come from a work that the model partly knows, so they lose some
/// of their lead and of their familiarity. The others gain the lead that the finished model
/// will have from the works that their fold lacked.
pub(super) fn to_finished_model(labels: &Labels, probes: &mut [Probe], growth: Growth) {
    let (leads, mut kept) = (leads(probes, labels.n_works.len()), KEPT.into_iter().cycle());
    let doublings = |label: usize| {
        let n_parts = labels.n_works[label].min(labels.n_parts as f64).max(2.0);
        (n_parts / (n_parts - 1.0)).log2()
    };
    // A label's known works may be alike or unlike by luck, so every label gains as the usual one does.
    let usual = lower_median(leads.iter().copied().filter(|&lead| lead > 0.0).collect());
    for Probe { sums, label, kind, is_stranger, .. } in probes {
        let gained = if *is_stranger || !labels.untested[*label] {
            let noise = growth.noise.powf(doublings(*label));
            sums.weights.iter_mut().for_each(|sum| *sum *= noise);
            if *is_stranger { 0.0 } else { (growth.lead.powf(doublings(*label)) - noise) * usual }
        } else if let Kind::Row { .. } | Kind::Work { .. } = kind {
            0.0
        } else {
            let lost = 1.0 - kept.next().unwrap_or(1.0);
            scale_unknown(sums, 1.0 + MORE_UNKNOWN * lost.max(0.0));
            -lost * leads[*label]
        };
        sums.weights[*label] += gained * sums.n_features as f64;
    }
}

fn lower_median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}

/// The factors by which a learner's sums change when it reads twice as much.
#[derive(Clone, Copy)]
pub(crate) struct Growth {
    /// The true label's usual lead.
    lead: f64,
    /// How far the sums stray from what that lead alone would give.
    noise: f64,
}

impl Growth {
    /// For works so many that a fold lacks little. Measuring gives about this on requests, reviews,
    /// sentences and verse, and is not worth another learner.
    pub(super) const USUAL: Self = Self { lead: 1.1, noise: 1.0 };

    /// Measures it, from a learner of half of some works and one of them all.
    pub fn new(of_half: &[Probe], of_all: &[Probe], n_labels: usize) -> Self {
        let [half, all] = [of_half, of_all].map(|probes| {
            let leads = leads(probes, n_labels);
            let wholes =
                probes.iter().filter(|probe| probe.kind == Kind::Whole && !probe.is_stranger);
            let (mut lead, mut squares) = (0.0, 0.0);
            for Probe { sums, label, .. } in wholes {
                let (mut rest, n) = (sums.weights.clone(), sums.n_features.max(1) as f64);
                rest[*label] -= leads[*label] * n;
                let mean = rest.iter().sum::<f64>() / n_labels as f64;
                squares += rest.iter().map(|sum| (sum - mean).powi(2) / n).sum::<f64>();
                lead += leads[*label];
            }
            Self { lead: lead.max(1e-9), noise: squares.sqrt().max(1e-9) }
        });
        let noise = (all.noise / half.noise).clamp(0.5, 2.0);
        Self { lead: (all.lead / half.lead).max(LEAST_GROWTH).clamp(noise, 2.0), noise }
    }
}

/// Each label's usual lead over the mean of the others, for one feature of its own passages.
fn leads(probes: &[Probe], n_labels: usize) -> Vec<f64> {
    let (mut leads, mut sizes) = (vec![0.0; n_labels], vec![1.0; n_labels]);
    for Probe { sums, label, .. } in
        probes.iter().filter(|probe| probe.kind == Kind::Whole && !probe.is_stranger)
    {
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
