//! `classic` against the formula, written the slow and obvious way, and at its edges.

use std::collections::BTreeSet;

use bayt_core::{Error, Model, Priors, Settings, Trainer, Variant};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::*;

/// ln P(label, text) for each label in sorted order.
fn twin(rows: &[Row], alpha: f64, text: &str) -> Vec<f64> {
    let vocabulary = BTreeSet::from_iter(rows.iter().flat_map(|(text, _)| text.split_whitespace()));
    let asked = BTreeSet::from_iter(text.split_whitespace());
    let score = |label: &String| {
        let own = Vec::from_iter(rows.iter().filter(|row| row.1 == *label));
        let words = Vec::from_iter(own.iter().flat_map(|(text, _)| text.split_whitespace()));
        let likelihoods = asked.intersection(&vocabulary).map(|asked| {
            let count = words.iter().filter(|&word| word == asked).count() as f64;
            (count + alpha) / (words.len() as f64 + alpha * vocabulary.len() as f64)
        });
        (own.len() as f64 / rows.len() as f64 * likelihoods.product::<f64>()).ln()
    };
    BTreeSet::from_iter(rows.iter().map(|(_, label)| label)).into_iter().map(score).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    /// With up to twenty labels, both sparse and dense rows of weights occur.
    #[test]
    fn agrees_with_the_formula(
        mut rows in vec(("([abAی好]{1,2}[ \t\u{a0}]{1,2}){1,8}", "[a-t]"), 1..40),
        texts in vec("([abAی好z]{1,2} ){0,6}", 5),
        alpha in prop_oneof![Just(0.0), Just(0.5), 1e-6..10.0],
    ) {
        rows.push(("a".into(), "z".into()));
        let model = train(&Settings::classic().alpha(alpha), &rows);
        for text in texts {
            let prediction = model.predict(&text);
            assert_close(prediction.scores(), &twin(&rows, alpha, &text), 1e-9);
            assert_sound(&prediction);
        }
    }

    /// So few words leave many labels tied, or apart only by rounding.
    #[test]
    fn the_label_alone_is_that_of_the_whole_answer(
        rows in vec(("([a-f]{1,2} ){1,8}", 0..1000_usize), 1..300),
        n_labels in prop_oneof![1..10_usize, 30..90_usize],
        texts in vec("([a-g]{1,2} ){0,12}|([a-f]{2} ){200}", 20),
        alpha in prop_oneof![Just(1e-9), Just(0.5), Just(1e7)],
        variant in 0..3_usize,
    ) {
        let rows = rows.into_iter().map(|(text, label)| (text, (label % n_labels).to_string()));
        let rows = Vec::from_iter(rows.chain([("a".into(), "z".into())]));
        let variant = [Variant::Multinomial, Variant::Bernoulli, Variant::Complement][variant];
        let (model, mut places) = (train(&Settings::classic().alpha(alpha).variant(variant), &rows), Vec::new());
        model.predictor().label_each(&texts, |place| places.push(place));
        prop_assert_eq!(places, Vec::from_iter(texts.iter().map(|text| model.predict(text).label_index())));
    }
}

#[test]
fn every_kind_of_model_gives_the_label_alone() {
    let rows = rows(1, 300, 5, 8);
    for settings in all_settings().into_iter().chain([Settings::classic().alpha(0.0)]) {
        let (model, mut places) = (train(&settings, &rows[..200]), Vec::new());
        model.predictor().label_each(rows.iter().map(|row| &row.0), |place| places.push(place));
        assert!(places.into_iter().eq(rows.iter().map(|row| model.predict(&row.0).label_index())));
    }
}

#[test]
fn an_empty_text_and_a_huge_one_have_probabilities() {
    let huge = String::from_iter(rows(1, 12_500, 3, 50).into_iter().map(|(text, _)| text + " "));
    for settings in all_settings() {
        let model = train(&settings, &rows(0, 60, 3, 50));
        assert_sound(&model.predict(""));
        assert_sound(&model.predict(&huge));
    }
}

#[test]
fn a_tie_goes_to_the_first_label_in_sorted_order() {
    for variant in [Variant::Multinomial, Variant::Bernoulli, Variant::Complement] {
        let rows = [("same", "c"), ("same", "a"), ("same", "b")];
        let model = train(&Settings::classic().variant(variant), &rows);
        let prediction = model.predict("same");
        assert_eq!((prediction.label(), prediction.ranking(9)), ("a", vec![0, 1, 2]));
    }
}

#[test]
fn labels_that_are_all_impossible_tie() {
    let model = train(&Settings::classic().alpha(0.0), &[("x", "b"), ("x", "b"), ("y", "a")]);
    let prediction = model.predict("x y");
    assert_eq!(prediction.scores(), [f64::NEG_INFINITY; 2]);
    assert_eq!((prediction.label(), prediction.probabilities()), ("a", vec![0.5, 0.5]));
    assert_eq!(model.predict("x").probabilities(), [0.0, 1.0]);
}

#[test]
fn bad_settings_are_refused_before_any_row() {
    let classic = Settings::classic;
    let given = |a, b| Priors::Given([("a".into(), a), ("b".into(), b)].into());
    let alphas = [-1.0, f64::NAN, f64::INFINITY].map(|alpha| classic().alpha(alpha));
    for settings in alphas.into_iter().chain([
        Settings::auto().alpha(0.0),
        Settings::style().min_count(2),
        classic().variant(Variant::Bernoulli).alpha(0.0),
        classic().word_ngrams(0..=1),
        classic().char_ngrams(1..=bayt_core::MAX_NGRAM + 1),
        classic().priors(given(0.5, 0.6)),
        classic().priors(given(0.0, 1.0)),
    ]) {
        assert!(matches!(Trainer::new(settings.clone()), Err(Error::Setting(_))), "{settings:?}");
    }
    let other_labels = trainer(&classic().priors(given(0.5, 0.5)), &[("x", "a"), ("y", "c")]);
    assert!(matches!(other_labels.finish(), Err(Error::Setting(_))));
}

#[test]
fn given_probabilities_are_checked_and_survive_a_file() {
    let build = |p| Model::from_probabilities([("b", 0.25), ("a", 0.75)], [("x", [p, 0.0])]);
    let model = Model::from_bytes(build(0.5).unwrap().as_bytes().to_vec()).unwrap();
    assert_close(model.predict("x y").scores(), &[f64::NEG_INFINITY, 0.125_f64.ln()], 1e-12);
    for p in [-0.1, 1.1, f64::NAN] {
        assert!(matches!(build(p), Err(Error::Setting(_))));
    }
}
