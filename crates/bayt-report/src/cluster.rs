//! The result of `bayt cluster`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bayt_cluster::{Agreement, Clustering, Distance, Structure};
use bayt_core::Evidence;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::format::{Figure, count, counted, decimal, excerpt, first_of, flatten, percent_of};
use crate::table::{Table, left, right};
use crate::terminal::{DIM, PLAIN, Screen, WARNING, fence};
use crate::{Report, list};

/// With more texts than this, a list or a tree of them all cannot be read.
pub(crate) const SHOWN_TEXTS: usize = 250;
const SHOWN_STRAYS: usize = 40;
const NAME_LENGTH: usize = 48;

/// Which texts go together, and how well that agrees with their labels.
#[derive(Debug, Clone)]
pub struct ClusterReport {
    pub(crate) data: String,
    pub(crate) found: Clustering,
    /// For each member.
    pub(crate) labels: Vec<Option<String>>,
    agreement: Option<Agreement>,
}

impl Report for ClusterReport {
    fn text(&self) -> String {
        let mut screen = Screen::default();
        screen.heading(&self.summary());
        screen.line(DIM, &self.method());
        self.notes().iter().for_each(|note| screen.line(WARNING, note));
        if self.agreement.is_some() {
            screen.figures(self.headline());
        }
        if self.found.members.len() <= SHOWN_TEXTS {
            screen.section("Clusters, in the order of the tree", &self.text_table());
        } else {
            screen.section("Clusters", &self.cluster_table(false));
            screen
                .line(PLAIN, "There are too many texts to list. The table has each one's nearest.");
        }
        screen.section(&self.strays_heading(), &self.stray_table());
        screen.finish()
    }
}

impl ClusterReport {
    /// `data` names the input, and `labels` has one for each of its texts, or is empty.
    pub fn new(data: &str, found: Clustering, labels: &[Option<&str>]) -> Self {
        let agreement = found.agreement(labels);
        let label = |input| labels.get(input).copied().flatten().map(str::to_owned);
        let labels = found.members.iter().map(|member| label(member.input)).collect();
        Self { data: data.to_owned(), found, labels, agreement }
    }

    /// What was found.
    pub fn clustering(&self) -> &Clustering {
        &self.found
    }

    /// What a reader must know before trusting the clusters.
    pub fn notes(&self) -> Vec<String> {
        let Clustering { structure, empty, .. } = &self.found;
        let doubt = match structure {
            Structure::Found => None,
            Structure::Absent => Some(
                "There is no real structure: these texts fall into groups no better than texts \
                 dealt at random do.",
            ),
            Structure::Unknown => Some("There are too few texts to tell real groups from chance."),
        };
        let left_out = (!empty.is_empty()).then(|| {
            let texts = counted(empty.len() as u64, "text");
            format!("Left out {texts} with no words: {}", list(empty.iter(), 5))
        });
        doubt.map(str::to_owned).into_iter().chain(left_out).collect()
    }

    pub(crate) fn summary(&self) -> String {
        let texts = counted(self.found.members.len() as u64, "text");
        let clusters = counted(self.found.n_clusters as u64, "cluster");
        let asked = if self.found.options.clusters.is_some() { ", as asked" } else { "" };
        format!("{}: {texts} in {clusters}{asked}", fence(&self.data))
    }

    pub(crate) fn method(&self) -> String {
        let Clustering { options, n_features, .. } = &self.found;
        let (measure, features) = match options.distance {
            Distance::CosineDelta => ("Cosine Delta", "words"),
            Distance::BurrowsDelta => ("Burrows's Delta", "words"),
            _ => ("bayt's distance", "words, word 2-grams and character 4-grams"),
        };
        let evidence = match options.evidence_used() {
            Evidence::Words => "without punctuation",
            Evidence::Typography => "with punctuation and typography",
            _ => "with punctuation",
        };
        let less = match options.stop_words.len() {
            0 => String::new(),
            n => format!(", less {}", counted(n as u64, "stop word")),
        };
        let n = count(*n_features as u64);
        format!("Ward's method on {measure}, from the {n} commonest {features}, {evidence}{less}.")
    }

    /// How well the clusters agree with the labels, if there are any.
    pub(crate) fn headline(&self) -> Vec<Figure> {
        let Some(agreement) = &self.agreement else { return Vec::new() };
        let (same, compared) = (agreement.n_same as u64, agreement.n_compared as u64);
        vec![
            Figure::new(
                "Nearest has the same label",
                percent_of(same, compared),
                format!("{} of {}", count(same), counted(compared, "text")),
            ),
            Figure::new(
                "Adjusted Rand index",
                decimal(agreement.rand_index),
                "1 if the clusters are the labels, 0 by chance",
            ),
            Figure::new(
                "At one cluster a label",
                decimal(agreement.rand_index_at_labels),
                format!("the same, for the tree cut into {}", count(agreement.n_labels as u64)),
            ),
        ]
    }

    pub(crate) fn has_labels(&self) -> bool {
        self.labels.iter().any(Option::is_some)
    }

    fn name(&self, member: usize) -> String {
        abridged(&self.found.members[member].id, NAME_LENGTH)
    }

    fn label(&self, member: usize) -> String {
        excerpt(self.labels[member].as_deref().unwrap_or_default(), NAME_LENGTH)
    }

