//! The result of `bayt evaluate`.

use bayt_metrics::Evaluation;
use serde::Serialize;

use crate::format::{Figure, count, counted, decimal, percent, percent_range};
use crate::matrix::Matrix;
use crate::table::{Table, left, right};
use crate::terminal::{DIM, Screen, WARNING, fence};
use crate::{ExplainReport, Report};

const SHOWN_THRESHOLDS: [f64; 5] = [0.0, 0.6, 0.8, 0.9, 0.99];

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
    /// The evaluated rows in which the model knew no feature, and so gave the prior.
    pub prior_only_rows: u64,
    /// The figures, whose keys stand at the top level in JSON.
    #[serde(flatten)]
    pub evaluation: Evaluation,
}

/// A row that the model got wrong, for the [page](EvaluateReport::html).
#[derive(Debug, Clone)]
pub struct Mistake {
    /// The row's id.
    pub id: String,
    /// Its true label.
    pub actual: String,
    /// The wrong verdict. Words are weighed against the true label if that is among the
    /// explanation's labels, and otherwise against the runner-up.
    pub explanation: ExplainReport,
}

impl Report for EvaluateReport {
    fn text(&self) -> String {
        let mut screen = Screen::default();
        screen.heading(&self.subject());
        screen.figures(self.headline());
        screen.gap();
        for note in self.notes() {
            screen.line(WARNING, &note);
        }
        screen.section("Labels", &self.label_table());
        self.matrix().show(&mut screen, "Confusion matrix", "Worst confusions");
        screen.section("Answering only when confident", &self.coverage_table());
        screen.figures(self.other_figures());
        screen.finish()
    }
}

impl EvaluateReport {
    fn unit(&self) -> &str {
        if self.by.is_some() { "group" } else { "row" }
    }

    pub(crate) fn subject(&self) -> String {
        let rows = counted(self.evaluation.rows, self.unit());
        let by = self.by.as_ref().map(|by| format!(" by {}", fence(by))).unwrap_or_default();
        format!("{} on {}: {rows}{by}", fence(&self.model), fence(&self.data))
    }

    pub(crate) fn headline(&self) -> [Figure; 4] {
        let e = &self.evaluation;
        let interval = percent_range(e.accuracy_interval);
        let right = format!("{} right; 95% interval {interval}", count(e.correct));
        let always = format!("always answering {}", fence(&e.baseline_label));
        [
            Figure::new("Accuracy", percent(e.accuracy), right),
            Figure::new("Baseline", percent(e.baseline_accuracy), always),
            Figure::new("Macro F1", percent(e.macro_f1), "every label counts equally"),
            Figure::new(
                "Calibration error",
                decimal(e.calibration_error),
                "gap between confidence and accuracy",
            ),
        ]
    }

    pub(crate) fn other_figures(&self) -> [Figure; 5] {
        let e = &self.evaluation;
        let auc_note = match e.roc_auc_max_error {
            Some(error) if error > 0.0 => {
                format!("0.5 is chance; binned, within {:.4}", (error * 1e4).ceil() / 1e4)
            }
            _ => "0.5 is chance, 1 is perfect".into(),
        };
        [
            Figure::new("Balanced accuracy", percent(e.balanced_accuracy), "mean recall"),
            Figure::new("Matthews correlation", decimal(e.matthews), "0 is chance, 1 is perfect"),
            Figure::new("ROC AUC", decimal(e.roc_auc), auc_note),
            Figure::new("Log loss", decimal(e.log_loss), "lower is better"),
            Figure::new("Brier score", decimal(e.brier_score), "lower is better"),
        ]
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        let labels = || self.evaluation.labels.iter();
        let never_predicted = labels().filter(|label| label.predicted == 0).count() as u64;
        let never_true = labels().filter(|label| label.support == 0).count() as u64;
        let notes = [
            (self.seen_rows, "row", "went unscored, as the training file has the same text"),
            (self.prior_only_rows, self.unit(), "had nothing the model knows, and got the prior"),
            (never_predicted, "label", "never predicted: precision is 0/0, which counts as 0"),
            (never_true, "label", "predicted but never true: recall is 0/0, which counts as 0"),
        ];
        let notes = notes.into_iter().filter(|(n, ..)| *n > 0);
        notes.map(|(n, noun, note)| format!("{} {note}.", counted(n, noun))).collect()
    }

    pub(crate) fn label_table(&self) -> Table {
        let e = &self.evaluation;
        let numbers = ["Precision", "Recall", "F1", "Support"].map(right);
        let mut table = Table::new([left("Label")].into_iter().chain(numbers));
        let cells = |name: &str, figures: [f64; 3], support| {
            [name.to_owned()].into_iter().chain(figures.map(percent)).chain([count(support)])
        };
        for l in &e.labels {
            table.row(cells(&l.label, [l.precision, l.recall, l.f1], l.support));
        }
        for (name, figures) in [
            ("macro mean", [e.macro_precision, e.macro_recall, e.macro_f1]),
            ("weighted mean", [e.weighted_precision, e.weighted_recall, e.weighted_f1]),
        ] {
            table.styled_row(DIM, cells(name, figures, e.rows));
        }
        table
    }

    pub(crate) fn matrix(&self) -> Matrix<'_> {
        let cells = self.evaluation.confusion.iter();
        let cells = cells.map(|c| ((Some(c.actual.as_str()), Some(c.predicted.as_str())), c.rows));
        Matrix::new(["Actual", "Predicted"], cells)
    }

    pub(crate) fn coverage_table(&self) -> Table {
        let mut table = Table::new([left("Confidence"), right("Answered"), right("Accuracy")]);
        for point in &self.evaluation.coverage {
            if SHOWN_THRESHOLDS.contains(&point.min_confidence) {
                let threshold = match point.min_confidence {
                    0.0 => "any".into(),
                    least => format!("{least:.2} or more"),
                };
                table.row([threshold, percent(point.coverage), percent(point.accuracy)]);
            }
        }
        table
    }
}
