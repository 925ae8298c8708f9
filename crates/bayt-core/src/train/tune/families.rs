//! Which kinds of feature a corpus gets.

use crate::format::v3::Features;
use crate::settings::Preset;
use crate::text::Family::{self, *};
use crate::text::{Evidence, NORMALIZER, PASSAGE};

/// `style` takes words alone.
pub(super) const STYLE: [Family; 1] = [Words(1)];
/// For prose whose labels are authors, and for prose whose labels are subjects.
pub(super) const AUTHORS: [Family; 3] = [Words(1), Words(2), Chars(4)];
pub(super) const SUBJECTS: [Family; 5] = [Words(1), Words(2), Chars(6), Repeated(4), Leading(16)];
/// For any corpus of short rows.
const LEAN: [Family; 6] = [Words(1), Words(2), Chars(4), Closing(5), Length, Echo];
/// More families for short rows, each up to the size in characters at which it stops paying for its
/// time. They leave one by one, so that no size is a cliff.
const MORE: [(Family, usize); 7] = [
    (Placed, 24_000_000),
    (Formed, 16_000_000),
    (Pairs(3), 12_000_000),
    (Letters(7), 8_000_000),
    (Chars(2), 6_000_000),
    (Chars(5), 4_000_000),
    (Opening(6), 4_000_000),
];

/// The families for `size` characters of short rows.
pub(super) fn of_short_rows(size: usize) -> Vec<Family> {
    let more = MORE.iter().filter(|&&(_, limit)| size <= limit).map(|&(family, _)| family);
    LEAN.into_iter().chain(more).collect()
}

/// The families in which passages past the sample's size are counted.
pub(super) fn of_overflow(preset: Preset, evidence: Evidence) -> Vec<Family> {
    let mut families = if preset == Preset::Style { STYLE.to_vec() } else { LEAN.to_vec() };
    add_evidence(&mut families, evidence);
    families
}

/// Adds any family that the evidence asks for, where it has the same number in every list.
pub(super) fn add_evidence(families: &mut Vec<Family>, evidence: Evidence) {
    families.splice(1..1, evidence.family());
}

/// How a model or a shard with these families reads text.
pub(super) fn stored(families: Vec<Family>) -> Features {
    Features { normalizer: NORMALIZER, passage: PASSAGE, families }
}
