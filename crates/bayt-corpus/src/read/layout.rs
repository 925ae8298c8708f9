//! Which column is the text, which the label and which the id.

use super::{
    columns::{Fallback, Predictions, Search},
    halves::halves,
    spelling::appearance,
};
use crate::{Columns, ErrorKind, Need, ReadOptions};

/// Where the wanted columns lie in a row.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub names: Vec<String>,
    /// How many columns the table has. Any after them have no name and should be empty.
    pub width: usize,
    /// Several, if the text is joined from them.
    pub text: Vec<usize>,
    pub label: Option<usize>,
    pub id: Option<usize>,
    pub extras: Vec<usize>,
    /// Columns that a caller who wants them all does not get, as they cannot be text.
    pub left_out: Vec<String>,
}

impl Layout {
    pub fn new(
        names: Vec<String>,
        options: &ReadOptions,
        columns: &Columns,
    ) -> Result<Self, ErrorKind> {
        let [text, label, id] = columns.searches;
        let text = TEXT.find(&names, options, columns.text, text)?;
        let label = LABEL.find(&names, options, columns.label, label)?.pop();
        let id = ID.find(&names, options, columns.id, id)?.pop();
        if let Some(column) = label.filter(|label| text.contains(label)) {
            return Err(ErrorKind::SameColumn(names[column].clone()));
        }
        let width =
            names.iter().rposition(|name| !name.trim().is_empty()).map_or(0, |last| last + 1);
        let mut extras: Vec<_> =
            columns.extras.iter().map(|name| find_named(&names, name)).collect::<Result<_, _>>()?;
        if columns.all {
            extras.extend(0..width);
        }
        Ok(Self { names, width, text, label, id, extras, left_out: Vec::new() })
    }

    /// The columns that the caller asked for by role or by name.
    pub fn needed(&self, columns: &Columns) -> impl Iterator<Item = usize> {
        let named = &self.extras[..columns.extras.len()];
        self.text.iter().chain(&self.label).chain(&self.id).chain(named).copied()
    }

    pub fn is_text_or_id(&self, column: usize) -> bool {
        self.text.contains(&column) || self.id == Some(column)
    }

    /// Drops the columns that nobody wants, for formats that can skip them.
    pub fn narrow(mut self) -> Self {
        let roles = self.text.iter_mut().chain(&mut self.label).chain(&mut self.id);
        let slots: Vec<_> = roles.chain(&mut self.extras).collect();
        let mut kept: Vec<usize> = slots.iter().map(|slot| **slot).collect();
        kept.sort_unstable();
        kept.dedup();
        for slot in slots {
            *slot = kept.partition_point(|column| column < slot);
        }
        self.names = kept.iter().map(|&column| self.names[column].clone()).collect();
        self.width = kept.len();
        self
    }
}

/// How much a row looks like a header: 2 for each role's own or given name, 1 for a usual one.
pub(crate) fn header_score(row: &[String], options: &ReadOptions) -> usize {
    let keys: Vec<_> = row.iter().map(|cell| key(cell)).collect();
    let score = |role: &Role| {
        let given = Vec::from_iter((role.given)(options).iter().map(|name| key(name)));
        if keys.iter().any(|key| key == role.name || given.contains(key)) {
            2
        } else {
            usize::from(keys.iter().any(|key| role.is_usual(key)))
        }
    };
    let text = score(&TEXT).max(2 * usize::from(TEXT.halves(row, None).is_some()));
    text + score(&LABEL) + score(&ID)
}

/// Whether a column of this name is taken for the id without being asked for.
pub(crate) fn is_id(name: &str) -> bool {
    let key = key(name);
    key == ID.name || ID.is_usual(&key)
}

/// The one column with this name.
pub(crate) fn find_named(names: &[String], wanted: &str) -> Result<usize, ErrorKind> {
    let mut found: Vec<_> = (0..names.len()).filter(|&column| names[column] == wanted).collect();
    if found.is_empty() {
        found = matching(names, |name| name == key(wanted));
    }
    match found[..] {
        [column] => Ok(column),
        [] => Err(missing(wanted, names, "check its spelling".to_owned())),
        _ => Err(several(wanted, names, &found, "rename all but one".to_owned())),
    }
}

struct Role {
    name: &'static str,
    usual: &'static str,
    given: fn(&ReadOptions) -> &[String],
}

