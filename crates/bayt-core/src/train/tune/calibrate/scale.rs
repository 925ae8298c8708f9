//! What the probes of each length say about how sure to be.

use super::super::newton::{Block, Fit, GaussianPrior, Row};
use super::probes::{Kind, Probe, Weighted, weigh};
use super::typicality;
use crate::format::v3::{Knot, LEVELS, Traits};
use crate::parallel;
use crate::predict::{Scale, best};

/// A knot stands for lengths within this factor, or more if that gives it too few probes.
const BIN_RATIO: f64 = 2.0;
/// The fewest probes behind a knot.
const MIN_PROBES: usize = 40;

/// The knots for single texts, and those for pools.
///
/// The probes helped to fit the table's weights, so their confidence is multiplied by `shrinkage`.
pub(super) fn curves(
    probes: &[Probe],
    offsets: &[Traits],
    shrinkage: f64,
    is_like_folds: bool,
) -> (Vec<Knot>, Vec<Knot>) {
    // A model that has read much more than its folds has wider spreads, which are no oddity.
    let saturation = if is_like_folds { saturation(probes) } else { 0.0 };
    let (mut texts, mut pools) = parallel::join(
        || curve(probes, Kind::is_joined, saturation, offsets, is_like_folds),
        || curve(probes, Kind::is_pooled, saturation, offsets, is_like_folds),
    );
    texts.iter_mut().chain(&mut pools).for_each(|knot| knot.scale *= shrinkage);
    (texts, pools)
}

fn curve(
    probes: &[Probe],
    joined: fn(Kind) -> bool,
    saturation: f64,
    offsets: &[Traits],
    is_like_folds: bool,
) -> Vec<Knot> {
    let bins = bins(probes, joined);
    // The stack was fitted with a temperature of 1. Each bin starts from its neighbour's, working
    // outwards from the fullest.
    let weight = |at: &usize| bins[*at].iter().map(|(_, weight)| weight).sum::<f64>();
    let Some(fullest) = (0..bins.len()).max_by(|a, b| weight(a).total_cmp(&weight(b))) else {
        return extend(vec![Knot::untested()]);
    };
    let (mut temperatures, mut saturations) = (vec![1.0; bins.len()], vec![0.0; bins.len()]);
    for at in (fullest..bins.len()).chain((0..fullest).rev()) {
        let neighbour = if at < fullest { at + 1 } else { at.saturating_sub(1).max(fullest) };
        let length = |at: usize| bins[at][bins[at].len() / 2].0.sums.n_features as f64;
        let apart = (length(at) / length(neighbour)).ln().abs();
        let expected = temperatures[neighbour] * (-0.25 * apart).exp();
        // What suits most passages need not suit texts of another length.
        let [with, without] = [saturation, 0.0].map(|own| temperature(&bins[at], own, expected));
        (temperatures[at], saturations[at]) =
            if with.1 < without.1 { (with.0, saturation) } else { (without.0, 0.0) };
    }
    let knots = (0..bins.len()).map(|at| knot(&bins[at], temperatures[at], saturations[at]));
    let mut knots = Vec::from_iter(knots);
    typicality::describe(&mut knots, &bins, offsets, is_like_folds);
    extend(knots)
}

/// The probes of each length, shortest first. The long ones are those that are `joined` so.
pub(super) fn bins(probes: &[Probe], joined: fn(Kind) -> bool) -> Vec<Vec<Weighted<'_>>> {
    // A text that is short by nature says more than the start of a long one, so cut and joined
    // texts serve only for the lengths that whole ones hardly reach.
    let mut lengths = Vec::from_iter(
        probes.iter().filter(|probe| probe.kind == Kind::Whole).map(|probe| probe.sums.n_features),
    );
    lengths.sort_unstable();
    let edge = (lengths.len() / 20).min(2 * MIN_PROBES);
    let natural =
        lengths.get(edge).zip(lengths.iter().nth_back(edge)).map_or(0..=0, |(a, b)| *a..=*b);
    let mut probes = Vec::from_iter(probes.iter().filter(|probe| match probe.kind {
        Kind::Whole => true,
        Kind::Cut => probe.sums.n_features < *natural.start(),
        kind => joined(kind) && probe.sums.n_features > *natural.end(),
    }));
    probes.sort_by_key(|probe| probe.sums.n_features);

    let (mut bins, mut rest) = (Vec::new(), &probes[..]);
    while let Some(first) = rest.first() {
        let reach = |n: f64| rest.partition_point(|probe| probe.sums.n_features as f64 <= n);
        let enough = rest[MIN_PROBES.min(rest.len()) - 1].sums.n_features as f64;
        let end = reach(enough.max(first.sums.n_features as f64 * BIN_RATIO));
        let (bin, later) =
            rest.split_at(if rest.len() - end < MIN_PROBES / 2 { rest.len() } else { end });
        bins.push(weigh(bin.to_vec()));
        rest = later;
    }
    bins
}

