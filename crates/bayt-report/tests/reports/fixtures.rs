//! Reports whose every free-text field comes from the caller.

use bayt_core::{Counting, Model, Preset, Settings};
use bayt_eval::{CrossValidator, Example, Judge};
use bayt_metrics::{Answers, Comparer};
use bayt_report::*;

pub fn parsed(report: &impl Report) -> serde_json::Value {
    serde_json::from_str(&report.json()).unwrap()
}

/// A model to which `w0` means the first label, and so on. Each label is also a word of its own.
pub fn model(labels: &[&str]) -> Model {
    let row =
        |(i, label): (usize, &&str)| (format!("w{i} w{i} {label} {label}"), label.to_string());
    let rows = Vec::from_iter(labels.iter().enumerate().map(row));
    bayt_eval::train(Settings::classic().counting(Counting::Occurrences), &rows).unwrap()
}

/// Label `i` is right on `i + 1` rows, and is taken for the next label on one more.
pub fn evaluate(labels: &[&str]) -> EvaluateReport {
    let model = model(labels);
    let mut judge = Judge::new(&model);
    for (i, &label) in labels.iter().enumerate() {
        let wrong = format!("w{0} w{0} {label}", (i + 1) % labels.len());
        judge.add(vec![(&format!("w{i}"), label); i + 1]).unwrap();
        judge.add([Example { text: &wrong, label, group: "", id: label }]).unwrap();
    }
    EvaluateReport {
        model: labels[0].into(),
        data: labels[0].into(),
        by: Some(labels[0].into()),
        seen_rows: 0,
        judgement: judge.finish().unwrap(),
    }
}

/// Six rows of `name`, and three rare ones of which the last looks like those.
pub fn cv(name: &str, folds: usize) -> CvReport<'_> {
    let common = ["a a1", "a a2", "a a3", "a a4", "a a5", "a a6"].map(|text| (text, name));
    let rows = common.into_iter().chain([("b c e", "rare"), ("b c a f", "rare"), ("a d", "rare")]);
    let validator = CrossValidator::new(Settings::classic()).folds(folds);
    CvReport {
        data: name.into(),
        preset: Preset::Classic,
        seed: 1,
        group: Some(name.into()),
        by: None,
        validation: validator.run(rows).unwrap(),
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
        near_copies: 1,
        near_copy_examples: vec![bayt_report::NearCopy {
            texts: [name.into(), name.into()],
            lines: [3, 4],
            ids: Some([name.into(), name.into()]),
        }],
        conflicts: vec![Conflict {
            text: name.into(),
            labels: vec![name.into()],
            lines: vec![2, 9],
        }],
        ..FileAudit::default()
    };
    let other = FileAudit { file: "test.csv".into(), rows: 4, ..FileAudit::default() };
    let overlap = Overlap { shared_rows: 3, examples: vec![name.into()], near_copies: 1 };
    let place = bayt_report::Place {
        file: name.into(),
        line: 2,
        id: Some(name.into()),
        label: Some(name.into()),
    };
    let shared_passages =
        vec![bayt_report::SharedPassage { text: name.into(), places: vec![place; 2] }];
    AuditReport {
        data,
        other: Some(other),
        overlap: Some(overlap),
        shared_passages,
        editions: Vec::new(),
    }
}

/// Hafez against a rival, with a log prior odds of -0.5, from each word's two log probabilities.
pub fn duel(words: &[(&str, [f64; 2])]) -> Model {
    let hafez = 1.0 / (1.0 + 0.5f64.exp());
    let words = words.iter().map(|&(word, logs)| (word, logs.map(f64::exp)));
    Model::from_probabilities([("hafez", hafez), ("rival", 1.0 - hafez)], words).unwrap()
}

pub fn inspect(name: &str) -> InspectReport {
    InspectReport::new(name, &model(&[name, "other"]), 5)
}

/// Three texts whose ids and one of whose labels start with `name`.
pub fn cluster(name: &str) -> ClusterReport {
    let ids = [1, 2, 3].map(|number| format!("{name}{number}"));
    let texts = ids.iter().zip(["a a a b c", "a a b b c", "a b c c c"]);
    let texts =
        Vec::from_iter(texts.map(|(id, text)| bayt_cluster::Text { id, parts: vec![text] }));
    let mut options = bayt_cluster::Options::default();
    options.details = true;
    let found = bayt_cluster::cluster(&texts, &options).unwrap();
    ClusterReport::new(name, found, &[Some(name), Some(name), Some("other")])
}

/// Every page and fragment, with `name` as a label, id, text, word and file name.
pub fn pages(name: &str) -> Vec<String> {
    let (labels, long) = ([name, "other"], format!("{name} w0 w1 ").repeat(200));
    let model = model(&labels);
    let why = ExplainReport::new(&model, &long);
    let mut scans = ScanReport::new(&model);
    scans.add(name, &long, &model.scan(&long));
    vec![
        scans.html(),
        scans.html_fragment(),
        evaluate(&labels).html(&model),
        cv(name, 3).html(),
        compare(name, 2, 1).html(),
        cluster(name).html(),
        cluster(name).html_fragment(),
        why.html(),
        why.html_fragment(),
    ]
}

/// The files that a page offers to save.
pub fn saved_charts(page: &str) -> Vec<String> {
    use base64::prelude::*;
    let links = page.split(r#"href="data:image/svg+xml;base64,"#).skip(1);
    let bytes = links.map(|link| BASE64_STANDARD.decode(link.split('"').next().unwrap()).unwrap());
    bytes.map(|svg| String::from_utf8(svg).unwrap()).collect()
}
