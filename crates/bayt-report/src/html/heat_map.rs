//! A matrix as a shaded table.

use std::cmp::Reverse;

use bayt_metrics::share;
use maud::{Markup, html};

use super::{data, strength};
use crate::format::{count, counted, percent};
use crate::matrix::{Key, Matrix, name};
use crate::sanitize;

/// Beyond this many labels the cells are too many to see, or to load.
const MAX_LABELS: usize = 80;

pub fn heat_map(matrix: &Matrix) -> Markup {
    let mut labels = matrix.labels.clone();
    labels.sort_by_key(|&label| Reverse(matrix.row_total(label)));
    labels.truncate(MAX_LABELS);
    labels.sort();
    let [rows, columns] = matrix.axes;
    html! {
        p.hint {
            (rows) " down the side, " (columns) " across the top. Shaded by share of the row."
            @if labels.len() < matrix.labels.len() {
                " Only the " (labels.len()) " commonest of "
                (counted(matrix.labels.len() as u64, "label")) " are drawn."
            }
        }
        .scroll tabindex="0" {
            table.heat.dense[!matrix.is_small()] {
                tr {
                    td.corner {}
                    @for &column in &labels { th scope="col" { (data(name(column))) } }
                }
                @for &row in &labels {
                    tr {
                        th scope="row" { (data(name(row))) }
                        @for &column in &labels { (cell(matrix, row, column)) }
                    }
                }
            }
        }
    }
}

fn cell<'a>(matrix: &Matrix<'a>, row: Key<'a>, column: Key<'a>) -> Markup {
    let rows = matrix.get(row, column);
    let Some(share) = share(rows, matrix.row_total(row)).filter(|_| rows > 0) else {
        return html! { td { @if matrix.is_small() { small { "0" } } } };
    };
    let [down, across] = matrix.axes;
    let (row_name, column_name) = (sanitize(name(row)), sanitize(name(column)));
    let tip = format!("{down}: {row_name}\n{across}: {column_name}\n{}", counted(rows, "row"));
    html! {
        // The root keeps the small shares visible, and with many labels nearly all are small.
        td.against[row != column] style=(strength(share.sqrt())) title=(tip) {
            @if matrix.is_small() { b { (count(rows)) } small { (percent(share)) } }
        }
    }
}
