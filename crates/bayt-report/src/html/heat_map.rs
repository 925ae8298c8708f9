//! A matrix as a grid of shaded cells.

use std::cmp::Reverse;

use bayt_metrics::share;
use maud::{Markup, html};

use super::chart::{self, BLUE, Chart, ORANGE, room};
use crate::format::{count, counted, percent};
use crate::matrix::{Key, Matrix, name};
use crate::sanitize;

/// Beyond this many labels the cells are too many to see, or to load.
const MAX_LABELS: usize = 80;
/// The room for an axis's title.
const TITLE: f64 = 22.0;

pub fn heat_map(matrix: &Matrix) -> Markup {
    let mut labels = matrix.labels.clone();
    labels.sort_by_key(|&label| Reverse(matrix.row_total(label)));
    labels.truncate(MAX_LABELS);
    labels.sort();
    html! {
        p.hint {
            "Shaded by share of the row."
            @if labels.len() < matrix.labels.len() {
                " Only the " (labels.len()) " commonest of "
                (counted(matrix.labels.len() as u64, "label")) " are drawn."
            }
        }
        (grid(matrix, &labels).figure("matrix"))
    }
}

fn grid<'a>(matrix: &Matrix<'a>, labels: &[Key<'a>]) -> Chart {
    let names = room(labels.iter().map(|&label| name(label)));
    let (width, height) = if matrix.is_small() { (72.0, 44.0) } else { (15.0, 15.0) };
    let upright = names > width;
    let (left, top) = (TITLE + names + 6.0, TITLE + if upright { names } else { 14.0 } + 6.0);
    let (across, down) = (width * labels.len() as f64, height * labels.len() as f64);
    let places = || labels.iter().enumerate().map(|(place, &label)| (place as f64, label));
    let [rows, columns] = matrix.axes;
    let marks = html! {
        g font-weight="600" text-anchor="middle" {
            text x=(left + across / 2.0) y="13" { (columns) }
            text x=(-top - down / 2.0) y="13" transform="rotate(-90)" { (rows) }
        }
        rect x=(left) y=(top) width=(across) height=(down) fill-opacity=".04" {}
        @for (place, label) in places() {
            @let (x, y) = (left + width * (place + 0.5), top + height * (place + 0.5));
            @let shown = chart::name(name(label));
            text x=(left - 6.0) y=(y + 4.0) text-anchor="end" { (shown) }
            @if upright {
                text x=(6.0 - top) y=(x + 4.0) transform="rotate(-90)" { (shown) }
            } @else {
                text x=(x) y=(top - 7.0) text-anchor="middle" { (shown) }
            }
            @for (column_place, column) in places() {
                @let corner = (left + width * column_place, top + height * place);
                (cell(matrix, (label, column), corner, (width, height)))
            }
        }
    };
    let title = format!("{rows} against {columns}");
    Chart { title, size: (left + across + 2.0, top + down + 2.0), marks }
}

fn cell<'a>(
    matrix: &Matrix<'a>,
    (row, column): (Key<'a>, Key<'a>),
    (x, y): (f64, f64),
    (width, height): (f64, f64),
) -> Markup {
    let (rows, middle) = (matrix.get(row, column), x + width / 2.0);
    let Some(share) = share(rows, matrix.row_total(row)).filter(|_| rows > 0) else {
        return html! {
            @if matrix.is_small() {
                text x=(middle) y=(y + 26.0) text-anchor="middle" opacity=".5" { "0" }
            }
        };
    };
    let [down, across] = matrix.axes;
    let (row_name, column_name) = (sanitize(name(row)), sanitize(name(column)));
    // The root keeps the small shares visible, and with many labels nearly all are small.
    let shade = format!("{:.2}", 0.8 * share.sqrt());
    html! {
        g {
            title { (down) ": " (row_name) "\n" (across) ": " (column_name) "\n" (counted(rows, "row")) }
            rect x=(x + 0.5) y=(y + 0.5) width=(width - 1.0) height=(height - 1.0) rx="2"
                fill=(if row == column { BLUE } else { ORANGE }) fill-opacity=(shade) {}
            @if matrix.is_small() {
                text x=(middle) y=(y + 20.0) text-anchor="middle" font-weight="600" { (count(rows)) }
                text x=(middle) y=(y + 35.0) text-anchor="middle" font-size="10" { (percent(share)) }
            }
        }
    }
}
