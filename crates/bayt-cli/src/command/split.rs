//! `bayt split`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use bayt_corpus::{Columns, Need, Output, SplitOptions, Table};
use bayt_report::counted;

use crate::{
    input::InputArgs,
    log,
    overwrite::{self, Kind},
};

#[derive(clap::Args)]
#[command(after_help = "Example:
  bayt split verses.csv --train train.csv --test test.csv --group poem")]
pub struct Args {
    /// The rows to share out
    data: PathBuf,
    /// Where to write the training rows
    #[arg(long, value_name = "FILE")]
    train: PathBuf,
    /// Where to write the test rows
    #[arg(long, value_name = "FILE")]
    test: PathBuf,
    /// The share of rows for training
    #[arg(long, default_value_t = SplitOptions::default().fraction, allow_negative_numbers = true)]
    fraction: f64,
    /// The same seed gives the same split
    #[arg(long, default_value_t = SplitOptions::default().seed)]
    seed: u32,
    /// Keep rows that share this column's value, such as a poem, on one side
    #[arg(long, value_name = "COL")]
    group: Option<String>,
    /// Take the fraction from each label separately
    #[arg(long)]
    stratify: bool,
    /// Start the files with the mark that Excel needs in order to read UTF-8
    #[arg(long)]
    bom: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let &Args { fraction, seed, stratify, .. } = args;
    let label = if stratify { Need::Required } else { Need::Optional };
    let columns = Columns::new(Need::Required, label, Need::Unused).with_extras(&args.group);

    let spinner = log::progress("Splitting", None);
    let table = Table::read(&args.data, &args.input.options(), &columns)?;
    for side in [&args.train, &args.test] {
        Output::spare(side, &args.input.inputs([&args.data])?)?;
        overwrite::check(side, Kind::Side(&table))?;
    }
    let split =
        table.split(&SplitOptions { fraction, seed, group: args.group.clone(), stratify })?;
    // Even a closed pipe is a failure here, because it leaves the other file unwritten.
    table
        .write_split(&split, &args.train, &args.test, args.bom)
        .map_err(|error| anyhow!("{error}"))?;
    drop(spinner);

    let [train, test] = [&split.train, &split.test].map(|rows| counted(rows.len() as u64, "row"));
    tracing::info!(
        "Wrote {train} to {} and {test} to {}.",
        args.train.display(),
        args.test.display()
    );
    match split.leaked as u64 {
        0 => tracing::info!("No test row's text is also in training."),
        leaked => tracing::warn!(
            "the text of {} is also in training; `bayt evaluate --unseen` leaves such rows out",
            counted(leaked, "test row")
        ),
    }
    Ok(())
}
