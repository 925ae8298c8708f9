//! The accuracy to expect.

use std::collections::BTreeMap;

use super::labels::Labels;
use super::probes::{Kind, Probe};
use crate::format::v3::Estimate;

/// A candidate's held-out row, and the place of the label that the fold's model gave it.
pub(super) struct Verdict<'a> {
    pub probe: &'a Probe,
    pub given: usize,
}

/// With fewer held-out works, or a wider interval, a figure would mislead.
const FEWEST_WORKS: usize = 10;
const WIDEST_INTERVAL: f64 = 0.2;
/// The standard errors in half of a 95% interval.
const Z: f64 = 1.96;

/// The share of held-out rows that are right, with each label weighing as it does in the rows.
///
/// The rows of one work are right or wrong together, so the error comes from how the works differ.
/// An untested label counts as wrong in the figure, and widens the interval by its share.
pub(super) fn accuracy(labels: &Labels, verdicts: &[Verdict]) -> Option<(f64, Estimate)> {
    let verdicts = Vec::from_iter(verdicts.iter().filter(|own| !labels.untested[own.probe.label]));
    let mut n_tests = vec![0.0; labels.n_rows.len()];
    verdicts.iter().for_each(|own| n_tests[own.probe.label] += 1.0);
    let mut works = BTreeMap::<u64, (f64, f64)>::new();
    for Verdict { probe, given } in &verdicts {
        let weight = labels.n_rows[probe.label] / n_tests[probe.label];
        let (all, right) = works.entry(probe.work).or_default();
        (*all, *right) =
            (*all + weight, *right + weight * f64::from(*given == labels.place(probe.label)));
    }
    if works.len() < FEWEST_WORKS || labels.n_rows.len() < 2 {
        return None;
    }
    let share = |works: &[(f64, f64)]| {
        let (all, right) =
            works.iter().fold((0.0, 0.0), |sums, own| (sums.0 + own.0, sums.1 + own.1));
        (right / all, all)
    };
    let mut works = Vec::from_iter(works.into_values());
    let ((accuracy, all), n) = (share(&works), works.len() as f64);
    // As in Agresti and Coull's interval, made-up works keep a perfect score from seeming certain.
    // They are as sure as a work of so many rows can be.
    let (each, rows) = (all / n, verdicts.len() as f64 / n);
    let swing = 0.5 / rows.sqrt().min(2.0);
    works.extend(
        [-swing, swing]
            .repeat(2)
            .iter()
            .map(|off| (each, each * (accuracy.clamp(swing, 1.0 - swing) + off))),
    );
    let (centre, all) = share(&works);
    let squares = works.iter().map(|(all, right)| (right - centre * all).powi(2)).sum::<f64>();
    let margin = Z * squares.sqrt() / all * ((n + 4.0) / (n - 1.0)).sqrt();

    let n_rows: f64 = labels.n_rows.iter().sum();
    let untested = labels.n_rows.iter().zip(labels.untested).filter(|(_, untested)| **untested);
    let tested = 1.0 - untested.map(|(rows, _)| rows).sum::<f64>() / n_rows;
    let low = tested * (centre - margin).clamp(0.0, accuracy);
    let high = (tested * (centre + margin).max(accuracy) + 1.0 - tested).min(1.0);
    let n_words = verdicts.iter().map(|own| match own.probe.kind {
        Kind::Row { n_words } => n_words,
        _ => 0,
    });
    let estimate = Estimate {
        interval: [low, high],
        baseline: labels.n_rows.iter().copied().fold(0.0, f64::max) / n_rows,
        n_words: (n_words.sum::<usize>() / verdicts.len()) as u64,
        whole_works: rows < 1.5,
    };
    (high - low <= WIDEST_INTERVAL).then_some((tested * accuracy, estimate))
}

/// The labels that no held-out row was given, though enough had them for that to be no accident.
pub(super) fn never_given(labels: &Labels, verdicts: &[Verdict]) -> Vec<usize> {
    let (mut n_tests, mut given) = (vec![0; labels.n_rows.len()], vec![false; labels.shown.len()]);
    for verdict in verdicts {
        n_tests[verdict.probe.label] += 1;
        given[verdict.given] = true;
    }
    let tested = (0..n_tests.len()).filter(|&label| n_tests[label] >= 3);
    tested.map(|label| labels.place(label)).filter(|&place| !given[place]).collect()
}
