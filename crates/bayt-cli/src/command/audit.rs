//! `bayt audit`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bayt_corpus::{Audit, Columns, Need, Table};
use bayt_report::{AuditReport, Conflict, FileAudit, LabelCount, Overlap, Report};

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

const SHARED_EXAMPLES: usize = 3;

pub fn run(args: &Args) -> Result<()> {
    input::inputs([&args.data].into_iter().chain(&args.other))?;
    let columns = Columns::new(Need::Required, Need::Optional, Need::Unused);
    let read = |path: &Path, columns: &Columns| match args.other {
        Some(_) => Table::read(path, &args.input.options_for(path, columns), columns),
        None => Table::read(path, &args.input.options(), columns),
    };

    let spinner = log::progress("Auditing", None);
    let data = read(&args.data, &columns)?;
    let mut report = AuditReport { data: describe(&args.data, &data), other: None, overlap: None };
    if let Some(path) = &args.other {
        let other = read(path, &columns.of_second_file())?;
        report.other = Some(describe(path, &other));
        report.overlap = Some(overlap(&data, &other));
    }
    drop(spinner);
    Ok(report.print(args.json)?)
}

fn describe(path: &Path, table: &Table) -> FileAudit {
    let Audit { summary, repeats, conflicts } = table.audit();
    let labels = summary.labels.into_iter();
    let conflicts = conflicts.into_iter();
    FileAudit {
        file: input::name(path),
        rows: summary.rows as u64,
        labels: labels.map(|(label, rows)| LabelCount { label, rows: rows as u64 }).collect(),
        unlabelled_rows: summary.unlabelled as u64,
        empty_texts: summary.empty_texts as u64,
        repeated_rows: repeats as u64,
        conflicts: conflicts
            .map(|bayt_corpus::Conflict { text, labels, lines }| Conflict { text, labels, lines })
            .collect(),
    }
}

fn overlap(data: &Table, other: &Table) -> Overlap {
    let rows = other.texts().into_iter().zip(other.seen_in(data));
    let shared: Vec<_> = rows.filter_map(|(text, seen)| seen.then_some(text)).collect();
    let examples = shared.iter().take(SHARED_EXAMPLES).map(|&text| text.to_owned()).collect();
    Overlap { shared_rows: shared.len() as u64, examples }
}
