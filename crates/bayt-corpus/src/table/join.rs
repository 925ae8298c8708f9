//! Lines up files of labels by id.

use bayt_core::fingerprint;
use rayon::prelude::*;

use super::id_index::{ABSENT, IdIndex};
use crate::{
    ErrorKind, IdProblems, Labels, Reader, Result,
    error::{InFile, quote},
    formula,
};

/// The rows whose id is in both of two files, in the first file's order.
///
/// Labels are indices into [`Joined::labels`], and `None` is an abstention. Where a file
/// repeats an id, its first row counts.
#[derive(Debug)]
pub struct Joined {
    /// The labels of all the files, sorted.
    pub labels: Vec<String>,
    /// Each row's label in the first file.
    pub first: Vec<Option<u32>>,
    /// Each row's label in the second file.
    pub second: Vec<Option<u32>>,
    /// Each row's true label, if a truth was given. It is `None` where the truth lacks one.
    pub truth: Option<Vec<Option<u32>>>,
    /// The ids that could not be paired.
    pub mismatches: IdProblems,
    ids: Picked,
    texts: Option<Picked>,
}

impl Joined {
    /// Reads and joins files that were opened with [`Columns::comparison`](crate::Columns::comparison).
    pub fn new(first: Reader, second: Reader, truth: Option<Reader>) -> Result<Self> {
        let ((first, second), truth) = rayon::join(
            || rayon::join(|| Side::read(first), || Side::read(second)),
            || truth.map(Side::read).transpose(),
        );
        let (mut first, mut second, mut truth) = (first?, second?, truth?);
        check_numbering(&Vec::from_iter([&first, &second].into_iter().chain(&truth)))?;
        let labels =
            share_labels([&mut first, &mut second].into_iter().chain(&mut truth).collect())?;

        let (in_second, in_truth) = rayon::join(
            || first.index.partners(&second.index),
            || truth.as_ref().map(|truth| first.index.partners(&truth.index)),
        );
        let first_rows: Vec<u32> =
            (0..in_second.len() as u32).filter(|&row| in_second[row as usize] != ABSENT).collect();
        let pick = |partners: Vec<u32>| -> Vec<u32> {
            first_rows.iter().map(|&row| partners[row as usize]).collect()
        };
        let (second_rows, truth_rows) = (pick(in_second), in_truth.map(pick));
        let truth = truth.zip(truth_rows);
        check_texts((&first, &first_rows), (&second, &second_rows))?;
        if let Some((truth, rows)) = &truth {
            check_texts((&first, &first_rows), (truth, rows))?;
            check_texts((&second, &second_rows), (truth, rows))?;
        }

        let mut mismatches = IdProblems {
            missing: first.ids_outside(&first_rows),
            extra: second.ids_outside(&second_rows),
            repeated_in_a: first.ids_at(&first.repeated),
            repeated_in_b: second.ids_at(&second.repeated),
            ..IdProblems::default()
        };
        if let Some((truth, rows)) = &truth {
            let missing = first_rows
                .iter()
                .zip(rows)
                .filter(|&(_, &partner)| truth.code_at(partner).is_none());
            mismatches.without_truth = first.ids_at(missing.map(|(row, _)| row));
            mismatches.only_in_truth = truth.ids_outside(rows);
            mismatches.repeated_in_truth = truth.ids_at(&truth.repeated);
        }
        // Freed before the results are made, to lower the peak of memory.
        (first.index, second.index) = Default::default();
        Ok(Self {
            labels,
            first: first.codes_at(&first_rows),
            second: second.codes_at(&second_rows),
            truth: truth.as_ref().map(|(truth, rows)| truth.codes_at(rows)),
            mismatches,
            texts: (first.texts.map(|strings| Picked { strings, rows: first_rows.clone() }))
                .or(second.texts.map(|strings| Picked { strings, rows: second_rows }))
                .or(truth.and_then(|(truth, rows)| Some(Picked { strings: truth.texts?, rows }))),
            ids: Picked { strings: first.ids, rows: first_rows },
        })
    }

    /// The number of rows in both files.
    pub fn len(&self) -> usize {
        self.first.len()
    }

    /// Whether the files share no id.
    pub fn is_empty(&self) -> bool {
        self.first.is_empty()
    }

    /// A row's id.
    pub fn id(&self, row: usize) -> &str {
        self.ids.get(row)
    }

    /// Whether any of the files has a text column.
    pub fn has_text(&self) -> bool {
        self.texts.is_some()
    }

    /// A row's text, from the first of the files that has a text column, or else `""`.
    pub fn text(&self, row: usize) -> &str {
        self.texts.as_ref().map_or("", |texts| texts.get(row))
    }
}

/// One file in memory.
struct Side {
    name: String,
    ids: Strings,
    /// Whether the ids are only the rows' numbers.
    numbered: bool,
    texts: Option<Strings>,
    labels: Labels,
    /// [`ABSENT`] for an abstention, which takes half the memory of an `Option`.
    codes: Vec<u32>,
    index: IdIndex,
    /// The first row of each repeated id.
    repeated: Vec<u32>,
}

