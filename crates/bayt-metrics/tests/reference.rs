//! Every figure against scikit-learn and SciPy, on the cases that `reference.py` stores.

use bayt_metrics::{Answers, Comparer, CrossValidation, Evaluation, Evaluator, Outcome, mcnemar};
use serde_json::{Value, from_value, json};

fn cases(kind: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("reference.json")).unwrap()[kind].take()
}

/// Checks everything in `expected` against the same place in `found`.
fn assert_matches(found: &Value, expected: &Value, path: &str) {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => {
            for (key, expected) in expected {
                assert_matches(&found[key], expected, &format!("{path}.{key}"));
            }
        }
        (Value::Array(found), Value::Array(expected)) => {
            assert_eq!(found.len(), expected.len(), "{path}");
            for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
                assert_matches(found, expected, &format!("{path}[{index}]"));
            }
        }
        (Value::Number(a), Value::Number(b)) => {
            let gap = a.as_f64().unwrap() - b.as_f64().unwrap();
            assert!(gap.abs() < 1e-9, "{path}: found {a}, expected {b}");
        }
        _ => assert_eq!(found, expected, "{path}"),
    }
}

fn evaluate(case: &Value) -> Evaluation {
    let labels: Vec<String> = from_value(case["labels"].clone()).unwrap();
    let rows: Vec<(String, String, Vec<f64>)> = from_value(case["rows"].clone()).unwrap();
    let mut evaluator = Evaluator::new(labels).unwrap();
    for (actual, predicted, probabilities) in &rows {
        evaluator.add(Outcome { actual, predicted }, probabilities).unwrap();
    }
    evaluator.finish().unwrap()
}

#[test]
fn evaluations_and_their_spread_match() {
    let mut folds = Vec::new();
    for (name, case) in cases("evaluations").as_object().unwrap() {
        folds.push(evaluate(case));
        assert_matches(&json!(folds.last()), &case["expected"], name);
    }
    assert_matches(&json!(CrossValidation::of(&folds).unwrap()), &cases("folds"), "folds");
}

#[test]
fn the_cases_hold_labels_seen_on_one_side_only() {
    let cases = cases("evaluations");
    let ghost = evaluate(&cases["only predicted"]).label("ghost").unwrap().clone();
    assert!(ghost.support == 0 && ghost.predicted > 0);
    let stranger = evaluate(&cases["not in the model"]).label("a").unwrap().clone();
    assert!(stranger.support > 0 && stranger.predicted == 0);
}

#[test]
fn comparisons_match() {
    for case in cases("comparisons").as_array().unwrap() {
        let mut comparer = Comparer::default();
        for row in from_value::<Vec<[String; 3]>>(case["rows"].clone()).unwrap() {
            let [a, b, truth] = row.each_ref().map(|l| (!l.is_empty()).then_some(l.as_str()));
            comparer.add(Answers { a, b, truth });
        }
        assert_matches(&json!(comparer.finish()), &case["expected"], "comparison");
    }
}

#[test]
fn mcnemar_matches_to_nine_digits_however_small() {
    for (a, b, expected) in from_value::<Vec<(u64, u64, f64)>>(cases("mcnemar")).unwrap() {
        for found in [mcnemar(a, b), mcnemar(b, a)] {
            assert!((found / expected - 1.0).abs() < 1e-9, "{a}, {b}: {found} for {expected}");
        }
    }
}
