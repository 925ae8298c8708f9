//! Finding where the label changes along a text.
//!
//! The text is cut into blocks like the rows that the model learned from. They are the observations
//! of a hidden Markov model whose states are the labels, and [`markov`](super::markov) finds the
//! best path through them.

use std::ops::Range;
use std::sync::LazyLock;

use unicode_normalization::char::is_combining_mark;

use super::linear::Scratch;
use super::markov::Chain;
use super::model::Model;
use super::softmax;
use super::sums::Sums;
use crate::format::Content;
use crate::text::is_space;

/// A text, divided by label. Both lists cover it, in order, and are empty if it has no words.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scan {
    /// Its parts. Neighbours have different labels.
    pub stretches: Vec<Stretch>,
    /// Each label's probability along it, to draw.
    pub curve: Vec<CurvePoint>,
}

impl Scan {
    /// The number of words in a text. A word is a run between white space, except that in scripts
    /// without spaces, such as Chinese, Japanese and Thai, each character is one.
    ///
    /// ```
    /// assert_eq!(bayt_core::Scan::count_words("Well, 你好，世界。"), 5);
    /// ```
    pub fn count_words(text: &str) -> usize {
        let mut words = Words::default();
        text.chars().filter(|&c| words.begins_at(c)).count()
    }
}

/// A part of a text that gets one label.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stretch {
    /// Its words, counted from 0 as [`Scan::count_words`] counts them. There is at least one.
    pub words: Range<usize>,
    /// Its bytes.
    pub bytes: Range<usize>,
    /// The line on which it begins, counted from 1.
    pub line: usize,
    /// The place of its label in [`Model::labels`].
    pub label: usize,
    /// The probability of that label, given this stretch alone.
    pub probability: f64,
}

/// One step of a [`Scan`]'s curve.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CurvePoint {
    /// As in a [`Stretch`].
    pub words: Range<usize>,
    /// In the order of [`Model::labels`], given the text on both sides too.
    pub probabilities: Vec<f64>,
}

struct Block {
    bytes: Range<usize>,
    words: Range<usize>,
    n_features: usize,
    known: usize,
}

/// Finds where words begin, a character at a time. Marks and punctuation begin one only after
/// white space.
#[derive(Default)]
struct Words {
    in_word: bool,
    /// Whether the word's last letter, if it has one yet, is of a script without spaces.
    last_unspaced: Option<bool>,
}

impl Words {
    fn begins_at(&mut self, c: char) -> bool {
        if is_space(c) {
            *self = Self::default();
            return false;
        }
        let mut begins = !std::mem::replace(&mut self.in_word, true);
        if is_letter(c) {
            let unspaced = is_unspaced(c);
            begins |= self.last_unspaced.replace(unspaced).is_some_and(|last| last || unspaced);
        }
        begins
    }
}

/// Whether it is a letter or a digit. Unicode's tables are slow, so the alphabets' answers are kept.
fn is_letter(c: char) -> bool {
    const LOOK_UP: fn(char) -> bool = |c| c.is_alphanumeric() && !is_combining_mark(c);
    static KEPT: LazyLock<Vec<bool>> = LazyLock::new(|| ('\0'..'\u{1000}').map(LOOK_UP).collect());
    KEPT.get(c as usize).copied().unwrap_or_else(|| LOOK_UP(c))
}

/// Thai, Lao, Tibetan, Burmese and Khmer; then kana and Han, in all their forms.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
        || matches!(c, '\u{3005}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..)
        || matches!(c, '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}')
}

/// Rows shorter than this were lines or sentences, and a line break then ends a block.
const SHORT_CHARS: usize = 400;
const LONG_CHARS: usize = 1200;
/// A block's evidence is taken at the worth that it has among this many.
const TOGETHER: f64 = 4.0;
/// The most blocks × labels to hold. Blocks grow to fit.
const MAX_CELLS: usize = 1 << 24;
const MAX_POINTS: usize = 2000;

impl Model {
    /// Divides a text into stretches by label, such as the parts that each author wrote.
    ///
    /// ```
    /// use bayt_core::Model;
    ///
    /// let model = Model::train([("wine and roses", "hafez"), ("patience and kings", "saadi")])?;
    /// let text = "wine and roses\n".repeat(50) + &"patience and kings\n".repeat(50);
    /// let stretches = model.scan(&text).stretches;
    /// assert_eq!((stretches.len(), stretches[1].line, stretches[1].label), (2, 51, 1));
    /// # Ok::<(), bayt_core::Error>(())
    /// ```
    pub fn scan(&self, text: &str) -> Scan {
        scan(self, text)
    }
}

