//! Verdicts set against the truth.

use std::collections::BTreeSet;

use bayt_core::{Model, NONE, Prediction};
use bayt_metrics::{Evaluation, Evaluator, MostConfident, Outcome};
use foldhash::HashMap;

use crate::{Diagnostics, Error, Example, Result, Scorer, Strangers};

/// Measures a model on examples. [`Judge`] also keeps the worst mistakes.
///
/// # Errors
/// [`Error::Row`] if one has no label, and [`Error::Metrics`] if there are none.
pub fn evaluate<'a>(
    model: &Model,
    examples: impl IntoIterator<Item = impl Into<Example<'a>>>,
) -> Result<Evaluation> {
    let mut judge = Judge::new(model);
    judge.add(examples)?;
    Ok(judge.finish()?.evaluation)
}

/// Measures a model by one verdict on each group, so that the figures count groups.
///
/// # Errors
/// As [`evaluate`], and [`Error::NoGroup`] or [`Error::MixedGroup`].
pub fn evaluate_groups<'a>(
    model: &Model,
    examples: impl IntoIterator<Item = impl Into<Example<'a>>>,
) -> Result<Evaluation> {
    let examples = Example::all(examples);
    Example::check_labels(&examples)?;
    check_groups(&examples)?;
    let groups = Vec::from_iter(examples.iter().map(|example| example.group));
    let mut judge = Judge::new(model);
    for group in Scorer::new(model).by_group(&examples, &groups)? {
        judge.add_verdict(examples[group.first_row].label, &group.prediction)?;
    }
    Ok(judge.finish()?.evaluation)
}

/// Measures a model a batch at a time, in memory that does not follow the number of examples.
///
/// If the model [has others](Model::has_others), a true label that is no candidate counts as
/// [`NONE`].
///
/// ```
/// use bayt_core::Model;
/// use bayt_eval::Judge;
///
/// let model = Model::train([("win cash now", "spam"), ("lunch at noon", "ham")])?;
/// let mut judge = Judge::new(&model);
/// judge.add([("win now", "spam"), ("cash for the taxi", "work")])?;
/// let judgement = judge.finish()?;
/// assert_eq!(judgement.mistakes[0].text, "cash for the taxi");
/// assert_eq!(judgement.untaught_labels, ["work"]);
/// # Ok::<(), bayt_eval::Error>(())
/// ```
#[derive(Debug)]
pub struct Judge<'m> {
    model: &'m Model,
    evaluator: Evaluator,
    mistakes: MostConfident<Mistake>,
    diagnostics: Diagnostics,
    /// The model's labels, if it has others.
    open_set: Option<Vec<&'m str>>,
    other_labels: BTreeSet<String>,
}

/// What a [`Judge`] found.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The figures.
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// The ten wrong verdicts on single texts that the model was surest of, the surest first.
    #[serde(skip)]
    pub mistakes: Vec<Mistake>,
    /// The verdicts that were only the prior, because the model knew nothing in their text.
    #[serde(rename = "prior_only_rows")]
    pub prior_only: u64,
    /// A sample of the verdicts, if far too many are on texts that look like no label.
    pub strangers: Option<Strangers>,
    /// The true labels that the model does not have, and so can never give. They are sorted.
    pub untaught_labels: Vec<String>,
    /// The true labels that are no candidates, and were counted as [`NONE`]. They are sorted.
    pub other_labels: Vec<String>,
}

/// An example that the model got wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// Its id.
    pub id: String,
    /// Its text.
    pub text: String,
    /// Its true label.
    pub actual: String,
}

const MISTAKES: usize = 10;

impl<'m> Judge<'m> {
    /// Starts on a model.
    pub fn new(model: &'m Model) -> Self {
        let evaluator = Evaluator::new(model.labels()).expect("a model's labels are distinct");
        Self {
            model,
            evaluator,
            mistakes: MostConfident::new(MISTAKES),
            diagnostics: Diagnostics::default(),
            open_set: model.has_others().then(|| model.labels().collect()),
            other_labels: BTreeSet::new(),
        }
    }

