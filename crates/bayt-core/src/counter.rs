//! Counting batches of rows on every thread.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::classic::Lexicon;
use crate::error::Result;
use crate::parallel;
use crate::tally::{Sightings, Tally};
use crate::text::{Document, Extractor};

/// Rows, with their texts in one buffer.
#[derive(Default)]
pub(crate) struct Batch {
    pub text: String,
    pub rows: Vec<Row>,
}

pub(crate) struct Row {
    pub text: Range<usize>,
    pub label: usize,
    pub group: u64,
}

impl Batch {
    pub fn push(&mut self, text: &str, label: usize, group: u64) {
        self.rows.push(Row { text: self.text.len()..self.text.len() + text.len(), label, group });
        self.text.push_str(text);
    }
}

/// Counts one extractor's features.
pub(crate) struct Counter {
    extractor: Extractor,
    repeats: bool,
    /// Whether to keep the spelling of words.
    spell: bool,
    pub tally: Tally,
    /// By the thread that uses each, which so keeps it in its own cache.
    workers: Mutex<BTreeMap<usize, Worker>>,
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
    pub fn new(extractor: Extractor, repeats: bool, spell: bool) -> Self {
        Self { extractor, repeats, spell, tally: Tally::default(), workers: Mutex::default() }
    }

    pub fn add(&mut self, batch: &Batch) -> Result<()> {
        let idle = || self.workers.lock().unwrap_or_else(PoisonError::into_inner);
        parallel::map(batch.rows.chunks(batch.rows.len() / PIECES + 1), |rows| {
            let mut worker = idle().remove(&parallel::thread()).unwrap_or_default();
            for row in rows {
                let text = &batch.text[row.text.clone()];
                let keys = self.extractor.keys(text, self.repeats, &mut worker.document);
                worker.sightings.add(keys, row.label, row.group);
                if self.spell {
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
