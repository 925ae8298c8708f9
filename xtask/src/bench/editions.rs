//! Attribution where one author's works share an edition with the questioned texts.

use anyhow::{Context, Result};
use serde::Deserialize;

use super::lab::{AUTO, Lab};
use crate::table::{BLANK, Table, decimal, percent};

/// A name, and the set that `editions.py` or `prepare.py` lays out.
const CASES: [(&str, &str); 10] = [
    ("novels: one edition", "editions-novels-none"),
    ("novels: line numbers", "editions-novels-numbers"),
    ("novels: tags", "editions-novels-tags"),
    ("novels: UTF-8 read as Latin-1", "editions-novels-encoding"),
    ("novels: old spelling", "editions-novels-spelling"),
    ("plays: one edition", "editions-plays-none"),
    ("plays: lost accents", "editions-plays-accents"),
    ("plays: f for long s", "editions-plays-s"),
    ("plays: u for v, i for j", "editions-plays-uv"),
    ("henry8, as published", "henry8"),
];

pub fn editions(lab: &mut Lab) -> Result<()> {
    let mut table = Table::new(["", "Accuracy", "Calibration error", "Named"]);
    for (name, set) in CASES {
        let scores = lab.evaluate(AUTO, set, "test", "")?.context("bayt always takes part")?;
        let model: Inspection = serde_json::from_slice(&lab.ask(AUTO, set, "inspect", "--json")?)?;
        let named = Vec::from_iter(model.editions.into_iter().flat_map(|own| own.labels));
        let named = if named.is_empty() { BLANK.to_owned() } else { named.join(", ") };
        table.row(name, [percent(scores.accuracy), decimal(scores.calibration_error), named]);
    }
    print!("\n### One author in another edition\n\n{table}");
    Ok(())
}

#[derive(Deserialize)]
struct Inspection {
    editions: Vec<Edition>,
}

#[derive(Deserialize)]
struct Edition {
    labels: Vec<String>,
}
