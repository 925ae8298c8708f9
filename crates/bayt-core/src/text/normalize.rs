//! Cutting text in any script into normalised words.

use serde::{Deserialize, Serialize};
use unicode_normalization::char::canonical_combining_class;

use super::fold::{self, IOTA_SUBSCRIPT, Role};
use super::plain::Runs;
use super::{LONGEST_RUN, Word, entity};

/// A way to cut text into normalised words. A model names the one that it was trained with, so
/// none ever changes: a better one is added beside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Normalizer {
    #[serde(rename = "fold-1")]
    Fold1,
    #[serde(rename = "fold-2")]
    Fold2,
    #[serde(rename = "fold-3")]
    Fold3,
}

impl Normalizer {
    pub(super) fn opens_entity(self, c: char) -> bool {
        self == Self::Fold3 && c == '&'
    }
}

/// How to cut a text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub normalizer: Normalizer,
    /// Whether punctuation and symbols are words, or only part them as spaces do.
    pub marks: bool,
}

/// A passage also ends after this many characters for each word that it may hold, so that a text
/// with no spaces has passages too. It then waits a little for the end of a word.
pub(super) const CHARS_PER_WORD: usize = 10;
/// Greek's smooth breathing, which some editions also type for the apostrophe of elision.
const COMMA_ABOVE: char = '\u{313}';

/// Puts the first `limit` words of `text` in `words`, and their folded characters in `chars`.
/// Returns how many bytes they take.
pub(super) fn words(
    rules: Rules,
    text: &str,
    limit: usize,
    words: &mut Vec<Word>,
    chars: &mut Vec<char>,
) -> usize {
    let Rules { normalizer, marks } = rules;
    let mut cutter = Cutter { normalizer, marks, words, chars, open: None, greek: false };
    let (max_chars, runs) = (limit.saturating_mul(CHARS_PER_WORD), Runs::new(normalizer, text));
    let mut at = 0;
    // One word more is read, as it may yet join the last.
    while at < text.len() && cutter.words.len() <= limit {
        match (cutter.chars.len().checked_sub(max_chars), cutter.open) {
            (Some(_), None) | (Some(64..), _) => break,
            (None, None | Some((Role::Letter, _))) => {
                let taken = runs.take(at, cutter.chars);
                if taken > 0 {
                    let start = cutter.open.take().map_or(at, |(_, start)| start);
                    at += taken;
                    // Most words end there, in a space.
                    if text.as_bytes().get(at) == Some(&b' ') {
                        cutter.add(Role::Letter, start, at);
                        at += 1;
                        continue;
                    }
                    cutter.open = Some((Role::Letter, start));
                }
            }
            _ => {}
        }
        at += cutter.push_first(&text[at..], at);
    }
    cutter.close(at);
    if cutter.greek {
        chars.iter_mut().filter(|c| **c == IOTA_SUBSCRIPT).for_each(|c| *c = 'ι');
    }
    keep_first(limit, words, chars).unwrap_or(at)
}

/// Drops the words past `limit`, if there are any, and returns where they began.
pub(super) fn keep_first(
    limit: usize,
    words: &mut Vec<Word>,
    chars: &mut Vec<char>,
) -> Option<usize> {
    // One typed character can fold to several words, which stay together.
    let apart = |&at: &usize| words[at - 1].typed.start < words[at].typed.start;
    (limit..words.len()).find(apart).map(|at| cut_before(at, words, chars))
}

