//! The user's running text.

use maud::{Markup, html};

use super::chart::{BLUE, ORANGE};
use crate::explain::Span;
use crate::format::signed;
use crate::sanitize;

/// Keeps the text's own line breaks, and gives each line its own direction.
const PASSAGE: &str = "white-space:pre-wrap;unicode-bidi:plaintext;text-align:start;\
    overflow-wrap:anywhere;font-size:1.1em;line-height:1.75;margin:.3em 0";

pub fn passage(content: Markup) -> Markup {
    html! { p dir="auto" style=(PASSAGE) { (content) } }
}

/// A text in which words for the verdict have the first colour, and words against it the second.
pub fn coloured((spans, goes_on): (Vec<Span>, bool), colours: [&str; 2]) -> Markup {
    passage(html! {
        @for Span { text, evidence, strength } in spans {
            @if evidence == 0.0 {
                (lines(text))
            } @else {
                @let style = tint(colours[usize::from(evidence < 0.0)], strength);
                span style=(style) title=(signed(evidence)) { (lines(text)) }
            }
        }
        @if goes_on { "…" }
    })
}

/// A sample of each colour, to say what it means.
pub fn key(blue: Markup, orange: Markup) -> [Markup; 2] {
    [(BLUE, blue), (ORANGE, orange)].map(|(colour, words)| {
        html! { span style={ (tint(colour, 0.7)) ";padding:0 .2em" } { (words) } }
    })
}

/// A style that lays a colour behind text, at a strength from 0 to 1.
pub fn tint(colour: &str, strength: f64) -> String {
    format!("background:{colour}{:02x}", (strength * 170.0) as u8)
}

/// Sanitises text but for its tabs and line breaks.
pub fn lines(text: &str) -> String {
    let breaks = |c| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let line = |line: &str| Vec::from_iter(line.split('\t').map(sanitize)).join("\t");
    Vec::from_iter(text.replace("\r\n", "\n").split(breaks).map(line)).join("\n")
}
