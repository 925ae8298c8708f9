//! Published figures on the public corpora.

use serde_json::{Value, json};

use crate::Folder;

const VERSES: &str = r#""${BAYT_DATA:?}"/hafez-saadi"#;

/// The vocabulary, and then each label's rows and tokens.
fn sizes(folder: &Folder, model: &str) -> Value {
    let model = folder.json(&format!("inspect {model}"));
    let label = |n: usize| [&model["labels"][n]["rows"], &model["labels"][n]["tokens"]];
    json!([model["features"], label(0), label(1)])
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn classic_gives_the_notebooks_figures() {
    let folder = Folder::new();
    folder.ok(&format!("split {VERSES}/train_test.csv --train a.csv --test b.csv --seed 42"));
    for (alpha, expected) in
        [(0.0, [3255, 4178, 1203, 1664, 1665]), (0.5, [3388, 4178, 1228, 1581, 1665])]
    {
        folder.ok(&format!("train a.csv -o a.bayt --preset classic --alpha {alpha}"));
        let report = folder.json("evaluate a.bayt b.csv");
        let hafez = &report["labels"][0];
        let found = [
            &report["correct"],
            &report["rows"],
            &hafez["correct"],
            &hafez["predicted"],
            &hafez["support"],
        ];
        assert_eq!(found, expected);
    }
    assert_eq!(sizes(&folder, "a.bayt"), json!([12_645, [6_753, 50_650], [9_958, 70_650]]));
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn classic_gives_the_notebooks_output() {
    let folder = Folder::new();
    folder.ok(&format!("train {VERSES}/train_test.csv -o a.bayt --preset classic"));
    assert_eq!(sizes(&folder, "a.bayt"), json!([14_084, [8_418, 63_077], [12_471, 88_560]]));
    folder.ok(&format!("predict a.bayt {VERSES}/evaluate.csv | cmp - {VERSES}/output.csv"));
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn cv_on_film_reviews_is_near_wang_and_manning() {
    let all = r#"<(cd "${BAYT_DATA:?}"/rt && cat train.csv && tail -n +2 test.csv)"#;
    let options = "--folds 10 --preset classic --count presence --word-ngrams 1-2 --alpha 1";
    let accuracy = Folder::new().json(&format!("cv {all} {options}"))["accuracy"]["mean"].as_f64();
    assert!((accuracy.unwrap() - 0.79).abs() <= 0.01, "{accuracy:?}");
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn files_as_people_download_them_train_whole() {
    let folder = Folder::new();
    for (file, flags, rows) in [
        (
            "spam.csv",
            "--encoding windows-1252 --text-column v2 --label-column v1 --spill join",
            "5,572",
        ),
        ("SMSSpamCollection", "--no-header --text-column 2 --label-column 1 --no-quoting", "5,574"),
        ("waimai_10k.csv", "", "11,987"),
    ] {
        let train =
            format!(r#"train "${{BAYT_DATA:?}}"/as-found/{file} -o a.bayt --preset classic"#);
        folder.logs(&format!("{train} {flags}"), &format!("2 labels from {rows} rows."));
    }
}
