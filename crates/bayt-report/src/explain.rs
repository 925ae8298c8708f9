//! The result of `bayt explain`.

use std::collections::BTreeMap;

use anstyle::Style;
use serde::Serialize;

use crate::Report;
use crate::format::{counted, decimal, excerpt, flatten, percent, signed};
use crate::table::{Table, left, right, styled};
use crate::terminal::{AGAINST, BOLD, DIM, FOR, PLAIN, Screen, WARNING, bar, fence};

const PASSAGE_LENGTH: usize = 600;
const SHOWN_WORDS: usize = 20;
const WORD_LENGTH: usize = 30;

/// Why a text got its label.
///
/// For each label, `base` plus the pieces' contributions is `score`.
#[derive(Debug, Clone, Serialize)]
pub struct ExplainReport {
    /// The chosen label.
    pub verdict: String,
    /// Whether the model knew any feature of the text. If not, the verdict is only the prior.
    pub known: bool,
    /// The leading labels, the best first. The runner-up must be among them.
    pub labels: Vec<LabelScore>,
    /// Consecutive pieces that spell out the text as it was typed.
    pub pieces: Vec<Piece>,
}

/// One label's standing. Scores are natural logarithms, and −∞ if the label is impossible.
#[derive(Debug, Clone, Serialize)]
pub struct LabelScore {
    /// The label.
    pub label: String,
    /// Its probability before the text is read.
    pub prior: f64,
    /// The part of the score that no word owns.
    pub base: f64,
    /// The joint log score.
    pub score: f64,
    /// Its probability after the text is read.
    pub posterior: f64,
}

/// A word, or what stands between two words.
#[derive(Debug, Clone, Serialize)]
pub struct Piece {
    /// The characters as they were typed.
    pub text: String,
    /// What a word adds to each score, in the order of [`ExplainReport::labels`]. It is empty
    /// for what stands between words.
    pub contributions: Vec<f64>,
}

/// The verdict set against one other label.
pub(crate) struct Duel<'a> {
    pieces: &'a [Piece],
    positions: [usize; 2],
    pub verdict: &'a LabelScore,
    pub rival: &'a LabelScore,
}

/// A piece of the text, ready to be coloured.
pub(crate) struct Span {
    pub text: String,
    /// What it adds to the verdict's lead.
    pub evidence: f64,
    /// The size of that beside the strongest piece's, from 0 to 1.
    pub strength: f64,
}

impl Report for ExplainReport {
    fn text(&self) -> String {
        let mut screen = Screen::default();
        let verdict = self.labels.iter().find(|label| label.label == self.verdict);
        let confidence = percent(verdict.map(|label| label.posterior));
        screen.heading(&format!("Verdict: {} ({confidence})", fence(&self.verdict)));
        if !self.known {
            screen.line(WARNING, "The model knows nothing in this text: this is only the prior.");
        } else if self.labels.iter().all(|label| label.score == f64::NEG_INFINITY) {
            screen.line(WARNING, "Every label is impossible, so this is a tie. Try smoothing.");
        }
        let duel = self.duel(None).filter(|_| self.known);
        if let Some(duel) = &duel {
            let paint = |span: Span| {
                let style = colour(span.evidence);
                styled(if span.strength >= 0.5 { style.bold() } else { style }, span.text)
            };
            screen.gap();
            screen.passage(&duel.spans().into_iter().map(paint).collect::<Vec<_>>());
        }

        let numbers = ["Prior", "Joint log score", "Posterior"].map(right);
        let mut table = Table::new([left("Label")].into_iter().chain(numbers));
        for LabelScore { label, prior, score, posterior, .. } in &self.labels {
            table.row([label.clone(), percent(*prior), decimal(*score), percent(*posterior)]);
        }
        screen.section("Leading labels", &table);

        if let Some(duel) = &duel {
            let (verdict, rival) = (fence(&duel.verdict.label), fence(&duel.rival.label));
            screen.section(&format!("Evidence for {verdict} against {rival}"), &duel.table());
        }
        screen.finish()
    }
}

