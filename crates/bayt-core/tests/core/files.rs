//! Saving, loading, and the error for each kind of bad file.

use bayt_core::{Error, MAX_LABELS, Model, Settings};
use serde_json::json;

use crate::support::*;

fn small(settings: &Settings) -> Vec<u8> {
    train(settings, &[("red wine", "a"), ("old king", "b")]).as_bytes().to_vec()
}

fn error(bytes: &[u8]) -> Error {
    Model::from_bytes(bytes.to_vec()).unwrap_err()
}

#[test]
fn saving_replaces_the_file_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.bayt");
    let missing = Model::load(&path).unwrap_err();
    assert!(matches!(missing, Error::Io(_)) && missing.to_string().contains("model.bayt"));
    for settings in all_settings() {
        let model = train(&settings, &rows(0, 60, 3, 50));
        model.save(&path).unwrap();
        let loaded = Model::load(&path).unwrap();
        assert!(loaded.as_bytes() == model.as_bytes());
        assert_eq!(loaded.predict("w1 w2 w30").scores(), model.predict("w1 w2 w30").scores());
        assert!(matches!(model.save(folder.path().join("no/folder")), Err(Error::Io(_))));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_file_cut_anywhere_is_truncated() {
    for file in presets().iter().map(small) {
        assert!((1..file.len()).all(|end| matches!(error(&file[..end]), Error::Truncated)));
    }
}

#[test]
fn a_file_altered_anywhere_is_refused() {
    for file in presets().iter().map(small) {
        for at in 0..file.len() {
            let mut altered = file.clone();
            altered[at] ^= 1 << (at % 8);
            match (at, error(&altered)) {
                (..8, Error::NotAModel)
                | (8..12, Error::TooNew(_))
                | (12..24, Error::Truncated)
                | (8.., Error::Damaged(_)) => {}
                (_, other) => panic!("byte {at}: {other}"),
            }
        }
        assert!(matches!(error(&[&file[..], b"\n"].concat()), Error::Damaged(_)));
    }
}

#[test]
fn other_kinds_of_file_are_not_models() {
    for foreign in [&b""[..], b"text,label\nhello,a\n", b"\x89PNG\r\n\x1a\n", &[0; 100]] {
        assert!(matches!(error(foreign), Error::NotAModel));
    }
}

#[test]
fn a_newer_file_names_its_version() {
    let mut file = small(&Settings::classic());
    file[8] = 4;
    assert!(matches!(error(&file), Error::TooNew(4)));
}

#[test]
fn a_file_that_names_something_unknown_is_too_new() {
    let (header, body) = take_apart(&small(&Settings::classic()));
    let (mut key, mut name) = (header.clone(), header);
    key["settings"]["stemmer"] = json!("porter");
    name["settings"]["variant"] = json!("gaussian");
    for header in [key, name] {
        let file = put_together(header.to_string().as_bytes(), &body);
        assert!(matches!(error(&file), Error::TooNew(_)));
    }
}

#[test]
fn records_without_counts_cannot_inflate_a_small_file() {
    let (mut header, _) = take_apart(&small(&Settings::classic()));
    let label = |number| json!({"name": format!("{number:05}"), "rows": 1, "tokens": 0});
    header["labels"] = (0..MAX_LABELS).map(label).collect();
    (header["n_features"], header["n_weights"]) = (json!(1000), json!(0));
    let record = |number: u64| (number << 32).to_le_bytes().into_iter().chain([0; 6]);
    let body = Vec::from_iter((0..1000).flat_map(record));
    let file = put_together(header.to_string().as_bytes(), &body);
    assert!(matches!(error(&file), Error::Damaged(_)));
}
