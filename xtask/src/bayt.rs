//! Running the `bayt` binary, and showing each command as a reader could type it.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// A `bayt` binary, the folder that it runs in, and the corpus folder that `$DATA` stands for.
///
/// Commands are given as one string of words, without the program's name.
pub struct Bayt {
    binary: PathBuf,
    dir: PathBuf,
    data: PathBuf,
}

/// The parts of `bayt evaluate --json` that the tasks use.
#[derive(Deserialize)]
pub struct Evaluation {
    pub rows: u64,
    pub correct: u64,
    pub accuracy: f64,
    pub calibration_error: Option<f64>,
    /// The benchmark's peers leave this out.
    #[serde(default)]
    pub labels: Vec<LabelScores>,
}

/// One label's figures in an [`Evaluation`].
#[derive(Deserialize)]
pub struct LabelScores {
    pub label: String,
    pub precision: f64,
    pub recall: f64,
}

impl Bayt {
    pub fn new(binary: &Path, dir: &Path, data: &Path) -> Self {
        Self { binary: binary.to_owned(), dir: dir.to_owned(), data: data.to_owned() }
    }

    /// Shows and runs a command, and lets it print.
    pub fn run(&self, words: &str) -> Result<()> {
        self.show(words, Stdio::inherit()).map(drop)
    }

    /// Shows and runs a command, and returns what it printed.
    pub fn read(&self, words: &str) -> Result<Vec<u8>> {
        self.show(words, Stdio::piped())
    }

    /// Shows and runs `bayt evaluate WORDS --json`.
    pub fn evaluate(&self, words: &str) -> Result<Evaluation> {
        Ok(serde_json::from_slice(&self.read(&format!("evaluate {words} --json"))?)?)
    }

    /// Shows and runs `bayt explain` on a text of one line.
    pub fn explain(&self, model: &str, text: &str) -> Result<()> {
        let separator = text.starts_with('-').then_some("--");
        let words = ["explain", model].into_iter().chain(separator).collect::<Vec<_>>().join(" ");
        println!("$ bayt {words} '{}'", text.replace('\'', r"'\''"));
        let status = self.command(&words).arg(text).status()?;
        ensure!(status.success(), "`bayt explain` failed");
        Ok(())
    }

    /// Runs a command unseen, and returns what it printed unless it failed.
    pub fn probe(&self, words: &str) -> Result<Option<Vec<u8>>> {
        let output = self.command(words).output()?;
        Ok(output.status.success().then_some(output.stdout))
    }

    fn show(&self, words: &str, stdout: Stdio) -> Result<Vec<u8>> {
        println!("$ bayt {words}");
        let output = self.command(words).stdout(stdout).stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot run {}", self.binary.display()))?;
        ensure!(succeeded(words, output.status), "`bayt {words}` failed ({})", output.status);
        Ok(output.stdout)
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.current_dir(&self.dir).args(words.split_whitespace().map(|word| {
            word.strip_prefix("$DATA/").map_or_else(|| word.into(), |name| self.data.join(name))
        }));
        command
    }
}

/// Whether a command did its job. Like `diff`, `compare` exits with 1 when the files differ.
pub fn succeeded(command: &str, status: ExitStatus) -> bool {
    let compares = command.split_whitespace().any(|word| word == "compare");
    status.success() || (compares && status.code() == Some(1))
}

/// The rows of a CSV table.
pub fn rows<T: DeserializeOwned>(csv: &[u8]) -> csv::Result<Vec<T>> {
    csv::Reader::from_reader(csv).into_deserialize().collect()
}
