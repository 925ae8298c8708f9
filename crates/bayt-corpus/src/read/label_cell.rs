//! The label that one cell holds.

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::spelling::is_invisible;
use crate::{ErrorKind, formula};

/// The label in a cell, which annotation tools put in a list of one. It is empty if there is none.
pub(super) fn label_in(cell: &str) -> Result<String, ErrorKind> {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || is_invisible(c));
    if is_failed_formula(cell) {
        return Err(ErrorKind::ErrorCell { column: "label".to_owned(), value: cell.to_owned() });
    }
    let parse = |json: &str| serde_json::from_str(json).ok();
    let nested = cell.starts_with(['[', '{', '(']).then(|| {
        parse(cell).or_else(|| python_strings(cell)).or_else(|| parse(&cell.replace('\'', "\"")))
    });
    let item = |value: &Value| match value {
        Value::String(label) => Ok(label.clone()),
        Value::Null => Ok(String::new()),
        Value::Array(_) | Value::Object(_) => Err(ErrorKind::Nested("label".to_owned())),
        other => Ok(other.to_string()),
    };
    let labels = match nested.flatten() {
        Some(Value::Array(items)) => items.iter().map(item).collect::<Result<_, _>>()?,
        Some(object) => vec![item(&object)?],
        None => return Ok(formula::unguard(cell).nfc().collect()),
    };
    match &labels[..] {
        [] => Ok(String::new()),
        [label] => Ok(label.trim().nfc().collect()),
        _ => Err(ErrorKind::SeveralLabels(labels)),
    }
}

/// Whether a spreadsheet shows this where a formula has failed. Excel translates its errors, so
/// they are known by their shape, as `#N/A`, `#WERT!` and `#ИМЯ?` are. LibreOffice numbers some.
fn is_failed_formula(cell: &str) -> bool {
    let is_excel = |name: &str| {
        let is_marked = name.ends_with(['!', '?']) || name.contains('/') || name == "NV";
        is_marked && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
    };
    cell.strip_prefix('#').is_some_and(is_excel)
        || cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// The strings of a list, tuple, set or NumPy array, as Python prints one.
fn python_strings(cell: &str) -> Option<Value> {
    let (mut rest, mut items) = (cell.get(1..)?.strip_suffix([']', '}', ')'])?, Vec::new());
    while let Some(quote) = rest.chars().next() {
        let (item, after) = rest.strip_prefix(['\'', '"'])?.split_once(quote)?;
        items.push(item);
        rest = after.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    }
    // An escape, such as Python's for a half-space, is left to the JSON parser.
    (!items.is_empty() && !cell.contains('\\')).then(|| items.into())
}
