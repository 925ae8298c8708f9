//! The commands, one module each.

mod audit;
mod cluster;
mod compare;
mod completions;
mod cv;
mod evaluate;
mod explain;
mod inspect;
mod merge;
mod predict;
mod scan;
mod split;
mod train;

use std::process::ExitCode;

use anyhow::Result;

/// A command and its arguments.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Share rows out at random between a training file and a test file
    Split(split::Args),
    /// Learn a model from labelled texts
    Train(train::Args),
    /// Label texts
    Predict(predict::Args),
    /// Find who wrote which part of a text
    Scan(scan::Args),
    /// Show which texts go together, with no need of labels
    Cluster(cluster::Args),
    /// Measure a model on labelled texts
    Evaluate(evaluate::Args),
    /// Cross-validate: measure how good a model trained on this data would be
    Cv(cv::Args),
    /// Compare two files of labels, joined by id
    Compare(compare::Args),
    /// Find repeats, conflicting labels, shared passages, and overlap between two files
    Audit(audit::Args),
    /// Show why a text gets its label, word by word
    Explain(explain::Args),
    /// Show a model's settings, sizes and telling words
    Inspect(inspect::Args),
    /// Join shards or classic models that were trained on separate rows
    Merge(merge::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    /// Runs the command. Only `compare` has more to say than success.
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Compare(args) => return compare::run(&args),
            Self::Split(args) => split::run(&args),
            Self::Train(args) => train::run(&args),
            Self::Predict(args) => predict::run(&args),
            Self::Scan(args) => scan::run(&args),
            Self::Cluster(args) => cluster::run(&args),
            Self::Evaluate(args) => evaluate::run(&args),
            Self::Cv(args) => cv::run(&args),
            Self::Audit(args) => audit::run(&args),
            Self::Explain(args) => explain::run(&args),
            Self::Inspect(args) => inspect::run(&args),
            Self::Merge(args) => merge::run(&args),
            Self::Completions(args) => completions::run(&args),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}
