//! What all charts share. Each is an SVG that needs no style sheet, so that it can be saved.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{Markup, html};
use unicode_bidi::{BidiClass, bidi_class};

use crate::format::excerpt;
use crate::sanitize;
use crate::terminal::width;

// Blue and orange differ for colour-blind readers, and show on both white and black.
pub const BLUE: &str = "#3b8fc9";
pub const ORANGE: &str = "#e8822f";
pub const COLOURS: [&str; 10] = [
    BLUE, ORANGE, "#2fa47c", "#cc6fa8", "#c9a800", "#8a6fd6", "#d9534f", "#3cbfd0", "#96704a",
    "#86b33c",
];
pub const GREY: &str = "#999999";

const FONTS: &str = "system-ui, 'Segoe UI', Vazirmatn, 'Noto Sans', Tahoma, sans-serif";
/// A generous width for one terminal column of text, as fonts cannot be measured here.
const COLUMN: f64 = 7.2;
const NAME_LENGTH: usize = 24;
/// How far a page may enlarge a chart.
const ZOOM: f64 = 1.25;

#[derive(Debug, Clone)]
pub struct Chart {
    /// What it shows, for those who cannot see it.
    pub title: String,
    /// Its width and height.
    pub size: (f64, f64),
    pub marks: Markup,
}

#[derive(Clone, Copy)]
pub enum Line {
    Grid,
    Guide,
    Curve(&'static str),
}

impl Chart {
    /// The chart in the colour of the text around it.
    pub fn inline(&self) -> Markup {
        let style = format!("width:100%;height:auto;max-width:{:.0}px", self.size.0 * ZOOM);
        self.svg(Some(&style))
    }

    /// The chart, over a link that saves it as `file`.svg.
    pub fn figure(&self, file: &str) -> Markup {
        let saved = STANDARD.encode(self.svg(None).into_string());
        html! {
            figure {
                (self.inline())
                a.save download={ (file) ".svg" } href={ "data:image/svg+xml;base64," (saved) } {
                    "Save as SVG"
                }
            }
        }
    }

    fn svg(&self, style: Option<&str>) -> Markup {
        let (width, height) = (self.size.0.ceil(), self.size.1.ceil());
        html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } style=[style] role="img"
                aria-label=(sanitize(&self.title)) font-family=(FONTS) font-size="12"
                fill="currentColor" {
                // A viewer's own background may be black, as the text of a saved chart is.
                @if style.is_none() { rect width=(width) height=(height) fill="white" {} }
                (self.marks)
            }
        }
    }
}

impl Line {
    pub fn through(self, points: impl IntoIterator<Item = (f64, f64)>) -> Markup {
        let points = points.into_iter().map(|(x, y)| format!("{},{}", round(x), round(y)));
        let (colour, width, opacity, dashes) = match self {
            Self::Grid => ("currentColor", 1, 0.15, None),
            Self::Guide => ("currentColor", 1, 0.6, Some("4 4")),
            Self::Curve(colour) => (colour, 2, 1.0, None),
        };
        html! {
            polyline points=(Vec::from_iter(points).join(" ")) fill="none" stroke=(colour)
                stroke-width=(width) stroke-opacity=(opacity) stroke-dasharray=[dashes]
                stroke-linejoin="round" {}
        }
    }
}

/// A row of coloured squares and their names, wrapped to `width`, and the height that it takes.
pub fn legend<'a>(
    entries: impl IntoIterator<Item = (&'a str, &'a str)>,
    across: (f64, f64),
) -> (Markup, f64) {
    legend_of(entries, across, |colour, x, y| {
        html! { rect x=(x) y=(y + 2.0) width="11" height="11" rx="2" fill=(colour) {} }
    })
}

/// A [`legend`] whose marks `draw` makes, given the top left corner of each entry.
pub fn legend_of<'a, T>(
    entries: impl IntoIterator<Item = (T, &'a str)>,
    (left, width): (f64, f64),
    draw: impl Fn(T, f64, f64) -> Markup,
) -> (Markup, f64) {
    let (mut x, mut y) = (left, 0.0);
    let entries = Vec::from_iter(entries.into_iter().map(|(mark, label)| {
        let needed = room([label]) + 26.0;
        if x > left && x + needed > width {
            (x, y) = (left, y + 18.0);
        }
        x += needed;
        (mark, label, round(x - needed), y)
    }));
    let marks = html! {
        @for (mark, label, x, y) in entries {
            (draw(mark, x, y))
            text x=(x + 16.0) y=(y + 12.0) { (name(label)) }
        }
    };
    (marks, y + 24.0)
}

/// A label or word as a chart shows it.
pub fn name(text: &str) -> String {
    let name = sanitize(&excerpt(text, NAME_LENGTH));
    let is_strong = |class: &_| matches!(class, BidiClass::L | BidiClass::R | BidiClass::AL);
    match name.chars().rev().map(bidi_class).find(is_strong) {
        // A chart runs from left to right, which would put the ellipsis before such a name.
        Some(BidiClass::R | BidiClass::AL) if name.ends_with('…') => name + "\u{200f}",
        _ => name,
    }
}

/// The width that the longest of these [`name`]s needs.
pub fn room<'a>(texts: impl IntoIterator<Item = &'a str>) -> f64 {
    texts.into_iter().map(|text| room_for(&name(text))).fold(room_for(""), f64::max)
}

/// The width that a text needs, as it stands.
pub fn room_for(text: &str) -> f64 {
    (COLUMN * width(text) as f64 + 6.0).ceil()
}

/// A position, to a tenth of a pixel.
pub fn round(position: f64) -> f64 {
    (position * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use unicode_bidi::{BidiInfo, Level};

    use super::*;

    #[test]
    fn an_ellipsis_runs_the_way_of_the_name_that_it_shortens() {
        for (word, right_to_left) in [("مولانا ", true), ("שלום 12 ", true), ("Rumi ", false)]
        {
            let shown = name(&word.repeat(9));
            let levels = BidiInfo::new(&shown, Some(Level::ltr())).levels;
            assert_eq!(levels[shown.find('…').unwrap()].is_rtl(), right_to_left, "{shown}");
        }
    }
}