impl Side {
    fn read(mut reader: Reader) -> Result<Self> {
        let (name, id_column) = (reader.name().to_owned(), reader.id_column().map(str::to_owned));
        let numbered = id_column.is_none();
        if numbered {
            tracing::warn!("{name}: there is no id column, so rows are numbered from 1");
        }
        let (mut ids, mut texts) = (Strings::default(), reader.has_text().then(Strings::default));
        let mut codes = Vec::new();
        while let Some(batch) = reader.next_batch()? {
            if codes.len() + batch.len() >= ABSENT as usize {
                return Err(ErrorKind::too_many_rows().of(&name));
            }
            for row in 0..batch.len() {
                let id = formula::unguard(batch.id(row));
                if id.is_empty() {
                    return Err(ErrorKind::empty_cell(id_column.as_deref().unwrap_or("id"))
                        .blame(batch.origin(row)));
                }
                ids.push(id);
                if let Some(texts) = &mut texts {
                    texts.push(batch.text(row));
                }
            }
            codes.extend(batch.codes.iter().map(|code| code.unwrap_or(ABSENT)));
        }
        let mut index = IdIndex::new((0..codes.len() as u32).map(|row| ids.get(row)));
        let repeated = index.remove_repeats();
        let labels = reader.labels().clone();
        Ok(Self { name, ids, numbered, texts, labels, codes, index, repeated })
    }

    fn code_at(&self, row: u32) -> Option<u32> {
        self.codes.get(row as usize).copied().filter(|&code| code != ABSENT)
    }

    fn codes_at(&self, rows: &[u32]) -> Vec<Option<u32>> {
        rows.par_iter().map(|&row| self.code_at(row)).collect()
    }

    fn ids_at<'a>(&self, rows: impl IntoIterator<Item = &'a u32>) -> Vec<String> {
        rows.into_iter().map(|&row| self.ids.get(row).to_owned()).collect()
    }

    /// The distinct ids that are not at any of `rows`.
    fn ids_outside(&self, rows: &[u32]) -> Vec<String> {
        if rows.iter().filter(|&&row| row != ABSENT).count() == self.codes.len() {
            return Vec::new();
        }
        let mut paired = vec![false; self.codes.len()];
        rows.iter().filter(|&&row| row != ABSENT).for_each(|&row| paired[row as usize] = true);
        let mut outside: Vec<_> = self.index.rows().filter(|&row| !paired[row as usize]).collect();
        outside.sort_unstable();
        self.ids_at(&outside)
    }
}

/// Fails unless a file without ids has a row for every id of the others. If they count from 0,
/// or it has lost a row, its rows would be paired with their neighbours.
fn check_numbering(sides: &[&Side]) -> Result<()> {
    for side in sides.iter().filter(|side| side.numbered) {
        let rows = side.codes.len();
        let is_row = |id: &&str| id.parse().is_ok_and(|row| (1..=rows).contains(&row));
        for other in sides {
            let mut ids = (0..other.codes.len() as u32).map(|row| other.ids.get(row));
            if let Some(id) = ids.find(|id| !is_row(id)) {
                let cause = format!(
                    "there is no id column, and row numbers from 1 to {rows} cannot stand in for \
                     one, as {} has the id {}; add the ids, or choose their column with --id-column",
                    other.name,
                    quote(id)
                );
                return Err(ErrorKind::Ids(cause).of(&side.name));
            }
        }
    }
    Ok(())
}

/// Fails if the first paired rows whose texts differ were not edited but moved, as when each file
/// numbers its rows in its own order.
fn check_texts((a, a_rows): (&Side, &[u32]), (b, b_rows): (&Side, &[u32])) -> Result<()> {
    let (Some(a_texts), Some(b_texts)) = (&a.texts, &b.texts) else { return Ok(()) };
    let clash = a_rows.par_iter().zip(b_rows).find_map_first(|(&a_row, &b_row)| {
        let texts = [a_texts.get(a_row), b_texts.get((b_row != ABSENT).then_some(b_row)?)];
        let [x, y] = texts.map(formula::unguard);
        let differ = x != y && !x.is_empty() && !y.is_empty() && fingerprint(x) != fingerprint(y);
        differ.then_some((a_row, texts))
    });
    let moved = |(_, [_, here]): &(u32, [&str; 2])| {
        (0..a_texts.ends.len() as u32).any(|row| a_texts.get(row) == *here)
    };
    let Some((row, texts)) = clash.filter(moved) else { return Ok(()) };
    let ([there, here], id) = (texts.map(quote), quote(a.ids.get(row)));
    let cause = format!(
        "the id {id} has the text {here} here but {there} in {}, where that text has another id; \
         give the rows the same ids in both files",
        a.name
    );
    Err(ErrorKind::Ids(cause).of(&b.name))
}

/// Recodes every side into one sorted list of labels, which it returns.
fn share_labels(sides: Vec<&mut Side>) -> Result<Vec<String>> {
    let mut shared = Labels::default();
    let recodings: Vec<_> = sides
        .iter()
        .map(|side| shared.absorb(&side.labels).in_file(&side.name))
        .collect::<Result<_>>()?;
    let mut sorted = shared.names().to_vec();
    sorted.sort_unstable();
    let rank =
        |code: u32| sorted.partition_point(|label| *label < shared.names()[code as usize]) as u32;
    for (side, recoding) in sides.into_iter().zip(recodings) {
        let ranks: Vec<_> = recoding.into_iter().map(|code| code.map_or(ABSENT, rank)).collect();
        side.codes
            .iter_mut()
            .filter(|code| **code != ABSENT)
            .for_each(|code| *code = ranks[*code as usize]);
    }
    Ok(sorted)
}

/// Many strings in one buffer.
#[derive(Debug, Default)]
struct Strings {
    buffer: String,
    ends: Vec<usize>,
}

impl Strings {
    fn push(&mut self, value: &str) {
        self.buffer.push_str(value);
        self.ends.push(self.buffer.len());
    }

    fn get(&self, row: u32) -> &str {
        let start = row.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.buffer[start..self.ends[row as usize]]
    }
}

/// One file's strings, in the order of the joined rows.
#[derive(Debug)]
struct Picked {
    strings: Strings,
    rows: Vec<u32>,
}

impl Picked {
    fn get(&self, row: usize) -> &str {
        if self.rows[row] == ABSENT { "" } else { self.strings.get(self.rows[row]) }
    }
}
