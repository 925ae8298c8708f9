//! Dividing a text by author.

use std::sync::LazyLock;

use bayt_core::{Model, Scan, Settings};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::*;

/// Models of books, and then of lines.
static MODELS: LazyLock<Vec<Model>> = LazyLock::new(|| {
    let settings = [Settings::auto(), Settings::style(), Settings::classic().alpha(0.0)];
    let works = [Works::new(0..3, 0..3, 1, 6000), Works::new(0..3, 0..60, 12, 8)];
    works.iter().flat_map(|works| settings.iter().map(|own| works.train(own))).collect()
});

/// White space, as Python's `split` has it.
fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

fn piece() -> impl Strategy<Value = String> {
    let prose =
        || (0..3_usize, 0..400_usize).prop_map(|(author, n_words)| text(author, 900, n_words));
    prop_oneof![ANY_TEXT, prose(), prose().prop_map(|text| text.replace(' ', "")), "[ \r\n]{0,4}"]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn stretches_and_curve_cover_any_text(pieces in vec(piece(), 0..6)) {
        let text = pieces.concat();
        let n_words = |end: usize| Scan::count_words(&text[..end]);
        for model in MODELS.iter() {
            let (scan, mut end, mut last) = (model.scan(&text), 0, None);
            for stretch in &scan.stretches {
                prop_assert!(!stretch.words.is_empty());
 prop_assert!(stretch.bytes.start == end && last != Some(stretch.label));
                prop_assert_eq!(&stretch.words, &(n_words(end)..n_words(stretch.bytes.end)));
                let start = end + text[end..].find(|c| !is_space(c)).unwrap();
                prop_assert_eq!(stretch.line, 1 + text[..start].matches('\n').count());
                prop_assert!((0.0..=1.0).contains(&stretch.probability));
                (end, last) = (stretch.bytes.end, Some(stretch.label));
            }
            prop_assert!(end == text.len() || n_words(text.len()) == 0);
            let mut end = 0;
            for point in &scan.curve {
                prop_assert_eq!(std::mem::replace(&mut end, point.words.end), point.words.start);
                assert_close(&[point.probabilities.iter().sum()], &[1.0], 1e-9);
            }
            prop_assert_eq!(end, n_words(text.len()));
        }
    }

    #[test]
    fn the_words_of_spaced_scripts_lie_between_white_space(text in "[a-céی한7,\u{301}\u{200c} \n\x1c]{0,40}") {
        let words = text.split(is_space).filter(|word| !word.is_empty());
        prop_assert_eq!(Scan::count_words(&text), words.count());
    }
}

#[test]
fn a_script_without_spaces_has_a_word_for_each_character() {
    assert_eq!(["「你好」と言うok", "ดีมาก"].map(Scan::count_words), [6, 4]);
    let [one, other] = ["春眠不觉晓，", "夜来风雨声。"];
    let model = Model::train([(one, "a"), (other, "b")]).unwrap();
    let stretches = model.scan(&(one.repeat(400) + &other.repeat(200))).stretches;
    assert!(stretches.iter().map(|own| own.label).eq([0, 1]), "{stretches:?}");
    assert!(stretches[1].words.start.abs_diff(2000) <= 200 && stretches[1].words.end == 3000);
}

#[test]
fn a_planted_change_is_found() {
    let text = format!("{}\n{}", text(2, 900, 2500), text(0, 900, 2000));
    for model in [0, 1, 3].map(|at| &MODELS[at]) {
        let stretches = model.scan(&text).stretches;
        assert!(stretches.iter().map(|own| own.label).eq([2, 0]), "{model:?}: {stretches:?}");
        assert!(stretches[1].words.start.abs_diff(2500) <= 200, "{model:?}: {stretches:?}");
    }
}

#[test]
fn one_author_gives_one_stretch_over_several_works() {
    for model in [0, 1, 3].map(|at| &MODELS[at]) {
        for author in 0..3 {
            let text = [900, 901, 902].map(|work| text(author, work, 2000)).join("\n");
            let stretches = model.scan(&text).stretches;
            assert!(stretches.iter().map(|own| own.label).eq([author]), "{model:?}: {stretches:?}");
        }
    }
}
