//! What a model holds, and the words that mark each label.

use serde::{Deserialize, Serialize};

use super::Model;
use crate::format::Content;
use crate::format::records::records;
use crate::format::v1::{Tuned, Word};
use crate::settings::Preset;
use crate::text::Family;

/// A model's settings, sizes and telling words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The preset that it was trained with.
    pub preset: Preset,
    /// Its settings, and what self-tuning chose, as names and values for people to read.
    pub settings: Vec<(&'static str, String)>,
    /// The share of texts like its training rows, but from new groups, that it can be expected to
    /// get right. It errs low. `None` for `classic`, and where too little could be held out.
    pub expected_accuracy: Option<f64>,
    /// The labels that have a single work, so that none could be held out whole. What is the
    /// author's there and what is the book's is unknown, and probabilities are kept modest.
    pub untested_labels: Vec<String>,
    /// How many rows it was trained on.
    pub n_rows: u64,
    /// The size of its vocabulary.
    pub n_features: usize,
    /// How many counts or weights it stores.
    pub n_weights: usize,
    /// Each label, in sorted order.
    pub labels: Vec<LabelSummary>,
}

/// One label's part of a [`Summary`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LabelSummary {
    /// The label.
    pub name: String,
    /// Its training rows.
    pub n_rows: u64,
    /// The sum of its counts; for a self-tuned model, of single words only.
    pub n_tokens: u64,
    /// Its most telling words, best first.
    pub words: Vec<TellingWord>,
}

/// A word that one label uses more than the others do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TellingWord {
    /// The word, as the training rows spell it.
    pub word: String,
    /// How many standard deviations its count lies above chance: the root of Dunning's G². It
    /// grows with both the lopsidedness and the count, so a word seen once or twice cannot lead.
    pub score: f64,
}

pub(super) fn summarize(model: &Model, top: usize) -> Summary {
    let (file, header) = (&model.file, &model.file.header);
    let mut settings = model.settings().describe();
    let (mut expected_accuracy, mut untested_labels) = (None, Vec::new());
    let public = |words: &Vec<Word>| {
        let word = |Word { word, score }: &Word| TellingWord { word: word.clone(), score: *score };
        Vec::from_iter(words.iter().take(top).map(word))
    };
    let words = match &header.content {
        Content::Counts => {
            let mut ranking = Ranking::new(header.labels.iter().map(|label| label.tokens));
            for record in records(file.body()).filter(|record| !record.word.is_empty()) {
                ranking.offer(record.word, record.counts());
            }
            let spell = |word| Some(String::from_utf8_lossy(word).into_owned());
            ranking.finish(top, spell).iter().map(public).collect()
        }
        Content::Given(_) | Content::Shard(_) => {
            settings = vec![("probabilities", "given".to_owned())];
            vec![Vec::new(); header.labels.len()]
        }
        Content::Tuned(tuned) => {
            let report = &tuned.report;
            settings.push(("feature families", list(&tuned.features.families)));
            let choice =
                |&name| Some((name, report.plan.iter().find(|(own, _)| own == name)?.1.clone()));
            settings.extend(CHOICES.iter().filter_map(choice));
            expected_accuracy = report.expected_accuracy;
            untested_labels
                .extend(report.untested.iter().map(|&at| header.labels[at].name.clone()));
            report.words.iter().map(public).collect()
        }
        Content::Tuned1(tuned) => {
            settings.extend(describe(tuned));
            tuned.words.iter().map(public).collect()
        }
    };
    let labels = header.labels.iter().zip(words).map(|(label, words)| LabelSummary {
        name: label.name.clone(),
        n_rows: label.rows,
        n_tokens: label.tokens,
        words,
    });
    Summary {
        preset: model.settings().preset,
        settings,
        expected_accuracy,
        untested_labels,
        n_rows: header.rows(),
        n_features: header.n_features,
        n_weights: header.n_weights,
        labels: labels.collect(),
    }
}

/// The names of the choices that a model's report may list.
pub(crate) const CHOICES: [&str; 6] =
    ["passages", "works", "held out", "rare features", "regression", "shared passages"];

fn list(families: &[Family]) -> String {
    Vec::from_iter(families.iter().map(Family::to_string)).join(", ")
}

/// What the self-tuning of format 1 chose, as names and values.
fn describe(tuned: &Tuned) -> Vec<(&'static str, String)> {
    let families = list(&tuned.families);
    vec![
        (
            "feature families",
            if tuned.repeats { "the most frequent words".into() } else { families },
        ),
        ("discriminative correction", if tuned.corrected { "yes" } else { "no" }.into()),
        ("held-out rows right", format!("{} of {}", tuned.right, tuned.tested)),
        ("correlation within a group", tuned.pooling.correlation.to_string()),
    ]
}

/// Ranks words, each known by some handle `W`, for every label at once.
pub(crate) struct Ranking<W> {
    /// Each label's share of all tokens.
    shares: Vec<f64>,
    candidates: Vec<Vec<(f64, W)>>,
}

impl<W: Copy> Ranking<W> {
    pub fn new(tokens: impl Iterator<Item = u64> + Clone) -> Self {
        let total = tokens.clone().sum::<u64>().max(1) as f64;
        let shares: Vec<f64> = tokens.map(|tokens| tokens as f64 / total).collect();
        Self { candidates: vec![Vec::new(); shares.len()], shares }
    }

    pub fn offer(&mut self, word: W, counts: impl Iterator<Item = (usize, u32)> + Clone) {
        let total: f64 = counts.clone().map(|(_, count)| f64::from(count)).sum();
        let term =
            |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
        for (label, count) in counts.filter(|&(_, count)| count > 1) {
            let (count, expected) = (f64::from(count), total * self.shares[label]);
            if count > expected {
                let g2 = 2.0 * (term(count, expected) + term(total - count, total - expected));
                self.candidates[label].push((g2.max(0.0).sqrt(), word));
            }
        }
    }

    /// Each label's `top` words among those that `spell` knows.
    pub fn finish(self, top: usize, spell: impl Fn(W) -> Option<String>) -> Vec<Vec<Word>> {
        let best = |mut candidates: Vec<(f64, W)>| {
            candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
            let spelled = candidates.into_iter().filter_map(|(score, word)| {
                Some(Word { word: spell(word)?, score: (score * 1e3).round() / 1e3 })
            });
            spelled.take(top).collect()
        };
        self.candidates.into_iter().map(best).collect()
    }
}
