//! A discriminative second opinion.
//!
//! Counts weigh each feature alone, so they overrate features that travel together. A [`Machine`]
//! on the same features does not, but it cannot forget a row. So a small sample trains one for each
//! of four folds, and their mean joins the table; a large one trains one on all but the tested rows.

use xxhash_rust::xxh3::xxh3_64;

use super::Recipe;
use super::machine::{Example, Machine};
use super::sample::{Sampled, groups};
use crate::format::index::OwnedIndex;
use crate::parallel;
use crate::text::{Document, Extractor, Key};
use crate::train::best_dropped;
use crate::train::count::{Cell, Tally, total};

pub(super) struct Correction {
    /// The features that it weighs, in order.
    keys: Vec<Key>,
    machine: Machine,
    /// For each of the sample's first rows, the scores from a machine that did not see its group.
    pub held_out: Vec<Vec<f32>>,
}

/// The most text that is small enough to keep as examples, and to train on four times over.
const SMALL_BYTES: usize = 8 << 20;
const FOLDS: usize = 4;
const MIN_GROUPS: usize = 20;
/// With fewer rows than this, a third pass over them still helps.
const FEW_ROWS: usize = 100_000;
/// The sum, over the passes, of the rate at the start of training.
const RATE: f32 = 8.0;
/// A feature must occur this often in the sample. Rarer ones are better left to the counts.
const MIN_COUNT: u64 = 3;
const MAX_WEIGHTS: usize = 12_000_000;
/// The most bytes of text × labels × passes × folds to take on: some ten seconds.
const MAX_WORK: usize = 12_000_000_000;
/// How many rows of a large sample are turned into examples at a time, as a share of them.
const BLOCKS: usize = 64;

impl Correction {
    /// Trains on `rows`, to test the first `n_tested`. `None` where there are too few groups to
    /// learn from, or the work would be too much.
    pub fn train(
        rows: &[Sampled],
        n_tested: usize,
        recipe: Recipe,
        tally: &Tally,
        label_rows: &[u64],
    ) -> Option<Self> {
        let (n_labels, bytes) =
            (label_rows.len(), rows.iter().map(|row| row.text.len()).sum::<usize>());
        let n_folds = if !Self::withholds(rows) { FOLDS } else { 1 };
        let affordable =
            MAX_WORK as u64 / (bytes as u64 * (n_folds * Machine::stride(n_labels)) as u64 + 1);
        let passes = affordable.min(if rows.len() < FEW_ROWS { 3 } else { 2 }) as usize;
        if recipe == Recipe::Style
            || groups(rows).nth(MIN_GROUPS - 1).is_none()
            || passes == 0
            || (n_folds == 1 && n_tested == rows.len())
        {
            return None;
        }
        let sampled: u64 = rows.iter().map(|row| u64::from(row.copies)).sum();
        let min_count = MIN_COUNT * label_rows.iter().sum::<u64>() / sampled;
        let limit = MAX_WEIGHTS / (n_folds * Machine::stride(n_labels));
        let features = frequent(tally, recipe, min_count, limit);
        let keys = Vec::from_iter(features.iter().map(|&(key, _)| key));
        let index = OwnedIndex::new(keys.len(), keys.iter().copied().zip(0..));
        let reader = Reader { index, extractor: recipe.extractor() };

        // Counts come from the tally, so the rows that a machine must not see are taken out.
        let untrained = |withheld: &mut dyn Iterator<Item = (&Sampled, &Example)>| {
            let mut machine = Machine::new(features.len(), n_labels);
            for (feature, (_, cells)) in features.iter().enumerate() {
                let row = machine.row_mut(feature);
                cells.iter().for_each(|cell| row[cell.label()] = cell.count as f32);
            }
            for (row, example) in withheld {
                for &feature in &example.features {
                    machine.row_mut(feature as usize)[row.label] -= row.copies as f32;
                }
            }
            machine.set_freedoms();
            machine
        };
        let rate = |done: usize, of: usize| RATE / passes as f32 * (1.0 - done as f32 / of as f32);

        if n_folds == 1 {
            let (tested, rest) = rows.split_at(n_tested);
            let examples = reader.read(&Vec::from_iter(tested));
            let mut machine = untrained(&mut tested.iter().zip(&examples));
            let rest = shuffled(rest.iter());
            let blocks = Vec::from_iter(rest.chunks(rest.len() / BLOCKS + 1)).repeat(passes);
            let mut block = Vec::new();
            // One thread descends, which cannot be shared out, while the others read ahead.
            for step in 0..=blocks.len() {
                let (from, to) =
                    (rate(step.saturating_sub(1), blocks.len()), rate(step, blocks.len()));
                (_, block) = parallel::join(
                    || machine.train(&Vec::from_iter(&block), from, to),
                    || reader.read(blocks.get(step).copied().unwrap_or_default()),
                );
            }
            let held_out = parallel::map(&examples, |example| machine.scores(example));
            return Some(Self { keys, machine, held_out });
        }

        let examples = reader.read(&Vec::from_iter(rows));
        let folds =
            groups(rows).enumerate().flat_map(|(number, group)| vec![number % FOLDS; group.len()]);
        let all = Vec::from_iter(folds.zip(rows.iter().zip(&examples)));
        let mut machines = parallel::map(0..FOLDS, |fold| {
            let mut machine =
                untrained(&mut all.iter().filter(|row| row.0 == fold).map(|row| row.1));
            let training =
                shuffled(all.iter().filter(|row| row.0 != fold).map(|(_, (_, example))| *example));
            for pass in 0..passes {
                machine.train(&training, rate(pass, passes), rate(pass + 1, passes));
            }
            machine
        });
        let held_out =
            parallel::map(&all[..n_tested], |&(fold, (_, example))| machines[fold].scores(example));
        let mut machine = machines.pop()?;
        for feature in 0..keys.len() {
            for (label, weight) in machine.row_mut(feature).iter_mut().enumerate() {
                *weight += machines.iter().map(|other| other.row(feature)[label]).sum::<f32>();
                *weight /= FOLDS as f32;
            }
        }
        Some(Self { keys, machine, held_out })
    }

