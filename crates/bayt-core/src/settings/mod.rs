//! What to train.

mod names;
mod stored;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::MAX_NGRAM;
use crate::error::{Result, require};
use crate::text::{Evidence, Extractor, Normalizer, Reading};

/// A preset and its options. [`Trainer::new`](crate::Trainer::new) checks them, and the model
/// keeps them. Each field has a method of the same name that sets it.
///
/// Every preset takes `alpha`, `max_features`, `priors`, `evidence` and `stop_words`. The other
/// options belong to [`classic`](Self::classic).
///
/// ```
/// use bayt_core::{Counting, Settings, Trainer};
///
/// let settings = Settings::classic().alpha(1.0).word_ngrams(1..=2).counting(Counting::Presence);
/// assert!(Trainer::new(settings).is_ok());
/// assert!(Trainer::new(Settings::classic().alpha(f64::NAN)).is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
#[non_exhaustive]
pub struct Settings {
    /// The kind of model.
    pub preset: Preset,
    /// The count added to every feature under every label.
    pub alpha: f64,
    /// The most features to keep.
    pub max_features: Option<NonZeroUsize>,
    /// The likelihood.
    pub variant: Variant,
    /// How repeats within a text count.
    pub counting: Counting,
    /// The lengths of the runs of words that are features.
    pub word_ngrams: Option<RangeInclusive<usize>>,
    /// The lengths of the runs of characters that are features.
    pub char_ngrams: Option<RangeInclusive<usize>>,
    /// What counts as evidence.
    #[serde(default)]
    pub evidence: Evidence,
    /// The words to leave out.
    pub stop_words: BTreeSet<String>,
    /// Features counted fewer times than this are dropped.
    pub min_count: u64,
    /// How likely each label is before the text is read.
    pub priors: Priors,
}

/// The three kinds of model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Preset {
    /// See [`Settings::auto`].
    Auto,
    /// See [`Settings::classic`].
    Classic,
    /// See [`Settings::style`].
    Style,
}

/// How `classic` turns counts into likelihoods. Each agrees with its namesake in scikit-learn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Variant {
    /// A text is a bag of draws from its label's distribution over features.
    #[default]
    Multinomial,
    /// Each feature is present or absent, and absence is evidence too.
    Bernoulli,
    /// A label scores by how badly all the others fit. Priors play no part.
    Complement,
}

/// What `classic` does with a feature that a text repeats. [`Variant::Bernoulli`] always uses
/// presence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Counting {
    /// Every occurrence in training, and once in prediction.
    #[default]
    Mixed,
    /// Every occurrence.
    Occurrences,
    /// Once a text.
    Presence,
}

/// How likely each label is before the text is read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Priors {
    /// Each label's share of the training rows. For the presets that tune themselves, the rows of
    /// one group count as one.
    #[default]
    Fitted,
    /// The same for every label.
    Uniform,
    /// Positive shares, which add up to 1 if every label has one. Otherwise the labels that are not
    /// named share the rest as [`Fitted`](Self::Fitted) priors would.
    Given(BTreeMap<String, f64>),
}

impl Settings {
    /// A preset with its defaults.
    pub fn new(preset: Preset) -> Self {
        let alpha = if preset == Preset::Auto { 0.15 } else { 0.5 };
        let (max_features, variant, counting, word_ngrams, char_ngrams) = Default::default();
        let (evidence, stop_words, min_count, priors) = Default::default();
        Self {
            preset,
            alpha,
            max_features,
            variant,
            counting,
            word_ngrams,
            char_ngrams,
            evidence,
            stop_words,
            min_count,
            priors,
        }
    }

    /// Word and character n-grams of normalised text, weighted and calibrated on held-out rows.
    /// This is the default.
    pub fn auto() -> Self {
        Self::new(Preset::Auto)
    }

    /// Textbook multinomial Naive Bayes on white-space words, with α = 0.5.
    pub fn classic() -> Self {
        Self::new(Preset::Classic)
    }

