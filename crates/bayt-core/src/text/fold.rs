//! What each character becomes in normalised text.
//!
//! Folding starts from the compatibility *decomposition*. It equates the same texts as NFKC, but
//! works one character at a time, so results can be cached and traced back to the text as typed.

use std::sync::atomic::{AtomicU16, AtomicU64, Ordering::Relaxed};

use unicode_normalization::char::{decompose_canonical, decompose_compatible, is_combining_mark};

use super::Normalizer;

/// The part that a folded character plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Part of a word.
    Letter,
    /// Ends a word.
    Space,
    /// An accent or vowel sign that belongs to the letter before it.
    Mark,
    /// A word by itself, in a script without spaces.
    Ideograph,
    /// A token by itself: punctuation, a symbol or an emoji.
    Punctuation,
    /// The zero-width non-joiner.
    HalfSpace,
    /// The zero-width space.
    ThinSpace,
    /// Carries nothing that two typists would agree on.
    Ignored,
}

const ROLES: [Role; 8] = {
    use Role::*;
    [Letter, Space, Mark, Ideograph, Punctuation, HalfSpace, ThinSpace, Ignored]
};

/// For each normaliser and character, once seen: what it folds to, if that fits a [`Folded`].
static CACHE: [[AtomicU64; 0x1_0000]; 3] = [const { [const { AtomicU64::new(0) }; 0x1_0000] }; 3];

/// For each normaliser and two bytes of UTF-8, once seen: the code of the [plain](super::plain)
/// letter that they fold to, in the high bits.
static PLAIN: [[AtomicU16; 0x1_0000]; 3] = [const { [const { AtomicU16::new(0) }; 0x1_0000] }; 3];
pub(super) const PLAIN_SHIFT: u32 = 5;

/// Up to three characters, as an accented letter or a Hangul syllable folds to. From the low end,
/// each has its role (3 bits), a bit that says that it is there, and its code (16 bits).
#[derive(Clone, Copy)]
pub(super) struct Folded(u64);

const PART_BITS: u32 = 20;

impl Folded {
    /// The character, if it is the only one and has this role.
    #[inline(always)]
    pub fn only(self, role: Role) -> Option<char> {
        let is_it = self.0 & !0xf_fff0 == 8 | role as u64;
        char::from_u32(self.0 as u32 >> 4).filter(|_| is_it)
    }
}

impl Iterator for Folded {
    type Item = (Role, char);

    #[inline(always)]
    fn next(&mut self) -> Option<(Role, char)> {
        let part = self.0 as u32 % (1 << PART_BITS);
        self.0 >>= PART_BITS;
        Some((ROLES[part as usize & 7], char::from_u32(part >> 4)?)).filter(|_| part != 0)
    }
}

/// What `c` folds to, if it has been seen before and that fits.
#[inline(always)]
pub(super) fn cached(normalizer: Normalizer, c: char) -> Option<Folded> {
    let entry = CACHE[normalizer as usize].get(c as usize)?.load(Relaxed);
    (entry != 0).then_some(Folded(entry))
}

/// The shifted code of the plain letter that these bytes are known to fold to, or else 0.
#[inline(always)]
pub(super) fn plain(normalizer: Normalizer, bytes: [u8; 2]) -> u16 {
    PLAIN[normalizer as usize][usize::from(u16::from_le_bytes(bytes))].load(Relaxed)
}

/// Whether `c` is punctuation or a symbol. Stored models depend on this.
pub(super) fn is_mark(c: char) -> bool {
    let mut is_mark = true;
    let mut judge = |role, _| is_mark &= role == Role::Punctuation;
    match cached(Normalizer::Fold3, c) {
        Some(folded) => folded.for_each(|(role, c)| judge(role, c)),
        None => fold(Normalizer::Fold3, c, judge),
    }
    is_mark
}

/// Calls `emit` with each character that `c` folds to.
#[inline(never)]
pub(super) fn fold(normalizer: Normalizer, c: char, mut emit: impl FnMut(Role, char)) {
    // An ampersand is never cached, so that only the slow path need look for entities.
    let (mut count, mut entry, mut fits) = (0, 0, !normalizer.opens_entity(c));
    let mut emit = |(role, folded): (Role, char)| {
        emit(role, folded);
        fits &= count < 3 && u32::from(folded) <= 0xffff;
        if fits {
            entry |= (u64::from(folded) << 4 | 8 | role as u64) << (count * PART_BITS);
        }
        count += 1;
    };
    decompose_canonical(c, |part| match (normalizer, part) {
        // Their compatibility form is a space and an accent, but they are typed for elision.
        (Normalizer::Fold3, '\u{1fbd}' | '\u{1fbf}') => emit((Role::Punctuation, '\'')),
        _ => decompose_compatible(part, |part| match (normalizer, part) {
            (Normalizer::Fold1, _) => lower(part).map(first).for_each(&mut emit),
            (Normalizer::Fold2, _) => lower(part).map(second).for_each(&mut emit),
            (Normalizer::Fold3, IOTA_SUBSCRIPT) => emit((Role::Mark, part)),
            (Normalizer::Fold3, _) => lower(part).map(third).for_each(&mut emit),
        }),
    });
    if let Some(slot) = CACHE[normalizer as usize].get(c as usize).filter(|_| fits) {
        slot.store(entry, Relaxed);
        if let Some(letter @ ..'\u{800}') = Folded(entry).only(Role::Letter)
            && let &[lead, tail] = c.encode_utf8(&mut [0; 4]).as_bytes()
        {
            let place = usize::from(u16::from_le_bytes([lead, tail]));
            PLAIN[normalizer as usize][place].store((letter as u16) << PLAIN_SHIFT, Relaxed);
        }
    }
}

