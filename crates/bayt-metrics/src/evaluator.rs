//! The streaming accumulator behind an [`Evaluation`].

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::auc::{Area, Ranking};
use crate::calibration::Calibration;
use crate::labels::Labels;
use crate::margins::{Counts, Margins};
use crate::stats::mean;
use crate::{Confusion, Error, Evaluation, Interval, LabelMetrics};

/// Scores a classifier a row at a time, in memory that does not follow the number of rows.
///
/// The [crate's front page](crate) has an example with probabilities. A classifier that gives
/// none needs no list of labels either:
///
/// ```
/// use bayt_metrics::{Evaluator, Outcome};
///
/// let mut evaluator = Evaluator::without_probabilities();
/// for (actual, predicted) in [("hafez", "hafez"), ("saadi", "hafez")] {
///     evaluator.add(Outcome { actual, predicted }, &[])?;
/// }
/// let evaluation = evaluator.finish()?;
/// assert_eq!((evaluation.accuracy, evaluation.log_loss), (0.5, None));
/// # Ok::<(), bayt_metrics::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Evaluator {
    labels: Labels,
    /// The first `n_classes` labels are the classifier's own, and have probabilities.
    n_classes: usize,
    cells: HashMap<Outcome<u32>, u64>,
    log_loss: f64,
    squared_error: f64,
    calibration: Calibration,
    /// `None` without probabilities, or if ROC AUC is not wanted.
    ranking: Option<Ranking>,
}

/// One row's true and predicted labels, as text or as integer codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Outcome<L> {
    /// The true label.
    pub actual: L,
    /// The classifier's answer.
    pub predicted: L,
}

impl Evaluator {
    /// Starts on a classifier whose probabilities come in the order of `labels`. Each label's
    /// position is also its code.
    ///
    /// # Errors
    ///
    /// If a label is listed twice.
    pub fn new(labels: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        Labels::new(labels).map(Self::with_columns)
    }

    /// Starts on a classifier that gives labels only. Pass `&[]` as each row's probabilities.
    pub fn without_probabilities() -> Self {
        Self::with_columns(Labels::default())
    }

    /// Leaves out ROC AUC, which takes most of the time and memory.
    #[must_use]
    pub fn without_roc_auc(self) -> Self {
        Self { ranking: None, ..self }
    }

    fn with_columns(labels: Labels) -> Self {
        Self {
            n_classes: labels.len(),
            cells: HashMap::default(),
            log_loss: 0.0,
            squared_error: 0.0,
            calibration: Calibration::new(),
            ranking: (labels.len() > 0).then(|| Ranking::new(labels.len())),
            labels,
        }
    }

    /// The integer code of `label`. One that the classifier lacks gets the next free code, and
    /// has probability 0 on every row.
    pub fn code(&mut self, label: &str) -> u32 {
        self.labels.code(label)
    }

    /// Counts one row. Labels are compared exactly, and may be ones that the classifier lacks.
    ///
    /// # Errors
    ///
    /// Unless there is one probability from 0 to 1 for each label given to [`new`](Self::new).
    pub fn add(&mut self, outcome: Outcome<&str>, probabilities: &[f64]) -> Result<(), Error> {
        let (actual, predicted) = (self.code(outcome.actual), self.code(outcome.predicted));
        self.add_coded(Outcome { actual, predicted }, probabilities)
    }

    /// Counts one row whose labels are already [codes](Self::code), which saves two look-ups.
    ///
    /// # Errors
    ///
    /// As for [`add`](Self::add), and if a code stands for no label.
    pub fn add_coded(&mut self, outcome: Outcome<u32>, probabilities: &[f64]) -> Result<(), Error> {
        self.labels.check([outcome.actual, outcome.predicted])?;
        if probabilities.len() != self.n_classes {
            let (expected, found) = (self.n_classes, probabilities.len());
            return Err(Error::ProbabilityCount { expected, found });
        }
        if self.n_classes > 0 {
            let (top, sum_of_squares) = summarise(probabilities)?;
            let truth = probabilities.get(outcome.actual as usize).copied().unwrap_or(0.0);
            self.log_loss -= truth.clamp(f64::EPSILON, 1.0 - f64::EPSILON).ln();
            self.squared_error += sum_of_squares - truth * truth + (1.0 - truth).powi(2);
            self.calibration.add(top, outcome.actual == outcome.predicted);
            if let Some(ranking) = &mut self.ranking {
                ranking.add(outcome.actual, probabilities);
            }
        }
        *self.cells.entry(outcome).or_default() += 1;
        Ok(())
    }

