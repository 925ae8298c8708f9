//! Renders bayt's results as terminal text, JSON and HTML.
//!
//! Each command fills in one plain struct, and this crate does all the wording and layout. It
//! knows nothing of models or files, nor of how the results were computed. Labels, ids and texts
//! always stay text: they cannot steer a terminal or add markup to a page.
//!
//! ```
//! use bayt_metrics::{Evaluator, Outcome};
//! use bayt_report::{EvaluateReport, Report};
//!
//! let mut evaluator = Evaluator::new(["ham", "spam"])?;
//! evaluator.add(Outcome { actual: "ham", predicted: "ham" }, &[0.9, 0.1])?;
//! let report = EvaluateReport {
//!     model: "spam.bayt".into(),
//!     data: "test.csv".into(),
//!     by: None,
//!     seen_rows: 0,
//!     prior_only_rows: 0,
//!     evaluation: evaluator.finish()?,
//! };
//! assert!(report.text().contains("100.0%"));
//! assert!(report.json().contains(r#""accuracy": 1.0"#));
//! assert!(report.html(&[], &[]).starts_with("<!DOCTYPE html>"));
//! # Ok::<(), bayt_metrics::Error>(())
//! ```

mod audit;
mod compare;
mod cv;
mod evaluate;
mod explain;
mod format;
mod html;
mod inspect;
mod matrix;
mod sanitize;
mod table;
mod terminal;

use std::io::{self, Write};

pub use audit::AuditReport;
pub use bayt_metrics::{Conflict, FileAudit, IdProblems, LabelCount, Overlap};
pub use compare::{CompareReport, Difference};
pub use cv::CvReport;
pub use evaluate::{EvaluateReport, Mistake};
pub use explain::{ExplainReport, LabelScore, Piece};
pub use format::counted;
pub use inspect::{InspectReport, LabelSummary, TellingWord};
pub use sanitize::sanitize;

/// A command's result, ready to be shown.
pub trait Report: serde::Serialize {
    /// The result for a person to read. It holds colour codes, which [`print`](Self::print)
    /// removes where they are not wanted.
    fn text(&self) -> String;

    /// The result as one JSON object and a line end. A number that is not finite is `null`.
    fn json(&self) -> String {
        sanitize::json(self)
    }

    /// Writes the JSON or the text to standard output. Text is coloured only on a terminal, and
    /// `NO_COLOR` is honoured.
    ///
    /// # Errors
    ///
    /// If the write fails, as it does on a closed pipe.
    fn print(&self, json: bool) -> io::Result<()> {
        let output = if json { self.json() } else { self.text() };
        let mut stdout = anstream::stdout().lock();
        stdout.write_all(output.as_bytes())?;
        stdout.flush()
    }
}
