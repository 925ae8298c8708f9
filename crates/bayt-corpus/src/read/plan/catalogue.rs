//! Which row of a table of metadata describes each file.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::{
    folder::Entry,
    layout::find_named,
    names::{FILE, key},
};
use crate::{
    ErrorKind, Result,
    error::{InFile, list, quote},
    read::spelling::appearance,
};

/// A table with a row for each file.
pub(crate) struct Catalogue {
    pub name: String,
    pub names: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// For each file, the rows that name it.
type Matches = Vec<Vec<usize>>;

impl Catalogue {
    /// The column that names the files, which may be `given`, and the row of each file. Only a
    /// file that describes the corpus may have none.
    pub fn join(
        &self,
        files: &[Entry],
        given: Option<&str>,
    ) -> Result<(usize, Vec<Option<usize>>)> {
        let (column, matches) = self.choose_column(files, given).in_file(&self.name)?;
        let (table, name) = (&self.name, quote(&self.names[column]));
        let mut owners = HashMap::new();
        let row = |(file, rows): (&Entry, &Vec<usize>)| {
            let cause = match rows[..] {
                [] if file.is_note() => return Ok(None),
                [] if matches.iter().all(Vec::is_empty) => format!(
                    "this file has no row in {table}, where no column holds the files' names"
                ),
                [] => format!(
                    "this file has no row in the {name} column of {table}; add one, or move the file out"
                ),
                [row, ..] if rows.iter().any(|&other| self.rows[other] != self.rows[row]) => {
                    format!("this file has several rows in the {name} column of {table}; keep one")
                }
                [row, ..] => match owners.insert(row, file.path.clone()) {
                    Some(other) if other.parent() != file.path.parent() => format!(
                        "this file and {} have the same row in {table}; write each one's path \
                         within the folder in the {name} column",
                        other.display()
                    ),
                    _ => return Ok(Some(row)),
                },
            };
            Err(ErrorKind::Ids(cause).of(&file.path.to_string_lossy()))
        };
        Ok((column, files.iter().zip(&matches).map(row).collect::<Result<_>>()?))
    }

    /// Whether no column names any of these files.
    pub fn is_about_other_files(&self, files: &[Entry], given: Option<&str>) -> bool {
        self.choose_column(files, given).is_ok_and(|(_, rows)| rows.iter().all(Vec::is_empty))
    }

    fn choose_column(
        &self,
        files: &[Entry],
        given: Option<&str>,
    ) -> Result<(usize, Matches), ErrorKind> {
        let columns = match given {
            Some(name) => vec![find_named(&self.names, name)?],
            None => Vec::from_iter(0..self.names.len()),
        };
        let ids = Vec::from_iter(files.iter().map(|file| appearance(&file.id())));
        let mut all = Vec::from_iter(columns.into_iter().map(|at| (at, self.matches(at, &ids))));
        // Where files are named by number, any column of numbers matches some.
        let merit = |(column, matches): &(usize, Matches)| {
            let found = matches.iter().filter(|rows| !rows.is_empty()).count();
            (found > 0 && FILE.has(&key(&self.names[*column])), found)
        };
        all.sort_by_cached_key(|one| Reverse(merit(one)));
        let best = all.first().ok_or(ErrorKind::NoRows)?;
        match all.iter().find(|other| merit(other) == merit(best) && other.1 != best.1) {
            Some(other) => Err(ErrorKind::Ambiguous(format!(
                "{} could each hold the files' names; choose one with --id-column",
                list(&[best.0, other.0].map(|column| self.names[column].clone()))
            ))),
            None => Ok(all.swap_remove(0)),
        }
    }

    /// Seeks each file by its path and then by its name, with and then without its extension.
    /// Last, it passes over the folders and the extension that a cell has.
    fn matches(&self, column: usize, ids: &[String]) -> Matches {
        let cells = self.rows.iter().map(|row| appearance(&row[column]).replace('\\', "/"));
        let cells = Vec::from_iter(cells);
        let [mut exact, mut loose] = [(); 2].map(|()| HashMap::<_, Vec<_>>::new());
        for (row, cell) in cells.iter().enumerate() {
            exact.entry(cell.trim_start_matches("./")).or_default().push(row);
            loose.entry(stem(name(cell))).or_default().push(row);
        }
        let find = |id: &String| {
            let forms = [id, stem(id), name(id), stem(name(id))];
            forms.iter().find_map(|form| exact.get(form)).or(loose.get(forms[3])).cloned()
        };
        ids.iter().map(|id| find(id).unwrap_or_default()).collect()
    }
}

fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A name without its extension. The `.1` of `vol.1` is none.
fn stem(name: &str) -> &str {
    let name = name.strip_suffix(".gz").unwrap_or(name);
    let is_extension = |end: &str| end.len() <= 5 && end.bytes().all(|it| it.is_ascii_alphabetic());
    name.rsplit_once('.').filter(|(_, end)| is_extension(end)).map_or(name, |(stem, _)| stem)
}
