//! What the reports say.

use bayt_metrics::Comparer;
use bayt_report::{CompareReport, ExplainReport, Report};
use serde_json::{Value, json};

use crate::fixtures::*;

/// Checks for a line, whatever its padding.
#[track_caller]
fn assert_line(report: &impl Report, start: &str) {
    let text = report.plain();
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.lines().any(|line| squeeze(line).starts_with(start)), "{start:?} in\n{text}");
}

#[test]
fn evaluate_gives_the_same_figures_as_text_and_json() {
    let report = evaluate(&["ham", "spam"]);
    assert_line(&report, "Accuracy 60.0% 3 right");
    assert_line(&report, "spam 66.7% 66.7% 66.7% 3");
    assert_line(&report, "spam 1 2");
    let json = parsed(&report);
    assert_eq!((&json["rows"], &json["accuracy"]), (&json!(5), &json!(0.6)));
    assert_eq!(json["labels"][0]["recall"], 0.5);
}

#[test]
fn many_labels_give_the_worst_confusions_and_a_bounded_heat_map() {
    let names: Vec<_> = (0..100).map(|i| format!("poet{i:02}")).collect();
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let report = evaluate(&names);
    assert_line(&report, "poet00 poet01 1 50.0%");
    assert!(!report.plain().contains("Confusion matrix"));
    let heat_map = &saved_charts(&report.html(&model(&names)))[0];
    assert_eq!(names.iter().filter(|name| heat_map.contains(&format!(">{name}<"))).count(), 80);
}

#[test]
fn evaluate_names_labels_that_were_never_taught() {
    let model = model(&["ham", "spam"]);
    let mut judge = bayt_eval::Judge::new(&model);
    judge.add([("w0", "0"), ("w1", "1"), ("w1", "1"), ("w1", "spam")]).unwrap();
    let mut report = evaluate(&["ham", "spam"]);
    assert_eq!(report.untaught(), None);
    (report.judgement, report.by) = (judge.finish().unwrap(), None);
    assert_line(
        &report,
        "The model was never taught 2 true labels, so 3 rows cannot be right: 0, 1",
    );
    assert_eq!(parsed(&report)["untaught_labels"], json!(["0", "1"]));
}

#[test]
fn leaving_one_out_gives_the_figures_of_all_the_rows() {
    let report = cv("usual", 9);
    assert_line(&report, "Accuracy 88.9% 8 right");
    assert_line(&report, "Baseline 66.7%");
    assert_line(&report, "Balanced accuracy 83.3%");
    assert_line(&report, "rare 2 1");
    let json = parsed(&report);
    assert_eq!(json["baseline_accuracy"]["mean"], 6.0 / 9.0);
    assert_eq!(json["balanced_accuracy"]["mean"], json["pooled"]["balanced_accuracy"]);
    assert_eq!(json["folds"].as_array().unwrap().len(), 9);
}

#[test]
fn compare_says_in_one_sentence_whether_either_is_better() {
    for (wins_a, wins_b, sentence) in [
        (9, 0, "A (a.csv) is really better: a lead of 90.00 points"),
        (0, 9, "B (b.csv) is really better: a lead of 90.00 points"),
        (2, 1, "Neither is shown to be better"),
        (2, 2, "Neither is better"),
        (0, 0, "The files agree on every row"),
    ] {
        let report = compare("a.csv", wins_a, wins_b);
        assert_line(&report, sentence);
        assert!(parsed(&report)["summary"].as_str().unwrap().starts_with(sentence));
        assert_eq!(report.same(), wins_a + wins_b == 0);
    }
}

#[test]
fn the_sentence_names_what_makes_a_contest_unfair() {
    let mut report = compare("a.csv", 0, 30);
    report.ids.extra = vec!["9".into()];
    assert!(report.plain().contains("chance. That leaves out 1 id that only one file has."));
    report.comparison.truth.as_mut().unwrap().a.correct = 0;
    assert_line(&report, "A (a.csv) is right on no row");
}

