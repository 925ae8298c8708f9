//! `bayt compare`.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use bayt_corpus::{Columns, Joined, Output};
use bayt_metrics::{Answers, Comparer};
use bayt_report::{CompareReport, Difference};

use crate::{
    input::{self, InputArgs},
    is_closed_pipe, log,
    results::{self, Rows},
};

#[derive(clap::Args)]
#[command(after_help = "Exits with 0 if the files agree, 1 if they differ and 2 on an error.

Example:
  bayt compare mine.csv theirs.csv --truth answers.csv -o differences.csv")]
pub struct Args {
    /// A file of id,label rows
    a: PathBuf,
    /// Another, in any order
    b: PathBuf,
    /// The true labels, to tell which file is better
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    /// Write every row that differs
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Start that file with the mark that Excel needs in order to read UTF-8
    #[arg(long, requires = "output")]
    bom: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write the result as a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

const SHOWN_ROWS: usize = 10;

pub fn run(args: &Args) -> Result<ExitCode> {
    let inputs = args.input.inputs([&args.a, &args.b].into_iter().chain(&args.truth))?;
    args.output.iter().chain(&args.html).try_for_each(|path| Output::spare(path, &inputs))?;

    let open = |path: &PathBuf| args.input.open(path, &Columns::comparison());
    let truth = args.truth.as_ref().map(|path| args.input.open(path, &Columns::truth()));
    let mut joined = Joined::new(open(&args.a)?, open(&args.b)?, truth.transpose()?)?;
    let copied = [("truth", joined.truth.is_some()), ("text", joined.has_text())];
    let copied = copied.into_iter().filter_map(|(name, is_there)| is_there.then_some(name));
    let header = Vec::from_iter(["id", "a", "b"].into_iter().chain(copied));
    let (table, page) =
        results::create(args.output.as_deref(), &header, args.html.as_deref(), &inputs, args.bom)?;

    let spinner = log::progress("Comparing", None);
    let mut comparer = Comparer::new(&joined.labels)?;
    (0..joined.len()).try_for_each(|row| comparer.add_coded(answers(&joined, row)))?;
    let report = CompareReport {
        file_a: input::name(&args.a),
        file_b: input::name(&args.b),
        file_truth: args.truth.as_deref().map(input::name),
        comparison: comparer.finish(),
        ids: std::mem::take(&mut joined.mismatches),
        differences: differing(&joined)
            .take(SHOWN_ROWS)
            .map(|row| difference(&joined, row))
            .collect(),
    };
    drop(spinner);

    // The status says whether the files differ, even if nobody reads to the end.
    let finish =
        |written: Result<()>| written.or_else(|e| if is_closed_pipe(&e) { Ok(()) } else { Err(e) });
    finish(table.map_or(Ok(()), |table| write_differences(&joined, table)))?;
    finish(page.write(|| report.html()))?;
    finish(results::print(&report, args.json, &[&args.output, &args.html]))?;
    Ok(if report.same() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn answers(joined: &Joined, row: usize) -> Answers<u32> {
    let truth = joined.truth.as_ref().and_then(|truth| truth[row]);
    Answers { a: joined.first[row], b: joined.second[row], truth }
}

fn differing(joined: &Joined) -> impl Iterator<Item = usize> {
    (0..joined.len()).filter(|&row| joined.first[row] != joined.second[row])
}

fn difference(joined: &Joined, row: usize) -> Difference {
    let Answers { a, b, truth } = answers(joined, row);
    let [a, b, truth] = [a, b, truth].map(|code| Some(joined.labels[code? as usize].clone()));
    let text = joined.has_text().then(|| joined.text(row).to_owned());
    Difference { id: joined.id(row).to_owned(), a, b, truth, text }
}

fn write_differences(joined: &Joined, mut table: Rows) -> Result<()> {
    let has_truth = joined.truth.is_some();
    table.write_each(differing(joined), |cells, row| {
        let Difference { id, a, b, truth, text } = difference(joined, row);
        let labels = [a, b].into_iter().chain(has_truth.then_some(truth));
        let row = [id].into_iter().chain(labels.map(Option::unwrap_or_default)).chain(text);
        row.for_each(|cell| cells.text(&cell));
    })?;
    table.commit()
}
