//! Learns poets from a CSV file with `text` and `label` columns, then says who wrote a line and why.
//!
//! ```text
//! cargo run -p bayt-core --example poet -- data/sample/train_test.csv "درخت دوستی بنشان"
//! ```

use std::error::Error;

use bayt_core::{Model, Settings, Trainer};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [path, line] = arguments.as_slice() else {
        return Err("usage: poet VERSES.csv LINE".into());
    };
    let model = train(path).map_err(|error| format!("{path}: {error}"))?;

    let why = model.explain(line);
    let verdict = &why.prediction;
    println!("{} ({:.0}%)", verdict.label().escape_debug(), 100.0 * verdict.probability());
    if verdict.is_prior() {
        println!("Nothing in the line is known, so that is only the poet's share of the rows.");
        return Ok(());
    }
    let ranking = verdict.ranking(2);
    println!("Each word's log odds against {}:", verdict.top(2)[1].0.escape_debug());
    for word in &why.words {
        let lead = word.contributions[ranking[0]] - word.contributions[ranking[1]];
        println!("{lead:+7.2}  {}", word.text);
    }
    Ok(())
}

/// Reads one row a line, to need no other crate. For any other file, use `csv` or `bayt-corpus`.
fn train(path: &str) -> Result<Model, Box<dyn Error>> {
    let file = std::fs::read_to_string(path)?;
    let lines = (1..).zip(file.trim_start_matches('\u{feff}').lines());
    let mut lines = lines.filter(|(_, line)| !line.trim().is_empty());
    let header = cells(lines.next().ok_or("the file is empty")?.1);
    let column = |name| {
        let place = header.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        place.ok_or(format!("there is no {name} column"))
    };
    let (text, label) = (column("text")?, column("label")?);

    let mut trainer = Trainer::new(Settings::auto())?;
    for (number, line) in lines {
        let row = cells(line);
        if row.len() != header.len() || line.matches('"').count() % 2 == 1 {
            return Err(format!("line {number} is not one whole row").into());
        }
        trainer.add(&row[text], &row[label]).map_err(|error| format!("line {number}: {error}"))?;
    }
    Ok(trainer.finish()?)
}

/// Cuts a line at the commas that are outside quotes.
fn cells(line: &str) -> Vec<String> {
    let mut quoted = false;
    let cells = line.split(|c| {
        quoted ^= c == '"';
        c == ',' && !quoted
    });
    let unquote =
        |cell: &str| Some(cell.strip_prefix('"')?.strip_suffix('"')?.replace("\"\"", "\""));
    cells.map(str::trim).map(|cell| unquote(cell).unwrap_or_else(|| cell.to_owned())).collect()
}