    /// Only the most frequent words, which follow the author and not the subject. For long
    /// documents.
    pub fn style() -> Self {
        Self::new(Preset::Style)
    }

    /// The count added to every feature under every label. Only multinomial `classic` allows 0.
    pub fn alpha(mut self, alpha: f64) -> Self {
        self.alpha = alpha;
        self
    }

    /// Keeps at most this many features: the most frequent, or for `auto` the most useful.
    pub fn max_features(mut self, limit: NonZeroUsize) -> Self {
        self.max_features = Some(limit);
        self
    }

    /// Chooses the likelihood.
    pub fn variant(mut self, variant: Variant) -> Self {
        self.variant = variant;
        self
    }

    /// Chooses how repeats within a text count.
    pub fn counting(mut self, counting: Counting) -> Self {
        self.counting = counting;
        self
    }

    /// Uses runs of this many words. With no n-gram option, the features are single words.
    pub fn word_ngrams(mut self, lengths: RangeInclusive<usize>) -> Self {
        self.word_ngrams = Some(lengths);
        self
    }

    /// Uses runs of this many characters, from the words joined by single spaces. Add
    /// [`word_ngrams`](Self::word_ngrams) to use words too.
    pub fn char_ngrams(mut self, lengths: RangeInclusive<usize>) -> Self {
        self.char_ngrams = Some(lengths);
        self
    }

    /// Chooses what counts as evidence: words alone, punctuation too, or typography too.
    pub fn evidence(mut self, evidence: Evidence) -> Self {
        self.evidence = evidence;
        self
    }

    /// Removes these words before n-grams are formed. `classic` matches them exactly, and the other
    /// presets however they are typed.
    pub fn stop_words(mut self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.stop_words = words.into_iter().map(Into::into).collect();
        self
    }

    /// Drops features counted fewer times than this over all labels.
    pub fn min_count(mut self, count: u64) -> Self {
        self.min_count = count;
        self
    }

    /// Chooses the priors.
    pub fn priors(mut self, priors: Priors) -> Self {
        self.priors = priors;
        self
    }

    /// Checks the settings, and spells equal ones the same way so that they compare equal.
    ///
    /// # Errors
    /// [`Error::Setting`](crate::Error::Setting) if one is out of range, or does not go with the
    /// others.
    pub fn checked(mut self) -> Result<Self> {
        let (alpha, classic) = (self.alpha, self.preset == Preset::Classic);
        self.min_count = if self.min_count > 1 { self.min_count } else { 0 };
        for (name, given) in [
            ("variant", self.variant != Variant::default()),
            ("counting", self.counting != Counting::default()),
            ("word_ngrams", self.word_ngrams.is_some()),
            ("char_ngrams", self.char_ngrams.is_some()),
            ("min_count", self.min_count > 0),
        ] {
            let problem =
                format!("needs the classic preset; {} chooses its own features", self.preset);
            require(classic || !given, name, problem)?;
        }
        // Between these bounds no quotient or sum that involves α can overflow.
        require(
            alpha == 0.0 || (1e-20..=1e20).contains(&alpha),
            "alpha",
            format!("must be 0, or a finite number from 1e-20 to 1e20, not {alpha:?}"),
        )?;
        require(
            alpha > 0.0 || (classic && self.variant == Variant::Multinomial),
            "alpha",
            "can be 0 only for the multinomial variant of the classic preset",
        )?;
        for (name, lengths) in
            [("word_ngrams", &self.word_ngrams), ("char_ngrams", &self.char_ngrams)]
        {
            require(
                lengths
                    .as_ref()
                    .is_none_or(|n| !n.is_empty() && *n.start() >= 1 && *n.end() <= MAX_NGRAM),
                name,
                format!("must run upwards, from 1 to at most {MAX_NGRAM}"),
            )?;
        }
        if let Priors::Given(shares) = &self.priors {
            let used = self.variant != Variant::Complement;
            require(used, "priors", "cannot be given: the complement variant has no priors")?;
            let valid = shares.values().all(|&share| share > 0.0)
                && shares.values().sum::<f64>() < 1.0 + 1e-5;
            require(valid, "priors", "must be positive and add up to 1 at most")?;
        }
        if classic && self.char_ngrams.is_none() {
            self.word_ngrams.get_or_insert(1..=1);
        }
        if self.variant == Variant::Bernoulli {
            self.counting = Counting::Presence;
        }
        Ok(self)
    }

