//! What training measures on held-out rows, against what happens on new ones.

use bayt_core::{Model, Priors, Settings};

use crate::support::*;

/// Fails unless the model is calibrated, and its accuracy lies in the interval that it gave. The
/// margin is for the test rows' own luck, and for the rows that the folds lacked.
#[track_caller]
fn assert_keeps_its_promise(model: &Model, test: &[Row], error: f64) {
    let (marks, [low, high]) =
        (Marks::of(model, test), model.summary(0).estimate.unwrap().interval);
    let kept = (low - 0.02..=high + 0.04).contains(&marks.accuracy);
    assert!(kept, "{model:?} promised {low:.3} to {high:.3}: {marks:.3?}");
    marks.assert(Bar { accuracy: 0.0, calibration_error: error });
}

fn poems() -> Works {
    Works::new(0..3, 0..50, 12, 8)
}

#[test]
fn lines_of_new_poems_do_as_promised() {
    for settings in self_tuned() {
        assert_keeps_its_promise(&poems().train(&settings), &new_works(3, 6000, 8), 0.05);
    }
}

#[test]
fn without_their_groups_the_same_lines_promise_far_too_much() {
    let model = train(&Settings::auto(), &poems().rows);
    let accuracy = Marks::of(&model, &new_works(3, 3000, 8)).accuracy;
    assert!(model.summary(0).expected_accuracy.unwrap() > accuracy + 0.1);
}

#[test]
fn lines_of_a_few_long_works_do_as_promised() {
    let model = Works::new(0..4, 0..3, 200, 12).train(&Settings::auto());
    assert_keeps_its_promise(&model, &new_works(4, 4000, 12), 0.08);
}

#[test]
fn passages_of_new_books_do_as_promised() {
    let model = Works::new(0..6, 0..3, 30, 120).train(&Settings::auto());
    assert_keeps_its_promise(&model, &new_works(6, 1200, 120), 0.08);
}

#[test]
fn a_model_of_few_features_does_as_promised() {
    for limit in [100, 1000] {
        let settings = Settings::auto().max_features(limit.try_into().unwrap());
        assert_keeps_its_promise(
            &train(&settings, &rows(0, 2000, 5, 30)),
            &rows(1, 5000, 5, 30),
            0.05,
        );
    }
}

#[test]
fn choosing_few_features_finds_nothing_in_noise() {
    let (mut rows, mut below) = (rows(0, 3000, 2, 30), dice(1));
    rows.iter_mut().for_each(|(_, label)| *label = format!("l{}", below(2)));
    let model = train(&Settings::auto().max_features(1000.try_into().unwrap()), &rows);
    let promised = model.summary(0).expected_accuracy.unwrap();
    assert!(promised < 0.54, "{promised}");
}

#[test]
fn two_rows_a_label_are_calibrated() {
    let model = train(&Settings::auto(), &rows(0, 160, 80, 40));
    Marks::of(&model, &rows(1, 2400, 80, 40))
        .assert(Bar { accuracy: 0.3, calibration_error: 0.08 });
}

#[test]
fn groups_dealt_at_random_change_nothing() {
    let (rows, test) = (rows(0, 2000, 2, 15), rows(1, 4000, 2, 15));
    let expected = Marks::of(&train(&Settings::auto(), &rows), &test).accuracy;
    for [first, second] in [[1, 1], [2, 2], [5, 5], [1, 40]] {
        let model = train_in_groups(&Settings::auto(), &rows, |at, label| {
            format!("{label}/{}", dice(at as u64)(if label == "l0" { first } else { second }))
        });
        let marks = Marks::of(&model, &test);
        assert!(marks.accuracy >= expected - 0.015, "{first} and {second}: {marks:?}");
        // One group a label cannot be told from one work a label, which must stay modest.
        if second > 1 {
            marks.assert(Bar { accuracy: 0.0, calibration_error: 0.05 });
        }
    }
}

#[test]
fn a_corpus_large_enough_for_one_fold_does_as_promised() {
    let short = |seed, n_rows| {
        let mut rows = rows(seed, n_rows, 3, 20);
        rows.iter_mut()
            .for_each(|(text, _)| text.truncate(text.match_indices(' ').nth(3).unwrap().0));
        rows
    };
    let model = train(&Settings::auto(), &short(0, 190_000));
    let settings = model.summary(0).settings;
    assert!(settings.contains(&("held out", "1 of 11 parts, in turn".into())), "{settings:?}");
    assert_keeps_its_promise(&model, &short(1, 9000), 0.03);
}

#[test]
fn the_promise_counts_texts_with_no_known_feature() {
    let model =
        train(&Settings::auto().max_features(10.try_into().unwrap()), &rows(0, 2000, 5, 30));
    assert_keeps_its_promise(&model, &rows(1, 5000, 5, 30), 0.05);
}

#[test]
fn the_promise_counts_the_priors() {
    let lopsided = |seed, n| [rows(seed, n, 2, 8), rows(seed + 50, 4 * n, 1, 8)].concat();
    assert_keeps_its_promise(
        &train(&Settings::auto(), &lopsided(0, 400)),
        &lopsided(1, 1000),
        0.05,
    );
    let given = Priors::Given([("l0".into(), 0.99), ("l1".into(), 0.01)].into());
    let model = train(&Settings::auto().priors(given), &rows(0, 600, 2, 15));
    let promised = model.summary(0).expected_accuracy.unwrap();
    assert_close(&[promised], &[Marks::of(&model, &rows(1, 3000, 2, 15)).accuracy], 0.06);
}

#[test]
fn the_promise_counts_labels_of_one_row() {
    let tailed = |seed| [rows(seed, 600, 3, 50), rows(seed + 2, 60, 60, 50).split_off(3)].concat();
    let model = train(&Settings::auto(), &tailed(0));
    assert_keeps_its_promise(&model, &[1, 5, 9].map(tailed).concat(), 0.08);
    assert!(model.summary(0).expected_accuracy.unwrap() < 600.0 / 657.0);
}

#[test]
fn too_few_rows_or_works_give_no_figure() {
    let few = [
        rows(0, 20, 2, 15),
        Works::new(0..2, 0..3, 1, 3000).rows,
        Works::new(0..20, 0..1, 1, 3000).rows,
    ];
    for rows in few {
        let summary = train(&Settings::auto(), &rows).summary(0);
        assert_eq!((summary.expected_accuracy, summary.estimate), (None, None));
    }
}

#[test]
fn the_estimate_says_what_it_is_for() {
    let of_lines = poems().train(&Settings::auto()).summary(0).estimate.unwrap();
    assert!(!of_lines.whole_works && of_lines.n_words == 8);
    assert_close(&[of_lines.baseline], &[1.0 / 3.0], 1e-9);
    let essays = Works::new(0..3, 0..20, 1, 1000).train(&Settings::auto());
    let of_essays = essays.summary(0).estimate.unwrap();
    assert!(of_essays.whole_works && of_essays.n_words == 1000);
}

#[test]
fn a_rare_label_that_nothing_marks_is_named() {
    let mut rows = rows(0, 900, 1, 0);
    rows[..30].iter_mut().for_each(|(_, label)| *label = "rare".into());
    assert_eq!(train(&Settings::auto(), &rows).summary(0).labels_never_given, ["rare"]);
    let uniform = train(&Settings::auto().priors(Priors::Uniform), &rows);
    assert!(uniform.summary(0).labels_never_given.is_empty());
}
