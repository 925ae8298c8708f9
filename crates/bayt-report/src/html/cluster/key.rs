//! A colour and a shape for each label, or else for each cluster.

use std::cmp::Reverse;

use foldhash::HashMap;
use maud::{Markup, html};

use super::WIDTH;
use crate::ClusterReport;
use crate::html::chart::{COLOURS, GREY, legend_of, round};

/// Shapes tell labels apart in print too.
const SHAPES: [&str; 5] = [
    "m-4.3,0a4.3,4.3 0 1 0 8.6,0a4.3,4.3 0 1 0-8.6,0",
    "m-3.8-3.8h7.6v7.6h-7.6z",
    "m0-5.2l5,9h-10z",
    "m0-5.4l5.4,5.4l-5.4,5.4l-5.4-5.4z",
    "m0,5.2l5-9h-10z",
];
const STYLES: usize = SHAPES.len() * COLOURS.len();

pub struct Key {
    /// The groups that have a style of their own, in the order of the tree.
    names: Vec<String>,
    /// For each member, its group's place there.
    styles: Vec<Option<usize>>,
}

impl Key {
    pub fn new(report: &ClusterReport) -> Self {
        let (found, labelled) = (&report.found, report.has_labels());
        let groups =
            Vec::from_iter(found.members.iter().zip(&report.labels).map(|(own, label)| {
                if labelled { label.clone() } else { Some(format!("Cluster {}", own.cluster + 1)) }
            }));
        let mut seen = HashMap::<&str, (Reverse<usize>, usize)>::default();
        let in_order = found.tree.texts(found.tree.root()).into_iter();
        for (place, group) in in_order.filter_map(|member| groups[member].as_deref()).enumerate() {
            seen.entry(group).or_insert((Reverse(0), place)).0.0 += 1;
        }
        // The largest groups get the styles, and neighbours get different ones.
        let mut seen = Vec::from_iter(seen);
        seen.sort_by_key(|&(_, rank)| rank);
        seen.truncate(STYLES);
        seen.sort_by_key(|&(_, (_, place))| place);
        let style = |group: &str| seen.iter().position(|&(name, _)| name == group);
        let styles = groups.iter().map(|group| style(group.as_deref()?)).collect();
        Self { names: seen.iter().map(|&(name, _)| name.to_owned()).collect(), styles }
    }

    /// The mark of a member, centred on a point.
    pub fn mark(&self, member: usize, at: (f64, f64)) -> Markup {
        mark(self.styles[member], at)
    }

    /// The mark of most of these members, if over half have the same.
    pub fn common_mark(&self, members: &[usize], at: (f64, f64)) -> Markup {
        let mut styles = Vec::from_iter(members.iter().map(|&member| self.styles[member]));
        styles.sort_unstable();
        let middle = styles[styles.len() / 2];
        let is_most = 2 * styles.iter().filter(|&&style| style == middle).count() > styles.len();
        mark(middle.filter(|_| is_most), at)
    }

    /// Each mark with its name, and the height that they take.
    pub fn legend(&self) -> (Markup, f64) {
        let named = self.names.iter().enumerate().map(|(style, name)| (Some(style), &**name));
        let entries = named.chain(self.styles.contains(&None).then_some((None, "other, or none")));
        legend_of(entries, (10.0, WIDTH), |style, x, y| mark(style, (x + 5.5, y + 7.5)))
    }
}

fn mark(style: Option<usize>, (x, y): (f64, f64)) -> Markup {
    let path = |shape: usize| format!("M{},{}{}", round(x), round(y), SHAPES[shape % SHAPES.len()]);
    html! {
        @match style {
            // Each round of the colours starts on another shape.
            Some(style) => path d=(path(style + style / COLOURS.len())) fill=(COLOURS[style % COLOURS.len()]) {},
            None => path d=(path(0)) fill="none" stroke=(GREY) stroke-width="1.5" {},
        }
    }
}
