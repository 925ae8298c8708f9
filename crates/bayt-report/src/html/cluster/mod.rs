//! The page of `bayt cluster --html`.

mod dendrogram;
mod key;
mod map;

use bayt_cluster::RESAMPLINGS;
use maud::html;

use self::dendrogram::dendrogram;
use self::key::Key;
use self::map::map;
use super::{figures, fragment, notes, page, panel, table};
use crate::cluster::SHOWN_TEXTS;
use crate::format::first_of;
use crate::{ClusterReport, sanitize};

const WIDTH: f64 = 900.0;

impl ClusterReport {
    /// The report as one self-contained page. The map, the words and the support of the branches
    /// are there if the clustering has its details.
    pub fn html(&self) -> String {
        let (key, strays, headline) = (Key::new(self), self.stray_table(), self.headline());
        let body = html! {
            p.summary { (sanitize(&self.summary())) }
            @if !headline.is_empty() { (figures(&headline)) }
            (notes(&self.notes()))
            (panel("The tree", &self.tree_hint(), dendrogram(self, &key).figure("tree")))
            @if let Some(map) = map(self, &key) {
                @let hint = "Classical multidimensional scaling. A plane shows only the two \
                    strongest contrasts, so trust the tree for which texts are closest.";
                (panel("The map", hint, map.figure("map")))
            }
            @if !strays.rows.is_empty() {
                @let hint = "These are the discoveries, or the mistakes in the labels.";
                (panel(&self.strays_heading(), hint, table(&strays)))
            }
            @if self.found.n_clusters > 1 {
                @let more = first_of(SHOWN_TEXTS, self.found.n_clusters as u64);
                @let hint = "The words that each cluster's texts use furthest above the rest.";
                (panel(&format!("What marks each cluster{more}"), hint, table(&self.cluster_table(true))))
            }
            @if self.found.members.len() <= SHOWN_TEXTS {
                (panel("Each text's nearest", "", table(&self.text_table())))
            }
        };
        page("Which texts go together", html! { p { (self.method()) } }, body)
    }

    /// The tree and the map as markup to put in another page, such as a notebook. It needs no style
    /// sheet, and follows that page's colours.
    pub fn html_fragment(&self) -> String {
        let key = Key::new(self);
        let figures = self.headline().into_iter().map(|own| format!("{}: {}", own.name, own.value));
        let remarks = self.notes().into_iter().chain(figures).chain([self.tree_hint()]);
        let body = html! {
            (dendrogram(self, &key).inline())
            @if let Some(map) = map(self, &key) { (map.inline()) }
        };
        fragment(&self.summary(), &Vec::from_iter(remarks), body)
    }

    fn support(&self) -> Option<&[f64]> {
        self.found.details.as_ref()?.support.as_deref()
    }

    fn tree_hint(&self) -> String {
        let mut hint = "The further right two branches join, the more alike they are.".to_owned();
        if self.found.members.len() > SHOWN_TEXTS {
            hint += " There are too many texts to draw, so each tip stands for a whole branch.";
        }
        if self.support().is_some() {
            hint += &format!(
                " A number says in how many of {RESAMPLINGS} resamplings of the features a branch \
                 came back. A dashed branch came back in under half."
            );
        }
        hint
    }
}
