//! From sums to scores, for a text, a pool or a stretch of a scan:
//!
//! ```text
//! score(label) = base(label) + scale · sum(label)
//! ```

use std::borrow::Cow;
use std::sync::OnceLock;

use super::fitted::Fitted;
use super::linear::{LinearModel, Scratch};
use super::lines::Lines;
use super::others::{NonePlace, Ratio, Verifier};
use super::rough::Rough;
use super::softmax::add_scaled;
use super::sums::Sums;
use crate::format::File;
use crate::format::table::Layout;
use crate::format::v1::Pooling;
use crate::format::v3::Tuned;
use crate::settings::Settings;

/// A model, laid out for scoring.
pub(super) struct Classifier {
    pub linear: LinearModel,
    pub priors: Vec<f64>,
    pub log_priors: Vec<f64>,
    /// Where the scores of a single text start.
    pub base: Vec<f64>,
    pub scaling: Scaling,
    /// If the model has read other authors.
    pub verifier: Option<Verifier>,
    /// Made on first use.
    pub rough: OnceLock<Option<Rough>>,
}

/// How the scale follows from the number of features, *n*.
pub(super) enum Scaling {
    /// It is 1, as in the textbook.
    None,
    /// It is 1 / √*n*, as in format 1.
    Root(Pooling),
    /// It was fitted to held-out texts and pools.
    Fitted(Fitted),
}

/// Scores, and what they were made from.
#[derive(Clone, Debug, Default)]
pub(super) struct Answer {
    pub scores: Vec<f64>,
    pub sums: Sums,
    pooled: bool,
    pub ratio: Option<Ratio>,
    /// What the scores were multiplied by last of all.
    pub damping: f64,
}

impl Classifier {
    /// A classifier that starts from the priors, and adds the sums as they are.
    pub fn new(linear: LinearModel, priors: Vec<f64>) -> Self {
        let log_priors = Vec::from_iter(priors.iter().map(|prior| prior.ln()));
        Self {
            linear,
            priors,
            base: log_priors.clone(),
            log_priors,
            scaling: Scaling::None,
            verifier: None,
            rough: OnceLock::new(),
        }
    }

    pub fn tuned(file: &File, tuned: &Tuned, settings: &Settings) -> Self {
        let Tuned { features, per_known, priors, .. } = tuned;
        let mut layout = Layout::new(tuned.index_bytes, file.header.n_features, &features.families);
        layout.gain = tuned.gain;
        let reading = settings.reading(features.normalizer);
        let extractor = reading.extractor(Some(features.passage), &features.families, false);
        let mut linear =
            LinearModel::stored(extractor, layout, file.body.clone(), per_known.clone());
        linear.lines = tuned.lines.then_some(Lines { longest: tuned.longest_line });
        let base = priors.iter().zip(&tuned.text_biases).map(|(prior, bias)| prior.ln() + bias);
        let scaling = Scaling::Fitted(Fitted::new(tuned));
        let labels = &file.header.labels;
        let verifier = tuned.others.as_ref().map(|others| Verifier {
            n_candidates: labels.len() - 1,
            none: NonePlace::among(labels),
            texts: others.texts.clone(),
            pools: others.pools.clone(),
        });
        Self { base: base.collect(), scaling, verifier, ..Self::new(linear, priors.clone()) }
    }

    /// The faster way to the label alone, which a `classic` model has.
    pub fn rough(&self) -> Option<&Rough> {
        let new = |weights| Rough::new(weights, &self.base, &self.linear.per_known);
        self.rough.get_or_init(|| self.linear.exact_weights().map(new)).as_ref()
    }

    /// Sets `answer` to that for one text.
    #[inline]
    pub fn answer(&self, text: &str, scratch: &mut Scratch, answer: &mut Answer) {
        self.linear.sum(text, scratch, &mut answer.sums);
        self.complete(answer);
    }

    /// Completes the answer for one text, from its sums.
    #[inline]
    pub fn complete(&self, answer: &mut Answer) {
        answer.pooled = answer.sums.n_texts > 1;
        let base_and_scale = self.base_and_scale(answer);
        self.score(answer, base_and_scale);
    }

    /// Adds a text's answer to the sums of a pool.
    pub fn pool(&self, sums: &mut Sums, answer: &Answer) {
        if answer.sums.known == 0 {
            return;
        }
        if let Scaling::Fitted(_) = self.scaling {
            return sums.add(&answer.sums);
        }
        let evidence =
            answer.scores.iter().zip(&self.log_priors).map(|(score, prior)| score - prior);
        sums.weights.resize(evidence.len(), 0.0);
        sums.weights.iter_mut().zip(evidence).for_each(|(sum, more)| *sum += more);
        (sums.known, sums.n_texts) = (sums.known + answer.sums.known, sums.n_texts + 1);
    }

