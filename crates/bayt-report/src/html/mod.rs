//! Self-contained pages: no scripts, and no requests for anything else.
//!
//! Charts and coloured text carry their own styles, so that they also work outside a page: saved
//! as a file, or in a notebook.

mod bars;
mod chart;
mod cluster;
mod compare;
mod curves;
mod evaluate;
mod explain;
mod heat_map;
mod passage;
mod scan;

use maud::{DOCTYPE, Markup, PreEscaped, html};
pub use scan::ScanReport;

use crate::format::Figure;
use crate::sanitize;
use crate::table::Table;
use crate::terminal::DIM;

/// Tables longer than this scroll within the page.
const LONG_TABLE: usize = 25;

fn page(title: &str, subject: Markup, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) " · bayt" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header { p.brand { "bayt" } h1 { (title) } (subject) }
                main { (body) }
            }
        }
    };
    page.into_string() + "\n"
}

/// The user's text, set in its own direction without disturbing its neighbours.
fn data(text: &str) -> Markup {
    html! { bdi { (sanitize(text)) } }
}

fn panel(heading: &str, hint: &str, content: Markup) -> Markup {
    html! {
        section.panel {
            h2 { (heading) }
            @if !hint.is_empty() { p.hint { (hint) } }
            (content)
        }
    }
}

fn figures(figures: &[Figure]) -> Markup {
    html! {
        dl.figures {
            @for figure in figures {
                div {
                    dt { (figure.name) }
                    dd.value { (figure.value) }
                    dd.hint { (sanitize(&figure.note)) }
                }
            }
        }
    }
}

/// Markup for a page that is not ours, such as a notebook's, whose colours it follows.
fn fragment(heading: &str, remarks: &[String], body: Markup) -> String {
    let fragment = html! {
        div style="max-width:60rem;line-height:1.5" {
            p style="font-size:1.2em;font-weight:600;margin:0" { (sanitize(heading)) }
            @for remark in remarks { p style="opacity:.75;margin:0" { (sanitize(remark)) } }
            (body)
        }
    };
    fragment.into_string()
}

fn notes(notes: &[String]) -> Markup {
    html! {
        @if !notes.is_empty() {
            ul.notes { @for note in notes { li { (sanitize(note)) } } }
        }
    }
}

fn table(table: &Table) -> Markup {
    let long = table.rows.len() > LONG_TABLE;
    html! {
        @if long { p.hint.screen { "Scroll the table for more." } }
        .scroll.long[long] tabindex="0" {
            table.list {
                thead { tr {
                    @for column in &table.columns {
                        th.number[column.numeric] scope="col" { (sanitize(&column.heading)) }
                    }
                } }
                tbody {
                    @for row in &table.rows {
                        tr {
                            @for (cell, column) in row.iter().zip(&table.columns) {
                                td.number[column.numeric].quiet[cell.style == DIM] {
                                    (data(&cell.text))
                                }
                            }
                            @for _ in row.len()..table.columns.len() { td {} }
                        }
                    }
                }
            }
        }
    }
}

/// A style that hands the style sheet a strength from 0 to 1, to turn into a colour or a size.
fn strength(value: f64) -> String {
    format!("--v:{value:.2}")
}