#[test]
fn unpaired_ids_are_named_and_make_the_files_differ() {
    let mut report = compare("a.csv", 0, 0);
    report.ids.missing = (1..=12).map(|id| format!("0{id}")).collect();
    assert_line(&report, "12 ids in A but missing from B: 01, 02,");
    assert!(!report.same());
    let mut rewritten = report.clone();
    rewritten.ids.extra = vec!["2.0".into(), "1.0".into()];
    assert_line(&rewritten, "Ids are text, so 01 is not 1.0.");
    report.ids.repeated_in_b = report.ids.missing.split_off(0);
    assert!(!report.same());

    let apart = CompareReport { comparison: Comparer::default().finish(), ..report };
    assert_line(&apart, "The files have no id in common.");
    assert_eq!(parsed(&apart)["agreement"], Value::Null);
    assert!(!apart.html().contains("NaN"));
}

#[test]
fn audit_leads_with_the_overlap() {
    let report = audit("train.csv");
    assert!(report.plain().starts_with("Overlap"));
    assert_line(&report, "train.csv has the text of 3 of 4 rows in test.csv (75.0%).");
    assert_line(&report, "2, 9 train.csv");
}

#[test]
fn an_explanation_adds_up() {
    let model = duel(&[("wine", [-1.0, -4.0]), ("friend", [-3.0, -2.0])]);
    let report = ExplainReport::new(&model, "wine friend\nwine");
    assert_line(&report, "wine friend wine");
    assert_line(&report, "wine +3.000 75.0% hafez");
    assert_line(&report, "friend -1.000 25.0% rival");
    assert_line(&report, "(apart from the words) -0.500");
    assert_line(&report, "(total) +1.500");
    assert_eq!(parsed(&report)["words"][0]["count"], 2);
    assert_line(&report.top(1), "(1 other word) -1.000");
}

#[test]
fn a_long_text_leads_with_what_matters_in_sum() {
    let model = model(&["hafez", "saadi"]);
    let rare = String::from_iter((0..40_000).map(|i| format!("rare{i} ")));
    let text = format!("w1 {rare}{}", "w0 ".repeat(1000));
    let report = ExplainReport::new(&model, &text);
    // Each `w0` is five times as likely from Hafez.
    assert_line(&report, "w0 +1609.438 99.9% 1,000 hafez");
    assert_line(&report, "(39,982 other words) 0.000");
    let plain = report.plain();
    assert!(plain.len() < 4000 && plain.find("Evidence") < plain.find("w1 rare0"));
    assert!(report.html().contains("Only the start is shown"));
    assert_eq!(parsed(&report)["pieces"].as_array().unwrap().len(), 2 * 41_001);
}

#[test]
fn the_page_keeps_the_lines_of_a_text() {
    let model = duel(&[("می", [-1.0, -4.0])]);
    let page = ExplainReport::new(&model, "می و\r\n\tگل\n\nدل").html();
    assert!(page.contains("می</span> و\n\tگل\n\nدل</p>") && page.contains("pre-wrap"));
}

#[test]
fn an_unknown_text_is_said_to_get_the_prior() {
    let model = duel(&[("wine", [-1.0, -4.0])]);
    let report = ExplainReport::new(&model, "zzz");
    assert!([report.plain(), report.html()].iter().all(|shown| shown.contains("only the prior")));
}

#[test]
fn impossible_labels_give_no_nan() {
    let rows = [("cup", "hafez"), ("rose", "rival")];
    let model = bayt_eval::train(bayt_core::Settings::classic().alpha(0.0), rows).unwrap();
    let report = ExplainReport::new(&model, "cup");
    assert_line(&report, "cup +∞ n/a hafez");
    assert_eq!(parsed(&report)["labels"][1]["score"], Value::Null);

    let tie = ExplainReport::new(&model, "cup rose");
    assert_line(&tie, "Every label is impossible");
    assert_line(&tie, "(total) 0.000");
    assert!(!tie.html().contains("\"NaN") && !report.html().contains("\"NaN"));
}

#[test]
fn inspect_gives_settings_as_an_object() {
    assert_line(&inspect("poet"), "Training rows 2");
    let json = parsed(&inspect("poet"));
    assert_eq!(json["settings"]["count"], "occurrences");
    assert_eq!(json["labels"][1]["label"], "poet");
    assert_eq!(json["labels"][1]["tokens"], 4);
}
