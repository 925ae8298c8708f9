//! Keeps the data from steering whatever displays it.

use serde::Serialize;

/// Replaces each control character and bidi override with a visible escape.
///
/// Line breaks and tabs are escaped too, so sanitise a message of several lines line by line.
/// Joiners, which Persian needs, are kept.
///
/// ```
/// assert_eq!(bayt_report::sanitize("\x1b[2J\u{202e}ok\n"), r"\u{1b}[2J\u{202e}ok\n");
/// ```
pub fn sanitize(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) {
            clean.extend(c.escape_default());
        } else {
            clean.push(c);
        }
    }
    clean
}

/// Indented JSON that decodes to the data unchanged, yet is safe to print.
pub(crate) fn json(value: &(impl Serialize + ?Sized)) -> String {
    let json = serde_json::to_string_pretty(value).expect("reports have only string keys");
    let mut clean = String::with_capacity(json.len() + 1);
    // Within strings serde_json has escaped all below the space, so what is left there is layout.
    for c in json.chars() {
        if c > ' ' && steers(c) {
            clean += &format!("\\u{:04x}", u32::from(c));
        } else {
            clean.push(c);
        }
    }
    clean + "\n"
}

/// Controls, line and paragraph separators, and bidi embeddings, overrides and isolates.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
