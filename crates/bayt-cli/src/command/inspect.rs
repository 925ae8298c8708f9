//! `bayt inspect`.

use std::path::PathBuf;

use anyhow::Result;
use bayt_core::Summary;
use bayt_report::{InspectReport, LabelSummary, Report, TellingWord};

use crate::{input, model_file};

#[derive(clap::Args)]
#[command(after_help = "Example:
  bayt inspect poets.bayt --top 20")]
pub struct Args {
    /// A model from `bayt train`
    model: PathBuf,
    /// How many telling words to show for each label
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let model = model_file::load(&args.model)?;
    let summary = model.summary(args.top);
    let settings = summary.settings.iter();
    let report = InspectReport {
        model: input::name(&args.model),
        preset: summary.preset.to_string(),
        settings: settings.map(|(name, value)| ((*name).to_owned(), value.clone())).collect(),
        rows: summary.n_rows,
        features: summary.n_features as u64,
        weights: summary.n_weights as u64,
        file_bytes: model.as_bytes().len() as u64,
        labels: labels(summary),
    };
    Ok(report.print(args.json)?)
}

/// What a model learned of each label.
pub fn labels(summary: Summary) -> Vec<LabelSummary> {
    let word = |word: bayt_core::TellingWord| TellingWord { word: word.word, score: word.score };
    let labels = summary.labels.into_iter().map(|label| LabelSummary {
        label: label.name,
        rows: label.n_rows,
        tokens: label.n_tokens,
        telling_words: label.words.into_iter().map(word).collect(),
    });
    labels.collect()
}