    /// The answer for a pool. To a model of lines, a text is the pool of its lines, so a pool of
    /// one line is that line.
    pub fn verdict(&self, mut sums: Sums) -> Answer {
        sums.weights.resize(self.linear.per_known.len(), 0.0);
        let pooled = self.linear.lines.is_none() || sums.n_texts > 1;
        let mut answer = Answer { sums, pooled, ..Answer::default() };
        let base_and_scale = self.base_and_scale(&answer);
        self.score(&mut answer, base_and_scale);
        answer
    }

    /// The answer for the summed blocks of one stretch of a scan.
    pub fn stretch(&self, sums: Sums) -> Answer {
        let pooled = matches!(self.scaling, Scaling::Fitted(_));
        let mut answer = Answer { sums, pooled, ..Answer::default() };
        let scale = self.base_and_scale(&answer).1;
        self.score(&mut answer, (&self.log_priors, scale));
        answer
    }

    /// One block of a scan, as a sum for each label. That of `(none)` is what would give its score.
    pub fn label_sums<'a>(&self, sums: &'a Sums) -> Cow<'a, [f64]> {
        let (Some(verifier), Scaling::Fitted(fitted)) = (&self.verifier, &self.scaling) else {
            return Cow::Borrowed(&sums.weights);
        };
        let (scale, mut evidence) = (fitted.scale(sums, false), Vec::new());
        verifier.weigh(sums, verifier.ratio(sums, false).as_ref(), scale, &mut evidence);
        evidence.into_iter().map(|own| own / scale).collect()
    }

    /// About what the sums of so many features are multiplied by, whatever they are.
    pub fn usual_scale(&self, n_features: f64) -> f64 {
        match &self.scaling {
            Scaling::Fitted(fitted) => fitted.pools.scale(n_features as usize).usual,
            Scaling::None | Scaling::Root(_) => 1.0 / n_features.sqrt(),
        }
    }

    /// The log likelihood ratio, under the ceilings. The priors have no part in it.
    pub fn log_ratio(&self, answer: &Answer) -> Option<f64> {
        let Scaling::Fitted(fitted) = &self.scaling else { return None };
        let (ratio, none) = (answer.ratio.as_ref()?, self.verifier.as_ref()?.none);
        Some(fitted.bound(ratio.log, none.of_candidate(ratio.contest.candidate), none.0))
    }

    pub fn typicality(&self, answer: &Answer) -> Option<f64> {
        let Scaling::Fitted(fitted) = &self.scaling else { return None };
        Some(fitted.typicality(&answer.sums, answer.pooled))
    }

    #[inline]
    pub fn base_and_scale(&self, &Answer { ref sums, pooled, .. }: &Answer) -> (&[f64], f64) {
        let base = if pooled { &self.log_priors } else { &self.base };
        match &self.scaling {
            Scaling::None => (base, 1.0),
            _ if sums.known == 0 => (&self.log_priors, 0.0),
            // Each of n texts is worth one over Kish's design effect.
            Scaling::Root(Pooling { base, weight, correlation }) if pooled => {
                (base, weight / (1.0 + correlation * (sums.n_texts - 1) as f64))
            }
            Scaling::Root(_) => (base, 1.0 / (sums.n_features as f64).sqrt()),
            Scaling::Fitted(fitted) => (base, fitted.scale(sums, pooled)),
        }
    }

    #[inline(always)]
    fn score(&self, answer: &mut Answer, (base, scale): (&[f64], f64)) {
        let Answer { scores, sums, pooled, ratio, damping } = answer;
        if let Some(verifier) = &self.verifier {
            *ratio = verifier.ratio(sums, *pooled);
            verifier.weigh(sums, ratio.as_ref(), scale, scores);
            scores.iter_mut().zip(base).for_each(|(score, base)| *score += base);
        } else {
            scores.clear();
            scores.extend_from_slice(base);
            add_scaled(scores, scale, &sums.weights);
        }
        *damping = match &self.scaling {
            Scaling::Fitted(fitted) if sums.known > 0 => fitted.damping(scores),
            _ => 1.0,
        };
        if *damping < 1.0 {
            scores.iter_mut().for_each(|score| *score *= *damping);
        }
    }
}