/// The geometric mean of the probes' numbers of features.
pub(super) fn usual_length(bin: &[Weighted]) -> f64 {
    let log_length = |&(probe, weight): &Weighted| weight * (probe.sums.n_features as f64).ln();
    (bin.iter().map(log_length).sum::<f64>() / bin.iter().map(|own| own.1).sum::<f64>()).exp()
}

/// Adds a knot before the first and some after the last. Past what was measured, `m` times the text
/// is taken to be worth m / (1 + ρ(m − 1)) times the evidence, with a ρ that errs towards doubt.
fn extend(mut knots: Vec<Knot>) -> Vec<Knot> {
    let correlation = 0.25;
    let (first, last) = (knots[0].clone(), knots[knots.len() - 1].clone());
    if first.n_features > 1.5 {
        knots.insert(
            0,
            Knot { n_features: 1.0, scale: first.scale * first.n_features.powf(0.25), ..first },
        );
    }
    knots.extend([3.0, 9.0, 27.0].map(|m| Knot {
        n_features: last.n_features * m,
        scale: last.scale / (1.0 + correlation * (m - 1.0)),
        ..last.clone()
    }));
    knots
}

/// What the probes' weights, over the root of their number, are best multiplied by, and the loss.
fn temperature(bin: &[Weighted], saturation: f64, expected: f64) -> (f64, f64) {
    let saturated = Scale { usual: 1.0, spread: spread(bin), saturation };
    let blocks = Vec::from_iter(bin.chunks(256).map(|probes| {
        let mut block = Block::new(probes[0].0.sums.weights.len(), 4);
        for &(Probe { sums, label, .. }, weight) in probes {
            let root = (sums.n_features as f64).sqrt() / saturated.of(sums);
            let signals = sums.weights.iter().flat_map(|sum| [(sum / root) as f32, 0.0, 0.0, 0.0]);
            block.push(signals, Row { label: *label, weight, exposure: 0.0 });
        }
        block
    }));
    let mut priors = [GaussianPrior::ZERO; 4];
    priors[0] = GaussianPrior { mean: expected, deviation: expected * 0.25 };
    // Noise can push it below zero, and a model must not contradict what it was taught.
    let fit = Fit::new(&blocks, &priors, &[]);
    (fit.weights[0].max(expected / 4.0).max(0.01), fit.loss)
}

/// The saturation that suits the passages of middling length best.
fn saturation(probes: &[Probe]) -> f64 {
    const CHOICES: [f64; 6] = [0.0, 0.2, 0.5, 1.0, 2.0, 4.0];
    let mut wholes = Vec::from_iter(probes.iter().filter(|probe| probe.kind == Kind::Whole));
    wholes.sort_by_key(|probe| probe.sums.n_features);
    let middling = &wholes[wholes.len() / 8..wholes.len() - wholes.len() / 8];
    let bin = weigh(middling.iter().copied().step_by(middling.len() / 3000 + 1).collect());
    let gains = parallel::map(CHOICES, |saturation| -temperature(&bin, saturation, 1.0).1);
    CHOICES[best(&gains)]
}

fn spread(bin: &[Weighted]) -> f64 {
    let total = bin.iter().map(|(_, weight)| weight).sum::<f64>();
    (bin.iter().map(|(probe, weight)| weight * probe.sums.spread()).sum::<f64>() / total).max(1e-9)
}

fn knot(bin: &[Weighted], temperature: f64, saturation: f64) -> Knot {
    let total: f64 = bin.iter().map(|(_, weight)| weight).sum();
    let n_features = usual_length(bin);
    // The temperature is taken one standard error towards doubt.
    let scale = temperature * (1.0 - 1.0 / (total + 16.0).sqrt()) / n_features.sqrt();
    Knot { n_features, scale, spread: spread(bin), saturation, ..Knot::untested() }
}

impl Knot {
    /// For a model of which nothing could be held out: plain Naive Bayes with modest confidence,
    /// and only a text that is almost all unknown is strange.
    fn untested() -> Self {
        let (mean, deviation) = (
            Traits { familiarity: 0.7, lead: 0.0, strength: 0.0 },
            Traits { familiarity: 0.25, lead: 1.0, strength: 0.0 },
        );
        Self {
            n_features: 100.0,
            scale: 0.1,
            spread: 1.0,
            saturation: 0.0,
            mean,
            deviation,
            strangeness: LEVELS.map(|level| 0.7 - level.ln()),
        }
    }
}
