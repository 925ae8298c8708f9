//! What a learner says of passages that it has not seen.

use multiversion::multiversion;

use super::learner::Learner;
use super::signals::{Signals, Trust};
use crate::format::index::OwnedIndex;
use crate::hints::prefetch;
use crate::parallel;
use crate::text::{Document, Family};
use crate::train::count::total;

/// A learner, made ready for tests.
pub(super) struct Examiner<'a> {
    learner: &'a Learner,
    families: &'a [Family],
    /// Where each feature's cells start in the tally or, with [`WEIGHED`] set, its place below.
    index: OwnedIndex,
    /// For each partition, the features that the tests will meet again and again: how much each
    /// kind of trust applies, and then the evidence for every label. [`LANES`] zeros end each list.
    weighed: Vec<Vec<f32>>,
}

const WEIGHED: u32 = 1 << 31;
const KINDS: usize = 4;
/// Evidence is added up for this many labels at a time.
const LANES: usize = 16;

impl<'a> Examiner<'a> {
    /// Features that were seen at least `often` times are weighed beforehand.
    pub fn new(learner: &'a Learner, families: &'a [Family], often: u64) -> Self {
        let n_labels = learner.per_known.len();
        let parts = parallel::map(learner.tally.partitions(), |partition| {
            let (mut weighed, mut row, mut start) = (Vec::new(), Default::default(), 0);
            let places = Vec::from_iter(partition.features().map(|(key, cells)| {
                let (place, own_start) = (weighed.len(), start);
                start += cells.len() as u32;
                if total(cells) < often || cells.len() < n_labels / 16 {
                    return (key, own_start);
                }
                weighed.extend(learner.evidence.weigh(key, cells, &mut row).list());
                weighed.resize(place + KINDS + n_labels, 0.0);
                row.for_each(|label, evidence| weighed[place + KINDS + label] = evidence);
                (key, WEIGHED | place as u32)
            }));
            weighed.extend([0.0; LANES]);
            (places, weighed)
        });
        let (places, weighed): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let n_features = places.iter().map(Vec::len).sum();
        let index = OwnedIndex::new(n_features, places.into_iter().flatten());
        Self { learner, families, index, weighed }
    }

    /// Sets each label's signals for the features of one passage, and returns how many are known.
    pub fn signals(&self, passage: &Document, signals: &mut [Signals<f32>]) -> usize {
        let (learner, n_labels) = (self.learner, signals.len());
        let mut sums = vec![Trust::default(); self.families.len() * n_labels];
        let known = add_evidence(self, passage, &mut sums);
        let scores = learner.regression.as_ref().map(|regression| regression.sums(&passage.keys));
        for (label, own) in signals.iter_mut().enumerate() {
            let (each, n) = (&learner.per_known[label], known as f32);
            for (family, (sum, each)) in own.families.iter_mut().zip(&each.families).enumerate() {
                *sum = sums[family * n_labels + label];
                sum.add(*each, n);
            }
            own.size = each.size * n;
            own.naive_bayes = own.families.iter().map(|of| of.plain()).sum();
            own.regression = scores.as_ref().map_or(0.0, |scores| scores[label]);
        }
        known
    }
}

/// Adds to the sums of each family and label, and returns how many features are known.
#[multiversion(targets("x86_64+avx2"))]
fn add_evidence(examiner: &Examiner, passage: &Document, sums: &mut [Trust<f32>]) -> usize {
    let Examiner { learner, families, index, weighed } = examiner;
    let (keys, n_labels) = (&passage.keys, learner.per_known.len());
    let (mut ready, mut rest) = (Vec::with_capacity(keys.len()), Vec::with_capacity(keys.len()));
    let mut known = 0;
    index.view().get_all(keys, |at, place| {
        let key = keys[at];
        known += usize::from(!families[key.family()].is_form());
        if place & WEIGHED == 0 {
            prefetch(learner.tally.cells_from(key, place), 0);
            rest.push((key, place));
        } else {
            let row = &weighed[key.share(weighed.len() as u64)][(place ^ WEIGHED) as usize..];
            prefetch(row, 0);
            prefetch(row, KINDS + n_labels - 1);
            ready.push((key.family(), row));
        }
    });
    for rows in ready.chunk_by(|a, b| a.0 == b.0) {
        let sums = &mut sums[rows[0].0 * n_labels..][..n_labels];
        match n_labels {
            ..=4 => add_weighed::<4>(rows, sums),
            _ => add_weighed::<LANES>(rows, sums),
        }
    }
    let mut row = Default::default();
    for (key, start) in rest {
        let shares = learner.evidence.weigh(key, learner.tally.cells(key, start), &mut row);
        let sums = &mut sums[key.family() * n_labels..];
        row.for_each(|label, evidence| sums[label].add(shares, evidence));
    }
    known
}

/// Sets one family's sums to those of some rows that were weighed beforehand. The sums of `N` labels
/// stay in registers while the rows pass by.
#[inline(always)]
fn add_weighed<const N: usize>(rows: &[(usize, &[f32])], sums: &mut [Trust<f32>]) {
    for (sums, first) in sums.chunks_mut(N).zip((KINDS..).step_by(N)) {
        let mut totals = [[0.0; N]; KINDS];
        for (_, row) in rows {
            let (shares, evidence) = (&row[..KINDS], &row[first..first + N]);
            for (totals, share) in totals.iter_mut().zip(shares) {
                *totals = std::array::from_fn(|lane| totals[lane] + share * evidence[lane]);
            }
        }
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum = totals.each_ref().map(|totals| totals[lane]).into();
        }
    }
}