    /// Scores examples on all cores, and says what is doubtful about these.
    ///
    /// # Errors
    /// [`Error::Row`] if one has no label. None is then counted.
    pub fn add<'a>(
        &mut self,
        examples: impl IntoIterator<Item = impl Into<Example<'a>>>,
    ) -> Result<Diagnostics> {
        let mut examples = Example::all(examples);
        Example::check_labels(&examples)?;
        examples.iter_mut().for_each(|example| example.label = self.truth(example.label));
        let keep = |(chosen, all): &mut (Vec<_>, Vec<_>), _, verdict: &Prediction| {
            chosen.push(verdict.label_index());
            all.extend(verdict.probabilities());
        };
        let (scorer, n_labels) = (Scorer::new(self.model), self.model.labels().len());
        let diagnostics =
            scorer.stream(&examples, Default::default, keep, |rows, (chosen, all)| {
                let verdicts = chosen.into_iter().zip(all.chunks(n_labels));
                for (example, (chosen, probabilities)) in examples[rows].iter().zip(verdicts) {
                    if !self.count(example.label, chosen, probabilities)?
                        && !example.text.is_empty()
                    {
                        self.mistakes.offer(probabilities[chosen], || Mistake {
                            id: example.id.to_owned(),
                            text: example.text.to_owned(),
                            actual: example.label.to_owned(),
                        });
                    }
                }
                Ok::<_, Error>(())
            })?;
        self.diagnostics.append(diagnostics);
        Ok(diagnostics)
    }

    /// Counts a verdict that the model has already given, such as one on a group.
    ///
    /// # Errors
    /// [`Error::Metrics`] if it is from a model with another number of labels.
    pub fn add_verdict(&mut self, actual: &str, verdict: &Prediction) -> Result<()> {
        let actual = self.truth(actual);
        self.count(actual, verdict.label_index(), &verdict.probabilities())?;
        self.diagnostics.note(0, 1, verdict);
        Ok(())
    }

    /// The findings.
    ///
    /// # Errors
    /// [`Error::Metrics`] if nothing was added.
    pub fn finish(self) -> Result<Judgement> {
        let (evaluation, taught) = (self.evaluator.finish()?, Vec::from_iter(self.model.labels()));
        let met = evaluation.labels.iter().map(|metrics| &metrics.label);
        let untaught = met.filter(|label| taught.binary_search(&label.as_str()).is_err());
        Ok(Judgement {
            untaught_labels: untaught.cloned().collect(),
            other_labels: self.other_labels.into_iter().collect(),
            evaluation,
            mistakes: self.mistakes.into_vec(),
            prior_only: self.diagnostics.prior_only,
            strangers: self.diagnostics.strangers(),
        })
    }

    /// The answer that is right for a text with this label.
    fn truth<'a>(&mut self, label: &'a str) -> &'a str {
        if self.open_set.as_ref().is_none_or(|labels| labels.binary_search(&label).is_ok()) {
            return label;
        }
        if !self.other_labels.contains(label) {
            self.other_labels.insert(label.to_owned());
        }
        NONE
    }

    /// Counts a verdict, and says whether it is right.
    fn count(&mut self, actual: &str, chosen: usize, probabilities: &[f64]) -> Result<bool> {
        let outcome = Outcome { actual: self.evaluator.code(actual), predicted: chosen as u32 };
        self.evaluator.add_coded(outcome, probabilities)?;
        Ok(outcome.actual == outcome.predicted)
    }
}

/// Fails unless every example is in a group, and every group has one label.
pub(crate) fn check_groups(examples: &[Example]) -> Result<()> {
    let mut first_rows = HashMap::default();
    for (row, example) in examples.iter().enumerate() {
        let first_row = *first_rows.entry(example.group).or_insert(row);
        if example.group.is_empty() {
            return Err(Error::NoGroup { row });
        } else if example.label != examples[first_row].label {
            return Err(Error::MixedGroup { first_row, row });
        }
    }
    Ok(())
}
