//! The result of `bayt compare`.

use bayt_metrics::{Comparison, Contest, Side};
use serde::Serialize;

use crate::format::{Figure, count, counted, decimal, excerpt, first_of, percent, percent_range};
use crate::matrix::{Matrix, name};
use crate::table::{Table, left, right};
use crate::terminal::{BOLD, PLAIN, Screen, WARNING, fence, list};
use crate::{Report, sanitize};

const TEXT_LENGTH: usize = 60;

/// Two files of predictions, A and B, joined by id.
#[derive(Debug, Clone, Serialize)]
pub struct CompareReport {
    /// A's name.
    pub file_a: String,
    /// B's name.
    pub file_b: String,
    /// The name of the file of true labels.
    pub file_truth: Option<String>,
    /// The figures, whose keys stand at the top level in JSON.
    #[serde(flatten)]
    pub comparison: Comparison,
    /// The ids that did not join one to one.
    pub ids: IdProblems,
    /// The first rows that differ. All that are given are shown, so give ten or twenty.
    pub differences: Vec<Difference>,
}

/// The ids that did not join one to one.
#[derive(Debug, Clone, Default, Serialize)]
pub struct IdProblems {
    /// In A, but missing from B.
    pub missing: Ids,
    /// In B, but not in A.
    pub extra: Ids,
    /// On several rows of A.
    pub repeated_in_a: Ids,
    /// On several rows of B.
    pub repeated_in_b: Ids,
    /// On several rows of the file of true labels.
    pub repeated_in_truth: Ids,
    /// Compared, but with no true label.
    pub without_truth: Ids,
    /// In the file of true labels, but not compared.
    pub only_in_truth: Ids,
}

/// A number of ids, and the first few of them.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Ids {
    /// How many there are.
    pub count: u64,
    /// The ones to name.
    pub first: Vec<String>,
}

/// A row on which the files differ.
#[derive(Debug, Clone, Serialize)]
pub struct Difference {
    /// The row's id.
    pub id: String,
    /// A's label; `None` is an abstention.
    pub a: Option<String>,
    /// B's label; `None` is an abstention.
    pub b: Option<String>,
    /// The true label, if it is known.
    pub truth: Option<String>,
    /// The row's text, if a file has it.
    pub text: Option<String>,
}

impl Report for CompareReport {
    fn text(&self) -> String {
        let mut screen = Screen::default();
        for (role, file) in self.files() {
            screen.line(PLAIN, &format!("{role}: {}", fence(file)));
        }
        screen.gap();
        screen.line(BOLD, &self.summary(fence));
        screen.figures(self.headline());
        screen.gap();
        for note in self.notes() {
            screen.line(WARNING, &note);
        }
        if let Some(contest) = &self.comparison.truth {
            screen.section(&contest_heading(contest), &contest_table(contest));
        }
        self.matrix().show(&mut screen, "Label by label", "Commonest disagreements");
        screen.section(&self.differences_heading(), &self.differences_table(TEXT_LENGTH));
        screen.finish()
    }

    fn json(&self) -> String {
        #[derive(Serialize)]
        struct Summarised<'a> {
            summary: String,
            same: bool,
            #[serde(flatten)]
            report: &'a CompareReport,
        }
        let (summary, same) = (self.summary(str::to_owned), self.same());
        sanitize::json(&Summarised { summary, same, report: self })
    }
}

impl CompareReport {
    /// Whether the files have the same ids, with the same label for each.
    pub fn same(&self) -> bool {
        self.comparison.differing + self.ids.missing.count + self.ids.extra.count == 0
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let truth = self.file_truth.as_deref().map(|file| ("Truth", file));
        [("A", self.file_a.as_str()), ("B", &self.file_b)].into_iter().chain(truth)
    }

    /// The finding in one plain sentence, with file names written by `quote`.
    pub(crate) fn summary(&self, quote: fn(&str) -> String) -> String {
        let Comparison { rows, differing, truth, .. } = &self.comparison;
        let (a, b) = (quote(&self.file_a), quote(&self.file_b));
        let all = counted(*rows, "row");
        match truth {
            _ if *rows == 0 => "The files have no id in common.".into(),
            Some(contest) if *differing > 0 => verdict(contest, &a, &b),
            _ if *differing > 0 => format!("The files differ on {} of {all}.", count(*differing)),
            _ if self.same() => format!("The files agree on every row ({all})."),
            _ => format!("The files agree on the {all} that they share, but their ids differ."),
        }
    }