    /// The features of the `classic` preset, with or without a text's repeats.
    pub(crate) fn classic_extractor(&self, repeats: bool) -> Extractor {
        Extractor::as_typed(
            self.word_ngrams.clone(),
            self.char_ngrams.clone(),
            self.evidence,
            &self.stop_words,
            repeats,
        )
    }

    /// How the other presets read text.
    pub(crate) fn reading(&self, normalizer: Normalizer) -> Reading {
        Reading::new(normalizer, self.evidence, &self.stop_words)
    }

    /// Fails if the rows gave no feature, and these settings left words or marks out of them.
    pub(crate) fn check_not_all_left_out(&self, has_any: bool) -> Result<()> {
        let problem = "leaves no feature in any text";
        require(has_any || self.stop_words.is_empty(), "stop_words", problem)?;
        require(has_any || self.evidence != Evidence::Words, "evidence", problem)
    }

    /// Says how `other` differs from these.
    pub(crate) fn difference(&self, other: &Self) -> String {
        let only = |of: &Self, not: &Self| {
            let (shown, shared) = (of.describe().into_iter(), not.describe());
            let own = shown.filter(|setting| !shared.contains(setting));
            let own: Vec<_> = own.map(|(name, value)| format!("{name} {value}")).collect();
            if own.is_empty() { "none".to_owned() } else { own.join(", ") }
        };
        if self.describe() == other.describe() {
            return "it has other stop words".to_owned();
        }
        format!("it has other settings: {}, against {}", only(other, self), only(self, other))
    }

    /// The settings in force, as names and values.
    pub(crate) fn describe(&self) -> Vec<(&'static str, String)> {
        let span = |range: &RangeInclusive<usize>| format!("{}-{}", range.start(), range.end());
        let positive = |count: u64| (count > 0).then(|| count.to_string());
        let mut all = vec![
            ("alpha", Some(self.alpha.to_string())),
            ("max features", self.max_features.map(|limit| limit.to_string())),
            ("evidence", Some(self.evidence.to_string())),
            ("stop words", positive(self.stop_words.len() as u64)),
        ];
        if self.preset == Preset::Classic {
            all.extend([
                ("variant", Some(self.variant.to_string())),
                ("count", Some(self.counting.to_string())),
                ("word n-grams", self.word_ngrams.as_ref().map(span)),
                ("character n-grams", self.char_ngrams.as_ref().map(span)),
                ("min count", positive(self.min_count)),
            ]);
        }
        all.push(("priors", Some(self.priors.to_string())));
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

impl Priors {
    /// Each label's prior, given how much of the training data each has.
    pub(crate) fn shares<'a>(
        &self,
        sizes: impl ExactSizeIterator<Item = (&'a str, f64)> + Clone,
    ) -> Vec<f64> {
        let given = |name: &str| match self {
            Self::Given(shares) => shares.get(name).copied(),
            Self::Uniform => Some(1.0 / sizes.len() as f64),
            Self::Fitted => None,
        };
        let rest = 1.0 - sizes.clone().filter_map(|(name, _)| given(name)).sum::<f64>();
        let total: f64 =
            sizes.clone().filter(|(name, _)| given(name).is_none()).map(|own| own.1).sum();
        sizes.clone().map(|(name, size)| given(name).unwrap_or(rest * size / total)).collect()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::auto()
    }
}
