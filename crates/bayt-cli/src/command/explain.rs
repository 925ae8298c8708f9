//! `bayt explain`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bayt_core::{Explanation, Model};
use bayt_report::{ExplainReport, LabelScore, Piece, Report};

use crate::{input, model_file};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bayt explain spam.bayt 'Claim your free prize now'
  bayt explain authors.bayt - < essay.txt")]
pub struct Args {
    /// A model from `bayt train`
    model: PathBuf,
    /// The text, in quotes, or - to read it from standard input
    text: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

const LEADING_LABELS: usize = 5;

pub fn run(args: &Args) -> Result<()> {
    let source = PathBuf::from(&args.text);
    input::inputs([&args.model, &source])?;
    ensure!(
        !(source.extension().is_some() && source.is_file()),
        "{0} is a file, not a text; for its contents, use: bayt explain MODEL - < {0}",
        args.text
    );
    let model = model_file::load(&args.model)?;
    let text = match args.text.as_str() {
        "-" => input::lines(Path::new("-"), None)?.join("\n"),
        text => text.to_owned(),
    };
    let report = report(&model, &text, None);
    if !report.known {
        tracing::warn!("the text has nothing that the model knows, and got the prior");
    }
    Ok(report.print(args.json)?)
}

/// Explains a text for its leading labels, and for the label `also` wherever that ranks.
pub fn report(model: &Model, text: &str, also: Option<&str>) -> ExplainReport {
    let Explanation { prediction, base, words, .. } = model.explain(text);
    let (names, posteriors) = (Vec::from_iter(model.labels()), prediction.probabilities());
    let mut shown = prediction.ranking(LEADING_LABELS);
    let also = names.iter().position(|&name| Some(name) == also);
    shown.extend(also.filter(|label| !shown.contains(label)));

    let (mut pieces, mut end) = (Vec::new(), 0);
    let gap = |text: &str| Piece { text: text.to_owned(), contributions: Vec::new() };
    for word in words {
        let contributions = shown.iter().map(|&label| word.contributions[label]).collect();
        pieces.push(gap(&text[end..word.range.start]));
        pieces.push(Piece { text: word.text.to_owned(), contributions });
        end = word.range.end;
    }
    pieces.push(gap(&text[end..]));
    pieces.retain(|piece| !piece.text.is_empty());

    let standing = |&label: &usize| LabelScore {
        label: names[label].to_owned(),
        prior: model.priors()[label],
        base: base[label],
        score: prediction.scores()[label],
        posterior: posteriors[label],
    };
    ExplainReport {
        verdict: prediction.label().to_owned(),
        known: !prediction.is_prior(),
        labels: shown.iter().map(standing).collect(),
        pieces,
    }
}
