//! From a table's scores on held-out works to how sure to be, what is typical, and the accuracy to
//! expect. Nothing here knows how the table was made.

mod estimate;
mod labels;
mod priors;
mod probes;
mod scale;
mod strangers;
mod transfer;
mod typicality;

use estimate::Verdict;
pub(super) use labels::Labels;
use probes::Kind;
pub(super) use probes::{PROBED_PER_WORK, Probe, probe};
pub(super) use transfer::{Growth, scale_unknown};

use super::sample::MAX_FOLDS;
use crate::format::v3::{Estimate, Knot, OthersReport, Traits};
use crate::predict::{Curve, Verifier, best};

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
    pub verifier: Option<Verifier>,
}

impl Calibration {
    /// The probes helped to fit the table's weights, and `shrinkage` is how much of that was no luck.
    /// How well strangers were told goes into `others`.
    pub fn fit(
        labels: &Labels,
        mut probes: Vec<Probe>,
        growth: Option<Growth>,
        shrinkage: f64,
        others: &mut OthersReport,
    ) -> Self {
        transfer::to_finished_model(labels, &mut probes, growth.unwrap_or(Growth::USUAL));
        let is_entire = |probe: &Probe| matches!(probe.kind, Kind::Row { .. } | Kind::Work { .. });
        let (mut rows, mut probes): (Vec<_>, Vec<_>) = probes.into_iter().partition(is_entire);
        // A text with nothing known gets the prior, whatever the calibration.
        probes.retain(|probe| probe.sums.known > 0);
        let n_candidates = labels.n_rows.len();
        let verifier = labels.place_of_none.map(|none| Verifier {
            n_candidates,
            none,
            texts: strangers::boundaries(&probes, n_candidates, Kind::is_joined),
            pools: strangers::boundaries(&probes, n_candidates, Kind::is_pooled),
        });
        verifier.iter().for_each(|own| strangers::judge(own, &rows, labels.untested, others));
        probes.retain(|probe| !probe.is_stranger);
        rows.retain(|own| own.label < n_candidates && matches!(own.kind, Kind::Row { .. }));
        let offsets = typicality::offsets(&probes, labels.untested);
        let is_like_folds = labels.n_parts >= MAX_FOLDS && growth.is_none();
        let (texts, pools) = scale::curves(&probes, &offsets, shrinkage, is_like_folds);

        let (priors, text_biases) = (priors::of_works(labels), priors::text_biases(labels));
        let (curve, mut scores) = (Curve::new(&texts), Vec::new());
        let bases = Vec::from_iter(priors.iter().zip(&text_biases).map(|(p, bias)| p.ln() + bias));
        let verdicts = Vec::from_iter(rows.iter().map(|probe @ Probe { sums, .. }| {
            let scale = if sums.known == 0 { 0.0 } else { curve.scale(sums.n_features).of(sums) };
            scores.clear();
            match &verifier {
                Some(own) => own.weigh(sums, own.ratio(sums, false).as_ref(), scale, &mut scores),
                None => scores.extend(sums.weights.iter().map(|sum| scale * sum)),
            }
            scores.iter_mut().zip(&bases).for_each(|(score, base)| *score += base);
            Verdict { probe, given: best(&scores) }
        }));
        Self {
            accuracy: estimate::accuracy(labels, &verdicts),
            never_given: estimate::never_given(labels, &verdicts),
            ceilings: ceilings(labels),
            verifier,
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
/// So does a label of another edition, since whatever is left of its traits marks all its works.
/// Nor can a few dozen held-out works vouch for odds of a million to one.
fn ceilings(labels: &Labels) -> Vec<f64> {
    const UNTESTED: f64 = 3.0;
    const FEW_WORKS: f64 = 2000.0;
    let n_works: f64 = labels.n_works.iter().sum();
    let tested = (10.0 * n_works).ln().max(UNTESTED);
    let doubts = labels.untested.iter().zip(&labels.other_edition).take(labels.n_rows.len());
    let doubts = Vec::from_iter(doubts.map(|(untested, other_edition)| untested | other_edition));
    if n_works >= FEW_WORKS && !doubts.contains(&true) {
        return Vec::new();
    }
    // A stray row is a label of one work too, and is often second. Its rarity counts against it.
    let rarity = |own: f64| (n_works / labels.n_works.len() as f64 / own / 10.0).max(1.0).ln();
    let ceiling =
        |(&doubted, &own)| if doubted { tested.min(UNTESTED + rarity(own)) } else { tested };
    labels.with_none(doubts.iter().zip(labels.n_works).map(ceiling), tested)
}
