//! Clustering, against SciPy and against corpora whose answer is known.

use std::num::NonZeroUsize;

use bayt_cluster::{Clustering, Distance, Error, MAX_TEXTS, Options, Structure, Text, cluster};
use bayt_core::Evidence;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, from_value};
use xxhash_rust::xxh3::xxh3_64;

fn chance(place: [usize; 3]) -> f64 {
    xxh3_64(format!("{place:?}").as_bytes()) as f64 / u64::MAX as f64
}

/// Words that follow Zipf's law, of which each author trades some for their neighbours.
fn write(author: usize, work: usize, n_words: usize) -> String {
    let word = |at| {
        let rank = 2000_f64.powf(chance([author, work, at])) as usize;
        let rank = rank + usize::from(chance([author, rank, usize::MAX]) < 0.2);
        let letters = xxh3_64(&rank.to_le_bytes()).to_le_bytes().map(|b| char::from(b'a' + b % 26));
        String::from_iter(&letters[..3 + rank % 4]) + " "
    };
    (0..n_words).map(word).collect()
}

/// Text number `i` is by author `i % n_authors`.
fn corpus(n_authors: usize, n_texts: usize) -> Vec<String> {
    (0..n_texts).map(|text| write(text % n_authors, text, 800)).collect()
}

fn with(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn try_run(texts: &[impl AsRef<str>], options: &Options) -> Result<Clustering, Error> {
    let ids = Vec::from_iter((0..texts.len()).map(|at| at.to_string()));
    let texts = ids.iter().zip(texts).map(|(id, text)| Text::new(id, text.as_ref()));
    cluster(&Vec::from_iter(texts), options)
}

fn run(texts: &[impl AsRef<str>], options: &Options) -> Clustering {
    try_run(texts, options).unwrap()
}

fn is_by_author(found: &Clustering, n_authors: usize) -> bool {
    let members = &found.members;
    found.n_clusters == n_authors
        && members.iter().all(|own| own.cluster == members[own.input % n_authors].cluster)
}

#[test]
fn the_deltas_and_their_trees_are_scipys() {
    let reference: Value = serde_json::from_str(include_str!("reference.json")).unwrap();
    let strings = |name: &str| from_value::<Vec<String>>(reference[name].clone()).unwrap();
    let (texts, labels) = (strings("texts"), strings("labels"));
    for distance in [Distance::CosineDelta, Distance::BurrowsDelta] {
        let options = with(|options| {
            options.distance = distance;
            options.words = from_value(reference["words"].clone()).unwrap();
            options.clusters = NonZeroUsize::new(5);
        });
        let (found, expected) = (run(&texts, &options), &reference[distance.name()]);
        let rows = |name: &str| from_value::<Vec<Vec<f64>>>(expected[name].clone()).unwrap();
        for (member, row) in rows("distances").into_iter().enumerate() {
            assert!(found.distances(member).zip(row).all(|(a, b)| (f64::from(a) - b).abs() < 1e-6));
        }
        assert_eq!(found.tree.merges().len(), texts.len() - 1);
        for (merge, row) in found.tree.merges().iter().zip(rows("linkage")) {
            let [a, b] = merge.children;
            assert_eq!(
                [a.min(b), a.max(b), merge.size].map(|n| n as f64),
                [row[0], row[1], row[3]]
            );
            assert!((merge.height - row[2]).abs() < 1e-6);
        }
        let agreement =
            found.agreement(&Vec::from_iter(labels.iter().map(|l| Some(&**l)))).unwrap();
        assert!(
            (agreement.rand_index - expected["rand_index_of_5"].as_f64().unwrap()).abs() < 1e-12
        );
    }
}

#[test]
fn finds_the_authors_and_how_many_there_are() {
    for distance in Distance::ALL {
        for (n_authors, n_texts) in [(2, 8), (2, 60), (5, 20), (12, 36)] {
            let found = run(&corpus(n_authors, n_texts), &with(|own| own.distance = distance));
            assert_eq!(found.structure, Structure::Found, "{distance} {n_texts}");
            assert!(is_by_author(&found, n_authors), "{distance} {n_texts}: {}", found.n_clusters);
        }
    }
}

#[test]
fn a_corpus_of_twins_is_cut_into_its_broad_groups() {
    let twin = |text: usize| write(text % 2, text % 200, 500) + &write(text % 2, 1000 + text, 300);
    assert!(is_by_author(&run(&Vec::from_iter((0..400).map(twin)), &Options::default()), 2));
}

#[test]
fn finds_nothing_in_one_authors_texts() {
    for distance in Distance::ALL {
        for n_texts in [10, 30, 120] {
            let found = run(&corpus(1, n_texts), &with(|own| own.distance = distance));
            assert_eq!((found.structure, found.n_clusters), (Structure::Absent, 1), "{distance}");
        }
    }
}

#[test]
fn texts_do_not_gather_by_length() {
    let length = |text: usize| [600, 600, 6000, 600, 60_000][text / 3];
    let texts = Vec::from_iter((0..15).map(|text| write(text % 3, text, length(text))));
    assert!(is_by_author(&run(&texts, &with(|own| own.clusters = NonZeroUsize::new(3))), 3));
}

#[test]
fn a_wrong_label_and_a_missing_one_are_strays() {
    let mut labels = Vec::from_iter((0..12).map(|text| Some(["a", "b", "c"][text % 3])));
    (labels[0], labels[1]) = (Some("c"), None);
    let found = run(&corpus(3, 12), &Options::default());
    let strays = found.agreement(&labels).unwrap().strays;
    assert!(strays.iter().map(|stray| (stray.member, &*stray.among)).eq([(0, "a"), (1, "b")]));
    assert_eq!(found.agreement(&[Some("a"); 12]), None);
}

#[test]
fn real_branches_survive_resampling_and_have_their_words() {
    let mut texts = corpus(3, 18);
    texts.iter_mut().step_by(3).for_each(|text| *text += &"Verily, verily ".repeat(9));
    let found =
        run(&texts, &with(|own| (own.details, own.evidence) = (true, Some(Evidence::Words))));
    let details = found.details.unwrap();
    let support = |node: usize| details.support.as_ref().unwrap()[node - texts.len()];
    assert!(found.tree.branches(3).into_iter().all(|node| support(node) > 0.95));
    assert!((texts.len()..found.tree.root()).any(|node| support(node) < 0.6));
    assert!(details.markers[found.members[0].cluster].contains(&"verily".to_owned()));
}

#[test]
fn evidence_and_stop_words_say_what_counts() {
    let texts = ["Wine, roses! Hafez", "wine roses Saadi", "wine,  Roses! Hafez", "kings and wine"];
    let same = |evidence, stop: &[&str]| {
        let stop = stop.iter().map(|&word| word.to_owned()).collect();
        let options = with(|own| (own.evidence, own.stop_words) = (Some(evidence), stop));
        run(&texts, &options).distances(0).filter(|&distance| distance == 0.0).count()
    };
    assert_eq!(same(Evidence::Typography, &[]), 1);
    assert_eq!(same(Evidence::Punctuation, &[]), 2);
    assert_eq!(same(Evidence::Words, &["hafez", "SAADI"]), 3);
}

#[test]
fn too_little_or_too_much_is_a_clear_error() {
    let default = Options::default();
    assert!(matches!(try_run(&["wine", " ", ""], &default), Err(Error::TooFew(1))));
    assert!(matches!(try_run(&vec![""; MAX_TEXTS + 1], &default), Err(Error::TooMany)));
    let three = with(|own| own.clusters = NonZeroUsize::new(3));
    assert!(matches!(try_run(&["wine", "roses"], &three), Err(Error::Clusters { .. })));
}

#[test]
fn empty_texts_are_left_out_and_identical_ones_are_one_cluster() {
    let found = run(&["wine", "", "Wine", "wine "], &Options::default());
    assert_eq!((found.n_clusters, &*found.empty), (1, &["1".to_owned()][..]));
    assert!(found.members.iter().map(|own| (own.input, own.distance)).eq([
        (0, 0.0),
        (2, 0.0),
        (3, 0.0)
    ]));
}

#[test]
fn newick_quotes_any_name() {
    let texts = [Text::new("it's (a):\n1;", "wine"), Text::new("حافظ, b", "wine")];
    let found = cluster(&texts, &Options::default()).unwrap();
    assert_eq!(found.newick(), "('it''s (a): 1;':0,'حافظ, b':0);\n");
}

proptest! {
    #![proptest_config(Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(42),
        failure_persistence: None,
        ..Config::default()
    })]

    /// Tiny texts are often empty, identical or equally far apart.
    #[test]
    fn order_and_threads_change_nothing_and_every_number_is_finite(
        rows in proptest::collection::vec(proptest::collection::vec("([abA好,] ){0,4}", 1..4), 2..14),
        distance in proptest::sample::select(&Distance::ALL[..]),
    ) {
        let ids = Vec::from_iter((0..rows.len()).map(|at| at.to_string()));
        let text = |at: usize| Text { id: &ids[at], parts: rows[at].iter().map(|row| &**row).collect() };
        let mut texts = Vec::from_iter((0..rows.len()).map(text));
        let options = with(|own| (own.distance, own.details) = (distance, true));
        let first = match cluster(&texts, &options) {
            Err(Error::TooFew(_)) => return Ok(()),
            found => found.unwrap(),
        };
        texts.reverse();
        texts.iter_mut().for_each(|text| text.parts.reverse());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let second = pool.install(|| cluster(&texts, &options)).unwrap();

        let rows = |found: &Clustering| Vec::from_iter(found.members.iter().map(|own| {
            (own.id.clone(), own.cluster, found.members[own.nearest].id.clone(), own.distance)
        }));
        prop_assert!(rows(&first).into_iter().rev().eq(rows(&second)));
        prop_assert_eq!(first.newick(), second.newick());
        prop_assert!(first.tree.merges().iter().all(|merge| merge.height.is_finite()));
        let (first, mut second) = (first.details.unwrap(), second.details.unwrap());
        second.map.reverse();
        prop_assert!(first.map.as_flattened().iter().all(|x| x.is_finite()));
        prop_assert_eq!(first, second);
    }
}
