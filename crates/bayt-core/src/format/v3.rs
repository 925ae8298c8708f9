//! The contents that format version 3 has, as JSON. The rest of its header is version 1's.

use serde::{Deserialize, Serialize};

use super::v1::{Label, Word};
pub(crate) use super::v2::{Features, LEVELS, Shard};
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
    /// If those lines were all of a size, the most characters in one. A longer line is cut.
    pub longest_line: Option<usize>,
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
    pub others: Option<Others>,
    pub report: Report,
}

pub(crate) type Knot = v2::Knot<Traits>;

/// The things by which a text is typical or not.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Traits {
    /// How much of it the model knows.
    pub familiarity: f64,
    /// How far its best label is ahead of the next few.
    pub lead: f64,
    /// How large its features' weights are, whichever label they favour. It plays no part where its
    /// deviation is 0.
    #[serde(default)]
    pub strength: f64,
}

/// The authors who are no candidates. The table, `per_known` and `offsets` have a place for each
/// label but `(none)`, and then one for each of these names.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Others {
    /// A name is empty if its author has none, or if it stands for several.
    pub names: Vec<String>,
    /// For texts and for pools of each length, shortest first.
    pub texts: Vec<Boundary>,
    pub pools: Vec<Boundary>,
    pub report: OthersReport,
}

/// The line that turns a candidate's lead over the others into a log likelihood ratio.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Boundary {
    pub n_features: f64,
    pub slope: f64,
    pub intercept: f64,
    /// The least share of a held-out text's features that was known.
    pub least_known: f64,
}

/// What became of the others. No score depends on it.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OthersReport {
    pub n_authors: u64,
    /// What was left out: rows, passages and authors.
    pub rows_by_candidates: u64,
    pub candidates: Vec<String>,
    pub copies: u64,
    pub unlike: Vec<String>,
    /// The held-out works of candidates and of strangers, and how many of each were told rightly.
    pub n_true: u64,
    pub n_kept: u64,
    pub n_strangers: u64,
    pub n_caught: u64,
    /// Their mean length.
    pub n_words: u64,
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
    /// The editions other than the main one.
    pub editions: Vec<Edition>,
    /// Each label's telling words.
    pub words: Vec<Vec<Word>>,
}

/// Labels whose texts are of one edition, and a few of its traits.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Edition {
    pub labels: Vec<usize>,
    pub traits: Vec<Trait>,
}

/// A word or mark as an edition has it, and as the main edition does. Either may have none.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trait {
    pub own: Option<String>,
    pub usual: Option<String>,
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
        let (estimate, never_given, editions) = Default::default();
        Self {
            features: old.features,
            index_bytes: old.index_bytes,
            passage_chars: old.passage_chars,
            gain: 1.0,
            lines: false,
            longest_line: None,
            priors: old.priors,
            text_biases: old.text_biases,
            per_known: old.per_known,
            texts: old.texts.into_iter().map(Knot::from).collect(),
            pools: old.pools.into_iter().map(Knot::from).collect(),
            offsets: old.offsets.into_iter().map(Traits::from).collect(),
            ceilings: old.ceilings,
            others: None,
            report: Report {
                plan,
                expected_accuracy,
                estimate,
                untested,
                never_given,
                editions,
                words,
            },
        }
    }
}

impl From<v2::Knot<v2::Traits>> for Knot {
    fn from(old: v2::Knot<v2::Traits>) -> Self {
        let v2::Knot { n_features, scale, spread, saturation, mean, deviation, strangeness } = old;
        let (mean, deviation) = (mean.into(), deviation.into());
        Self { n_features, scale, spread, saturation, mean, deviation, strangeness }
    }
}

impl From<v2::Traits> for Traits {
    fn from(v2::Traits { familiarity, lead }: v2::Traits) -> Self {
        Self { familiarity, lead, strength: 0.0 }
    }
}

impl Traits {
    fn are_modest(&self) -> bool {
        [self.familiarity, self.lead, self.strength].iter().all(is_modest)
    }
}

impl Knot {
    fn is_valid(&self) -> bool {
        let positive = |value: &f64| (1e-12..1e12).contains(value);
        let Traits { familiarity, lead, strength } = self.deviation;
        [self.n_features, self.scale, self.spread, familiarity, lead].iter().all(positive)
            && (strength == 0.0 || positive(&strength))
            && (0.0..1e3).contains(&self.saturation)
            && self.mean.are_modest()
            && self.strangeness.is_sorted()
            && self.strangeness.iter().all(is_modest)
    }
}

impl Tuned {
    pub(super) fn is_valid(&self, labels: &[Label], body: &[u8]) -> bool {
        let n_labels = labels.len();
        let n_columns = self
            .others
            .as_ref()
            .map_or(n_labels, |own| (n_labels + own.names.len()).saturating_sub(1));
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
            && lengths == [n_labels, n_labels, n_columns, n_columns]
            && self.others.as_ref().is_none_or(|others| others.is_valid(labels))
            && check_priors(self.priors.iter().copied()).is_ok()
            && self.per_known.iter().chain(&self.text_biases).all(is_modest)
            && self.offsets.iter().all(Traits::are_modest)
            && curve(&self.texts)
            && curve(&self.pools)
            && [0, n_labels].contains(&self.ceilings.len())
            && self.ceilings.iter().all(|ceiling| (2.0..1e3).contains(ceiling))
            && self.report.is_valid(n_labels)
    }
}

impl Others {
    fn is_valid(&self, labels: &[Label]) -> bool {
        let curve = |curve: &[Boundary]| {
            let is_valid = |own: &Boundary| {
                (1e-12..1e12).contains(&own.n_features)
                    && is_modest(&own.slope)
                    && is_modest(&own.intercept)
                    && (0.0..=1.0).contains(&own.least_known)
            };
            !curve.is_empty()
                && curve.is_sorted_by(|a, b| a.n_features.ln() < b.n_features.ln())
                && curve.iter().all(is_valid)
        };
        let OthersReport { n_true, n_kept, n_strangers, n_caught, .. } = self.report;
        labels.iter().any(|label| label.name == crate::NONE)
            && (1..=crate::MAX_LABELS).contains(&self.names.len())
            && curve(&self.texts)
            && curve(&self.pools)
            && n_kept <= n_true
            && n_caught <= n_strangers
    }
}

impl Report {
    fn is_valid(&self, n_labels: usize) -> bool {
        let details =
            self.estimate.iter().flat_map(|own| [own.interval[0], own.interval[1], own.baseline]);
        let of_editions = self.editions.iter().flat_map(|edition| &edition.labels);
        self.words.len() == n_labels
            && details.chain(self.expected_accuracy).all(|share| (0.0..=1.0).contains(&share))
            && self
                .untested
                .iter()
                .chain(&self.never_given)
                .chain(of_editions)
                .all(|&label| label < n_labels)
    }
}
