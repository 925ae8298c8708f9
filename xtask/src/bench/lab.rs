//! Running bayt and its peers in the same way, and no job twice.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use xshell::cmd;

use super::Args;
use super::cost::{Cost, describe};
use crate::bayt::{Evaluation, rows};
use crate::corpus::corpora;
use crate::project::Project;

/// A classifier under test: its name in the tables, and its preset or its name in `peers.py`.
#[derive(Clone, Copy, PartialEq)]
pub struct Tool {
    pub title: &'static str,
    pub name: &'static str,
    pub is_peer: bool,
}

pub const CLASSIC: Tool = Tool { title: "bayt `classic`", name: "classic", is_peer: false };
pub const AUTO: Tool = Tool { title: "bayt `auto`", name: "auto", is_peer: false };
pub const STYLE: Tool = Tool { title: "bayt `style`", name: "style", is_peer: false };
pub const BAYES: Tool = Tool { title: "scikit-learn Naive Bayes", name: "bayes", is_peer: true };
pub const SVM: Tool = Tool { title: "scikit-learn SVM", name: "svm", is_peer: true };
pub const DELTA: Tool = Tool { title: "Cosine Delta", name: "delta", is_peer: true };
pub const PASSAGES: Tool = Tool { title: "SVM on passages", name: "passages", is_peer: true };
pub const VOWPAL: Tool = Tool { title: "Vowpal Wabbit", name: "vowpal", is_peer: true };
pub const FASTTEXT: Tool = Tool { title: "fastText, defaults", name: "fasttext", is_peer: true };
pub const TUNED: Tool = Tool { title: "fastText, tuned", name: "fasttext-tuned", is_peer: true };

/// The threads that every tool is given, outside the section that varies them.
pub const THREADS: u8 = 2;

/// The columns that `auto` is given as `--group`, in a set that has one.
const GROUPS: [&str; 2] = ["poem", "work"];

/// The files that decide what a peer scores on a corpus.
const PEER_SOURCES: [&str; 6] = [
    "impostors.py",
    "peers.py",
    "prepare.py",
    "study.py",
    "stylometry.py",
    "requirements/peers.txt",
];

/// `target/bench`, where `prepare.py` lays out each corpus as a folder of plain CSV files.
pub struct Lab<'a> {
    pub project: &'a Project,
    pub runs: u8,
    pub peers: bool,
    dir: PathBuf,
    corpora: PathBuf,
    bayt: PathBuf,
    /// Each job's runs so far, by its command.
    costs: HashMap<String, Vec<Cost>>,
}

impl<'a> Lab<'a> {
    pub fn new(project: &'a Project, args: &Args) -> Result<Self> {
        Ok(Self {
            project,
            runs: args.runs,
            corpora: corpora().context("set BAYT_DATA to the folder that holds the corpora")?,
            dir: project.output("bench")?,
            bayt: project.given_or_build(args.bayt.as_deref(), "release")?,
            peers: !args.no_peers,
            costs: HashMap::new(),
        })
    }

    /// Whether a tool takes part in this run.
    pub fn has(&self, tool: Tool) -> bool {
        !tool.is_peer || self.peers
    }

    /// Lays out a corpus, unless an earlier run did with the same scripts.
    pub fn prepare(&self, set: &str) -> Result<()> {
        let script = if set.starts_with("editions-") { "editions.py" } else { "prepare.py" };
        let (sh, script) = (self.project.shell()?, self.project.script(script));
        let (corpora, dir) = (&self.corpora, self.dir.join(set));
        let made_by = [fs::read(&script)?, fs::read(self.project.script("prepare.py"))?].concat();
        let (stamp, made_by) = (dir.join("made-by"), format!("{:x}", Sha256::digest(made_by)));
        if fs::read_to_string(&stamp).ok().as_ref() != Some(&made_by) {
            sh.remove_path(&dir)?;
            cmd!(sh, "python3 {script} {corpora} {dir}").run()?;
            fs::write(stamp, made_by)?;
        }
        Ok(())
    }

    /// Lets jobs be timed again, for a table whose times must be taken together.
    pub fn forget_costs(&mut self) {
        self.costs.clear();
    }

    /// Has the jobs that `race` times take turns, one run each, so that a busy spell of the machine
    /// falls on them all. Returns what it makes of the medians.
    pub fn in_turns<T>(&mut self, mut race: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let runs = self.runs;
        for turn in 1..runs {
            self.runs = turn;
            race(self)?;
        }
        self.runs = runs;
        race(self)
    }

    /// What `job` gives for a tool of bayt's, and [in turns](Self::in_turns) for a peer if they run.
    pub fn race<T>(
        &mut self,
        [ours, theirs]: [Tool; 2],
        job: impl Fn(&mut Self, Tool) -> Result<T>,
    ) -> Result<(T, Option<T>)> {
        self.in_turns(|lab| Ok((job(lab, ours)?, lab.peers.then(|| job(lab, theirs)).transpose()?)))
    }

    /// Times a tool from a set's `train.csv` to a model file.
    pub fn train(&mut self, tool: Tool, set: &str, threads: u8) -> Result<Cost> {
        let command = self.training(tool, set, threads)?;
        self.once(command, self.runs)
    }

    /// Times a tool from one of a set's files to its predictions, after [`Self::train`].
    pub fn predict(&mut self, tool: Tool, set: &str, file: &str, threads: u8) -> Result<Cost> {
        self.time(tool, set, "predict", file, threads)
    }

    /// As [`Self::predict`], for any command that takes a model and writes a table.
    pub fn time(
        &mut self,
        tool: Tool,
        set: &str,
        verb: &str,
        file: &str,
        threads: u8,
    ) -> Result<Cost> {
        let words = format!("{verb} {} {set}/{file}.csv -o predictions.csv", model(tool, set));
        self.once(self.command(tool, &words, threads)?, self.runs)
    }

