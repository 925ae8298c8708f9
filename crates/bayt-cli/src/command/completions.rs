//! `bayt completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;

#[derive(clap::Args)]
#[command(after_help = "Example:
  bayt completions bash > ~/.local/share/bash-completion/completions/bayt")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: &Args) -> Result<()> {
    // The generator panics if a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "bayt", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
