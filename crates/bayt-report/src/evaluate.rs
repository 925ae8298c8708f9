//! The result of `bayt evaluate`.

use bayt_core::NONE;
use bayt_eval::{Judgement, Strangers, UNUSUAL};
use serde::Serialize;

use crate::Report;
use crate::figures::Figures;
use crate::format::{count, counted, unit};
use crate::terminal::{Screen, fence, list};

const SHOWN_LABELS: usize = 10;

/// A model's figures on labelled rows.
#[derive(Debug, Clone, Serialize)]
pub struct EvaluateReport {
    /// The model file's name.
    pub model: String,
    /// The data's name.
    pub data: String,
    /// The column whose groups got one verdict each; the figures then count groups.
    pub by: Option<String>,
    /// The rows left out because the model was trained on their text.
    pub seen_rows: u64,
    /// The findings, whose keys stand at the top level in JSON.
    #[serde(flatten)]
    pub judgement: Judgement,
}

impl Report for EvaluateReport {
    fn text(&self) -> String {
        let mut screen = Screen::default();
        screen.heading(&self.subject());
        self.figures().show(&mut screen);
        screen.finish()
    }
}

impl EvaluateReport {
    /// Names the true labels that the model does not have, if there are any.
    pub fn untaught(&self) -> Option<String> {
        let Judgement { evaluation, untaught_labels: labels, .. } = &self.judgement;
        let untaught = evaluation.labels.iter().filter(|l| labels.binary_search(&l.label).is_ok());
        let rows = untaught.map(|label| label.support).sum();
        (rows > 0).then(|| {
            format!(
                "The model was never taught {}, so {} cannot be right: {}",
                counted(labels.len() as u64, "true label"),
                counted(rows, unit(&self.by)),
                list(labels.iter(), SHOWN_LABELS)
            )
        })
    }

    pub(crate) fn subject(&self) -> String {
        let rows = counted(self.judgement.evaluation.rows, unit(&self.by));
        let by = self.by.as_ref().map(|by| format!(" by {}", fence(by))).unwrap_or_default();
        format!("{} on {}: {rows}{by}", fence(&self.model), fence(&self.data))
    }

    pub(crate) fn figures(&self) -> Figures<'_> {
        let Judgement { evaluation, prior_only, strangers, other_labels, .. } = &self.judgement;
        let seen = (self.seen_rows > 0).then(|| {
            let rows = counted(self.seen_rows, "row");
            format!("{rows} went unscored, as the training file has the same text.")
        });
        let strangers = strangers.map(|sample| strangers_note(sample, unit(&self.by)));
        let others = (!other_labels.is_empty()).then(|| {
            let labels = list(other_labels.iter(), SHOWN_LABELS);
            format!("True labels that are no candidates count as {NONE}: {labels}")
        });
        let mut figures = Figures::new(evaluation, unit(&self.by), *prior_only);
        figures.notes.splice(..0, [self.untaught(), others, strangers, seen].into_iter().flatten());
        figures
    }
}

/// Says that many rows, or other units, look like none of the model's labels.
pub fn strangers_note(Strangers { sampled, atypical, .. }: Strangers, unit: &str) -> String {
    format!(
        "Many {unit}s look like none of the model's labels: {} of {} measured have a \
         typicality below {UNUSUAL}, where about 1 in 20 should.",
        count(atypical),
        count(sampled)
    )
}
