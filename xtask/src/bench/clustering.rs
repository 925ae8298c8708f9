//! How well and how fast texts are clustered with no labels.

use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use super::cost::{Cost, megabytes, seconds, times};
use super::lab::{Lab, THREADS, read_json};
use crate::table::{BLANK, Table, percent};

/// Each tool's title, and its `--distance` if it is bayt.
const TOOLS: [(&str, Option<&str>); 3] = [
    ("scikit-learn and SciPy", None),
    ("bayt `cosine-delta`", Some("cosine-delta")),
    ("bayt, default", Some("bayt")),
];

#[derive(Deserialize)]
struct Found {
    agreement: Agreement,
}

#[derive(Deserialize)]
struct Agreement {
    nearest_same_label: f64,
    adjusted_rand_index_at_labels: f64,
}

pub fn clustering(lab: &Lab) -> Result<()> {
    let tools = Vec::from_iter(TOOLS.into_iter().filter(|tool| lab.peers || tool.1.is_some()));
    let mut table = Table::new([""].into_iter().chain(tools.iter().map(|tool| tool.0)));
    for corpus in ["novels", "plays"] {
        lab.prepare(&format!("{corpus}-together"))?;
        for (file, length) in [("whole", ""), ("middle", ", 2,000 words")] {
            let cell = |&(_, distance): &_| {
                let Found { agreement } = read_json(command(lab, distance, corpus, file)?)?;
                let nearest = percent(agreement.nearest_same_label);
                Ok(format!("{nearest}, {:.2}", agreement.adjusted_rand_index_at_labels))
            };
            table.row(
                &format!("{corpus}{length}"),
                tools.iter().map(cell).collect::<Result<Vec<_>>>()?,
            );
        }
    }
    print!("\n### Clustering: nearest by the same author, and adjusted Rand index\n\n{table}");

    let (mut table, mut peer) = (Table::new(["", "Time", "As fast", "Memory"]), None);
    for (title, distance) in tools {
        let cost = Cost::measure(&mut command(lab, distance, "novels", "whole")?, lab.runs)?;
        peer = peer.or(distance.is_none().then_some(cost.seconds));
        let against = peer.map_or(BLANK.to_owned(), |peer| times(peer, cost.seconds));
        table.row(title, [seconds(cost.seconds), against, megabytes(cost.peak_bytes)]);
    }
    print!("\n### Clustering the novels\n\n{table}");
    Ok(())
}

fn command(lab: &Lab, distance: Option<&str>, corpus: &str, file: &str) -> Result<Command> {
    let data = format!("{corpus}-together/{file}.csv");
    let Some(distance) = distance else {
        return lab.python("peers", "cluster.py", &format!("{data} clusters.csv"));
    };
    Ok(lab.bayt(&format!("cluster {data} --distance {distance} -o clusters.csv --json"), THREADS))
}
