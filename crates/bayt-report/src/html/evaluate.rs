//! The page of `bayt evaluate --html`.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::heat_map::heat_map;
use super::{curves, data, figures, notes, page, panel, strength, table};
use crate::format::{counted, percent, signed};
use crate::{EvaluateReport, LabelSummary, Mistake, sanitize};

/// The labels whose words are on show; the rest are folded away.
const OPEN_LABELS: usize = 6;
const MAX_LABELS: usize = 200;
const BARS: usize = 10;

impl EvaluateReport {
    /// The report as one self-contained page, with the model's telling words (about 30 for each
    /// label look best) and its most confident mistakes. Either may be empty.
    pub fn html(&self, labels: &[LabelSummary], mistakes: &[Mistake]) -> String {
        let matrix = self.matrix();
        let label_panel = panel("Labels", "", table(&self.label_table()));
        let heat_panel = panel("Confusion matrix", "", heat_map(&matrix));
        let body = html! {
            (figures(&self.headline()))
            (notes(&self.notes()))
            @if matrix.is_small() {
                .pair { (label_panel) (heat_panel) }
            } @else {
                @let hint = "Share is of the rows that have the actual label.";
                .pair { (label_panel) (panel("Worst confusions", hint, table(&matrix.worst()))) }
                (heat_panel)
            }
            @if !self.evaluation.reliability.is_empty() { (self.confidence()) }
            (figures(&self.other_figures()))
            (telling_words(labels))
            @if !mistakes.is_empty() {
                h2.part { "Most confident mistakes" }
                p.hint {
                    "Words that " mark.against style=(strength(0.7)) { "led to the mistake" }
                    " and words that " mark style=(strength(0.7)) { "spoke against it" } "."
                }
                ol.panel.mistakes { @for row in mistakes { (mistake(row)) } }
            }
        };
        page("Evaluation", html! { p { (sanitize(&self.subject())) } }, body)
    }

    fn confidence(&self) -> Markup {
        let reliability = "On the dashed line, confidence is as high as it should be; below it, \
            the model is too sure. Larger dots hold more rows.";
        let coverage = "Accuracy when only the most confident rows are answered. The dashed \
            line is the accuracy on all of them.";
        html! {
            .pair {
                (panel("Reliability", reliability, curves::reliability(&self.evaluation)))
                (panel("Accuracy against coverage", coverage, curves::coverage(&self.evaluation)))
            }
        }
    }
}

fn telling_words(labels: &[LabelSummary]) -> Markup {
    let mut labels: Vec<_> = labels.iter().filter(|l| !l.telling_words.is_empty()).collect();
    labels.sort_by_key(|label| Reverse(label.rows));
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
    let mut cloud: Vec<_> = label.words().collect();
    cloud.sort_by(|a, b| a.0.cmp(&b.0));
    let rtl = cloud.iter().filter(|(word, ..)| is_right_to_left(word)).count() * 2 > cloud.len();
    let direction = if rtl { "rtl" } else { "ltr" };
    html! {
        section.panel {
            h3 { (data(&label.label)) " " small { (counted(label.rows, "training row")) } }
            p.cloud dir=(direction) {
                @for (word, _, size) in &cloud { span style=(strength(*size)) { (data(word)) } " " }
            }
            .bars dir=(direction) {
                @for (word, score, length) in label.words().take(BARS) {
                    span { (data(&word)) }
                    i style=(strength(length)) {}
                    small dir="ltr" { (format!("{score:.1}")) }
                }
            }
        }
    }
}

fn is_right_to_left(word: &str) -> bool {
    unicode_bidi::get_base_direction(word) == unicode_bidi::Direction::Rtl
}

fn mistake(Mistake { id, actual, explanation }: &Mistake) -> Markup {
    let duel = explanation.duel(Some(actual));
    html! {
        li {
            p.hint {
                "Id " (data(id)) " is " b { (data(actual)) }
                ", but was taken for " b { (data(&explanation.verdict)) }
                @if let Some(duel) = &duel { " (" (percent(duel.verdict.posterior)) ")" }
                @if !explanation.known { ", on the prior alone" }
            }
            p.passage dir="auto" {
                @for span in duel.iter().flat_map(|duel| duel.spans()) {
                    @if span.evidence == 0.0 {
                        (sanitize(&span.text))
                    } @else {
                        mark.against[span.evidence > 0.0] style=(strength(span.strength))
                            title=(signed(span.evidence)) { (sanitize(&span.text)) }
                    }
                }
            }
        }
    }
}
