//! Training and prediction times, beside the peers'.

use anyhow::Result;
use xshell::cmd;

use super::cost::{Cost, median, megabytes, seconds, times};
use super::lab::{
    AUTO, BAYES, CLASSIC, FASTTEXT, Lab, PASSAGES, SVM, THREADS, TUNED, Tool, VOWPAL, read_json,
};
use crate::table::{BLANK, Table, percent};
use crate::wheel;

const LARGE: &str = "poets67";

pub fn headline(lab: &mut Lab) -> Result<()> {
    println!("\n### bayt's lead on poets67\n");
    let races: [(Tool, &str, Tool, Figure, Unit); 7] = [
        (CLASSIC, "train", BAYES, |job| job.train.seconds, seconds),
        (CLASSIC, "predict", BAYES, |job| job.predict.seconds, seconds),
        (AUTO, "train", TUNED, |job| job.train.seconds, seconds),
        (AUTO, "predict", TUNED, |job| job.predict.seconds, seconds),
        (AUTO, "one line, cold", TUNED, |job| job.cold.seconds, seconds),
        (AUTO, "memory, training", TUNED, |job| job.train.peak_bytes, megabytes),
        (AUTO, "model file", TUNED, |job| job.model, megabytes),
    ];
    let mut table = Table::new(RACE);
    for (tool, name, peer, figure, unit) in races {
        let (ours, theirs) = lab.race([tool, peer], LargeJob::run)?;
        let name = format!("`{}` {name}, against {}", tool.name, peer.title);
        table.row(&name, race(figure(&ours), theirs.as_ref().map(figure), unit));
    }
    print!("{table}");
    Ok(())
}

pub fn large_jobs(lab: &mut Lab) -> Result<()> {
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
            let job = LargeJob::run(lab, tool)?;
            let times = [job.train, job.predict, job.cold].map(|cost| seconds(cost.seconds));
            let sizes = [job.train.peak_bytes, job.predict.peak_bytes, job.model].map(megabytes);
            let accuracy = lab.evaluate(tool, LARGE, "test", "")?.map(|got| percent(got.accuracy));
            table.row(tool.title, times.into_iter().chain(sizes).chain(accuracy));
        }
    }
    print!("{table}");
    Ok(())
}

pub fn attribution(lab: &mut Lab) -> Result<()> {
    println!("\n### Speed on novels: training, then attributing the 2,000-word passages\n");
    let (ours, theirs) = lab.race([AUTO, PASSAGES], |lab, tool| {
        let train = lab.train(tool, "novels", THREADS)?.seconds;
        let predict = lab.predict(tool, "novels", "test-2000", THREADS)?.seconds;
        Ok([train, predict, train + predict])
    })?;
    let mut table = Table::new(["", AUTO.title, PASSAGES.title, LEAD]);
    for (step, name) in ["Train", "Attribute", "Both"].into_iter().enumerate() {
        table.row(name, race(ours[step], theirs.map(|times| times[step]), seconds));
    }
    print!("{table}");
    Ok(())
}

pub fn small_jobs(lab: &mut Lab) -> Result<()> {
    println!("\n### Small jobs: training\n");
    let mut table = Table::new(RACE);
    for (set, tool, peer) in
        [("verse-lines", CLASSIC, BAYES), ("verse-lines", AUTO, SVM), ("clinc150", AUTO, SVM)]
    {
        let (ours, theirs) =
            lab.race([tool, peer], |lab, tool| Ok(lab.train(tool, set, THREADS)?.seconds))?;
        let name = format!("{set}: `{}` against {}", tool.name, peer.title);
        table.row(&name, race(ours, theirs, seconds));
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
        if lab.peers {
            theirs.push(read_json(lab.python("peers", "latency.py", "")?)?);
        }
    }
    let time = |nanoseconds| median(nanoseconds) / 1e9;
    let theirs = (!theirs.is_empty()).then(|| time(theirs));
    let mut table = Table::new(RACE);
    table.row("`classic` against Python dictionaries", race(time(ours), theirs, seconds));
    print!("{table}");
    Ok(())
}

pub fn python(lab: &Lab) -> Result<()> {
    const STEPS: [&str; 5] = [
        "`fit` on a pandas column",
        "`predict` on a pandas column",
        "`fit` on a new list of `str`",
        "`predict` on a new list of `str`",
        "`predict` on one line",
    ];
    println!("\n### Python: in one process, on poets67\n");
    lab.prepare(LARGE)?;
    wheel::install(lab.project)?;
    let run = |tool: Tool| {
        let words = format!("{} {LARGE}/train.csv", tool.name);
        read_json::<[f64; STEPS.len()]>(lab.python(wheel::VENV, "in_process.py", &words)?)
    };
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..lab.runs {
        ours.push(run(CLASSIC)?);
        theirs.extend(lab.peers.then(|| run(BAYES)).transpose()?);
    }
    let mut table = Table::new(["", CLASSIC.title, BAYES.title, LEAD]);
    for (step, name) in STEPS.into_iter().enumerate() {
        let time = |runs: &[[f64; STEPS.len()]]| median(runs.iter().map(|run| run[step]).collect());
        table.row(name, race(time(&ours), lab.peers.then(|| time(&theirs)), seconds));
    }
    print!("{table}");
    Ok(())
}

const LEAD: &str = "bayt's lead";

/// The header of a table whose rows come from [`race`].
const RACE: [&str; 4] = ["", "bayt", "Peer", LEAD];

type Unit = fn(f64) -> String;

fn race(ours: f64, theirs: Option<f64>, unit: Unit) -> [String; 3] {
    let Some(theirs) = theirs else {
        return [unit(ours), BLANK.into(), BLANK.into()];
    };
    [unit(ours), unit(theirs), times(theirs, ours)]
}

type Figure = fn(&LargeJob) -> f64;

struct LargeJob {
    train: Cost,
    predict: Cost,
    cold: Cost,
    model: f64,
}

impl LargeJob {
    fn run(lab: &mut Lab, tool: Tool) -> Result<Self> {
        Ok(Self {
            train: lab.train(tool, LARGE, THREADS)?,
            predict: lab.predict(tool, LARGE, "train", THREADS)?,
            cold: lab.predict(tool, LARGE, "one-line", THREADS)?,
            model: lab.model_bytes(tool, LARGE)?,
        })
    }
}
