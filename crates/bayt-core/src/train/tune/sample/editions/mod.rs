//! Telling an edition from an author.
//!
//! An author's habit is a matter of degree, and an edition's trait is all or nothing. Labels whose
//! [`Vocabulary`]s show no such [`Contrast`] are of one edition. Punctuation that differs need only
//! go unread. Where words differ, only features that all editions are seen to use alike are kept.

mod contrast;
mod vocabulary;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use contrast::Contrast;
use vocabulary::Vocabulary;

use super::others::Cast;
use super::passages::Sample;
use super::works::{self, Work};
use crate::format::v3::Edition;
use crate::parallel;
use crate::text::Evidence;
use crate::train::count::{Tally, total};

/// The editions other than the main one, which has the most labels and any that are too short to judge.
#[derive(Default)]
pub(crate) struct Editions {
    all: Vec<Edition>,
    /// The labels of each that is left if punctuation is ignored.
    in_words: Vec<Vec<usize>>,
}

/// The fewest words and marks of a label that can be judged, and the most that are read of one
/// label and of all.
const LEAST_WORDS: usize = 1500;
const LABEL_WORDS: usize = 30_000;
const ALL_WORDS: usize = 1_500_000;
/// A label is compared with this many of an edition's labels before it is said to differ.
const WITNESSES: usize = 6;
/// Labels that are like none of so many editions are all put in the last.
const MAX_EDITIONS: usize = 8;
/// A feature must be expected this often in an edition, or its absence would say nothing.
const LEAST_EXPECTED: f64 = 2.0;
/// A feature is a trait if one edition uses it this many times as much as another.
const TRAIT_RATIO: f64 = 2.5;

impl Editions {
    /// Short rows have no editions, and neither have texts as their authors typed them.
    pub fn find(
        sample: &Sample,
        works: &[Work],
        n_candidates: usize,
        n_labels: usize,
        evidence: Evidence,
    ) -> Self {
        if evidence >= Evidence::Typography || !works::are_prose(works) {
            return Self::default();
        }
        let vocabularies = vocabularies(sample, works, n_labels);
        // A few other authors in another edition are only less near, which is not worth the rare words.
        let matters = |set: &&Vec<&Vocabulary>| {
            set.iter().any(|own| own.label < n_candidates)
                || 3 * set.len() > n_labels - n_candidates
        };
        let labels = |set: &Vec<&Vocabulary>| Vec::from_iter(set.iter().map(|own| own.label));
        let sets = sets_of_alike(&vocabularies, |contrast| contrast.is_edition());
        let edition = |set: &Vec<&Vocabulary>| {
            // Beside the nearest label, the fewest of that label's own habits pass for traits.
            let all = sets[0].iter().take(WITNESSES).map(|main| Contrast::between(set[0], main));
            let nearest = all.min_by(|a, b| a.weight().total_cmp(&b.weight()));
            Edition { labels: labels(set), traits: nearest.map_or(Vec::new(), |own| own.traits()) }
        };
        let all = Vec::from_iter(sets.iter().skip(1).filter(matters).map(edition));
        if all.is_empty() {
            return Self::default();
        }
        let sets = sets_of_alike(&vocabularies, |contrast| contrast.is_edition_in_words());
        Self { all, in_words: sets.iter().skip(1).filter(matters).map(labels).collect() }
    }

    /// Whether some labels are set apart by their punctuation alone.
    pub fn differ_in_punctuation(&self) -> bool {
        !self.all.iter().map(|edition| &edition.labels).eq(&self.in_words)
    }

    /// The number of each label's edition in words, where the main one is 0.
    pub fn numbers(&self, n_labels: usize) -> Vec<usize> {
        let mut numbers = vec![0; n_labels];
        for (number, labels) in (1..).zip(&self.in_words) {
            labels.iter().for_each(|&label| numbers[label] = number);
        }
        numbers
    }

