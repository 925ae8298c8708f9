//! From rows to verdicts, in parallel and in order, for `predict`, `evaluate` and `cv`.

use anyhow::{Result, ensure};
use bayt_core::{Model, Pool, Prediction};
use bayt_corpus::Batch;
use bayt_report::counted;
use indexmap::IndexMap;
use rayon::prelude::*;

/// Gives a [`Sink`] one verdict for each row or, with `--by`, for each group.
pub struct Scoring<'m, S> {
    model: &'m Model,
    file: String,
    sink: S,
    groups: Option<Groups<'m>>,
    unknown: Unknown,
}

/// A row to score. A group reaches a [`Sink`] as its first row, with no text.
#[derive(Default)]
pub struct Row<'a> {
    /// Its id or, with `--by`, its group.
    pub id: &'a str,
    /// Its text.
    pub text: &'a str,
    /// Its true label, if one was read.
    pub label: &'a str,
    /// Its values in the `--keep` columns.
    pub kept: Vec<&'a str>,
    /// The line on which it starts.
    pub line: u64,
}

/// What becomes of verdicts. Threads fill parts side by side, which are then taken in order.
pub trait Sink<'m>: Sync {
    /// What a run of rows turns into.
    type Part: Send;

    /// An empty part.
    fn start(&self) -> Self::Part;

    /// Adds a verdict to a part.
    fn add(&self, part: &mut Self::Part, row: &Row, verdict: &Prediction<'m>);

    /// Takes the part that was made from `rows`.
    fn take(&mut self, rows: &[Row], part: Self::Part) -> Result<()>;
}

/// The verdicts that are only the prior, as the model knew nothing in their text.
#[derive(Clone, Copy, Default)]
pub struct Unknown {
    /// How many there are.
    pub count: u64,
    first_line: Option<u64>,
}

/// The most scores in one part, which keeps memory flat however many labels there are.
const PART_SCORES: usize = 1 << 15;
/// Enough that a thread with long texts does not keep the others waiting.
const PARTS_A_THREAD: usize = 8;

impl<'m, S: Sink<'m>> Scoring<'m, S> {
    /// Starts on the rows of `file`. With `by`, rows with the same id get one verdict.
    pub fn new(model: &'m Model, file: &str, by: Option<&str>, sink: S) -> Self {
        let groups = by.map(|column| Groups {
            model,
            file: file.to_owned(),
            column: column.to_owned(),
            by_id: IndexMap::new(),
        });
        Self { model, file: file.to_owned(), sink, groups, unknown: Unknown::default() }
    }

    /// Scores the next rows.
    pub fn add(&mut self, rows: &[Row]) -> Result<()> {
        match &mut self.groups {
            Some(groups) => score(self.model, rows, groups, &mut Unknown::default()),
            None => score(self.model, rows, &mut self.sink, &mut self.unknown),
        }
    }

    /// Gives the groups their verdicts, and warns of any verdict that is only the prior.
    pub fn finish(mut self) -> Result<(S, Unknown)> {
        let unit = if self.groups.is_some() { "group" } else { "row" };
        let groups = self.groups.map(|groups| groups.by_id).unwrap_or_default();
        for run in Vec::from_iter(&groups).chunks(part_rows(self.model)) {
            let rows: Vec<_> = run.iter().map(|(id, group)| group.as_row(id)).collect();
            let mut part = self.sink.start();
            for (row, (_, group)) in rows.iter().zip(run) {
                let verdict = group.pool.verdict();
                self.unknown.note(row, &verdict);
                self.sink.add(&mut part, row, &verdict);
            }
            self.sink.take(&rows, part)?;
        }
        if let Some(line) = self.unknown.first_line {
            let (file, all) = (self.file, counted(self.unknown.count, unit));
            tracing::warn!(
                "{file}:{line}: {all}, starting here, had nothing that the model knows, and got \
                 the prior"
            );
        }
        Ok((self.sink, self.unknown))
    }
}

