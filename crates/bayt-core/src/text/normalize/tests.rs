use proptest::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::Normalizer::{self, Fold1, Fold2, Fold3};
use super::Rules;

fn normal(text: &str) -> String {
    by(Fold3, text)
}

fn by(normalizer: Normalizer, text: &str) -> String {
    let (mut words, mut chars) = (Vec::new(), Vec::new());
    super::words(Rules { normalizer, marks: true }, text, usize::MAX, &mut words, &mut chars);
    let words = words.iter().map(|word| String::from_iter(&chars[word.chars.clone()]));
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn folds_what_typists_vary() {
    for (typed, expected) in [
        ("Ｈello,  WORLD… Straße", "hello , world . . . strasse"),
        ("“it’s” a\u{200b}b\u{200f}", "' it ' s ' ab"),
        ("so--_very_ so—very", "so - very so - very"),
        ("İyi İYİ iyi", "iyi iyi iyi"),
        ("ดี\u{200b}ดู ខ្មែរ\u{200b}ល្អ", "ดี ดู ខ្មែរ ល្អ"),
        ("۱۲٣ ४", "123 4"),
        ("علي ﻛﺘـــاب خانۀ دِلَم؟", "علی کتاب خانه دلم ?"),
        ("می\u{200c}روم می روم میروم", "میروم میروم میروم"),
        ("گل\u{200c}ها گل ها گلها", "گلها گلها گلها"),
        ("رفته\u{200c}ام رفته ام", "رفتهام رفتهام"),
        ("خون\u{200c}افشان", "خون افشان"),
    ] {
        assert_eq!(normal(typed), expected);
    }
}

#[test]
fn folds_what_editions_vary() {
    for (typed, plain) in [
        ("&quot;caf&eacute;&#x27;s&nbsp;&#8212;&amp;c.", "\"café's —& c."),
        ("R&D; &c. &nosuch; &amp;lt; &#xd800; & &", "R & D; & c. & nosuch; & lt; & #xd800; & &"),
        (
            "δ\u{1fbd} ἀλλ\u{1fbf} δ\u{313} δι\u{313} παρ\u{313}, ποῖ\u{313}",
            "δ’ ἀλλ’ δ’ δι’ παρ’, ποῖ’",
        ),
        ("οὐ εἰ κοὐ ἀ κἀγώ", "οὐ εἰ κοὐ ἀ κἀγώ"),
        ("α\u{345}\u{313}\u{342}δω τῷ", "ἆιδω τῶι"),
        ("צה\u{5f4}ל ג\u{5f3} בית\u{5be}ספר", "צה\"ל ג' בית-ספר"),
        ("葛\u{e0100}城 ᠠ\u{180b}ᠨ", "葛城 ᠠᠨ"),
    ] {
        assert_eq!(normal(typed), by(Fold2, plain));
    }
}

#[test]
fn keeps_what_carries_meaning() {
    for text in ["किताब कातिब", "ดี ดู", "a i و", "好 吃", "کے کی هے هی", "می ناب", "جام می و گل"]
    {
        assert_eq!(normal(text), text);
    }
    assert_eq!(normal("很好ok"), "很 好 ok");
    assert_ne!(normal("café"), normal("cafe"));
}

/// Stored models depend on this output. If the hash changes, they no longer get their scores.
#[test]
fn the_output_for_every_character_of_unicode_17_is_frozen() {
    let code = |hex| char::from_u32(u32::from_str_radix(hex, 16).unwrap()).unwrap();
    let ranges = include_str!("../../../tests/fixtures/assigned.txt").lines();
    let ranges = ranges.map(|line| line.split_once('-').unwrap());
    let all = Vec::from_iter(ranges.flat_map(|(first, last)| code(first)..=code(last)));
    let digest = |normalizer| {
        let mut hash = xxhash_rust::xxh3::Xxh3::new();
        for c in &all {
            hash.update(by(normalizer, &format!("{c} a{c}b ه{c}م {c}{c}")).as_bytes());
        }
        hash.digest()
    };
    assert_eq!(
        [Fold1, Fold2, Fold3].map(digest),
        [13247255426383088603, 12708839695537620547, 17151538221614460731]
    );
}

/// The names come from a library, and stored models depend on them too.
#[test]
fn the_entities_are_frozen() {
    let names = html_escape::NAMED_ENTITIES.iter().map(|(name, _)| str::from_utf8(name).unwrap());
    let numbers = (0..0x180).map(|code| format!("#{code}"));
    let text = String::from_iter(
        names.map(String::from).chain(numbers).map(|name| format!("a&{name};b ")),
    );
    assert_eq!(xxhash_rust::xxh3::xxh3_64(normal(&text).as_bytes()), 400949895755662517);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_unicode_form_gives_the_same_words(text in "[a-eệêÅ\u{323}\u{301}ﷲۀآﻛ한がｶﾞ ½]{0,20}") {
        prop_assert_eq!(normal(&text), normal(&text.nfkc().collect::<String>()));
        prop_assert_eq!(normal(&text), normal(&text.nfd().collect::<String>()));
    }

    #[test]
    fn canonically_equal_texts_give_the_same_words(
        text in "([aiİΑαιυρδهא ,;\u{37e}-]|&amp|[\u{1f00}-\u{1fff}]|[\u{300}-\u{345}]|[\u{301}\u{307}\u{313}\u{323}\u{345}\u{5b8}\u{651}\u{654}]{1,3}|\\PC){0,100}",
    ) {
        prop_assert_eq!(normal(&text), normal(&text.nfc().collect::<String>()));
        prop_assert_eq!(normal(&text), normal(&text.nfd().collect::<String>()));
    }

    /// Full-width letters fold to the same, one at a time.
    #[test]
    fn runs_of_ascii_letters_are_cut_as_other_letters_are(
        text in "([a-zA-Z]{1,90}|[ -%'-~é\u{301}]{1,3}){0,12}",
        limit in 1..9_usize,
    ) {
        let widen = |c: char| char::from_u32(u32::from(c) + 0xfee0).filter(|_| c.is_ascii_alphabetic());
        let wide = String::from_iter(text.chars().map(|c| widen(c).unwrap_or(c)));
        let [fast, plain] = [text, wide].map(|text| {
            let (rules, mut words, mut chars) = (Rules { normalizer: Fold3, marks: true }, Vec::new(), Vec::new());
            let end = super::words(rules, &text, limit, &mut words, &mut chars);
            (text[..end].chars().count(), words.len(), chars)
        });
        prop_assert_eq!(fast, plain);
    }

    /// A soft hyphen is ignored, and makes the letter after it be read by itself.
    #[test]
    fn runs_of_two_byte_letters_are_cut_as_single_letters_are(
        text in "([А-яΑ-ωא-תا-ي]{1,20}|[ ،«aéß好\u{301}\u{64e}\u{200c}]{1,2}| ){0,12}",
    ) {
        let apart = String::from_iter(text.chars().flat_map(|c| [c, '\u{ad}']));
        prop_assert_eq!(normal(&text), normal(&apart));
    }

    #[test]
    fn other_text_is_read_as_the_last_normaliser_read_it(
        text in "([ -%'-~À-ſΆ-ώЀ-ӿ؀-ۿ‐-›ぁ-ん好\u{200c}]|ها|می| ){0,60}",
    ) {
        prop_assert_eq!(normal(&text), by(Fold2, &text));
    }
}
