//! The score of [`NONE`](crate::NONE), from the sums of authors that the model does not show.
//!
//! ```text
//! lead        = (sum(best candidate) − mean of the sums of its nearest rivals) / n
//! ln LR       = slope(n) · lead + intercept(n)
//! score(none) = base(none) + scale · sum(best candidate) − ln LR
//! ```
//!
//! Once the best candidate and its nearest rivals are chosen, that is linear in the sums. So an
//! explanation can share it among the words like any other score.

use super::curve::between;
use super::softmax::best;
use super::sums::Sums;
use crate::format::Label;
use crate::format::v3::Boundary;

/// A text is foreign if the model knows under this share of what it knew of any held-out text.
/// Another language has under a half, and another genre nearly all.
const FOREIGN: f64 = 2.0 / 3.0;
/// The most that such a text gets: 1 to 20.
const LOG_RATIO_OF_FOREIGN: f64 = -3.0;

/// Sums come as the candidates' and then the others'. Scores come in the order of the labels.
pub(crate) struct Verifier {
    pub n_candidates: usize,
    pub none: NonePlace,
    pub texts: Vec<Boundary>,
    pub pools: Vec<Boundary>,
}

/// Where `(none)` comes among the labels that a model shows.
#[derive(Clone, Copy)]
pub(crate) struct NonePlace(pub usize);

/// A candidate, against the rivals who fit a text best.
#[derive(Clone, Debug)]
pub(crate) struct Contest {
    pub candidate: usize,
    /// The nearest sixth of its rivals. One alone would be too much a matter of luck, and the rest
    /// may differ from the text in more than their author.
    nearest: Vec<usize>,
}

/// A contest, and what its lead is worth.
#[derive(Clone, Debug)]
pub(crate) struct Ratio {
    pub contest: Contest,
    /// For the lead in the sums, not yet over the number of features.
    slope: f64,
    pub intercept: f64,
    /// The log likelihood ratio.
    pub log: f64,
}

impl NonePlace {
    /// Its place among these sorted labels, whether or not they have it yet.
    pub fn among(labels: &[Label]) -> Self {
        Self(labels.partition_point(|label| *label.name < *crate::NONE))
    }

    /// The place that it leaves for a candidate.
    pub fn of_candidate(self, candidate: usize) -> usize {
        candidate + usize::from(candidate >= self.0)
    }
}

impl Contest {
    pub fn new(weights: &[f64], n_candidates: usize, candidate: usize) -> Self {
        // The other candidates are rivals too, unless they would outnumber the others' one label.
        let first = if weights.len() > n_candidates + 1 { 0 } else { n_candidates };
        let mut nearest =
            Vec::from_iter((first..weights.len()).filter(|&rival| rival != candidate));
        nearest.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        nearest.truncate((nearest.len() / 6).max(3));
        Self { candidate, nearest }
    }

    pub fn lead(&self, weights: &[f64]) -> f64 {
        let others = self.nearest.iter().map(|&other| weights[other]);
        weights[self.candidate] - others.sum::<f64>() / self.nearest.len() as f64
    }
}

impl Verifier {
    /// `None` for a text with nothing known.
    pub fn ratio(&self, sums: &Sums, pooled: bool) -> Option<Ratio> {
        let candidate = best(&sums.weights[..self.n_candidates]);
        let contest = Contest::new(&sums.weights, self.n_candidates, candidate);
        let (curve, n) = (if pooled { &self.pools } else { &self.texts }, sums.n_features.max(1));
        let at = between(curve, |boundary| boundary.n_features, n);
        let (slope, mut intercept) = (at(&|own| own.slope) / n as f64, at(&|own| own.intercept));
        let evidence = slope * contest.lead(&sums.weights);
        // The boundary was not fitted to such texts, whose leads are all near zero.
        if sums.known_share() < FOREIGN * at(&|own| own.least_known) {
            intercept = intercept.min(LOG_RATIO_OF_FOREIGN - evidence);
        }
        let log = evidence + intercept;
        (sums.known > 0).then_some(Ratio { contest, slope, intercept, log })
    }

    /// Turns any part of a text's sums, multiplied by `scale`, into that part of its scores.
    pub fn project(&self, ratio: Option<&Ratio>, scale: f64, parts: &mut Vec<f64>) {
        let none = ratio.map_or(0.0, |Ratio { contest, slope, .. }| {
            parts[contest.candidate] - slope / scale * contest.lead(parts)
        });
        parts.truncate(self.n_candidates);
        parts.insert(self.none.0, none);
    }

    /// Sets `evidence` to what a text adds to each label's base.
    pub fn weigh(&self, sums: &Sums, ratio: Option<&Ratio>, scale: f64, evidence: &mut Vec<f64>) {
        evidence.clear();
        evidence.extend(sums.weights.iter().map(|sum| scale * sum));
        self.project(ratio, scale, evidence);
        evidence[self.none.0] -= ratio.map_or(0.0, |ratio| ratio.intercept);
    }
}
