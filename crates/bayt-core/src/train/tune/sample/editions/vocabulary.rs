//! How often one label uses each word and mark.

use hashbrown::HashMap;

use super::super::passages::Sample;
use super::super::works::Work;
use crate::text::Document;

/// The normalised words of a sample of one label's works.
pub(super) struct Vocabulary {
    pub label: usize,
    pub words: HashMap<Vec<char>, Usage>,
    pub n_words: u32,
    pub n_passages: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub count: u32,
    /// How many passages have it, and the number of the last.
    pub n_passages: u32,
    last_passage: u32,
}

/// What all numbers are counted as, since line numbers are each rare. No word is spelled so.
const NUMBERS: &[char] = &['0', '-', '9'];

impl Vocabulary {
    /// Takes a passage from each work in turn, until it has `quota` words.
    pub fn read(sample: &Sample, works: &[Work], quota: usize) -> Self {
        let (extractor, mut document) = (sample.reading.passages(&[]), Document::default());
        let (mut words, mut n_words, mut n_passages) = (HashMap::<_, Usage>::new(), 0, 0);
        let longest = works.iter().map(|work| work.passages.len()).max().unwrap_or(0);
        let turn = |at| works.iter().filter_map(move |work| work.passages.get(at));
        for passage in (0..longest).flat_map(turn) {
            if n_words as usize >= quota {
                break;
            }
            n_passages += 1;
            extractor.windows(sample.text(passage), &mut document, |window| {
                for word in window.spellings() {
                    let word = if word.iter().all(char::is_ascii_digit) { NUMBERS } else { word };
                    let usage = words.entry_ref(word).or_default();
                    usage.n_passages += u32::from(usage.last_passage != n_passages);
                    (usage.count, usage.last_passage) = (usage.count + 1, n_passages);
                    n_words += 1;
                }
            });
        }
        Self { label: works[0].label(), words, n_words, n_passages }
    }

    /// The share of its words that are this one.
    pub fn rate(&self, word: &[char]) -> f64 {
        self.words.get(word).map_or(0.0, |usage| self.share(usage))
    }

    /// The share of its words that have these letters in them.
    pub fn rate_within(&self, letters: &[char]) -> f64 {
        let has_them = |word: &[char]| word.windows(letters.len()).any(|run| run == letters);
        let found = self.words.iter().filter(|(word, _)| has_them(word));
        f64::from(found.map(|(_, usage)| usage.count).sum::<u32>()) / f64::from(self.n_words)
    }

    pub fn share(&self, usage: &Usage) -> f64 {
        f64::from(usage.count) / f64::from(self.n_words)
    }
}
