//! `bayt evaluate`.

use std::{collections::HashSet, path::PathBuf};

use anyhow::{Context, Result};
use bayt_core::Model;
use bayt_corpus::{Columns, Labels, Output, Reader, is_stdout, text_key};
use bayt_report::{EvaluateReport, Mistake, Report};

use super::{explain, inspect};
use crate::{
    input::{self, InputArgs},
    judge::{Judge, WrongRow},
    model_file,
    scoring::{Row, Scoring},
};

#[derive(clap::Args)]
#[command(after_help = "Example:
  bayt evaluate poets.bayt test.csv --unseen train.csv --html report.html")]
pub struct Args {
    /// A model from `bayt train`
    model: PathBuf,
    /// Labelled texts, or - for standard input
    data: PathBuf,
    /// Give one verdict for each value of this column
    #[arg(long, value_name = "COL")]
    by: Option<String>,
    /// Score only the rows whose text is not in this file
    #[arg(long, value_name = "TRAIN")]
    unseen: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write a page with charts, telling words and the worst mistakes
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

/// As many as make a good tag cloud.
const TELLING_WORDS: usize = 30;

pub fn run(args: &Args) -> Result<()> {
    let inputs = input::inputs([&args.model, &args.data].into_iter().chain(&args.unseen))?;
    let page = args.html.as_ref().map(|path| Output::create(path, &inputs)).transpose()?;
    let model = model_file::load(&args.model)?;

    let columns = Columns::evaluation().with_extras(&args.by);
    let (reader, seen): (_, HashSet<String>) = match &args.unseen {
        Some(train) => {
            let train = args.input.open(train, &input::text_only().of_second_file())?;
            (
                args.input.open(&args.data, &columns)?,
                input::texts(train, |text| text_key(text).into())?,
            )
        }
        None => (Reader::open(&args.data, &args.input.options(), &columns)?, HashSet::new()),
    };
    let is_seen =
        |text: &str| !seen.is_empty() && !text.is_empty() && seen.contains(&*text_key(text));
    let mut reader = reader.with_labels(Labels::of_model(model.labels()));

    let data = reader.name().to_owned();
    let mut scoring = Scoring::new(&model, &data, args.by.as_deref(), Judge::new(&model)?);
    let (bar, mut seen_rows) = (input::progress(&reader, "Scoring"), 0);
    input::each_batch(&mut reader, &bar, |batch| {
        let rows = Row::all(batch, 0, args.by.is_some());
        let rows: Vec<_> = rows.filter(|row| !is_seen(row.text)).collect();
        seen_rows += (batch.len() - rows.len()) as u64;
        scoring.add(&rows)
    })?;
    drop(bar);

    let (judge, unknown) = scoring.finish()?;
    let evaluation = judge.evaluator.finish().with_context(|| match seen_rows {
        0 => data.clone(),
        _ => format!("{data}: every text is also in the --unseen file"),
    })?;
    let report = EvaluateReport {
        model: input::name(&args.model),
        data,
        by: args.by.clone(),
        seen_rows,
        prior_only_rows: unknown.count,
        evaluation,
    };
    if let Some(mut page) = page {
        let labels = inspect::labels(model.summary(TELLING_WORDS));
        let mistakes = judge.mistakes.into_vec().into_iter().map(|row| mistake(&model, row));
        page.put(report.html(&labels, &Vec::from_iter(mistakes)).as_bytes())?;
        page.commit()?;
    }
    if !args.html.as_deref().is_some_and(is_stdout) {
        report.print(args.json)?;
    }
    Ok(())
}

fn mistake(model: &Model, WrongRow { id, text, actual }: WrongRow) -> Mistake {
    Mistake { explanation: explain::report(model, &text, Some(&actual)), id, actual }
}
