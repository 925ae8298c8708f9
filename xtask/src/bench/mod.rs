//! Speed and accuracy beside the peers, printed as Markdown for `docs/benchmarks.md`.
//!
//! Tables go to standard output and progress to standard error.

mod accuracy;
mod cost;
mod lab;
mod scale;
mod speed;

use anyhow::Result;
use clap::ValueEnum;

use self::lab::Lab;
use crate::project::Project;

#[derive(clap::Args)]
pub struct Args {
    /// The sections to run [default: all]
    sections: Vec<Section>,
    /// How many runs each median is taken over
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Measure bayt alone
    #[arg(long)]
    no_peers: bool,
}

/// Accuracy comes last, so that it can score the models that were trained for their times.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// Training and prediction on poets67
    Speed,
    /// Training on verse-lines
    Small,
    /// One prediction through the library
    Library,
    /// One thread against two
    Threads,
    /// Ten times poets67
    Growth,
    /// Two files of five million rows, beside pandas
    Compare,
    /// Accuracy and calibration on every corpus
    Accuracy,
}

pub fn run(project: &Project, args: Args) -> Result<()> {
    let mut lab = Lab::new(project, args.runs, !args.no_peers)?;
    println!("Whole processes on {}. Runs for each median: {}.", processor(), args.runs);
    for section in Section::value_variants() {
        if args.sections.is_empty() || args.sections.contains(section) {
            match section {
                Section::Speed => speed::large_jobs(&mut lab),
                Section::Small => speed::small_jobs(&mut lab),
                Section::Library => speed::library(&lab),
                Section::Threads => scale::threads(&mut lab),
                Section::Growth => scale::growth(&mut lab),
                Section::Compare => scale::compare(&lab),
                Section::Accuracy => accuracy::run(&mut lab),
            }?;
        }
    }
    Ok(())
}

fn processor() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    format!("two threads of {}", name.map_or(std::env::consts::ARCH, |(_, name)| name))
}
