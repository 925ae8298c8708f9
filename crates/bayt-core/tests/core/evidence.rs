//! The user's say in what counts: punctuation, typography and stop words.

use bayt_core::{Counts, Evidence, Model, Settings, Trainer};

use crate::support::presets;

/// Six words that say nothing of the label.
fn words(row: usize) -> Vec<String> {
    (0..6).map(|at| format!("w{}", (row * row * 7 + at * (row + 11)) % 53)).collect()
}

/// Rows whose two labels differ only in what `write` does to their words.
fn trainer(
    settings: Settings,
    rows: std::ops::Range<usize>,
    write: fn(&[String], bool) -> String,
) -> Trainer {
    let mut trainer = Trainer::new(settings).unwrap();
    for row in rows {
        let text = write(&[words(row), vec![format!("r{row}")]].concat(), row % 2 == 0);
        trainer.add(&text, ["a", "b"][row % 2]).unwrap();
    }
    trainer
}

/// The model as it is after a trip through its file.
fn train(settings: Settings, write: fn(&[String], bool) -> String) -> Model {
    let model = trainer(settings, 0..200, write).finish().unwrap();
    Model::from_bytes(model.as_bytes().to_vec()).unwrap()
}

fn scores(model: &Model, text: &str) -> Vec<f64> {
    model.predict(text).scores().to_vec()
}

fn signed(words: &[String], is_a: bool) -> String {
    words.join(if is_a { " Hafez " } else { " Saadi " })
}

fn spaced(words: &[String], is_a: bool) -> String {
    words.join(if is_a { "  " } else { " " })
}

#[test]
fn punctuation_counts_unless_only_words_do() {
    let write = |words: &[String], is_a| words.join(if is_a { " ; " } else { " , " });
    for preset in presets() {
        let model = train(preset.clone(), write);
        assert_eq!(["w1 ; w2", "w1 , w2"].map(|text| model.predict(text).label()), ["a", "b"]);
        let model = train(preset.evidence(Evidence::Words), write);
        assert_eq!(model.settings().evidence, Evidence::Words);
        assert_eq!(scores(&model, "“w1;w2…”"), scores(&model, "w1 w2"));
    }
}

#[test]
fn typography_counts_only_when_asked_and_is_explained() {
    let (wide, narrow) = ("w1  w2  w3  w4", "w1 w2 w3 w4");
    for preset in presets() {
        let model = train(preset.clone(), spaced);
        assert_eq!(scores(&model, wide), scores(&model, narrow));
        assert!(model.explain(wide).typography.is_empty());

        let model = train(preset.evidence(Evidence::Typography), spaced);
        assert_eq!([wide, narrow].map(|text| model.predict(text).label()), ["a", "b"]);
        let why = model.explain(wide);
        let double = why.typography.iter().find(|own| own.pattern == "word␣␣").unwrap();
        assert!(double.count == 3 && double.contributions[0] > double.contributions[1]);
        for (label, score) in why.prediction.scores().iter().enumerate() {
            let words: f64 = why.words.iter().map(|word| word.contributions[label]).sum();
            assert!((why.base[label] + words - score).abs() < 1e-6);
        }
    }
}

#[test]
fn a_stop_word_leaves_no_trace() {
    for preset in presets() {
        let telling = |model: &Model| {
            let labels = model.summary(1).labels;
            Vec::from_iter(labels.into_iter().flat_map(|label| label.words).map(|own| own.word))
        };
        assert_eq!(telling(&train(preset.clone(), signed)), ["Hafez", "Saadi"]);
        let model = train(preset.clone().stop_words(["Hafez", "Saadi"]), signed);
        let never_signed = train(preset, |words, _| words.join(" "));
        assert_eq!(scores(&model, "w1 Hafez w2 w3"), scores(&never_signed, "w1 w2 w3"));
        assert_eq!(telling(&model), telling(&never_signed));
    }
}

#[test]
fn shards_keep_what_counts_and_must_agree_on_it() {
    for preset in presets() {
        let settings = preset.clone().evidence(Evidence::Typography).stop_words(["w1"]);
        let shard = |settings: &Settings, rows| {
            let counts = trainer(settings.clone(), rows, spaced).into_counts().unwrap();
            Counts::from_bytes(counts.as_bytes().to_vec()).unwrap()
        };
        let mut merged = Trainer::resume(&shard(&settings, 0..90)).unwrap();
        assert!(
            merged.merge(&shard(&preset, 90..200)).unwrap_err().to_string().contains("evidence")
        );
        merged.merge(&shard(&settings, 90..200)).unwrap();
        assert!(merged.finish().unwrap().as_bytes() == train(settings, spaced).as_bytes());
    }
}

#[test]
fn leaving_everything_out_is_an_error_that_names_the_setting() {
    for preset in presets() {
        let cases = [
            (preset.clone().stop_words(["!", "?"]), "stop_words"),
            (preset.evidence(Evidence::Words), "evidence"),
        ];
        for (settings, name) in cases {
            let mut trainer = Trainer::new(settings).unwrap();
            trainer.extend([("!", "a"), ("?", "b")]).unwrap();
            assert!(trainer.finish().unwrap_err().to_string().contains(name));
        }
    }
}
