//! Learning without each fold, and measuring on it.

use super::calibrate::{self, Growth, PROBED_PER_WORK, Probe};
use super::learn::{Examples, Learner, Lesson, Stack, Table, Trial, count};
use super::plan::{Plan, STACKED_PER_WORK};
use super::sample::{Deal, Fold, Work};
use crate::error::{Error, Result};
use crate::format::Body;
use crate::format::table::Layout;
use crate::parallel;
use crate::predict::LinearModel;
use crate::train::count::Tally;

/// A learner for each fold, and the stack that suits them best.
pub(super) struct Rounds<'a> {
    lesson: &'a Lesson<'a>,
    plan: &'a Plan,
    deal: &'a Deal<'a>,
    folds: Vec<Fold<'a>>,
    learners: Learners,
    pub stack: Stack,
}

struct Learners {
    of_folds: Vec<Learner>,
    /// If the plan has them: the learner of all the works, and that of half of the first fold's.
    whole: Option<Learner>,
    half: Option<Learner>,
}

impl Learners {
    /// They share the work of reading: each text is counted once, and made into an example once.
    /// A fold's learner goes to `examine` at once, which gives work to threads that have run out.
    fn fit(
        lesson: &Lesson,
        plan: &Plan,
        deal: &Deal,
        folds: &[Fold],
        all: &[Work],
        examine: impl Fn(&Learner, &Fold) -> Trial + Sync,
    ) -> Result<(Self, Vec<Trial>)> {
        let piles = parallel::try_map(deal.piles(folds.len()), |(lacking, works)| {
            Ok((lacking, count(lesson, &works, Tally::default())?))
        })?;
        // The learners are numbered: the whole first, then the folds, then the half.
        let mut works = vec![all.to_vec()];
        works.extend(folds.iter().map(Fold::kept));
        let halves = works[1].iter().map(|own| own.first(own.passages.len().div_ceil(2)));
        works.extend(plan.measure_growth.then_some(Vec::from_iter(halves)));
        let learners = parallel::try_map(works.iter().enumerate(), |(at, works)| {
            let own = piles.iter().filter(|(lacking, _)| at == 0 || lacking >> (at - 1) & 1 == 0);
            let tally = match at <= folds.len() {
                true => Tally::sum(&Vec::from_iter(own.map(|(_, tally)| tally)), &deal.untested),
                false => count(lesson, works, Tally::default()),
            };
            Ok(Learner::new(lesson, tally?, works))
        })?;
        drop(piles);
        let chosen = parallel::map(&learners, |learner| learner.choose(lesson));
        let examples = Examples::new(lesson, &chosen, all);
        let learners = parallel::try_map(learners.into_iter().enumerate(), |(at, learner)| {
            let learner = learner.regress(lesson, &examples, &chosen[at], &works[at])?;
            let fold = at.checked_sub(1).and_then(|number| folds.get(number));
            Ok((fold.map(|fold| examine(&learner, fold)), learner))
        })?;
        let (trials, learners): (Vec<_>, Vec<_>) = learners.into_iter().unzip();
        let mut learners = learners.into_iter();
        let (whole, of_folds) = (learners.next(), learners.by_ref().take(folds.len()).collect());
        Ok((
            Self { of_folds, whole, half: learners.next() },
            trials.into_iter().flatten().collect(),
        ))
    }
}

impl<'a> Rounds<'a> {
    /// The counts in `overflow` go to the first fold, which is then the only one.
    pub fn fit(
        lesson: &'a Lesson,
        plan: &'a Plan,
        deal: &'a Deal,
        works: &[Work],
        overflow: Tally,
    ) -> Result<Self> {
        let folds = Vec::from_iter((0..plan.n_folds).map(|number| deal.fold(number)));
        let examine = |learner: &Learner, fold: &Fold| {
            let mut tests = fold.tests(plan.n_stacked, STACKED_PER_WORK);
            tests.retain(|work| plan.stack_untested || !deal.untested[work.label()]);
            Trial::new(lesson, learner, &tests, &fold.absent)
        };
        let (learners, trials) = if plan.refit {
            Learners::fit(lesson, plan, deal, &folds, works, examine)?
        } else {
            let learner = Learner::fit(lesson, &folds[0].kept(), overflow)?;
            let trial = examine(&learner, &folds[0]);
            (Learners { of_folds: vec![learner], whole: None, half: None }, vec![trial])
        };
        let stack = Stack::fit(lesson, trials);
        Ok(Self { lesson, plan, deal, folds, learners, stack })
    }

    /// What each fold's finished table makes of its tests, and the [`Growth`] if it is measured.
    pub fn measure(&self) -> Result<(Vec<Probe>, Option<Growth>)> {
        let Learners { of_folds, whole, half } = &self.learners;
        let rounds = of_folds.iter().zip(&self.folds).chain(half.iter().zip(&self.folds));
        let mut probes = parallel::try_map(rounds, |(learner, fold)| self.probe(learner, fold))?;
        let growth = |of_half: &Vec<_>| Growth::new(of_half, &probes[0], self.lesson.n_labels());
        let growth = probes.get(of_folds.len()).map(growth);
        probes.truncate(of_folds.len());
        for (own, learner) in probes.iter_mut().zip(of_folds) {
            // They become as familiar as they would be to the learner of all the works.
            let factor = whole.as_ref().map_or(1.0, |whole| whole.novelty / learner.novelty);
            own.iter_mut().for_each(|probe| calibrate::scale_unknown(&mut probe.sums, factor));
        }
        Ok((probes.into_iter().flatten().collect(), growth))
    }

    fn probe(&self, learner: &Learner, fold: &Fold) -> Result<Vec<Probe>> {
        self.lesson.stop.check()?;
        let (table, families) = (Table::new(learner, &self.stack)?, &self.lesson.recipe.families);
        let Table { stored, gain, per_known } = table;
        let mut layout = Layout::new(stored.index.bytes.len(), stored.n_features, families);
        layout.gain = gain;
        let body = Body::new(&stored.parts());
        drop(stored);
        let model = LinearModel::stored(self.lesson.extractor.clone(), layout, body, per_known);
        let tests = fold.tests(self.plan.n_probed, PROBED_PER_WORK);
        let strangers = fold.strangers(self.plan.n_probed, PROBED_PER_WORK);
        let probe = |works: &[Work]| {
            calibrate::probe(
                self.lesson.sample,
                &model,
                works,
                &self.deal.untested,
                self.plan.has_others,
            )
        };
        let mut probes = probe(&tests);
        probes.extend(probe(&strangers).into_iter().map(|own| Probe { is_stranger: true, ..own }));
        probes.iter_mut().for_each(|probe| probe.rule_out(&fold.absent));
        Ok(probes)
    }

    /// The learner of all the works, and the stack.
    pub fn finish(self, works: &[Work]) -> Result<(Learner, Stack)> {
        let Learners { of_folds, whole, .. } = self.learners;
        let first = of_folds.into_iter().next().ok_or(Error::NoRows)?;
        let held_out = &self.folds[0].held_out;
        let whole = whole.map_or_else(|| first.complete(self.lesson, held_out, works), Ok);
        Ok((whole?, self.stack))
    }
}
