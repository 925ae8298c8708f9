//! What self-tuning keeps of the rows: a bounded sample of their passages, and the counts of the
//! rest.
//!
//! The sample is the passages with the lowest fingerprints, as many as fit. That does not depend on
//! the order of the rows or on how they were shared out, so shards merge to the bytes of one run.

use super::super::families;
use super::passages::{Passage, Sample};
use crate::error::{Error, Result};
use crate::format::{Content, Cursor, File, Header, Label, v2, v3};
use crate::parallel;
use crate::settings::Settings;
use crate::text::{self, Document, Family, Reading};
use crate::train::batch::Batch;
use crate::train::count::{Counter, Tally, encode};

/// Takes rows, or other shards.
pub(crate) struct Shard {
    reading: Reading,
    sample: Sample,
    /// What the sample holds, and may hold, in the units of [`cost`].
    cost: usize,
    budget: usize,
    /// The lowest fingerprint of a passage that is not in the sample.
    cutoff: Option<u64>,
    /// The counts of those passages.
    overflow: Counter,
    overflow_families: Vec<Family>,
}

const BUDGET: usize = 80_000_000;

/// A passage's share of the budget: its text, and about what its record takes.
fn cost(passage: &Passage) -> usize {
    passage.size as usize + 48
}

fn identity(passage: &Passage) -> (u64, u64, u64, u16) {
    (passage.fingerprint, passage.group, passage.row, passage.label)
}

impl Shard {
    pub fn new(settings: &Settings) -> Self {
        let reading = settings.reading(text::NORMALIZER);
        let overflow_families = families::of_overflow(settings.preset, settings.evidence);
        let (sample, cost, cutoff, overflow) = Default::default();
        Self { reading, sample, cost, budget: BUDGET, cutoff, overflow, overflow_families }
    }

    pub fn add(&mut self, batch: &Batch) -> Result<()> {
        let extractor = self.reading.passages(&[]);
        let parts = parallel::map(batch.rows.chunks(batch.rows.len() / 32 + 1), |rows| {
            let (mut document, mut part) = (Document::default(), Sample::default());
            for row in rows {
                let (text, first, mut hash) = (batch.text(row), part.passages.len(), 0);
                extractor.windows(text, &mut document, |window| {
                    let (text, label) = (&text[window.window.clone()], row.label as u16);
                    let stored = v2::Passage { text, label, group: row.group, row: 0, copies: 1 };
                    part.push(stored, window);
                    hash = text::chain(hash, window.fingerprint());
                });
                part.passages[first..].iter_mut().for_each(|passage| passage.row = hash);
            }
            part
        });
        parts.iter().try_for_each(|part| self.append(part))
    }

    /// Fails if the file is a shard whose passages were cut or counted in another way. Its
    /// normaliser may be an earlier one, since the sample is read again, and the normalisers differ
    /// only in characters that are too rare to matter among the counts.
    pub fn check(file: &File) -> Result<()> {
        let Content::Shard(shard) = &file.header.content else { return Ok(()) };
        let settings = &file.header.settings;
        let ours =
            families::stored(families::of_overflow(settings.preset.into(), settings.evidence));
        match (v3::Features { normalizer: ours.normalizer, ..shard.features.clone() }) == ours {
            true => Ok(()),
            false => Err(Error::Unmergeable("it was made by a release with other features".into())),
        }
    }

    /// Adds a stored shard, whose label `i` is `numbers[i]` here.
    pub fn merge(&mut self, file: &File, numbers: &[usize]) -> Result<()> {
        let Content::Shard(shard) = &file.header.content else { return Ok(()) };
        let (sample, records) = file.body().split_at(shard.sample_bytes);
        self.overflow.merge(records, numbers)?;
        self.cutoff = self.cutoff.into_iter().chain(shard.cutoff).min();
        let (mut rest, mut document) = (Cursor(sample), Document::default());
        let extractor = self.reading.pieces(2 * text::PASSAGE);
        while let Some(passage) = v2::Passage::read(&mut rest) {
            extractor.windows(passage.text, &mut document, |_| {});
            let label = numbers[usize::from(passage.label)] as u16;
            self.sample.push(v2::Passage { label, ..passage }, &document);
            self.spend(self.sample.passages.last().map_or(0, cost))?;
        }
        Ok(())
    }

    /// The sample and the counts of the rest, with label `i` renumbered `new[i]`.
    pub fn finish(&mut self, new: &[usize]) -> Result<(Sample, Tally)> {
        self.trim()?;
        let mut sample = std::mem::take(&mut self.sample);
        sample.reading = self.reading.clone();
        sample.passages.iter_mut().for_each(|own| own.label = new[usize::from(own.label)] as u16);
        let mut overflow = std::mem::take(&mut self.overflow).finish()?.0;
        overflow.renumber(new);
        Ok((sample, overflow))
    }

