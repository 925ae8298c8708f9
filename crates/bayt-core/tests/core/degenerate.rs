//! Training sets that tempt a model into nonsense or overconfidence.

use bayt_core::{Error, Model, Settings, Trainer};

use crate::support::*;

/// Fails unless the model is calibrated on new rows, and beats its priors if there is a `signal`.
/// Where there is none, believing the model must cost next to nothing.
#[track_caller]
fn assert_honest(model: &Model, signal: usize) {
    let marks = Marks::of(model, &fresh(signal));
    let (floor, gain) = match signal {
        0 => (0.0, -0.02),
        15 => (0.65, 0.05),
        _ => (0.85, 0.3),
    };
    assert!(
        marks.accuracy >= floor && marks.calibration_error <= 0.08 && marks.gain >= gain,
        "{model:?} with a signal of {signal}: {marks:.3?}"
    );
}

fn fresh(signal: usize) -> Vec<Row> {
    rows(99, 4000, 2, signal)
}

#[test]
fn four_rows_teach_a_little() {
    let rows = [
        ("win a free prize now", "spam"),
        ("claim your free cash", "spam"),
        ("are we on for lunch", "ham"),
        ("see you at the meeting", "ham"),
    ];
    for settings in self_tuned() {
        let model = train(&settings, &rows);
        for (text, label) in [("free tickets", "spam"), ("lunch tomorrow", "ham")] {
            let prediction = model.predict(text);
            assert!(
                prediction.label() == label && prediction.probability() < 0.95,
                "{model:?} on {text:?}: {prediction:?}"
            );
        }
    }
}

#[test]
fn tiny_models_never_contradict_their_own_rows() {
    for settings in self_tuned() {
        for seed in 0..40 {
            let rows = rows(seed, 4, 2, 50);
            assert!(n_right(&train(&settings, &rows), &rows) >= 3, "{settings:?} on {rows:?}");
        }
    }
}

#[test]
fn a_label_with_one_row_does_not_take_over() {
    let mut rows = rows(0, 400, 2, 30);
    rows.push(("w150 w151 quince medlar".into(), "rare".into()));
    for settings in self_tuned() {
        let model = train(&settings, &rows);
        assert_honest(&model, 30);
        assert!(model.predict("quince medlar").probabilities()[2] > model.priors()[2], "{model:?}");
    }
}

#[test]
fn ninety_nine_to_one_is_no_worse_than_the_majority() {
    let lopsided = |seed| {
        let all = rows(seed, 2000, 2, 30).into_iter().enumerate();
        Vec::from_iter(all.filter(|(at, _)| at % 2 == 0 || at % 200 == 1).map(|(_, row)| row))
    };
    for settings in self_tuned() {
        let model = train(&settings, &lopsided(0));
        Marks::of(&model, &lopsided(1))
            .assert(Bar { accuracy: 1000.0 / 1010.0, calibration_error: 0.01 });
        let rare = model.predict("w10 w11 w12 w13 w14 w15 w16 w17").probabilities()[1];
        assert!(rare > 10.0 * model.priors()[1], "{model:?} gives the rare label {rare}");
    }
}

#[test]
fn rows_sorted_by_label_give_the_same_model() {
    let mixed = rows(0, 300, 3, 20);
    let mut sorted = mixed.clone();
    sorted.sort_by(|a, b| b.1.cmp(&a.1));
    for settings in presets() {
        assert!(train(&settings, &sorted).as_bytes() == train(&settings, &mixed).as_bytes());
    }
}

#[test]
fn repeated_rows_are_not_new_evidence() {
    for signal in [0, 15] {
        let twice = [rows(0, 400, 2, signal), rows(0, 400, 2, signal)].concat();
        for settings in self_tuned() {
            assert_honest(&train(&settings, &twice), signal);
            let apart = train_in_groups(&settings, &twice, |at, _| at.to_string());
            assert_honest(&apart, signal);
        }
    }
}

