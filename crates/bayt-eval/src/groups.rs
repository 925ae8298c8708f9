//! One verdict on all the texts of a group.

use std::convert::Infallible;

use bayt_core::{Pool, Prediction};
use foldhash::HashMap;
use rayon::prelude::*;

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
        let numbers = Vec::from_iter(groups.iter().map(|group| self.number(group.as_ref())));
        let mut members = Vec::from_iter(numbers.iter().zip(texts));
        members.sort_by_key(|&(number, _)| number);

        // Each pool takes its own texts in their order, so that no sum depends on the threads.
        let (mut pools, mut next) = (self.pools.iter_mut(), 0);
        let work = Vec::from_iter(members.chunk_by(|a, b| a.0 == b.0).filter_map(|run| {
            let skipped = run[0].0 - std::mem::replace(&mut next, run[0].0 + 1);
            Some((&mut pools.nth(skipped)?.1, run))
        }));
        let scorer = self.scorer;
        scorer.lay_out();
        let predictor = || scorer.model().predictor();
        work.into_par_iter().for_each_init(predictor, |predictor, (pool, run)| {
            if run.len() * rayon::current_num_threads() <= texts.len() {
                return run.iter().for_each(|(_, text)| pool.add(predictor.predict(text.as_ref())));
            }
            // This group is more than one thread's share, so copying its verdicts pays.
            let keep = |part: &mut Vec<_>, _, verdict: &Prediction<'m>| part.push(verdict.clone());
            let texts = Vec::from_iter(run.iter().map(|(_, text)| text));
            let Ok(_) = scorer.stream(&texts, Vec::new, keep, |_, verdicts| {
                verdicts.iter().for_each(|verdict| pool.add(verdict));
                Ok::<_, Infallible>(())
            });
        });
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

    /// The number of the next row's group.
    fn number(&mut self, group: &str) -> usize {
        let number = self.numbers.get(group).copied().unwrap_or_else(|| {
            self.numbers.insert(group.to_owned(), self.pools.len());
            self.pools.push((self.rows, self.scorer.model().pool()));
            self.pools.len() - 1
        });
        self.rows += 1;
        number
    }
}