impl<'a> Row<'a> {
    /// The rows of a batch whose extras are `n_kept` columns to keep, and then any `--by` column.
    pub fn all(batch: &'a Batch, n_kept: usize, by: bool) -> impl Iterator<Item = Self> {
        (0..batch.len()).map(move |row| Self {
            id: if by { batch.extra(n_kept, row) } else { batch.id(row) },
            text: batch.text(row),
            label: batch.label(row),
            kept: (0..n_kept).map(|extra| batch.extra(extra, row)).collect(),
            line: batch.line(row),
        })
    }
}

impl Unknown {
    fn note(&mut self, row: &Row, verdict: &Prediction) {
        if verdict.is_prior() {
            self.append(Self { count: 1, first_line: Some(row.line) });
        }
    }

    fn append(&mut self, later: Self) {
        self.count += later.count;
        self.first_line = self.first_line.or(later.first_line);
    }
}

fn part_rows(model: &Model) -> usize {
    PART_SCORES.div_ceil(model.labels().len())
}

fn score<'m, S: Sink<'m>>(
    model: &'m Model,
    rows: &[Row],
    sink: &mut S,
    unknown: &mut Unknown,
) -> Result<()> {
    let n_parts = PARTS_A_THREAD * rayon::current_num_threads();
    let size = rows.len().div_ceil(n_parts).clamp(1, part_rows(model));
    // Lays the model out before the threads start, so that none waits for it inside a task.
    model.priors();
    for round in rows.chunks(size * n_parts) {
        let fill = |rows: &[Row]| {
            let mut predictor = model.predictor();
            let (mut part, mut unknown) = (sink.start(), Unknown::default());
            for row in rows {
                let verdict = predictor.predict(row.text);
                unknown.note(row, verdict);
                sink.add(&mut part, row, verdict);
            }
            (part, unknown)
        };
        let parts: Vec<_> = round.par_chunks(size).map(fill).collect();
        for (rows, (part, later)) in round.chunks(size).zip(parts) {
            unknown.append(later);
            sink.take(rows, part)?;
        }
    }
    Ok(())
}

/// The `--by` groups, in the order met.
struct Groups<'m> {
    model: &'m Model,
    file: String,
    column: String,
    by_id: IndexMap<String, Group<'m>>,
}

struct Group<'m> {
    pool: Pool<'m>,
    label: String,
    kept: Vec<String>,
    line: u64,
}

impl<'m> Sink<'m> for Groups<'m> {
    type Part = Vec<Prediction<'m>>;

    fn start(&self) -> Self::Part {
        Vec::new()
    }

    fn add(&self, part: &mut Self::Part, _: &Row, verdict: &Prediction<'m>) {
        part.push(verdict.clone());
    }

    fn take(&mut self, rows: &[Row], part: Self::Part) -> Result<()> {
        let Self { model, file, column, by_id } = self;
        for (row, verdict) in rows.iter().zip(part) {
            let Row { id, line, .. } = row;
            ensure!(!id.is_empty(), "{file}:{line}: the \"{column}\" column is empty");
            let group = by_id.entry((*id).to_owned()).or_insert_with(|| Group {
                pool: model.pool(),
                label: row.label.to_owned(),
                kept: row.kept.iter().map(|&value| value.to_owned()).collect(),
                line: *line,
            });
            let kept = row.kept.iter().zip(&group.kept).map(|pair| ("--keep value", pair));
            for (what, (here, first)) in kept.chain([("label", (&row.label, &group.label))]) {
                ensure!(
                    here == first,
                    "{file}:{line}: {column} \"{id}\" has the {what} \"{here}\" here but \
                     \"{first}\" on line {}; with --by, a group can have only one",
                    group.line
                );
            }
            group.pool.add(&verdict);
        }
        Ok(())
    }
}

impl Group<'_> {
    fn as_row<'a>(&'a self, id: &'a str) -> Row<'a> {
        let kept = self.kept.iter().map(String::as_str).collect();
        Row { id, text: "", label: &self.label, kept, line: self.line }
    }
}
