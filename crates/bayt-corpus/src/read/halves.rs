//! Columns that are parts of one text, such as the two halves of a couplet.

use super::layout::{Layout, key};
use crate::ErrorKind;

/// What sets the parts' names apart, beside numbers.
const ORDINALS: [&str; 12] =
    ["first", "second", "1st", "2nd", "left", "right", "part", "اول", "دوم", "نخست", "یک", "دو"];

/// Names for a part that are not also names for a whole text.
const PARTS: [&str; 6] = ["half", "halfline", "hemistich", "line", "misra", "mesra"];

/// Two or more columns whose names differ only in an ordinal, as `verse` and `verse 2` do.
/// They include `found`, if a text column was found, and are otherwise named for a text.
pub(super) fn halves(
    names: &[String],
    found: Option<usize>,
    names_text: impl Fn(&str) -> bool,
) -> Option<Vec<usize>> {
    let is_stem = |stem: &str| names_text(stem) || PARTS.contains(&stem);
    let stems: Vec<_> = names.iter().map(|name| stem(name, is_stem)).collect();
    let family = |column: usize| {
        let stem = stems[column].as_ref()?;
        let family = (0..names.len()).filter(|&other| stems[other].as_ref() == Some(stem));
        Some(Vec::from_iter(family)).filter(|family| family.len() > 1)
    };
    found.map_or_else(|| (0..names.len()).find_map(family), family)
}

/// Fails if words stand right after the text under no name, as they do under a heading that is
/// merged over both halves. pandas gives such a column a name of its own.
pub(super) fn check_unnamed_half(layout: &Layout, rows: &[Vec<String>]) -> Result<(), ErrorKind> {
    let Some(&text) = layout.text.first() else { return Ok(()) };
    let is_unnamed = |name: &String| name.trim().is_empty() || name.starts_with("Unnamed: ");
    let has_words =
        |row: &Vec<String>| row.get(text + 1).is_some_and(|it| it.contains(char::is_alphabetic));
    if layout.names[..layout.width].get(text + 1).is_some_and(is_unnamed)
        && rows.iter().any(has_words)
    {
        return Err(ErrorKind::Halves(layout.names[text..][..2].to_vec()));
    }
    Ok(())
}

fn stem(name: &str, is_stem: impl Fn(&str) -> bool) -> Option<String> {
    let key = key(name).replace("مصرع", "مصراع");
    let unnumbered = key.trim_matches(|c: char| c.is_numeric() || ".()".contains(c));
    let affixed =
        ORDINALS.iter().flat_map(|it| [key.strip_prefix(it), unnumbered.strip_suffix(it)]);
    let stems = [Some(unnumbered), key.strip_suffix(['a', 'b'])].into_iter().chain(affixed);
    stems.flatten().find(|stem| is_stem(stem)).map(str::to_owned)
}
