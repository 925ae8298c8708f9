//! The parts of an evaluation, which `evaluate` and `cv` both show.

use bayt_metrics::Evaluation;

use crate::format::{Figure, count, counted, decimal, percent, percent_range};
use crate::matrix::Matrix;
use crate::table::{Table, left, right};
use crate::terminal::{DIM, Screen, WARNING, fence};

const SHOWN_THRESHOLDS: [f64; 5] = [0.0, 0.6, 0.8, 0.9, 0.99];

pub struct Figures<'a> {
    pub evaluation: &'a Evaluation,
    /// What the reader must know before trusting the figures.
    pub notes: Vec<String>,
}

impl<'a> Figures<'a> {
    /// `unit` is what the evaluation counts, and `prior_only` of them got only the prior.
    pub fn new(evaluation: &'a Evaluation, unit: &str, prior_only: u64) -> Self {
        let labels = || evaluation.labels.iter();
        let never_predicted = labels().filter(|label| label.predicted == 0).count() as u64;
        let never_true = labels().filter(|label| label.support == 0).count() as u64;
        let notes = [
            (prior_only, unit, "had nothing the model knows, and got the prior"),
            (never_predicted, "label", "never predicted: precision is 0/0, which counts as 0"),
            (never_true, "label", "predicted but never true: recall is 0/0, which counts as 0"),
        ];
        let notes = notes.into_iter().filter(|(n, ..)| *n > 0);
        let notes = notes.map(|(n, noun, note)| format!("{} {note}.", counted(n, noun)));
        Self { evaluation, notes: notes.collect() }
    }

    pub fn show(&self, screen: &mut Screen) {
        screen.figures(self.headline());
        screen.gap();
        for note in &self.notes {
            screen.line(WARNING, note);
        }
        screen.section("Labels", &self.label_table());
        self.matrix().show(screen, "Confusion matrix", "Worst confusions");
        screen.section("Answering only when confident", &self.coverage_table());
        screen.figures(self.others());
    }

    pub fn headline(&self) -> [Figure; 4] {
        let e = self.evaluation;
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

    pub fn others(&self) -> [Figure; 5] {
        let e = self.evaluation;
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

    pub fn label_table(&self) -> Table {
        let e = self.evaluation;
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

    pub fn matrix(&self) -> Matrix<'_> {
        let cells = self.evaluation.confusion.iter();
        let cells = cells.map(|c| ((Some(c.actual.as_str()), Some(c.predicted.as_str())), c.rows));
        Matrix::new(["Actual", "Predicted"], cells)
    }

    fn coverage_table(&self) -> Table {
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
