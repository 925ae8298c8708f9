//! From rows to a model.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hashbrown::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::count::{Batch, Counter, Note, Row};
use super::tune::{self, Recipe, Sample};
use super::{Counts, classic};
use crate::error::{Error, Result};
use crate::format::records::records;
use crate::format::{File, Label};
use crate::predict::{Model, check_labels};
use crate::settings::{Counting, Preset, Settings};
use crate::{MAX_LABELS, MAX_TEXT_BYTES, text};

/// Takes rows one at a time, in any order, and makes a [`Model`].
///
/// Its memory follows the vocabulary, plus a bounded sample of rows for the presets that tune
/// themselves. The same rows give the same model, byte for byte, on any number of threads.
///
/// ```
/// use bayt_core::{Settings, Trainer};
///
/// let mut trainer = Trainer::new(Settings::classic())?;
/// trainer.extend([("win cash now", "spam"), ("lunch at noon", "ham")])?;
/// let model = trainer.finish()?;
///
/// // Later, with more rows:
/// let mut trainer = Trainer::resume(&model.counts()?)?;
/// trainer.add("your invoice is attached", "work")?;
/// assert_eq!(trainer.finish()?.predict("an invoice").label(), "work");
/// # Ok::<(), bayt_core::Error>(())
/// ```
pub struct Trainer {
    settings: Settings,
    /// In the order that they were met.
    labels: Vec<Label>,
    numbers: HashMap<String, usize>,
    skipped: u64,
    batch: Batch,
    /// One for `classic`. Otherwise one for each recipe, chosen once the first batch is in.
    counters: Vec<Counter>,
    recipes: Vec<Recipe>,
    sample: Option<Sample>,
    stop: Arc<AtomicBool>,
}

/// Enough text to keep threads busy, and little enough to stay in cache.
const BATCH_BYTES: usize = 1 << 20;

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
}

impl Trainer {
    /// A trainer with no rows yet.
    ///
    /// # Errors
    /// [`Error::Setting`] if a setting is out of range or does not go with the others.
    pub fn new(settings: Settings) -> Result<Self> {
        let settings = settings.checked()?;
        let (options, classic) = (&settings, settings.preset == Preset::Classic);
        let counter = classic.then(|| {
            let spell = options.word_ngrams.as_ref().is_some_and(|lengths| lengths.contains(&1));
            let repeats = options.counting != Counting::Presence;
            Counter::new(options.classic_extractor(), repeats, spell.then_some(Note::Spellings))
        });
        Ok(Self {
            labels: Vec::new(),
            numbers: HashMap::new(),
            skipped: 0,
            batch: Batch::default(),
            counters: Vec::from_iter(counter),
            recipes: Vec::new(),
            sample: (!classic).then(Sample::default),
            stop: Arc::default(),
            settings,
        })
    }

    /// A trainer that goes on from these counts, with their settings.
    ///
    /// # Errors
    /// As [`merge`](Self::merge).
    pub fn resume(counts: &Counts) -> Result<Self> {
        let mut trainer = Self::new(counts.settings.clone())?;
        trainer.merge(counts)?;
        Ok(trainer)
    }

    /// Lets another thread end the training. Once `flag` is set, adding rows and finishing soon
    /// fail with [`Error::Stopped`].
    pub fn stop_on(&mut self, flag: Arc<AtomicBool>) {
        self.stop = flag;
    }

    /// Adds one row. An empty text teaches nothing, and is only counted as
    /// [`skipped`](Self::skipped). Labels are taken exactly as given.
    ///
    /// # Errors
    /// [`Error::EmptyLabel`], [`Error::TextTooLong`], [`Error::TooManyLabels`] or
    /// [`Error::TooLarge`].
    pub fn add(&mut self, text: &str, label: &str) -> Result<()> {
        self.add_in_group(text, label, "")
    }

