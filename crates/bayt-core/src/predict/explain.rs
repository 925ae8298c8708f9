//! Why a text got its scores.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use hashbrown::HashMap;

use super::linear::{LinearModel, Scratch};
use super::model::Model;
use super::prediction::Prediction;
use super::softmax::add_scaled;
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
    /// The part of each score that no word owns: the prior, any typography, and for a self-tuned
    /// model what the length of the text says.
    pub base: Vec<f64>,
    /// The words, in order.
    pub words: Vec<WordEvidence<'t>>,
    /// The part of the base that each pattern of typography adds, if that is
    /// [evidence](crate::Evidence::Typography).
    pub typography: Vec<TypographyEvidence>,
}

/// The part that one pattern of typography has in an [`Explanation`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TypographyEvidence {
    /// Such as `,”␣word`. `word`, `Word` and `WORD` stand for any word so capitalised, `123` for
    /// any number, `␣` for a space, `⇥` for a tab and `↵` for a line break.
    pub pattern: String,
    /// How often the text has it.
    pub count: u64,
    /// What those add to each label's score.
    pub contributions: Vec<f64>,
}

/// A text with its prediction, for those who need the verdict before they take it apart.
#[derive(Clone, Debug)]
pub struct Explainer<'m, 't> {
    prediction: Prediction<'m>,
    text: &'t str,
}

/// The part of the scores that no word owns.
struct Unowned {
    base: Vec<f64>,
    typography: BTreeMap<String, (u64, Vec<f64>)>,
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

impl Model {
    /// Classifies one text, and gives each word's share of the scores.
    ///
    /// ```
    /// use bayt_core::Model;
    ///
    /// let model = Model::train([("win cash now", "spam"), ("lunch at noon", "ham")])?;
    /// let why = model.explain("Cash, please");
    /// let cash = &why.words[0];
    /// let (ham, spam) = (cash.contributions[0], cash.contributions[1]);
    /// assert!(cash.text == "Cash" && spam > ham);
    /// # Ok::<(), bayt_core::Error>(())
    /// ```
    pub fn explain<'t>(&self, text: &'t str) -> Explanation<'_, 't> {
        let mut words = Vec::new();
        let explanation = explain(self.explainer(text), |word| words.push(word));
        Explanation { words, ..explanation }
    }

    /// Like [`explain`](Self::explain), but hands the words to `visit` and keeps none, so that
    /// memory does not grow with the text.
    pub fn explain_each<'t>(
        &self,
        text: &'t str,
        visit: impl FnMut(&WordEvidence<'t>),
    ) -> Explanation<'_, 't> {
        self.explainer(text).each(visit)
    }

    /// Classifies one text, and leaves it to be explained later.
    pub fn explainer<'t>(&self, text: &'t str) -> Explainer<'_, 't> {
        Explainer { prediction: self.predict(text), text }
    }
}

impl<'m, 't> Explainer<'m, 't> {
    /// The same as [`Model::predict`] gives.
    pub fn prediction(&self) -> &Prediction<'m> {
        &self.prediction
    }

    /// As [`Model::explain_each`].
    pub fn each(&self, mut visit: impl FnMut(&WordEvidence<'t>)) -> Explanation<'m, 't> {
        explain(self.clone(), |word| visit(&word))
    }
}

