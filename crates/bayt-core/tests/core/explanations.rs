//! Explanations are exact, and point at the text as typed.

use std::sync::LazyLock;

use bayt_core::Model;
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
            let why = model.explain(&text);
            let (mut sums, mut end) = (why.base.clone(), 0);
            for word in &why.words {
                prop_assert!(end <= word.range.start && !word.range.is_empty());
                prop_assert_eq!(word.text, &text[word.range.clone()]);
                end = word.range.end;
                sums.iter_mut().zip(&word.contributions).for_each(|(sum, part)| *sum += part);
            }
            assert_close(&sums, model.predict(&text).scores(), 1e-8);
            assert_sound(&why.prediction);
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
