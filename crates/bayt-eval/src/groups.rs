//! One verdict on all the texts of a group.

use std::borrow::Cow;
use std::convert::Infallible;

use bayt_core::{Pool, Prediction, Predictor};
use foldhash::HashMap;
use rayon::prelude::*;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use crate::{Error, Result, Scorer};

/// Pools texts by group, a batch at a time. A group's texts need not come together.
///
/// A group's pool takes eight bytes for each label. Once the pools fill 128 MiB, a further group
/// keeps its texts instead, for as long as they are the smaller.
///
/// For texts that are all at hand, [`Scorer::by_group`] is shorter.
#[derive(Debug)]
pub struct Groups<'m> {
    scorer: Scorer<'m>,
    numbers: HashMap<String, usize>,
    /// In the order met.
    groups: Vec<Group<'m>>,
    rows: usize,
    /// How many groups pool each text as it comes.
    n_eager: usize,
}

const POOLED_BYTES: usize = 128 << 20;

#[derive(Debug)]
struct Group<'m> {
    first_row: usize,
    pool: Pool<'m>,
    /// Texts that are yet to be pooled, and the memory that they take.
    waiting: Vec<Box<str>>,
    waiting_bytes: usize,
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

/// Equal for names of a group that a reader would not tell apart: those that differ in Unicode
/// form, or in Arabic for Persian yeh and kaf. Taken for two, they would leak across a split.
///
/// ```
/// assert_eq!(bayt_eval::group_key("غزل يك"), "غزل یک");
/// ```
#[inline]
pub fn group_key(name: &str) -> Cow<'_, str> {
    let is_usual =
        || !name.contains(['ي', 'ك']) && is_nfkc_quick(name.chars()) == IsNormalized::Yes;
    let persian = |c| match c {
        'ي' => 'ی',
        'ك' => 'ک',
        other => other,
    };
    if name.is_ascii() || is_usual() { name.into() } else { name.nfkc().map(persian).collect() }
}

impl<'m> Groups<'m> {
    /// Starts with no group.
    pub fn new(scorer: Scorer<'m>) -> Self {
        let n_eager = POOLED_BYTES / pool_bytes(scorer);
        Self { scorer, numbers: HashMap::default(), groups: Vec::new(), rows: 0, n_eager }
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
        let (mut groups, mut next) = (self.groups.iter_mut(), 0);
        let work = Vec::from_iter(members.chunk_by(|a, b| a.0 == b.0).filter_map(|run| {
            let skipped = run[0].0 - std::mem::replace(&mut next, run[0].0 + 1);
            Some((groups.nth(skipped)?, run))
        }));
        let (scorer, n_eager) = (self.scorer, self.n_eager);
        scorer.lay_out();
        let predictor = || scorer.model().predictor();
        work.into_par_iter().for_each_init(predictor, |predictor, (group, run)| {
            if *run[0].0 >= n_eager {
                let bytes = |text: &str| text.len() + size_of::<Box<str>>();
                group.waiting_bytes +=
                    run.iter().map(|(_, text)| bytes(text.as_ref())).sum::<usize>();
                if group.waiting_bytes < pool_bytes(scorer) {
                    return group.waiting.extend(run.iter().map(|(_, text)| text.as_ref().into()));
                }
            }
            let pool = group.catch_up(predictor);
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

    /// The verdicts, in the order of the groups' numbers. Each is made when it is asked for.
    pub fn into_verdicts(self) -> impl ExactSizeIterator<Item = GroupVerdict<'m>> {
        let mut names = Vec::from_iter(self.numbers);
        names.sort_unstable_by_key(|&(_, number)| number);
        let mut predictor = self.scorer.model().predictor();
        names.into_iter().zip(self.groups).map(move |((name, _), mut group)| GroupVerdict {
            name,
            first_row: group.first_row,
            prediction: group.catch_up(&mut predictor).verdict(),
        })
    }

    /// The number of the next row's group.
    fn number(&mut self, group: &str) -> usize {
        let number = self.numbers.get(group).copied().unwrap_or_else(|| {
            self.numbers.insert(group.to_owned(), self.groups.len());
            let (first_row, pool) = (self.rows, self.scorer.model().pool());
            self.groups.push(Group { first_row, pool, waiting: Vec::new(), waiting_bytes: 0 });
            self.groups.len() - 1
        });
        self.rows += 1;
        number
    }
}

impl<'m> Group<'m> {
    /// Pools the texts that were waiting.
    fn catch_up(&mut self, predictor: &mut Predictor<'m>) -> &mut Pool<'m> {
        for text in std::mem::take(&mut self.waiting) {
            self.pool.add(predictor.predict(&text));
        }
        &mut self.pool
    }
}

fn pool_bytes(scorer: Scorer) -> usize {
    scorer.model().labels().len() * size_of::<f64>()
}

#[cfg(test)]
mod tests {
    use bayt_core::Settings;

    use super::*;

    #[test]
    fn waiting_changes_no_verdict() {
        let rows = Vec::from_iter((0..20).map(|n| (format!("w{n} w{}", n / 3), format!("l{n}"))));
        let model = crate::train(Settings::classic(), &rows).unwrap();
        let scores = |n_eager| {
            let mut groups = Groups { n_eager, ..Groups::new(Scorer::new(&model)) };
            for n in 0..40 {
                groups.add(&[format!("w{}", n % 20)], &[(n % 4 * (n % 3)).to_string()]).unwrap();
            }
            let waiting = groups.groups.iter().filter(|group| !group.waiting.is_empty()).count();
            (
                waiting,
                Vec::from_iter(groups.into_verdicts().map(|it| it.prediction.scores().to_vec())),
            )
        };
        let [(none, eager), (some, late)] = [usize::MAX, 0].map(scores);
        assert_eq!((none, some, eager), (0, 5, late));
    }
}
