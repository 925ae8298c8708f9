//! Accuracy and calibration on every corpus, beside the peers'.

use anyhow::Result;

use super::lab::{AUTO, BAYES, CLASSIC, DELTA, Lab, PASSAGES, STYLE, TUNED, Tool, output};
use crate::bayt::Evaluation;
use crate::table::{BLANK, Table, decimal, percent};

const SETS: [&str; 8] =
    ["verse-lines", "verse-poems", "spooky", "sms", "rt", "trec", "sentipers", "waimai"];

/// Sets with many labels or long texts, which stay out of the mean.
const WIDE_SETS: [&str; 5] = ["c50", "banking77", "clinc150", "ohsumed", "bbc"];

const PRESETS: [Tool; 2] = [AUTO, CLASSIC];

/// The peers, in the order in which `study.py` scores them.
const PEERS: [&str; 3] = ["Naive Bayes", "fastText", "SVM"];

/// The results of some presets and then of the peers, where they ran.
type Row = Vec<Option<Evaluation>>;

pub fn short_texts(lab: &mut Lab) -> Result<()> {
    let (mut main, mut others) = (Vec::new(), Vec::new());
    for set in SETS {
        let respelled = set == "verse-lines";
        let files = if respelled { &["test", "test-respelled"][..] } else { &["test"] };
        let mut rows = study(lab, set, files)?.into_iter();
        main.extend(rows.next().map(|row| (set, row)));
        others.extend(rows.next().map(|row| ("verse-lines, respelled", row)));
    }
    for (name, by) in [("poets67, by couplet", ""), ("poets67, by poem", "--by poem")] {
        let mut row = evaluate(lab, &[AUTO, CLASSIC, BAYES, TUNED], "poets67", "test", by)?;
        // An SVM on every n-gram of half a million rows would outlast the rest of the run.
        row.push(None);
        others.push((name, row));
    }
    for set in WIDE_SETS {
        others.extend(study(lab, set, &["test"])?.pop().map(|row| (set, row)));
    }

    let print = |title, figure: fn(&Evaluation) -> Option<f64>, show: fn(f64) -> String| {
        let cell = |value: Option<f64>| value.map_or(BLANK.into(), show);
        let at = |row: &Row, column: usize| row[column].as_ref().and_then(figure);
        let columns = 0..PRESETS.len() + PEERS.len();
        let mut table = Table::new(titles(&PRESETS).chain(PEERS));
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

pub fn long_texts(lab: &mut Lab) -> Result<()> {
    novels(lab)?;
    federalist(lab)
}

fn novels(lab: &mut Lab) -> Result<()> {
    const TOOLS: [Tool; 4] = [AUTO, STYLE, DELTA, PASSAGES];
    const LENGTHS: [(&str, &str); 4] = [
        ("whole novels", "test"),
        ("2,000 words", "test-2000"),
        ("500 words", "test-500"),
        ("100 words", "test-100"),
    ];
    // The peers take each row for a work, so only `auto` is given the novels in rows.
    let trainings = [
        ("Two novels an author", "novels", &TOOLS[..], &LENGTHS[..]),
        ("One novel an author", "novels-first", &TOOLS[..], &LENGTHS[..2]),
        ("Two, in 300-word rows", "novels-rows", &TOOLS[..1], &LENGTHS[1..2]),
    ];
    let mut table = Table::new(titles(&TOOLS).chain(["Calibration error of `auto`"]));
    for (training, set, tools, lengths) in trainings {
        for (length, file) in lengths {
            let mut row = evaluate(lab, tools, set, file, "")?;
            row.resize_with(TOOLS.len(), || None);
            let error = decimal(row[0].as_ref().and_then(|auto| auto.calibration_error));
            let shares = cells(row, |result| percent(result.accuracy));
            table.row(&format!("{training}: {length}"), shares.chain([error]));
        }
    }
    print!("\n### Accuracy on novels\n\n{table}");
    Ok(())
}

fn federalist(lab: &mut Lab) -> Result<()> {
    const TOOLS: [Tool; 5] = [AUTO, STYLE, CLASSIC, DELTA, PASSAGES];
    let mut table = Table::new(titles(&TOOLS));
    for (name, set, file) in [
        ("Disputed papers given to Madison", "federalist", "disputed"),
        ("The same, with ten of Hamilton's withheld", "federalist-withheld", "disputed"),
        ("Those ten given to Hamilton", "federalist-withheld", "withheld"),
    ] {
        let row = evaluate(lab, &TOOLS, set, file, "")?;
        table.row(name, cells(row, |result| format!("{} of {}", result.correct, result.rows)));
    }
    print!("\n### The Federalist Papers\n\n{table}");
    Ok(())
}

fn titles(tools: &[Tool]) -> impl Iterator<Item = &'static str> {
    [""].into_iter().chain(tools.iter().map(|tool| tool.title))
}

fn cells(row: Row, show: fn(Evaluation) -> String) -> impl Iterator<Item = String> {
    row.into_iter().map(move |result| result.map_or(BLANK.into(), show))
}

fn evaluate(lab: &mut Lab, tools: &[Tool], set: &str, file: &str, by: &str) -> Result<Row> {
    tools.iter().map(|&tool| lab.evaluate(tool, set, file, by)).collect()
}

/// Trains the presets and the peers on a set, and gives a row for each of its test files.
fn study(lab: &mut Lab, set: &str, files: &[&str]) -> Result<Vec<Row>> {
    lab.prepare(set)?;
    let words = format!("{set} {}", files.join(" "));
    let peers: Option<Vec<Row>> =
        lab.remember(&words, |lab| output(lab.python("peers", "study.py", &words)?))?;
    let mut peers = peers.unwrap_or_default().into_iter();
    let mut rows = Vec::new();
    for file in files {
        let mut row = evaluate(lab, &PRESETS, set, file, "")?;
        row.extend(peers.next().unwrap_or_else(|| PEERS.map(|_| None).into()));
        rows.push(row);
    }
    Ok(rows)
}
