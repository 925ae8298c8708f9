//! Cutting text in any script into normalised words.

use unicode_normalization::char::canonical_combining_class;

use super::Word;
use super::fold::{self, Role};

/// Appends the words of `text` to `words`, and their folded characters to `chars`.
pub(super) fn words(text: &str, words: &mut Vec<Word>, chars: &mut Vec<char>) {
    let mut cutter = Cutter { words, chars, open: None };
    for (at, c) in text.char_indices() {
        match fold::cached(c) {
            Some((Role::Letter, c)) if matches!(cutter.open, Some((Role::Letter, _))) => {
                cutter.chars.push(c);
            }
            Some((role, c)) => cutter.push(role, c, at),
            None => fold::fold(c, |role, c| cutter.push(role, c, at)),
        }
    }
    cutter.close(text.len());
}

struct Cutter<'a> {
    words: &'a mut Vec<Word>,
    chars: &'a mut Vec<char>,
    /// The role of the unfinished word's first character, and that character's offset as typed.
    open: Option<(Role, usize)>,
}

impl Cutter<'_> {
    fn push(&mut self, role: Role, c: char, at: usize) {
        match (role, self.open) {
            (Role::Letter, Some((Role::Letter, _))) => self.chars.push(c),
            (Role::Letter | Role::Ideograph | Role::Punctuation, _) => {
                self.close(at);
                self.open = Some((role, at));
                self.chars.push(c);
            }
            (Role::Mark, Some(_)) => self.stack(c),
            (Role::Space, _) => self.close(at),
            // In other scripts it only changes how letters are drawn.
            (Role::HalfSpace, _) if matches!(self.chars.last(), Some('\u{600}'..='\u{6ff}')) => {
                self.close(at);
            }
            (Role::HalfSpace | Role::Mark | Role::Ignored, _) => {}
        }
    }

    /// Adds a mark to the last letter. Stacked marks can be typed in any order.
    fn stack(&mut self, mark: char) {
        // Thirty is Unicode's bound on a stack.
        let below = || self.chars.iter().rev().take(30).map(|&c| (c, canonical_combining_class(c)));
        // Over a final heh, hamza is only the optional sign of the ezafe.
        if mark == '\u{654}' && below().find(|&(_, class)| class == 0) == Some(('ه', 0)) {
            return;
        }
        let class = canonical_combining_class(mark);
        let passed = below().take_while(|&(_, other)| class != 0 && other > class).count();
        self.chars.insert(self.chars.len() - passed, mark);
    }

    #[inline(always)]
    fn close(&mut self, at: usize) {
        let Some((role, start)) = self.open.take() else { return };
        let chars = self.words.last().map_or(0, |last| last.chars.end)..self.chars.len();
        match self.words.last_mut() {
            Some(last)
                if !last.is_punctuation
                    && role == Role::Letter
                    && joins(&self.chars[last.chars.clone()], &self.chars[chars.clone()]) =>
            {
                (last.typed.end, last.chars.end) = (at, chars.end);
            }
            _ => {
                let is_punctuation = role == Role::Punctuation;
                self.words.push(Word { typed: start..at, chars, is_punctuation });
            }
        }
    }
}

/// Whether Persian spelling puts a half-space between these two. People type it as a half-space,
/// as a space or not at all, and joining the parts makes the three one word.
#[inline(always)]
fn joins(before: &[char], after: &[char]) -> bool {
    let prefix = matches!(before, ['م', 'ی'] | ['ن', 'م', 'ی'] | ['ب', 'ی']);
    let suffix = matches!(
        after,
        ['ه', 'ا'] | ['ه', 'ا', 'ی', ..] | ['ت', 'ر'] | ['ت', 'ر', 'ی'] | ['ت', 'ر', 'ی', 'ن']
    );
    let ending = matches!(
        (before, after),
        ([_, _, .., 'ه'], ['ا', 'م' | 'ت' | 'ش' | 'ی'] | ['ا', 'ی', 'م' | 'د'] | ['ا', 'ن', 'د'])
    );
    prefix || suffix || ending
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use unicode_normalization::UnicodeNormalization;

    fn normal(text: &str) -> String {
        let (mut words, mut chars) = (Vec::new(), Vec::new());
        super::words(text, &mut words, &mut chars);
        let words = words.iter().map(|word| String::from_iter(&chars[word.chars.clone()]));
        words.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn folds_what_typists_vary() {
        for (typed, expected) in [
            ("Ｈello,  WORLD… Straße", "hello , world . . . strasse"),
            ("“it’s” a\u{200b}b\u{200f}", "\" it ' s \" ab"),
            ("۱۲٣ ४", "123 4"),
            ("علي ﻛﺘـــاب خانۀ دِلَم؟", "علی کتاب خانه دلم ?"),
            ("می\u{200c}روم می روم میروم", "میروم میروم میروم"),
            ("گل\u{200c}ها گل ها گلها", "گلها گلها گلها"),
            ("رفته\u{200c}ام رفته ام", "رفتهام رفتهام"),
            ("خون\u{200c}افشان", "خون افشان"),
        ] {
            assert_eq!(normal(typed), expected);
        }
    }

    #[test]
    fn keeps_what_carries_meaning() {
        for text in ["किताब कातिब", "ดี ดู", "a i و", "好 吃"] {
            assert_eq!(normal(text), text);
        }
        assert_eq!(normal("很好ok"), "很 好 ok");
        assert_ne!(normal("café"), normal("cafe"));
    }

    /// Stored models depend on this output. If the hash changes, they no longer get their scores.
    #[test]
    fn the_output_for_every_character_of_unicode_17_is_frozen() {
        let code = |hex| char::from_u32(u32::from_str_radix(hex, 16).unwrap()).unwrap();
        let ranges = include_str!("../../tests/fixtures/assigned.txt").lines();
        let ranges = ranges.map(|line| line.split_once('-').unwrap());
        let mut hash = xxhash_rust::xxh3::Xxh3::new();
        for c in ranges.flat_map(|(first, last)| code(first)..=code(last)) {
            hash.update(normal(&format!("{c} a{c}b ه{c}م {c}{c}")).as_bytes());
        }
        assert_eq!(hash.digest(), 13247255426383088603);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_unicode_form_gives_the_same_words(text in "[a-eệêÅ\u{323}\u{301}ﷲۀآﻛ한がｶﾞ ½]{0,20}") {
            prop_assert_eq!(normal(&text), normal(&text.nfkc().collect::<String>()));
            prop_assert_eq!(normal(&text), normal(&text.nfd().collect::<String>()));
        }
    }
}
