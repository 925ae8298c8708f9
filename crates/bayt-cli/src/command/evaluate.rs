//! `bayt evaluate`.

use std::{collections::HashSet, path::PathBuf};

use anyhow::{Context, Result};
use bayt_core::fingerprint;
use bayt_corpus::{Columns, Labels, Reader};
use bayt_eval::{Example, Judge, Scorer};
use bayt_report::EvaluateReport;

use crate::{
    groups::Grouped,
    input::{self, InputArgs},
    model_file,
    results::{self, Page},
    warnings::Warnings,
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

pub fn run(args: &Args) -> Result<()> {
    let inputs = args.input.inputs([&args.model, &args.data].into_iter().chain(&args.unseen))?;
    let page = Page::create(args.html.as_deref(), &inputs)?;
    let model = model_file::load(&args.model)?;

    let columns = Columns::evaluation().with_extras(&args.by);
    let (reader, seen): (_, HashSet<u64>) = match &args.unseen {
        Some(train) => {
            let train = args.input.open(train, &input::text_only().of_second_file())?;
            (args.input.open(&args.data, &columns)?, input::texts(train, fingerprint)?)
        }
        None => (Reader::open(&args.data, &args.input.options(), &columns)?, HashSet::new()),
    };
    let is_seen =
        |text: &str| !seen.is_empty() && !text.is_empty() && seen.contains(&fingerprint(text));
    let mut reader = reader.with_labels(Labels::of_model(model.labels()));

    let data = reader.name().to_owned();
    let mut groups = args.by.as_deref().map(|by| Grouped::new(Scorer::new(&model), by, 0));
    let (mut judge, mut warnings) = (Judge::new(&model), Warnings::default());
    let (bar, mut seen_rows) = (input::progress(&reader, "Scoring"), 0);
    input::each_batch(&mut reader, &bar, |batch| {
        let rows = Vec::from_iter((0..batch.len()).filter(|&row| !is_seen(batch.text(row))));
        seen_rows += (batch.len() - rows.len()) as u64;
        if let Some(groups) = &mut groups {
            return groups.add(batch, &rows);
        }
        let examples = rows.iter().map(|&row| Example {
            id: batch.id(row),
            ..(batch.text(row), batch.label(row)).into()
        });
        warnings.add(judge.add(examples)?, |place| batch.origin(rows[place]));
        Ok(())
    })?;
    drop(bar);

    for (verdict, first) in groups.map(|groups| groups.finish(&mut warnings)).into_iter().flatten()
    {
        judge.add_verdict(&first.label, &verdict)?;
    }
    warnings.of_priors(&args.by);
    warnings.of_strangers(&data, &args.by);
    let judgement = judge.finish().with_context(|| match seen_rows {
        0 => data.clone(),
        _ => format!("{data}: every text is also in the --unseen file"),
    })?;
    let (name, by) = (input::name(&args.model), args.by.clone());
    let report = EvaluateReport { model: name, data, by, seen_rows, judgement };
    if args.json {
        report.untaught().inspect(|untaught| tracing::warn!("{untaught}"));
    }
    page.write(|| report.html(&model))?;
    results::print(&report, args.json, &[&args.html])
}
