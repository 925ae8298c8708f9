//! `bayt compare`.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Result;
use bayt_corpus::{Columns, Joined, Output, TableWriter, is_stdout};
use bayt_metrics::{Answers, Comparer};
use bayt_report::{CompareReport, Difference, Report, sanitize};

use crate::{
    input::{self, InputArgs},
    is_closed_pipe, log,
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
const ROWS_A_WRITE: usize = 4096;

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut used = input::inputs([&args.a, &args.b].into_iter().chain(&args.truth))?;
    let table =
        args.output.as_ref().map(|path| TableWriter::create(path, &used, args.bom)).transpose()?;
    used.extend(args.output.as_deref());
    let page = args.html.as_ref().map(|path| Output::create(path, &used)).transpose()?;

    let open = |path: &PathBuf| args.input.open(path, &Columns::comparison());
    let truth = args.truth.as_ref().map(|path| args.input.open(path, &Columns::truth()));
    let mut joined = Joined::new(open(&args.a)?, open(&args.b)?, truth.transpose()?)?;
    let spinner = log::progress("Comparing", None);
    let mut comparer = Comparer::new(&joined.labels)?;
    (0..joined.len()).try_for_each(|row| comparer.add_coded(answers(&joined, row)))?;
    let report = CompareReport {
        file_a: input::name(&args.a),
        file_b: input::name(&args.b),
        file_truth: args.truth.as_deref().map(input::name),
        comparison: comparer.finish(),
        ids: std::mem::take(&mut joined.mismatches),
        differences: differences(&joined).take(SHOWN_ROWS).collect(),
    };
    drop(spinner);

    let write_table = || {
        let on_screen = args.output.as_deref().is_some_and(is_stdout) && io::stdout().is_terminal();
        table.map_or(Ok(()), |table| write_differences(&joined, table, on_screen))
    };
    let write_page = || {
        let Some(mut page) = page else { return Ok(()) };
        page.put(report.html().as_bytes())?;
        Ok(page.commit()?)
    };
    // The status says whether the files differ, even if nobody reads to the end.
    let finish =
        |written: Result<()>| written.or_else(|e| if is_closed_pipe(&e) { Ok(()) } else { Err(e) });
    finish(write_table())?;
    finish(write_page())?;
    if !args.output.iter().chain(&args.html).any(|path| is_stdout(path)) {
        finish(report.print(args.json).map_err(Into::into))?;
    }
    Ok(if report.same() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn answers(joined: &Joined, row: usize) -> Answers<u32> {
    let truth = joined.truth.as_ref().and_then(|truth| truth[row]);
    Answers { a: joined.first[row], b: joined.second[row], truth }
}

fn differences(joined: &Joined) -> impl Iterator<Item = Difference> {
    let name = |code: Option<u32>| code.map(|code| joined.labels[code as usize].clone());
    (0..joined.len()).filter(|&row| joined.first[row] != joined.second[row]).map(move |row| {
        let Answers { a, b, truth } = answers(joined, row);
        let text = joined.has_text().then(|| joined.text(row).to_owned());
        Difference {
            id: joined.id(row).to_owned(),
            a: name(a),
            b: name(b),
            truth: name(truth),
            text,
        }
    })
}

fn write_differences(joined: &Joined, mut table: TableWriter, on_screen: bool) -> Result<()> {
    let has_truth = joined.truth.is_some();
    let optional = [has_truth.then_some("truth"), joined.has_text().then_some("text")];
    let mut rows = table.encoder();
    rows.row(["id", "a", "b"].into_iter().chain(optional.into_iter().flatten()));
    for (number, Difference { id, a, b, truth, text }) in (1..).zip(differences(joined)) {
        let labels = [a, b].into_iter().chain(has_truth.then_some(truth));
        let cells = [id].into_iter().chain(labels.map(Option::unwrap_or_default)).chain(text);
        rows.row(cells.map(|cell| if on_screen { sanitize(&cell) } else { cell }));
        if number % ROWS_A_WRITE == 0 {
            table.write(&std::mem::replace(&mut rows, table.encoder()).into_bytes())?;
        }
    }
    table.write(&rows.into_bytes())?;
    Ok(table.commit()?)
}
