//! Why a text got its scores.

use std::ops::Range;

use hashbrown::HashMap;

use super::scorer::Scratch;
use super::{Model, Prediction};
use crate::text::{Key, Span};

/// A prediction taken apart. For each label, the base and the words' contributions add up to its
/// score, to within rounding.
///
/// Lists of numbers are in the order of [`Model::labels`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation<'m, 't> {
    /// The same as [`Model::predict`] gives.
    pub prediction: Prediction<'m>,
    /// The part of each score that no word owns: the prior, and for a self-tuned model its fitted
    /// bias and what the length of the text says.
    pub base: Vec<f64>,
    /// The words, in order.
    pub words: Vec<WordEvidence<'t>>,
}

/// One word's part in an [`Explanation`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WordEvidence<'t> {
    /// The word as it was typed.
    pub text: &'t str,
    /// Its bytes in the whole text.
    pub range: Range<usize>,
    /// What it adds to each label's score. A feature that spans words is shared among them by how
    /// much of it each holds, and one that counts once is shared among its occurrences.
    pub contributions: Vec<f64>,
}

pub(super) fn explain<'m, 't>(model: &'m Model, text: &'t str) -> Explanation<'m, 't> {
    let scorer = model.scorer();
    let prediction = model.predict(text);
    let mut scratch = Scratch::default();
    let spans = scorer.extractor.spans(text, &mut scratch.document);
    let mut occurrences: HashMap<Key, usize> = HashMap::new();
    spans.iter().for_each(|(key, _): &(Key, Span)| *occurrences.entry(*key).or_default() += 1);
    let n_features = if scorer.repeats { spans.len() } else { occurrences.len() };
    let (base, scale) = scorer.base_and_scale(n_features, prediction.known);
    let mut base = base.to_vec();

    // One typed character can fold to several words, as "½" does. They are shown as one.
    let (mut words, mut shown_as) = (Vec::<WordEvidence>::new(), Vec::new());
    for word in &scratch.document.words {
        let start = word.typed.start;
        let range = start..word.typed.end.max(text.ceil_char_boundary(start + 1));
        match words.last_mut().filter(|last| last.range.end > start) {
            Some(last) => last.range.end = last.range.end.max(range.end),
            None => words.push(WordEvidence { text, range, contributions: vec![0.0; base.len()] }),
        }
        shown_as.push(words.len() - 1);
    }
    words.iter_mut().for_each(|word| word.text = &text[word.range.clone()]);

    let (places, mut weights) = (scratch.document.places(), Vec::new());
    for (key, span) in &spans {
        scorer.sum(&[*key], &mut scratch.rows, &mut weights);
        let share = if scorer.repeats { scale } else { scale / occurrences[key] as f64 };
        let credit = |to: &mut [f64], part: f64| {
            to.iter_mut().zip(&weights).for_each(|(sum, weight)| *sum += share * part * weight);
        };
        let overlaps = places.overlaps(span);
        let covered: usize = overlaps.iter().map(|&(_, overlap)| overlap).sum();
        if covered == 0 {
            credit(&mut base, 1.0);
        }
        for (word, overlap) in overlaps {
            credit(&mut words[shown_as[word]].contributions, overlap as f64 / covered as f64);
        }
    }
    Explanation { prediction, base, words }
}
