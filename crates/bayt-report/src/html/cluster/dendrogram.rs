//! The tree, with its root on the left and a row for each tip.

use foldhash::HashMap;
use maud::{Markup, html};

use super::{Key, WIDTH};
use crate::cluster::{SHOWN_TEXTS, abridged};
use crate::format::{count, counted};
use crate::html::chart::{Chart, Line, room_for, round};
use crate::{ClusterReport, sanitize};

const ROW: f64 = 17.0;
const TOP: f64 = 24.0;
const LEFT: f64 = 22.0;
/// The room for the clusters' numbers.
const RIGHT: f64 = 48.0;
const NAME_LENGTH: usize = 40;
/// The tips of a tree that has too many texts to draw, unless it has more clusters.
const BRANCHES: usize = 40;

/// A text, or a branch that is not drawn out.
struct Tip {
    node: usize,
    members: Vec<usize>,
    name: String,
    label: String,
}

pub fn dendrogram(report: &ClusterReport, key: &Key) -> Chart {
    let (tree, n_clusters) = (&report.found.tree, report.found.n_clusters);
    let n_texts = tree.n_texts();
    let n_tips =
        if n_texts <= SHOWN_TEXTS { n_texts } else { n_clusters.clamp(BRANCHES, SHOWN_TEXTS) };
    let tips = Vec::from_iter(tree.branches(n_tips).into_iter().map(|node| Tip::new(report, node)));
    let widest = |text: fn(&Tip) -> &str| tips.iter().map(text).map(room_for).fold(0.0, f64::max);
    let (names, labels) = (widest(|tip| &tip.name), widest(|tip| &tip.label));
    let end = (WIDTH - RIGHT - labels - names - 28.0).max(WIDTH / 2.5);
    let (width, bottom) = (end + 28.0 + names + labels + RIGHT, TOP + ROW * n_tips as f64);
    let top = tree.height(tree.root()).max(1e-9);
    let x = |height: f64| round(end - (end - LEFT) * height / top);
    let y = |row: usize| TOP + ROW * (row as f64 + 0.5);

    let mut places = HashMap::from_iter((0..n_tips).map(|row| (tips[row].node, (end, y(row)))));
    let (mut lines, mut numbers) = (Vec::new(), Vec::new());
    for (node, merge) in (n_texts..).zip(tree.merges()).skip(n_texts - n_tips) {
        let (at, [upper, lower]) = (x(merge.height), merge.children.map(|child| places[&child]));
        places.insert(node, (at, (upper.1 + lower.1) / 2.0));
        lines.push(stroke(format!("M{at},{}V{}", round(upper.1), round(lower.1)), None));
        for (child, (to, y)) in merge.children.into_iter().zip([upper, lower]) {
            let support = report.support().and_then(|all| Some(all[child.checked_sub(n_texts)?]));
            lines.push(stroke(format!("M{at},{}H{to}", round(y)), support));
            // The outer side of a fork is free of other lines.
            let place = (to - 2.5, if y == upper.1 { y - 3.0 } else { y + 9.5 });
            numbers.extend(support.filter(|&share| share >= 0.5).map(|share| (place, share)));
        }
    }

    let cluster = |tip: &Tip| report.found.members[tip.members[0]].cluster;
    let rows = Vec::from_iter(0..n_tips);
    let runs = rows.chunk_by(|&a, &b| cluster(&tips[a]) == cluster(&tips[b]));
    let bands = runs.filter(|_| (2..=n_tips).contains(&n_clusters));
    let marks = html! {
        @for (number, run) in bands.enumerate() {
            @let (first, height) = (y(run[0]) - ROW / 2.0, ROW * run.len() as f64);
            @if number == 0 { text x=(width - 6.0) y=(TOP - 8.0) text-anchor="end" opacity="0.7" { "Cluster" } }
            @if number % 2 == 0 { rect x=(end) y=(first) width=(width - end) height=(height) opacity="0.06" {} }
            text x=(width - 10.0) y=(first + height / 2.0 + 4.0) text-anchor="end" font-weight="600" {
                (count(number as u64 + 1))
            }
        }
        g fill="none" stroke="currentColor" stroke-width="1.1" { @for line in lines { (line) } }
        g font-size="9" opacity="0.8" text-anchor="end" {
            @for ((x, y), share) in numbers { text x=(round(x)) y=(round(y)) { ((100.0 * share).round()) } }
        }
        @for (row, tip) in tips.iter().enumerate() {
            (key.common_mark(&tip.members, (end + 10.0, y(row))))
            text x=(end + 21.0) y=(y(row) + 4.0) { (tip.name) }
            text x=(end + 28.0 + names) y=(y(row) + 4.0) opacity="0.7" { (tip.label) }
        }
        (axis(top, x, bottom + 8.0))
    };
    Chart { title: "The tree of the texts".to_owned(), size: (width, bottom + 52.0), marks }
}

impl Tip {
    fn new(report: &ClusterReport, node: usize) -> Self {
        let members = report.found.tree.texts(node);
        let (name, label) = match members[..] {
            [only] => {
                let label = report.labels[only].as_deref().unwrap_or_default();
                let shown = |text| sanitize(&abridged(text, NAME_LENGTH));
                (shown(&report.found.members[only].id), shown(label))
            }
            _ => (counted(members.len() as u64, "text"), sanitize(&report.mixture(&members, 2))),
        };
        Self { node, members, name, label }
    }
}

fn stroke(path: String, support: Option<f64>) -> Markup {
    let is_weak = support.is_some_and(|share| share < 0.5);
    let width = support.filter(|_| !is_weak).map(|share| round(1.1 + 2.4 * (share - 0.5)));
    html! { path d=(path) stroke-width=[width] stroke-dasharray=[is_weak.then_some("2 2")] {} }
}

/// A scale from 0 to `top`, in round steps.
fn axis(top: f64, x: impl Fn(f64) -> f64, y: f64) -> Markup {
    let exponent = (top / 8.0).log10().floor();
    let steps = [1.0, 2.0, 5.0, 10.0].map(|n| n * 10_f64.powf(exponent));
    let step = steps.into_iter().find(|step| top <= 8.0 * step).unwrap_or(top);
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    let ticks = (0..=8).map(|n| f64::from(n) * step).filter(|&tick| tick <= top && top > 1e-6);
    html! {
        (Line::Grid.through([(x(top), y), (x(0.0), y)]))
        g text-anchor="middle" opacity="0.7" {
            @for tick in ticks {
                (Line::Grid.through([(x(tick), y), (x(tick), y + 5.0)]))
                text x=(x(tick)) y=(y + 18.0) { (format!("{tick:.decimals$}")) }
            }
            text x=(x(top / 2.0)) y=(y + 37.0) { "Ward's distance" }
        }
    }
}
