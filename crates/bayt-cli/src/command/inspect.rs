//! `bayt inspect`.

use std::path::PathBuf;

use anyhow::Result;
use bayt_report::{InspectReport, Report};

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
    Ok(InspectReport::new(input::name(&args.model), &model, args.top).print(args.json)?)
}
