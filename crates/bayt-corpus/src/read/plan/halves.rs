//! Columns that are parts of one text, such as the two halves of a couplet.

use super::names::{TEXT, key};
use crate::{
    ErrorKind,
    error::{list, shell_word},
};

/// What sets the parts' names apart, beside numbers.
const ORDINALS: [&str; 12] =
    ["first", "second", "1st", "2nd", "left", "right", "part", "اول", "دوم", "نخست", "یک", "دو"];

/// Names for a part that are not also names for a whole text.
const PARTS: [&str; 6] = ["half", "halfline", "hemistich", "line", "misra", "mesra"];

/// Two or more columns whose names differ only in an ordinal, as `verse` and `verse 2` do.
/// They include `found`, if a text column was found, and are otherwise named for a text.
pub(super) fn halves(names: &[String], found: Option<usize>) -> Option<Vec<usize>> {
    let stems: Vec<_> = names.iter().map(|name| stem(name)).collect();
    let family = |column: usize| {
        let stem = stems[column].as_ref()?;
        let family = (0..names.len()).filter(|&other| stems[other].as_ref() == Some(stem));
        Some(Vec::from_iter(family)).filter(|family| family.len() > 1)
    };
    found.map_or_else(|| (0..names.len()).find_map(family), family)
}

/// The error for columns that look like parts of one text.
pub(super) fn unjoined(columns: &[String]) -> ErrorKind {
    let flag =
        |name: &String| format!("--text-column {}", shell_word(name).as_deref().unwrap_or("COL"));
    ErrorKind::Ambiguous(format!(
        "{} look like parts of one text; join them with {}, or choose one with --text-column",
        list(columns),
        Vec::from_iter(columns.iter().take(20).map(flag)).join(" ")
    ))
}

fn stem(name: &str) -> Option<String> {
    let key = key(name).replace("مصرع", "مصراع");
    let unnumbered = key.trim_matches(|c: char| c.is_numeric() || ".()".contains(c));
    let affixed =
        ORDINALS.iter().flat_map(|it| [key.strip_prefix(it), unnumbered.strip_suffix(it)]);
    let stems = [Some(unnumbered), key.strip_suffix(['a', 'b'])].into_iter().chain(affixed);
    stems.flatten().find(|stem| TEXT.is_named(stem) || PARTS.contains(stem)).map(str::to_owned)
}
