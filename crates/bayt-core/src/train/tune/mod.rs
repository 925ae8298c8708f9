//! The `auto` and `style` presets: Naive Bayes that tunes itself. The stages, each a type:
//!
//! 1. A [`Shard`] cuts the rows into passages, which make up [`works`] once
//!    [prepared](prepare).
//! 2. A [`Plan`] makes every choice that depends on how much data there is.
//! 3. Each [`Fold`] trains a [`Learner`] without some works of every label.
//! 4. A [`Stack`] weighs the learners' [`signals`] on those works, and makes a [`Table`] of each.
//! 5. The tables score [`probes`] of many lengths, which after a [`transfer`] give the
//!    [`Calibration`].
//! 6. A learner of all the works, with that stack and that calibration, is the model.

mod calibration;
mod evidence;
mod fold;
mod learner;
mod newton;
mod plan;
mod prepare;
mod priors;
mod probes;
mod regression;
mod report;
mod sgd;
mod shard;
mod signals;
mod stack;
mod table;
mod telling;
mod transfer;
mod typicality;
mod works;

use calibration::Calibration;
use fold::Fold;
use learner::Learner;
use plan::Plan;
use probes::Probe;
use shard::Sample;
pub(super) use shard::Shard;
use stack::Stack;
use table::Table;
use transfer::Leads;

use super::Stop;
use crate::error::{Error, Result};
use crate::format::Label;
use crate::format::v2::Report;
use crate::parallel;
use crate::predict::Model;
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

impl Job<'_> {
    fn is_untested(&self, label: usize) -> bool {
        self.untested.binary_search(&label).is_ok()
    }
}

pub(super) fn tune(
    settings: &Settings,
    labels: Vec<Label>,
    mut sample: Sample,
    stop: &Stop,
) -> Result<Model> {
    let (n_labels, overflow) = (labels.len(), std::mem::take(&mut sample.overflow));
    let prepared = prepare::prepare(&mut sample, n_labels);
    let mut works = works::of(&sample);
    let plan = Plan::new(settings, &works, n_labels, overflow.n_cells());
    let mut n_works = vec![0.0; n_labels];
    for work in &mut works {
        work.passages = &work.passages[..work.passages.len().min(plan.work_passages)];
        n_works[work.label()] += work.weight();
    }
    n_works.iter_mut().for_each(|n| *n = f64::max(*n, 1.0));
    let (dealt, untested) = works::deal(&works, n_labels, plan.n_parts);
    let extractor = Extractor::passages(&plan.families);
    let mut job =
        Job { settings, labels, sample: &sample, n_works, untested, plan, extractor, stop };

    let (whole, folds) = parallel::join(
        || job.plan.refit.then(|| Learner::fit(&job, &works)).transpose(),
        || parallel::map(0..job.plan.n_folds, |number| Fold::new(&job, &dealt, number)),
    );
    let (whole, folds) = (whole?, folds.into_iter().collect::<Result<Vec<_>>>()?);
    let stack = Stack::fit(&job, &folds);
    let mut probes = Vec::new();
    for fold in &folds {
        probes.extend(probe(&job, fold, &stack, whole.as_ref())?);
    }
    let leads = Leads::new(&probes, n_labels);
    leads.to_new_works(&job, &mut probes);
    let expected_accuracy = report::expected_accuracy(&job, &probes, &leads);
    // A text with nothing known gets the prior, whatever the calibration.
    probes.retain(|probe| probe.sums.known > 0);
    leads.to_all_works(&job, &mut probes);
    let calibration = Calibration::fit(&job, &probes, stack.shrinkage);
    drop(probes);

    let first = folds.into_iter().next().map(|fold| (fold.learner, fold.held_out));
    let (learner, missing) =
        whole.map(|whole| (whole, Vec::new())).or(first).ok_or(Error::NoRows)?;
    let learner = learner.complete(&job, &missing, &works, overflow)?;
    let tokens = learner.tally.tokens(n_labels, |key| key.family() == 0);
    job.labels.iter_mut().zip(tokens).for_each(|(label, tokens)| label.tokens = tokens);
    let (table, words) =
        parallel::join(|| Table::new(&job, &learner, &stack), || telling::words(&job, &learner));
    drop(learner);
    let mut table = table?;
    table.per_known.iter_mut().zip(leads.allowances(&job)).for_each(|(own, more)| *own += more);
    let plan = report::choices(&job, &works, &prepared, &stack);
    table.into_model(
        &job,
        calibration,
        Report { plan, expected_accuracy, untested: job.untested.clone(), words },
    )
}

/// A fold's probes, as familiar as they would be to the learner of all the works.
fn probe(job: &Job, fold: &Fold, stack: &Stack, whole: Option<&Learner>) -> Result<Vec<Probe>> {
    job.stop.check()?;
    let n_labels = job.labels.len();
    let words = Vec::from_iter((0..n_labels).map(|_| Vec::new()));
    let report = Report { plan: Vec::new(), expected_accuracy: None, untested: Vec::new(), words };
    let model = Table::new(job, &fold.learner, stack)?.into_model(
        job,
        Calibration::blank(n_labels),
        report,
    )?;
    let mut probes = probes::probe(job, &model, fold);
    let factor = whole.map_or(1.0, |whole| whole.novelty / fold.learner.novelty);
    probes.iter_mut().for_each(|probe| transfer::scale_unknown(&mut probe.sums, factor));
    Ok(probes)
}
