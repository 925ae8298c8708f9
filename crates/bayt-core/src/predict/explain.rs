//! Why a text got its scores.

use std::collections::VecDeque;
use std::ops::Range;

use hashbrown::HashMap;

use super::scorer::Scratch;
use super::{Model, Prediction};
use crate::text::{Document, Key, Span};

/// A prediction taken apart. For each label, the base and the words' contributions add up to its
/// score, to within rounding.
///
/// Lists of numbers are in the order of [`Model::labels`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation<'m, 't> {
    /// The same as [`Model::predict`] gives.
    pub prediction: Prediction<'m>,
    /// The part of each score that no word owns: the prior, and for a self-tuned model what
    /// the length of the text says.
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

/// Hands each word to `visit` as soon as no later feature can touch it, and returns the rest.
pub(super) fn explain<'m, 't>(
    model: &'m Model,
    text: &'t str,
    mut visit: impl FnMut(WordEvidence<'t>),
) -> Explanation<'m, 't> {
    let (scorer, prediction) = (model.scorer(), model.predict(text));
    let (base, scale) = scorer.base_and_scale(&prediction.answer.sums);
    let (extractor, damping) = (&scorer.extractor, prediction.answer.damping);
    let (mut base, scale) =
        (Vec::from_iter(base.iter().map(|base| base * damping)), scale * damping);
    let (Scratch { mut document, mut rows }, mut weights) = Default::default();

    let mut occurrences: HashMap<Key, u32> = HashMap::new();
    if !extractor.repeats && !extractor.has_passages() {
        extractor.windows(text, &mut document, |window| {
            let spans = extractor.spans(window);
            let known = spans.iter().filter(|(key, _)| scorer.weigh(*key, &mut rows, &mut weights));
            known.for_each(|(key, _)| *occurrences.entry(*key).or_default() += 1);
        });
    }
    let mut open = VecDeque::new();
    extractor.windows(text, &mut document, |window| {
        let spans = extractor.spans(window);
        if !extractor.repeats && extractor.has_passages() {
            occurrences.clear();
            spans
                .iter()
                .for_each(|(key, _): &(Key, Span)| *occurrences.entry(*key).or_default() += 1);
        }
        let (shown_as, places) = (show(text, window, base.len(), &mut open), window.places());
        for (key, span) in &spans {
            if !scorer.weigh(*key, &mut rows, &mut weights) {
                continue;
            }
            let share = scale / f64::from(occurrences.get(key).copied().unwrap_or(1));
            let credit = |to: &mut [f64], part: f64| {
                to.iter_mut().zip(&weights).for_each(|(sum, weight)| *sum += share * part * weight);
            };
            let overlaps = places.overlaps(span);
            let covered: usize = overlaps.iter().map(|&(_, overlap)| overlap).sum();
            if covered == 0 {
                credit(&mut base, 1.0);
            }
            for (word, overlap) in overlaps {
                credit(&mut open[shown_as[word]].contributions, overlap as f64 / covered as f64);
            }
        }
        let done = open.partition_point(|word| word.range.start < window.window.end);
        open.drain(..done).for_each(&mut visit);
    });
    Explanation { prediction, base, words: Vec::new() }
}

/// Adds a window's new words to `open`, and returns the place there of each of its words. One typed
/// character can fold to several words, as "½" does, and they are shown as one.
fn show<'t>(
    text: &'t str,
    window: &Document,
    n_labels: usize,
    open: &mut VecDeque<WordEvidence<'t>>,
) -> Vec<usize> {
    let place = |typed: &Range<usize>| {
        let start = window.window.start + typed.start;
        let end = (window.window.start + typed.end).max(text.ceil_char_boundary(start + 1));
        let at = open.partition_point(|word| word.range.end <= start);
        if at == open.len() {
            open.push_back(WordEvidence {
                text,
                range: start..end,
                contributions: vec![0.0; n_labels],
            });
        }
        let word = &mut open[at];
        word.range.end = word.range.end.max(end);
        word.text = &text[word.range.clone()];
        at
    };
    window.words.iter().map(|word| &word.typed).map(place).collect()
}
