//! Letting the held-out loss choose among recipes.

use super::learn::{Learner, Lesson, Stack, Trial};
use super::plan::STACKED_PER_WORK;
use super::sample::{Deal, Work};
use crate::error::Result;
use crate::parallel;
use crate::predict::best as highest;
use crate::train::count::Tally;

/// About how many characters a trial reads.
const SIZE: usize = 1_500_000;
/// It holds out one work in so many. Tests count for more here than a good model does.
const PARTS: usize = 3;

/// The lesson whose model of a sample of the works does best on others.
pub(super) fn best<'a>(
    mut lessons: Vec<Lesson<'a>>,
    works: &[Work],
    n_parts: usize,
) -> Result<Lesson<'a>> {
    if lessons.len() == 1 {
        return Ok(lessons.swap_remove(0));
    }
    let mut size = 0;
    let some = Vec::from_iter(works.iter().copied().take_while(|work| {
        size += work.size();
        size - work.size() < SIZE
    }));
    let deal = Deal::new(&some, lessons[0].n_labels(), n_parts.min(PARTS));
    let fold = deal.fold(0);
    let mut tests = fold.tests(usize::MAX, STACKED_PER_WORK);
    tests.retain(|work| !deal.untested[work.label()]);
    let gains = parallel::try_map(&lessons, |lesson| {
        let learner = Learner::fit(lesson, &fold.kept(), Tally::default())?;
        let trial = Trial::new(lesson, &learner, &tests, &fold.absent);
        Ok(-Stack::fit(lesson, [trial]).akaike_loss())
    })?;
    Ok(lessons.swap_remove(highest(&gains)))
}
