//! From columns to a model.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bayt_core::{Counts, Model, Preset, Settings, Trainer};
use bayt_eval::{Error, Example, group_key};
use foldhash::HashSet;

use crate::column::Column;
use crate::error::{Exception, Result};
use crate::texts::Texts;

/// What an estimator has learned.
pub enum Learned {
    Model(Model),
    /// The counts of a `partial_fit` that still lack labels, and why they make no model.
    Counts(Counts, String),
}

/// The columns to learn from.
pub struct Rows<'a> {
    pub texts: Texts<'a>,
    pub labels: &'a Column,
    pub groups: Option<&'a Column>,
}

/// The columns of other authors' texts.
pub struct Others<'a> {
    pub texts: &'a Column,
    pub authors: Option<&'a Column>,
    pub groups: Option<&'a Column>,
}

impl Learned {
    pub fn fit(
        settings: Settings,
        rows: &Rows,
        others: Option<&Others>,
        stop: &Arc<AtomicBool>,
    ) -> Result<Self> {
        let mut trainer = rows.teach(settings, stop)?;
        others.into_iter().try_for_each(|others| others.teach(&mut trainer))?;
        Ok(Self::Model(trainer.finish()?))
    }

    /// Counts rows, on top of any earlier ones.
    pub fn add(
        settings: Settings,
        rows: &Rows,
        earlier: Option<&Self>,
        stop: &Arc<AtomicBool>,
    ) -> Result<Self> {
        let mut trainer = rows.teach(settings, stop)?;
        match earlier {
            Some(Self::Model(model)) => trainer.merge(&model.counts()?)?,
            Some(Self::Counts(counts, _)) => trainer.merge(counts)?,
            None => {}
        }
        Ok(Self::from_counts(trainer.into_counts()?))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Model::from_bytes(bytes.to_vec()).map(Self::Model).or_else(|error| {
            Ok(Self::from_counts(Counts::from_bytes(bytes.to_vec()).or(Err(error))?))
        })
    }

    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Model(model) => model.as_bytes(),
            Self::Counts(counts, _) => counts.as_bytes(),
        }
    }

    pub fn labels(&self) -> Vec<&str> {
        match self {
            Self::Model(model) => model.labels().collect(),
            Self::Counts(counts, _) => counts.labels().collect(),
        }
    }

    pub fn model(&self) -> Result<&Model> {
        match self {
            Self::Model(model) => Ok(model),
            Self::Counts(_, why) => Err(Exception::value(format!("so far, {why}"))),
        }
    }

    /// The model if it tuned itself. To sum up a `classic` one would read all its counts.
    pub fn tuned(&self) -> Option<&Model> {
        self.model().ok().filter(|model| model.settings().preset != Preset::Classic)
    }

    fn from_counts(counts: Counts) -> Self {
        match counts.clone().into_model() {
            Ok(model) => Self::Model(model),
            Err(why) => Self::Counts(counts, why.to_string()),
        }
    }
}

impl Rows<'_> {
    fn teach(&self, settings: Settings, stop: &Arc<AtomicBool>) -> Result<Trainer> {
        let mut trainer = Trainer::new(settings)?;
        trainer.stop_on(Arc::clone(stop));
        let labels = self.labels.strings(None)?;
        let groups = self.groups.map(|groups| groups.strings(Some(""))).transpose()?;
        let keys = groups.as_deref().map(group_keys);
        let groups = keys.as_ref().map(|keys| Vec::from_iter(keys.iter().map(AsRef::as_ref)));
        let texts = self.texts.len();
        for (found, what) in
            [(labels.len(), "labels"), (groups.as_ref().map_or(texts, Vec::len), "groups")]
        {
            if found != texts {
                return Err(Error::Lengths { texts, found, what }.into());
            }
        }
        self.texts.each_step(|first, texts| {
            let rows = first..first + texts.len();
            let (labels, groups) = (&labels[rows.clone()], groups.as_ref().map(|all| &all[rows]));
            if first == 0 && are_swapped(texts, labels) {
                return Err(Exception::value(
                    "the labels are longer and more varied than the texts; give the texts first, as \
                     in fit(texts, labels)",
                ));
            }
            // The command's reader trims them, and the same rows must give the same bytes.
            let trimmed = Example::each(texts, labels, groups)?.map(|own| Example { text: own.text.trim(), ..own });
            Ok(bayt_eval::teach(&mut trainer, trimmed).map_err(|error| match error {
                Error::Row { row, cause } => Error::Row { row: first + row, cause },
                other => other,
            })?)
        })?;
        Ok(trainer)
    }
}

impl<'a> Others<'a> {
    fn teach(&self, trainer: &mut Trainer) -> Result<()> {
        let texts = Vec::from_iter(self.texts.strings(None)?.into_iter().map(str::trim));
        if texts.iter().all(|text| text.is_empty()) {
            return Err(Exception::value("others has no text"));
        }
        let names = |column: Option<&'a Column>| match column {
            Some(column) => column.strings(Some("")),
            None => Ok(vec![""; texts.len()]),
        };
        let (authors, keys) = (names(self.authors)?, group_keys(&names(self.groups)?));
        let groups = Vec::from_iter(keys.iter().map(AsRef::as_ref));
        let others = Example::each(&texts, &authors, Some(&groups))
            .map_err(|error| Exception::value(format!("others: {error}")))?;
        Ok(bayt_eval::teach_others(trainer, others)?)
    }
}

/// What tells these groups apart, as the command does it.
pub fn group_keys<'a>(names: &[&'a str]) -> Vec<Cow<'a, str>> {
    names.iter().map(|name| group_key(name.trim())).collect()
}

/// Whether each column looks like the other. With more labels than texts, some text has several.
fn are_swapped(texts: &[&str], labels: &[&str]) -> bool {
    let bytes = |cells: &[&str]| cells.iter().map(|cell| cell.len()).sum::<usize>();
    let distinct = |cells: &[&str]| HashSet::from_iter(cells).len();
    bytes(labels) > bytes(texts) && (2..distinct(labels)).contains(&distinct(texts))
}
