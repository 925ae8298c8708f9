//! The groups of `--by`, and their faults in terms of the file.

use anyhow::{Error, Result, anyhow};
use bayt_core::Prediction;
use bayt_corpus::{Batch, Origin, group_key};
use bayt_eval::{Diagnostics, Groups, Scorer};

use crate::warnings::Warnings;

/// The `--by` groups, whose rows must agree in all but their text.
pub struct Grouped<'a> {
    column: &'a str,
    n_kept: usize,
    groups: Groups<'a>,
    firsts: Vec<FirstRow>,
}

/// What a group's first row says of the whole group.
pub struct FirstRow {
    /// The group's name.
    pub name: String,
    /// Its true label, if one was read.
    pub label: String,
    /// Its values in the `--keep` columns.
    pub kept: Vec<String>,
    origin: Origin,
}

impl<'a> Grouped<'a> {
    /// Starts on batches whose extras are `n_kept` columns to keep, and then `column`.
    pub fn new(scorer: Scorer<'a>, column: &'a str, n_kept: usize) -> Self {
        Self { column, n_kept, groups: Groups::new(scorer), firsts: Vec::new() }
    }

    /// Adds some rows of a batch to their groups.
    pub fn add(&mut self, batch: &Batch, rows: &[usize]) -> Result<()> {
        let texts = Vec::from_iter(rows.iter().map(|&row| batch.text(row)));
        let keys = Vec::from_iter(rows.iter().map(|&row| group_key(batch.extra(self.n_kept, row))));
        let numbers = self.groups.add(&texts, &keys).map_err(|error| match error {
            bayt_eval::Error::NoGroup { row } => no_group(self.column, &batch.origin(rows[row])),
            other => other.into(),
        })?;
        for (&row, number) in rows.iter().zip(numbers) {
            let (name, label) = (batch.extra(self.n_kept, row), batch.label(row));
            let kept = (0..self.n_kept).map(|extra| batch.extra(extra, row));
            let Some(first) = self.firsts.get(number) else {
                let (name, label) = (name.to_owned(), label.to_owned());
                let kept = kept.map(str::to_owned).collect();
                self.firsts.push(FirstRow { name, label, kept, origin: batch.origin(row) });
                continue;
            };
            let kept = kept.zip(&first.kept).map(|pair| ("--keep value", pair));
            let mut values = kept.chain([("label", (label, &first.label))]);
            if let Some((what, (here, there))) = values.find(|(_, (here, there))| here != there) {
                let values = [(here, batch.origin(row)), (there, first.origin.clone())];
                return Err(mixed(self.column, name, what, values));
            }
        }
        Ok(())
    }

    /// Each group's verdict and first row, in the order met. A verdict has a score for every
    /// label, so each is made only when it is asked for.
    pub fn finish(
        self,
        warnings: &mut Warnings,
    ) -> impl Iterator<Item = (Prediction<'a>, FirstRow)> {
        self.groups.into_verdicts().zip(self.firsts).map(|(group, first)| {
            // Every group is measured, as if it were a batch of its own.
            let mut diagnostics = Diagnostics::default();
            diagnostics.note(0, 1, &group.prediction);
            warnings.add(diagnostics, |_| first.origin.clone());
            (group.prediction, first)
        })
    }
}

/// The error for a row without a group.
pub fn no_group(column: &str, origin: &Origin) -> Error {
    anyhow!("{origin}: the \"{column}\" column is empty")
}

/// The error for a row whose `what` is not that of its group's first row.
pub fn mixed(column: &str, group: &str, what: &str, values: [(&str, Origin); 2]) -> Error {
    let [(value, origin), (first_value, first_origin)] = values;
    anyhow!(
        "{origin}: {column} \"{group}\" has the {what} \"{value}\" here but \"{first_value}\" at \
         {first_origin}; with --by, a group can have only one"
    )
}