    /// Drops the features that are not seen to be common to all the editions. Rare ones all go: most
    /// of an edition's traits are rare words, and nothing tells them from the rest.
    pub fn set_aside(&self, tally: &mut Tally, n_labels: usize) {
        if self.in_words.is_empty() {
            return;
        }
        let numbers = self.numbers(n_labels);
        let (tokens, mut shares) = (tally.tokens(n_labels, |_| true), [0.0; MAX_EDITIONS]);
        let all = tokens.iter().sum::<u64>() as f64;
        numbers.iter().zip(&tokens).for_each(|(&number, &own)| shares[number] += own as f64 / all);
        let present = || shares.iter().enumerate().filter(|&(_, &share)| share > 0.0);
        // An edition with little text must not cost all the others their vocabulary.
        let smallest = present().map(|(_, &share)| share).fold(1.0, f64::min);
        let least_total = LEAST_EXPECTED / smallest.max(0.5 / n_labels as f64);
        tally.retain(|_, cells| {
            let mut counts = [0.0; MAX_EDITIONS];
            cells.iter().for_each(|cell| counts[numbers[cell.label()]] += f64::from(cell.count));
            // Half a sighting of slack keeps chance in small counts from passing for a trait.
            let rates = |slack: f64| present().map(move |(at, share)| (counts[at] + slack) / share);
            total(cells) as f64 >= least_total
                && rates(-0.5).fold(0.0, f64::max)
                    < TRAIT_RATIO * rates(0.5).fold(f64::MAX, f64::min)
        });
    }

    /// The editions, with their labels numbered as the model shows them. Every other author is `(none)`.
    pub fn report(&self, cast: &Cast) -> Vec<Edition> {
        let shown = |&label: &usize| match cast.place_of_none() {
            Some(none) if label >= cast.candidates.len() => none.0,
            Some(none) => none.of_candidate(label),
            None => label,
        };
        let edition = |own: &Edition| Edition {
            labels: Vec::from_iter(BTreeSet::from_iter(own.labels.iter().map(shown))),
            traits: own.traits.clone(),
        };
        self.all.iter().map(edition).collect()
    }
}

/// Those of the labels that have enough text, the longest first.
fn vocabularies(sample: &Sample, works: &[Work], n_labels: usize) -> Vec<Vocabulary> {
    let mut by_label = vec![Vec::new(); n_labels];
    works.iter().for_each(|work| by_label[work.label()].push(*work));
    let n_words = |works: &[Work]| works.iter().map(Work::n_words).sum::<usize>();
    by_label.retain(|own| n_words(own) >= LEAST_WORDS);
    by_label.sort_by_cached_key(|own| Reverse(n_words(own)));
    by_label.truncate(ALL_WORDS / LEAST_WORDS);
    let quota = LABEL_WORDS.min(ALL_WORDS / by_label.len().max(1));
    parallel::map(&by_label, |works| Vocabulary::read(sample, works, quota))
}

/// Single-linkage clusters: being like one label of a set is enough to join it, so that an author
/// who is merely unusual is no edition. The largest comes first.
fn sets_of_alike(all: &[Vocabulary], differ: fn(Contrast) -> bool) -> Vec<Vec<&Vocabulary>> {
    let (mut sets, mut left) = (Vec::new(), Vec::from_iter(all));
    while !left.is_empty() && sets.len() + 1 < MAX_EDITIONS {
        let mut set = vec![left.remove(0)];
        for at in 0..WITNESSES {
            let Some(&witness) = set.get(at) else { break };
            let differs = parallel::map(&left, |own| differ(Contrast::between(own, witness)));
            let mut differs = differs.into_iter();
            set.extend(left.extract_if(.., |_| differs.next() == Some(false)));
        }
        sets.push(set);
    }
    sets.extend((!left.is_empty()).then_some(left));
    sets.sort_by_key(|set| Reverse(set.len()));
    sets
}
