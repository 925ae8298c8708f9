//! The result of `bayt cv`.

use bayt_metrics::CrossValidation;
use serde::Serialize;

use crate::Report;
use crate::format::{Figure, count, counted, decimal, percent};
use crate::table::{Table, right};
use crate::terminal::{DIM, Screen, fence};

/// A cross-validation's figures.
#[derive(Debug, Clone, Serialize)]
pub struct CvReport {
    /// The data's name.
    pub data: String,
    /// The preset that was trained.
    pub preset: String,
    /// The seed that dealt the folds.
    pub seed: u64,
    /// The column whose groups were kept together.
    pub group: Option<String>,
    /// The column whose groups got one verdict each; the figures then count groups.
    pub by: Option<String>,
    /// The figures, whose keys stand at the top level in JSON.
    #[serde(flatten)]
    pub summary: CrossValidation,
}

impl Report for CvReport {
    fn text(&self) -> String {
        let CrossValidation { rows, folds, .. } = &self.summary;
        let (unit, units) = if self.by.is_some() { ("group", "Groups") } else { ("row", "Rows") };
        let (data, rows) = (fence(&self.data), counted(*rows, unit));
        let mut screen = Screen::default();
        screen.heading(&format!("{} on {data}: {rows} in {} folds", self.preset, folds.len()));
        screen.figures(self.headline());

        let mut table = Table::new(
            ["Fold", units, "Accuracy", "Macro F1", "Log loss", "Calibration error"].map(right),
        );
        for (number, fold) in (1..).zip(folds) {
            table.row([
                count(number),
                count(fold.rows),
                percent(fold.accuracy),
                percent(fold.macro_f1),
                decimal(fold.log_loss),
                decimal(fold.calibration_error),
            ]);
        }
        screen.section("Folds", &table);

        let groups = self.group.as_ref().map(|g| format!(", and rows with the same {},", fence(g)));
        let kept = format!("Repeated texts{} share a fold", groups.unwrap_or_default());
        screen.gap();
        screen.line(DIM, &format!("± is one standard deviation. {kept} (seed {}).", self.seed));
        screen.finish()
    }
}

impl CvReport {
    fn headline(&self) -> impl Iterator<Item = Figure> {
        let s = &self.summary;
        let (percent, decimal): (fn(_) -> _, fn(_) -> _) = (percent, decimal);
        let figures = [
            ("Accuracy", Some(s.accuracy), percent),
            ("Baseline", Some(s.baseline_accuracy), percent),
            ("Macro F1", Some(s.macro_f1), percent),
            ("Balanced accuracy", Some(s.balanced_accuracy), percent),
            ("Log loss", s.log_loss, decimal),
            ("Calibration error", s.calibration_error, decimal),
        ];
        figures.into_iter().filter_map(|(name, spread, show)| {
            let spread = spread?;
            let [mean, min, max] = [spread.mean, spread.min, spread.max].map(Some).map(show);
            Some(Figure::new(name, mean, format!("± {}  ({min} to {max})", show(spread.std_dev))))
        })
    }
}
