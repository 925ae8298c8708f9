//! Files of every released format keep opening, and keep their scores.
//!
//! The files in `fixtures/v1`, `v2` and `v3` stand for those that users have saved. Never regenerate
//! them: if this test fails, the change has broken those models, and needs a new format version.

use std::path::{Path, PathBuf};

use bayt_core::{Counts, Model, Settings, Trainer};
use serde::Deserialize;

use crate::support::{assert_close, train};

/// JSON has no −∞, so the score of an impossible label is null.
#[derive(Deserialize)]
struct Expected {
    text: String,
    scores: Vec<Option<f64>>,
    pooled_so_far: Vec<Option<f64>>,
    /// Of the text, and of the pool so far.
    #[serde(default)]
    typicalities: [Option<f64>; 2],
    log_likelihood_ratio: Option<f64>,
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

#[track_caller]
fn assert_scores(found: &[f64], expected: Vec<Option<f64>>) {
    let expected = expected.into_iter().map(|score| score.unwrap_or(f64::NEG_INFINITY));
    assert_close(found, &Vec::from_iter(expected), 1e-9);
}

#[track_caller]
fn assert_answers(name: &str) {
    let model = Model::load(fixture(&format!("{name}.bayt"))).unwrap();
    let json = std::fs::read(fixture(&format!("{name}.json"))).unwrap();
    let answers: Vec<Expected> = serde_json::from_slice(&json).unwrap();
    assert!(!answers.is_empty());
    let mut pool = model.pool();
    for Expected { text, scores, pooled_so_far, typicalities, log_likelihood_ratio } in answers {
        let prediction = model.predict(&text);
        assert_scores(prediction.scores(), scores);
        let ratio = prediction.log_likelihood_ratio().unwrap_or(f64::NEG_INFINITY);
        assert_scores(&[ratio], vec![log_likelihood_ratio]);
        pool.add(&prediction);
        assert_scores(pool.verdict().scores(), pooled_so_far);
        let found = [prediction.typicality(), pool.verdict().typicality()];
        assert_scores(&found.map(|own| own.unwrap_or(f64::NEG_INFINITY)), typicalities.into());
    }
}

#[test]
fn version_1_files_give_the_scores_they_always_gave() {
    let classic = ["classic", "bernoulli", "complement", "unsmoothed", "given"];
    for name in classic.into_iter().chain(["auto", "style", "pooling", "scripts"]) {
        assert_answers(&format!("v1/{name}"));
    }
}

#[test]
fn version_2_files_give_the_scores_they_always_gave() {
    for name in ["verse", "prose", "style", "scripts"] {
        assert_answers(&format!("v2/{name}"));
    }
}

#[test]
fn version_3_files_give_the_scores_they_always_gave() {
    let of_each_kind = ["verse", "prose", "style", "classic", "others"];
    for name in of_each_kind.into_iter().chain(["words", "typography", "scripts", "strength"]) {
        assert_answers(&format!("v3/{name}"));
    }
}

#[test]
fn a_version_3_shard_still_merges() {
    let shard = Counts::from_bytes(std::fs::read(fixture("v3/shard.bayt")).unwrap()).unwrap();
    let mut whole = Trainer::new(Settings::auto()).unwrap();
    whole.add_in_group("red wine red", "a", "cellar").unwrap();
    for other in 0..5 {
        whole.add_other(&format!("red wine old {other}"), &format!("o{other}"), "").unwrap();
    }
    let resumed = Trainer::resume(&shard).unwrap();
    assert!(resumed.finish().unwrap().as_bytes() == whole.finish().unwrap().as_bytes());
}

#[test]
fn a_version_2_shard_still_merges() {
    let shard = Counts::from_bytes(std::fs::read(fixture("v2/shard.bayt")).unwrap()).unwrap();
    let (mut resumed, mut whole) =
        (Trainer::resume(&shard).unwrap(), Trainer::new(Settings::auto()).unwrap());
    whole.add_in_group("red wine red", "a", "cellar").unwrap();
    for trainer in [&mut resumed, &mut whole] {
        trainer.add("old king", "b").unwrap();
    }
    assert!(resumed.finish().unwrap().as_bytes() == whole.finish().unwrap().as_bytes());
}

#[test]
fn a_version_1_shard_still_merges() {
    let shard = Counts::from_bytes(std::fs::read(fixture("v1/shard.bayt")).unwrap()).unwrap();
    let mut trainer = Trainer::resume(&shard).unwrap();
    trainer.add("old king", "b").unwrap();
    let whole = train(&Settings::classic(), &[("red wine red", "a"), ("old king", "b")]);
    assert!(trainer.finish().unwrap().as_bytes() == whole.as_bytes());
}
