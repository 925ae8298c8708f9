//! The page of `bayt compare --html`.

use maud::html;

use super::heat_map::heat_map;
use super::{data, figures, notes, page, panel, table};
use crate::compare::{contest_heading, contest_table};
use crate::terminal::fence;
use crate::{CompareReport, sanitize};

const TEXT_LENGTH: usize = 300;

impl CompareReport {
    /// The report as one self-contained page.
    pub fn html(&self) -> String {
        let matrix = self.matrix();
        let subject = html! {
            @for (role, file) in self.files() { p { b { (role) } " " (data(file)) } }
        };
        let body = html! {
            p.summary { (sanitize(&self.summary(fence))) }
            (figures(&self.headline()))
            (notes(&self.notes()))
            @if let Some(contest) = &self.comparison.truth {
                (panel(&contest_heading(contest), "", table(&contest_table(contest))))
            }
            @if self.comparison.rows > 0 { (panel("Label by label", "", heat_map(&matrix))) }
            @if !matrix.is_small() && self.comparison.differing > 0 {
                @let hint = "Share is of the rows that have A's label.";
                (panel("Commonest disagreements", hint, table(&matrix.worst())))
            }
            @if !self.differences.is_empty() {
                (panel(&self.differences_heading(), "", table(&self.differences_table(TEXT_LENGTH))))
            }
        };
        page("Comparison", subject, body)
    }
}