    /// Writes it as a file, with label `i` renumbered `new[i]`.
    pub fn seal(
        mut self,
        settings: Settings,
        mut labels: Vec<Label>,
        new: &[usize],
    ) -> Result<File> {
        let (mut sample, overflow) = self.finish(new)?;
        sample.passages.sort_unstable_by_key(identity);
        let mut bytes = Vec::new();
        for passage @ &Passage { label, group, row, copies, .. } in &sample.passages {
            v2::Passage { text: sample.text(passage), label, group, row, copies }.write(&mut bytes);
        }
        let tokens = overflow.tokens(labels.len(), |_| true);
        labels.iter_mut().zip(tokens).for_each(|(label, tokens)| label.tokens = tokens);
        let features = families::stored(self.overflow_families);
        let shard = v3::Shard { features, sample_bytes: bytes.len(), cutoff: self.cutoff };
        let (n_features, n_weights) = (overflow.n_features(), overflow.n_cells());
        let (settings, content) = (settings.into_stored(), Content::Shard(shard));
        let body = Vec::from_iter([bytes].into_iter().chain(encode(&overflow, Vec::new())));
        File::new(Header { settings, labels, n_features, n_weights, content }, &body)
    }

    fn append(&mut self, part: &Sample) -> Result<()> {
        self.sample.append(part);
        self.spend(part.passages.iter().map(cost).sum())
    }

    fn spend(&mut self, cost: usize) -> Result<()> {
        self.cost += cost;
        if self.cost > self.budget + self.budget / 4 { self.trim() } else { Ok(()) }
    }

    /// Joins repeats, and counts and drops the passages that are over the budget.
    fn trim(&mut self) -> Result<()> {
        let mut passages = std::mem::take(&mut self.sample.passages);
        let sample = &self.sample;
        passages.sort_unstable_by(|a, b| {
            identity(a).cmp(&identity(b)).then_with(|| sample.text(a).cmp(sample.text(b)))
        });
        let n_given = passages.len();
        passages.dedup_by(|repeat, first| {
            let same = identity(repeat) == identity(first);
            first.copies = first.copies.saturating_add(if same { repeat.copies } else { 0 });
            same
        });
        let mut spent = 0;
        let first_over = passages.iter().find(|passage| {
            spent += cost(passage);
            spent > self.budget
        });
        let cutoff = self.cutoff.into_iter().chain(first_over.map(|own| own.fingerprint)).min();
        let n_kept =
            passages.partition_point(|own| cutoff.is_none_or(|cutoff| own.fingerprint < cutoff));

        let extractor = self.reading.passages(&self.overflow_families);
        for dropped in passages[n_kept..].chunks(1024) {
            self.overflow.add(dropped, |passage, worker| {
                extractor.each(sample.text(passage), &mut worker.document, |window| {
                    let keys = (0..passage.copies).flat_map(|_| &window.keys);
                    keys.for_each(|&key| worker.sightings.add(key, passage.label.into(), false));
                });
            })?;
        }
        passages.truncate(n_kept);
        (self.cost, self.cutoff) = (passages.iter().map(cost).sum(), cutoff);
        self.sample.passages = passages;
        if n_kept < n_given - n_given / 16 {
            let sparse = std::mem::take(&mut self.sample);
            self.sample.append(&sparse);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_that_overflows_is_the_same_in_any_order_and_any_shards() {
        let label = |name: &str| Label { name: name.into(), rows: 1, tokens: 0 };
        let seal = |shard: Shard| {
            let file = shard.seal(Settings::auto(), vec![label("a"), label("b")], &[0, 1]).unwrap();
            let Content::Shard(stored) = &file.header.content else { unreachable!() };
            assert!(file.header.n_weights > 0 && stored.sample_bytes > 3000);
            file
        };
        let empty = || Shard { budget: 20_000, ..Shard::new(&Settings::auto()) };
        let of = |numbers: &mut dyn Iterator<Item = usize>| {
            let (mut shard, mut batch) = (empty(), Batch::default());
            numbers.for_each(|n| batch.push(&format!("row {}", n % 2500), n % 2, n as u64 % 5));
            shard.add(&batch).unwrap();
            seal(shard)
        };
        let mut merged = empty();
        for part in 0..3 {
            merged.merge(&of(&mut (part..3000).step_by(3)), &[0, 1]).unwrap();
        }
        let whole = of(&mut (0..3000));
        assert!(of(&mut (0..3000).rev()).bytes() == whole.bytes());
        assert!(seal(merged).bytes() == whole.bytes());
    }
}
