//! The bounded share of the rows that self-tuning reads again.

use crate::train::count::{Batch, Row};

/// The groups with the lowest hashes, as many as fit. Each is whole, so it can be taken out of the
/// counts exactly, and the choice favours neither early rows nor late ones.
///
/// A group is the rows that were given one name, or else the repeats of one text.
pub(crate) struct Sample {
    kept: Batch,
    budget: usize,
    /// The lowest hash of a group that was dropped.
    cutoff: Option<u64>,
}

/// A row of the finished sample.
pub(super) struct Sampled<'a> {
    pub text: &'a str,
    pub group: u64,
    pub label: usize,
    /// How many times the row was given. Repeats are counted, but are not new tests.
    pub copies: u32,
}

const BUDGET_BYTES: usize = 80 << 20;

impl Default for Sample {
    fn default() -> Self {
        Self { kept: Batch::default(), budget: BUDGET_BYTES, cutoff: None }
    }
}

impl Sample {
    /// Keeps those of the rows whose groups are in the sample.
    pub fn offer(&mut self, batch: &Batch) {
        for row in &batch.rows {
            if self.cutoff.is_none_or(|cutoff| row.group() < cutoff) {
                self.kept.push(&batch.text[row.text.clone()], row.clone());
                if self.kept.text.len() + self.kept.rows.len() * size_of::<Row>() > self.budget {
                    self.shrink();
                }
            }
        }
    }

    /// Drops the groups with the highest hashes, to make a quarter of the budget free.
    fn shrink(&mut self) {
        let Batch { text, rows } = &mut self.kept;
        let mut sizes = Vec::from_iter(rows.iter().map(|row| (row.group(), row.text.len())));
        sizes.sort_unstable();
        let mut bytes = 0;
        let first_over = sizes.iter().find(|(_, size)| {
            bytes += size + size_of::<Row>();
            bytes > self.budget / 4 * 3
        });
        self.cutoff = first_over.map(|&(group, _)| group);
        rows.retain(|row| Some(row.group()) < self.cutoff);
        let mut kept = String::with_capacity(self.budget);
        for row in rows {
            kept.push_str(&text[row.text.clone()]);
            row.text = kept.len() - row.text.len()..kept.len();
        }
        *text = kept;
    }

    /// The distinct rows, with label `i` renumbered `new[i]`, group by group. Groups and their
    /// rows come in the order of their hashes, which is a shuffle.
    pub(super) fn rows(&mut self, new: &[usize]) -> Vec<Sampled<'_>> {
        let Batch { text, rows } = &mut self.kept;
        let mut rows = std::mem::take(rows);
        let identity = |row: &Row| (row.group(), row.fingerprint, new[row.label]);
        rows.sort_by_key(identity);
        let distinct = rows.chunk_by(|a, b| identity(a) == identity(b)).map(|repeats| Sampled {
            text: &text[repeats[0].text.clone()],
            group: repeats[0].group(),
            label: new[repeats[0].label],
            copies: repeats.len() as u32,
        });
        distinct.collect()
    }
}

/// The sample's groups.
pub(super) fn groups<'a>(
    rows: &'a [Sampled<'a>],
) -> impl Iterator<Item = &'a [Sampled<'a>]> + Clone {
    rows.chunk_by(|a, b| a.group == b.group)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stays_within_budget_and_keeps_groups_whole() {
        let mut sample = Sample { budget: 40_000, ..Sample::default() };
        let mut batch = Batch::default();
        for number in 0..6000_u64 {
            let (group, fingerprint) = (number % 2000, number / 4000);
            let named_group = std::num::NonZeroU64::new(1 + group * 7919 % 2000);
            let row = Row { text: 0..0, label: 0, named_group, fingerprint };
            batch.push(&format!("{group} {fingerprint}"), row);
        }
        sample.offer(&batch);
        let rows = sample.rows(&[0]);
        assert!((200..400).contains(&groups(&rows).count()));
        for group in groups(&rows) {
            let name = group[0].text.split(' ').next().unwrap();
            let mut found =
                Vec::from_iter(group.iter().map(|row| (row.text.to_owned(), row.copies)));
            found.sort();
            assert_eq!(found, [(format!("{name} 0"), 2), (format!("{name} 1"), 1)]);
        }
    }
}
