//! What is in a table, and what would flatter or confuse a model.
//!
//! Texts are compared by [`text_key`]. Empty texts match nothing.

use std::{borrow::Cow, cmp::Reverse};

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::Table;

/// The size and label balance of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The number of rows.
    pub rows: usize,
    /// Each label and its number of rows, commonest first and then by name.
    pub labels: Vec<(String, usize)>,
    /// The rows that have no label.
    pub unlabelled: usize,
    /// The rows that have no text.
    pub empty_texts: usize,
}

/// A table's summary and its repeated texts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Audit {
    /// Size and label balance.
    pub summary: Summary,
    /// The rows whose text an earlier row has.
    pub repeats: usize,
    /// The texts that have more than one label, in the order met.
    pub conflicts: Vec<Conflict>,
}

/// A text with more than one label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The text.
    pub text: String,
    /// Its labels, sorted.
    pub labels: Vec<String>,
    /// The lines on which it has a label.
    pub lines: Vec<u64>,
}

impl Table {
    /// Counts rows, labels and empty texts.
    pub fn summary(&self) -> Summary {
        let mut labels: Vec<_> = self.labels().iter().map(|label| (label.clone(), 0)).collect();
        self.label_codes().iter().flatten().for_each(|&code| labels[code as usize].1 += 1);
        labels.sort_by_cached_key(|(label, rows)| (Reverse(*rows), label.clone()));
        Summary {
            rows: self.len(),
            labels,
            unlabelled: self.label_codes().iter().filter(|code| code.is_none()).count(),
            empty_texts: self.texts().iter().filter(|text| text.is_empty()).count(),
        }
    }

    /// Finds repeated texts and conflicting labels.
    pub fn audit(&self) -> Audit {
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
        Audit { summary: self.summary(), conflicts: conflicts.collect(), repeats: repeats.len() }
    }

    /// For each row, whether `other` has its text. The overlap is the number of `true`s.
    pub fn seen_in(&self, other: &Self) -> Vec<bool> {
        occurs_in(&self.texts(), &other.texts())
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
