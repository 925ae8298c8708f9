//! Made-up rows, and the checks that several topics share.

use bayt_core::{Counting, Model, Prediction, Settings, Trainer, Variant};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A text and its label.
pub type Row = (String, String);

/// Text that mixes scripts, marks, spaces and characters that fold to several.
pub const ANY_TEXT: &str = "(w[0-9]{1,2} |می |ها |[a-cA-Cßİ½ﷺﬁ…,.!😀]|[یيکكهۀمـ\u{64e}\u{654}\u{200c}]|\
    [好吃がｶﾞ한]|[कित\u{94d}ดี]|[\u{301}\u{323}\u{200f}\u{feff}]|[ \t\n\u{a0}\u{0}]|\\PC){0,30}";

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(42), failure_persistence: None, ..Config::default() }
}

pub fn presets() -> [Settings; 3] {
    [Settings::auto(), Settings::classic(), Settings::style()]
}

/// Every preset, and every way that `classic` has to score.
pub fn all_settings() -> Vec<Settings> {
    let classic = Settings::classic;
    let options = [
        classic().alpha(0.0),
        classic().variant(Variant::Bernoulli).word_ngrams(1..=2),
        classic().variant(Variant::Complement).char_ngrams(1..=3).stop_words(["w1"]),
        classic().counting(Counting::Occurrences).word_ngrams(1..=3).char_ngrams(2..=2),
    ];
    presets().into_iter().chain(options).collect()
}

/// Rows of eight words, with the labels `l0`, `l1` and so on taking turns. Each word has
/// `signal` chances in 100 of being one that its label favours.
pub fn rows(seed: u64, n_rows: usize, n_labels: usize, signal: usize) -> Vec<Row> {
    let mut draws = 0_u64;
    let mut below = |bound: usize| {
        draws += 1;
        (xxh3_64_with_seed(&draws.to_le_bytes(), seed) % bound as u64) as usize
    };
    let row = |label: usize| {
        let words = [(); 8].map(|()| {
            let word = if below(100) < signal { label * 10 + below(10) } else { below(200) };
            format!("w{word}")
        });
        (words.join(" "), format!("l{label}"))
    };
    (0..n_labels).cycle().take(n_rows).map(row).collect()
}

pub fn trainer(settings: &Settings, rows: &[(impl AsRef<str>, impl AsRef<str>)]) -> Trainer {
    let mut trainer = Trainer::new(settings.clone()).unwrap();
    trainer.extend(rows.iter().map(|(text, label)| (text, label))).unwrap();
    trainer
}

pub fn train(settings: &Settings, rows: &[(impl AsRef<str>, impl AsRef<str>)]) -> Model {
    trainer(settings, rows).finish().unwrap()
}

/// Trains with each row in the group that `group` names, given its place and its label.
pub fn train_in_groups(
    settings: &Settings,
    rows: &[Row],
    group: impl Fn(usize, &str) -> String,
) -> Model {
    let mut trainer = Trainer::new(settings.clone()).unwrap();
    for (at, (text, label)) in rows.iter().enumerate() {
        trainer.add_in_group(text, label, &group(at, label)).unwrap();
    }
    trainer.finish().unwrap()
}

pub fn n_right(model: &Model, rows: &[Row]) -> usize {
    rows.iter().filter(|(text, label)| model.predict(text).label() == label).count()
}

/// Equal infinities are close, and NaN is close to nothing.
#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let close = |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= tolerance;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(close),
        "found {found:?}, expected {expected:?}"
    );
}

#[track_caller]
pub fn assert_sound(prediction: &Prediction) {
    let probabilities = prediction.probabilities();
    assert!(prediction.scores().iter().all(|&score| score < f64::INFINITY), "{prediction:?}");
    assert_close(&[probabilities.iter().sum()], &[1.0], 1e-9);
    assert_close(&[prediction.probability()], &[probabilities[prediction.label_index()]], 1e-12);
    assert_eq!(prediction.top(1)[0].0, prediction.label());
}

/// A model file's header and body, read as `docs/file-formats.md` describes them.
pub fn take_apart(file: &[u8]) -> (Value, Vec<u8>) {
    let header_bytes = u32::from_le_bytes(file[12..16].try_into().unwrap());
    let (header, body) = file[24..file.len() - 8].split_at(header_bytes as usize);
    (serde_json::from_slice(header).unwrap(), body.to_vec())
}

/// A file with the right lengths and checksum, whatever it holds.
pub fn put_together(header: &[u8], body: &[u8]) -> Vec<u8> {
    let is_version_2 = header.windows(12).any(|key| key == b"\"normalizer\"");
    let mut file = b"\x89BAYT\r\n\x1a".to_vec();
    file.extend((1 + u32::from(is_version_2)).to_le_bytes());
    file.extend((header.len() as u32).to_le_bytes());
    file.extend((body.len() as u64).to_le_bytes());
    file.extend([header, body].concat());
    file.extend(xxh3_64(&file).to_le_bytes());
    file
}