    /// The commonest labels of some members, such as "Austen 3, Scott 1".
    pub(crate) fn mixture(&self, members: &[usize], limit: usize) -> String {
        let mut counts = BTreeMap::<&str, u64>::new();
        for label in members.iter().filter_map(|&member| self.labels[member].as_deref()) {
            *counts.entry(label).or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, n)| Reverse(n));
        let shown =
            |&(label, n)| format!("{} {}", fence(&excerpt(label, NAME_LENGTH / 2)), count(n));
        list(counts.iter().map(shown), limit)
    }

    pub(crate) fn text_table(&self) -> Table {
        let label = self.has_labels().then(|| left("Label"));
        let columns = [right("Cluster"), left("Text")].into_iter().chain(label);
        let mut table = Table::new(columns.chain([left("Nearest"), right("Distance")]));
        let (mut last, labelled) = (None, self.has_labels());
        for at in self.found.tree.texts(self.found.tree.root()) {
            let member = &self.found.members[at];
            let opens = last.replace(member.cluster) != Some(member.cluster);
            let cluster = if opens { count(member.cluster as u64 + 1) } else { String::new() };
            let own = [cluster, self.name(at)].into_iter().chain(labelled.then(|| self.label(at)));
            table.row(own.chain([self.name(member.nearest), decimal(f64::from(member.distance))]));
        }
        table
    }

    /// Each cluster's size and make-up, and with `markers` its words.
    pub(crate) fn cluster_table(&self, markers: bool) -> Table {
        let Clustering { tree, n_clusters, details, .. } = &self.found;
        let markers = details.as_ref().filter(|_| markers).map(|details| &details.markers);
        let labelled = self.has_labels();
        let columns =
            [right("Cluster"), right("Texts"), left(if labelled { "Labels" } else { "Names" })];
        let mut table = Table::new(columns.into_iter().chain(markers.map(|_| left("Words"))));
        for (cluster, node) in tree.branches(*n_clusters).into_iter().enumerate().take(SHOWN_TEXTS)
        {
            let members = tree.texts(node);
            let names = members.iter().map(|&member| self.name(member));
            let who = if labelled { self.mixture(&members, 3) } else { list(names, 3) };
            let words = markers.map(|markers| markers[cluster].join(" · "));
            let numbers = [cluster + 1, members.len()].map(|n| count(n as u64));
            table.row(numbers.into_iter().chain([who]).chain(words));
        }
        table
    }

    pub(crate) fn strays_heading(&self) -> String {
        let total = self.agreement.as_ref().map_or(0, |agreement| agreement.strays.len());
        format!("Texts among another label's{}", first_of(SHOWN_STRAYS, total as u64))
    }

    /// The strays, those that are closest to their nearest first.
    pub(crate) fn stray_table(&self) -> Table {
        let names = ["Text", "Label", "Sits among", "Nearest"].map(left);
        let mut table = Table::new(names.into_iter().chain([right("Distance")]));
        let strays = self.agreement.iter().flat_map(|agreement| &agreement.strays);
        let mut strays =
            Vec::from_iter(strays.map(|own| (own.member, &self.found.members[own.member])));
        strays.sort_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance).then(a.id.cmp(&b.id)));
        for &(at, member) in strays.iter().take(SHOWN_STRAYS) {
            let (nearest, distance) = (member.nearest, decimal(f64::from(member.distance)));
            table.row([
                self.name(at),
                self.label(at),
                self.label(nearest),
                self.name(nearest),
                distance,
            ]);
        }
        table
    }
}

/// At most about `limit` characters of a name. The middle goes, as names often differ at the end.
pub(crate) fn abridged(name: &str, limit: usize) -> String {
    let mut chars = Vec::from_iter(name.chars().map(flatten));
    if chars.len() > limit + 1 {
        chars.splice(limit - limit / 3..chars.len() - limit / 3, ['…']);
    }
    String::from_iter(chars)
}

impl Serialize for ClusterReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Clustering { members, options, .. } = &self.found;
        let texts = members.iter().zip(&self.labels).map(|(member, label)| {
            json!({
                "id": member.id,
                "label": label,
                "words": member.n_words,
                "cluster": member.cluster + 1,
                "nearest": members[member.nearest].id,
                "distance": member.distance,
            })
        });
        let agreement = self.agreement.as_ref().map(|agreement| {
            let strays = agreement.strays.iter();
            let strays =
                strays.map(|own| json!({ "id": members[own.member].id, "among": own.among }));
            json!({
                "labels": agreement.n_labels,
                "nearest_same_label": agreement.n_same as f64 / agreement.n_compared as f64,
                "adjusted_rand_index": agreement.rand_index,
                "adjusted_rand_index_at_labels": agreement.rand_index_at_labels,
                "strays": Vec::from_iter(strays),
            })
        });
        let all = json!({
            "data": self.data,
            "distance": options.distance.name(),
            "evidence": options.evidence_used(),
            "features": self.found.n_features,
            "clusters": self.found.n_clusters,
            "structure": self.found.structure,
            "texts": Vec::from_iter(texts),
            "empty": self.found.empty,
            "agreement": agreement,
        });
        all.serialize(serializer)
    }
}
