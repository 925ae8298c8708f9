//! One verdict on all the texts of a group.

use bayt_core::{Pool, Prediction};
use foldhash::HashMap;

use crate::{Error, Result, Scorer};

/// Pools texts by group, a batch at a time. A group's texts need not come together.
///
/// For texts that are all at hand, [`Scorer::by_group`] is shorter.
#[derive(Debug)]
pub struct Groups<'m> {
    scorer: Scorer<'m>,
    numbers: HashMap<String, usize>,
    /// Each group's first row and pool, in the order met.
    pools: Vec<(usize, Pool<'m>)>,
    rows: usize,
}

/// The verdict on one group.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroupVerdict<'m> {
    /// The group.
    pub name: String,
    /// The first row that is in it.
    pub first_row: usize,
    /// The verdict on all its texts.
    pub prediction: Prediction<'m>,
}

impl<'m> Groups<'m> {
    /// Starts with no group.
    pub fn new(scorer: Scorer<'m>) -> Self {
        Self { scorer, numbers: HashMap::default(), pools: Vec::new(), rows: 0 }
    }

    /// Adds each text to its group, and gives those groups' numbers, which count from 0 in the
    /// order met.
    ///
    /// # Errors
    /// [`Error::Lengths`], or [`Error::NoGroup`] with the row's place in these slices. Nothing is
    /// then added.
    pub fn add(
        &mut self,
        texts: &[impl AsRef<str> + Sync],
        groups: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<usize>> {
        Error::unless_equal(texts.len(), groups.len(), "groups")?;
        if let Some(row) = groups.iter().position(|group| group.as_ref().is_empty()) {
            return Err(Error::NoGroup { row });
        }
        let (scorer, mut numbers) = (self.scorer, Vec::with_capacity(texts.len()));
        let keep = |part: &mut Vec<_>, _, verdict: &Prediction<'m>| part.push(verdict.clone());
        scorer.stream(texts, Vec::new, keep, |rows, verdicts| {
            for (group, verdict) in groups[rows].iter().zip(verdicts) {
                numbers.push(self.add_one(group.as_ref(), &verdict));
            }
            Ok::<_, Error>(())
        })?;
        Ok(numbers)
    }

    /// The verdicts, in the order of the groups' numbers.
    pub fn into_verdicts(self) -> impl ExactSizeIterator<Item = GroupVerdict<'m>> {
        let mut names = Vec::from_iter(self.numbers);
        names.sort_unstable_by_key(|&(_, number)| number);
        names.into_iter().zip(self.pools).map(|((name, _), (first_row, pool))| GroupVerdict {
            name,
            first_row,
            prediction: pool.verdict(),
        })
    }

    fn add_one(&mut self, group: &str, verdict: &Prediction<'m>) -> usize {
        let number = self.numbers.get(group).copied().unwrap_or_else(|| {
            self.numbers.insert(group.to_owned(), self.pools.len());
            self.pools.push((self.rows, self.scorer.model().pool()));
            self.pools.len() - 1
        });
        self.pools[number].1.add(verdict);
        self.rows += 1;
        number
    }
}
