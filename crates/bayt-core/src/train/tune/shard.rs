//! What self-tuning keeps of the rows: a bounded sample of their passages, and the counts of the
//! rest.
//!
//! The sample is the passages with the lowest fingerprints, as many as fit. That does not depend on
//! the order of the rows or on how they were shared out, so shards merge to the bytes of one run.

use super::plan::{self, SAMPLE_SIZE};
use crate::error::{Error, Result};
use crate::format::{Content, Cursor, File, Header, Label, v2};
use crate::parallel;
use crate::settings::{Preset, Settings};
use crate::text::{self, Document, Extractor};
use crate::train::batch::Batch;
use crate::train::count::{Counter, Tally, encode};

/// Takes rows, or other shards.
pub(crate) struct Shard {
    sample: Sample,
    /// What the sample holds, and may hold, in the units of [`Passage::cost`].
    cost: usize,
    budget: usize,
    overflow: Counter,
}

/// Passages, with their texts in one buffer.
pub(crate) struct Sample {
    preset: Preset,
    text: String,
    pub(super) passages: Vec<Passage>,
    /// The lowest fingerprint of a passage that is not here.
    cutoff: Option<u64>,
    /// The counts of those passages, once the shard is finished.
    pub(super) overflow: Tally,
}

#[derive(Clone, Copy)]
pub(super) struct Passage {
    start: usize,
    bytes: u32,
    /// Its [normalised size](Document::size), which does not depend on how it was typed.
    pub size: u32,
    pub n_words: u16,
    pub label: u16,
    /// How many times it was given.
    pub copies: u32,
    /// The hash of its group's name, or 0.
    pub group: u64,
    /// The fingerprint of its whole row, and its own.
    pub row: u64,
    pub fingerprint: u64,
    /// See [`Document::sketch`].
    pub sketch: [u32; 4],
}

/// What normalising a passage tells about it.
struct Measures {
    size: u32,
    n_words: u16,
    fingerprint: u64,
    sketch: [u32; 4],
}

impl Measures {
    fn of(passage: &Document) -> Self {
        Self {
            size: passage.size() as u32,
            n_words: passage.words.len() as u16,
            fingerprint: passage.fingerprint(),
            sketch: passage.sketch(),
        }
    }
}

impl Passage {
    /// Its share of the budget: its text, and about what its record takes.
    fn cost(&self) -> usize {
        self.size as usize + 48
    }

    fn identity(&self) -> (u64, u64, u64, u16) {
        (self.fingerprint, self.group, self.row, self.label)
    }
}

impl Shard {
    pub fn new(preset: Preset) -> Self {
        let (text, passages, cutoff, overflow) = Default::default();
        let sample = Sample { preset, text, passages, cutoff, overflow };
        Self { sample, cost: 0, budget: SAMPLE_SIZE, overflow: Counter::default() }
    }

    pub fn add(&mut self, batch: &Batch) -> Result<()> {
        let extractor = Extractor::passages(&[]);
        let parts = parallel::map(batch.rows.chunks(batch.rows.len() / 32 + 1), |rows| {
            let (mut document, mut passages) = (Document::default(), Vec::new());
            for row in rows {
                let (text, first, mut hash) = (batch.text(row), passages.len(), 0);
                extractor.windows(text, &mut document, |window| {
                    let (text, label) = (&text[window.window.clone()], row.label as u16);
                    let stored = v2::Passage { text, label, group: row.group, row: 0, copies: 1 };
                    hash = text::chain(hash, window.fingerprint());
                    passages.push((stored, Measures::of(window)));
                });
                passages[first..].iter_mut().for_each(|(passage, ..)| passage.row = hash);
            }
            passages
        });
        parts.into_iter().flatten().try_for_each(|(passage, measures)| self.push(passage, measures))
    }

    /// Fails if the file is a shard that another release cut up in another way.
    pub fn check(file: &File) -> Result<()> {
        match &file.header.content {
            Content::Shard(shard)
                if shard.features != features(file.header.settings.preset.into()) =>
            {
                Err(Error::Unmergeable("it was made by a release with other features".into()))
            }
            _ => Ok(()),
        }
    }

    /// Adds a stored shard, whose label `i` is `numbers[i]` here.
    pub fn merge(&mut self, file: &File, numbers: &[usize]) -> Result<()> {
        let Content::Shard(shard) = &file.header.content else { return Ok(()) };
        let (sample, records) = file.body().split_at(shard.sample_bytes);
        self.overflow.merge(records, numbers)?;
        self.sample.cutoff = self.sample.cutoff.into_iter().chain(shard.cutoff).min();
        let (mut rest, mut document) = (Cursor(sample), Document::default());
        let extractor = Extractor::pieces(2 * text::PASSAGE);
        while let Some(passage) = v2::Passage::read(&mut rest) {
            extractor.windows(passage.text, &mut document, |_| {});
            let label = numbers[usize::from(passage.label)] as u16;
            self.push(v2::Passage { label, ..passage }, Measures::of(&document))?;
        }
        Ok(())
    }

    /// The sample, with label `i` renumbered `new[i]`.
    pub fn finish(mut self, new: &[usize]) -> Result<Sample> {
        self.trim()?;
        let mut sample = Sample { overflow: self.overflow.finish()?.0, ..self.sample };
        sample.overflow.renumber(new);
        sample.passages.iter_mut().for_each(|own| own.label = new[usize::from(own.label)] as u16);
        Ok(sample)
    }

