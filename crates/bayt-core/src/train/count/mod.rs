//! Counting batches of rows on every thread.

mod lexicon;
mod tally;

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

pub(crate) use lexicon::Lexicon;
use tally::Sightings;
pub(crate) use tally::{Cell, Partition, Tally, group_bit, total};

use crate::error::Result;
use crate::parallel;
use crate::text::{Document, Extractor};

/// Rows, with their texts in one buffer.
#[derive(Default)]
pub(crate) struct Batch {
    pub text: String,
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub text: Range<usize>,
    pub label: usize,
    /// The hash of its group's name, if it was given one.
    pub named_group: Option<NonZeroU64>,
    /// The hash of its normalised text, once [`Note::Fingerprints`] has set it.
    pub fingerprint: u64,
}

impl Row {
    /// The hash of the rows that are held out with it: its named group, or else its repeats.
    pub fn group(&self) -> u64 {
        self.named_group.map_or(self.fingerprint, NonZeroU64::get)
    }
}

impl Batch {
    /// Adds `row`, with a copy of `text` for its text.
    pub fn push(&mut self, text: &str, row: Row) {
        self.rows.push(Row { text: self.text.len()..self.text.len() + text.len(), ..row });
        self.text.push_str(text);
    }
}

/// Counts one extractor's features.
pub(crate) struct Counter {
    extractor: Extractor,
    repeats: bool,
    note: Option<Note>,
    pub tally: Tally,
    /// By the thread that uses each, which so keeps it in its own cache.
    workers: Mutex<BTreeMap<usize, Worker>>,
}

/// What else to keep while each text is in pieces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Note {
    /// How each word is spelled.
    Spellings,
    /// Each row's fingerprint, which is the extractor's last feature.
    Fingerprints,
}

#[derive(Default)]
struct Worker {
    document: Document,
    sightings: Sightings,
    lexicon: Lexicon,
}

/// How many pieces a batch is cut into: enough for threads to even out.
const PIECES: usize = 64;
/// The fewest sightings that are worth a pass over the tally.
const MIN_SIGHTINGS: usize = 1 << 21;

impl Counter {
    pub fn new(extractor: Extractor, repeats: bool, note: Option<Note>) -> Self {
        Self { extractor, repeats, note, tally: Tally::default(), workers: Mutex::default() }
    }

    pub fn add(&mut self, batch: &mut Batch) -> Result<()> {
        let idle = || self.workers.lock().unwrap_or_else(PoisonError::into_inner);
        let size = batch.rows.len() / PIECES + 1;
        parallel::map(batch.rows.chunks_mut(size), |rows| {
            let mut worker = idle().remove(&parallel::thread()).unwrap_or_default();
            for row in rows {
                let text = &batch.text[row.text.clone()];
                let keys = self.extractor.keys(text, self.repeats, &mut worker.document);
                if let (Some(Note::Fingerprints), Some(whole)) = (self.note, keys.last()) {
                    row.fingerprint = whole.hash();
                }
                worker.sightings.add(keys, row.label, row.group());
                if self.note == Some(Note::Spellings) {
                    for (key, word) in worker.document.word_keys() {
                        worker.lexicon.add(key, &text.as_bytes()[word.typed.clone()]);
                    }
                }
            }
            idle().insert(parallel::thread(), worker);
        });
        // Waiting for a share of the tally's size keeps the total cost of merging linear.
        let waiting: usize = idle().values().map(|worker| worker.sightings.len()).sum();
        if waiting >= MIN_SIGHTINGS.max(self.tally.n_cells() / 4) { self.count() } else { Ok(()) }
    }

    /// A lexicon to add spellings to.
    pub fn lexicon(&mut self) -> &mut Lexicon {
        let workers = self.workers.get_mut().unwrap_or_else(PoisonError::into_inner);
        &mut workers.entry(0).or_default().lexicon
    }

    /// The counts, with label `i` renumbered `new[i]`, and the spellings.
    pub fn finish(mut self, new: &[usize]) -> Result<(Tally, Vec<Lexicon>)> {
        self.count()?;
        self.tally.renumber(new);
        let workers = self.workers.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok((self.tally, workers.into_values().map(|worker| worker.lexicon).collect()))
    }

    fn count(&mut self) -> Result<()> {
        let workers = self.workers.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.tally
            .count(&mut Vec::from_iter(workers.values_mut().map(|worker| &mut worker.sightings)))
    }
}
