//! `bayt predict`.

use std::{
    io::{self, IsTerminal},
    num::NonZeroUsize,
    path::PathBuf,
};

use anyhow::Result;
use bayt_core::{Model, Prediction};
use bayt_corpus::{Columns, Reader, RowEncoder, TableWriter, is_stdout};
use bayt_report::sanitize;
use indicatif::ProgressBar;

use crate::{
    input::{self, InputArgs},
    model_file,
    scoring::{Row, Scoring, Sink},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bayt predict poets.bayt disputed.csv -o verdicts.csv --proba --keep text
  bayt predict poets.bayt lines.csv --by poem --min-confidence 0.9")]
pub struct Args {
    /// A model from `bayt train`
    model: PathBuf,
    /// The texts to label, or - for standard input
    data: PathBuf,
    /// Where to write the id,label rows
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Add the chosen label's probability, and every label's
    #[arg(long)]
    proba: bool,
    /// Add the chosen label's probability, and the best K labels with theirs
    #[arg(long, value_name = "K")]
    top: Option<NonZeroUsize>,
    /// Leave the label empty where its probability is below P
    #[arg(long, value_name = "P", value_parser = probability, allow_negative_numbers = true)]
    min_confidence: Option<f64>,
    /// Give one verdict for each value of this column, which becomes the id
    #[arg(long, value_name = "COL")]
    by: Option<String>,
    /// Copy these input columns through
    #[arg(long, value_name = "COL,...", value_delimiter = ',')]
    keep: Vec<String>,
    /// Start the file with the mark that Excel needs in order to read UTF-8
    #[arg(long)]
    bom: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let inputs = input::inputs([&args.model, &args.data])?;
    let model = model_file::load(&args.model)?;
    let columns = Columns::prediction().with_extras(args.keep.iter().chain(&args.by));
    let mut reader = Reader::open(&args.data, &args.input.options(), &columns)?;

    let writer = TableWriter::create(&args.output, &inputs, args.bom)?;
    let on_screen = is_stdout(&args.output) && io::stdout().is_terminal();
    let mut table = Verdicts { args, writer, on_screen };
    let mut header = table.start();
    args.header(&model).iter().for_each(|name| table.text(&mut header, name));
    header.end_row();
    table.take(&[], header)?;

    let mut scoring = Scoring::new(&model, reader.name(), args.by.as_deref(), table);
    let bar = if on_screen { ProgressBar::hidden() } else { input::progress(&reader, "Labelling") };
    input::each_batch(&mut reader, &bar, |batch| {
        scoring.add(&Vec::from_iter(Row::all(batch, args.keep.len(), args.by.is_some())))
    })?;
    drop(bar);
    Ok(scoring.finish()?.0.writer.commit()?)
}

impl Args {
    fn header(&self, model: &Model) -> Vec<String> {
        let mut names = vec!["id".to_owned(), "label".to_owned()];
        names.extend((self.proba || self.top.is_some()).then(|| "probability".to_owned()));
        if let Some(k) = self.top {
            let ranks = (1..=k.get()).take(model.labels().len());
            names.extend(ranks.flat_map(|n| [format!("label_{n}"), format!("probability_{n}")]));
        } else if self.proba {
            names.extend(model.labels().map(|label| format!("p:{label}")));
        }
        for name in &self.keep {
            // A second `label` column would leave readers to guess which is the verdict.
            let taken = names.iter().any(|own| own.eq_ignore_ascii_case(name.trim()));
            names.push(if taken { format!("input:{name}") } else { name.clone() });
        }
        names
    }
}

/// A [`Sink`] that writes a row for each verdict.
struct Verdicts<'a> {
    args: &'a Args,
    writer: TableWriter,
    on_screen: bool,
}

impl Verdicts<'_> {
    /// Adds a cell from the data. Files get it unchanged, and a terminal without escape codes.
    fn text(&self, part: &mut RowEncoder, cell: &str) {
        if self.on_screen { part.cell(&sanitize(cell)) } else { part.cell(cell) }
    }
}

impl Sink<'_> for Verdicts<'_> {
    type Part = RowEncoder;

    fn start(&self) -> RowEncoder {
        self.writer.encoder()
    }

    fn add(&self, part: &mut RowEncoder, row: &Row, verdict: &Prediction) {
        let unsure = self.args.min_confidence.is_some_and(|least| verdict.probability() < least);
        self.text(part, row.id);
        self.text(part, if unsure { "" } else { verdict.label() });
        if let Some(k) = self.args.top {
            let top = verdict.top(k.get());
            number(part, top[0].1);
            for (label, probability) in top {
                self.text(part, label);
                number(part, probability);
            }
        } else if self.args.proba {
            let probabilities = verdict.probabilities();
            number(part, probabilities[verdict.label_index()]);
            probabilities.into_iter().for_each(|probability| number(part, probability));
        }
        row.kept.iter().for_each(|cell| self.text(part, cell));
        part.end_row();
    }

    fn take(&mut self, _: &[Row], part: RowEncoder) -> Result<()> {
        Ok(self.writer.write(&part.into_bytes())?)
    }
}

/// Adds the shortest digits that read back as the same number.
fn number(part: &mut RowEncoder, value: f64) {
    part.cell(zmij::Buffer::new().format(value));
}

fn probability(value: &str) -> Result<f64, &'static str> {
    let valid = value.parse().ok().filter(|p| (0.0..=1.0).contains(p));
    valid.ok_or("expected a probability from 0 to 1, such as 0.9")
}
