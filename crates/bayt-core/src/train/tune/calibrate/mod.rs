//! From a table's scores on held-out works to how sure to be, what is typical, and the accuracy to
//! expect. Nothing here knows how the table was made.

mod estimate;
mod labels;
mod priors;
mod probes;
mod scale;
mod transfer;
mod typicality;

use estimate::Verdict;
pub(super) use labels::Labels;
use probes::Kind;
pub(super) use probes::{PROBED_PER_WORK, Probe, probe};
pub(super) use transfer::{Growth, scale_unknown};

use crate::format::v3::{Estimate, Knot, Traits};
use crate::predict::{Curve, best};

/// All that a model holds beside its table.
pub(super) struct Calibration {
    pub priors: Vec<f64>,
    pub text_biases: Vec<f64>,
    pub texts: Vec<Knot>,
    pub pools: Vec<Knot>,
    pub offsets: Vec<Traits>,
    pub ceilings: Vec<f64>,
    pub accuracy: Option<(f64, Estimate)>,
    pub never_given: Vec<usize>,
}

impl Calibration {
    /// The probes helped to fit the table's weights, and `shrinkage` is how much of that was no luck.
    pub fn fit(labels: &Labels, mut probes: Vec<Probe>, growth: Growth, shrinkage: f64) -> Self {
        transfer::to_finished_model(labels, &mut probes, growth);
        let is_row = |probe: &Probe| matches!(probe.kind, Kind::Row { .. });
        let (rows, mut probes): (Vec<_>, Vec<_>) = probes.into_iter().partition(is_row);
        // A text with nothing known gets the prior, whatever the calibration.
        probes.retain(|probe| probe.sums.known > 0);
        let offsets = typicality::offsets(&probes, labels.untested);
        let (texts, pools) = scale::curves(&probes, &offsets, shrinkage);

        let (priors, text_biases) = (priors::of_works(labels), priors::text_biases(labels));
        let (curve, mut scores) = (Curve::new(&texts), Vec::new());
        let bases = Vec::from_iter(priors.iter().zip(&text_biases).map(|(p, bias)| p.ln() + bias));
        let verdicts = Vec::from_iter(rows.iter().map(|probe @ Probe { sums, .. }| {
            let scale = if sums.known == 0 { 0.0 } else { curve.scale(sums.n_features).of(sums) };
            scores.clear();
            scores.extend(bases.iter().zip(&sums.weights).map(|(base, sum)| base + scale * sum));
            Verdict { probe, given: best(&scores) }
        }));
        Self {
            accuracy: estimate::accuracy(labels, &verdicts),
            never_given: estimate::never_given(labels, &verdicts),
            ceilings: ceilings(labels),
            priors,
            text_biases,
            texts,
            pools,
            offsets,
        }
    }
}

/// No amount of text shows that what marks a label's only work marks its author, so such a label
/// stays at about 0.95, which is how often such verdicts on novels are right.
/// Nor can a few dozen held-out works vouch for odds of a million to one.
fn ceilings(labels: &Labels) -> Vec<f64> {
    const UNTESTED: f64 = 3.0;
    const FEW_WORKS: f64 = 2000.0;
    let n_works: f64 = labels.n_works.iter().sum();
    let tested = (10.0 * n_works).ln().max(UNTESTED);
    let needed = n_works < FEW_WORKS || labels.untested.contains(&true);
    let ceiling = |&untested: &bool| if untested { UNTESTED } else { tested };
    labels.untested.iter().filter(|_| needed).map(ceiling).collect()
}
