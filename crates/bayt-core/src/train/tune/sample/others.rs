//! Authors who are no candidates. Each is learned as a label that the model does not show.

use hashbrown::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

use super::passages::Sample;
use super::works;
use crate::NONE;
use crate::error::{Error, Result, require};
use crate::format::Label;
use crate::format::v3::OthersReport;
use crate::predict::NonePlace;
use crate::text::fingerprint;

/// The name of a label that stands for another author starts with this, which is no character and
/// sorts after all. The name of an unnamed author starts with it twice.
pub(crate) const OTHER: char = char::MAX;

/// Some must be held out as strangers while enough remain to learn from.
const FEWEST: usize = 5;
/// An author is unlike the candidates who uses their commonest words less than this often, beside
/// how often they do. Their names and subjects are among those words, so it cannot be strict.
const LEAST_LIKENESS: f64 = 0.35;

/// The labels of a sample, of which the candidates come first.
pub(crate) struct Cast<'a> {
    pub candidates: &'a [Label],
    others: &'a [Label],
    /// The rows of the others who were not left out.
    n_rows: u64,
    pub report: OthersReport,
}

impl<'a> Cast<'a> {
    pub fn new(labels: &'a [Label]) -> Self {
        let n_candidates = labels.partition_point(|label| !label.name.starts_with(OTHER));
        let (candidates, others) = labels.split_at(n_candidates);
        Self { candidates, others, n_rows: 0, report: OthersReport::default() }
    }

    /// How many labels there are before any is left out or shared.
    pub(super) fn n_given(&self) -> usize {
        self.candidates.len() + self.others.len()
    }

    pub fn has_others(&self) -> bool {
        !self.others.is_empty()
    }

    /// Leaves out the others who are candidates themselves, and those who are so unlike the
    /// candidates that any text would seem a candidate's beside them.
    pub(super) fn screen(&mut self, sample: &mut Sample) {
        if !self.has_others() {
            return;
        }
        let names =
            HashSet::<u64>::from_iter(self.candidates.iter().map(|own| identity(&own.name)));
        let mut stays = vec![true; self.candidates.len()];
        for (other, likeness) in self.others.iter().zip(self.likenesses(sample)) {
            let is_candidate = name(other).is_some_and(|name| names.contains(&identity(name)));
            if is_candidate {
                self.report.rows_by_candidates += other.rows;
                self.report.candidates.extend(name(other).map(str::to_owned));
            } else if likeness < LEAST_LIKENESS {
                self.report.unlike.push(name(other).unwrap_or("an unnamed author").to_owned());
            } else {
                self.n_rows += other.rows;
            }
            stays.push(!is_candidate && likeness >= LEAST_LIKENESS);
        }
        sample.passages.retain(|passage| stays[usize::from(passage.label)]);
    }

    /// How much each other author uses the words that make up half of the candidates' text, beside
    /// how much the candidates do.
    fn likenesses(&self, sample: &Sample) -> Vec<f64> {
        let (n_candidates, mut counts) = (self.candidates.len(), HashMap::<u32, u64>::new());
        let known = sample.passages.iter().filter(|own| usize::from(own.label) < n_candidates);
        known
            .flat_map(|own| sample.words(own))
            .for_each(|&word| *counts.entry(word).or_default() += 1);
        let mut ranked = Vec::from_iter(counts.into_iter().map(|(word, count)| (count, word)));
        ranked.sort_unstable_by(|a, b| b.cmp(a));
        let (all, mut covered) = (ranked.iter().map(|own| own.0).sum::<u64>(), 0);
        // In a short text, a word seen once may be among them by luck.
        let common = HashSet::<u32>::from_iter(ranked.iter().map_while(|&(count, word)| {
            (2 * covered < all && count > 1).then(|| {
                covered += count;
                word
            })
        }));
        let mut uses = vec![(0, 0); self.others.len()];
        for passage in &sample.passages {
            let Some(other) = usize::from(passage.label).checked_sub(n_candidates) else {
                continue;
            };
            let words = sample.words(passage);
            uses[other].0 += words.iter().filter(|word| common.contains(*word)).count();
            uses[other].1 += words.len();
        }
        let usual = covered as f64 / all.max(1) as f64;
        // A line or two cannot show that an author is unlike, so each starts with some usual words.
        let likeness = |(common, all)| {
            (common as f64 + 10.0 * usual + 1e-9) / ((all as f64 + 10.0) * usual + 1e-9)
        };
        uses.into_iter().map(likeness).collect()
    }

    /// Gives the others that are left at most `limit` labels, after the candidates', and returns the
    /// name of each that has one author.
    pub(super) fn seat(&mut self, sample: &mut Sample, limit: usize) -> Result<Vec<String>> {
        if !self.has_others() {
            return Ok(Vec::new());
        }
        let first = self.candidates.len();
        let mut present = vec![false; first + self.others.len()];
        sample.passages.iter().for_each(|passage| present[usize::from(passage.label)] = true);
        let mut authors = Vec::from_iter((first..present.len()).filter(|&label| present[label]));
        // Names in sorted order would put one family or one period in each fold.
        authors.sort_by_key(|&label| {
            xxhash_rust::xxh3::xxh3_64(self.others[label - first].name.as_bytes())
        });
        let (found, needed, unlike) = (authors.len(), FEWEST, self.report.unlike.len());
        if found < needed {
            return Err(match found + unlike < needed {
                true => Error::TooFewOthers { found: found + unlike, needed },
                false => Error::UnlikeOthers { unlike, needed },
            });
        }
        let mut numbers = vec![0; present.len()];
        authors.iter().zip(0..).for_each(|(&label, number)| numbers[label] = number);
        for passage in sample.passages.iter_mut().filter(|own| usize::from(own.label) >= first) {
            let number = numbers[usize::from(passage.label)];
            (passage.other, passage.label) =
                (Some(number), (first + usize::from(number) % limit) as u16);
        }
        works::sort(sample);
        self.report.n_authors = found as u64;
        let alone =
            |at: usize| name(&self.others[authors[at] - first]).filter(|_| at + limit >= found);
        Ok((0..found.min(limit)).map(|at| alone(at).unwrap_or_default().to_owned()).collect())
    }

    /// The labels that the model will have.
    pub fn shown(&self) -> Result<Vec<Label>> {
        let mut labels = self.candidates.to_vec();
        if let Some(NonePlace(place)) = self.place_of_none().filter(|_| !labels.is_empty()) {
            let is_free = labels.get(place).is_none_or(|label| label.name != NONE);
            require(
                is_free,
                "others",
                format!("cannot go with a label named {NONE}; give its rows as others"),
            )?;
            let rows = self.n_rows.min(Label::MAX_COUNT);
            labels.insert(place, Label { name: NONE.into(), rows, tokens: 0 });
        }
        Ok(labels)
    }

    /// Where `(none)` comes among the labels, if there are others.
    pub fn place_of_none(&self) -> Option<NonePlace> {
        self.has_others().then(|| NonePlace::among(self.candidates))
    }
}

/// The same for a name with its accents and without, since file names often lack them.
fn identity(name: &str) -> u64 {
    fingerprint(&String::from_iter(
        name.nfd().filter(|&own| !('\u{300}'..='\u{36f}').contains(&own)),
    ))
}

fn name(other: &Label) -> Option<&str> {
    other.name.strip_prefix(OTHER).filter(|name| !name.starts_with(OTHER))
}
