//! What is a near-copy, and what is not.

use bayt_core::near_copies;
use proptest::prelude::*;

use crate::support::*;

fn sets(texts: &[String]) -> Vec<usize> {
    near_copies(&Vec::from_iter(texts.iter().map(String::as_str)))
}

fn different(n_texts: usize, n_words: usize) -> Vec<String> {
    (0..n_texts).map(|work| text(0, work, n_words)).collect()
}

#[test]
fn a_text_of_any_length_is_known_without_one_word_in_twenty() {
    for n_words in [20, 60, 110, 400, 3000] {
        let mut texts = different(60, n_words);
        let thinned = texts.iter().map(|text| {
            let kept = text.split(' ').enumerate().filter(|(at, _)| at % 20 != 3);
            Vec::from_iter(kept.map(|(_, word)| word)).join(" ")
        });
        texts.extend(Vec::from_iter(thinned));
        let sets = sets(&texts);
        assert!(sets[..60].iter().copied().eq(0..60), "{n_words}: {sets:?}");
        let found = (0..60).filter(|&at| sets[60 + at] == at).count();
        assert!(found >= 57, "{n_words}: {found}");
    }
}

#[test]
fn texts_from_a_small_alphabet_are_not_copies() {
    for (n_kinds, n_words) in [(4, 300), (10, 2000), (100, 90)] {
        let mut below = dice(1);
        let mut text = |_| Vec::from_iter((0..n_words).map(|_| spell(below(n_kinds)))).join(" ");
        assert!(sets(&Vec::from_iter((0..100).map(&mut text))).into_iter().eq(0..100));
    }
}

#[test]
fn a_book_is_a_copy_of_its_omnibus_and_not_of_a_book_with_its_licence() {
    let (books, licence) = (different(4, 6000), text(5, 0, 1500));
    let mut texts = Vec::from_iter(books.iter().map(|book| format!("{book} {licence}")));
    texts.push(format!("{} {}", books[1], books[2]));
    assert_eq!(sets(&texts), [0, 4, 4, 3, 4]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_set_has_its_leader_and_all_its_exact_copies(texts in prop::collection::vec(ANY_TEXT, 0..12)) {
        let twice = [texts.clone(), texts.clone()].concat();
        let sets = sets(&twice);
        prop_assert!(sets.iter().all(|&leader| sets[leader] == leader));
        for (at, text) in texts.iter().enumerate() {
            let is_empty = bayt_core::fingerprint(text) == 0;
            prop_assert_eq!(sets[at] != sets[at + texts.len()], is_empty);
        }
    }
}