/// The one mark whose case folds to a letter, which must wait until the marks are in order.
pub(super) const IOTA_SUBSCRIPT: char = '\u{345}';

/// The trip through upper case also unites ß with ss, and final sigma with sigma.
fn lower(c: char) -> impl Iterator<Item = char> {
    c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase)
}

fn first(c: char) -> (Role, char) {
    (role(unify(c)), unify(c))
}

fn second(c: char) -> (Role, char) {
    match (c, first(c)) {
        // Letters of their own in Urdu and Pashto.
        ('ے' | 'ې' | 'ۍ', _) => (Role::Letter, c),
        ('\u{200b}', _) => (Role::ThinSpace, c),
        // The kind of quotation mark is the printer's choice, and so is marking _italics_.
        ('‹' | '›' | '‛' | '‟' | '「'..='』', _) | (_, (_, '"')) => {
            (Role::Punctuation, '\'')
        }
        ('_', _) => (Role::Space, c),
        (_, folded) => folded,
    }
}

fn third(c: char) -> (Role, char) {
    match c {
        // Hebrew's geresh, gershayim and maqaf, for which most keyboards have only ASCII.
        '\u{5f3}' | '\u{5f4}' => (Role::Punctuation, '\''),
        '\u{5be}' => (Role::Punctuation, '-'),
        // The variation selectors of Mongolian and Han.
        '\u{180b}'..='\u{180f}' | '\u{e0100}'..='\u{e01ef}' => (Role::Ignored, c),
        _ => second(c),
    }
}

/// The zero of each run of decimal digits that compatibility forms leave alone.
const ZEROS: [u32; 19] = [
    0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6,
    0xe50, 0xed0, 0xf20, 0x1040, 0x17e0, 0x1810,
];

/// One form for the characters that keyboards and editors swap.
fn unify(c: char) -> char {
    match c {
        'ي' | 'ى' | 'ے' | 'ې' | 'ۍ' => 'ی',
        'ك' | 'ڪ' => 'ک',
        'ة' | 'ە' | 'ہ' | 'ھ' | 'ۃ' => 'ه',
        'ٱ' => 'ا',
        '،' | '、' | '٬' => ',',
        '؛' => ';',
        '؟' => '?',
        '۔' | '。' | '٫' => '.',
        '٪' => '%',
        '‘' | '’' | '‚' | '′' | '`' | 'ʼ' => '\'',
        '“' | '”' | '„' | '«' | '»' => '"',
        '‐'..='―' | '−' => '-',
        _ => {
            let digit = |zero| char::from_digit(u32::from(c).checked_sub(zero)?, 10);
            ZEROS.into_iter().find_map(digit).unwrap_or(c)
        }
    }
}

fn role(c: char) -> Role {
    match c {
        '\u{200c}' => Role::HalfSpace,
        // Soft hyphen, bidi controls, zero-width marks and variation selectors.
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' => Role::Ignored,
        '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' => Role::Ignored,
        '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => Role::Ignored,
        // Madda and hamza make other letters. The other marks of Hebrew and Arabic script are
        // optional vowels.
        '\u{653}'..='\u{655}' => Role::Mark,
        'ـ' => Role::Ignored,
        '\u{590}'..='\u{6ff}' | '\u{8a0}'..='\u{8ff}' if is_combining_mark(c) => Role::Ignored,
        _ if super::is_space(c) || c.is_control() => Role::Space,
        _ if is_combining_mark(c) => Role::Mark,
        _ if !c.is_alphanumeric() => Role::Punctuation,
        // Kana and Han.
        '\u{3005}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'.. => Role::Ideograph,
        _ => Role::Letter,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_repeats_what_folding_said() {
        let all = |c| [Normalizer::Fold1, Normalizer::Fold2, Normalizer::Fold3].map(|n| (n, c));
        for (normalizer, c) in ('\0'..='\u{ffff}').flat_map(all) {
            let mut folded = Vec::new();
            fold(normalizer, c, |role, c| folded.push((role, c)));
            match cached(normalizer, c) {
                Some(parts) => assert_eq!(folded, Vec::from_iter(parts)),
                None if normalizer.opens_entity(c) => {}
                None => assert!(folded.len() > 3 || folded.iter().any(|&(_, c)| c > '\u{ffff}')),
            }
        }
    }
}
