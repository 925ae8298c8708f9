//! What held-out texts are like, so that a stranger can be told from them.

use hashbrown::HashSet;

use super::Job;
use super::plan::{WORKS_FOR_A_DEVIATION, WORKS_TO_BELIEVE};
use super::probes::{Kind, Probe, Weighted, weigh};
use crate::format::v2::{Knot, LEVELS, Traits};
use crate::predict::{best, strangeness};

/// How much an author's works usually differ from one another: in familiarity, and as a share of the
/// lead. These are the deviations among novels by 25 English authors.
const BETWEEN_WORKS: Traits = Traits { familiarity: 0.015, lead: 0.3 };

/// Half of how each label's mean traits differ from those of the tested labels, and less where it
/// has few works. With none, a small label's own texts would be turned away too often. With all of
/// it, strangers would pass as whichever label is least familiar. But an untested label's new works
/// are sure to fall short, and it gets all.
pub(super) fn offsets(job: &Job, probes: &[Probe]) -> Vec<Traits> {
    let wholes = weigh(probes.iter().filter(|probe| probe.kind == Kind::Whole).collect());
    let tested = Vec::from_iter(wholes.iter().copied().filter(|own| !job.is_untested(own.0.label)));
    let usual = mean(&tested, |probe| probe.sums.traits());
    let mut by_label = vec![Vec::new(); job.labels.len()];
    wholes.into_iter().for_each(|own| by_label[own.0.label].push(own));
    let offset = |(label, own): (usize, &Vec<Weighted>)| {
        let n = n_works(own);
        let share = match job.is_untested(label) {
            _ if own.is_empty() || tested.is_empty() => 0.0,
            true => 1.0,
            false => n / (n + WORKS_TO_BELIEVE) / 2.0,
        };
        mean(own, |probe| probe.sums.traits()).zip(usual, |own, usual| share * (own - usual))
    };
    by_label.iter().enumerate().map(offset).collect()
}

fn n_works(probes: &[Weighted]) -> f64 {
    HashSet::<u64>::from_iter(probes.iter().map(|(probe, _)| probe.work)).len() as f64
}

/// Gives each knot the traits of its bin of probes, and the marks of their strangeness.
pub(super) fn describe(job: &Job, knots: &mut [Knot], bins: &[Vec<Weighted>], offsets: &[Traits]) {
    let offset = |probe: &Probe| offsets[best(&probe.sums.weights)];
    let traits = |probe: &Probe| probe.sums.traits().zip(offset(probe), |own, offset| own - offset);
    // How an untested label's works differ is not seen at all, so more stands in for it.
    let doubt = if job.untested.is_empty() { 0.5 } else { 2.0 };
    let mut all = Vec::new();
    for (knot, bin) in knots.iter_mut().zip(bins) {
        let centre = mean(bin, traits);
        let variance =
            mean(bin, |probe| traits(probe).zip(centre, |own, mean| (own - mean).powi(2)));
        let deviation =
            variance.zip(centre, |variance, mean| variance.sqrt().max(mean.abs() * 1e-3).max(1e-9));
        let strange = |probe: &Probe| strangeness(&probe.sums, offset(probe), centre, deviation);
        all.push(Vec::from_iter(bin.iter().map(|&(probe, weight)| (strange(probe), weight))));
        // A few works may be alike by luck, so the usual difference stands in for those not seen.
        let unseen = doubt / (1.0 + (n_works(bin) / WORKS_FOR_A_DEVIATION).powi(2));
        let between = Traits { lead: BETWEEN_WORKS.lead * centre.lead, ..BETWEEN_WORKS };
        knot.deviation =
            deviation.zip(between, |seen, usual| (seen.powi(2) + unseen * usual.powi(2)).sqrt());
        knot.mean = centre;
    }
    // Strangeness is standardised, so neighbours can lend the probes that a tail needs.
    for (at, knot) in knots.iter_mut().enumerate() {
        knot.strangeness = marks(all[at.saturating_sub(1)..bins.len().min(at + 2)].concat());
    }
}

/// The strangeness that each of the [`LEVELS`] of the probes exceed.
fn marks(mut ranked: Vec<(f64, f64)>) -> [f64; LEVELS.len()] {
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let total: f64 = ranked.iter().map(|(_, weight)| weight).sum();
    // A new text is as likely as any probe to be the strangest, so one more is counted above them.
    let mark = |level: f64| {
        let (allowed, mut above) = (level * (total + 1.0), 1.0);
        let found = ranked.iter().find(|(_, weight)| {
            above += weight;
            above > allowed
        });
        found.map_or(0.0, |(strangeness, _)| strangeness - allowed.min(1.0).ln())
    };
    LEVELS.map(mark)
}

fn mean(probes: &[Weighted], of: impl Fn(&Probe) -> Traits) -> Traits {
    let total = probes.iter().map(|(_, weight)| weight).sum::<f64>().max(1e-9);
    let add = |sum: Traits, &(probe, weight): &Weighted| {
        sum.zip(of(probe), |sum, own| sum + own * weight / total)
    };
    probes.iter().fold(Traits::default(), add)
}

impl Traits {
    fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        Self { familiarity: f(self.familiarity, other.familiarity), lead: f(self.lead, other.lead) }
    }
}
