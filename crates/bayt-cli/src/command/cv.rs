//! `bayt cv`.

use std::path::PathBuf;

use anyhow::{Error, Result, anyhow};
use bayt_corpus::{Batch, Columns, Need, Reader};
use bayt_eval::{CrossValidator, Example};
use bayt_report::CvReport;

use crate::{
    input::{self, InputArgs},
    log, results,
    settings::{self, ModelArgs},
    verdicts::{By, Warnings},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bayt cv verses.csv --folds 10 --group poem
  bayt cv novels/ --folds 3 -o held-out.csv --html cv.html")]
pub struct Args {
    /// Labelled texts, or - for standard input
    data: PathBuf,
    /// The number of parts, each of which is held out in turn
    #[arg(long, default_value_t = CrossValidator::FOLDS)]
    folds: usize,
    /// The same seed deals the same folds
    #[arg(long, default_value_t = CrossValidator::SEED)]
    seed: u32,
    /// Like --group, and give one verdict for each group
    #[arg(long, value_name = "COL", conflicts_with = "group")]
    by: Option<String>,
    /// Write every held-out prediction, as id,label,probability,truth,fold
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Start that file with the mark that Excel needs in order to read UTF-8
    #[arg(long, requires = "output")]
    bom: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write a page with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let inputs = input::inputs([&args.data].into_iter().chain(&args.model.stop_words))?;
    let settings = args.model.settings(&args.input)?;
    let (table, page) =
        results::create(args.output.as_deref(), args.html.as_deref(), &inputs, args.bom)?;

    let (data, group) = (input::name(&args.data), args.by.clone().or(args.model.group.clone()));
    let batches = read(args, &group)?;
    let rows = || batches.iter().flat_map(|batch| (0..batch.len()).map(move |row| (batch, row)));
    let lines = Vec::from_iter(rows().map(|(batch, row)| batch.line(row)));
    let examples = Vec::from_iter(rows().map(|(batch, row)| Example {
        text: batch.text(row),
        label: batch.label(row),
        group: if group.is_some() { batch.extra(0, row) } else { "" },
        id: batch.id(row),
    }));

    let (preset, by_group) = (settings.preset, args.by.is_some());
    let validator =
        CrossValidator::new(settings).folds(args.folds).seed(args.seed).by_group(by_group);
    let bar = log::progress("Holding out each fold", Some(args.folds as u64));
    let by = By { file: &data, column: group.as_deref().unwrap_or_default() };
    let validation = validator
        .run_with_progress(&examples, || bar.inc(1))
        .map_err(|error| locate(error, &by, &examples, &lines))?;
    drop(bar);

    let mut warnings = Warnings::default();
    warnings.add(validation.doubts, |row| lines[row]);
    warnings.of_priors(&data, &args.by);
    if let Some(mut table) = table {
        table.header(&["id", "label", "probability", "truth", "fold"])?;
        table.write_each(&validation.verdicts, |row, verdict| {
            let example = examples[verdict.row];
            row.text(if by_group { example.group } else { example.id });
            row.text(verdict.label);
            row.number(verdict.probability);
            row.text(example.label);
            row.count(verdict.fold as u64 + 1);
        })?;
        table.commit()?;
    }
    let report = CvReport { data, preset, seed: args.seed, group, by: args.by.clone(), validation };
    page.write(|| report.html())?;
    results::print(&report, args.json, &[&args.output, &args.html])
}

fn read(args: &Args, group: &Option<String>) -> Result<Vec<Batch>> {
    let mut columns = Columns::training().with_extras(group);
    if args.output.is_some() {
        columns.id = Need::Optional;
    }
    let mut reader = Reader::open(&args.data, &args.input.options(), &columns)?;
    Ok(std::iter::from_fn(|| reader.next_batch().transpose()).collect::<Result<_, _>>()?)
}

/// Words an error in terms of the file and the flags.
fn locate(error: bayt_eval::Error, by: &By, examples: &[Example], lines: &[u64]) -> Error {
    use bayt_eval::Error::*;
    let (file, label) = (by.file, |row: usize| (examples[row].label, lines[row]));
    match error {
        Row { row, cause } => anyhow!("{file}:{}: {cause}", lines[row]),
        NoGroup { row } => by.no_group(lines[row]),
        MixedGroup { first_row, row } => {
            by.mixed(examples[row].group, "label", label(row), label(first_row))
        }
        Folds { .. } => anyhow!("{file}: --{error}"),
        Fold { fold, cause } => {
            settings::in_flags(cause).context(format!("{file}: without fold {}", fold + 1))
        }
        other => anyhow!("{file}: {other}"),
    }
}
