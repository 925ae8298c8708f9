//! A trained model.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::scorer::Scorer;
use super::{Explanation, Pool, Prediction, Predictor, Scan, Summary, WordEvidence};
use super::{explain, scan, summary};
use crate::error::{Error, Result, at, require};
use crate::format::{Content, File, Label};
use crate::settings::{Preset, Priors, Settings};
use crate::{replace, text};

/// A trained classifier. It never changes, and is `Send + Sync` and cheap to clone.
#[derive(Clone)]
pub struct Model {
    pub(crate) file: File,
    settings: Arc<Settings>,
    /// Laid out on first use, which a model that is only saved never reaches.
    scorer: Arc<OnceLock<Scorer>>,
}

impl Model {
    /// Reads a model file.
    ///
    /// # Errors
    /// [`Error::Io`], or as [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(File::load(path.as_ref())?)
    }

    /// Uses the bytes of a model file in place: a `Vec<u8>` or `include_bytes!`, say.
    ///
    /// # Errors
    /// [`Error::NotAModel`], [`Error::TooNew`], [`Error::Truncated`] or [`Error::Damaged`]; and
    /// [`Error::Shard`], [`Error::OneLabel`] or [`Error::NoRows`] for a shard that only [`Counts`](crate::Counts) can read.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::new(File::parse(Arc::new(bytes))?)
    }

    pub(crate) fn new(file: File) -> Result<Self> {
        let settings = Settings::from_stored(file.header.settings.clone())?;
        Scorer::allow(&file)?;
        check_labels(&file.header.labels, &settings)?;
        Ok(Self { file, settings: settings.into(), scorer: Arc::default() })
    }

    /// Writes the model file, whole or not at all.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        replace::write(path.as_ref(), self.as_bytes()).map_err(at(path.as_ref()))
    }

    /// The bytes of the model file.
    pub fn as_bytes(&self) -> &[u8] {
        self.file.bytes()
    }

    /// The labels, in sorted order.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.file.header.labels.iter().map(|label| label.name.as_str())
    }

    /// The settings that it was trained with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Each label's probability before any text is read.
    pub fn priors(&self) -> &[f64] {
        &self.scorer().priors
    }

    /// Classifies one text. For many, a [`predictor`](Self::predictor) is faster.
    pub fn predict(&self, text: &str) -> Prediction<'_> {
        let mut predictor = self.predictor();
        predictor.predict(text);
        predictor.prediction
    }

    /// Classifies the caller's own tokens: see [`Trainer::add_tokens`](crate::Trainer::add_tokens).
    pub fn predict_tokens(
        &self,
        tokens: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Prediction<'_> {
        self.predict(&text::join_tokens(tokens, self.settings.preset == Preset::Classic))
    }

    /// A predictor that reuses its buffers.
    pub fn predictor(&self) -> Predictor<'_> {
        Predictor::new(self)
    }

    /// An empty pool, to give one verdict on several texts.
    pub fn pool(&self) -> Pool<'_> {
        Pool::new(self)
    }

    /// Classifies one text, and gives each word's share of the scores.
    ///
    /// ```
    /// use bayt_core::Model;
    ///
    /// let model = Model::train([("win cash now", "spam"), ("lunch at noon", "ham")])?;
    /// let why = model.explain("Cash, please");
    /// let cash = &why.words[0];
    /// let (ham, spam) = (cash.contributions[0], cash.contributions[1]);
    /// assert!(cash.text == "Cash" && spam > ham);
    /// # Ok::<(), bayt_core::Error>(())
    /// ```
    pub fn explain<'t>(&self, text: &'t str) -> Explanation<'_, 't> {
        let mut words = Vec::new();
        let explanation = explain::explain(self, text, |word| words.push(word));
        Explanation { words, ..explanation }
    }

    /// Like [`explain`](Self::explain), but hands the words to `visit` and keeps none, so that
    /// memory does not grow with the text.
    pub fn explain_each<'t>(
        &self,
        text: &'t str,
        mut visit: impl FnMut(&WordEvidence<'t>),
    ) -> Explanation<'_, 't> {
        explain::explain(self, text, |word| visit(&word))
    }

    /// Divides a text into stretches by label, such as the parts that each author wrote.
    ///
    /// ```
    /// use bayt_core::Model;
    ///
    /// let model = Model::train([("wine and roses", "hafez"), ("patience and kings", "saadi")])?;
    /// let text = "wine and roses\n".repeat(50) + &"patience and kings\n".repeat(50);
    /// let stretches = model.scan(&text).stretches;
    /// assert_eq!((stretches.len(), stretches[1].line, stretches[1].label), (2, 51, 1));
    /// # Ok::<(), bayt_core::Error>(())
    /// ```
    pub fn scan(&self, text: &str) -> Scan {
        scan::scan(self, text)
    }

    /// Whether its predictions have a [typicality](Prediction::typicality). Those of `auto` and
    /// `style` models do, unless they are of format version 1.
    pub fn measures_typicality(&self) -> bool {
        matches!(self.file.header.content, Content::Tuned(_))
    }

    /// The [typicality](Prediction::typicality) of one text.
    ///
    /// # Errors
    /// [`Error::NoTypicality`] unless the model [measures it](Self::measures_typicality).
    pub fn typicality(&self, text: &str) -> Result<f64> {
        self.predict(text).typicality().ok_or(Error::NoTypicality)
    }

    /// The settings, the sizes, and each label's `top` most telling words. A self-tuned model
    /// stores up to 100 for each label.
    pub fn summary(&self, top: usize) -> Summary {
        summary::summarize(self, top)
    }

    pub(crate) fn scorer(&self) -> &Scorer {
        self.scorer.get_or_init(|| Scorer::of(&self.file, &self.settings))
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model")
            .field("preset", &self.settings.preset)
            .field("labels", &Vec::from_iter(self.labels()))
            .finish_non_exhaustive()
    }
}

/// Fails unless there are labels to tell apart, and any given priors are theirs.
pub(crate) fn check_labels(labels: &[Label], settings: &Settings) -> Result<()> {
    let mut found = Vec::from_iter(labels.iter().map(|label| &label.name));
    found.sort();
    match (labels, &settings.priors) {
        ([], _) => Err(Error::NoRows),
        ([only], _) => Err(Error::OneLabel(only.name.clone())),
        (_, Priors::Given(shares)) => {
            let given = Vec::from_iter(shares.keys());
            let problem = format!("are given for {given:?}, but the labels are {found:?}");
            require(given == found, "priors", problem)
        }
        _ => Ok(()),
    }
}
