//! The workspace's chores, run as `cargo xtask TASK`.
//!
//! Every task builds `bayt` and runs it as a user would. None links the library crates or
//! holds a second copy of their logic.

mod bayt;
mod bench;
mod ci;
mod corpus;
mod fetch;
mod model;
mod pipeline;
mod project;
mod readme;
mod release_check;
mod spark;
mod table;
mod wheel;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::project::Project;

/// Chores for the bayt workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the whole job: audit, split, train, evaluate, predict, compare and explain
    Pipeline(pipeline::Args),
    /// Measure speed and accuracy beside the peers, on the corpora in $BAYT_DATA
    Bench(bench::Args),
    /// Check the job of docs/scaling-out.md on a local PySpark (needs Java 17 or later)
    Spark(spark::Args),
    /// Build the Python wheel, install it under target/venv, and run its checks
    Wheel,
    /// Make data/hafez-saadi.bayt from the reference corpus
    Model,
    /// Use and install the committed crates and wheel from outside the checkout
    ReleaseCheck(release_check::Args),
    /// Run the README's offline commands
    Readme,
    /// Run the tests, the lints, the pipeline, the README's commands and the wheel's checks
    Ci,
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(task: Task) -> Result<()> {
    let project = Project::find()?;
    match task {
        Task::Pipeline(args) => pipeline::run(&project, &args),
        Task::Bench(args) => bench::run(&project, args),
        Task::Spark(args) => spark::run(&project, args),
        Task::Wheel => wheel::run(&project),
        Task::Model => model::run(&project),
        Task::ReleaseCheck(args) => release_check::run(&project, args),
        Task::Readme => readme::run(&project),
        Task::Ci => ci::run(&project),
    }
}
