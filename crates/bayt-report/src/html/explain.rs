//! The page of `bayt explain --html`.

use maud::{Markup, html};

use super::bars::bars;
use super::chart::{BLUE, Chart, ORANGE};
use super::passage::{coloured, key};
use super::{data, fragment, notes, page, panel, table};
use crate::explain::PATTERN_KEY;
use crate::format::{counted, signed};
use crate::{ExplainReport, sanitize};

/// The characters of a text that a page shows, and that a notebook does.
const PAGE_TEXT: usize = 200_000;
const FRAGMENT_TEXT: usize = 10_000;
/// A text of more words than this would push the evidence out of sight.
const FIRST_SCREEN: usize = 300;

impl ExplainReport<'_> {
    /// The explanation as one self-contained page.
    pub fn html(&self) -> String {
        let text = html! { section.panel { h2 { "The text" } (self.coloured_text(PAGE_TEXT)) } };
        let chart = panel(&sanitize(&self.evidence_heading()), "", self.chart().figure("evidence"));
        let labels = panel("Leading labels", "", table(&self.label_table()));
        let words = panel("Words that matter in sum", "", table(&self.word_table(false)));
        let evidence = html! {
            .pair { .stack { (chart) (labels) } (words) }
            @if let Some(patterns) = self.pattern_table() { (panel("Typography", PATTERN_KEY, table(&patterns))) }
        };
        let body = html! {
            p.summary { (sanitize(&self.headline())) }
            @for remark in self.remarks() { p { (sanitize(&remark)) } }
            (notes(&Vec::from_iter(self.warning().map(str::to_owned))))
            @match (self.known, self.n_words > FIRST_SCREEN) {
                (false, _) => { (text) (labels) }
                (true, true) => { (evidence) (text) }
                (true, false) => { (text) (evidence) }
            }
        };
        page("Explanation", html! { p { (counted(self.n_words as u64, "word")) } }, body)
    }

    /// The verdict and the coloured text, as markup to put in another page, such as a notebook.
    /// It needs no style sheet, and follows that page's colours.
    pub fn html_fragment(&self) -> String {
        let remarks = self.remarks().into_iter().chain(self.warning().map(str::to_owned));
        let body = html! {
            @if self.known && self.is_long() { (self.chart().inline()) }
            (self.coloured_text(FRAGMENT_TEXT))
            @if let Some(patterns) = self.pattern_table() { (table(&patterns)) p { small { (PATTERN_KEY) } } }
        };
        fragment(&self.headline(), &Vec::from_iter(remarks), body)
    }

    fn coloured_text(&self, limit: usize) -> Markup {
        let (spans, goes_on) = self.spans(limit);
        let [verdict, rival] = key(data(self.verdict().label), data(self.rival().label));
        html! {
            @if self.known {
                p style="font-size:.85em;margin:.5em 0" {
                    "Words are coloured for " (verdict) " or for " (rival) "."
                    @if goes_on { " Only the start is shown; the figures are of the whole text." }
                }
            }
            (coloured((spans, goes_on), [BLUE, ORANGE]))
        }
    }

    fn chart(&self) -> Chart {
        let words = self.strongest().into_iter();
        let words = words.map(|word| (word.word.clone(), word.evidence, signed(word.evidence)));
        let sides = [self.verdict().label, self.rival().label];
        bars(self.evidence_heading(), &Vec::from_iter(words), 280.0, Some(sides))
    }
}