    pub(crate) fn headline(&self) -> Vec<Figure> {
        let c = &self.comparison;
        let agreed = format!("{} of {}", count(c.agreed), counted(c.rows, "row"));
        let mut figures = vec![
            Figure::new("Agreement", percent(c.agreement), agreed),
            Figure::new("Cohen's kappa", decimal(c.kappa), "0 is chance, 1 is full agreement"),
        ];
        if let Some(contest) = &c.truth {
            let [gap, low, high] = [
                contest.difference,
                contest.difference_interval.low,
                contest.difference_interval.high,
            ]
            .map(|share| format!("{:+.2}", 100.0 * share));
            let (a, b) = (count(contest.only_a_correct), count(contest.only_b_correct));
            figures.extend([
                Figure::new(
                    "Accuracy, A - B",
                    gap,
                    format!("points; 95% interval {low} to {high}"),
                ),
                Figure::new(
                    "McNemar's exact p",
                    p_value(contest.p_value),
                    format!("only A is right on {a}, only B on {b}"),
                ),
            ]);
        }
        figures
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        let (ids, c) = (&self.ids, &self.comparison);
        let problems = [
            (&ids.missing, "in A but missing from B"),
            (&ids.extra, "extra in B, not in A"),
            (&ids.repeated_in_a, "repeated in A"),
            (&ids.repeated_in_b, "repeated in B"),
            (&ids.repeated_in_truth, "repeated in the truth"),
            (&ids.without_truth, "with no true label, so not scored"),
            (&ids.only_in_truth, "in the truth but not compared"),
        ];
        let mut notes = Vec::new();
        for (Ids { count, first }, problem) in problems.into_iter().filter(|p| p.0.count > 0) {
            let more = if (first.len() as u64) < *count { ", …" } else { "" };
            notes.push(format!("{} {problem}: {}{more}", counted(*count, "id"), list(first)));
        }
        for (side, rows) in [("A", c.abstained_a), ("B", c.abstained_b)] {
            if rows > 0 {
                let cost = if c.truth.is_some() { ", which counts as wrong" } else { "" };
                notes.push(format!("{side} gives no label on {}{cost}.", counted(rows, "row")));
            }
        }
        notes
    }

    pub(crate) fn matrix(&self) -> Matrix<'_> {
        let cells = self.comparison.table.iter();
        Matrix::new(["A", "B"], cells.map(|c| ((c.a.as_deref(), c.b.as_deref()), c.rows)))
    }

    pub(crate) fn differences_heading(&self) -> String {
        format!("Rows that differ{}", first_of(self.differences.len(), self.comparison.differing))
    }

    pub(crate) fn differences_table(&self, text_length: usize) -> Table {
        let has_truth = self.file_truth.is_some();
        let has_text = self.differences.iter().any(|row| row.text.is_some());
        let optional = [has_truth.then_some("Truth"), has_text.then_some("Text")];
        let headings = ["Id", "A", "B"].into_iter().chain(optional.into_iter().flatten());
        let mut table = Table::new(headings.map(left));
        for row in &self.differences {
            let mut cells = vec![row.id.clone()];
            cells.extend([&row.a, &row.b].map(|label| name(label.as_deref()).to_owned()));
            cells.extend(has_truth.then(|| row.truth.clone().unwrap_or_default()));
            cells.extend(row.text.as_deref().map(|text| excerpt(text, text_length)));
            table.row(cells);
        }
        table
    }
}

fn verdict(contest: &Contest, a: &str, b: &str) -> String {
    let (of_a, of_b) = (percent(contest.a.accuracy), percent(contest.b.accuracy));
    let better = |name: String, high: &str, low: &str| {
        format!("{name} is really better: {high} against {low} is unlikely to be chance.")
    };
    match contest.better {
        Some(Side::A) => better(format!("A ({a})"), &of_a, &of_b),
        Some(Side::B) => better(format!("B ({b})"), &of_b, &of_a),
        None if contest.difference == 0.0 => format!("Neither is better: both score {of_a}."),
        None => format!("Neither is shown to be better: {of_a} against {of_b} could be chance."),
    }
}

fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { decimal(p) }
}

pub(crate) fn contest_heading(contest: &Contest) -> String {
    format!("Against the truth ({})", counted(contest.rows, "row"))
}

pub(crate) fn contest_table(contest: &Contest) -> Table {
    let any_abstained = contest.a.abstained + contest.b.abstained > 0;
    let mut headings = vec!["Right", "Accuracy", "95% interval", "Macro F1"];
    if any_abstained {
        headings.extend(["Abstained", "Accuracy when answering"]);
    }
    let mut table = Table::new([left("File")].into_iter().chain(headings.into_iter().map(right)));
    for (side, figures) in [("A", &contest.a), ("B", &contest.b)] {
        let cells = [
            side.to_owned(),
            count(figures.correct),
            percent(figures.accuracy),
            percent_range(figures.accuracy_interval),
            percent(figures.macro_f1),
            count(figures.abstained),
            percent(figures.answered_accuracy),
        ];
        table.row(cells.into_iter().take(table.columns.len()));
    }
    table
}