    /// The figures for the rows so far.
    ///
    /// # Errors
    ///
    /// If there are none.
    pub fn finish(&self) -> Result<Evaluation, Error> {
        let mut margins = Margins::default();
        for (outcome, &rows) in &self.cells {
            margins.add(outcome.actual, Some(outcome.predicted), rows);
        }
        let Counts { support: rows, correct, .. } = margins.total();
        let areas = self.areas(&margins);
        let labels = self.label_metrics(&margins, &areas);
        let commonest = labels.iter().min_by_key(|l| Reverse(l.support)).ok_or(Error::NoRows)?;

        let per_row = |sum: f64| (self.n_classes > 0).then(|| sum / rows as f64);
        let lacking = margins.seen().filter(|(code, _)| *code as usize >= self.n_classes).count();
        let brier_scale = if self.n_classes + lacking == 2 { 0.5 } else { 1.0 };
        Ok(Evaluation {
            rows,
            correct,
            accuracy: correct as f64 / rows as f64,
            accuracy_interval: Interval::of_share(correct, rows),
            baseline_label: commonest.label.clone(),
            baseline_accuracy: commonest.support as f64 / rows as f64,
            balanced_accuracy: margins.balanced_accuracy(),
            macro_precision: margins.macro_mean(Counts::precision),
            macro_recall: margins.macro_mean(Counts::recall),
            macro_f1: margins.macro_mean(Counts::f1),
            weighted_precision: margins.weighted_mean(Counts::precision),
            weighted_recall: margins.weighted_mean(Counts::recall),
            weighted_f1: margins.weighted_mean(Counts::f1),
            matthews: margins.matthews(),
            log_loss: per_row(self.log_loss),
            brier_score: per_row(self.squared_error * brier_scale),
            calibration_error: self.calibration.error(),
            roc_auc: mean(areas.iter().flatten().map(|area| area.value)),
            roc_auc_max_error: mean(areas.iter().flatten().map(|area| area.max_error)),
            labels,
            confusion: self.confusion(),
            reliability: self.calibration.reliability(),
            coverage: self.calibration.coverage(),
        })
    }

    /// The area under the ROC curve for each label code.
    fn areas(&self, margins: &Margins) -> Vec<Option<Area>> {
        let Some(ranking) = &self.ranking else { return vec![None; self.labels.len()] };
        let mut areas = ranking.areas();
        areas.resize(self.labels.len(), None);
        let rows = margins.total().support;
        for (code, counts) in margins.seen() {
            if code as usize >= self.n_classes && (1..rows).contains(&counts.support) {
                areas[code as usize] = Some(Area::CHANCE);
            }
        }
        areas
    }

    fn label_metrics(&self, margins: &Margins, areas: &[Option<Area>]) -> Vec<LabelMetrics> {
        let describe = |(code, counts): (u32, &Counts)| LabelMetrics {
            label: self.labels.name(code),
            precision: counts.precision(),
            recall: counts.recall(),
            f1: counts.f1(),
            support: counts.support,
            predicted: counts.predicted,
            correct: counts.correct,
            roc_auc: areas[code as usize].map(|area| area.value),
        };
        let mut labels: Vec<_> = margins.seen().map(describe).collect();
        labels.sort_unstable_by(|a, b| a.label.cmp(&b.label));
        labels
    }

    fn confusion(&self) -> Vec<Confusion> {
        let describe = |(outcome, &rows): (&Outcome<u32>, &u64)| Confusion {
            actual: self.labels.name(outcome.actual),
            predicted: self.labels.name(outcome.predicted),
            rows,
        };
        let mut cells: Vec<_> = self.cells.iter().map(describe).collect();
        cells.sort_unstable();
        cells
    }
}

/// The largest of a row's probabilities, and the sum of their squares.
fn summarise(probabilities: &[f64]) -> Result<(f64, f64), Error> {
    const LANES: usize = 4;
    // Several running results, with no early exit, compile to vector instructions.
    let (mut tops, mut lows, mut squares) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
    let mut take = |block: &[f64]| {
        for (lane, &probability) in block.iter().enumerate() {
            tops[lane] = if tops[lane] > probability { tops[lane] } else { probability };
            lows[lane] = if lows[lane] < probability { lows[lane] } else { probability };
            squares[lane] += probability * probability;
        }
    };
    let (blocks, rest) = probabilities.as_chunks::<LANES>();
    blocks.iter().for_each(|block| take(block));
    take(rest);
    let (top, sum_of_squares) = (tops.into_iter().fold(0.0, f64::max), squares.iter().sum::<f64>());
    if top > 1.0 || lows.iter().any(|&low| low < 0.0) || sum_of_squares.is_nan() {
        let wrong = probabilities.iter().find(|probability| !(0.0..=1.0).contains(*probability));
        return Err(Error::NotAProbability(wrong.copied().unwrap_or(f64::NAN)));
    }
    Ok((top, sum_of_squares))
}
