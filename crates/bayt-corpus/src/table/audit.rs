//! What is in a table, and what would flatter or confuse a model.
//!
//! Texts are compared by [`text_key`]. Empty texts match nothing.

use std::{borrow::Cow, cmp::Reverse};

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{Conflict, FileAudit, LabelCount, Overlap, Table};

const SHARED_EXAMPLES: usize = 3;

impl Table {
    /// Counts rows and labels, and finds repeated texts and conflicting labels.
    pub fn audit(&self) -> FileAudit {
        let texts = self.texts();
        let mut repeats = repeats(&texts);
        repeats.sort_unstable();
        let conflicts = repeats.chunk_by(|a, b| a.0 == b.0).filter_map(|run| {
            let first = run[0].0;
            self.conflict(
                texts[first],
                std::iter::once(first).chain(run.iter().map(|&(_, row)| row)),
            )
        });
        FileAudit {
            file: self.name.clone(),
            rows: self.len() as u64,
            labels: self.balance(),
            unlabelled_rows: self.codes.iter().filter(|code| code.is_none()).count() as u64,
            empty_texts: texts.iter().filter(|text| text.is_empty()).count() as u64,
            repeated_rows: repeats.len() as u64,
            conflicts: conflicts.collect(),
        }
    }

    /// The rows whose text `other` has.
    pub fn overlap(&self, other: &Self) -> Overlap {
        let rows = self.texts().into_iter().zip(self.seen_in(other));
        let shared: Vec<_> = rows.filter_map(|(text, seen)| seen.then_some(text)).collect();
        let examples = shared.iter().take(SHARED_EXAMPLES).map(|&text| text.to_owned()).collect();
        Overlap { shared_rows: shared.len() as u64, examples }
    }

    /// For each row, whether `other` has its text.
    pub fn seen_in(&self, other: &Self) -> Vec<bool> {
        occurs_in(&self.texts(), &other.texts())
    }

    fn balance(&self) -> Vec<LabelCount> {
        let none = |label: &String| LabelCount { label: label.clone(), rows: 0 };
        let mut labels: Vec<_> = self.labels().iter().map(none).collect();
        self.codes.iter().flatten().for_each(|&code| labels[code as usize].rows += 1);
        labels.sort_by_cached_key(|count| (Reverse(count.rows), count.label.clone()));
        labels
    }

    fn conflict(&self, text: &str, rows: impl Iterator<Item = usize>) -> Option<Conflict> {
        let labelled = |row: usize| {
            Some((self.labels()[self.label_codes()[row]? as usize].clone(), self.lines()[row]))
        };
        let (mut labels, lines): (Vec<_>, Vec<_>) = rows.filter_map(labelled).unzip();
        labels.sort_unstable();
        labels.dedup();
        (labels.len() > 1).then(|| Conflict { text: text.to_owned(), labels, lines })
    }
}

/// Each row that repeats an earlier text, after the first row with that text.
pub(crate) fn repeats(texts: &[&str]) -> Vec<(usize, usize)> {
    let mut firsts = HashMap::with_capacity(texts.len());
    let rows = keys(texts).into_iter().enumerate().filter(|(_, key)| !key.is_empty());
    rows.map(|(row, key)| (*firsts.entry(key).or_insert(row), row))
        .filter(|(first, row)| first != row)
        .collect()
}

/// For each of `texts`, whether `others` has it.
pub(crate) fn occurs_in(texts: &[&str], others: &[&str]) -> Vec<bool> {
    let others = HashSet::<_>::from_iter(keys(others));
    keys(texts).iter().map(|key| !key.is_empty() && others.contains(key)).collect()
}

/// What two texts share if they are the same text: NFC, with one space between words.
///
/// Another system may save a text in another Unicode form or with other spaces, and it leaks all
/// the same.
pub fn text_key(text: &str) -> Cow<'_, str> {
    let is_word = |part: &str| !part.is_empty() && !part.contains(char::is_whitespace);
    if text.split(' ').all(is_word) && is_nfc(text) {
        return text.into();
    }
    Cow::Owned(Vec::from_iter(text.split_whitespace()).join(" ").nfc().collect())
}

fn keys<'a>(texts: &[&'a str]) -> Vec<Cow<'a, str>> {
    texts.par_iter().map(|text| text_key(text)).collect()
}
