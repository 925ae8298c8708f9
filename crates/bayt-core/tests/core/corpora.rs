//! Behaviour on the real corpora. `classic` has exact figures. The self-tuned presets are held to
//! what they must do with room to spare, and `cargo xtask bench` measures how well they do it.

use std::collections::BTreeMap;
use std::path::Path;

use bayt_core::{Counting, Model, Settings, Variant};

use crate::support::{Row, assert_close, n_right, self_tuned, train, train_in_groups};

/// Two columns of a file in `$BAYT_DATA`.
fn columns(file: &str, names: [&str; 2]) -> Vec<Row> {
    let path = Path::new(&std::env::var_os("BAYT_DATA").expect("BAYT_DATA is set")).join(file);
    let mut reader = csv::Reader::from_path(path).expect(file);
    let header = reader.headers().unwrap();
    let [first, second] = names.map(|name| header.iter().position(|own| own == name).expect(name));
    let records = reader.records().map(Result::unwrap);
    records.map(|record| (record[first].to_owned(), record[second].to_owned())).collect()
}

fn labelled(file: &str) -> Vec<Row> {
    columns(file, ["text", "label"])
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn classic_gets_as_many_right_as_the_notebook_and_scikit_learn() {
    let (rows, test) = (labelled("verse-lines/train.csv"), labelled("verse-lines/test.csv"));
    let counts = |variant| Settings::classic().counting(Counting::Occurrences).variant(variant);
    for (settings, expected) in [
        (Settings::classic().alpha(0.0), 3255),
        (Settings::classic(), 3388),
        (counts(Variant::Multinomial), 3381),
        (counts(Variant::Bernoulli), 3396),
        (counts(Variant::Complement), 3361),
    ] {
        assert_eq!(n_right(&train(&settings, &rows), &test), expected, "{settings:?}");
    }
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn classic_has_the_counts_and_joint_probabilities_of_the_notebook() {
    let model = train(&Settings::classic(), &labelled("hafez-saadi/train_test.csv"));
    let summary = model.summary(0);
    assert_eq!(summary.n_features, 14_084);
    assert!(summary.labels.iter().map(|label| label.n_tokens).eq([63_077, 88_560]));

    let lines = columns("hafez-saadi/evaluate.csv", ["id", "text"]);
    let (_, text) = lines.iter().find(|(id, _)| id == "1").unwrap();
    assert_close(model.predict(text).scores(), &[2.9929927e-26, 7.1349042e-24].map(f64::ln), 1e-7);
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn auto_beats_the_notebook_on_verse_however_it_is_spelled() {
    let model = train(&Settings::auto(), &labelled("verse-lines/train.csv"));
    let [plain, respelled] = ["test", "test-respelled"].map(|name| {
        let test = labelled(&format!("verse-lines/{name}.csv"));
        100.0 * n_right(&model, &test) as f64 / test.len() as f64
    });
    assert!(plain >= 84.0 && respelled >= plain - 2.5, "{plain} and {respelled}");
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn the_disputed_papers_go_to_madison_and_hamilton_keeps_his_own() {
    let papers = labelled("federalist/train.csv");
    let disputed = columns("federalist/disputed.csv", ["text", "id"]);
    let is_hamilton = |label: &str| label.eq_ignore_ascii_case("hamilton");
    let mut his = 0;
    let (withheld, rest): (Vec<Row>, Vec<Row>) = papers.iter().cloned().partition(|(_, label)| {
        his += usize::from(is_hamilton(label));
        is_hamilton(label) && his % 5 == 0
    });
    assert_eq!((disputed.len(), withheld.len()), (12, 10));

    for settings in self_tuned() {
        let (whole, partial) = (train(&settings, &papers), train(&settings, &rest));
        for model in [&whole, &partial] {
            let given = disputed.iter().map(|(text, _)| model.predict(text).label());
            let madison = given.filter(|label| !is_hamilton(label)).count();
            assert!(madison >= 10, "{model:?} gives Madison {madison}");
        }
        assert!(n_right(&partial, &withheld) >= 8, "{partial:?}");
    }
}

fn poems_model() -> Model {
    let file = "verse-poems/train.csv";
    let poems = columns(file, ["text", "poem"]);
    train_in_groups(&Settings::auto(), &labelled(file), |at, _| poems[at].1.clone())
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn lines_of_new_poems_are_attributed_about_as_often_as_promised() {
    let (model, test) = (poems_model(), labelled("verse-poems/test.csv"));
    let accuracy = n_right(&model, &test) as f64 / test.len() as f64;
    let estimate = model.summary(0).estimate.unwrap();
    let [low, high] = estimate.interval;
    assert!(low > estimate.baseline + 0.1, "{estimate:?}");
    assert!((low - 0.02..high + 0.02).contains(&accuracy), "{accuracy} and {estimate:?}");
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn strangers_to_hafez_and_saadi_are_turned_away_and_their_own_poems_are_not() {
    let model = poems_model();
    let turned_away = |file: &str, by: &str| {
        let mut pools = BTreeMap::new();
        for (text, key) in columns(file, ["text", by]) {
            pools.entry(key).or_insert_with(|| model.pool()).add(&model.predict(&text));
        }
        let strange = pools.iter().filter(|(key, pool)| match by {
            "text" => model.typicality(key).unwrap() < 0.05,
            _ => pool.verdict().typicality().unwrap() < 0.05,
        });
        strange.count() as f64 / pools.len() as f64
    };
    for (file, by, wanted) in [
        ("rt/test.csv", "text", 0.95..=1.0),
        ("sentipers/test.csv", "text", 0.85..=1.0),
        ("verse-poems/strangers.csv", "poem", 0.5..=1.0),
        ("verse-poems/test.csv", "text", 0.01..=0.1),
        ("verse-poems/test.csv", "poem", 0.01..=0.1),
    ] {
        let share = turned_away(file, by);
        assert!(wanted.contains(&share), "{file} by {by}: {share}");
    }
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn hirtius_keeps_most_of_his_passages_when_each_is_left_out() {
    let (rows, books) =
        (labelled("caesar/train.csv"), columns("caesar/train.csv", ["text", "book"]));
    let his = (0..rows.len()).filter(|&at| rows[at].1 == "hirtius");
    let verdicts = Vec::from_iter(his.map(|out| {
        let (mut rows, mut books) = (rows.clone(), books.clone());
        let ((text, _), _) = (rows.remove(out), books.remove(out));
        let model = train_in_groups(&Settings::auto(), &rows, |at, _| books[at].1.clone());
        model.predict(&text).label().to_owned()
    }));
    assert!(verdicts.iter().filter(|label| *label == "hirtius").count() >= 4, "{verdicts:?}");
}
