//! Verdicts set against the truth, for `evaluate` and `cv`.

use anyhow::Result;
use bayt_core::{Model, Prediction};
use bayt_metrics::{Evaluator, MostConfident, Outcome};

use crate::scoring::{Row, Sink};

/// A [`Sink`] that gathers figures and the most confident mistakes.
pub struct Judge {
    /// The figures so far.
    pub evaluator: Evaluator,
    /// The wrong verdicts on single rows that the model was surest of.
    pub mistakes: MostConfident<WrongRow>,
}

/// A row that the model got wrong.
pub struct WrongRow {
    /// Its id.
    pub id: String,
    /// Its text.
    pub text: String,
    /// Its true label.
    pub actual: String,
}

const MISTAKES: usize = 10;

impl Judge {
    /// Starts on a model's verdicts.
    pub fn new(model: &Model) -> Result<Self> {
        Ok(Self {
            evaluator: Evaluator::new(model.labels())?,
            mistakes: MostConfident::new(MISTAKES),
        })
    }
}

impl Sink<'_> for Judge {
    /// Each row's chosen label, and its probabilities.
    type Part = Vec<(usize, Vec<f64>)>;

    fn start(&self) -> Self::Part {
        Vec::new()
    }

    fn add(&self, part: &mut Self::Part, _: &Row, verdict: &Prediction) {
        part.push((verdict.label_index(), verdict.probabilities()));
    }

    fn take(&mut self, rows: &[Row], part: Self::Part) -> Result<()> {
        for (row, (chosen, probabilities)) in rows.iter().zip(part) {
            let outcome =
                Outcome { actual: self.evaluator.code(row.label), predicted: chosen as u32 };
            self.evaluator.add_coded(outcome, &probabilities)?;
            if outcome.actual != outcome.predicted && !row.text.is_empty() {
                self.mistakes.offer(probabilities[chosen], || WrongRow {
                    id: row.id.to_owned(),
                    text: row.text.to_owned(),
                    actual: row.label.to_owned(),
                });
            }
        }
        Ok(())
    }
}