const TEXT: Role = Role {
    name: "text",
    usual: "texts sentence review comment message content body document tweet verse question \
            متن بیت مصراع مصرع",
    given: |options| &options.text_columns,
};

const LABEL: Role = Role {
    name: "label",
    usual: "labels class category author poet sentiment target prediction predicted pred \
            predictedlabel برچسب شاعر نویسنده",
    given: |options| options.label_column.as_slice(),
};

const ID: Role = Role {
    name: "id",
    usual: "identifier rowid textid docid no. # شناسه شماره",
    given: |options| options.id_column.as_slice(),
};

impl Role {
    fn is_usual(&self, key: &str) -> bool {
        self.usual.split(' ').any(|usual| usual == key)
    }

    fn halves(&self, names: &[String], found: Option<usize>) -> Option<Vec<usize>> {
        halves(names, found, |stem| stem == self.name || self.is_usual(stem))
    }

    /// The role's column, if any. Only the options can give it several.
    fn find(
        &self,
        names: &[String],
        options: &ReadOptions,
        need: Need,
        search: Search,
    ) -> Result<Vec<usize>, ErrorKind> {
        if need == Need::Unused {
            return Ok(Vec::new());
        }
        // Beside `truth`, as in the output of cross-validation, `label` holds predictions.
        let has_truth = search.predictions == Predictions::PassedOver
            && names.iter().any(|name| key(name) == "truth");
        let mut found = matching(names, |key| key == if has_truth { "truth" } else { self.name });
        let is_guess = |key: &str| {
            (key.starts_with("pred") && self.is_usual(key)) || (has_truth && key == self.name)
        };
        let is_meant = |given: &String| {
            search.predictions != Predictions::PassedOver
                || found.is_empty()
                || !is_guess(&key(given))
        };
        let given = (self.given)(options);
        if given.iter().any(is_meant) {
            let may_differ = search.fallback == Fallback::AnyName
                || (search.fallback == Fallback::OwnName && !found.is_empty());
            match given.iter().map(|name| find_named(names, name)).collect() {
                Err(ErrorKind::NoColumn { .. }) if may_differ => {}
                named => return named,
            }
        }
        if search.predictions == Predictions::Rival && !found.is_empty() {
            // Beside a column of predictions, `label` is as likely to hold the truth.
            found.extend(matching(names, is_guess));
        }
        if found.is_empty() {
            let is_like = |key: &str| search.eager && key.ends_with(self.name);
            found = matching(names, |key| self.is_usual(key) || is_like(key));
        }
        let is_text = self.name == TEXT.name;
        if is_text
            && !search.only_if_clear
            && found.len() < 2
            && let Some(halves) = self.halves(names, found.first().copied())
        {
            return Err(ErrorKind::Halves(halves.iter().map(|&it| names[it].clone()).collect()));
        }
        let advice = format!("choose it with --{}-column", self.name);
        match found[..] {
            [_] => Ok(found),
            [] if need == Need::Optional => Ok(found),
            [] if options.no_header && names.len() == 1 && is_text => Ok(vec![0]),
            [] => Err(missing(self.name, names, advice)),
            _ if search.only_if_clear => Ok(Vec::new()),
            _ if is_text => {
                Err(several(self.name, names, &found, advice + ", or repeat that to join them"))
            }
            _ => Err(several(self.name, names, &found, advice)),
        }
    }
}

fn missing(wanted: &str, names: &[String], advice: String) -> ErrorKind {
    ErrorKind::NoColumn { wanted: wanted.to_owned(), columns: names.to_vec(), advice }
}

fn several(wanted: &str, names: &[String], found: &[usize], advice: String) -> ErrorKind {
    let columns = found.iter().map(|&column| names[column].clone()).collect();
    ErrorKind::SeveralColumns { wanted: wanted.to_owned(), columns, advice }
}

fn matching(names: &[String], accept: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..names.len()).filter(|&column| accept(&key(&names[column]))).collect()
}

/// A name without its case and spacing.
pub(super) fn key(name: &str) -> String {
    let mut key = appearance(name).to_lowercase();
    key.retain(|c| !c.is_whitespace() && !"_-\u{200c}\u{200e}\u{200f}\u{feff}".contains(c));
    key
}