    /// Scores a tool on one of a set's files, by row or by poem, if it takes part in this run.
    pub fn evaluate(
        &mut self,
        tool: Tool,
        set: &str,
        file: &str,
        by: &str,
    ) -> Result<Option<Evaluation>> {
        let words = format!("{set}/{file}.csv {by}");
        if !tool.is_peer {
            return parse(&self.ask(tool, set, "evaluate", &format!("{words} --json"))?).map(Some);
        }
        let job = format!("{} {words}", tool.name);
        self.remember(&job, |lab| lab.ask(tool, set, "evaluate", &words))
    }

    /// What `VERB MODEL WORDS` prints, with the tool's model of a set, trained first if need be.
    pub fn ask(&mut self, tool: Tool, set: &str, verb: &str, words: &str) -> Result<Vec<u8>> {
        let training = self.training(tool, set, THREADS)?;
        self.once(training, 1)?;
        output(self.command(tool, &format!("{verb} {} {words}", model(tool, set)), THREADS)?)
    }

    /// The JSON scores that `job` gives for a peer, unless peers are skipped. They take long and
    /// do not depend on bayt, so they are kept until the peers' code changes.
    pub fn remember<T: DeserializeOwned>(
        &mut self,
        name: &str,
        job: impl FnOnce(&mut Self) -> Result<Vec<u8>>,
    ) -> Result<Option<T>> {
        if !self.peers {
            return Ok(None);
        }
        let mut key = Sha256::new_with_prefix(name);
        for source in PEER_SOURCES {
            key.update(fs::read(self.project.script(source))?);
        }
        let kept = self.project.output("bench/scores")?.join(format!("{:x}.json", key.finalize()));
        if let Some(scores) = fs::read(&kept).ok().and_then(|json| parse(&json).ok()) {
            return Ok(Some(scores));
        }
        let json = job(self)?;
        fs::write(kept, &json)?;
        parse(&json).map(Some)
    }

    /// One of a set's files.
    pub fn path(&self, set: &str, file: &str) -> PathBuf {
        self.dir.join(format!("{set}/{file}.csv"))
    }

    /// The rows of one of a set's files.
    pub fn read<T: DeserializeOwned>(&self, set: &str, file: &str) -> Result<Vec<T>> {
        self.prepare(set)?;
        Ok(rows(&fs::read(self.path(set, file))?)?)
    }

    /// Writes one of a set's files.
    pub fn write(&self, set: &str, file: &str, rows: &[impl Serialize]) -> Result<()> {
        fs::create_dir_all(self.dir.join(set))?;
        let mut table = csv::Writer::from_path(self.path(set, file))?;
        rows.iter().try_for_each(|row| table.serialize(row))?;
        Ok(table.flush()?)
    }

    /// The size of the file that [`Self::train`] wrote.
    pub fn model_bytes(&self, tool: Tool, set: &str) -> Result<f64> {
        Ok(fs::metadata(self.dir.join(model(tool, set)))?.len() as f64)
    }

    /// A `bayt` command.
    pub fn bayt(&self, words: &str, threads: u8) -> Command {
        let mut command = Command::new(&self.bayt);
        command.current_dir(&self.dir).args(words.split_whitespace());
        command.args(["--quiet", "--threads", &threads.to_string()]);
        command
    }

    /// A command that runs a script in a virtual environment.
    pub fn python(&self, venv: &str, script: &str, words: &str) -> Result<Command> {
        let mut command = Command::new(self.project.venv(venv)?.join("python"));
        command.arg(self.project.script(script)).args(words.split_whitespace());
        command.current_dir(&self.dir).env("OMP_NUM_THREADS", THREADS.to_string());
        command.env("RAYON_NUM_THREADS", THREADS.to_string());
        Ok(command)
    }

    fn command(&self, tool: Tool, words: &str, threads: u8) -> Result<Command> {
        if !tool.is_peer {
            return Ok(self.bayt(words, threads));
        }
        self.python("peers", "peers.py", &format!("{} {words}", tool.name))
    }

    fn training(&self, tool: Tool, set: &str, threads: u8) -> Result<Command> {
        self.prepare(set)?;
        let data = format!("{set}/train.csv");
        let mut words = format!("train {data} -o {}", model(tool, set));
        if !tool.is_peer {
            words += &format!(" --preset {}", tool.name);
        }
        let mut table = csv::Reader::from_path(self.dir.join(data))?;
        let group = table.headers()?.iter().find(|column| GROUPS.contains(column));
        if let Some(group) = group.filter(|_| tool == AUTO) {
            words += &format!(" --group {group}");
        }
        self.command(tool, &words, threads)
    }

    fn once(&mut self, mut command: Command, runs: u8) -> Result<Cost> {
        let done = self.costs.entry(describe(&command)).or_default();
        while done.len() < runs.into() {
            done.push(Cost::of_one_run(&mut command)?);
        }
        Ok(Cost::median(done))
    }
}

/// Runs a command, and returns what it printed.
pub fn output(mut command: Command) -> Result<Vec<u8>> {
    let output = command.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "`{}` failed ({})", describe(&command), output.status);
    Ok(output.stdout)
}

/// Runs a command, and parses the JSON that it printed.
pub fn read_json<T: DeserializeOwned>(command: Command) -> Result<T> {
    parse(&output(command)?)
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    Ok(serde_json::from_slice(json)?)
}

/// The file that [`Lab::train`] writes.
pub fn model(tool: Tool, set: &str) -> String {
    format!("{set}/{}.model", tool.name)
}
