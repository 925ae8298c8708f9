//! Runs of plain letters, which most words are made of, folded 16 bytes at a time.
//!
//! A letter is plain if it takes one or two bytes, and folds to one such letter. Taking a run at once
//! spares a mispredicted branch at the end of each word.

use wide::{u8x16, u16x8};

use super::{Normalizer, fold};

const WINDOW: usize = 16;

/// Reads the runs of one text.
pub(super) struct Runs<'t> {
    normalizer: Normalizer,
    bytes: &'t [u8],
    /// The text from `tail_start` on, and then zeros, for the windows that reach past its end.
    tail: [u8; 2 * WINDOW],
    tail_start: usize,
}

impl<'t> Runs<'t> {
    #[inline(always)]
    pub fn new(normalizer: Normalizer, text: &'t str) -> Self {
        let (bytes, mut tail) = (text.as_bytes(), [0; _]);
        match bytes.last_chunk::<WINDOW>() {
            Some(last) => tail[..WINDOW].copy_from_slice(last),
            None => tail[..bytes.len()].copy_from_slice(bytes),
        }
        Self { normalizer, bytes, tail, tail_start: bytes.len().saturating_sub(WINDOW) }
    }

    /// Appends the plain letters from byte `at` on, as far as one window reaches, and returns how
    /// many bytes they take.
    #[inline(always)]
    pub fn take(&self, at: usize, chars: &mut Vec<char>) -> usize {
        let in_tail = || self.tail[at - self.tail_start..].first_chunk();
        let Some(window) = self.bytes[at..].first_chunk::<WINDOW>().or_else(in_tail) else {
            return 0;
        };
        match window[0] {
            ..0x80 => append(chars, ascii(window)),
            0x80..0xe0 => 2 * append(chars, two_byte(self.normalizer, window)),
            0xe0.. => 0,
        }
    }
}

/// Appends the first `n` letters. Copying them all takes no branch.
#[inline(always)]
fn append<const N: usize>(chars: &mut Vec<char>, (letters, n): ([char; N], usize)) -> usize {
    let length = chars.len() + n;
    chars.extend_from_slice(&letters);
    chars.truncate(length);
    n
}

#[inline(always)]
fn ascii(window: &[u8; WINDOW]) -> ([char; WINDOW], usize) {
    let lower = u8x16::new(*window) | u8x16::splat(0x20);
    let offset = lower - u8x16::splat(b'a');
    let n = offset.min(u8x16::splat(25)).simd_eq(offset).to_bitmask().trailing_ones();
    (lower.to_array().map(char::from), n as usize)
}

/// Arabic, Cyrillic, Greek and Hebrew letters take two bytes.
#[inline(always)]
fn two_byte(normalizer: Normalizer, window: &[u8; WINDOW]) -> ([char; WINDOW / 2], usize) {
    let codes = std::array::from_fn(|at| fold::plain(normalizer, window.as_chunks().0[at]));
    let codes = u16x8::new(codes);
    let others = codes.simd_eq(u16x8::ZERO).to_bitmask() | 1 << (WINDOW / 2);
    // The shift shows the compiler that every code is a character's.
    let letter = |code: u16| char::from_u32(code.into()).unwrap_or_default();
    ((codes >> fold::PLAIN_SHIFT).to_array().map(letter), others.trailing_zeros() as usize)
}