#[test]
fn labels_that_are_noise_give_no_confidence() {
    for settings in self_tuned() {
        assert_honest(&train(&settings, &rows(0, 1000, 2, 0)), 0);
    }
    assert_honest(&Model::train(rows(0, 40, 2, 0)).unwrap(), 0);
}

#[test]
fn one_group_for_everything_gives_an_honest_model() {
    for signal in [0, 15] {
        for settings in self_tuned() {
            let model = train_in_groups(&settings, &rows(0, 400, 2, signal), |_, _| "all".into());
            assert_honest(&model, signal);
        }
    }
}

#[test]
fn one_group_a_label_gives_an_honest_model() {
    for signal in [0, 15] {
        for settings in self_tuned() {
            let model = train_in_groups(&settings, &rows(0, 400, 2, signal), |_, own| own.into());
            assert_honest(&model, signal);
        }
    }
}

#[test]
fn punctuation_alone_can_be_learned() {
    for settings in presets() {
        let model = train(&settings, &[("!!!", "a"), ("! !", "a"), ("???", "b"), ("? ?", "b")]);
        assert_eq!(["!", "?"].map(|text| model.predict(text).label()), ["a", "b"], "{model:?}");
    }
}

#[test]
fn texts_that_normalise_to_nothing_leave_the_prior() {
    for settings in self_tuned() {
        let model = train(&settings, &[("\u{64e}", "a"), ("\u{200c}", "b"), ("\u{301}ـ", "b")]);
        let model = Model::from_bytes(model.as_bytes().to_vec()).unwrap();
        for text in ["\u{64e}", "word"] {
            assert_close(&model.predict(text).probabilities(), &[1.0 / 3.0, 2.0 / 3.0], 1e-12);
        }
    }
}

#[test]
fn the_extremes_of_alpha_make_models_that_load() {
    for settings in presets() {
        for alpha in [1e-20, 1e20] {
            let model = train(&settings.clone().alpha(alpha), &rows(0, 100, 3, 30));
            let model = Model::from_bytes(model.as_bytes().to_vec()).unwrap();
            assert_sound(&model.predict("w1 w12 w23"));
        }
    }
}

#[test]
fn unknown_text_gets_the_prior_and_says_so() {
    for settings in presets() {
        let model = train(&settings, &rows(0, 5, 2, 50));
        for text in ["", " \n", "ξένος λόγος εδώ και τώρα πάλι"] {
            let prediction = model.predict(text);
            assert!(prediction.is_prior(), "{model:?} on {text:?}");
            assert_close(&prediction.probabilities(), &[0.6, 0.4], 1e-12);
        }
    }
}

#[test]
fn too_few_labels_are_an_error() {
    for settings in presets() {
        let one = trainer(&settings, &[("x", "a"), ("y", "a"), (" ", "b")]);
        assert_eq!(one.skipped(), 1);
        assert!(matches!(one.finish(), Err(Error::OneLabel(label)) if label == "a"));
        let mut none = Trainer::new(settings).unwrap();
        assert!(matches!(none.add("x", " "), Err(Error::EmptyLabel)));
        assert!(matches!(none.finish(), Err(Error::NoRows)));
    }
}

#[test]
fn noise_gives_no_confidence_on_any_seed() {
    for seed in 1..4 {
        let model = train(&Settings::auto(), &rows(seed, 1000, 2, 0));
        let marks = Marks::of(&model, &rows(99, 4000, 2, 0));
        assert!(marks.calibration_error <= 0.08, "{marks:?}");
    }
}

/// With so few words, each is in nearly every passage, and a fold learns next to nothing.
#[test]
fn books_of_a_tiny_vocabulary_are_not_learned_backwards() {
    for seed in 0..8 {
        let mut below = dice(seed);
        let rows = [0, 0, 1, 1].map(|author| {
            let mut word =
                || spell(if below(3) == 0 { 12 * author + below(12) } else { below(200) });
            (Vec::from_iter((0..3000).map(|_| word())).join(" "), format!("a{author}"))
        });
        assert_eq!(n_right(&train(&Settings::auto(), &rows), &rows), 4, "{seed}");
    }
}
