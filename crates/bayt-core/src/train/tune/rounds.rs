//! Learning without each fold, and measuring on it.

use super::calibrate::{self, Growth, PROBED_PER_WORK, Probe};
use super::learn::{Learner, Lesson, Stack, Table, Trial};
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
    folds: Vec<(Fold<'a>, Learner)>,
    /// The learner of all the works, if the plan has one.
    whole: Option<Learner>,
    pub stack: Stack,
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
        let counts = [overflow].into_iter().chain(std::iter::repeat_with(Tally::default));
        let without = |(number, counts)| {
            let fold = deal.fold(number);
            Learner::fit(lesson, &fold.kept(), counts).map(|learner| (fold, learner))
        };
        let (whole, folds) = parallel::join(
            || plan.refit.then(|| Learner::fit(lesson, works, Tally::default())).transpose(),
            || parallel::map((0..plan.n_folds).zip(counts), without),
        );
        let (whole, folds) = (whole?, folds.into_iter().collect::<Result<Vec<_>>>()?);
        let trials = Vec::from_iter(folds.iter().map(|(fold, learner)| {
            let mut tests = fold.tests(plan.n_stacked, STACKED_PER_WORK);
            tests.retain(|work| plan.stack_untested || !deal.untested[work.label()]);
            Trial { learner, tests, absent: &fold.absent }
        }));
        let stack = Stack::fit(lesson, &trials);
        Ok(Self { lesson, plan, deal, folds, whole, stack })
    }

    /// What each fold's finished table makes of its tests, and the [`Growth`].
    pub fn measure(&self) -> Result<(Vec<Probe>, Growth)> {
        let (mut probes, mut growth) = (Vec::new(), Growth::NONE);
        for (number, (fold, learner)) in self.folds.iter().enumerate() {
            let mut own = self.probe(learner, fold)?;
            if number == 0 && self.plan.measure_growth {
                let half =
                    fold.kept().into_iter().map(|own| own.first(own.passages.len().div_ceil(2)));
                let half = Learner::fit(self.lesson, &Vec::from_iter(half), Tally::default())?;
                growth = Growth::new(&self.probe(&half, fold)?, &own, self.lesson.n_labels());
            }
            // They become as familiar as they would be to the learner of all the works.
            let factor = self.whole.as_ref().map_or(1.0, |whole| whole.novelty / learner.novelty);
            own.iter_mut().for_each(|probe| calibrate::scale_unknown(&mut probe.sums, factor));
            probes.append(&mut own);
        }
        Ok((probes, growth))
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
        let (fold, first) = self.folds.into_iter().next().ok_or(Error::NoRows)?;
        let whole =
            self.whole.map_or_else(|| first.complete(self.lesson, &fold.held_out, works), Ok);
        Ok((whole?, self.stack))
    }
}
