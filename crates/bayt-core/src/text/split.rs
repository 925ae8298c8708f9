//! Words as runs between white space, found 64 bytes at a time.

use std::ops::Range;

use wide::u8x16;

/// Unicode white space, and the four ASCII separators that Python's `str.split` adds to it.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

/// Calls `found` with the bytes of each word.
#[inline(always)]
pub(super) fn words(text: &str, mut found: impl FnMut(Range<usize>)) {
    let (blocks, rest) = text.as_bytes().as_chunks::<64>();
    // The padding ends the last word.
    let mut last = [b' '; 64];
    last[..rest.len()].copy_from_slice(rest);

    let mut open = None;
    let mut spill = 0_u128;
    for index in 0..=blocks.len() {
        let base = index * 64;
        let (ascii, mut suspects) = scan(blocks.get(index).unwrap_or(&last));
        while suspects != 0 {
            let at = take_lowest(&mut suspects);
            if let Some(c) = text[base + at..].chars().next().filter(|&c| is_space(c)) {
                spill |= ((1 << c.len_utf8()) - 1) << at;
            }
        }
        let spaces = ascii | spill as u64;
        spill >>= 64;

        let after_space = spaces << 1 | u64::from(open.is_none());
        let (mut starts, mut ends) = (!spaces & after_space, spaces & !after_space);
        while ends != 0 {
            let start = open.take().unwrap_or_else(|| base + take_lowest(&mut starts));
            found(start..base + take_lowest(&mut ends));
        }
        if starts != 0 {
            open = Some(base + take_lowest(&mut starts));
        }
    }
}

/// Calls `found` with the bytes of each run between separators.
pub(super) fn between(
    text: &str,
    separates: fn(char) -> bool,
    mut found: impl FnMut(Range<usize>),
) {
    let mut start = 0;
    for (end, separator) in text.match_indices(separates).chain([(text.len(), "")]) {
        if start < end {
            found(start..end);
        }
        start = end + separator.len();
    }
}

/// One bit for each byte that is an ASCII space, and one for each that could begin another space.
#[inline(always)]
fn scan(block: &[u8; 64]) -> (u64, u64) {
    let (mut spaces, mut suspects) = (0, 0);
    for (index, &bytes) in block.as_chunks::<16>().0.iter().enumerate() {
        let between = |low: u8, high: u8| {
            let offset = u8x16::new(bytes) - u8x16::splat(low);
            offset.min(u8x16::splat(high - low)).simd_eq(offset)
        };
        let bits = |lanes: u8x16| u64::from(lanes.to_bitmask()) << (16 * index);
        spaces |= bits(between(b'\t', b'\r') | between(0x1c, b' '));
        suspects |= bits(between(0xc2, 0xc2) | between(0xe1, 0xe3));
    }
    (spaces, suspects)
}

#[inline(always)]
fn take_lowest(bits: &mut u64) -> usize {
    let at = bits.trailing_zeros();
    *bits &= bits.wrapping_sub(1);
    at as usize
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn agrees(text: &str) -> bool {
        let mut found = Vec::new();
        words(text, |range| found.push(&text[range]));
        found.into_iter().eq(text.split(is_space).filter(|word| !word.is_empty()))
    }

    #[test]
    fn knows_every_space() {
        let text: String = ('\0'..='\u{3100}').flat_map(|c| [c, 'x']).collect();
        assert!(agrees(&text));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn agrees_with_the_standard_library(
            text in "([ \t\u{a0}\u{2003}\u{3000}]{0,3}[aی\u{200c}の«😀]{0,40}){0,12}",
        ) {
            prop_assert!(agrees(&text));
        }
    }
}
