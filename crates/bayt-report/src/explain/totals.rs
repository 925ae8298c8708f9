//! Each word's evidence, summed over its occurrences.

use foldhash::HashMap;
use serde::Serialize;

/// A word that first comes after this many others is too rare to matter in sum.
const MAX_WORDS: usize = 200_000;

#[derive(Debug, Clone, Default)]
pub struct Totals {
    /// By their lower case.
    words: HashMap<String, Total>,
    /// The summed evidence of the words past [`MAX_WORDS`].
    rare: f64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Total {
    /// Its usual spelling.
    pub word: String,
    pub count: u64,
    /// What it adds to the verdict's lead.
    pub evidence: f64,
    /// The lead of that spelling, in Boyer and Moore's vote for a majority.
    #[serde(skip)]
    votes: u64,
}

impl Totals {
    pub fn add(&mut self, word: &str, evidence: f64) {
        let lower = word.to_lowercase();
        if let Some(total) = self.words.get_mut(&lower) {
            total.count += 1;
            total.evidence += evidence;
            if total.votes == 0 {
                word.clone_into(&mut total.word);
            }
            total.votes = if total.word == word { total.votes + 1 } else { total.votes - 1 };
        } else if self.words.len() < MAX_WORDS {
            self.words.insert(lower, Total { word: word.to_owned(), count: 1, evidence, votes: 1 });
        } else {
            self.rare += evidence;
        }
    }

    /// The `top` largest, from the most for the verdict to the most against it.
    pub fn strongest(&self, top: usize) -> Vec<&Total> {
        let mut words = self.ranked();
        words.truncate(top);
        words.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
        words
    }

    /// All the evidence, whichever way it points.
    pub fn size(&self) -> f64 {
        self.ranked().iter().map(|word| word.evidence.abs()).sum::<f64>() + self.rare.abs()
    }

    /// What is left after the `top` largest: how many words if that is known, and their evidence.
    pub fn rest(&self, top: usize) -> (Option<usize>, f64) {
        let ranked = self.ranked();
        let evidence = ranked.iter().skip(top).map(|word| word.evidence).sum::<f64>() + self.rare;
        ((ranked.len() < MAX_WORDS).then_some(ranked.len().saturating_sub(top)), evidence)
    }

    fn ranked(&self) -> Vec<&Total> {
        let mut words = Vec::from_iter(self.words.values());
        words.sort_unstable_by(|a, b| {
            b.evidence.abs().total_cmp(&a.evidence.abs()).then_with(|| a.word.cmp(&b.word))
        });
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_summed_in_any_case_and_spelled_as_it_usually_is() {
        let mut totals = Totals::default();
        "THE i the I The I the the".split(' ').for_each(|word| totals.add(word, 0.5));
        let words = totals.strongest(9).into_iter().map(|it| (it.word.as_str(), it.evidence));
        assert!(words.eq([("the", 2.5), ("I", 1.5)]));
    }

    #[test]
    fn words_past_the_bound_still_count_in_the_rest() {
        let mut totals = Totals::default();
        (0..MAX_WORDS + 10).for_each(|n| totals.add(&n.to_string(), 1.0));
        assert_eq!((totals.words.len(), totals.rest(10)), (MAX_WORDS, (None, MAX_WORDS as f64)));
    }
}
