//! From rows to a model.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hashbrown::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::batch::Batch;
use super::count::Counter;
use super::tune::{self, OTHER, Shard};
use super::{Counts, Stop, classic};
use crate::error::{Error, Result, require};
use crate::format::Label;
use crate::predict::{Edition, Model, check_labels};
use crate::settings::{Preset, Settings};
use crate::{MAX_LABELS, MAX_TEXT_BYTES, text};

/// Takes rows one at a time, in any order, and makes a [`Model`].
///
/// Its memory follows the vocabulary, plus a bounded sample of rows for the presets that tune
/// themselves. The same rows give the same model, byte for byte, in any order and on any number of
/// threads.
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
    gathered: Gathered,
    stop: Stop,
}

/// What is kept of the rows.
enum Gathered {
    Classic(Counter),
    Tuned(Shard),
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
}

impl Trainer {
    /// A trainer with no rows yet.
    ///
    /// # Errors
    /// [`Error::Setting`] if a setting is out of range or does not go with the others.
    pub fn new(settings: Settings) -> Result<Self> {
        let settings = settings.checked()?;
        let gathered = match settings.preset {
            Preset::Classic => Gathered::Classic(Counter::default()),
            _ => Gathered::Tuned(Shard::new(&settings)),
        };
        let (labels, numbers, skipped, batch, stop) = Default::default();
        Ok(Self { settings, labels, numbers, skipped, batch, gathered, stop })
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
        self.stop = Stop(flag);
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
        // Rows often come label by label.
        let last = self.batch.rows.last().map(|row| row.label);
        let last = last.filter(|&last| self.labels[last].name == label);
        let label = last.map_or_else(|| self.number(label), Ok)?;
        self.labels[label].rows += 1;
        let group = if group.is_empty() { 0 } else { xxh3_64(group.as_bytes()) };
        self.batch.push(text, label, group);
        if self.batch.is_full() { self.flush() } else { Ok(()) }
    }

    /// Adds one row by someone who is no candidate. A model that has read such authors has the
    /// further label [`NONE`](crate::NONE), and needs only one candidate.
    ///
    /// With an empty `author`, each work is taken to be by someone else. Rows whose author is a
    /// candidate are left out, and so are copies of the candidates' texts.
    ///
    /// # Errors
    /// As [`add`](Self::add), and [`Error::Setting`] for `classic`.
    pub fn add_other(&mut self, text: &str, author: &str, group: &str) -> Result<()> {
        /// Works without an author are dealt among so many.
        const UNNAMED: u64 = 256;
        let problem = "needs the auto or style preset; classic holds nothing out";
        require(self.settings.preset != Preset::Classic, "others", problem)?;
        let label = match (author.trim(), group) {
            ("", "") => format!("{OTHER}{OTHER}{}", text::fingerprint(text) % UNNAMED),
            ("", _) => format!("{OTHER}{OTHER}{}", xxh3_64(group.as_bytes()) % UNNAMED),
            _ => format!("{OTHER}{author}"),
        };
        // Another file may use the same names for other works.
        let group = if group.is_empty() { String::new() } else { format!("{label}{OTHER}{group}") };
        self.add_in_group(text, &label, &group)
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
        Shard::check(&counts.file)?;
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
        match &mut self.gathered {
            Gathered::Classic(counter) => counter.merge(counts.file.body(), &numbers),
            Gathered::Tuned(shard) => shard.merge(&counts.file, &numbers),
        }
    }

    /// How many rows were passed over because their text was empty.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// Makes the model.
    ///
    /// # Errors
    /// [`Error::NoRows`], [`Error::OneLabel`], [`Error::TooFewOthers`], [`Error::UnlikeOthers`],
    /// [`Error::TooLarge`], or [`Error::Setting`] if a setting leaves no feature or given priors do not
    /// fit the labels.
    pub fn finish(mut self) -> Result<Model> {
        let new = self.sort_labels()?;
        check_labels(&tune::Cast::new(&self.labels).shown()?, &self.settings)?;
        let Self { settings, labels, gathered, stop, .. } = self;
        match gathered {
            Gathered::Classic(counter) => {
                let file = classic::seal(settings.clone(), labels, counter, &new)?;
                classic::check_features(&file, &settings)?;
                Model::new(file)
            }
            Gathered::Tuned(mut shard) => {
                let (sample, overflow) = shard.finish(&new)?;
                settings.check_not_all_left_out(sample.size() > 0)?;
                tune::tune(&settings, labels, sample, overflow, &stop)
            }
        }
    }

    /// Stops short of a model, at the [editions](crate::Summary::editions) that it would report.
    /// `classic` looks for none.
    ///
    /// # Errors
    /// [`Error::TooLarge`], or as [`finish`](Self::finish) if the other authors will not do.
    pub fn into_editions(mut self) -> Result<Vec<Edition>> {
        let new = self.sort_labels()?;
        let Gathered::Tuned(mut shard) = self.gathered else { return Ok(Vec::new()) };
        tune::editions(&self.settings, &self.labels, shard.finish(&new)?.0)
    }

    /// Stops short of a model, at a shard that will be merged and may lack labels.
    ///
    /// # Errors
    /// [`Error::Unmergeable`] if the preset is `classic` and pruned; or [`Error::TooLarge`].
    pub fn into_counts(mut self) -> Result<Counts> {
        Counts::allow(&self.settings)?;
        let new = self.sort_labels()?;
        let Self { settings, labels, gathered, .. } = self;
        let file = match gathered {
            Gathered::Classic(counter) => classic::seal(settings.clone(), labels, counter, &new),
            Gathered::Tuned(shard) => shard.seal(settings.clone(), labels, &new),
        };
        Ok(Counts { file: file?, settings })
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

    fn flush(&mut self) -> Result<()> {
        self.stop.check()?;
        let gathered = match &mut self.gathered {
            Gathered::Classic(counter) => classic::count(&self.settings, counter, &self.batch),
            Gathered::Tuned(shard) => shard.add(&self.batch),
        };
        self.batch.clear();
        gathered
    }

    /// Takes the last rows, puts the labels in order, and returns each one's new number.
    fn sort_labels(&mut self) -> Result<Vec<usize>> {
        self.flush()?;
        self.batch = Batch::default();
        self.labels.sort_by(|a, b| a.name.cmp(&b.name));
        let mut new = vec![0; self.labels.len()];
        for (sorted, label) in self.labels.iter().enumerate() {
            new[self.numbers[&label.name]] = sorted;
        }
        Ok(new)
    }
}

impl std::fmt::Debug for Trainer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trainer").field("settings", &self.settings).finish_non_exhaustive()
    }
}
