//! The contents that format version 3 has, as JSON. The rest of its header is version 1's.

use serde::{Deserialize, Serialize};

use super::v1::Word;
pub(crate) use super::v2::{Features, Knot, LEVELS, Shard, Traits};
use super::{check_priors, is_modest, v2};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Content {
    Counts,
    Tuned(Box<Tuned>),
    Shard(Shard),
}

/// A self-tuned model. The body holds a [table](super::table).
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tuned {
    pub features: Features,
    pub index_bytes: usize,
    /// What the weights of the table are multiplied by, since it cannot hold large ones.
    pub gain: f64,
    /// How many characters the training passages had, on average.
    pub passage_chars: usize,
    /// Whether it learned from single lines, and so reads a text as the pool of its lines.
    pub lines: bool,
    pub priors: Vec<f64>,
    /// What a single text, but not a pool, adds to the log priors.
    pub text_biases: Vec<f64>,
    /// What each known feature adds for each label, beside its own weight.
    pub per_known: Vec<f64>,
    /// What held-out texts of each length were like, shortest first.
    pub texts: Vec<Knot>,
    /// The same for pools of several texts.
    pub pools: Vec<Knot>,
    /// How each label's texts differ from the knots' means.
    pub offsets: Vec<Traits>,
    /// For each label, the log odds that a verdict stays under when that label is first or second.
    /// Empty for no limit.
    pub ceilings: Vec<f64>,
    pub report: Report,
}

/// How training went. No score depends on it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Report {
    /// The choices that were made, as names and values for people to read.
    pub plan: Vec<(String, String)>,
    pub expected_accuracy: Option<f64>,
    pub estimate: Option<Estimate>,
    /// The labels of which no whole work could be held out.
    pub untested: Vec<usize>,
    /// The labels that had held-out rows, and that no held-out row was given.
    pub never_given: Vec<usize>,
    /// Each label's telling words.
    pub words: Vec<Vec<Word>>,
}

/// What goes with the expected accuracy.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Estimate {
    /// Its 95% interval.
    pub interval: [f64; 2],
    /// The share of the commonest label.
    pub baseline: f64,
    /// The mean length of the texts that it was measured on, in words and marks.
    pub n_words: u64,
    /// Whether each of those was a whole work, rather than one row of a group.
    pub whole_works: bool,
}

/// Version 3 only adds to version 2.
impl From<v2::Tuned> for Tuned {
    fn from(old: v2::Tuned) -> Self {
        let v2::Report { plan, expected_accuracy, untested, words } = old.report;
        let (estimate, never_given) = Default::default();
        Self {
            features: old.features,
            index_bytes: old.index_bytes,
            passage_chars: old.passage_chars,
            gain: 1.0,
            lines: false,
            priors: old.priors,
            text_biases: old.text_biases,
            per_known: old.per_known,
            texts: old.texts,
            pools: old.pools,
            offsets: old.offsets,
            ceilings: old.ceilings,
            report: Report { plan, expected_accuracy, estimate, untested, never_given, words },
        }
    }
}

impl Tuned {
    pub(super) fn is_valid(&self, n_labels: usize, body: &[u8]) -> bool {
        let curve = |knots: &[Knot]| {
            !knots.is_empty()
                && knots.is_sorted_by(|a, b| a.n_features.ln() < b.n_features.ln())
                && knots.iter().all(Knot::is_valid)
        };
        let lengths =
            [self.priors.len(), self.text_biases.len(), self.per_known.len(), self.offsets.len()];
        self.features.are_valid()
            && self.index_bytes <= body.len()
            && is_modest(&self.gain)
            && lengths == [n_labels; 4]
            && check_priors(self.priors.iter().copied()).is_ok()
            && self.per_known.iter().chain(&self.text_biases).all(is_modest)
            && self.offsets.iter().all(|traits| traits.all(is_modest))
            && curve(&self.texts)
            && curve(&self.pools)
            && [0, n_labels].contains(&self.ceilings.len())
            && self.ceilings.iter().all(|ceiling| (2.0..1e3).contains(ceiling))
            && self.report.is_valid(n_labels)
    }
}

impl Report {
    fn is_valid(&self, n_labels: usize) -> bool {
        let details =
            self.estimate.iter().flat_map(|own| [own.interval[0], own.interval[1], own.baseline]);
        self.words.len() == n_labels
            && details.chain(self.expected_accuracy).all(|share| (0.0..=1.0).contains(&share))
            && self.untested.iter().chain(&self.never_given).all(|&label| label < n_labels)
    }
}
