//! Bad input, undefined figures, and what must hold of any rows.

use bayt_metrics::{Answers, Comparer, CrossValidation, Error, Evaluator, Outcome, Side};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const LABELS: [&str; 4] = ["b", "a", "d", "c"];

#[test]
fn bad_rows_are_refused_and_not_counted() {
    assert_eq!(Evaluator::new(["a", "a"]).unwrap_err(), Error::RepeatedLabel("a".into()));
    let mut evaluator = Evaluator::new(["a", "b"]).unwrap();
    let row = Outcome { actual: 0, predicted: 1 };
    let short = Error::ProbabilityCount { expected: 2, found: 1 };
    assert_eq!(evaluator.add_coded(row, &[1.0]), Err(short));
    for bad in [f64::NAN, f64::INFINITY, -0.1, 1.1] {
        assert!(matches!(evaluator.add_coded(row, &[0.5, bad]), Err(Error::NotAProbability(_))));
    }
    let unknown = Outcome { actual: 2, ..row };
    assert_eq!(evaluator.add_coded(unknown, &[0.5, 0.5]), Err(Error::UnknownCode(2)));
    assert_eq!(evaluator.finish(), Err(Error::NoRows));
    assert_eq!(CrossValidation::of(&[]), Err(Error::NoRows));

    let answers = Answers { a: Some(0), b: None, truth: Some(4) };
    assert_eq!(Comparer::new(LABELS).unwrap().add_coded(answers), Err(Error::UnknownCode(4)));
}

#[test]
fn one_true_label_has_no_auc_and_unseen_labels_have_no_row() {
    let mut evaluator = Evaluator::new(["a", "b"]).unwrap();
    evaluator.add(Outcome { actual: "a", predicted: "a" }, &[1.0, 0.0]).unwrap();
    let evaluation = evaluator.finish().unwrap();
    assert_eq!((evaluation.roc_auc, evaluation.matthews), (None, 0.0));
    assert_eq!((evaluation.labels.len(), evaluation.macro_f1), (1, 1.0));
}

#[test]
fn comparing_nothing_or_one_constant_answer_leaves_figures_undefined() {
    let mut comparer = Comparer::default();
    assert_eq!((comparer.finish().agreement, comparer.finish().truth), (None, None));
    comparer.add(Answers { a: Some("x"), b: Some("x"), truth: None });
    assert_eq!((comparer.finish().agreement, comparer.finish().kappa), (Some(1.0), None));
}

#[test]
fn it_takes_six_straight_wins_to_be_better() {
    let mut comparer = Comparer::default();
    for wins in 1..=6 {
        comparer.add(Answers { a: None, b: Some("x"), truth: Some("x") });
        assert_eq!(comparer.finish().truth.unwrap().better, (wins == 6).then_some(Side::B));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_rows_give_finite_figures_that_add_up(
        rows in prop::collection::vec((0..4usize, 0..4usize, 0..=4u8), 1..12),
    ) {
        let mut evaluator = Evaluator::new(&LABELS[..2]).unwrap();
        for &(actual, predicted, quarters) in &rows {
            let p = f64::from(quarters) / 4.0;
            let outcome = Outcome { actual: LABELS[actual], predicted: LABELS[predicted] };
            evaluator.add(outcome, &[p, 1.0 - p]).unwrap();
        }
        let found = evaluator.finish().unwrap();
        let dump = format!("{found:?}");
        prop_assert!(!dump.contains("NaN") && !dump.contains("inf"), "{dump}");
        prop_assert_eq!(found.confusion.iter().map(|c| c.rows).sum::<u64>(), rows.len() as u64);
        prop_assert_eq!(found.reliability.iter().map(|b| b.rows).sum::<u64>(), found.rows);
        prop_assert_eq!(found.coverage[0].accuracy, found.accuracy);
        let interval = found.accuracy_interval;
        prop_assert!((interval.low..=interval.high).contains(&found.accuracy));
    }

    #[test]
    fn swapping_the_sides_mirrors_a_comparison(
        rows in prop::collection::vec(prop::array::uniform3(prop::option::of(0..4u32)), 0..30),
    ) {
        let (mut coded, mut swapped) = (Comparer::new(LABELS).unwrap(), Comparer::default());
        for row @ [a, b, truth] in rows {
            coded.add_coded(Answers { a, b, truth }).unwrap();
            let [b, a, truth] = row.map(|code| code.map(|code| LABELS[code as usize]));
            swapped.add(Answers { a, b, truth });
        }
        let (one, other) = (coded.finish(), swapped.finish());
        prop_assert_eq!((one.agreement, one.kappa), (other.agreement, other.kappa));
        prop_assert_eq!(one.abstained_a, other.abstained_b);
        prop_assert_eq!(
            one.truth.map(|t| (t.a.correct, t.difference, t.p_value)),
            other.truth.map(|t| (t.b.correct, -t.difference, t.p_value))
        );
    }
}
