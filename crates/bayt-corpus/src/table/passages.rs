//! Where in their tables the long passages that texts share are.

use std::cmp::Reverse;

use bayt_eval::{MIN_PASSAGE_BYTES, shared_passages};
use hashbrown::HashSet;

use crate::{Place, SharedPassage, Table};

impl Table {
    /// The long passages that texts share, within or among `tables`, with the most repeated
    /// first. A text that repeats another whole is left to [`Table::audit`] and
    /// [`Table::overlap`].
    pub fn shared_passages(tables: &[&Self]) -> Vec<SharedPassage> {
        let (mut rows, mut texts, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        let ids: Vec<_> = tables.iter().map(|table| table.column("id").ok()).collect();
        for (table, ids) in tables.iter().zip(&ids) {
            for (row, text) in table.texts().into_iter().enumerate() {
                if text.len() >= MIN_PASSAGE_BYTES && seen.insert(table.fingerprints().get(row)) {
                    rows.push((table, row, ids.as_ref().map(|ids| ids[row])));
                    texts.push(text);
                }
            }
        }
        let place = |text: usize| {
            let (table, row, id) = rows[text];
            let label = Some(table.label(row).to_owned()).filter(|label| !label.is_empty());
            Place {
                file: table.name.clone(),
                line: table.lines[row],
                id: id.map(str::to_owned),
                label,
            }
        };
        let mut passages =
            Vec::from_iter(shared_passages(&texts).into_iter().map(|(text, holders)| {
                SharedPassage {
                    text: text.to_owned(),
                    places: holders.into_iter().map(place).collect(),
                }
            }));
        passages.sort_by_key(|passage| Reverse(passage.text.len() * (passage.places.len() - 1)));
        passages
    }
}
