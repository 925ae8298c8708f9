//! The default model in scripts other than Latin.

use bayt_core::Settings;

use crate::support::train;

#[test]
fn learns_from_parts_of_sentences_in_any_script() {
    for [good, bad, asked_good, asked_bad] in [
        ["这家的菜很好吃", "送餐太慢了", "真好吃", "太慢"],
        ["อาหารอร่อยมาก", "บริการแย่ที่สุด", "ขนมอร่อย", "แย่ที่สุดเลย"],
        ["खाना बहुत अच्छा है", "सेवा खराब थी", "अच्छा लगा", "खराब दिन"],
        ["とてもおいしい", "配達が遅い", "おいしいです", "遅いよ"],
    ] {
        let model = train(&Settings::auto(), &[(good, "good"), (bad, "bad")]);
        for (text, label) in [(asked_good, "good"), (asked_bad, "bad")] {
            let prediction = model.predict(text);
            assert!(!prediction.is_prior() && prediction.label() == label, "{text}");
        }
    }
}

#[test]
fn vowel_signs_that_are_letters_tell_words_apart() {
    for [a, b] in [["दिल", "दाल"], ["ดี", "ดู"]] {
        let model = train(&Settings::auto(), &[(a, "a"), (b, "b")]);
        assert_eq!([a, b].map(|text| model.predict(text).label()), ["a", "b"]);
    }
}

#[test]
fn every_way_to_type_a_persian_line_gets_the_same_scores() {
    let line = "یک کتاب می\u{200c}خوانم در خانه با ۱۲ گل\u{200c}ها؟";
    for settings in [Settings::auto(), Settings::style()] {
        let model = train(&settings, &[(line, "a"), ("باران بر بام می\u{200c}بارد", "b")]);
        let expected = model.predict(line);
        assert_eq!(expected.label(), "a");
        for (plain, typed) in [
            ("ی", "ي"),
            ("ی", "ى"),
            ("ک", "ك"),
            ("ک", "ﻛ"),
            ("خانه", "خانۀ"),
            ("خانه", "خانة"),
            ("کتاب", "کِتـــاب"),
            ("\u{200c}", " "),
            ("\u{200c}", ""),
            ("۱۲", "12"),
            ("۱۲", "١٢"),
            ("؟", " ?"),
            (" ", "\u{200f}\u{a0} "),
        ] {
            let text = line.replace(plain, typed);
            assert_eq!(model.predict(&text).scores(), expected.scores(), "{text}");
        }
    }
}

/// Whether the default model reads the two texts alike, having learned them under two labels.
fn reads_alike(a: &str, b: &str) -> bool {
    let model = train(&Settings::auto(), &[(a, "a"), (b, "b"), (b, "b"), ("other", "c")]);
    model.predict(a).scores() == model.predict(b).scores()
}

#[test]
fn ways_of_typing_are_one_and_different_words_are_two() {
    for [a, b] in [
        ["İyi", "iyi"],
        ["İYİ", "iyi"],
        ["ดี\u{200b}มาก", "ดี มาก"],
        ["ល្អ\u{200b}ណាស់", "ល្អ ណាស់"],
        ["“yes” — ‘no’", "'yes' -- \"no\""],
    ] {
        assert!(reads_alike(a, b), "{a} and {b}");
    }
    for [a, b] in [["کے", "کی"], ["ہے", "ہی"], ["ดี\u{200b}มาก", "ดีมาก"]]
    {
        assert!(!reads_alike(a, b), "{a} and {b}");
    }
}

#[test]
fn wine_keeps_its_evidence_before_another_word() {
    let rows = [("جام می", "wine"), ("بیار می", "wine"), ("جام آب", "water"), ("بیار آب", "water")];
    assert_eq!(train(&Settings::auto(), &rows).predict("می سرخ").label(), "wine");
}
