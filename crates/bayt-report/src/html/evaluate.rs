//! The pages of `bayt evaluate --html` and `bayt cv --html`.

use std::cmp::Reverse;

use bayt_core::{LabelSummary, Model};
use bayt_eval::Mistake;
use maud::{Markup, html};

use super::bars::bars;
use super::chart::{BLUE, ORANGE};
use super::heat_map::heat_map;
use super::passage::{coloured, key};
use super::{curves, data, figures, notes, page, panel, strength, table};
use crate::explain::OPENING;
use crate::figures::Figures;
use crate::format::counted;
use crate::inspect::telling_words;
use crate::{CvReport, EvaluateReport, ExplainReport, sanitize};

/// The labels whose words are on show; the rest are folded away.
const OPEN_LABELS: usize = 6;
const MAX_LABELS: usize = 200;
/// As many as make a good tag cloud.
const CLOUD_WORDS: usize = 30;
const BARS: usize = 10;

impl EvaluateReport {
    /// The report as one self-contained page, with the telling words and the most confident
    /// mistakes of the model that was evaluated.
    pub fn html(&self, model: &Model) -> String {
        let mistakes = &self.judgement.mistakes;
        let [against, towards] = key(html! { "spoke against it" }, html! { "led to the mistake" });
        let body = html! {
            (self.figures().markup())
            (word_cards(&model.summary(CLOUD_WORDS).labels))
            @if !mistakes.is_empty() {
                h2.part { "Most confident mistakes" }
                p.hint { "Words that " (towards) " and words that " (against) "." }
                ol.panel.mistakes { @for row in mistakes { (mistake(model, row)) } }
            }
        };
        page("Evaluation", html! { p { (sanitize(&self.subject())) } }, body)
    }
}

impl CvReport<'_> {
    /// The report as one self-contained page.
    pub fn html(&self) -> String {
        let folds = self.fold_table();
        let subject = html! {
            p { (sanitize(&self.subject())) }
            p.hint { (sanitize(&self.method().join(" "))) }
        };
        let body = html! {
            (self.figures().markup())
            @if !folds.rows.is_empty() { (panel("Folds", "", table(&folds))) }
        };
        page("Cross-validation", subject, body)
    }
}

impl Figures<'_> {
    fn markup(&self) -> Markup {
        let matrix = self.matrix();
        let label_panel = panel("Labels", "", table(&self.label_table()));
        let heat_panel = panel("Confusion matrix", "", heat_map(&matrix));
        let reliability = "On the dashed line, confidence is as high as it should be; below it, \
            the model is too sure. Larger dots hold more rows.";
        let coverage = "Accuracy when only the most confident rows are answered. The dashed \
            line is the accuracy on all of them.";
        html! {
            (figures(&self.headline()))
            (notes(&self.notes))
            @if matrix.is_small() {
                .pair { (label_panel) (heat_panel) }
            } @else {
                @let hint = "Share is of the rows that have the actual label.";
                .pair { (label_panel) (panel("Worst confusions", hint, table(&matrix.worst()))) }
                (heat_panel)
            }
            .pair {
                (panel("Reliability", reliability, curves::reliability(self.evaluation)))
                (panel("Accuracy against coverage", coverage, curves::coverage(self.evaluation)))
            }
            (figures(&self.others()))
        }
    }
}

fn word_cards(labels: &[LabelSummary]) -> Markup {
    let mut labels: Vec<_> = labels.iter().filter(|label| !label.words.is_empty()).collect();
    labels.sort_by_key(|label| Reverse(label.n_rows));
    let (open, folded) = labels.split_at(labels.len().min(OPEN_LABELS));
    let left_out = labels.len().saturating_sub(MAX_LABELS);
    let folded = &folded[..folded.len() - left_out];
    html! {
        @if !open.is_empty() {
            h2.part { "Telling words" }
            p.hint { "The words that most set each label apart in training." }
            .cards { @for label in open { (word_card(label)) } }
        }
        @if !folded.is_empty() {
            details {
                summary { (counted(folded.len() as u64, "more label")) }
                .cards { @for label in folded { (word_card(label)) } }
                @if left_out > 0 {
                    p.hint { "bayt inspect lists " (counted(left_out as u64, "rarer label")) "." }
                }
            }
        }
    }
}

fn word_card(label: &LabelSummary) -> Markup {
    // Alphabetical order mixes the sizes, and makes a word easy to find.
    let mut cloud: Vec<_> = telling_words(label).collect();
    cloud.sort_by(|a, b| a.0.cmp(&b.0));
    let rtl = cloud.iter().filter(|(word, ..)| is_right_to_left(word)).count() * 2 > cloud.len();
    let best = telling_words(label).take(BARS);
    let best = Vec::from_iter(best.map(|(word, score, _)| (word, score, format!("{score:.1}"))));
    html! {
        section.panel {
            h3 { (data(&label.name)) " " small { (counted(label.n_rows, "training row")) } }
            p.cloud dir=(if rtl { "rtl" } else { "ltr" }) {
                @for (word, _, size) in &cloud { span style=(strength(*size)) { (data(word)) } " " }
            }
            (bars(format!("Telling words of {}", label.name), &best, 180.0, None).figure("words"))
        }
    }
}

fn is_right_to_left(word: &str) -> bool {
    unicode_bidi::get_base_direction(word) == unicode_bidi::Direction::Rtl
}

fn mistake(model: &Model, Mistake { id, text, actual, .. }: &Mistake) -> Markup {
    let why = ExplainReport::against(model, text, Some(actual));
    html! {
        li {
            p.hint {
                "Id " (data(id)) " is " b { (data(actual)) }
                ", but was taken for " b { (data(why.verdict().label)) }
                " (" (why.sureness()) ")"
                @if why.is_prior() { ", on the prior alone" }
            }
            (coloured(why.spans(OPENING), [ORANGE, BLUE]))
        }
    }
}