/// Hands each word to `visit` as soon as no later feature can touch it, and returns the rest.
fn explain<'m, 't>(
    Explainer { prediction, text }: Explainer<'m, 't>,
    mut visit: impl FnMut(WordEvidence<'t>),
) -> Explanation<'m, 't> {
    let classifier = prediction.model.classifier();
    let (linear, answer) = (&classifier.linear, &*prediction.answer);
    let (base, scale) = classifier.base_and_scale(answer);
    // Each part is found for every sum of the model, and then turned into one for each label.
    let by_label = |mut parts: Vec<f64>| {
        classifier
            .verifier
            .iter()
            .for_each(|own| own.project(answer.ratio.as_ref(), scale, &mut parts));
        parts
    };
    let mut unowned =
        Unowned { base: vec![0.0; linear.per_known.len()], typography: BTreeMap::new() };
    let (mut scratch, mut sums) = Default::default();
    for part in linear.parts(text) {
        // A line with nothing known is left out of the pool, and so says nothing by its form.
        let is_counted = part.len() == text.len() || {
            linear.sum(&text[part.clone()], &mut scratch, &mut sums);
            sums.known > 0
        };
        let scale = if is_counted { scale * answer.damping } else { 0.0 };
        share_out(linear, &text[part.clone()], scale, &mut scratch, &mut unowned, |word| {
            let range = part.start + word.range.start..part.start + word.range.end;
            visit(WordEvidence {
                range,
                text: word.text,
                contributions: by_label(word.contributions),
            });
        });
    }
    let typography = unowned.typography.into_iter().map(|(pattern, (count, contributions))| {
        TypographyEvidence { pattern, count, contributions: by_label(contributions) }
    });
    let (typography, mut parts) = (typography.collect(), by_label(unowned.base));
    parts.iter_mut().zip(base).for_each(|(part, base)| *part += base * answer.damping);
    if let Some((verifier, ratio)) = classifier.verifier.as_ref().zip(answer.ratio.as_ref()) {
        parts[verifier.none.0] -= ratio.intercept * answer.damping;
    }
    Explanation { prediction, base: parts, words: Vec::new(), typography }
}

/// Shares the weights of a text's features among its words, and adds the rest to `base`.
fn share_out<'t>(
    linear: &LinearModel,
    text: &'t str,
    scale: f64,
    Scratch { document, rows, .. }: &mut Scratch,
    Unowned { base, typography }: &mut Unowned,
    mut visit: impl FnMut(WordEvidence<'t>),
) {
    let extractor = &linear.extractor;
    let keys = |spans: &[(Key, Span)]| Vec::from_iter(spans.iter().map(|span| span.0));
    let mut occurrences: HashMap<Key, u32> = HashMap::new();
    if !extractor.repeats && !extractor.has_passages() {
        extractor.windows(text, document, |window| {
            let keys = keys(&extractor.spans(window));
            linear.weigh_each(&keys, rows, |at, _| *occurrences.entry(keys[at]).or_default() += 1);
        });
    }
    let mut open = VecDeque::new();
    extractor.windows(text, document, |window| {
        let spans = extractor.spans(window);
        if !extractor.repeats && extractor.has_passages() {
            occurrences.clear();
            occurrences.reserve(spans.len());
            spans
                .iter()
                .for_each(|(key, _): &(Key, Span)| *occurrences.entry(*key).or_default() += 1);
        }
        let (shown_as, mut places) = (show(text, window, base.len(), &mut open), window.places());
        linear.weigh_each(&keys(&spans), rows, |at, weights| {
            let (key, span) = &spans[at];
            let share = scale / f64::from(occurrences.get(key).copied().unwrap_or(1));
            let credit = |to: &mut [f64], part: f64| add_scaled(to, share * part, weights);
            let overlaps = places.overlaps(span);
            let covered: usize = overlaps.iter().map(|&(_, overlap)| overlap).sum();
            if covered == 0 {
                credit(base, 1.0);
            }
            if let Some(pattern) = window.typography(span) {
                let (count, sums) =
                    typography.entry(pattern).or_insert_with(|| (0, vec![0.0; base.len()]));
                *count += 1;
                credit(sums, 1.0);
            }
            for &(word, overlap) in overlaps {
                credit(&mut open[shown_as[word]].contributions, overlap as f64 / covered as f64);
            }
        });
        let done = open.partition_point(|word| word.range.start < window.window.end);
        open.drain(..done).for_each(&mut visit);
    });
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
        let at = open.iter().rposition(|word| word.range.end <= start).map_or(0, |last| last + 1);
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
