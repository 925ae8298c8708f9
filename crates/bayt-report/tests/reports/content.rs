//! What the reports say.

use bayt_metrics::Comparer;
use bayt_report::{CompareReport, Report};
use serde_json::{Value, json};

use crate::fixtures::*;

/// Checks for a line, whatever its padding.
#[track_caller]
fn assert_line(report: &impl Report, start: &str) {
    let text = plain(report);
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
    let report = evaluate(&names.iter().map(String::as_str).collect::<Vec<_>>());
    assert_line(&report, "poet00 poet01 1 50.0%");
    assert!(!plain(&report).contains("Confusion matrix"));
    assert_eq!(report.html(&[], &[]).matches(r#"scope="row""#).count(), 80);
}

#[test]
fn cv_gives_mean_and_spread() {
    assert_line(&cv("data"), "Accuracy 63.3% ± 4.7% (60.0% to 66.7%)");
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
    assert!(plain(&report).contains("chance. That leaves out 1 id that only one file has."));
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
    assert!(plain(&report).starts_with("Overlap"));
    assert_line(&report, "train.csv has the text of 3 of 4 rows in test.csv (75.0%).");
    assert_line(&report, "2, 9 train.csv");
}

#[test]
fn an_explanation_adds_up() {
    let words = [("wine", [-1.0, -2.5]), ("friend", [-3.0, -2.0]), ("wine", [-1.0, -2.5])];
    let report = explain("hafez", &words);
    assert_line(&report, "wine friend wine");
    assert_line(&report, "wine +3.000 75.0% hafez");
    assert_line(&report, "friend -1.000 25.0% rival");
    assert_line(&report, "(apart from the words) -0.500");
    assert_line(&report, "(total) +1.500");
}

#[test]
fn a_long_text_is_cut_short_and_still_adds_up() {
    let names: Vec<_> = (0..5000).map(|i| format!("w{i}")).collect();
    let words: Vec<_> = names.iter().map(|name| (name.as_str(), [-1.0, -2.0])).collect();
    let report = explain("hafez", &words);
    assert_line(&report, "(4,980 other words) +4980.000");
    assert!(plain(&report).len() < 4000);
}

#[test]
fn an_unknown_text_is_said_to_get_the_prior() {
    assert!(plain(&explain("hafez", &[])).contains("only the prior"));
}

#[test]
fn impossible_labels_give_no_nan() {
    let never = f64::NEG_INFINITY;
    let report = explain("hafez", &[("cup", [-1.0, never])]);
    assert_line(&report, "cup +∞ n/a hafez");
    assert_eq!(parsed(&report)["labels"][1]["score"], Value::Null);

    let tie = explain("hafez", &[("cup", [-1.0, never]), ("rose", [never, -1.0])]);
    assert_line(&tie, "Every label is impossible");
    assert_line(&tie, "(total) 0.000");
}

#[test]
fn inspect_gives_settings_as_an_object() {
    assert_line(&inspect("none"), "File size 2.0 kB");
    assert_eq!(parsed(&inspect("none"))["settings"], json!({"stop words": "none"}));
}
