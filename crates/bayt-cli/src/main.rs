//! The `bayt` command.
//!
//! This crate knows arguments, logs, progress and exit codes, and wires the other crates together.
//! It reads no file format and computes no figure itself.

mod command;
mod groups;
mod input;
mod log;
mod model_file;
mod others;
mod overwrite;
mod results;
mod settings;
mod warnings;

use std::{io, num::NonZeroUsize, panic, process::ExitCode};

use anyhow::Result;
use clap::Parser;

use crate::command::Command;

/// Classify text and attribute authorship with Naive Bayes
#[derive(Parser)]
#[command(name = "bayt", version, after_help = EXAMPLE)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Use this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = GLOBAL)]
    threads: Option<NonZeroUsize>,
    /// Replace whatever an output names, unless it is an input
    #[arg(long, global = true, help_heading = GLOBAL)]
    force: bool,
    /// Log each step, and how each input is read
    #[arg(short, long, global = true, help_heading = GLOBAL)]
    verbose: bool,
    /// Log errors only, and show no progress
    #[arg(short, long, global = true, conflicts_with = "verbose", help_heading = GLOBAL)]
    quiet: bool,
}

const GLOBAL: &str = "Global options";

const EXAMPLE: &str = "Example:
  bayt train verses.csv -o poets.bayt
  bayt predict poets.bayt disputed.csv -o verdicts.csv";

fn main() -> ExitCode {
    let cli = Cli::parse();
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !bayt_corpus::panic_is_caught() {
            report_panic(panic);
        }
    }));
    log::start(cli.verbose, cli.quiet);
    match run(cli) {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!("{error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli) -> Result<ExitCode> {
    // This thread joins the pool, so that `--threads 1` starts no other.
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or(0, NonZeroUsize::get))
        .use_current_thread()
        .build_global()?;
    tracing::debug!("threads: {}", rayon::current_num_threads());
    if cli.force {
        overwrite::force();
    }
    cli.command.run()
}

/// Whether the program reading our output has stopped, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(bayt_corpus::Error::is_broken_pipe)
        || error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe)
}
