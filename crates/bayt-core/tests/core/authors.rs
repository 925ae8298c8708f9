//! Attribution from a few long works.

use bayt_core::{Model, Settings};

use crate::support::*;

const AUTHORS: usize = 6;

fn books(n_works: usize) -> Works {
    Works::new(0..AUTHORS, 0..n_works, 1, 6000)
}

/// Chance is one in six.
#[track_caller]
fn assert_attributes(model: &Model, error: f64) {
    let marks = [20, 100, 600].map(|n_words| Marks::of(model, &new_works(AUTHORS, 600, n_words)));
    marks
        .iter()
        .zip([0.33, 0.6, 0.9])
        .for_each(|(marks, floor)| marks.assert(Bar { accuracy: floor, calibration_error: error }));
}

#[test]
fn two_or_three_works_are_enough_at_any_length() {
    for n_works in [2, 3] {
        let model = train(&Settings::auto(), &books(n_works).rows);
        assert!(model.summary(0).untested_labels.is_empty());
        assert_attributes(&model, 0.08);
    }
}

#[test]
fn style_needs_no_more_works() {
    assert_attributes(&train(&Settings::style(), &books(2).rows), 0.08);
}

#[test]
fn works_cut_into_grouped_rows_do_as_well() {
    assert_attributes(&Works::new(0..AUTHORS, 0..2, 24, 250).train(&Settings::auto()), 0.1);
}

#[test]
fn one_work_a_label_is_said_to_be_untested_and_stays_modest() {
    let model = books(1).train(&Settings::auto());
    assert!(model.labels().eq(&model.summary(0).untested_labels));
    let own = model.predict(&text(0, 0, 20_000));
    assert!(own.label() == "a0" && own.probability() < 0.98, "{own:?}");
    assert_attributes(&model, 0.15);
}

#[test]
fn ten_times_the_words_do_not_win() {
    for (n_rows, n_words) in [(1, 3000), (10, 300)] {
        let works = Works::new(0..1, 0..3, 10 * n_rows, n_words).and(Works::new(
            1..3,
            0..3,
            n_rows,
            n_words,
        ));
        for settings in self_tuned() {
            let (model, test) = (works.train(&settings), new_works(3, 600, 60));
            assert_close(model.priors(), &[1.0 / 3.0; 3], 1e-12);
            let won = test.iter().filter(|(text, _)| model.predict(text).label() == "a0").count();
            assert!((140..=260).contains(&won), "{model:?} gives him {won} of 600");
        }
    }
}

/// The authors write alike, so only the prior can part them.
#[test]
fn among_hundreds_of_poems_more_lines_do_not_win() {
    let share = |n_works: [usize; 2], n_rows: [usize; 2]| {
        let mut poems = Works::new(0..1, 0..n_works[1], n_rows[1], 8);
        poems.rows.iter_mut().for_each(|(_, label)| *label = "a1".into());
        let model = poems.and(Works::new(0..1, 2000..2000 + n_works[0], n_rows[0], 8));
        let (model, test) = (model.train(&Settings::auto()), new_works(1, 1000, 8));
        test.iter().map(|(text, _)| model.predict(text).probabilities()[0]).sum::<f64>() / 1000.0
    };
    // Ten times the lines in as many poems, and then in a third as many.
    assert_close(&[share([300, 300], [30, 3]), share([100, 300], [90, 3])], &[0.5; 2], 0.05);
    assert_close(&[share([450, 150], [8, 8])], &[0.75], 0.05);
}

#[test]
fn a_licence_at_the_end_of_one_authors_works_decides_nothing() {
    let licence = text(77, 0, 1500);
    let mut works = Works::new(0..3, 0..3, 1, 6000);
    for (at, (text, _)) in works.rows.iter_mut().enumerate().take(3) {
        // It starts at another place in a passage each time.
        *text = format!("{text} {}{licence}", "end ".repeat(70 * at));
    }
    let model = works.train(&Settings::auto());
    let mut test = Works::new(1..3, 900..920, 1, 1500).rows;
    test.iter_mut().for_each(|(text, _)| *text = format!("{text} {licence}"));
    let his = test.iter().filter(|(text, _)| model.predict(text).label() == "a0").count();
    assert!(his <= 2, "{his} of 40");
}

#[test]
fn an_editions_quotation_marks_decide_nothing() {
    let quoted = |text: &str, mark: &str| text.replace("a ", &format!("a {mark}"));
    let mut works = Works::new(0..2, 0..2, 1, 2000);
    for (text, label) in &mut works.rows {
        *text = quoted(text, if label == "a0" { "\"" } else { "'" });
    }
    for settings in self_tuned() {
        let (model, text) = (works.train(&settings), text(0, 900, 100));
        let expected = model.predict(&quoted(&text, "\""));
        for mark in ["'", "“", "‘", "«"] {
            assert_eq!(model.predict(&quoted(&text, mark)).scores(), expected.scores(), "{mark}");
        }
    }
}

#[test]
fn works_without_spaces_are_attributed_too() {
    let ideograph = |word: &str| {
        char::from_u32(0x4e00 + (xxhash_rust::xxh3::xxh3_64(word.as_bytes()) % 20_000) as u32)
            .unwrap()
    };
    let unspaced = |rows: Vec<Row>| {
        let rows = rows.into_iter();
        Vec::from_iter(rows.map(|(text, label)| (text.split(' ').map(ideograph).collect(), label)))
    };
    let model = train(&Settings::auto(), &unspaced(books(2).rows));
    Marks::of(&model, &unspaced(new_works(AUTHORS, 600, 100)))
        .assert(Bar { accuracy: 0.6, calibration_error: 0.08 });
}

#[test]
fn a_long_text_by_a_poet_does_not_go_to_a_novelist() {
    let model = Works::new(0..2, 0..3, 1, 6000)
        .and(Works::new(2..4, 0..60, 12, 8))
        .train(&Settings::auto());
    Marks::of(&model, &new_works(4, 400, 300))
        .assert(Bar { accuracy: 0.8, calibration_error: 0.15 });
}

#[test]
fn two_editions_of_a_work_are_one_work() {
    let first = Works::new(0..4, 0..1, 1, 6000).rows;
    let second =
        first.iter().map(|(own, label)| (format!("{} {own}", text(50, 0, 130)), label.clone()));
    let model = train(&Settings::auto(), &Vec::from_iter(second.chain(first.clone())));
    let test = new_works(4, 400, 600);
    let strange = test.iter().filter(|(text, _)| model.typicality(text).unwrap() < 0.05).count();
    assert!(strange <= 48, "{strange} of 400");
    assert!(model.labels().eq(&model.summary(0).untested_labels));
}
