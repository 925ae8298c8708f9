//! Files of format version 1 keep opening, and keep their scores.
//!
//! The files in `fixtures/v1` stand for those that users have saved. Never regenerate them: if
//! this test fails, the change has broken those models, and needs a new format version.

use std::path::Path;

use bayt_core::Model;
use serde::Deserialize;

use crate::support::assert_close;

#[derive(Deserialize)]
struct Expected {
    text: String,
    scores: Vec<f64>,
    pooled_so_far: Vec<f64>,
}

#[test]
fn version_1_files_give_the_scores_they_always_gave() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1");
    for name in ["auto", "classic", "style", "given"] {
        let model = Model::load(folder.join(name).with_extension("bayt")).unwrap();
        let json = std::fs::read(folder.join(name).with_extension("json")).unwrap();
        let answers: Vec<Expected> = serde_json::from_slice(&json).unwrap();
        assert!(!answers.is_empty());
        let mut pool = model.pool();
        for Expected { text, scores, pooled_so_far } in answers {
            let prediction = model.predict(&text);
            assert_close(prediction.scores(), &scores, 1e-9);
            pool.add(&prediction);
            assert_close(pool.verdict().scores(), &pooled_so_far, 1e-9);
        }
    }
}
