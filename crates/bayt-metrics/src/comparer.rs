//! The streaming accumulator behind a [`Comparison`].

use foldhash::HashMap;

use crate::labels::Labels;
use crate::margins::{Counts, Margins};
use crate::{Comparison, Contender, Contest, Error, Interval, LabelPair, Side, mcnemar, share};

const SIGNIFICANCE: f64 = 0.05;

/// Compares two classifiers, A and B, a row at a time.
///
/// ```
/// use bayt_metrics::{Answers, Comparer};
///
/// let mut comparer = Comparer::default();
/// comparer.add(Answers { a: Some("hafez"), b: Some("hafez"), truth: Some("hafez") });
/// comparer.add(Answers { a: Some("saadi"), b: None, truth: Some("saadi") });
///
/// let comparison = comparer.finish();
/// assert_eq!(comparison.agreement, Some(0.5));
/// let contest = comparison.truth.expect("the rows have true labels");
/// assert_eq!(contest.difference, 0.5);
/// assert_eq!(contest.better, None, "two rows prove nothing");
/// ```
#[derive(Debug, Clone, Default)]
pub struct Comparer {
    labels: Labels,
    /// Rows by A's and B's [`slot`].
    cells: HashMap<(u32, u32), u64>,
    a: Margins,
    b: Margins,
    both_correct: u64,
}

/// One row's labels, as text or as integer codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Answers<L> {
    /// A's label; `None` is an abstention.
    pub a: Option<L>,
    /// B's label; `None` is an abstention.
    pub b: Option<L>,
    /// The true label, if it is known.
    pub truth: Option<L>,
}

impl Comparer {
    /// Starts with each label's position in `labels` as its code. Use
    /// [`default`](Self::default) if you will only add text.
    ///
    /// # Errors
    ///
    /// If a label is listed twice.
    pub fn new(labels: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        Ok(Self { labels: Labels::new(labels)?, ..Self::default() })
    }

    /// Counts one row. Labels are compared exactly.
    pub fn add(&mut self, answers: Answers<&str>) {
        let [a, b, truth] = [answers.a, answers.b, answers.truth]
            .map(|label| label.map(|label| self.labels.code(label)));
        self.count(Answers { a, b, truth });
    }

    /// Counts one row whose labels are positions in the list given to [`new`](Self::new).
    ///
    /// # Errors
    ///
    /// If a code stands for no label.
    pub fn add_coded(&mut self, answers: Answers<u32>) -> Result<(), Error> {
        self.labels.check([answers.a, answers.b, answers.truth].into_iter().flatten())?;
        self.count(answers);
        Ok(())
    }

    fn count(&mut self, Answers { a, b, truth }: Answers<u32>) {
        *self.cells.entry((slot(a), slot(b))).or_default() += 1;
        if let Some(actual) = truth {
            self.a.add(actual, a, 1);
            self.b.add(actual, b, 1);
            self.both_correct += u64::from(a == truth && b == truth);
        }
    }

    /// The figures for the rows so far.
    pub fn finish(&self) -> Comparison {
        let name = |slot: u32| slot.checked_sub(1).map(|code| self.labels.name(code));
        let (mut margins, mut table) = (Margins::default(), Vec::new());
        for (&(a, b), &rows) in &self.cells {
            margins.add(a, Some(b), rows);
            table.push(LabelPair { a: name(a), b: name(b), rows });
        }
        table.sort_unstable();
        let Counts { support: rows, correct: agreed, .. } = margins.total();
        Comparison {
            rows,
            agreed,
            differing: rows - agreed,
            agreement: share(agreed, rows),
            kappa: margins.kappa(),
            abstained_a: table.iter().filter(|cell| cell.a.is_none()).map(|cell| cell.rows).sum(),
            abstained_b: table.iter().filter(|cell| cell.b.is_none()).map(|cell| cell.rows).sum(),
            table,
            truth: self.contest(),
        }
    }

    fn contest(&self) -> Option<Contest> {
        let (a, b) = (contender(&self.a)?, contender(&self.b)?);
        let rows = self.a.total().support;
        let (only_a, only_b) = (a.correct - self.both_correct, b.correct - self.both_correct);
        let p_value = mcnemar(only_a, only_b);
        let leader = if only_a > only_b { Side::A } else { Side::B };
        Some(Contest {
            rows,
            a,
            b,
            only_a_correct: only_a,
            only_b_correct: only_b,
            difference: (only_a as f64 - only_b as f64) / rows as f64,
            difference_interval: Interval::of_difference(only_a, only_b, rows),
            p_value,
            better: (p_value < SIGNIFICANCE).then_some(leader),
        })
    }
}

/// Numbers the answers with abstention as 0, so that it can be tallied like a label.
fn slot(answer: Option<u32>) -> u32 {
    answer.map_or(0, |code| code + 1)
}

fn contender(margins: &Margins) -> Option<Contender> {
    let Counts { support: rows, predicted: answered, correct } = margins.total();
    Some(Contender {
        correct,
        abstained: rows - answered,
        accuracy: share(correct, rows)?,
        accuracy_interval: Interval::of_share(correct, rows),
        answered_accuracy: share(correct, answered),
        macro_f1: margins.macro_mean(Counts::f1),
    })
}
