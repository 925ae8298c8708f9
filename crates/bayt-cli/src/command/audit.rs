//! `bayt audit`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bayt_corpus::{Columns, Need, Table};
use bayt_report::{AuditReport, Report};

use crate::{
    input::{self, InputArgs},
    log,
};

#[derive(clap::Args)]
#[command(after_help = "Example:
  bayt audit train.csv test.csv")]
pub struct Args {
    /// Texts, with or without labels, or - for standard input
    data: PathBuf,
    /// A second file, whose texts are looked for in the first
    other: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args) -> Result<()> {
    input::inputs([&args.data].into_iter().chain(&args.other))?;
    let columns = Columns::new(Need::Required, Need::Optional, Need::Unused);
    let read = |path: &Path, columns: &Columns| match args.other {
        Some(_) => Table::read(path, &args.input.options_for(path, columns), columns),
        None => Table::read(path, &args.input.options(), columns),
    };

    let spinner = log::progress("Auditing", None);
    let data = read(&args.data, &columns)?;
    let other =
        args.other.as_ref().map(|path| read(path, &columns.of_second_file())).transpose()?;
    let report = AuditReport {
        data: data.audit(),
        other: other.as_ref().map(Table::audit),
        overlap: other.as_ref().map(|other| other.overlap(&data)),
        shared_passages: Table::shared_passages(&Vec::from_iter([&data].into_iter().chain(&other))),
    };
    drop(spinner);
    Ok(report.print(args.json)?)
}
