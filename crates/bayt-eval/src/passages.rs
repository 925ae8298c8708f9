//! Long passages that different texts share, such as a licence or a quoted chapter.
//!
//! Only letters and digits are compared, so neither spaces nor line breaks matter, in any script.
//! About one window of letters in sixteen, chosen by its content, is an anchor. Each anchor that
//! an earlier text has too is followed both ways for as long as the two texts agree.

use std::{ops::Range, sync::OnceLock};

use bayt_core::fingerprint;
use rayon::prelude::*;

/// The shortest passage, in bytes of letters. UTF-8 spends more on a letter that says more, so
/// this is about 45 words of English, two Persian couplets or 67 Chinese characters.
pub const MIN_PASSAGE_BYTES: usize = 200;

/// Each long passage that texts share, as its first text spells it, and the texts that have a long
/// part of it.
pub fn shared_passages<'a>(texts: &[&'a str]) -> Vec<(&'a str, Vec<usize>)> {
    let letters: Vec<_> = texts.par_iter().map(|text| letters(text)).collect();
    let mut matches = matches(&letters);
    matches.sort_unstable_by_key(|found| (found.source, found.letters.start));
    let by_source = matches.par_chunk_by(|a, b| a.source == b.source);
    by_source.flat_map_iter(|matches| gather(matches, texts[matches[0].source])).collect()
}

/// A place among the letters of one text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct At {
    text: u32,
    offset: u32,
}

/// Letters of the text `source` that the later text `holder` has too.
struct Match {
    source: usize,
    letters: Range<usize>,
    holder: usize,
}

/// Every long match of a text with the first that has those letters.
fn matches(letters: &[Vec<u8>]) -> Vec<Match> {
    let mut anchors: Vec<_> = letters
        .par_iter()
        .enumerate()
        .flat_map_iter(|(text, letters)| anchors(text, letters))
        .collect();
    anchors.par_sort_unstable();
    let runs = anchors.chunk_by(|a, b| a.0 == b.0);
    let pairs = runs.flat_map(|run| run.iter().map(|anchor| (anchor.1, run[0].1)));
    let mut pairs: Vec<_> = pairs.filter(|(here, first)| here.text != first.text).collect();
    drop(anchors);
    pairs.par_sort_unstable();
    let by_text = pairs.par_chunk_by(|a, b| a.0.text == b.0.text);
    by_text.flat_map_iter(|pairs| follow(pairs, letters)).collect()
}

/// The long matches around one text's anchors, each paired with its first occurrence.
fn follow(pairs: &[(At, At)], letters: &[Vec<u8>]) -> Vec<Match> {
    let (mut matches, mut covered) = (Vec::new(), 0);
    for &(here, first) in pairs {
        let [(holder, at), (source, from)] =
            [here, first].map(|it| (it.text as usize, it.offset as usize));
        if at < covered {
            continue;
        }
        let (ours, theirs) = (&letters[holder], &letters[source]);
        let before = ours[covered..at].iter().rev().zip(theirs[..from].iter().rev());
        let before = before.take_while(|(a, b)| a == b).count();
        let after = ours[at..].iter().zip(&theirs[from..]).take_while(|(a, b)| a == b).count();
        if before + after >= MIN_PASSAGE_BYTES {
            matches.push(Match { source, letters: from - before..from + after, holder });
            covered = at + after;
        }
    }
    matches
}

/// Joins one source's overlapping matches, and finds each in its text.
fn gather<'a>(matches: &[Match], text: &'a str) -> Vec<(&'a str, Vec<usize>)> {
    let mut joined: Vec<(Range<usize>, Vec<usize>)> = Vec::new();
    for Match { source, letters, holder } in matches {
        match joined.last_mut() {
            Some((last, holders)) if letters.start < last.end => {
                last.end = last.end.max(letters.end);
                holders.push(*holder);
            }
            _ => joined.push((letters.clone(), vec![*source, *holder])),
        }
    }
    let letters = text.char_indices().filter(|&(_, c)| code(c).is_some());
    let mut bytes =
        letters.flat_map(|(at, c)| (0..c.len_utf8()).map(move |_| at..at + c.len_utf8()));
    let mut passed = 0;
    let locate = |(letters, mut holders): (Range<usize>, Vec<usize>)| {
        let first = bytes.nth(letters.start - passed)?;
        let last = bytes.nth(letters.len() - 2)?;
        passed = letters.end;
        holders.sort_unstable();
        holders.dedup();
        Some((whole_words(text, first.start..last.end), holders))
    };
    joined.into_iter().filter_map(locate).collect()
}

/// A range without the ends of words that only chance to agree with their neighbours.
fn whole_words(text: &str, range: Range<usize>) -> &str {
    const LONGEST_WORD: usize = 24;
    let mut passage = &text[range.clone()];
    if text[..range.start].ends_with(char::is_alphanumeric)
        && let Some((_, rest)) =
            passage.split_once(char::is_whitespace).filter(|it| it.0.len() < LONGEST_WORD)
    {
        passage = rest;
    }
    if text[range.end..].starts_with(char::is_alphanumeric)
        && let Some((rest, _)) =
            passage.rsplit_once(char::is_whitespace).filter(|it| it.1.len() < LONGEST_WORD)
    {
        passage = rest;
    }
    passage.trim()
}

/// The hash and the end of each chosen window. Shifting two bits a byte forgets all but the last 32.
fn anchors(text: usize, letters: &[u8]) -> impl Iterator<Item = (u64, At)> {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let (mut hash, mut last) = (0_u64, 0);
    letters.iter().zip(0..).filter_map(move |(&byte, offset)| {
        let spread = (u64::from(byte) + 1).wrapping_mul(ODD);
        hash = (hash << 2).wrapping_add(spread ^ (spread >> 32));
        // A run of one letter would otherwise be all anchors.
        let is_anchor =
            hash.wrapping_mul(ODD) >> 60 == 0 && std::mem::replace(&mut last, hash) != hash;
        is_anchor.then_some((hash, At { text: text as u32, offset }))
    })
}

/// As many bytes of each letter's code as UTF-8 gives the letter.
fn letters(text: &str) -> Vec<u8> {
    let mut letters = Vec::with_capacity(text.len());
    for c in text.chars() {
        if let Some(code) = code(c) {
            letters.extend(code.into_iter().take(c.len_utf8()));
        }
    }
    letters
}

/// Equal for letters that the model cannot tell apart, and `None` for anything else.
#[inline]
fn code(c: char) -> Option<[u8; 4]> {
    type Page = [Option<[u8; 4]>; 256];
    static PAGES: [OnceLock<Box<Page>>; 0x1100] = [const { OnceLock::new() }; 0x1100];
    let (page, index) = (c as usize >> 8, c as usize & 0xff);
    let work_out = |index: usize| {
        let c = char::from_u32((page << 8 | index) as u32).filter(|c| c.is_alphanumeric())?;
        let code = fingerprint(c.encode_utf8(&mut [0; 4]));
        (code != fingerprint("")).then_some((code as u32).to_le_bytes())
    };
    PAGES[page].get_or_init(|| Box::new(std::array::from_fn(work_out)))[index]
}
