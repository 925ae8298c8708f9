use std::{collections::BTreeMap, env, fs, path::PathBuf};

use bayt_corpus::{Columns, Need::Unused, Reader, SplitOptions, Table};

use crate::{drain, options};

fn data(path: &str) -> PathBuf {
    PathBuf::from(env::var_os("BAYT_DATA").expect("BAYT_DATA is set")).join(path)
}

fn load(path: &str) -> Table {
    Table::read(data(path), &options(""), &Columns::prediction()).unwrap()
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn the_errors_lead_to_every_row_of_the_files_as_found() {
    for (name, expected) in
        [("spam.csv", 5_572), ("SMSSpamCollection", 5_574), ("waimai_10k.csv", 11_987)]
    {
        let mut advice = String::new();
        let rows = (0..5).find_map(|_| {
            let reader =
                Reader::open(data("as-found").join(name), &options(&advice), &Columns::training());
            let follow = |error: bayt_corpus::Error| {
                let message = error.to_string();
                advice += &format!(" {}", message.rsplit("suggest").next().unwrap());
            };
            reader.and_then(drain).map_err(follow).ok()
        });
        assert_eq!(rows.map(|rows| rows.len()), Some(expected), "{advice}");
    }
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn csv_spectrum_passes() {
    let cases: Vec<_> = fs::read_dir(data("csv-spectrum/csvs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert_eq!(cases.len(), 11);
    for path in cases {
        let json = data("csv-spectrum/json").join(path.file_name().unwrap()).with_extension("json");
        let expected: Vec<BTreeMap<String, String>> =
            serde_json::from_slice(&fs::read(json).unwrap()).unwrap();
        let table =
            Table::read(&path, &options(""), &Columns::new(Unused, Unused, Unused)).unwrap();
        assert_eq!(table.frame().shape(), (expected.len(), expected[0].len()), "{path:?}");
        for (row, cells) in expected.iter().enumerate() {
            for (name, value) in cells {
                assert_eq!(
                    table.frame().column(name).unwrap().str().unwrap().get(row),
                    Some(value.as_str())
                );
            }
        }
    }
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn the_reference_corpus_splits_as_in_the_notebook() {
    let table = load("hafez-saadi/train_test.csv");
    let split = table.split(&SplitOptions::default()).unwrap();
    assert_eq!((&split.train[..3], &split.test[..3]), (&[3128, 8157, 6682][..], &[9, 11, 13][..]));
    let texts = table.texts();
    for (rows, path) in
        [(split.train, "verse-lines/train.csv"), (split.test, "verse-lines/test.csv")]
    {
        assert!(rows.iter().map(|&row| texts[row]).eq(load(path).texts()), "{path}");
    }
}

#[test]
#[ignore = "needs the corpora in $BAYT_DATA"]
fn the_reference_corpus_has_its_known_flaws() {
    let train = Table::read(data("hafez-saadi/train_test.csv"), &options(""), &Columns::training())
        .unwrap();
    let audit = train.audit();
    let shared = load("hafez-saadi/evaluate.csv").overlap(&train).shared_rows;
    assert_eq!((shared, audit.repeated_rows, audit.conflicts.len()), (1_035, 1_005, 7));
}