    /// Whether a sample is so large that tested rows are withheld from training altogether.
    pub fn withholds(rows: &[Sampled]) -> bool {
        rows.iter().map(|row| row.text.len()).sum::<usize>() > SMALL_BYTES
    }

    /// The features from key `first` on, each with its weight for every label.
    pub fn from(&self, first: Key) -> impl Iterator<Item = (Key, &[f32])> {
        let features = self.keys.partition_point(|&key| key < first)..self.keys.len();
        features.map(|feature| (self.keys[feature], self.machine.row(feature)))
    }
}

/// Turns rows into examples.
struct Reader {
    index: OwnedIndex,
    extractor: Extractor,
}

impl Reader {
    fn read(&self, rows: &[&Sampled]) -> Vec<Example> {
        let parts = parallel::map(rows.chunks(rows.len() / 32 + 1), |rows| {
            let (mut document, mut found) = (Document::default(), Vec::new());
            Vec::from_iter(rows.iter().map(|row| {
                let keys = self.extractor.keys(row.text, false, &mut document);
                found.clear();
                self.index.view().get_all(keys, |_, feature| found.push(feature));
                Example { features: found.clone(), n_features: keys.len() - 1, label: row.label }
            }))
        });
        parts.into_iter().flatten().collect()
    }
}

/// Up to `limit` of the most frequent features, in order.
fn frequent(tally: &Tally, recipe: Recipe, min_count: u64, limit: usize) -> Vec<(Key, &[Cell])> {
    let weighed = |key: Key| key.family() < recipe.families().len();
    let parts = parallel::map(tally.partitions(), |partition| {
        Vec::from_iter(
            partition.features().filter(|&(key, cells)| weighed(key) && total(cells) >= min_count),
        )
    });
    let mut features = parts.concat();
    let rank = |&(key, cells): &(Key, &[Cell])| (total(cells), key);
    let dropped = best_dropped(features.iter().map(rank).collect(), limit);
    features.retain(|feature| Some(rank(feature)) > dropped);
    features
}

/// The items in an order that is always the same, and unrelated to the one they came in.
fn shuffled<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut numbers = 0_u64..;
    let mut items = Vec::from_iter(items);
    items.sort_by_cached_key(|_| numbers.next().map(|number| xxh3_64(&number.to_le_bytes())));
    items
}
