//! Passages as a regression reads them. All the folds of a corpus read the same ones.

use std::borrow::Cow;
use std::sync::Arc;

use hashbrown::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::super::sample::{Passage, Work};
use super::evidence::Spread;
use super::recipe::Lesson;
use super::sgd::Example;
use crate::format::index::OwnedIndex;
use crate::parallel;
use crate::text::{Document, Key};
use crate::train::best_dropped;
use crate::train::count::{Cell, Tally, total};

pub(crate) struct Examples {
    pub(super) features: Arc<Features>,
    /// Those that have been read, by their [`lot`].
    kept: HashMap<u64, Example<'static>>,
}

/// The features that regressions weigh. The commonest have the lowest numbers, so that the rows in
/// constant use lie together in a few pages of memory.
pub(super) struct Features {
    /// In order, each with its number.
    pub keys: Vec<(Key, u32)>,
    pub index: OwnedIndex,
}

/// Some features in order, each with its count.
pub(crate) type Chosen = Vec<(Key, u64)>;

/// Features seen fewer times than this are left to the counts.
const MIN_COUNT: u64 = 2;

impl Examples {
    /// The passages of `works`, with the features that any of the learners has `chosen`.
    pub fn new(lesson: &Lesson, chosen: &[Chosen], works: &[Work]) -> Self {
        let mut counted = chosen.concat();
        counted.sort_by_key(|&(key, _)| key);
        counted.dedup_by_key(|&mut (key, _)| key);
        let mut by_count = Vec::from_iter(0..counted.len());
        by_count.sort_by_key(|&at| counted[at].1.leading_zeros());
        let mut keys = Vec::from_iter(counted.into_iter().map(|(key, _)| (key, 0)));
        by_count.into_iter().zip(0..).for_each(|(at, number)| keys[at].1 = number);
        let index = OwnedIndex::roomy(keys.len(), keys.iter().copied());
        let mut all = Self { features: Arc::new(Features { keys, index }), kept: HashMap::new() };
        if lesson.recipe.regression.keep_examples && !all.features.keys.is_empty() {
            let passages = shuffled(works);
            let examples = all.read(lesson, &passages);
            all.kept = passages.iter().map(|passage| lot(passage)).zip(examples).collect();
        }
        all
    }

    /// The examples of some passages, if they were kept.
    pub(super) fn kept(&self, passages: &[&Passage]) -> Option<Vec<Example<'_>>> {
        let kept = passages.iter().map(|passage| {
            let own = self.kept.get(&lot(passage))?;
            Some(Example { features: Cow::Borrowed(&*own.features), ..*own })
        });
        kept.collect()
    }

    pub(super) fn read(&self, lesson: &Lesson, passages: &[&Passage]) -> Vec<Example<'static>> {
        let index = self.features.index.view();
        let parts = parallel::map(passages.chunks(passages.len() / 16 + 1), |passages| {
            let (mut document, mut found) = (Document::default(), Vec::new());
            Vec::from_iter(passages.iter().enumerate().map(|(at, passage)| {
                passages.get(at + 1).inspect(|next| lesson.sample.fetch(next));
                let mut n_wording = 0;
                found.clear();
                lesson.extractor.each(lesson.sample.text(passage), &mut document, |window| {
                    index.append_all(&window.keys, &mut found);
                    n_wording += window.n_wording();
                });
                let scale = (n_wording.max(1) as f32).sqrt().recip();
                Example { features: found.clone().into(), scale, label: passage.label.into() }
            }))
        });
        parts.into_iter().flatten().collect()
    }
}

/// The passages of some works, in an order that is random and depends on nothing else.
pub(super) fn shuffled<'a>(works: &[Work<'a>]) -> Vec<&'a Passage> {
    let mut passages = Vec::from_iter(works.iter().flat_map(|work| work.passages));
    passages.sort_by_cached_key(|passage| lot(passage));
    passages
}

fn lot(passage: &Passage) -> u64 {
    let text = passage.fingerprint ^ passage.row.rotate_left(9);
    xxh3_64(&text.to_le_bytes()) ^ u64::from(passage.label)
}

/// Up to `limit` of the features that are most often and most steadily seen, in order.
pub(super) fn frequent(tally: &Tally, spread: &Spread, limit: usize) -> Chosen {
    let rank = |key: Key, cells: &[Cell]| {
        ((total(cells) as f32 * spread.steadiness(cells)).to_bits(), key.tie_break())
    };
    let parts = parallel::map(tally.partitions(), |partition| {
        let frequent = partition.features().filter(|(_, cells)| total(cells) >= MIN_COUNT);
        Vec::from_iter(frequent.map(|(key, cells)| (rank(key, cells), (key, total(cells)))))
    });
    let all = || parts.iter().flatten();
    let dropped = best_dropped(all().map(|&(rank, _)| rank).collect(), limit);
    all().filter(|&&(rank, _)| Some(rank) > dropped).map(|&(_, chosen)| chosen).collect()
}
