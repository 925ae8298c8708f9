//! Explanations are exact, and point at the text as typed.

use std::sync::LazyLock;

use bayt_core::{Model, Settings, WordEvidence};
use proptest::prelude::*;

use crate::support::*;

static MODELS: LazyLock<Vec<Model>> = LazyLock::new(|| {
    let mut rows = rows(0, 180, 9, 40);
    let scripts = ["می روم گل ها که", "好 吃 が 한", "कित ดี a b c", "½ ﷺ ß … ! 😀 ,"];
    for ((text, _), extra) in rows.iter_mut().zip(scripts.iter().cycle()) {
        *text = format!("{text} {extra}");
    }
    all_settings().iter().map(|settings| train(settings, &rows)).collect()
});

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_parts_add_up_to_the_scores(text in ANY_TEXT) {
        for model in MODELS.iter() {
            assert_explained(model, &text);
        }
    }
}

#[test]
fn the_telling_word_gets_the_credit() {
    let rows = [
        ("the wine is red", "a"),
        ("more wine", "a"),
        ("the king is old", "b"),
        ("more kings", "b"),
    ];
    for settings in presets() {
        let model = train(&settings, &rows);
        let words = model.explain("the wine is").words;
        let lead = |at: usize| words[at].contributions[0] - words[at].contributions[1];
        assert!(lead(1) > lead(0).abs().max(lead(2).abs()), "{words:?}");
        assert_eq!(model.summary(1).labels[0].words[0].word, "wine");
    }
}

#[test]
fn long_texts_add_up_and_stream_the_same_words() {
    let works = Works::new(0..2, 0..3, 1, 1500).and(Works::new(2..3, 0..1, 1, 1500));
    let lines = Works::new(0..3, 0..10, 10, 8);
    let spaced = text(2, 900, 1500);
    let texts =
        [spaced.replace(' ', ""), spaced.replace("a ", "½ ﷺ,\n"), text(0, 900, 1500), spaced];
    let parts = |word: &WordEvidence| (word.range.clone(), word.contributions.clone());
    let tuned_on_lines = lines.train(&Settings::auto());
    for model in all_settings().iter().map(|own| works.train(own)).chain([tuned_on_lines]) {
        for text in &texts {
            assert_explained(&model, text);
            let (whole, mut words) = (model.explain(text), Vec::new());
            let streamed = model.explain_each(text, |word| words.push(parts(word)));
            assert!(whole.words.iter().map(parts).eq(words) && streamed.words.is_empty());
            assert_eq!(streamed.base, whole.base);
        }
    }
}

#[test]
fn passages_end_between_long_words() {
    let (model, text) = (train(&Settings::auto(), &rows(0, 20, 2, 50)), "abcdefghijk ".repeat(400));
    assert_eq!(model.explain(&text).words.len(), 400);
}
