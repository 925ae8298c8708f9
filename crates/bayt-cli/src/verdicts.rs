//! What `predict`, `evaluate` and `cv` add to the library's verdicts: the lines of the file.

use anyhow::{Error, Result, anyhow};
use bayt_corpus::Batch;
use bayt_eval::{Doubts, GroupVerdict, Groups, Scorer};
use bayt_report::{counted, strangers_note, unit};

/// The file and the `--by` column, for messages about groups.
pub struct By<'a> {
    /// The file's name.
    pub file: &'a str,
    /// The column's name.
    pub column: &'a str,
}

/// The `--by` groups, whose rows must agree in all but their text.
pub struct Grouped<'a> {
    by: By<'a>,
    n_kept: usize,
    groups: Groups<'a>,
    firsts: Vec<FirstRow>,
}

/// What a group's first row says of the whole group.
pub struct FirstRow {
    /// Its true label, if one was read.
    pub label: String,
    /// Its values in the `--keep` columns.
    pub kept: Vec<String>,
    line: u64,
}

/// What is doubtful about a file's verdicts, which must not pass in silence.
#[derive(Default)]
pub struct Warnings {
    doubts: Doubts,
    first_prior_only: Option<u64>,
}

impl By<'_> {
    /// The error for a row without a group.
    pub fn no_group(&self, line: u64) -> Error {
        anyhow!("{}:{line}: the \"{}\" column is empty", self.file, self.column)
    }

    /// The error for a row whose `what` is not its group's. Each value comes with its line.
    pub fn mixed(&self, group: &str, what: &str, here: (&str, u64), first: (&str, u64)) -> Error {
        let (Self { file, column }, (value, line), (first_value, first_line)) = (self, here, first);
        anyhow!(
            "{file}:{line}: {column} \"{group}\" has the {what} \"{value}\" here but \
             \"{first_value}\" on line {first_line}; with --by, a group can have only one"
        )
    }
}

impl<'a> Grouped<'a> {
    /// Starts on batches whose extras are `n_kept` columns to keep, and then the `--by` column.
    pub fn new(scorer: Scorer<'a>, by: By<'a>, n_kept: usize) -> Self {
        Self { by, n_kept, groups: Groups::new(scorer), firsts: Vec::new() }
    }

    /// Adds some rows of a batch to their groups.
    pub fn add(&mut self, batch: &Batch, rows: &[usize]) -> Result<()> {
        let texts = Vec::from_iter(rows.iter().map(|&row| batch.text(row)));
        let names = Vec::from_iter(rows.iter().map(|&row| batch.extra(self.n_kept, row)));
        let numbers = self.groups.add(&texts, &names).map_err(|error| match error {
            bayt_eval::Error::NoGroup { row } => self.by.no_group(batch.line(rows[row])),
            other => other.into(),
        })?;
        for ((&row, name), number) in rows.iter().zip(names).zip(numbers) {
            let (label, line) = (batch.label(row), batch.line(row));
            let kept = (0..self.n_kept).map(|extra| batch.extra(extra, row));
            let Some(first) = self.firsts.get(number) else {
                let kept = kept.map(str::to_owned).collect();
                self.firsts.push(FirstRow { label: label.to_owned(), kept, line });
                continue;
            };
            let kept = kept.zip(&first.kept).map(|pair| ("--keep value", pair));
            let mut values = kept.chain([("label", (label, &first.label))]);
            if let Some((what, (here, there))) = values.find(|(_, (here, there))| here != there) {
                return Err(self.by.mixed(name, what, (here, line), (there, first.line)));
            }
        }
        Ok(())
    }

    /// Each group's verdict and first row, in the order met.
    pub fn finish(self, warnings: &mut Warnings) -> Vec<(GroupVerdict<'a>, FirstRow)> {
        let all = Vec::from_iter(self.groups.into_verdicts().zip(self.firsts));
        let mut doubts = Doubts::default();
        for (number, (group, _)) in all.iter().enumerate() {
            // Every group is measured, as if it were a batch of its own.
            doubts.note(number, 1, &group.prediction);
        }
        warnings.add(doubts, |number| all[number].1.line);
        all
    }
}

impl Warnings {
    /// Adds the doubts about some rows, whose lines `line` knows.
    pub fn add(&mut self, doubts: Doubts, line: impl Fn(usize) -> u64) {
        self.doubts.append(doubts);
        self.first_prior_only = self.first_prior_only.or(doubts.first_prior_only.map(line));
    }

    /// Warns of verdicts that are only the prior.
    pub fn of_priors(&self, file: &str, by: &Option<String>) {
        if let Some(line) = self.first_prior_only {
            let all = counted(self.doubts.prior_only, unit(by));
            tracing::warn!(
                "{file}:{line}: {all}, starting here, had nothing that the model knows, and got \
                 the prior"
            );
        }
    }

    /// Warns if there are far more strangers than chance allows.
    pub fn of_strangers(&self, file: &str, by: &Option<String>) {
        if let Some(strangers) = self.doubts.strangers() {
            let note = strangers_note(strangers, unit(by));
            tracing::warn!("{file}: {note} `bayt predict --typicality` shows which.");
        }
    }
}