fn scan(model: &Model, text: &str) -> Scan {
    let (classifier, n_labels) = (model.classifier(), model.labels().len());
    let (mut scratch, mut sums, mut weights) = (Scratch::default(), Sums::default(), Vec::new());
    let (n_sums, mut all_sums) = (classifier.linear.per_known.len(), Vec::new());
    let mut blocks = cut(text, row_chars(model), text.len() * n_sums / MAX_CELLS);
    for block in &mut blocks {
        classifier.linear.sum(&text[block.bytes.clone()], &mut scratch, &mut sums);
        // With α = 0 a label can be impossible, which would leave no path at all.
        sums.weights.iter_mut().for_each(|weight| *weight = weight.max(-1e4));
        weights.extend_from_slice(&classifier.label_sums(&sums));
        all_sums.extend(sums.weights.iter().filter(|_| model.has_others()));
        (block.n_features, block.known) = (sums.n_features, sums.known);
    }
    if blocks.is_empty() {
        return Scan::default();
    }
    let n_features = blocks.iter().map(|block| block.n_features).sum::<usize>();
    let together = (TOGETHER * n_features as f64 / blocks.len() as f64).max(1.0);
    let chain = Chain::fit(&weights, classifier.usual_scale(together), &classifier.log_priors);
    let all_sums = if model.has_others() { &all_sums } else { &weights };

    let (mut stretches, mut next, mut line) = (Vec::new(), 0, 1);
    for run in chain.path.chunk_by(|a, b| a == b) {
        let (places, label) = (next..next + run.len(), run[0]);
        let (first, last) = (&blocks[places.start], &blocks[places.end - 1]);
        // A stretch has no typicality, and so needs no sizes.
        let mut all = Sums::default();
        for (place, &Block { n_features, known, .. }) in places.clone().zip(&blocks[places.clone()])
        {
            sums.weights.copy_from_slice(&all_sums[place * n_sums..][..n_sums]);
            (sums.n_features, sums.known, sums.sizes) = (n_features, known, Default::default());
            all.add(&sums);
        }
        let answer = classifier.stretch(all);
        let bytes = first.bytes.start..last.bytes.end;
        let own = &text[bytes.clone()];
        let breaks = |part: &str| part.matches('\n').count();
        let begins = line + breaks(own) - breaks(own.trim_start_matches(is_space));
        let probability = softmax::probabilities(&answer.scores)[label];
        let words = first.words.start..last.words.end;
        stretches.push(Stretch { words, bytes, line: begins, label, probability });
        (next, line) = (places.end, line + breaks(own));
    }

    let (step, posteriors) = (blocks.len().div_ceil(MAX_POINTS), chain.posteriors());
    let point = |(blocks, posteriors): (&[Block], &[f64])| {
        let mean = |label| {
            posteriors.iter().skip(label).step_by(n_labels).sum::<f64>() / blocks.len() as f64
        };
        let words = blocks[0].words.start..blocks[blocks.len() - 1].words.end;
        CurvePoint { words, probabilities: (0..n_labels).map(mean).collect() }
    };
    let curve = blocks.chunks(step).zip(posteriors.chunks(step * n_labels)).map(point);
    Scan { stretches, curve: curve.collect() }
}

/// About how many characters the model's rows or passages had.
fn row_chars(model: &Model) -> usize {
    let header = &model.file.header;
    let chars = match &header.content {
        Content::Tuned(tuned) => tuned.passage_chars,
        _ => {
            let tokens: u64 = header.labels.iter().map(|label| label.tokens).sum();
            (tokens / header.rows().max(1)).saturating_mul(6).try_into().unwrap_or(usize::MAX)
        }
    };
    chars.clamp(20, LONG_CHARS)
}

/// Cuts a text into blocks that cover it, of at least `min_bytes`. Each but the first begins with a
/// word.
fn cut(text: &str, row_chars: usize, min_bytes: usize) -> Vec<Block> {
    let by_lines = row_chars < SHORT_CHARS;
    let limit = if by_lines { 2 * row_chars } else { row_chars };
    let mut blocks = Vec::new();
    let (mut start, mut first_word, mut n_words) = (0, 0, 0);
    // The characters of the block so far, with each run of white space as one.
    let (mut size, mut after_space, mut after_break) = (0, true, false);
    let mut words = Words::default();
    for (at, c) in text.char_indices() {
        let begins_word = words.begins_at(c);
        if is_space(c) {
            (after_space, after_break) = (true, after_break || c == '\n');
            continue;
        }
        // A space, if one comes soon, is a better place to cut than between two characters.
        let full = begins_word && size >= if after_space { limit } else { limit + LONG_CHARS / 8 };
        if (full || (by_lines && after_break && size > 0)) && at - start >= min_bytes {
            blocks.push(Block {
                bytes: start..at,
                words: first_word..n_words,
                n_features: 0,
                known: 0,
            });
            (start, first_word, size) = (at, n_words, 0);
        }
        n_words += usize::from(begins_word);
        size += 1 + usize::from(after_space);
        (after_space, after_break) = (false, false);
    }
    if size > 0 {
        blocks.push(Block {
            bytes: start..text.len(),
            words: first_word..n_words,
            n_features: 0,
            known: 0,
        });
    }
    blocks
}
