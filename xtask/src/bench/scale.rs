//! How cost changes with the command, with more threads and with more rows.

use anyhow::Result;

use super::cost::{Cost, megabytes, seconds, times};
use super::lab::{AUTO, CLASSIC, Lab, THREADS, model};
use crate::table::Table;

pub fn commands(lab: &mut Lab) -> Result<()> {
    const COMMANDS: [&str; 9] = [
        "predict MODEL DATA",
        "predict MODEL DATA --proba",
        "predict MODEL DATA --typicality",
        "predict MODEL DATA --by poem",
        "evaluate MODEL DATA",
        "scan MODEL DATA",
        "inspect MODEL",
        "audit DATA",
        "split DATA --train a.csv --test b.csv --force",
    ];
    println!("\n### Each command on poets67, with the `auto` model\n");
    lab.ask(AUTO, "poets67", "inspect", "")?;
    let (mut table, mut predict) = (Table::new(["", "Time", "Against `predict`", "Memory"]), None);
    for command in COMMANDS {
        let words = command.replace("MODEL", &model(AUTO, "poets67"));
        let words = words.replace("DATA", "poets67/train.csv");
        let cost = Cost::measure(&mut lab.bayt(&words, THREADS), lab.runs)?;
        let against = times(cost.seconds, *predict.get_or_insert(cost.seconds));
        let cells = [seconds(cost.seconds), against, megabytes(cost.peak_bytes)];
        table.row(&format!("`{command}`"), cells);
    }
    print!("{table}");
    Ok(())
}

pub fn threads(lab: &mut Lab) -> Result<()> {
    println!("\n### Threads, on poets67\n");
    lab.forget_costs();
    let mut table = Table::new(["", "One thread", "Two threads", "Gain"]);
    let (one, two) =
        lab.in_turns(|lab| Ok((jobs(lab, "poets67", 1)?, jobs(lab, "poets67", 2)?)))?;
    for ((job, one), (_, two)) in one.iter().zip(two) {
        let (one, two) = (one.seconds, two.seconds);
        table.row(job, [seconds(one), seconds(two), times(one, two)]);
    }
    print!("{table}");
    Ok(())
}

pub fn growth(lab: &mut Lab) -> Result<()> {
    println!("\n### Growth, from poets67 to ten times its rows, with new text\n");
    let mut table = Table::new(["", "Time", "At ten times", "Growth", "Memory", "At ten times"]);
    let small = jobs(lab, "poets67", THREADS)?;
    for ((job, small), (_, large)) in small.iter().zip(jobs(lab, "poets67-tenfold", THREADS)?) {
        let time = [small.seconds, large.seconds].map(seconds);
        let memory = [small.peak_bytes, large.peak_bytes].map(megabytes);
        table.row(job, time.into_iter().chain([times(large.seconds, small.seconds)]).chain(memory));
    }
    print!("{table}");
    Ok(())
}

pub fn compare(lab: &Lab) -> Result<()> {
    const FILES: &str = "shuffled/a.csv shuffled/b.csv";
    println!("\n### Comparing two shuffled files of five million rows\n");
    lab.prepare("shuffled")?;
    let ours = Cost::measure(&mut lab.bayt(&format!("compare {FILES}"), THREADS), lab.runs)?;
    let mut table = Table::new(["", "Time", "Against bayt", "Memory"]);
    let mut row = |name, cost: Cost| {
        let time = cost.seconds;
        table.row(name, [seconds(time), times(time, ours.seconds), megabytes(cost.peak_bytes)]);
    };
    row("bayt `compare`", ours);
    if lab.peers {
        let mut pandas = lab.python("pandas", "crosstab.py", FILES)?;
        row("pandas: read, merge, crosstab", Cost::measure(&mut pandas, lab.runs)?);
    }
    print!("{table}");
    Ok(())
}

/// The costs of training both presets on a set, and of predicting the same rows.
fn jobs(lab: &mut Lab, set: &str, threads: u8) -> Result<Vec<(String, Cost)>> {
    let mut jobs = Vec::new();
    for tool in [CLASSIC, AUTO] {
        jobs.push((format!("`{}` train", tool.name), lab.train(tool, set, threads)?));
        jobs.push((format!("`{}` predict", tool.name), lab.predict(tool, set, "train", threads)?));
    }
    Ok(jobs)
}
