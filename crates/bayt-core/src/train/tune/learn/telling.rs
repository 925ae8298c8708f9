//! The words that mark each label, for people to read.

use hashbrown::HashMap;

use super::learner::Learner;
use super::recipe::Lesson;
use crate::format::v1::Word;
use crate::predict::Ranking;
use crate::text::{Document, Key};
use crate::train::count::Cell;

/// How many to store for each label, and for all of them together.
const PER_LABEL: usize = 100;
const IN_ALL: usize = 20_000;
/// About how much text is searched for their spellings.
const SPELLING_SIZE: usize = 3_000_000;

/// Each label's telling words, spelled as the sample most often spells them.
pub(crate) fn words(lesson: &Lesson, learner: &Learner, tokens: &[u64]) -> Vec<Vec<Word>> {
    let (extractor, mut document) = (lesson.sample.reading.passages(&[]), Document::default());
    let mut counts = HashMap::<(Key, &str), u32>::new();
    for passage in lesson.sample.passages.iter().step_by(lesson.sample.size() / SPELLING_SIZE + 1) {
        let text = lesson.sample.text(passage);
        extractor.windows(text, &mut document, |window| {
            let text = &text[window.window.clone()];
            for (key, word) in window.word_keys().filter(|(_, word)| !word.typed.is_empty()) {
                *counts.entry((key, &text[word.typed.clone()])).or_default() += 1;
            }
        });
    }
    let mut spellings = HashMap::<Key, (u32, &str)>::new();
    for ((key, spelling), count) in counts {
        let usual = spellings.entry(key).or_default();
        *usual = (count, spelling).max(*usual);
    }

    let spread = &learner.evidence.spread;
    let mut ranking = Ranking::new(tokens.iter().copied());
    for (key, cells) in learner.tally.features().filter(|(key, _)| key.family() == 0) {
        let steadiness = spread.steadiness(cells);
        let count = |&cell: &Cell| (cell.label(), (spread.count(cell) * steadiness).round() as u32);
        ranking.offer(key, cells.iter().map(count));
    }
    let top = PER_LABEL.min(IN_ALL / tokens.len());
    ranking.finish(top, |key| spellings.get(&key).map(|&(_, word)| word.to_owned()))
}
