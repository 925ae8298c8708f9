//! The label that one cell holds.

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::spelling::is_invisible;
use crate::{
    ErrorKind,
    error::{list, quote},
    formula,
};

/// The label in a cell of `column`, which annotation tools put in a list or an object. It is empty
/// if there is none.
pub(super) fn label_in(cell: &str, column: &str) -> Result<String, ErrorKind> {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || is_invisible(c));
    if is_failed_formula(cell) {
        return Err(ErrorKind::error_cell(column, cell));
    }
    let parse = |json: &str| serde_json::from_str(json).ok();
    let nested = cell.starts_with(['[', '{', '(']).then(|| {
        parse(cell).or_else(|| python_strings(cell)).or_else(|| parse(&cell.replace('\'', "\"")))
    });
    let Some(nested) = nested.flatten() else { return Ok(formula::unguard(cell).nfc().collect()) };
    let (mut labels, column) = (Vec::new(), quote(column.trim()));
    let cause = match (gather(&nested, &mut labels), &labels[..]) {
        (None, _) => format!(
            "the {column} column holds an object, {}, and not a label; give each row one plain label",
            quote(cell)
        ),
        (_, []) => return Ok(String::new()),
        (_, [label]) => return Ok(label.trim().nfc().collect()),
        _ => format!(
            "the row has several labels in the {column} column, and a text can have only one; \
             choose among these {}: {}",
            if labels.len() == 2 { "two labels" } else { "labels" },
            list(&labels)
        ),
    };
    Err(ErrorKind::Label(cause))
}

/// Adds the different labels in a value, unless it has an object of an unknown shape.
fn gather(value: &Value, labels: &mut Vec<String>) -> Option<()> {
    let label = match value {
        Value::Null => return Some(()),
        Value::String(label) => label.clone(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
        Value::Array(items) => return items.iter().try_for_each(|item| gather(item, labels)),
        Value::Object(_) if value["was_cancelled"] == true => return Some(()),
        Value::Object(members) => {
            // Label Studio's annotations hold results, whose values hold choices.
            let inner = ["result", "value", "choices"].iter().find_map(|key| members.get(*key));
            if let Some(inner) = inner.filter(|it| it.is_array() || it.is_object()) {
                return gather(inner, labels);
            }
            // spaCy gives every label a 1 or a 0.
            for (label, mark) in members {
                let number = mark.as_f64().filter(|number| [0.0, 1.0].contains(number));
                if mark.as_bool().or(number.map(|number| number == 1.0))? {
                    gather(&label.as_str().into(), labels)?;
                }
            }
            return Some(());
        }
    };
    // A few are enough to show that there are too many.
    if labels.len() <= 20 && !labels.contains(&label) {
        labels.push(label);
    }
    Some(())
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
