//! Counting features on every thread.

mod lexicon;
mod tally;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

pub(crate) use lexicon::Lexicon;
pub(crate) use tally::{Cell, Partition, Sightings, Tally, total};

use crate::error::Result;
use crate::format::records::{self, Record};
use crate::parallel;
use crate::text::{Distinct, Document};

/// A tally, and the sightings that are on their way to it.
#[derive(Default)]
pub(crate) struct Counter {
    tally: Tally,
    /// By the thread that uses each, which so keeps it in its own cache.
    workers: Mutex<BTreeMap<usize, Worker>>,
}

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct Worker {
    pub document: Document,
    pub sightings: Sightings,
    pub lexicon: Lexicon,
    /// The features of the work in hand.
    pub seen: Distinct,
}

/// How many pieces a batch is cut into: enough for threads to even out.
const PIECES: usize = 64;
/// The fewest sightings that are worth a pass over the tally.
const MIN_SIGHTINGS: usize = 1 << 21;

impl From<Tally> for Counter {
    fn from(tally: Tally) -> Self {
        Self { tally, workers: Mutex::default() }
    }
}

impl Counter {
    /// Has `sight` file the sightings of each item. They all wait in memory, so the items should be
    /// about a megabyte of text.
    pub fn add<T: Sync>(
        &mut self,
        items: &[T],
        sight: impl Fn(&T, &mut Worker) + Sync,
    ) -> Result<()> {
        let idle = || self.workers.lock().unwrap_or_else(PoisonError::into_inner);
        parallel::map(items.chunks(items.len() / PIECES + 1), |items| {
            let mut worker = idle().remove(&parallel::thread()).unwrap_or_default();
            items.iter().for_each(|item| sight(item, &mut worker));
            idle().insert(parallel::thread(), worker);
        });
        // Waiting for a share of the tally's size keeps the total cost of merging linear.
        let waiting: usize = idle().values().map(|worker| worker.sightings.len()).sum();
        if waiting >= MIN_SIGHTINGS.max(self.tally.n_cells() / 4) { self.count() } else { Ok(()) }
    }

    /// Adds stored counts, whose label `i` is `numbers[i]` here.
    pub fn merge(&mut self, body: &[u8], numbers: &[usize]) -> Result<()> {
        let workers = self.workers.get_mut().unwrap_or_else(PoisonError::into_inner);
        let lexicon = &mut workers.entry(0).or_default().lexicon;
        for record in records::records(body).filter(|record| !record.word.is_empty()) {
            lexicon.add(record.key, || record.word);
        }
        self.tally.add(records::records(body).flat_map(|record @ Record { key, .. }| {
            record.counts().map(move |(label, count)| (key, numbers[label], count))
        }))
    }

    /// The counts, and the spellings.
    pub fn finish(mut self) -> Result<(Tally, Vec<Lexicon>)> {
        self.count()?;
        let workers = self.workers.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok((self.tally, workers.into_values().map(|worker| worker.lexicon).collect()))
    }

    fn count(&mut self) -> Result<()> {
        let workers = self.workers.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.tally
            .count(&mut Vec::from_iter(workers.values_mut().map(|worker| &mut worker.sightings)))
    }
}

/// The tally as the records of a file, in parts.
pub(crate) fn encode(tally: &Tally, mut lexicons: Vec<Lexicon>) -> Vec<Vec<u8>> {
    parallel::map(&mut lexicons, Lexicon::sort);
    parallel::map(tally.partitions(), |partition| {
        let spellings = lexicons.iter().map(|lexicon| lexicon.from(partition.first_key()));
        let (mut spellings, mut bytes) =
            (Vec::from_iter(spellings.map(Iterator::peekable)), Vec::new());
        for (key, cells) in partition.features() {
            let word = spellings.iter_mut().find_map(|words| {
                while words.next_if(|&(other, _)| other < key).is_some() {}
                words.next_if(|&(other, _)| other == key)
            });
            let counts = cells.iter().map(|cell| (cell.label(), cell.count));
            records::write(&mut bytes, key, word.map(|(_, word)| word).unwrap_or_default(), counts);
        }
        bytes
    })
}
