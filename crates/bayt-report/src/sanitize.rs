//! Keeps the data from steering whatever displays it.

use std::io::{self, BufWriter, Write};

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

/// Writes indented JSON that decodes to the data unchanged, yet is safe to print.
pub(crate) fn write_json(value: &(impl Serialize + ?Sized), out: impl Write) -> io::Result<()> {
    let mut out = BufWriter::new(Escaping(out));
    serde_json::to_writer_pretty(&mut out, value)?;
    out.write_all(b"\n")?;
    out.flush()
}

/// Escapes what steers in JSON. It relies on getting whole characters: serde_json writes no less,
/// and a `BufWriter` splits no write.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().copied().fold(0, u8::max) <= b'~' {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let mut rest = str::from_utf8(bytes).map_err(io::Error::other)?;
        // Within strings serde_json has escaped all below the space, so what is left is layout.
        while let Some((at, c)) = rest.char_indices().find(|&(_, c)| c > '~' && steers(c)) {
            write!(self.0, "{}\\u{:04x}", &rest[..at], u32::from(c))?;
            rest = &rest[at + c.len_utf8()..];
        }
        self.0.write_all(rest.as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Controls, line and paragraph separators, bidi embeddings, overrides and isolates, and the two
/// code points that no XML file may hold.
fn steers(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}
