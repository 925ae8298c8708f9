//! One round of holding out: what the other works teach, and the passages to try it on.

use hashbrown::HashSet;

use super::Job;
use super::learner::Learner;
use super::shard::Passage;
use super::works::Work;
use crate::error::Result;

pub(super) struct Fold<'a> {
    pub learner: Learner,
    /// The works that the learner has not seen.
    pub held_out: Vec<Work<'a>>,
    /// Their passages that are fair tests, work by work.
    pub tests: Vec<Vec<&'a Passage>>,
}

impl<'a> Fold<'a> {
    /// Trains without the works of fold `number`. Nothing is subtracted or approximated: its scores
    /// are those of a model that never saw them.
    pub fn new(job: &Job, works: &[Work<'a>], number: usize) -> Result<Self> {
        let in_fold = |work: &Work| work.folds >> number & 1 == 1;
        let mut remains = vec![false; job.labels.len()];
        works.iter().filter(|work| !in_fold(work)).for_each(|work| remains[work.label()] = true);
        let (held_out, kept): (Vec<Work>, Vec<Work>) =
            works.iter().partition(|work| in_fold(work) && remains[work.label()]);

        // The pieces of a label's only work are still one work.
        let mut only_works = vec![Vec::new(); job.labels.len()];
        let (pieces, mut kept): (Vec<Work>, Vec<Work>) =
            kept.into_iter().partition(|work| job.is_untested(work.label()));
        pieces.iter().for_each(|piece| only_works[piece.label()].extend_from_slice(piece.passages));
        kept.extend(
            only_works
                .iter()
                .filter(|passages| !passages.is_empty())
                .map(|passages| Work { passages, folds: 0 }),
        );

        // The same text in another work would give the answer away.
        let fingerprints = |works: &[Work]| {
            Vec::from_iter(works.iter().flat_map(|work| work.passages).map(|own| own.sketch))
        };
        let mut unseen = HashSet::<u32>::from_iter(fingerprints(&held_out).into_iter().flatten());
        for fingerprint in fingerprints(&kept).into_iter().flatten() {
            unseen.remove(&fingerprint);
        }
        // A work that several folds hold out is one test, not several.
        let first_here =
            held_out.iter().filter(|work| work.folds.trailing_zeros() as usize == number);
        let mut tests = Vec::from_iter(first_here.map(|work| {
            Vec::from_iter(
                work.passages
                    .iter()
                    .filter(|passage| passage.sketch.iter().all(|hash| unseen.contains(hash))),
            )
        }));
        tests.retain(|passages| !passages.is_empty());
        Ok(Self { learner: Learner::fit(job, &kept)?, held_out, tests })
    }

    /// At most about `budget` of the tests: fewer passages of each work first, and then fewer works.
    pub fn some_tests(&self, budget: usize, at_least: usize) -> Vec<&[&'a Passage]> {
        let (quota, mut spent) = ((budget / self.tests.len().max(1)).max(at_least), 0);
        let some = self.tests.iter().map(|passages| &passages[..passages.len().min(quota)]);
        let within = some.take_while(|passages| {
            spent += passages.len();
            spent - passages.len() < budget
        });
        within.collect()
    }
}
