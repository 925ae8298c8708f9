//! Training and prediction times, beside the peers'.

use anyhow::Result;
use xshell::cmd;

use super::cost::{Cost, median, megabytes, seconds, times};
use super::lab::{
    AUTO, BAYES, CLASSIC, FASTTEXT, Lab, SVM, THREADS, TUNED, Tool, VOWPAL, read_json,
};
use crate::table::{BLANK, Table, percent};

pub fn large_jobs(lab: &mut Lab) -> Result<()> {
    const SET: &str = "poets67";
    println!("\n### Speed on poets67\n");
    let mut table = Table::new([
        "",
        "Train",
        "Predict",
        "One line, cold",
        "Memory, training",
        "Memory, predicting",
        "Model",
        "Accuracy",
    ]);
    for tool in [CLASSIC, AUTO, BAYES, VOWPAL, FASTTEXT, TUNED] {
        if lab.has(tool) {
            let job = LargeJob::run(lab, tool, SET)?;
            let times = [job.train, job.predict, job.cold].map(|cost| seconds(cost.seconds));
            let sizes = [job.train.peak_bytes, job.predict.peak_bytes, job.model].map(megabytes);
            let accuracy = percent(lab.evaluate(tool, SET, "test", "")?.accuracy);
            table.row(tool.title, times.into_iter().chain(sizes).chain([accuracy]));
        }
    }
    print!("{table}");
    if !lab.has(BAYES) {
        return Ok(());
    }

    let mut table = Table::new(["", "Against", "bayt's lead"]);
    let races: [(Tool, &str, Tool, Figure); 7] = [
        (CLASSIC, "train", BAYES, |job| job.train.seconds),
        (CLASSIC, "predict", BAYES, |job| job.predict.seconds),
        (AUTO, "train", TUNED, |job| job.train.seconds),
        (AUTO, "predict", TUNED, |job| job.predict.seconds),
        (AUTO, "one line, cold", TUNED, |job| job.cold.seconds),
        (AUTO, "memory, training", TUNED, |job| job.train.peak_bytes),
        (AUTO, "model file", TUNED, |job| job.model),
    ];
    for (tool, name, peer, figure) in races {
        let ours = figure(&LargeJob::run(lab, tool, SET)?);
        let theirs = figure(&LargeJob::run(lab, peer, SET)?);
        let cells = [peer.title.into(), times(theirs, ours)];
        table.row(&format!("`{}` {name}", tool.name), cells);
    }
    print!("\n{table}");
    Ok(())
}

pub fn small_jobs(lab: &mut Lab) -> Result<()> {
    const SET: &str = "verse-lines";
    println!("\n### Small jobs: training on verse-lines\n");
    let mut table = Table::new(RACE);
    for (tool, peer) in [(CLASSIC, BAYES), (AUTO, SVM)] {
        let ours = lab.train(tool, SET, THREADS)?.seconds;
        let theirs = lab.has(peer).then(|| lab.train(peer, SET, THREADS)).transpose()?;
        let name = format!("`{}` against {}", tool.name, peer.title);
        table.row(&name, race(ours, theirs.map(|cost| cost.seconds)));
    }
    print!("{table}");
    Ok(())
}

pub fn library(lab: &Lab) -> Result<()> {
    println!("\n### The library: seven words, two labels\n");
    let sh = lab.project.shell()?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..lab.runs {
        ours.push(read_json(
            cmd!(sh, "cargo run -q --release -p bayt-core --example latency").into(),
        )?);
        theirs.extend(lab.python("peers", "latency.py", "")?.map(read_json::<f64>).transpose()?);
    }
    let time = |nanoseconds| median(nanoseconds) / 1e9;
    let theirs = (!theirs.is_empty()).then(|| time(theirs));
    let mut table = Table::new(RACE);
    table.row("`classic` against Python dictionaries", race(time(ours), theirs));
    print!("{table}");
    Ok(())
}

/// The header of a table whose rows come from [`race`].
const RACE: [&str; 4] = ["", "bayt", "Peer", "bayt's lead"];

fn race(ours: f64, theirs: Option<f64>) -> [String; 3] {
    let Some(theirs) = theirs else {
        return [seconds(ours), BLANK.into(), BLANK.into()];
    };
    [seconds(ours), seconds(theirs), times(theirs, ours)]
}

type Figure = fn(&LargeJob) -> f64;

struct LargeJob {
    train: Cost,
    predict: Cost,
    cold: Cost,
    model: f64,
}

impl LargeJob {
    fn run(lab: &mut Lab, tool: Tool, set: &str) -> Result<Self> {
        Ok(Self {
            train: lab.train(tool, set, THREADS)?,
            predict: lab.predict(tool, set, "train", THREADS)?,
            cold: lab.predict(tool, set, "one-line", THREADS)?,
            model: lab.model_bytes(tool, set)?,
        })
    }
}