    /// Adds one row of a group, such as a poem or a book. Self-tuning holds out a group's rows
    /// together, so that it learns what carries over to other groups. A row with an empty group
    /// stands alone, and `classic` ignores groups.
    ///
    /// # Errors
    /// As [`add`](Self::add).
    pub fn add_in_group(&mut self, text: &str, label: &str, group: &str) -> Result<()> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(Error::TextTooLong);
        }
        if text.chars().all(text::is_space) {
            self.skipped += 1;
            return Ok(());
        }
        let label = self.number(label)?;
        self.labels[label].rows += 1;
        let named_group = Some(group)
            .filter(|name| !name.is_empty())
            .and_then(|name| NonZeroU64::new(xxh3_64(name.as_bytes())));
        self.batch.push(text, Row { text: 0..0, label, named_group, fingerprint: 0 });
        let full = if self.counters.is_empty() { tune::SMALL_CORPUS_BYTES } else { BATCH_BYTES };
        if self.batch.text.len() > full { self.count_batch() } else { Ok(()) }
    }

    /// Adds one row of the caller's own tokens, to go with [`Model::predict_tokens`]. To `classic`
    /// each token is one word, spaces and all; the other presets normalise it like any text.
    ///
    /// # Errors
    /// As [`add`](Self::add).
    pub fn add_tokens(
        &mut self,
        tokens: impl IntoIterator<Item = impl AsRef<str>>,
        label: &str,
    ) -> Result<()> {
        self.add(&text::join_tokens(tokens, self.settings.preset == Preset::Classic), label)
    }

    /// Adds (text, label) pairs.
    ///
    /// # Errors
    /// As [`add`](Self::add), at the first bad row.
    pub fn extend(
        &mut self,
        rows: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<()> {
        rows.into_iter().try_for_each(|(text, label)| self.add(text.as_ref(), label.as_ref()))
    }

    /// Adds counts made elsewhere, with exactly the result of adding their rows.
    ///
    /// # Errors
    /// [`Error::Unmergeable`] if they were made with other settings, [`Error::TooManyLabels`] or
    /// [`Error::TooLarge`].
    pub fn merge(&mut self, counts: &Counts) -> Result<()> {
        let header = &counts.file.header;
        if counts.settings != self.settings {
            return Err(Error::Unmergeable(self.settings.difference(&counts.settings)));
        }
        let known =
            |label: &Label| self.numbers.get(&label.name).map(|&number| &self.labels[number]);
        if self.labels.len() + header.labels.iter().filter(|label| known(label).is_none()).count()
            > MAX_LABELS
        {
            return Err(Error::TooManyLabels);
        }
        if header
            .labels
            .iter()
            .any(|label| known(label).is_some_and(|own| own.rows + label.rows > Label::MAX_COUNT))
        {
            return Err(Error::TooLarge);
        }
        let mut numbers = Vec::new();
        for label in &header.labels {
            let number = self.number(&label.name)?;
            self.labels[number].rows += label.rows;
            numbers.push(number);
        }
        let numbers = &numbers;
        let (counter, records) = (&mut self.counters[0], || records(counts.file.body()));
        let lexicon = counter.lexicon();
        for record in records().filter(|record| !record.word.is_empty()) {
            lexicon.add(record.key, record.word);
        }
        counter.tally.add(records().flat_map(|record| {
            record.counts().map(move |(label, count)| (record.key, numbers[label], count))
        }))
    }

    /// How many rows were passed over because their text was empty.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// Makes the model.
    ///
    /// # Errors
    /// [`Error::NoRows`], [`Error::OneLabel`], [`Error::TooLarge`], or [`Error::Setting`] if given
    /// priors do not name the same labels as the rows.
    pub fn finish(self) -> Result<Model> {
        check_labels(&self.labels, &self.settings)?;
        Model::new(self.seal()?)
    }

    /// Stops at the counts, for a shard that will be merged and may lack labels.
    ///
    /// # Errors
    /// [`Error::Unmergeable`] unless the preset is `classic`, unpruned; or [`Error::TooLarge`].
    pub fn into_counts(self) -> Result<Counts> {
        Counts::allow(&self.settings)?;
        let settings = self.settings.clone();
        Ok(Counts { file: self.seal()?, settings })
    }

    fn number(&mut self, label: &str) -> Result<usize> {
        if let Some(&number) = self.numbers.get(label) {
            return Ok(number);
        }
        if label.trim().is_empty() {
            return Err(Error::EmptyLabel);
        }
        if self.labels.len() == MAX_LABELS {
            return Err(Error::TooManyLabels);
        }
        self.numbers.insert(label.to_owned(), self.labels.len());
        self.labels.push(Label { name: label.to_owned(), rows: 0, tokens: 0 });
        Ok(self.labels.len() - 1)
    }

    fn count_batch(&mut self) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(Error::Stopped);
        }
        if self.counters.is_empty() {
            self.recipes = Recipe::candidates(self.settings.preset, &self.batch);
            self.counters = self.recipes.iter().map(|recipe| recipe.counter()).collect();
        }
        let counted = self.counters.iter_mut().try_for_each(|counter| counter.add(&mut self.batch));
        self.sample.iter_mut().for_each(|sample| sample.offer(&self.batch));
        self.batch.text.clear();
        self.batch.rows.clear();
        counted
    }

    fn seal(mut self) -> Result<File> {
        self.count_batch()?;
        let Self { settings, mut labels, numbers, counters, recipes, sample, .. } = self;
        labels.sort_by(|a, b| a.name.cmp(&b.name));
        let mut new = vec![0; labels.len()];
        labels.iter().enumerate().for_each(|(sorted, label)| new[numbers[&label.name]] = sorted);

        let counted = counters.into_iter().map(|counter| counter.finish(&new));
        let (mut tallies, mut lexicons): (Vec<_>, Vec<_>) = counted.collect::<Result<_>>()?;
        match sample {
            None => classic::seal(settings, labels, tallies.remove(0), lexicons.remove(0)),
            Some(sample) => {
                tune::seal(settings, labels, recipes.into_iter().zip(tallies), sample, &new)
            }
        }
    }
}

impl std::fmt::Debug for Trainer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trainer").field("settings", &self.settings).finish_non_exhaustive()
    }
}
