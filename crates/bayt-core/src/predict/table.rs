//! Either kind of table, and the steps of adding up its weights. Each starts to load what the next
//! will read.

use super::exact::Weights;
use crate::format::Body;
use crate::format::index::Index;
use crate::format::table::{Layout, Rows, Sizes};
use crate::text::Key;

pub(super) enum Table {
    Exact(Weights),
    /// Read in place.
    Stored(Layout, Body),
}

impl Table {
    /// The index, from which to [fetch](Index::fetch) each key.
    #[inline(always)]
    pub fn index(&self) -> Index<'_> {
        match self {
            Self::Exact(table) => table.index(),
            Self::Stored(layout, body) => layout.index(body.get()),
        }
    }

    /// Sets `rows` to those of `keys`, and returns how many of them are known.
    #[inline(always)]
    pub fn find(&self, keys: &[Key], rows: &mut Rows) -> usize {
        match self {
            Self::Exact(table) => table.find(keys, rows),
            Self::Stored(layout, body) => layout.find(body.get(), keys, rows),
        }
    }

    /// Starts loading any of the rows that finding them did not.
    #[inline(always)]
    pub fn fetch(&self, rows: &Rows) {
        if let Self::Exact(table) = self {
            table.fetch(rows);
        }
    }

    /// Adds the rows to `weights`. Only a stored table measures their sizes.
    #[inline(always)]
    pub fn add(&self, rows: &mut Rows, weights: &mut [f64]) -> Sizes {
        match self {
            Self::Exact(table) => {
                table.add(rows, weights);
                Sizes::default()
            }
            Self::Stored(layout, body) => layout.add(body.get(), rows, weights),
        }
    }
}
