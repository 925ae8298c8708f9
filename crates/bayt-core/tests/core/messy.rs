//! Good rows, spoiled as people spoil them. The model must do about as well as on the good ones.

use bayt_core::{Model, Settings};

use crate::support::*;

const LABELS: usize = 3;

/// Sentences of a dozen words, each from a work of its own.
fn sentences(works: std::ops::Range<usize>) -> Vec<Row> {
    Works::new(0..LABELS, works, 1, 12).rows
}

fn marks(rows: &[Row], test: &[Row]) -> (Model, Marks) {
    let model = train(&Settings::auto(), rows);
    let marks = Marks::of(&model, test);
    (model, marks)
}

/// Fails unless the spoiled rows give nearly the accuracy and the honesty of the good ones.
#[track_caller]
fn assert_survives(spoil: impl Fn(Vec<Row>) -> Vec<Row>) -> [Model; 2] {
    let (good, test) = (sentences(0..300), new_works(LABELS, 3000, 12));
    let ((clean, expected), (model, found)) = (marks(&good, &test), marks(&spoil(good), &test));
    found.assert(Bar { accuracy: expected.accuracy - 0.025, calibration_error: 0.07 });
    let promised = model.summary(0).expected_accuracy.unwrap();
    assert!((promised - found.accuracy).abs() < 0.08, "promised {promised}: {found:?}");
    [clean, model]
}

fn and(more: &[(&str, &str)], times: usize) -> impl Fn(Vec<Row>) -> Vec<Row> {
    let more = more.repeat(times);
    move |rows| rows.into_iter().chain(more.iter().map(|&(a, b)| (a.into(), b.into()))).collect()
}

/// The rows, and copies of each with two words swapped or one dropped.
fn augmented(rows: Vec<Row>, copies: usize) -> Vec<Row> {
    let mut below = dice(7);
    let varied = rows.iter().cycle().take(copies * rows.len()).map(|(text, label)| {
        let mut words = Vec::from_iter(text.split(' '));
        let (a, b) = (below(words.len()), below(words.len()));
        if below(2) == 0 {
            words.swap(a, b)
        } else {
            _ = words.remove(a)
        }
        (words.join(" "), label.clone())
    });
    [varied.collect(), rows.clone()].concat()
}

#[test]
fn a_stray_label_wins_nothing() {
    assert_survives(and(&[("test", "stray")], 1));
    assert_survives(and(&[("[deleted]", "removed")], 20));
    assert_survives(and(&[(&text(9, 0, 2000), "essay")], 1));
}

#[test]
fn copies_and_variants_are_no_new_evidence() {
    let [clean, copied] = assert_survives(|rows| [&rows[..]; 5].concat());
    let line = text(0, 900, 12);
    assert_close(copied.predict(&line).scores(), clean.predict(&line).scores(), 1e-9);
    assert_survives(|rows| augmented(rows, 4));
}

#[test]
fn a_header_on_every_text_makes_no_copies_of_them() {
    let headed = |rows: Vec<Row>| {
        let header =
            "From: a@example.org To: b@example.org Content-Type: text/plain; charset=utf-8";
        Vec::from_iter(rows.into_iter().map(|(text, label)| (format!("{header} {text}"), label)))
    };
    let (rows, test) = (sentences(0..300), new_works(LABELS, 3000, 12));
    let expected = marks(&rows, &test).1.accuracy;
    marks(&headed(rows), &headed(test))
        .1
        .assert(Bar { accuracy: expected - 0.025, calibration_error: 0.07 });
}

#[test]
fn an_attachment_in_one_row_does_not_fill_the_model() {
    let mut below = dice(3);
    let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let blob = String::from_iter((0..500_000).map(|_| char::from(alphabet[below(64)])));
    let [clean, model] = assert_survives(and(&[(&blob, "a0")], 1));
    assert!(model.as_bytes().len() < 2 * clean.as_bytes().len());
}

#[test]
fn filling_a_small_label_with_variants_does_not_harm_it() {
    let (rows, test) = (sentences(0..300), new_works(LABELS, 3000, 12));
    let (few, rest) = (rows[..30].to_vec(), &rows[300..]);
    let left_small = marks(&[&few, rest].concat(), &test).1.accuracy;
    marks(&[&augmented(few, 9), rest].concat(), &test)
        .1
        .assert(Bar { accuracy: left_small, calibration_error: 0.1 });
}

#[test]
fn a_recurring_text_gets_the_label_that_it_usually_has() {
    let (texts, mut below) = (sentences(0..100), dice(5));
    let traffic = (0..6000).map(|_| {
        let bound = 1 + below(texts.len());
        let (text, label) = &texts[below(bound) * 7 % texts.len()];
        (text, if below(20) == 0 { format!("a{}", below(LABELS)) } else { label.clone() })
    });
    let traffic = Vec::from_iter(traffic);
    let model = train(&Settings::auto(), &traffic);
    let truth = |text: &str| &texts.iter().find(|own| own.0 == text).unwrap().1;
    let right = traffic.iter().filter(|(text, _)| model.predict(text).label() == truth(text));
    assert!(right.count() >= 5820);
}

#[test]
fn a_motif_that_outweighs_all_else_is_stored_whole() {
    let sequences = |seed, n_rows| {
        let mut below = dice(seed);
        let mut half = move || String::from_iter((0..150).map(|_| ['A', 'C', 'G', 'T'][below(4)]));
        let row = |at: usize| (half() + &"TATAAGGC".repeat(at % 2) + &half(), (at % 2).to_string());
        Vec::from_iter((0..n_rows).map(row))
    };
    marks(&sequences(0, 2000), &sequences(1, 1000))
        .1
        .assert(Bar { accuracy: 0.9, calibration_error: 0.05 });
}

#[test]
fn an_omnibus_beside_two_of_its_novels_loses_no_text() {
    for first in [0, 10, 20, 30] {
        let novels = [0, 1, 2].map(|work| text(0, first + work, 4000));
        let mut rows = Works::new(1..3, 0..2, 1, 4000).rows;
        let own = [novels.join(" "), novels[0].clone(), novels[1].clone()];
        rows.extend(own.map(|text| (text, "a0".to_owned())));
        let model = train(&Settings::auto(), &rows);
        for word in novels.iter().flat_map(|novel| novel.split(' ')) {
            assert!(model.predict(word).known_features() >= 4, "{word}");
        }
        let counted = model.summary(0).labels[0].n_tokens as f64;
        let once = train(&Settings::auto(), &rows[..5]).summary(0).labels[0].n_tokens as f64;
        assert!((0.95..1.3).contains(&(counted / once)), "{counted} for {once}");
    }
}
