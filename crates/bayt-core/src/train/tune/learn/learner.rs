//! All that is learned from some works before anything is held out: counts, and a regression.

use super::super::sample::Work;
use super::counting::count;
use super::evidence::{Evidence, Spread};
use super::examples::{Chosen, Examples, frequent};
use super::levels;
use super::recipe::Lesson;
use super::regression::Regression;
use super::signals::Signals;
use crate::error::Result;
use crate::train::count::{Cell, Tally, total};

pub(crate) struct Learner {
    pub tally: Tally,
    /// The size of its works.
    pub(super) size: u64,
    /// The share of a new text's features that it can be expected not to know.
    pub novelty: f64,
    pub(super) evidence: Evidence,
    pub(super) regression: Option<Regression>,
    /// What each known feature adds to each label's signals, whatever the feature.
    pub(super) per_known: Vec<Signals<f32>>,
}

impl Learner {
    /// Learns from `works`, and from the counts in `tally` of any passages that are not at hand.
    pub fn fit(lesson: &Lesson, works: &[Work], tally: Tally) -> Result<Self> {
        let learner = Self::new(lesson, count(lesson, works, tally)?, works);
        let chosen = [learner.choose(lesson)];
        learner.regress(lesson, &Examples::new(lesson, &chosen, works), &chosen[0], works)
    }

    /// Adds the counts of the works that it is `missing`, out of `all`, and keeps its regression.
    pub fn complete(self, lesson: &Lesson, missing: &[Work], all: &[Work]) -> Result<Self> {
        let tally = count(lesson, missing, self.tally)?;
        Ok(Self { regression: self.regression, ..Self::new(lesson, tally, all) })
    }

    /// The features for its regression to weigh, if it is to have one. Another learner's choice
    /// would not do, as it would tell of the works that this one is tested on.
    pub fn choose(&self, lesson: &Lesson) -> Chosen {
        let recipe = &lesson.recipe.regression;
        if recipe.passes == 0.0 {
            return Vec::new();
        }
        frequent(&self.tally, &self.evidence.spread, recipe.max_features)
    }

    /// Fits its regression to its `works`, with the features that it has `chosen`.
    pub fn regress(
        self,
        lesson: &Lesson,
        examples: &Examples,
        chosen: &Chosen,
        works: &[Work],
    ) -> Result<Self> {
        let fit = || Regression::fit(lesson, examples, chosen, &self.tally, &self.evidence, works);
        let regression = (!chosen.is_empty() && !works.is_empty()).then(fit).transpose()?;
        Ok(Self { regression, ..self })
    }

    /// From the counts of some works, with no regression yet.
    pub fn new(lesson: &Lesson, mut tally: Tally, works: &[Work]) -> Self {
        let recipe = lesson.recipe;
        let spread = Spread::new(works, lesson.n_labels(), recipe.steady_across_labels);
        let by_label = |tally: &Tally| tally.tokens(lesson.n_labels(), |_| true);
        let (tokens, n_cells) = (by_label(&tally), tally.n_cells());
        let n_seen = tokens.iter().sum::<u64>().max(1);
        lesson.editions.set_aside(&mut tally, lesson.n_labels());
        if recipe.min_count > 1 {
            tally.retain(|_, cells| total(cells) >= recipe.min_count);
        }
        if recipe.by_frequency {
            tally.keep_best(recipe.max_features, |_, cells| total(cells));
        } else if tally.n_cells() > recipe.max_features {
            let shares = Vec::from_iter(tokens.iter().map(|&tokens| tokens as f32 / n_seen as f32));
            tally.keep_best(recipe.max_features, |_, cells| {
                information(cells, &spread, &shares).to_bits().into()
            });
        }
        let tokens = if tally.n_cells() < n_cells { by_label(&tally) } else { tokens };
        // Absolute discounting: a feature turns up in new text about ¾ of a time less than it did.
        let n_known = tokens.iter().sum::<u64>() as f64 - 0.75 * tally.n_features() as f64;
        let novelty = 1.0 - n_known / n_seen as f64;
        let evidence = Evidence::new(&tally, spread, recipe.families.len(), recipe.alpha);
        let per_known = levels::per_known(lesson, &tally, &evidence, &tokens);
        let size = works.iter().map(Work::size).sum::<usize>() as u64;
        Self { tally, size, novelty, evidence, regression: None, per_known }
    }
}

/// Half of the G² statistic of a feature's counts against the labels' `shares`, as far as it is
/// steady: how much knowing the feature tells, over the corpus.
fn information(cells: &[Cell], spread: &Spread, shares: &[f32]) -> f32 {
    let total: f32 = cells.iter().map(|&cell| spread.count(cell)).sum();
    let term = |&cell: &Cell| {
        spread.count(cell) * (spread.count(cell) / (total * shares[cell.label()])).ln()
    };
    spread.steadiness(cells) * cells.iter().map(term).sum::<f32>().max(0.0)
}