    fn push(&mut self, passage: v2::Passage, measures: Measures) -> Result<()> {
        let v2::Passage { text, label, group, row, copies } = passage;
        let Measures { size, n_words, fingerprint, sketch } = measures;
        let (start, bytes) = (self.sample.text.len(), text.len() as u32);
        let passage =
            Passage { start, bytes, size, n_words, label, copies, group, row, fingerprint, sketch };
        self.sample.text.push_str(text);
        self.sample.passages.push(passage);
        self.cost += passage.cost();
        if self.cost > self.budget + self.budget / 4 { self.trim() } else { Ok(()) }
    }

    /// Joins repeats, and counts and drops the passages that are over the budget.
    fn trim(&mut self) -> Result<()> {
        let Sample { preset, text, passages, cutoff, .. } = &mut self.sample;
        let text_of = |passage: &Passage| &text[passage.start..][..passage.bytes as usize];
        passages.sort_unstable_by(|a, b| {
            a.identity().cmp(&b.identity()).then_with(|| text_of(a).cmp(text_of(b)))
        });
        let n_given = passages.len();
        passages.dedup_by(|repeat, first| {
            let same = repeat.identity() == first.identity();
            first.copies = first.copies.saturating_add(if same { repeat.copies } else { 0 });
            same
        });
        let mut cost = 0;
        let first_over = passages.iter().find(|passage| {
            cost += passage.cost();
            cost > self.budget
        });
        *cutoff = cutoff.iter().copied().chain(first_over.map(|passage| passage.fingerprint)).min();
        let n_kept =
            passages.partition_point(|own| cutoff.is_none_or(|cutoff| own.fingerprint < cutoff));

        let extractor = Extractor::passages(plan::overflow_families(*preset));
        for dropped in passages[n_kept..].chunks(1024) {
            self.overflow.add(dropped, |passage, worker| {
                extractor.each(text_of(passage), &mut worker.document, |window| {
                    let keys = (0..passage.copies).flat_map(|_| &window.keys);
                    keys.for_each(|&key| worker.sightings.add(key, passage.label.into(), false));
                });
            })?;
        }
        passages.truncate(n_kept);
        self.cost = passages.iter().map(Passage::cost).sum();
        if n_kept < n_given - n_given / 16 {
            let mut kept = String::with_capacity(text.len());
            for passage in passages {
                kept.push_str(text_of(passage));
                passage.start = kept.len() - passage.bytes as usize;
            }
            *text = kept;
        }
        Ok(())
    }
}

impl Sample {
    pub(super) fn text(&self, passage: &Passage) -> &str {
        &self.text[passage.start..][..passage.bytes as usize]
    }

    /// The sum of its passages' sizes.
    pub(super) fn size(&self) -> usize {
        self.passages.iter().map(|passage| passage.size as usize).sum()
    }

    /// Adds the pieces of a passage, of at most `limit` words each, to `pieces`.
    pub(super) fn cut(
        &self,
        passage: &Passage,
        limit: usize,
        document: &mut Document,
        pieces: &mut Vec<Passage>,
    ) {
        let extractor = Extractor::pieces(limit);
        extractor.windows(self.text(passage), document, |piece| {
            let Measures { size, n_words, fingerprint, sketch } = Measures::of(piece);
            let (start, bytes) = (passage.start + piece.window.start, piece.window.len() as u32);
            pieces.push(Passage { start, bytes, size, n_words, fingerprint, sketch, ..*passage });
        });
    }

    /// Writes it as a shard's file.
    pub fn seal(mut self, settings: Settings, mut labels: Vec<Label>) -> Result<File> {
        self.passages.sort_unstable_by_key(Passage::identity);
        let mut sample = Vec::new();
        for passage @ &Passage { label, group, row, copies, .. } in &self.passages {
            v2::Passage { text: self.text(passage), label, group, row, copies }.write(&mut sample);
        }
        let Self { preset, cutoff, overflow, .. } = self;
        let tokens = overflow.tokens(labels.len(), |_| true);
        labels.iter_mut().zip(tokens).for_each(|(label, tokens)| label.tokens = tokens);
        let shard = v2::Shard { features: features(preset), sample_bytes: sample.len(), cutoff };
        let (n_features, n_weights) = (overflow.n_features(), overflow.n_cells());
        let (settings, content) = (settings.into_stored(), Content::Shard(shard));
        let body = Vec::from_iter([sample].into_iter().chain(encode(&overflow, Vec::new())));
        File::new(Header { settings, labels, n_features, n_weights, content }, &body)
    }
}

fn features(preset: Preset) -> v2::Features {
    plan::features(plan::overflow_families(preset))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_that_overflows_is_the_same_in_any_order_and_any_shards() {
        let label = |name: &str| Label { name: name.into(), rows: 1, tokens: 0 };
        let seal = |shard: Shard| {
            let sample = shard.finish(&[0, 1]).unwrap();
            assert!(sample.overflow.n_cells() > 0 && sample.passages.len() > 100);
            sample.seal(Settings::auto(), vec![label("a"), label("b")]).unwrap()
        };
        let empty = || Shard { budget: 20_000, ..Shard::new(Preset::Auto) };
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
