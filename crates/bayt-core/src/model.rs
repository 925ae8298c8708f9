//! A trained model.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::classic::Given;
use crate::error::{Error, Result, require};
use crate::file::File;
use crate::scorer::{Scorer, Scratch};
use crate::settings::Priors;
use crate::{Counts, Explanation, Pool, Prediction, Settings, Summary, Trainer};
use crate::{explain, summary, text};

/// A trained classifier. It never changes, and is `Send + Sync` and cheap to clone.
#[derive(Clone)]
pub struct Model {
    pub(crate) file: File,
    /// Laid out on first use, which a model that is only saved never reaches.
    scorer: Arc<OnceLock<Scorer>>,
}

/// Predicts one text after another without allocating. Make one for each thread.
///
/// ```
/// use bayt_core::Model;
///
/// let model = Model::train([("win cash now", "spam"), ("lunch at noon", "ham")])?;
/// let mut predictor = model.predictor();
/// let labels = ["cash", "lunch"].map(|text| predictor.predict(text).label());
/// assert_eq!(labels, ["spam", "ham"]);
/// # Ok::<(), bayt_core::Error>(())
/// ```
pub struct Predictor<'m> {
    scorer: &'m Scorer,
    body: &'m [u8],
    scratch: Scratch,
    prediction: Prediction<'m>,
}

impl Model {
    /// Trains the default model on (text, label) pairs. [`Trainer`] has the options.
    ///
    /// # Errors
    /// As [`Trainer::add`] and [`Trainer::finish`].
    pub fn train(
        rows: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self> {
        let mut trainer = Trainer::new(Settings::auto())?;
        trainer.extend(rows)?;
        trainer.finish()
    }

    /// Builds a `classic` model with no training, from each label's prior and each word's
    /// P(word | label), listed in the order of `priors`.
    ///
    /// ```
    /// use bayt_core::Model;
    ///
    /// let model = Model::from_probabilities(
    ///     [("spam", 0.4), ("ham", 0.6)],
    ///     [
    ///         ("dear", [0.0013, 0.0009]),
    ///         ("sir", [0.0023, 0.0004]),
    ///         (",", [0.0220, 0.0241]),
    ///         ("first", [0.0018, 0.0023]),
    ///         ("I", [0.0062, 0.0119]),
    ///         ("must", [0.0034, 0.0028]),
    ///         ("solicit", [0.0007, 0.0002]),
    ///     ],
    /// )?;
    /// let prediction = model.predict("dear sir , first I must solicit");
    ///
    /// assert!(model.labels().eq(["ham", "spam"]));
    /// assert_eq!(format!("{:.6?}", prediction.scores()), "[-43.974923, -41.804825]");
    /// assert_eq!(prediction.label(), "spam");
    /// assert_eq!(format!("{:.6}", prediction.probability()), "0.897532");
    /// # Ok::<(), bayt_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`] if the priors do not add up to 1, a probability is out of range, or a
    /// label or word is given twice.
    pub fn from_probabilities(
        priors: impl IntoIterator<Item = (impl Into<String>, f64)>,
        words: impl IntoIterator<Item = (impl Into<String>, impl AsRef<[f64]>)>,
    ) -> Result<Self> {
        let priors = priors.into_iter().map(|(label, prior)| (label.into(), prior));
        let words = words.into_iter().map(|(word, row)| (word.into(), row.as_ref().to_vec()));
        Self::new(Given::seal(priors.collect(), words.collect())?)
    }

    /// Reads a model file.
    ///
    /// # Errors
    /// [`Error::Io`], or as [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(File::load(path.as_ref())?)
    }

    /// Uses the bytes of a model file in place: a `Vec<u8>`, `include_bytes!` or a memory map.
    ///
    /// # Errors
    /// [`Error::NotAModel`], [`Error::TooNew`], [`Error::Truncated`] or [`Error::Damaged`]; and
    /// [`Error::OneLabel`] or [`Error::NoRows`] for a shard that only [`Counts`] can read.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::new(File::parse(Arc::new(bytes))?)
    }

    pub(crate) fn new(file: File) -> Result<Self> {
        let labels = &file.header.labels;
        Error::unless_enough(labels)?;
        if let Priors::Given(shares) = &file.header.settings.textbook.priors {
            let (given, found) =
                (Vec::from_iter(shares.keys()), labels.iter().map(|label| &label.name));
            let found = Vec::from_iter(found);
            require(
                given == found,
                format!("priors are given for {given:?}, but the labels are {found:?}"),
            )?;
        }
        Ok(Self { file, scorer: Arc::default() })
    }

    /// Writes the model file, whole or not at all.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.file.save(path.as_ref())
    }

    /// The bytes of the model file.
    pub fn as_bytes(&self) -> &[u8] {
        self.file.bytes()
    }

    /// The labels, in sorted order.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.file.header.labels.iter().map(|label| label.name.as_str())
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

    /// Classifies the caller's own tokens: see [`Trainer::add_tokens`].
    pub fn predict_tokens(
        &self,
        tokens: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Prediction<'_> {
        self.predict(&text::join_tokens(tokens, self.file.header.settings.preset))
    }

    /// A predictor that reuses its buffers.
    pub fn predictor(&self) -> Predictor<'_> {
        let prediction =
            Prediction { labels: &self.file.header.labels, scores: Vec::new(), known: 0 };
        Predictor {
            scorer: self.scorer(),
            body: self.file.body(),
            scratch: Scratch::default(),
            prediction,
        }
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
        explain::explain(self, text)
    }

    /// The settings, the sizes, and each label's `top` most telling words. A self-tuned model
    /// stores up to 100 for each label.
    pub fn summary(&self, top: usize) -> Summary {
        summary::summarize(&self.file, top)
    }

    /// The counts behind a `classic` model, to add to.
    ///
    /// # Errors
    /// [`Error::Unmergeable`] if the model is self-tuned, pruned or was given its probabilities.
    pub fn counts(&self) -> Result<Counts> {
        Counts::new(self.file.clone())
    }

    pub(crate) fn scorer(&self) -> &Scorer {
        self.scorer.get_or_init(|| Scorer::of(&self.file))
    }
}

impl<'m> Predictor<'m> {
    /// Classifies one text. The answer lasts until the next call; clone it to keep it.
    pub fn predict(&mut self, text: &str) -> &Prediction<'m> {
        let Self { scorer, body, scratch, prediction } = self;
        prediction.known = scorer.score(body, text, scratch, &mut prediction.scores);
        prediction
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model")
            .field("preset", &self.file.header.settings.preset)
            .field("labels", &Vec::from_iter(self.labels()))
            .finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Predictor<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Predictor").finish_non_exhaustive()
    }
}
