//! Made-up rows, and the checks that several topics share.

use std::ops::Range;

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

pub fn self_tuned() -> [Settings; 2] {
    [Settings::auto(), Settings::style()]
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

/// Draws numbers below a bound.
pub fn dice(seed: u64) -> impl FnMut(usize) -> usize {
    let mut draws = 0_u64;
    move |bound| {
        draws += 1;
        (xxh3_64_with_seed(&draws.to_le_bytes(), seed) % bound as u64) as usize
    }
}

/// Rows of eight words, with the labels `l0`, `l1` and so on taking turns. Each word has
/// `signal` chances in 100 of being one that its label favours.
pub fn rows(seed: u64, n_rows: usize, n_labels: usize, signal: usize) -> Vec<Row> {
    let mut below = dice(seed);
    let row = |label: usize| {
        let words = [(); 8].map(|()| {
            let word = if below(100) < signal { label * 10 + below(10) } else { below(200) };
            format!("w{word}")
        });
        (words.join(" "), format!("l{label}"))
    };
    (0..n_labels).cycle().take(n_rows).map(row).collect()
}

/// A made-up word of three syllables.
pub fn spell(number: usize) -> String {
    let mut below = dice(number as u64);
    let letters = [(); 3].map(|()| [b"bdfghklmnprstvz"[below(15)], b"aeiou"[below(5)]]);
    String::from_utf8(letters.concat()).unwrap()
}

/// The words of one work, without end. Six in ten are the 300 words that everyone uses, at rates
/// that depend on the author and a little on the work. Two are the work's own subject, which tells
/// nothing of the author's other works, and two are anyone's.
pub fn words(author: usize, work: usize) -> impl Iterator<Item = String> {
    let id = 1000 * (author + 1) + work;
    let (mut habit, mut below) = (dice(1 << 40 | author as u64), dice(1 << 41 | id as u64));
    let (mut total, mut bounds) = (0, Vec::new());
    for rank in 0..300 {
        let taste = (0.9 * habit(201) as f64 + 0.3 * below(201) as f64) / 100.0;
        total += (1e5 * taste.exp()) as usize / (rank + 10);
        bounds.push(total);
    }
    std::iter::repeat_with(move || {
        spell(match below(10) {
            0..6 => {
                let draw = below(total);
                bounds.partition_point(|&bound| bound <= draw)
            }
            6..8 => 100 * id + below(12),
            _ => 300 + (1.01_f64.powi(below(900) as i32)) as usize,
        })
    })
}

pub fn text(author: usize, work: usize, n_words: usize) -> String {
    Vec::from_iter(words(author, work).take(n_words)).join(" ")
}

/// The works of some authors, who are labelled `a0`, `a1` and so on.
#[derive(Clone)]
pub struct Works {
    pub rows: Vec<Row>,
    /// The name of each row's work.
    pub groups: Vec<String>,
}

impl Works {
    /// These works of each author, each as `n_rows` rows of `n_words`.
    pub fn new(authors: Range<usize>, works: Range<usize>, n_rows: usize, n_words: usize) -> Self {
        let (mut rows, mut groups) = (Vec::new(), Vec::new());
        for (author, work) in authors.flat_map(|own| works.clone().map(move |work| (own, work))) {
            let words = Vec::from_iter(words(author, work).take(n_rows * n_words));
            rows.extend(words.chunks(n_words).map(|row| (row.join(" "), format!("a{author}"))));
            groups.resize(rows.len(), format!("{author}/{work}"));
        }
        Self { rows, groups }
    }

    pub fn and(self, more: Self) -> Self {
        Self { rows: [self.rows, more.rows].concat(), groups: [self.groups, more.groups].concat() }
    }

    pub fn train(&self, settings: &Settings) -> Model {
        train_in_groups(settings, &self.rows, |at, _| self.groups[at].clone())
    }
}

/// About `n_rows` rows, from 100 works of each author that no model is trained on.
pub fn new_works(n_authors: usize, n_rows: usize, n_words: usize) -> Vec<Row> {
    Works::new(0..n_authors, 900..1000, n_rows.div_ceil(100 * n_authors), n_words).rows
}

/// How a model does on some rows.
#[derive(Debug)]
pub struct Marks {
    pub accuracy: f64,
    /// The gap, either way, between confidence and accuracy, over five bins of equal size.
    pub calibration_error: f64,
    #[expect(dead_code, reason = "a failure prints it")]
    confidence: f64,
    /// By how much its log loss is below that of its priors, in nats.
    pub gain: f64,
}

impl Marks {
    pub fn of(model: &Model, rows: &[Row]) -> Self {
        let (mut answers, mut gain, n) = (Vec::new(), 0.0, rows.len() as f64);
        for (text, label) in rows {
            let (prediction, truth) =
                (model.predict(text), model.labels().position(|own| own == label).unwrap());
            gain += (prediction.probabilities()[truth] / model.priors()[truth]).ln() / n;
            answers.push((prediction.probability(), f64::from(prediction.label() == label)));
        }
        answers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let gap =
            |bin: &[(f64, f64)]| bin.iter().map(|(sure, right)| sure - right).sum::<f64>().abs();
        Self {
            accuracy: answers.iter().map(|own| own.1).sum::<f64>() / n,
            calibration_error: answers.chunks(rows.len().div_ceil(5)).map(gap).sum::<f64>() / n,
            confidence: answers.iter().map(|own| own.0).sum::<f64>() / n,
            gain,
        }
    }

    /// Fails unless it meets the bar, and beats its priors.
    #[track_caller]
    pub fn assert(&self, bar: Bar) {
        let is_calibrated = self.calibration_error <= bar.calibration_error;
        assert!(self.accuracy >= bar.accuracy && is_calibrated && self.gain > 0.0, "{self:.3?}");
    }
}

/// The least accuracy and the most calibration error that will do.
pub struct Bar {
    pub accuracy: f64,
    pub calibration_error: f64,
}

/// The model as a user would meet it: read back from its bytes.
pub fn reloaded(trainer: Trainer) -> Model {
    Model::from_bytes(trainer.finish().unwrap().as_bytes().to_vec()).unwrap()
}

pub fn trainer(settings: &Settings, rows: &[(impl AsRef<str>, impl AsRef<str>)]) -> Trainer {
    let mut trainer = Trainer::new(settings.clone()).unwrap();
    trainer.extend(rows.iter().map(|(text, label)| (text, label))).unwrap();
    trainer
}

pub fn train(settings: &Settings, rows: &[(impl AsRef<str>, impl AsRef<str>)]) -> Model {
    reloaded(trainer(settings, rows))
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
    reloaded(trainer)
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

/// Fails unless the words are in order, are as typed, and add up to the scores.
#[track_caller]
pub fn assert_explained(model: &Model, text: &str) {
    let why = model.explain(text);
    let (mut sums, mut end) = (why.base.clone(), 0);
    for word in &why.words {
        assert!(end <= word.range.start && !word.range.is_empty());
        assert_eq!(word.text, &text[word.range.clone()]);
        end = word.range.end;
        sums.iter_mut().zip(&word.contributions).for_each(|(sum, part)| *sum += part);
    }
    assert_close(&sums, model.predict(text).scores(), 1e-8 * (1 + text.len() / 1000) as f64);
    assert_sound(&why.prediction);
}

/// A model file's header and body, read as `docs/file-formats.md` describes them.
pub fn take_apart(file: &[u8]) -> (Value, Vec<u8>) {
    let header_bytes = u32::from_le_bytes(file[12..16].try_into().unwrap());
    let (header, body) = file[24..file.len() - 8].split_at(header_bytes as usize);
    (serde_json::from_slice(header).unwrap(), body.to_vec())
}

/// A file with the right lengths and checksum, whatever it holds.
pub fn put_together(header: &[u8], body: &[u8]) -> Vec<u8> {
    let is_self_tuned = header.windows(12).any(|key| key == b"\"normalizer\"");
    let mut file = b"\x89BAYT\r\n\x1a".to_vec();
    file.extend((1 + 2 * u32::from(is_self_tuned)).to_le_bytes());
    file.extend((header.len() as u32).to_le_bytes());
    file.extend((body.len() as u64).to_le_bytes());
    file.extend([header, body].concat());
    file.extend(xxh3_64(&file).to_le_bytes());
    file
}
