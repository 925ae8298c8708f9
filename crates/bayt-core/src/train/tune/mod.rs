//! The `auto` and `style` presets: Naive Bayes that tunes itself. The stages, each a type:
//!
//! 1. A [`Shard`] cuts the rows into passages, which make up [`works`].
//! 2. A [`Plan`] makes every choice that depends on how much data there is.
//! 3. Each [`Fold`] trains a [`Learner`] without some works of every label.
//! 4. A [`Stack`] weighs the learners' [`signals`] on those works, and makes a [`Table`] of each.
//! 5. The tables score [`probes`] of many lengths, which give the [`Calibration`].
//! 6. A learner of all the works, with that stack and that calibration, is the model.

mod calibration;
mod evidence;
mod fold;
mod learner;
mod newton;
mod plan;
mod probes;
mod regression;
mod sgd;
mod shard;
mod signals;
mod stack;
mod table;
mod telling;
mod works;

use calibration::Calibration;
use fold::Fold;
use learner::Learner;
use plan::Plan;
use probes::{Kind, Probe};
use shard::Sample;
pub(super) use shard::Shard;
use stack::Stack;
use table::Table;

use super::Stop;
use crate::error::Result;
use crate::format::Label;
use crate::format::v2::{Knot, Report, Traits};
use crate::parallel;
use crate::predict::{CHOICES, Model, best};
use crate::settings::Settings;
use crate::text::Extractor;

/// What every stage may read.
struct Job<'a> {
    settings: &'a Settings,
    labels: Vec<Label>,
    sample: &'a Sample,
    /// How many works each label has.
    n_works: Vec<f64>,
    /// The labels that have only one, in order.
    untested: Vec<usize>,
    plan: Plan,
    extractor: Extractor,
    stop: &'a Stop,
}

pub(super) fn tune(
    settings: &Settings,
    labels: Vec<Label>,
    mut sample: Sample,
    stop: &Stop,
) -> Result<Model> {
    let n_labels = labels.len();
    let _dissolved = works::sort(&mut sample, n_labels);
    let overflow = std::mem::take(&mut sample.overflow);
    let mut works = works::of(&sample);
    let plan = Plan::new(settings, &works, n_labels);
    works.iter_mut().for_each(|work| {
        work.passages = &work.passages[..work.passages.len().min(plan.work_passages)]
    });
    let (dealt, untested) = works::deal(&works, n_labels, plan.n_parts);
    let mut n_works = vec![0.0; n_labels];
    works.iter().for_each(|work| n_works[work.label()] += work.weight());
    n_works.iter_mut().for_each(|n| *n = f64::max(*n, 1.0));
    let extractor = Extractor::passages(&plan.families);
    let mut job = Job {
        settings,
        labels,
        sample: &sample,
        n_works,
        untested: untested.clone(),
        plan,
        extractor,
        stop,
    };

    let (folds, whole) = parallel::join(
        || parallel::map(0..job.plan.n_folds, |number| Fold::new(&job, &dealt, number)),
        || job.plan.refit.then(|| Learner::fit(&job, &works)),
    );
    let mut folds = folds.into_iter().collect::<Result<Vec<_>>>()?;
    let stack = Stack::fit(&job, &folds);
    let mut probes = Vec::new();
    for fold in &folds {
        stop.check()?;
        let knots = vec![Knot::untested()];
        let blank = Calibration {
            texts: knots.clone(),
            pools: knots,
            offsets: vec![Traits::default(); n_labels],
        };
        let report = Report {
            plan: Vec::new(),
            expected_accuracy: None,
            untested: Vec::new(),
            words: Vec::new(),
        };
        let model = Table::new(&fold.learner, &stack)?.into_model(&job, blank, report)?;
        let mut own = probes::probe(&job, &model, &fold.some_tests(job.plan.n_probed, 27));
        if let Some(Ok(whole)) = &whole {
            let learned = 1.0 - whole.novelty / fold.learner.novelty;
            own.iter_mut().for_each(|Probe { sums, .. }| {
                sums.known += ((sums.n_features - sums.known) as f64 * learned).round() as usize
            });
        }
        probes.extend(own);
    }
    let (k0, k1) = (0.0_f64, 0.9_f64);
    probes::handicap(&mut probes, n_labels, |probe| {
        if untested.contains(&probe.label) {
            k0 + (k1 - k0) * ((probe.work >> 8) % 101) as f64 / 100.0 - 1.0
        } else {
            0.0
        }
    });
    let wholes = Vec::from_iter(probes.iter().filter(|probe| probe.kind == Kind::Whole));
    let right = |probe: &&&Probe| best(&probe.sums.weights) == probe.label;
    let expected_accuracy =
        Some(wholes.iter().filter(right).count() as f64 / wholes.len().max(1) as f64);
    let grow = 0.3_f64;
    probes::handicap(&mut probes, n_labels, |probe| {
        if untested.contains(&probe.label) { 0.0 } else { grow / (job.n_works[probe.label] - 1.0) }
    });
    let calibration = Calibration::fit(&probes, n_labels);
    drop(probes);

    let Fold { learner, held_out, .. } = folds.swap_remove(0);
    drop(folds);
    let (Learner { mut tally, regression, .. }, rest) = match whole {
        Some(whole) => (whole?, Vec::new()),
        None => (learner, held_out),
    };
    tally.add(overflow.counts().filter(|(key, ..)| key.family() < job.plan.families.len()))?;
    drop(overflow);
    let learner = Learner { regression, ..Learner::count(&job, tally, &rest, &works)? };
    let tokens = learner.tally.tokens(n_labels, |key| key.family() == 0);
    job.labels.iter_mut().zip(tokens).for_each(|(label, tokens)| label.tokens = tokens);
    let (table, words) =
        parallel::join(|| Table::new(&learner, &stack), || telling::words(&job, &learner));
    drop(learner);
    let _ = CHOICES;
    table?.into_model(
        &job,
        calibration,
        Report { plan: Vec::new(), expected_accuracy, untested, words },
    )
}
