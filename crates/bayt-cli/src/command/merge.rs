//! `bayt merge`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bayt_core::{Counts, Trainer};
use bayt_corpus::Labels;
use bayt_report::counted;

use crate::{input, log, model_file};

#[derive(clap::Args)]
#[command(after_help = "Example:
  bayt train monday.csv -o monday.bayt --preset classic --shard
  bayt train tuesday.csv -o tuesday.bayt --preset classic --shard
  bayt merge monday.bayt tuesday.bayt -o both.bayt")]
pub struct Args {
    /// Classic models or shards, all with the same settings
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
    let mut output = model_file::create(&args.output, &input::inputs(&args.models)?)?;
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
    if args.shard {
        output.put(counts.as_bytes())?;
    } else {
        output.put(counts.into_model()?.as_bytes())?;
    }
    output.commit()?;
    drop(bar);

    tracing::info!("Merged {}.", counted(args.models.len() as u64, "file"));
    Ok(())
}
