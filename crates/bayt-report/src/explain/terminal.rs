//! An explanation as text, and the tables that its page shares.

use anstyle::Style;

use super::{ExplainReport, LabelScore, OPENING, PATTERN_KEY, Pattern, Span, Total, lead, portion};
use crate::Report;
use crate::format::{chance, count, counted, decimal, excerpt, flatten, percent, signed};
use crate::table::{Table, left, right, styled};
use crate::terminal::{AGAINST, BOLD, DIM, FOR, PLAIN, Screen, WARNING, bar, fence};

const WORD_LENGTH: usize = 30;

impl Report for ExplainReport<'_> {
    fn text(&self) -> String {
        let mut screen = Screen::default();
        screen.heading(&self.headline());
        self.remarks().iter().for_each(|remark| screen.line(PLAIN, remark));
        self.warning().inspect(|warning| screen.line(WARNING, warning));
        let labels = |screen: &mut Screen| screen.section("Leading labels", &self.label_table());
        let words = |screen: &mut Screen| {
            screen.section(&self.evidence_heading(), &self.word_table(true));
            if let Some(table) = self.pattern_table() {
                screen.section("Typography", &table);
                screen.line(DIM, PATTERN_KEY);
            }
        };
        if !self.known {
            labels(&mut screen);
        } else if self.is_long() {
            words(&mut screen);
            labels(&mut screen);
            screen.heading(&format!("The opening, of {}", counted(self.n_words as u64, "word")));
            self.show_opening(&mut screen);
        } else {
            screen.gap();
            self.show_opening(&mut screen);
            labels(&mut screen);
            words(&mut screen);
        }
        screen.finish()
    }
}

impl ExplainReport<'_> {
    pub(crate) fn evidence_heading(&self) -> String {
        let [verdict, rival] = [self.verdict(), self.rival()].map(|side| fence(side.label));
        format!("Evidence for {verdict} against {rival}")
    }

    pub(crate) fn label_table(&self) -> Table {
        let numbers = ["Prior", "Joint log score", "Posterior"].map(right);
        let mut table = Table::new([left("Label")].into_iter().chain(numbers));
        for &LabelScore { label, prior, score, posterior, .. } in &self.labels {
            table.row([label.to_owned(), percent(prior), decimal(score), chance(posterior)]);
        }
        table
    }

    /// The strongest words, each with all its occurrences, and then the rest of the lead.
    pub(crate) fn word_table(&self, bars: bool) -> Table {
        let (words, all) = (self.strongest(), self.totals.size());
        let strongest = words.iter().map(|word| word.evidence.abs()).fold(0.0, f64::max);
        let (verdict, rival, long) = (self.verdict(), self.rival(), self.is_long());

        let numbers = ["Log odds", "Share"].into_iter().chain(long.then_some("Times")).map(right);
        let last = ["Favours"].into_iter().chain(bars.then_some("")).map(left);
        let mut table = Table::new([left("Word")].into_iter().chain(numbers).chain(last));
        for &Total { ref word, count: times, evidence, .. } in words {
            let share = all.is_finite().then(|| portion(evidence, all));
            let plain = [excerpt(word, WORD_LENGTH), signed(evidence), percent(share)];
            let plain = plain.into_iter().chain(long.then(|| count(times))).map(Into::into);
            let last = bars.then(|| bar(portion(evidence, strongest)));
            let last = [self.favoured(evidence).to_owned()].into_iter().chain(last);
            table.row(plain.chain(last.map(|text| styled(colour(evidence), text))));
        }
        let (others, evidence) = self.totals.rest(self.top);
        if others != Some(0) {
            let name = others.map_or("other words".into(), |n| counted(n as u64, "other word"));
            table.styled_row(DIM, [format!("({name})"), signed(evidence)]);
        }
        let typography: f64 = self.patterns.iter().map(|own| own.evidence).sum();
        if !self.patterns.is_empty() {
            table.styled_row(DIM, ["(typography)".into(), signed(typography)]);
        }
        let base = lead(lead(verdict.base, rival.base), typography);
        table.styled_row(DIM, ["(apart from the words)".into(), signed(base)]);
        table.styled_row(BOLD, ["(total)".into(), signed(lead(verdict.score, rival.score))]);
        table
    }

    /// The strongest patterns of typography, if the model knew any.
    pub(crate) fn pattern_table(&self) -> Option<Table> {
        let mut table =
            Table::new([left("Pattern"), right("Log odds"), right("Times"), left("Favours")]);
        for &Pattern { ref pattern, count: times, evidence } in self.strongest_patterns() {
            let plain = [pattern.clone(), signed(evidence), count(times)].map(Into::into);
            table.row(plain.into_iter().chain([styled(colour(evidence), self.favoured(evidence))]));
        }
        (!table.rows.is_empty()).then_some(table)
    }

    fn favoured(&self, evidence: f64) -> &str {
        match evidence {
            0.0 => "neither",
            0.0.. => self.verdict().label,
            _ => self.rival().label,
        }
    }

    fn show_opening(&self, screen: &mut Screen) {
        let paint = |Span { text, evidence, strength }| {
            let style = if strength >= 0.5 { colour(evidence).bold() } else { colour(evidence) };
            styled(style, text.chars().map(flatten).collect::<String>())
        };
        let (spans, goes_on) = self.spans(OPENING);
        let ellipsis = goes_on.then(|| styled(PLAIN, "…"));
        screen.passage(&Vec::from_iter(spans.into_iter().map(paint).chain(ellipsis)));
    }
}

fn colour(evidence: f64) -> Style {
    match evidence {
        0.0 => PLAIN,
        0.0.. => FOR,
        _ => AGAINST,
    }
}
