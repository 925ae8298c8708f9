//! `bayt cv`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bayt_core::{Model, Settings, Trainer};
use bayt_corpus::{Columns, SplitOptions, Table};
use bayt_metrics::{CrossValidation, Evaluation};
use bayt_report::{CvReport, Report};

use crate::{
    input::{self, InputArgs},
    judge::Judge,
    log,
    scoring::{Row, Scoring},
    settings::ModelArgs,
};

#[derive(clap::Args)]
#[command(after_help = "Example:
  bayt cv verses.csv --folds 10 --group poem")]
pub struct Args {
    /// Labelled texts, or - for standard input
    data: PathBuf,
    /// The number of parts, each of which is held out in turn
    #[arg(long, default_value_t = 5)]
    folds: usize,
    /// The same seed deals the same folds
    #[arg(long, default_value_t = SplitOptions::default().seed)]
    seed: u32,
    /// Like --group, and give one verdict for each group
    #[arg(long, value_name = "COL", conflicts_with = "group")]
    by: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args) -> Result<()> {
    input::inputs([&args.data].into_iter().chain(&args.model.stop_words))?;
    let settings = args.model.settings(&args.input)?;
    // Bad settings are refused here, so that no fold gets the blame.
    Trainer::new(settings.clone())?;

    let (data, group) =
        (input::name(&args.data), args.by.as_deref().or(args.model.group.as_deref()));
    let table =
        Table::read(&args.data, &args.input.options(), &Columns::training().with_extras(group))?;
    let folds = table.folds(args.folds, args.seed, group)?;
    let (texts, groups) = (table.texts(), group.map(|name| table.column(name)).transpose()?);
    let row = |index: usize| Row {
        id: groups.as_ref().map_or("", |groups| groups[index]),
        text: texts[index],
        label: table.label(index),
        line: table.lines()[index],
        ..Row::default()
    };

    let mut evaluations = Vec::new();
    for fold in 0..args.folds {
        let (test, train): (Vec<_>, Vec<_>) =
            (0..table.len()).partition(|&index| folds[index] == fold);
        let (test, name) =
            (Vec::from_iter(test.into_iter().map(row)), format!("fold {}", fold + 1));
        let spinner = log::progress(&format!("Holding out {name} of {}", args.folds), None);
        let model = learn(&settings, train.into_iter().map(row))
            .with_context(|| format!("{data}: without {name}"))?;
        drop(spinner);
        evaluations.push(judge(&model, &data, args.by.as_deref(), &test)?);
    }

    let report = CvReport {
        data,
        preset: args.model.preset(),
        seed: args.seed.into(),
        group: group.map(str::to_owned),
        by: args.by.clone(),
        summary: CrossValidation::of(&evaluations)?,
    };
    Ok(report.print(args.json)?)
}

fn learn<'a>(settings: &Settings, mut rows: impl Iterator<Item = Row<'a>>) -> Result<Model> {
    let mut trainer = Trainer::new(settings.clone())?;
    rows.try_for_each(|row| trainer.add_in_group(row.text, row.label, row.id))?;
    Ok(trainer.finish()?)
}

fn judge(model: &Model, data: &str, by: Option<&str>, rows: &[Row]) -> Result<Evaluation> {
    let mut scoring = Scoring::new(model, data, by, Judge::new(model)?);
    scoring.add(rows)?;
    Ok(scoring.finish()?.0.evaluator.finish()?)
}
