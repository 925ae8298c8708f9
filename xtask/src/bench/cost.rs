//! The time and memory of a whole process.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

use crate::bayt::succeeded;

/// One run, or the medians of several.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub peak_bytes: f64,
}

impl Cost {
    /// Runs a command so many times, dropping what it prints.
    pub fn measure(command: &mut Command, runs: u8) -> Result<Self> {
        Ok(Self::median(&(0..runs).map(|_| Self::of_one_run(command)).collect::<Result<Vec<_>>>()?))
    }

    pub fn of_one_run(command: &mut Command) -> Result<Self> {
        let (words, start) = (describe(command), Instant::now());
        let usage = command.stdout(Stdio::null()).spawn()?.wait4()?;
        let time = start.elapsed().as_secs_f64();
        ensure!(succeeded(&words, usage.status), "`{words}` failed ({})", usage.status);
        eprintln!("{:>9}  {words}", seconds(time));
        Ok(Self { seconds: time, peak_bytes: usage.rusage.maxrss as f64 })
    }

    /// The medians of one or more runs.
    pub fn median(runs: &[Self]) -> Self {
        let of = |figure: fn(&Self) -> f64| median(runs.iter().map(figure).collect());
        Self { seconds: of(|run| run.seconds), peak_bytes: of(|run| run.peak_bytes) }
    }
}

/// A command's arguments, as one line.
pub fn describe(command: &Command) -> String {
    command.get_args().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// The middle of one or more values.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

/// A time, in the unit that suits it.
pub fn seconds(time: f64) -> String {
    match time {
        ..1e-6 => format!("{:.0} ns", time * 1e9),
        ..1e-3 => format!("{:.2} µs", time * 1e6),
        ..0.1 => format!("{:.1} ms", time * 1e3),
        ..1.0 => format!("{:.0} ms", time * 1e3),
        _ => format!("{time:.2} s"),
    }
}

/// A size in bytes, as megabytes.
pub fn megabytes(bytes: f64) -> String {
    format!("{:.*} MB", usize::from(bytes < 1e7), bytes / 1e6)
}

/// How many times one figure is another.
pub fn times(figure: f64, base: f64) -> String {
    format!("{:.2}×", figure / base)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_ignores_an_outlier() {
        assert_eq!(median(vec![90.0, 1.0, 2.0]), 2.0);
        assert_eq!(median(vec![90.0, 1.0, 4.0, 2.0]), 3.0);
    }

    #[test]
    fn a_failed_run_has_no_cost() {
        let sh = |script| Cost::measure(Command::new("sh").args(["-c", script, "compare"]), 1);
        assert!(sh("exit 2").is_err());
        assert!(sh("exit 1").unwrap().peak_bytes > 100_000.0);
    }
}
