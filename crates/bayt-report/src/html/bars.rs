//! Words with a bar each.

use maud::html;

use super::chart::{BLUE, Chart, ORANGE, legend, name, room, round};
use crate::explain::portion;

const ROW: f64 = 20.0;
const VALUE_WIDTH: f64 = 58.0;

/// A word, its value, and that value as it is written.
pub type Bar = (String, f64, String);

/// Positive values go right, and negative ones left. `sides` names those two directions.
pub fn bars(title: String, bars: &[Bar], length: f64, sides: Option<[&str; 2]>) -> Chart {
    let left = room(bars.iter().map(|bar| bar.0.as_str())) + 8.0;
    let width = left + length + VALUE_WIDTH;
    let (key, top) = match sides {
        Some(sides) => legend([BLUE, ORANGE].into_iter().zip(sides), (left, width)),
        None => (html! {}, 0.0),
    };
    let longest = bars.iter().map(|bar| bar.1.abs()).fold(0.0, f64::max);
    let reach = |sign: f64| {
        let side = bars.iter().filter(|bar| bar.1 * sign > 0.0);
        side.map(|bar| portion(bar.1, longest)).fold(0.0, f64::max)
    };
    let scale = length / (reach(-1.0) + reach(1.0)).max(1.0);
    let zero = left + scale * reach(-1.0);
    let marks = html! {
        (key)
        @for (row, (word, value, written)) in bars.iter().enumerate() {
            @let (y, size) = (top + ROW * row as f64, scale * portion(*value, longest));
            @let (x, colour) = if *value < 0.0 { (zero - size, ORANGE) } else { (zero, BLUE) };
            text x=(left - 8.0) y=(y + 14.0) text-anchor="end" { (name(word)) }
            rect x=(round(x)) y=(y + 4.0) width=(round(size)) height="12" rx="2" fill=(colour) {}
            text x=(round(x + size + 6.0)) y=(y + 14.0) opacity=".7" { (written) }
        }
    };
    Chart { title, size: (width, top + ROW * bars.len() as f64), marks }
}
