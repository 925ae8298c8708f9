//! Cutting text in any script into normalised words.

use serde::{Deserialize, Serialize};
use unicode_normalization::char::canonical_combining_class;

use super::fold::{self, Role};
use super::{LONGEST_RUN, Word};

/// A way to cut text into normalised words. A model names the one that it was trained with, so
/// none ever changes: a better one is added beside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Normalizer {
    #[serde(rename = "fold-1")]
    Fold1,
    #[serde(rename = "fold-2")]
    Fold2,
}

/// A passage also ends after this many characters for each word that it may hold, so that a text
/// with no spaces has passages too. It then waits a little for the end of a word.
const CHARS_PER_WORD: usize = 10;

/// Puts the first `limit` words of `text` in `words`, and their folded characters in `chars`.
/// Returns how many bytes they take.
pub(super) fn words(
    normalizer: Normalizer,
    text: &str,
    limit: usize,
    words: &mut Vec<Word>,
    chars: &mut Vec<char>,
) -> usize {
    let mut cutter = Cutter { normalizer, words, chars, open: None };
    let (max_chars, mut end) = (limit.saturating_mul(CHARS_PER_WORD), text.len());
    for (at, c) in text.char_indices() {
        // One word more is read, as it may yet join the last.
        let n_chars = cutter.chars.len();
        let full = n_chars >= max_chars && (cutter.open.is_none() || n_chars - max_chars >= 64);
        if cutter.words.len() > limit || full {
            end = at;
            break;
        }
        let Some(folded) = fold::cached(normalizer, c) else {
            fold::fold(normalizer, c, |role, c| cutter.push(role, c, at));
            continue;
        };
        // Nearly every character is a plain letter or a space, and these are what `push` does.
        match (folded.only(Role::Letter), cutter.open) {
            (Some(c), Some((Role::Letter, _))) => cutter.chars.push(c),
            (Some(c), None) => {
                cutter.open = Some((Role::Letter, at));
                cutter.chars.push(c);
            }
            _ if folded.only(Role::Space).is_some() => cutter.close(at),
            _ => folded.for_each(|(role, c)| cutter.push(role, c, at)),
        }
    }
    cutter.close(end);
    // One typed character can fold to several words, which stay together.
    let apart = |&at: &usize| words[at - 1].typed.start < words[at].typed.start;
    (limit..words.len()).find(apart).map_or(end, |at| cut_before(at, words, chars))
}

/// Like [`words`], but stops where starting afresh changes no word, after some thousands of them.
/// Only [`LONGEST_RUN`] bytes with no such place are cut regardless.
pub(super) fn words_to_a_seam(
    normalizer: Normalizer,
    text: &str,
    words: &mut Vec<Word>,
    chars: &mut Vec<char>,
) -> usize {
    let mut end = 0;
    for length in [LONGEST_RUN / 32, LONGEST_RUN] {
        words.clear();
        chars.clear();
        end = self::words(
            normalizer,
            &text[..text.ceil_char_boundary(length)],
            usize::MAX,
            words,
            chars,
        );
        if end == text.len() {
            break;
        }
        // A character that folds to several could have ended the word before, too.
        let is_seam = |&at: &usize| {
            let first = text[words[at].typed.start..].chars().next();
            let folded = first.and_then(|c| fold::cached(normalizer, c));
            words[at - 1].typed.end < words[at].typed.start
                || folded.is_some_and(|own| own.count() == 1)
        };
        // The last word may be unfinished.
        if let Some(at) = (1..words.len().saturating_sub(1)).rfind(is_seam) {
            return cut_before(at, words, chars);
        }
    }
    end
}

/// Drops the words from number `at` on, and returns where they began.
fn cut_before(at: usize, words: &mut Vec<Word>, chars: &mut Vec<char>) -> usize {
    let end = words[at].typed.start;
    chars.truncate(words[at].chars.start);
    words.truncate(at);
    words[at - 1].typed.end = words[at - 1].typed.end.min(end);
    end
}