impl ExplainReport {
    /// The verdict against `rival` if that is a leading label, or else against the runner-up.
    pub(crate) fn duel(&self, rival: Option<&str>) -> Option<Duel<'_>> {
        let position = |name: &str| self.labels.iter().position(|label| label.label == name);
        let verdict = position(&self.verdict)?;
        let runner_up = (0..self.labels.len()).find(|&other| other != verdict);
        let rival = rival.and_then(position).or(runner_up)?;
        Some(Duel {
            pieces: &self.pieces,
            positions: [verdict, rival],
            verdict: &self.labels[verdict],
            rival: &self.labels[rival],
        })
    }
}

impl Duel<'_> {
    /// What a word adds to the verdict's lead; `None` between words.
    fn evidence(&self, piece: &Piece) -> Option<f64> {
        let [verdict, rival] = self.positions.map(|position| piece.contributions.get(position));
        Some(lead(*verdict?, *rival?))
    }

    /// The start of the text, on one line.
    pub fn spans(&self) -> Vec<Span> {
        let (mut spans, mut room) = (Vec::new(), PASSAGE_LENGTH);
        for piece in self.pieces {
            let mut chars = piece.text.chars().map(flatten);
            let mut text: String = chars.by_ref().take(room).collect();
            room -= text.chars().count();
            let cut = chars.next().is_some();
            text.extend(cut.then_some('…'));
            spans.push(Span { text, evidence: self.evidence(piece).unwrap_or(0.0), strength: 0.0 });
            if cut {
                break;
            }
        }
        let strongest = spans.iter().map(|span| span.evidence.abs()).fold(0.0, f64::max);
        spans.iter_mut().for_each(|span| span.strength = portion(span.evidence, strongest));
        spans
    }

    /// The strongest words, each with all its occurrences, and then the rest of the lead.
    fn table(&self) -> Table {
        let mut totals = BTreeMap::new();
        for piece in self.pieces {
            if let Some(evidence) = self.evidence(piece) {
                *totals.entry(piece.text.as_str()).or_insert(0.0) += evidence;
            }
        }
        let mut words: Vec<(&str, f64)> = totals.into_iter().collect();
        words.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let all: f64 = words.iter().map(|word| word.1.abs()).sum();
        let strongest = words.first().map_or(0.0, |word| word.1.abs());
        let rest = words.split_off(words.len().min(SHOWN_WORDS));
        words.sort_by(|a, b| b.1.total_cmp(&a.1));

        let mut table = Table::new([
            left("Word"),
            right("Log odds"),
            right("Share"),
            left("Favours"),
            left(""),
        ]);
        for (word, evidence) in words {
            let share = all.is_finite().then(|| portion(evidence, all));
            let side = if evidence > 0.0 { self.verdict } else { self.rival };
            let side = if evidence == 0.0 { "neither" } else { &side.label };
            table.row([
                styled(PLAIN, excerpt(word, WORD_LENGTH)),
                styled(PLAIN, signed(evidence)),
                styled(PLAIN, percent(share)),
                styled(colour(evidence), side),
                styled(colour(evidence), bar(portion(evidence, strongest))),
            ]);
        }
        if !rest.is_empty() {
            let name = format!("({})", counted(rest.len() as u64, "other word"));
            table.styled_row(DIM, [name, signed(rest.iter().map(|word| word.1).sum())]);
        }
        let base = lead(self.verdict.base, self.rival.base);
        table.styled_row(DIM, ["(apart from the words)".into(), signed(base)]);
        let total = lead(self.verdict.score, self.rival.score);
        table.styled_row(BOLD, ["(total)".into(), signed(total)]);
        table
    }
}

/// One log score less another. Two impossibilities tie.
fn lead(verdict: f64, rival: f64) -> f64 {
    if verdict == rival { 0.0 } else { verdict - rival }
}

/// The size of `evidence` as a share of `whole`, when either may be 0 or infinite.
fn portion(evidence: f64, whole: f64) -> f64 {
    if evidence == 0.0 { 0.0 } else { (evidence.abs() / whole).min(1.0) }
}

fn colour(evidence: f64) -> Style {
    match evidence {
        0.0 => PLAIN,
        0.0.. => FOR,
        _ => AGAINST,
    }
}
