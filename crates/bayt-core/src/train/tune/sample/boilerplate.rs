//! Leaving out what is bound with a work and is not of it, such as a licence.
//!
//! Where several works share such a passage it is found as a [repeat](super::repeats). In one work
//! alone it shows by its wording, far less of which is found elsewhere than is usual there.

use hashbrown::HashMap;

use super::passages::{Passage, Sample};
use super::works::{self, LONG_WORK, Work};
use crate::parallel;
use crate::text::{Distinct, Key, chain};

/// A passage is foreign if it is less familiar than this share of what is usual in its work, and by
/// this many standard errors.
const LEAST_FAMILIAR: f64 = 0.7;
const STANDARD_ERRORS: f64 = 3.0;
/// The rank in its work that counts as usual. It is high, as a licence can be longer than a tale.
const USUAL_RANK: f64 = 0.8;
/// So is a passage with this many pairs of words that keep to the foreign passages of its work, as
/// the one in which the licence begins has.
const TELLTALE_PAIRS: usize = 3;
/// The pairs are looked up in this many shares, each of which stays in the cache.
const SHARES: u64 = 64;
const SHARES_A_PART: usize = 16;

/// Takes the foreign passages out of the long works, whose other passages then lie in `kept`.
/// Returns how many there were.
pub(crate) fn leave_out<'a>(
    sample: &Sample,
    works: &mut [Work<'a>],
    kept: &'a mut Vec<Vec<Passage>>,
) -> usize {
    let is_long = |work: &Work| work.passages.len() >= LONG_WORK;
    if !works::are_prose(works) || !works.iter().any(is_long) {
        return 0;
    }
    let long = works.iter().zip(wordings(sample, works)).filter(|(work, _)| is_long(work));
    *kept = parallel::map(long, |(work, wordings)| native(work, &wordings));
    let mut n_foreign = 0;
    for (work, passages) in works.iter_mut().filter(|work| is_long(work)).zip(&*kept) {
        n_foreign += work.passages.len() - passages.len();
        work.passages = passages;
    }
    n_foreign
}

/// The different pairs of words in a passage.
#[derive(Clone, Default)]
struct Wording {
    n_pairs: u32,
    /// How many of them another work has too, and how many another label has. A foreign passage is
    /// short of both: beside a part that continues another of its author's works, all the rest of a
    /// collection is short of the first.
    n_familiar: [u32; 2],
    /// Those that only its work has, and in several passages.
    refrains: Vec<u32>,
}

impl Wording {
    fn and(mut self, more: &Self) -> Self {
        self.n_pairs += more.n_pairs;
        self.n_familiar = [0, 1].map(|kind| self.n_familiar[kind] + more.n_familiar[kind]);
        self.refrains.extend(&more.refrains);
        self
    }

    fn familiarity(&self) -> [f64; 2] {
        self.n_familiar.map(|n| f64::from(n) / f64::from(self.n_pairs.max(1)))
    }
}

/// The passages of a work that are not foreign, of which there is at least one.
fn native(work: &Work, wordings: &[Wording]) -> Vec<Passage> {
    let usual = [0, 1].map(|kind| {
        let mut all = Vec::from_iter(wordings.iter().map(|own| own.familiarity()[kind]));
        all.sort_by(f64::total_cmp);
        all[(USUAL_RANK * all.len() as f64) as usize]
    });
    let is_unfamiliar = |own: &Wording| {
        own.familiarity().into_iter().zip(usual).all(|(familiarity, usual)| {
            let error = (usual * (1.0 - usual) / f64::from(own.n_pairs.max(1))).sqrt();
            familiarity < (LEAST_FAMILIAR * usual).min(usual - STANDARD_ERRORS * error)
        })
    };
    // For each refrain, the familiar and the unfamiliar passages that have it. A name is in both.
    let mut homes = HashMap::<u32, [u32; 2]>::new();
    for own in wordings {
        let side = usize::from(is_unfamiliar(own));
        own.refrains.iter().for_each(|&pair| homes.entry(pair).or_default()[side] += 1);
    }
    let is_telltale = |pair: &&u32| homes[*pair][1] > homes[*pair][0];
    let is_foreign = |own: &Wording| {
        is_unfamiliar(own) || own.refrains.iter().filter(is_telltale).count() >= TELLTALE_PAIRS
    };
    let passages = work.passages.iter().zip(wordings).filter(|(_, own)| !is_foreign(own));
    let native = Vec::from_iter(passages.map(|(passage, _)| *passage));
    if native.is_empty() { work.passages.to_vec() } else { native }
}

/// For each work, those of its passages.
fn wordings(sample: &Sample, works: &[Work]) -> Vec<Vec<Wording>> {
    let numbered = works.iter().zip(0_u32..).flat_map(|(work, number)| {
        work.passages.iter().map(move |passage| (passage, (number, passage.label)))
    });
    let (passages, homes): (Vec<_>, Vec<_>) = numbered.unzip();
    let sightings = sightings(sample, &passages);
    let describe = |share: usize, wordings: &mut [Wording]| {
        let seen = || sightings.iter().flat_map(|own| &own[share]);
        // For each pair: the one work and the one label that have it, or none if several have; and
        // how many passages have it.
        let mut owners =
            HashMap::<u32, (Option<u32>, Option<u16>, u32)>::with_capacity(seen().count() / 2);
        for &(pair, at) in seen() {
            let home = homes[at as usize];
            let (work, label, count) =
                owners.entry(pair).or_insert((Some(home.0), Some(home.1), 0));
            (*work, *label) =
                (work.filter(|&own| own == home.0), label.filter(|&own| own == home.1));
            *count += 1;
        }
        for &(pair, at) in seen() {
            let (own, (work, label, count)) = (&mut wordings[at as usize], owners[&pair]);
            own.n_pairs += 1;
            own.n_familiar[0] += u32::from(work.is_none());
            own.n_familiar[1] += u32::from(label.is_none());
            own.refrains.extend((work.is_some() && count > 2).then_some(pair));
        }
    };
    let parts = parallel::map((0..SHARES as usize).step_by(SHARES_A_PART), |first| {
        let mut wordings = vec![Wording::default(); homes.len()];
        (first..first + SHARES_A_PART).for_each(|share| describe(share, &mut wordings));
        wordings
    });
    let mut wordings = (0..homes.len())
        .map(|at| parts.iter().map(|part| &part[at]).fold(Wording::default(), Wording::and));
    works.iter().map(|work| wordings.by_ref().take(work.passages.len()).collect()).collect()
}

/// For each batch of passages and each share of the pairs: (pair, number of the passage).
fn sightings(sample: &Sample, passages: &[&Passage]) -> Vec<Vec<Vec<(u32, u32)>>> {
    let batch = passages.len() / 16 + 1;
    parallel::map((0_u32..).step_by(batch).zip(passages.chunks(batch)), |(first, passages)| {
        let mut shares = vec![Vec::new(); SHARES as usize];
        let (mut pairs, mut distinct) = (Vec::new(), Distinct::default());
        for (at, passage) in (first..).zip(passages) {
            let pair = |&[a, b]: &[u32; 2]| Key::new(0, chain(a.into(), b.into()));
            pairs.clear();
            pairs.extend(sample.words(passage).array_windows().map(pair));
            distinct.clear();
            distinct.retain(&mut pairs, |_| {});
            pairs.iter().for_each(|key| shares[key.share(SHARES)].push((key.low_bits(), at)));
        }
        shares
    })
}
