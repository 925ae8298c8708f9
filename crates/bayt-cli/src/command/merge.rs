//! `bayt merge`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use bayt_core::{Counts, Trainer};
use bayt_corpus::{Labels, repeated_file};
use bayt_report::counted;

use crate::{input, log, model_file, settings::in_flags};

#[derive(clap::Args)]
#[command(after_help = "Example:
  bayt train monday.csv -o monday.shard --shard
  bayt train tuesday.csv -o tuesday.shard --shard
  bayt merge monday.shard tuesday.shard -o both.bayt")]
pub struct Args {
    /// Shards or classic models, all with the same settings
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// Where to write the joined model
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Write counts for a later merge, which may lack some labels
    #[arg(long)]
    shard: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut output = model_file::create(&args.output, &input::inputs(&args.models)?, args.shard)?;
    if let Some([first, again]) = repeated_file(&args.models).map(|pair| pair.map(input::name)) {
        bail!("{again}: this file is already given as {first}, and its rows would count twice");
    }
    let (first, rest) = args.models.split_first().context("there is no model to merge")?;

    let bar = log::progress("Merging", Some(rest.len() as u64));
    let mut trainer =
        model_file::parse(first, |bytes| Trainer::resume(&Counts::from_bytes(bytes)?))?;
    for path in rest {
        model_file::parse(path, |bytes| trainer.merge(&Counts::from_bytes(bytes)?))?;
        bar.inc(1);
    }
    let counts = trainer.into_counts()?;
    Labels::check_distinct(counts.labels(), &args.output.to_string_lossy())?;
    let model = if args.shard {
        output.put(counts.as_bytes())?;
        None
    } else {
        bar.set_message("Building the model");
        let model = counts.into_model().map_err(in_flags)?;
        output.put(model.as_bytes())?;
        Some(model)
    };
    output.commit()?;
    drop(bar);

    tracing::info!("Merged {}.", counted(args.models.len() as u64, "file"));
    model.inspect(super::train::describe);
    Ok(())
}
