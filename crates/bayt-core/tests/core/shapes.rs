//! Training sets of odd shapes give models that load and answer soundly.

use bayt_core::{MAX_LABELS, Model, Settings};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

#[track_caller]
fn assert_usable(model: &Model, text: &str) {
    assert_explained(model, text);
    let mut pool = model.pool();
    (0..3).for_each(|_| pool.add(&model.predict(text)));
    for prediction in [model.predict(text), pool.verdict()] {
        assert_sound(&prediction);
        assert!((0.0..=1.0).contains(&prediction.typicality().unwrap()));
    }
    assert!(model.scan(text).stretches.iter().all(|own| (0.0..=1.0).contains(&own.probability)));
}

fn any_row() -> impl Strategy<Value = String> {
    let lengths = select(&[1, 3, 8, 299, 301, 3000][..]);
    prop_oneof![
        ANY_TEXT.prop_map(|text| text + "\u{64e}"),
        select(&["\u{200c}", "same", "𠀀𠀁 😀", "ﷺ"][..]).prop_map(String::from),
        (select(&["x", "x ", "𠀀", "\u{301}", "ﷺ", "!"][..]), 1..2500_usize)
            .prop_map(|(text, n)| text.repeat(n)),
        (0..2_usize, 0..2_usize, lengths)
            .prop_map(|(author, work, n_words)| text(author, work, n_words)),
    ]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_rows_in_any_groups_make_a_model(
        drawn in vec((any_row(), 0..4_usize, select(&["", "", "g", "h", "i"][..])), 2..14),
        settings in select(self_tuned().to_vec()),
        alpha in select(&[0.15, 0.15, 1e-20, 1e20][..]),
        limit in select(&[0, 0, 0, 1, 20][..]),
    ) {
        let label = |at: usize| format!("l{}", if at < 2 { at } else { drawn[at].1 });
        let rows = Vec::from_iter(drawn.iter().enumerate().map(|(at, own)| (own.0.clone(), label(at))));
        let mut settings = settings.alpha(alpha);
        settings.max_features = std::num::NonZeroUsize::new(limit);
        let model = train_in_groups(&settings, &rows, |at, _| drawn[at].2.into());
        rows.iter().take(3).for_each(|(text, _)| assert_usable(&model, text));
    }
}

#[test]
fn the_most_labels_can_have_one_row_each() {
    let rows = rows(0, MAX_LABELS, MAX_LABELS, 100);
    let model = train(&Settings::auto(), &rows);
    assert_usable(&model, &rows[0].0);
    assert!(n_right(&model, &rows[..100]) >= 95);
}

#[test]
fn thousands_of_labels_are_calibrated_though_few_are_probed() {
    let model = train(&Settings::auto(), &rows(0, 15_000, 5000, 40));
    Marks::of(&model, &rows(1, 1000, 1000, 40))
        .assert(Bar { accuracy: 0.4, calibration_error: 0.08 });
}

#[test]
fn the_same_texts_under_two_labels_leave_them_even() {
    for texts in
        [vec!["same".to_owned(); 50], Vec::from_iter((0..4).map(|work| text(0, work, 3000)))]
    {
        let rows = Vec::from_iter(texts.iter().flat_map(|text| [(text, "a"), (text, "b")]));
        for settings in self_tuned() {
            let model = train(&settings, &rows);
            assert_close(&model.predict(&texts[0]).probabilities(), &[0.5, 0.5], 0.05);
        }
    }
}

#[test]
fn a_label_of_nothing_but_marks_wins_no_words() {
    let mut all = rows(0, 400, 2, 30);
    all.extend(vec![("\u{64e}".to_owned(), "marks".to_owned()); 20]);
    for settings in self_tuned() {
        Marks::of(&train(&settings, &all), &rows(1, 2000, 2, 30))
            .assert(Bar { accuracy: 0.85, calibration_error: 0.08 });
    }
}

#[test]
fn one_huge_work_does_not_spoil_the_lines_beside_it() {
    let (lines, test) = (Works::new(0..3, 0..40, 12, 8), new_works(3, 3000, 8));
    let expected = Marks::of(&lines.train(&Settings::auto()), &test).accuracy;
    let model = lines.and(Works::new(0..1, 500..501, 1, 100_000)).train(&Settings::auto());
    Marks::of(&model, &test).assert(Bar { accuracy: expected - 0.03, calibration_error: 0.08 });
}

#[test]
fn groups_that_span_the_labels_are_held_out_whole() {
    let mut works = Works::new(0..3, 0..30, 12, 8);
    works.groups.iter_mut().for_each(|group| *group = group[2..].to_owned());
    Marks::of(&works.train(&Settings::auto()), &new_works(3, 3000, 8))
        .assert(Bar { accuracy: 0.45, calibration_error: 0.08 });
}
