//! Reports whose every free-text field comes from the caller.

use bayt_metrics::{Answers, Comparer, CrossValidation, Evaluator, Outcome};
use bayt_report::*;

/// The text as a pipe receives it.
pub fn plain(report: &impl Report) -> String {
    anstream::adapter::strip_str(&report.text()).to_string()
}

pub fn parsed(report: &impl Report) -> serde_json::Value {
    serde_json::from_str(&report.json()).unwrap()
}

/// Label `i` is right on `i + 1` rows, and is taken for the next label on one more.
pub fn evaluate(labels: &[&str]) -> EvaluateReport {
    let mut evaluator = Evaluator::new(labels).unwrap();
    for (i, &actual) in labels.iter().enumerate() {
        for guess in std::iter::repeat_n(i, i + 1).chain([(i + 1) % labels.len()]) {
            let mut probabilities = vec![0.25 / (labels.len() - 1) as f64; labels.len()];
            probabilities[guess] = 0.75;
            evaluator.add(Outcome { actual, predicted: labels[guess] }, &probabilities).unwrap();
        }
    }
    EvaluateReport {
        model: labels[0].into(),
        data: labels[0].into(),
        by: Some(labels[0].into()),
        seen_rows: 0,
        prior_only_rows: 0,
        evaluation: evaluator.finish().unwrap(),
    }
}

pub fn cv(name: &str) -> CvReport {
    let folds = [evaluate(&["a", "b"]).evaluation, evaluate(&["a", "b", "c"]).evaluation];
    let summary = CrossValidation::of(&folds).unwrap();
    CvReport {
        data: name.into(),
        preset: name.into(),
        seed: 1,
        group: Some(name.into()),
        by: None,
        summary,
    }
}

/// Both are right on one row; then only A is on `wins_a` rows, and only B on `wins_b`.
pub fn compare(name: &str, wins_a: usize, wins_b: usize) -> CompareReport {
    let (truth, mut comparer) = (Some(name), Comparer::default());
    comparer.add(Answers { a: truth, b: truth, truth });
    (0..wins_a).for_each(|_| comparer.add(Answers { a: truth, b: None, truth }));
    (0..wins_b).for_each(|_| comparer.add(Answers { a: Some("other"), b: truth, truth }));
    let some = || Some(name.to_owned());
    let row = Difference { id: name.into(), a: some(), b: None, truth: some(), text: some() };
    CompareReport {
        file_a: name.into(),
        file_b: "b.csv".into(),
        file_truth: some(),
        comparison: comparer.finish(),
        ids: IdProblems { only_in_truth: vec![name.into()], ..IdProblems::default() },
        differences: vec![row; wins_a.min(1)],
    }
}

pub fn audit(name: &str) -> AuditReport {
    let data = FileAudit {
        file: name.into(),
        rows: 8,
        labels: vec![LabelCount { label: name.into(), rows: 6 }],
        repeated_rows: 1,
        conflicts: vec![Conflict {
            text: name.into(),
            labels: vec![name.into()],
            lines: vec![2, 9],
        }],
        ..FileAudit::default()
    };
    let other = FileAudit { file: "test.csv".into(), rows: 4, ..FileAudit::default() };
    let overlap = Overlap { shared_rows: 3, examples: vec![name.into()] };
    AuditReport { data, other: Some(other), overlap: Some(overlap) }
}

/// `verdict` against "rival", from words and their contributions to the two.
pub fn explain(verdict: &str, words: &[(&str, [f64; 2])]) -> ExplainReport {
    let label = |position: usize, label: &str, posterior| {
        let base = [-1.0, -0.5][position];
        let score = base + words.iter().map(|word| word.1[position]).sum::<f64>();
        LabelScore { label: label.into(), prior: 0.5, base, score, posterior }
    };
    let piece =
        |text: &str, parts: &[f64]| Piece { text: text.into(), contributions: parts.into() };
    ExplainReport {
        verdict: verdict.into(),
        known: !words.is_empty(),
        labels: vec![label(0, verdict, 0.8), label(1, "rival", 0.2)],
        pieces: words.iter().flat_map(|(w, parts)| [piece(w, parts), piece(" ", &[])]).collect(),
    }
}

pub fn inspect(name: &str) -> InspectReport {
    let telling_words = vec![TellingWord { word: name.into(), score: 2.0 }];
    InspectReport {
        model: name.into(),
        preset: name.into(),
        settings: vec![("stop words".into(), name.into())],
        rows: 8,
        features: 20,
        weights: 31,
        file_bytes: 2048,
        labels: vec![LabelSummary { label: name.into(), rows: 8, tokens: 40, telling_words }],
    }
}

/// Both pages, with `name` as a label, id, text, word and file name.
pub fn pages(name: &str) -> [String; 2] {
    let explanation = explain(name, &[(name, [-1.0, -3.0]), (name, [0.0, 0.0])]);
    let mistake = Mistake { id: name.into(), actual: name.into(), explanation };
    [evaluate(&[name, "other"]).html(&inspect(name).labels, &[mistake]), compare(name, 2, 1).html()]
}