struct Cutter<'a> {
    normalizer: Normalizer,
    words: &'a mut Vec<Word>,
    chars: &'a mut Vec<char>,
    /// The role of the unfinished word's first character, and that character's offset as typed.
    open: Option<(Role, usize)>,
}

impl Cutter<'_> {
    fn push(&mut self, role: Role, c: char, at: usize) {
        let (last, second) = (self.chars.last().copied(), self.normalizer == Normalizer::Fold2);
        match (role, self.open) {
            (Role::Letter, Some((Role::Letter, _))) => self.chars.push(c),
            // A dash is typed as one character or as several, and İ folds to i and a dot.
            (_, Some(_))
                if second && matches!((last, c), (Some('-'), '-') | (Some('i'), '\u{307}')) => {}
            (Role::Letter | Role::Ideograph | Role::Punctuation, _) => {
                self.close(at);
                self.open = Some((role, at));
                self.chars.push(c);
            }
            (Role::Mark, Some(_)) => self.stack(c),
            (Role::Space, _) => self.close(at),
            // In other scripts it only changes how letters are drawn.
            (Role::HalfSpace, _) if matches!(last, Some('\u{600}'..='\u{6ff}')) => {
                self.close(at);
            }
            // Thai, Lao, Burmese and Khmer part their words with it.
            (Role::ThinSpace, _)
                if matches!(
                    last,
                    Some('\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
                ) =>
            {
                self.close(at);
            }
            (Role::HalfSpace | Role::ThinSpace | Role::Mark | Role::Ignored, _) => {}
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
                    && joins(
                        self.normalizer,
                        &self.chars[last.chars.clone()],
                        &self.chars[chars.clone()],
                    ) =>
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
fn joins(normalizer: Normalizer, before: &[char], after: &[char]) -> bool {
    let prefix = match before {
        // Before anything that does not end as a verb does, می is the noun: wine.
        ['م', 'ی'] => {
            normalizer == Normalizer::Fold1
                || matches!(after, [_, _, .., 'م' | 'ی' | 'د' | 'ت'] | ['ز' | 'ش', 'د'])
        }
        _ => matches!(before, ['ن', 'م', 'ی'] | ['ب', 'ی']),
    };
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

    use super::Normalizer::{self, Fold1, Fold2};

    fn normal(text: &str) -> String {
        by(Fold2, text)
    }

    fn by(normalizer: Normalizer, text: &str) -> String {
        let (mut words, mut chars) = (Vec::new(), Vec::new());
        super::words(normalizer, text, usize::MAX, &mut words, &mut chars);
        let words = words.iter().map(|word| String::from_iter(&chars[word.chars.clone()]));
        words.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn folds_what_typists_vary() {
        for (typed, expected) in [
            ("Ｈello,  WORLD… Straße", "hello , world . . . strasse"),
            ("“it’s” a\u{200b}b\u{200f}", "' it ' s ' ab"),
            ("so--_very_ so—very", "so - very so - very"),
            ("İyi İYİ iyi", "iyi iyi iyi"),
            ("ดี\u{200b}ดู ខ្មែរ\u{200b}ល្អ", "ดี ดู ខ្មែរ ល្អ"),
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
        for text in ["किताब कातिब", "ดี ดู", "a i و", "好 吃", "کے کی هے هی", "می ناب", "جام می و گل"]
        {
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
        let all = Vec::from_iter(ranges.flat_map(|(first, last)| code(first)..=code(last)));
        let digest = |normalizer| {
            let mut hash = xxhash_rust::xxh3::Xxh3::new();
            for c in &all {
                hash.update(by(normalizer, &format!("{c} a{c}b ه{c}م {c}{c}")).as_bytes());
            }
            hash.digest()
        };
        assert_eq!([Fold1, Fold2].map(digest), [13247255426383088603, 12708839695537620547]);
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
