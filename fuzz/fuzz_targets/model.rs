//! Any bytes are refused as a model file, or make a model that works.
#![no_main]

use bayt_core::{Counts, Model, Prediction, Trainer};
use xxhash_rust::xxh3::xxh3_64;

/// Words that the seed files know, so that their tables are read.
const TEXTS: [&str; 3] = ["", "the rose, the Wine! a wine of stone", "می روم به باغ 很好吃 दिल ½"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise(bytes.to_vec());
    if let Some(file) = mended(bytes) {
        exercise(file);
    }
});

/// The file with the right body length and checksum, which a fuzzer would never guess.
fn mended(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut file = bytes.split_last_chunk::<8>()?.0.to_vec();
    let header_bytes = u32::from_le_bytes(*file.get(12..)?.first_chunk()?);
    let body_bytes = (file.len() as u64).checked_sub(24 + u64::from(header_bytes))?;
    file[16..24].copy_from_slice(&body_bytes.to_le_bytes());
    file.extend(xxh3_64(&file).to_le_bytes());
    Some(file)
}

fn exercise(file: Vec<u8>) {
    if let Ok(model) = Model::from_bytes(file.clone()) {
        let mut pool = model.pool();
        for text in TEXTS {
            let prediction = model.explain(text).prediction;
            assert_sound(&prediction);
            pool.add(&prediction);
            assert!(model.scan(text).stretches.iter().all(|part| part.probability <= 1.0));
        }
        assert_sound(&pool.verdict());
        model.summary(10);
    }
    if let Ok(merged) = Counts::from_bytes(file).and_then(|counts| doubled(&counts)) {
        Counts::from_bytes(merged.as_bytes().to_vec()).expect("merged counts can be read back");
    }
}

fn doubled(counts: &Counts) -> bayt_core::Result<Counts> {
    let mut trainer = Trainer::resume(counts)?;
    trainer.merge(counts)?;
    trainer.into_counts()
}

fn assert_sound(prediction: &Prediction) {
    let total: f64 = prediction.probabilities().iter().sum();
    assert!(prediction.typicality().is_none_or(|share| (0.0..=1.0).contains(&share)));
    assert!((total - 1.0).abs() < 1e-9, "{prediction:?}");
}
