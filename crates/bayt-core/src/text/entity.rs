//! HTML's character references, such as `&quot;` and `&#233;`.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// No entity's name is longer.
const LONGEST_NAME: usize = 32;

/// If `after`, which follows an ampersand, starts with the rest of an entity: what that stands for,
/// and how many characters of `after` it takes.
pub(super) fn decode(after: &str) -> Option<(String, usize)> {
    let mut name = after.chars().take(LONGEST_NAME + 1).enumerate();
    let (length, end) = name.find(|&(_, c)| !c.is_alphanumeric() && c != '#')?;
    // The Greek question mark is canonically a semicolon.
    if !matches!(end, ';' | '\u{37e}') {
        return None;
    }
    let entity = String::from_iter("&".chars().chain(after.chars().take(length + 1)).nfc());
    match html_escape::decode_html_entities(&entity) {
        Cow::Owned(decoded) => Some((decoded, length + 1)),
        Cow::Borrowed(_) => None,
    }
}
