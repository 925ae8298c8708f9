use bayt_corpus::{SharedPassage, SplitOptions, Table};
use bayt_eval::Example;

use crate::table;

/// Seeded words of one to six letters, which no two seeds share a long run of.
fn prose(seed: u64, words: usize, alphabet: &str, space: &str) -> String {
    let (letters, mut state) = (Vec::from_iter(alphabet.chars()), seed);
    let mut draw = |below: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % below
    };
    let word = |_| String::from_iter((0..=draw(6)).map(|_| letters[draw(letters.len())]));
    Vec::from_iter((0..words).map(word)).join(space)
}

fn passages(texts: &[String]) -> Vec<SharedPassage> {
    let rows = texts.iter().zip(1..).map(|(text, id)| format!("{id},\"{text}\",x\n"));
    Table::shared_passages(&[&table(&format!("id,text,label\n{}", String::from_iter(rows)))])
}

fn ids(passage: &SharedPassage) -> Vec<&str> {
    passage.places.iter().filter_map(|place| place.id.as_deref()).collect()
}

#[test]
fn a_passage_is_found_in_any_script_however_it_is_wrapped() {
    for (alphabet, space) in [
        ("abcdefghijklm", " "),
        ("ابپتثجچحخدی", " "),
        ("的一是不了人我在有他这", ""),
        ("กขคงจฉชซญ", ""),
    ] {
        let own = |seed| prose(seed, 500, alphabet, space);
        let licence = prose(0, 90, alphabet, space);
        let retyped = licence.to_uppercase().replace(' ', "\r\n ").replace('ی', "ي");
        let found = passages(&[
            format!("{} 1. {licence}. 2 {}", own(1), own(2)),
            own(3),
            format!("{retyped} 3 {}", own(4)),
            format!("{} 4 {licence}", own(5)),
        ]);
        assert_eq!(found.len(), 1, "{alphabet}");
        assert_eq!((&found[0].text, ids(&found[0])), (&licence, vec!["1", "3", "4"]));
    }
}

#[test]
fn short_phrases_refrains_and_whole_repeats_are_not_passages() {
    let own = |seed, words| prose(seed, words, "abcdefghijklm", " ");
    let texts = [own(1, 300) + &own(0, 30), own(0, 30) + &own(2, 300), own(3, 200).repeat(2)];
    assert_eq!(passages(&[&texts[..], &texts].concat()), []);
}

#[test]
fn the_most_repeated_passage_comes_first() {
    let own = |seed, words| prose(seed, words, "abcdefghijklm", " ");
    let (small, large) = (own(8, 80), own(9, 800));
    let found =
        passages(&[format!("{small} 1 {large}"), format!("{small} 2"), format!("3 {large}")]);
    assert_eq!(Vec::from_iter(found.iter().map(ids)), [["1", "3"], ["1", "2"]]);
}

#[test]
fn editions_stay_on_one_side_and_a_licence_ties_nothing() {
    let own = |seed, words| prose(seed, words, "abcdefghijklm", " ");
    let (licence, story, novel) = (own(0, 3000), own(1, 2000), own(2, 12_000));
    let texts = [
        own(3, 1000) + &licence,
        format!("{story} {licence}"),
        format!("{novel} {licence}"),
        own(4, 1000) + &licence,
        format!("Second edition. {story} {licence}"),
        format!("{} {}", own(5, 4000), novel.replace("abc", "abd")),
    ];
    let examples = texts.each_ref().map(|text| Example { text, ..Example::default() });
    let folds = bayt_eval::folds(&examples, 4, 1).unwrap();
    assert_eq!([folds[1], folds[2]], [folds[4], folds[5]]);

    let table = table(&format!("text\n{}\n", texts.join("\n")));
    for seed in 0..5 {
        let options = SplitOptions { fraction: 0.5, seed, ..SplitOptions::default() };
        let test = table.split(&options).unwrap().test;
        assert_eq!([1, 2].map(|row| test.contains(&row)), [4, 5].map(|row| test.contains(&row)));
    }
}
