//! What held-out texts are like, so that a stranger can be told from them.

use super::probes::{Kind, Probe, Weighted, n_works, weigh};
use crate::format::v3::{Knot, LEVELS, Traits};
use crate::predict::{best, strangeness};

/// With about this many held-out works, how much they differ starts to be believed.
const WORKS_FOR_A_DEVIATION: f64 = 10.0;
/// How much an author's works usually differ from one another: in familiarity, as a share of the
/// lead, and in strength. The first two are the deviations among novels by 25 English authors.
const BETWEEN_WORKS: Traits = Traits { familiarity: 0.015, lead: 0.3, strength: 0.1 };

/// How the texts of each untested label differ from those of the tested ones. Its new works are sure
/// to fall short of theirs, and would otherwise all be turned away.
pub(super) fn offsets(probes: &[Probe], untested: &[bool]) -> Vec<Traits> {
    let (mut tested, mut by_label) = (Vec::new(), vec![Vec::new(); untested.len()]);
    for own in weigh(probes.iter().filter(|probe| probe.kind == Kind::Whole).collect()) {
        if untested[own.0.label] { by_label[own.0.label].push(own) } else { tested.push(own) }
    }
    let traits = |probes: &[Weighted]| mean(probes, |probe| probe.sums.traits());
    let usual = traits(&tested);
    let offset = |own: &Vec<Weighted>| match own.is_empty() || tested.is_empty() {
        true => Traits::default(),
        false => traits(own).zip(usual, |own, usual| own - usual),
    };
    by_label.iter().map(offset).collect()
}

/// Gives each knot the traits of its bin of probes, and the marks of their strangeness.
pub(super) fn describe(
    knots: &mut [Knot],
    bins: &[Vec<Weighted>],
    offsets: &[Traits],
    is_like_folds: bool,
) {
    let offset = |probe: &Probe| offsets[best(&probe.sums.weights)];
    let traits = |probe: &Probe| probe.sums.traits().zip(offset(probe), |own, offset| own - offset);
    // How an untested label's works differ is not seen at all, so more stands in for it.
    let doubt = if offsets.iter().any(|offset| offset.lead != 0.0) { 2.0 } else { 1.0 };
    // A model that has read much more than its folds has weights of another size.
    let usable = |own: Traits| if is_like_folds { own } else { Traits { strength: 0.0, ..own } };
    let mut all = Vec::new();
    for (knot, bin) in knots.iter_mut().zip(bins) {
        let centre = mean(bin, traits);
        let variance =
            mean(bin, |probe| traits(probe).zip(centre, |own, mean| (own - mean).powi(2)));
        let deviation =
            variance.zip(centre, |variance, mean| variance.sqrt().max(mean.abs() * 1e-3).max(1e-9));
        let deviation = usable(deviation);
        let strange = |probe: &Probe| strangeness(&probe.sums, offset(probe), centre, deviation);
        all.push(Vec::from_iter(bin.iter().map(|&(probe, weight)| (strange(probe), weight))));
        // A few works may be alike by luck, so the usual difference stands in for those not seen.
        let unseen = doubt / (1.0 + (n_works(bin) / WORKS_FOR_A_DEVIATION).powi(2));
        let between = usable(Traits { lead: BETWEEN_WORKS.lead * centre.lead, ..BETWEEN_WORKS });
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
        Self {
            familiarity: f(self.familiarity, other.familiarity),
            lead: f(self.lead, other.lead),
            strength: f(self.strength, other.strength),
        }
    }
}