/// Like [`words`], but stops where starting afresh changes no word, after some thousands of them.
/// Only [`LONGEST_RUN`] bytes with no such place are cut regardless.
pub(super) fn words_to_a_seam(
    rules: Rules,
    text: &str,
    words: &mut Vec<Word>,
    chars: &mut Vec<char>,
) -> usize {
    let mut end = 0;
    for length in [LONGEST_RUN / 32, LONGEST_RUN] {
        words.clear();
        chars.clear();
        end =
            self::words(rules, &text[..text.ceil_char_boundary(length)], usize::MAX, words, chars);
        if end == text.len() {
            break;
        }
        // A character that folds to several could have ended the word before, too.
        let is_seam = |&at: &usize| {
            let first = text[words[at].typed.start..].chars().next();
            let folded = first.and_then(|c| fold::cached(rules.normalizer, c));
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
    marks: bool,
    words: &'a mut Vec<Word>,
    chars: &'a mut Vec<char>,
    /// The role of the unfinished word's first character, and that character's offset as typed.
    open: Option<(Role, usize)>,
    /// Whether one of the two marks has been seen whose meaning depends on what follows.
    greek: bool,
}

impl Cutter<'_> {
    /// Folds the character or entity that `text` starts with, and returns its length in bytes.
    #[inline(always)]
    fn push_first(&mut self, text: &str, at: usize) -> usize {
        let Some(c) = text.chars().next() else { return 0 };
        let Some(folded) = fold::cached(self.normalizer, c) else {
            let after = &text[c.len_utf8()..];
            let taken = after.chars().take(self.push_uncached(c, at, after));
            return c.len_utf8() + taken.map(char::len_utf8).sum::<usize>();
        };
        // Nearly every character is a letter or a space, and these are what `push` does.
        match (folded.only(Role::Letter), self.open) {
            (Some(letter), Some((Role::Letter, _))) => self.chars.push(letter),
            _ if folded.only(Role::Space).is_some() => self.close(at),
            _ => folded.for_each(|(role, c)| self.push(role, c, at)),
        }
        c.len_utf8()
    }

    /// Folds `c`, or the entity that it opens, and returns how many characters of `after` that took.
    #[inline(never)]
    fn push_uncached(&mut self, c: char, at: usize, after: &str) -> usize {
        let normalizer = self.normalizer;
        let entity = normalizer.opens_entity(c).then(|| entity::decode(after)).flatten();
        let mut push = |c| fold::fold(normalizer, c, |role, c| self.push(role, c, at));
        match &entity {
            Some((decoded, _)) => decoded.chars().for_each(push),
            None => push(c),
        }
        entity.map_or(0, |(_, taken)| taken)
    }

    fn push(&mut self, role: Role, c: char, at: usize) {
        let (last, second) = (self.chars.last().copied(), self.normalizer != Normalizer::Fold1);
        match (role, self.open) {
            (Role::Letter, Some((Role::Letter, _))) => self.chars.push(c),
            // A dash is typed as one character or as several, and İ folds to i and a dot.
            (_, Some(_))
                if second && matches!((last, c), (Some('-'), '-') | (Some('i'), '\u{307}')) => {}
            (Role::Punctuation, _) if !self.marks => self.close(at),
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
        let is_over = |base| below().find(|&(_, class)| class == 0) == Some((base, 0));
        let third = self.normalizer == Normalizer::Fold3;
        match mark {
            // Over a final heh, hamza is only the optional sign of the ezafe.
            '\u{654}' if is_over('ه') => return,
            // The dot of İ, typed after another mark.
            '\u{307}' if third && is_over('i') => return,
            COMMA_ABOVE | IOTA_SUBSCRIPT => self.greek = third,
            _ => {}
        }
        let class = canonical_combining_class(mark);
        let passed = below().take_while(|&(_, other)| class != 0 && other > class).count();
        self.chars.insert(self.chars.len() - passed, mark);
    }

    #[inline(always)]
    fn close(&mut self, at: usize) {
        let Some((role, start)) = self.open.take() else { return };
        if self.greek && role == Role::Letter && self.close_elided(start, at) {
            return;
        }
        self.add(role, start, at);
    }

    /// If the word ends in a comma above that can be no breathing, reads that as an apostrophe.
    #[inline(never)]
    fn close_elided(&mut self, start: usize, at: usize) -> bool {
        let is_vowel = |c: &char| "αεηιουω".contains(*c);
        let first = self.words.last().map_or(0, |last| last.chars.end);
        let elided = match &self.chars[first..] {
            // A breathing ends a word only over its one vowel or a diphthong, as in οὐ and κεἰ.
            [vowel, COMMA_ABOVE] | [.., vowel, 'ι' | 'υ', COMMA_ABOVE] => !is_vowel(vowel),
            word => word.last() == Some(&COMMA_ABOVE),
        };
        if elided {
            self.chars.pop();
            self.add(Role::Letter, start, at);
            // The mark may be part of the last letter as typed, so the two share their place.
            if self.marks {
                self.chars.push('\'');
                self.add(Role::Punctuation, start, at);
            }
        }
        elided
    }

    /// Makes a word of the characters since the last, or joins them to it.
    #[inline(always)]
    fn add(&mut self, role: Role, start: usize, at: usize) {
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
    let (Some(&last), Some(&first)) = (before.last(), after.first()) else { return false };
    if last.max(first) < 'ا' {
        return false;
    }
    // Each rule needs one of these at the seam. Few pairs have it, and asking takes no branch.
    let second = after[1.min(after.len() - 1)];
    let may_join = (last == 'ی') & (before.len() <= 3)
        | (first == 'ه') & (second == 'ا')
        | (first == 'ت') & (second == 'ر')
        | (last == 'ه') & (first == 'ا');
    may_join && has_half_space(normalizer, before, after)
}

#[inline(never)]
fn has_half_space(normalizer: Normalizer, before: &[char], after: &[char]) -> bool {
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
mod tests;
