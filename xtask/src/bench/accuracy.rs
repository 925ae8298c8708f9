//! Accuracy and calibration on every corpus, beside the peers'.

use anyhow::Result;

use super::lab::{AUTO, BAYES, CLASSIC, Lab, STYLE, TUNED, Tool, read_json};
use crate::bayt::Evaluation;
use crate::table::{BLANK, Table, decimal, percent};

const SETS: [&str; 8] =
    ["verse-lines", "verse-poems", "spooky", "sms", "rt", "trec", "sentipers", "waimai"];

/// The peers, in the order in which `study.py` scores them.
const PEERS: [&str; 3] = ["Naive Bayes", "fastText", "SVM"];

/// The results of some presets and then of the peers, where they ran.
type Row = Vec<Option<Evaluation>>;

pub fn run(lab: &mut Lab) -> Result<()> {
    short_texts(lab)?;
    federalist(lab)
}

fn short_texts(lab: &mut Lab) -> Result<()> {
    const PRESETS: [Tool; 2] = [AUTO, CLASSIC];
    let (mut main, mut others) = (Vec::new(), Vec::new());
    for set in SETS {
        let respelled = set == "verse-lines";
        let files = if respelled { &["test", "test-respelled"][..] } else { &["test"] };
        let mut rows = study(lab, &PRESETS, set, files)?.into_iter();
        main.extend(rows.next().map(|row| (set, row)));
        others.extend(rows.next().map(|row| ("verse-lines, respelled", row)));
    }
    for (name, by) in [("poets67, by couplet", ""), ("poets67, by poem", "--by poem")] {
        let mut row = Row::new();
        for tool in [AUTO, CLASSIC, BAYES, TUNED] {
            row.push(lab.has(tool).then(|| lab.evaluate(tool, "poets67", "test", by)).transpose()?);
        }
        // An SVM on every n-gram of half a million rows would outlast the rest of the run.
        row.push(None);
        others.push((name, row));
    }

    let print = |title, figure: fn(&Evaluation) -> Option<f64>, show: fn(f64) -> String| {
        let cell = |value: Option<f64>| value.map_or(BLANK.into(), show);
        let at = |row: &Row, column: usize| row[column].as_ref().and_then(figure);
        let columns = 0..PRESETS.len() + PEERS.len();
        let mut table = header(&PRESETS);
        for (name, row) in &main {
            table.row(name, columns.clone().map(|column| cell(at(row, column))));
        }
        let sum = |column| main.iter().map(|(_, row)| at(row, column)).sum::<Option<f64>>();
        let mean = |column| sum(column).map(|sum| sum / main.len() as f64);
        table.row("**mean of those**", columns.clone().map(|column| cell(mean(column))));
        for (name, row) in &others {
            table.row(name, columns.clone().map(|column| cell(at(row, column))));
        }
        print!("\n### {title}\n\n{table}");
    };
    print("Accuracy", |result| Some(result.accuracy), percent);
    print("Calibration error", |result| result.calibration_error, |error| decimal(Some(error)));
    Ok(())
}

fn federalist(lab: &mut Lab) -> Result<()> {
    const PRESETS: [Tool; 3] = [AUTO, STYLE, CLASSIC];
    let mut rows = study(lab, &PRESETS, "federalist", &["disputed"])?;
    rows.extend(study(lab, &PRESETS, "federalist-withheld", &["disputed", "withheld"])?);
    let names = [
        "Disputed papers given to Madison",
        "The same, with ten of Hamilton's withheld",
        "Those ten given to Hamilton",
    ];
    let mut table = header(&PRESETS);
    let count = |result: Evaluation| format!("{} of {}", result.correct, result.rows);
    for (name, row) in names.iter().zip(rows) {
        table.row(name, row.into_iter().map(|result| result.map_or(BLANK.into(), count)));
    }
    println!("\n### The Federalist Papers\n\n{table}");
    println!("The peers keep their settings for short texts, which do not suit long ones.");
    Ok(())
}

fn header(presets: &[Tool]) -> Table {
    Table::new([""].into_iter().chain(presets.iter().map(|tool| tool.title)).chain(PEERS))
}

/// Trains the presets and the peers on a set, and gives a row for each of its test files.
fn study(lab: &mut Lab, presets: &[Tool], set: &str, files: &[&str]) -> Result<Vec<Row>> {
    lab.prepare(set)?;
    let peers = lab.python("peers", "study.py", &format!("{set} {}", files.join(" ")))?;
    let peers: Option<Vec<Row>> = peers.map(read_json).transpose()?;
    let mut peers = peers.unwrap_or_default().into_iter();
    let mut rows = Vec::new();
    for file in files {
        let ours = presets.iter().map(|&tool| lab.evaluate(tool, set, file, "").map(Some));
        let mut row = ours.collect::<Result<Row>>()?;
        row.extend(peers.next().unwrap_or_else(|| PEERS.map(|_| None).into()));
        rows.push(row);
    }
    Ok(rows)
}
