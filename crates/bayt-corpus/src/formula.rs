//! Keeps a spreadsheet from running a cell as a formula.

/// What a spreadsheet takes to mean "this cell is text".
pub(crate) const GUARD: char = '\'';

/// Whether a spreadsheet would run the cell. Numbers and bare signs are harmless.
pub(crate) fn is_formula(cell: &str) -> bool {
    let cell = cell.trim_start();
    let is_number = || cell.ends_with(|c: char| c.is_ascii_digit()) && cell.parse::<f64>().is_ok();
    let is_signs = || cell.len() == 1 || cell.bytes().all(|byte| b"+-".contains(&byte));
    cell.starts_with(['=', '+', '-', '@']) && !is_signs() && !is_number()
}

/// The value that a guarded cell was written from.
pub(crate) fn unguard(cell: &str) -> &str {
    cell.strip_prefix(GUARD).filter(|rest| is_formula(rest)).unwrap_or(cell)
}
