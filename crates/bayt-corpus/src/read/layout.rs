//! Which column is the text, which the label and which the id.

use super::{
    columns::{Fallback, Predictions, Search},
    labels::appearance,
};
use crate::{Columns, ErrorKind, Need, ReadOptions};

/// Where the wanted columns lie in a row.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub names: Vec<String>,
    /// How many columns the table has. Any after them have no name and should be empty.
    pub width: usize,
    pub text: Option<usize>,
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
        let label = LABEL.find(&names, options, columns.label, label)?;
        let id = ID.find(&names, options, columns.id, id)?;
        if let Some(column) = text.filter(|_| text == label) {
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

    /// Drops the columns that nobody wants, for formats that can skip them.
    pub fn narrow(mut self) -> Self {
        let roles = [&mut self.text, &mut self.label, &mut self.id];
        let slots: Vec<_> = roles.into_iter().flatten().chain(&mut self.extras).collect();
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
        let given = (role.given)(options).map(key);
        if keys.iter().any(|key| key == role.name || Some(key) == given.as_ref()) {
            2
        } else {
            usize::from(keys.iter().any(|key| role.is_usual(key)))
        }
    };
    [TEXT, LABEL, ID].iter().map(score).sum()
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
    given: fn(&ReadOptions) -> Option<&str>,
}

const TEXT: Role = Role {
    name: "text",
    usual: "texts sentence review comment message content body document tweet verse question \
            متن بیت مصراع مصرع",
    given: |options| options.text_column.as_deref(),
};

const LABEL: Role = Role {
    name: "label",
    usual: "labels class category author poet sentiment target prediction predicted pred \
            predictedlabel برچسب شاعر نویسنده",
    given: |options| options.label_column.as_deref(),
};

const ID: Role = Role {
    name: "id",
    usual: "identifier rowid textid docid no. # شناسه شماره",
    given: |options| options.id_column.as_deref(),
};

impl Role {
    fn is_usual(&self, key: &str) -> bool {
        self.usual.split(' ').any(|usual| usual == key)
    }

    fn find(
        &self,
        names: &[String],
        options: &ReadOptions,
        need: Need,
        search: Search,
    ) -> Result<Option<usize>, ErrorKind> {
        if need == Need::Unused {
            return Ok(None);
        }
        let mut found = matching(names, |key| key == self.name);
        let is_guess = |key: &str| key.starts_with("pred") && self.is_usual(key);
        let is_meant = |given: &&str| {
            search.predictions != Predictions::PassedOver
                || found.is_empty()
                || !is_guess(&key(given))
        };
        if let Some(given) = (self.given)(options).filter(is_meant) {
            let may_differ = search.fallback == Fallback::AnyName
                || (search.fallback == Fallback::OwnName && !found.is_empty());
            match find_named(names, given) {
                Err(ErrorKind::NoColumn { .. }) if may_differ => {}
                named => return named.map(Some),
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
        let advice = format!("choose it with --{}-column", self.name);
        match found[..] {
            [column] => Ok(Some(column)),
            [] if need == Need::Optional => Ok(None),
            [] if options.no_header && names.len() == 1 && self.name == TEXT.name => Ok(Some(0)),
            [] => Err(missing(self.name, names, advice)),
            _ if search.only_if_clear => Ok(None),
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
fn key(name: &str) -> String {
    let mut key = appearance(name).to_lowercase();
    key.retain(|c| !c.is_whitespace() && !"_-\u{200c}\u{200e}\u{200f}\u{feff}".contains(c));
    key
}
