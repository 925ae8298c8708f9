//! All that is learned from some works before anything is held out: counts, and a regression.

use super::Job;
use super::evidence::{Evidence, Spread};
use super::plan::{BATCH_SIZE, STINT_SIZE};
use super::regression::Regression;
use super::signals::Signals;
use super::works::Work;
use crate::error::Result;
use crate::format::index::{Index, OwnedIndex};
use crate::hints::prefetch;
use crate::text::{Document, Family, Key};
use crate::train::count::{Cell, Counter, Tally, Worker, total};

pub(super) struct Learner {
    pub tally: Tally,
    /// The sum of each label's counts.
    pub tokens: Vec<u64>,
    /// The share of a new text's features that it can be expected not to know.
    pub novelty: f64,
    pub evidence: Evidence,
    pub regression: Option<Regression>,
}

impl Learner {
    pub fn fit(job: &Job, works: &[Work]) -> Result<Self> {
        let mut learner = Self::count(job, Tally::default(), works, works)?;
        learner.regression = Regression::fit(job, &learner.tally, &learner.evidence, works)?;
        Ok(learner)
    }

    /// Adds the counts that it lacks: those of the `missing` works, and of the sample's overflow.
    pub fn complete(
        mut self,
        job: &Job,
        missing: &[Work],
        all: &[Work],
        overflow: Tally,
    ) -> Result<Self> {
        let use_overflow = job.plan.use_overflow && overflow.n_cells() > 0;
        if missing.is_empty() && !use_overflow {
            return Ok(self);
        }
        for part in overflow.partitions().chunks(16).filter(|_| use_overflow) {
            let features = part.iter().flat_map(|partition| partition.features());
            let features = features.filter(|(key, _)| key.family() < job.plan.families.len());
            self.tally.add(features.flat_map(|(key, cells)| {
                cells.iter().map(move |cell| (key, cell.label(), cell.count))
            }))?;
        }
        drop(overflow);
        Ok(Self { regression: self.regression, ..Self::count(job, self.tally, missing, all)? })
    }

    /// Adds the counts of `new` works to a tally, which then holds those of `all`.
    fn count(job: &Job, tally: Tally, new: &[Work], all: &[Work]) -> Result<Self> {
        let (plan, mut counter) = (&job.plan, Counter::from(tally));
        // A huge group is counted in stints, so that it neither holds up the other threads nor fills
        // the memory.
        let stints = Vec::from_iter(new.iter().flat_map(|work| {
            let n_stints = work.size() / STINT_SIZE + 1;
            work.passages
                .chunks(work.passages.len().div_ceil(n_stints))
                .map(|passages| Work { passages, ..*work })
        }));
        let (mut start, mut size) = (0, 0);
        for (at, stint) in stints.iter().enumerate() {
            size += stint.size();
            if size > BATCH_SIZE && at > start || at + 1 == stints.len() {
                job.stop.check()?;
                counter.add(&stints[start..=at], |work, worker| sight(job, work, worker))?;
                (start, size) = (at + 1, 0);
            }
        }
        let (mut tally, spread) =
            (counter.finish()?.0, Spread::new(all, job.labels.len(), plan.steady_across_labels));
        let by_label = |tally: &Tally| tally.tokens(job.labels.len(), |_| true);
        let (tokens, n_cells) = (by_label(&tally), tally.n_cells());
        let n_seen = tokens.iter().sum::<u64>().max(1);
        if plan.min_count > 1 {
            tally.retain(|_, cells| total(cells) >= plan.min_count);
        }
        if plan.by_frequency {
            tally.keep_best(plan.max_features, |_, cells| total(cells));
        } else if tally.n_cells() > plan.max_features {
            let shares = Vec::from_iter(tokens.iter().map(|&tokens| tokens as f32 / n_seen as f32));
            tally.keep_best(plan.max_features, |_, cells| {
                information(cells, &spread, &shares).to_bits().into()
            });
        }
        let tokens = if tally.n_cells() < n_cells { by_label(&tally) } else { tokens };
        // Absolute discounting: a feature turns up in new text about ¾ of a time less than it did.
        let n_known = tokens.iter().sum::<u64>() as f64 - 0.75 * tally.n_features() as f64;
        let novelty = 1.0 - n_known / n_seen as f64;
        let evidence =
            Evidence::new(&tally, spread, plan.families.len(), job.settings.alpha as f32);
        Ok(Self { tally, tokens, novelty, evidence, regression: None })
    }

    /// Where each feature's cells start in the tally.
    pub fn index(&self) -> OwnedIndex {
        let starts = self.tally.partitions().iter().flat_map(|partition| partition.starts());
        OwnedIndex::new(self.tally.n_features(), starts)
    }

    /// Sets each label's signals for the features of one passage, and returns how many are known.
    pub fn signals(
        &self,
        families: &[Family],
        index: Index,
        passage: &Document,
        signals: &mut [Signals<f32>],
    ) -> usize {
        let keys = &passage.keys;
        let mut found = Vec::with_capacity(keys.len());
        index.get_all(keys, |at, start| {
            prefetch(self.tally.cells_from(keys[at], start), 0);
            found.push((keys[at], start));
        });
        signals.iter_mut().for_each(|own| own.families.fill(Default::default()));
        let mut row = Vec::new();
        for &(key, start) in &found {
            let shares = self.evidence.weigh(key, self.tally.cells(key, start), &mut row);
            row.iter().for_each(|&(label, evidence)| {
                signals[label].families[key.family()].add(shares, evidence)
            });
        }
        let is_known = |&&(key, _): &&(Key, u32)| !families[key.family()].is_form();
        let known = found.iter().filter(is_known).count();
        let scores = self.regression.as_ref().map(|regression| regression.sums(keys));
        for (label, own) in signals.iter_mut().enumerate() {
            own.naive_bayes = own.families.iter().map(|of| of.rare + of.middling + of.common).sum();
            own.regression = scores.as_ref().map_or(0.0, |scores| scores[label]);
            own.size = self.evidence.log_sizes[label] * known as f32;
        }
        known
    }
}

/// Files the sightings of one work.
fn sight(job: &Job, work: &Work, worker: &mut Worker) {
    let (Worker { document, sightings, seen, .. }, label) = (worker, work.label());
    seen.clear();
    for passage in work.passages {
        job.extractor.each(job.sample.text(passage), document, |window| {
            match work.passages {
                [_] => window.keys.iter().for_each(|&key| sightings.add(key, label, false)),
                _ => seen.add(&window.keys, |key, new| sightings.add(key, label, !new)),
            }
            let repeats = (1..passage.copies.min(MAX_COPIES)).flat_map(|_| &window.keys);
            repeats.for_each(|&key| sightings.add(key, label, true));
        });
    }
}

/// Further repeats of one passage add nothing.
const MAX_COPIES: u32 = 16;

/// Half of the G² statistic of a feature's counts against the labels' `shares`, as far as it is
/// steady: how much knowing the feature tells, over the corpus.
fn information(cells: &[Cell], spread: &Spread, shares: &[f32]) -> f32 {
    let total: f32 = cells.iter().map(|&cell| spread.count(cell)).sum();
    let term = |&cell: &Cell| {
        spread.count(cell) * (spread.count(cell) / (total * shares[cell.label()])).ln()
    };
    spread.steadiness(cells) * cells.iter().map(term).sum::<f32>().max(0.0)
}
