//! A text with its wording taken out: `“Oh, no…” she said.` is `“A, a…” a a.`

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::key::Rolling;
use super::{LONGEST_RUN, entity, fold};

/// The marks, spaces and line breaks of a window as they were typed, with `a` for a word, `A` for
/// one with a capital, `AA` for one in capitals, and `0` for a number.
#[derive(Default)]
pub(super) struct Outline {
    symbols: Vec<char>,
    pub hashes: Rolling,
    /// Whether the last character was a letter or a digit, and if so how many the word has had.
    n_letters: usize,
}

impl Outline {
    pub fn read(&mut self, window: &str) {
        self.symbols.clear();
        self.n_letters = 0;
        // What surrounds a text, like how its lines end, is the choice of a file's format.
        let mut rest = window[..window.ceil_char_boundary(LONGEST_RUN)].trim().chars();
        while let Some(c) = rest.next() {
            match c {
                '\r' if rest.as_str().starts_with('\n') => {}
                '&' if let Some((decoded, length)) = entity::decode(rest.as_str()) => {
                    decoded.chars().for_each(|c| self.push(c));
                    rest.nth(length - 1);
                }
                c => self.push(c),
            }
        }
        self.hashes.renew(None, self.symbols.len());
        self.hashes.extend(&self.symbols);
    }

    /// Some of the symbols as a reader would have them, with nothing invisible.
    pub fn spell(&self, range: Range<usize>) -> String {
        let spell = |symbols: &[char]| match symbols {
            ['A', 'A'] => "WORD".to_owned(),
            ['A'] => "Word".to_owned(),
            ['a'] => "word".to_owned(),
            ['0'] => "123".to_owned(),
            [' '] => "␣".to_owned(),
            ['\t'] => "⇥".to_owned(),
            ['\n'] => "↵".to_owned(),
            &[c] if c.is_whitespace() || !fold::is_mark(c) && c != '_' => {
                format!("[U+{:04X}]", u32::from(c))
            }
            marks => String::from_iter(marks),
        };
        self.symbols[range].chunk_by(|&a, &b| a == 'A' && b == 'A').map(spell).collect()
    }

    fn push(&mut self, c: char) {
        if is_combining_mark(c) {
            return;
        }
        let symbol = match (c.is_alphanumeric(), self.n_letters) {
            (false, _) => Some(c),
            (true, 0) if c.is_numeric() => Some('0'),
            (true, 0) => Some(if c.is_uppercase() { 'A' } else { 'a' }),
            (true, 1) if c.is_uppercase() && self.symbols.last() == Some(&'A') => Some('A'),
            (true, _) => None,
        };
        self.symbols.extend(symbol);
        self.n_letters = if c.is_alphanumeric() { self.n_letters + 1 } else { 0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_everything_but_the_wording() {
        let mut outline = Outline::default();
        for (typed, expected) in [
            ("“Oh, no…” she said.", "“A, a…” a a."),
            ("  I SAID -- 1984 !\r\n\r\nit's\n", "A AA -- 0 !\n\na'a"),
            ("&quot;E\u{301}te\u{301}&quot; Été", "\"A\" A"),
            ("«می\u{200c}روم»، 好吃。", "«a\u{200c}a»، a。"),
        ] {
            outline.read(typed);
            assert_eq!(String::from_iter(&outline.symbols), expected);
        }
        outline.read("Oh\u{a0}NO 12…\n_no");
        assert_eq!(outline.spell(0..outline.symbols.len()), "Word[U+00A0]WORD␣123…↵_word");
    }
}
