//! Threads, tokens, limits and allocation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bayt_core::*;

use crate::support::*;

fn on_threads(n_threads: usize, train: impl FnOnce() -> Model + Send) -> Model {
    rayon::ThreadPoolBuilder::new().num_threads(n_threads).build().unwrap().install(train)
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    // Enough for `classic` to count in several batches, and for `auto` to use its correction.
    for (settings, n_rows) in presets().into_iter().zip([3000, 70_000, 3000]) {
        let rows = rows(0, n_rows, 9, 20);
        let [one, four] = [1, 4].map(|n_threads| {
            on_threads(n_threads, || {
                train_in_groups(&settings, &rows, |at, _| (at / 45).to_string())
            })
        });
        assert!(one.as_bytes() == four.as_bytes(), "{one:?}");
    }
}

#[test]
fn the_bytes_of_works_depend_on_neither_order_nor_threads() {
    let books = Works::new(0..3, 0..3, 1, 3000).and(Works::new(3..4, 0..1, 2, 3000));
    for works in [books, Works::new(0..3, 0..12, 10, 8)] {
        let mut backwards = works.clone();
        backwards.rows.reverse();
        backwards.groups.reverse();
        for settings in self_tuned() {
            let [one, three] = [(1, &works), (3, &backwards)]
                .map(|(n_threads, works)| on_threads(n_threads, || works.train(&settings)));
            assert!(one.as_bytes() == three.as_bytes(), "{one:?}");
        }
    }
}

#[test]
fn a_flag_stops_training_only_once_it_is_set() {
    for settings in presets() {
        for stop in [false, true] {
            let (mut trainer, flag) =
                (trainer(&settings, &rows(0, 50, 2, 50)), Arc::new(AtomicBool::new(false)));
            trainer.stop_on(flag.clone());
            flag.store(stop, Ordering::Relaxed);
            match trainer.finish() {
                Err(Error::Stopped) => assert!(stop),
                other => assert!(other.is_ok() && !stop),
            }
        }
        let mut trainer = Trainer::new(settings).unwrap();
        trainer.stop_on(Arc::new(true.into()));
        let many = std::iter::repeat_n(("word ".repeat(10_000), "a"), 1000);
        assert!(matches!(trainer.extend(many), Err(Error::Stopped)));
    }
}

#[test]
fn a_setting_that_leaves_no_feature_is_named() {
    let classic = Settings::classic;
    for (settings, name) in [
        (classic().min_count(5), "min_count"),
        (classic().stop_words(["x", "y"]), "stop_words"),
        (classic().word_ngrams(3..=3), "word_ngrams"),
        (classic().char_ngrams(9..=9), "char_ngrams"),
        (classic().stop_words(["x"]).min_count(5), "min_count"),
    ] {
        let result = trainer(&settings, &[("x", "a"), ("y", "b")]).finish();
        assert!(matches!(&result, Err(Error::Setting(error)) if error.name == name), "{result:?}");
    }
}

#[test]
fn every_preset_takes_priors() {
    let rows = [rows(0, 200, 2, 20), rows(1, 200, 1, 20)].concat();
    let given =
        |first: f64| Priors::Given([("l0".into(), first), ("l1".into(), 1.0 - first)].into());
    for settings in presets() {
        let options = [(given(0.1), 0.1), (Priors::Uniform, 0.5), (Priors::Fitted, 0.75)];
        let odds = options.map(|(priors, first)| {
            let model = train(&settings.clone().priors(priors), &rows);
            assert_close(&model.predict("").probabilities(), &[first, 1.0 - first], 1e-12);
            let found = model.predict("w100 w101 w1 w11").probabilities();
            (found[0] / found[1] * (1.0 - first) / first).ln()
        });
        assert_close(&odds, &[odds[0]; 3], 0.1);
    }
}

#[test]
fn every_preset_uses_alpha() {
    for works in [Works::new(0..2, 0..3, 1, 1000), Works::new(0..2, 0..10, 10, 8)] {
        for settings in presets() {
            let [low, high] = [0.05, 5.0].map(|alpha| {
                works.train(&settings.clone().alpha(alpha)).predict(&text(0, 900, 8)).probability()
            });
            assert!((low - high).abs() > 1e-4, "{settings:?}");
        }
    }
}

#[test]
fn threads_can_share_a_model() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Model, Counts, Trainer, Settings, Error, Predictor, Prediction, Pool)>();

    let model = train(&Settings::auto(), &rows(0, 60, 3, 50));
    let scores = || model.predict("w1 w12 w13").scores().to_vec();
    std::thread::scope(|scope| {
        for thread in [(); 4].map(|()| scope.spawn(scores)) {
            assert_eq!(thread.join().unwrap(), scores());
        }
    });
}

#[test]
fn a_warm_predictor_allocates_nothing_and_remembers_nothing() {
    let test = rows(1, 1500, 9, 50);
    for settings in all_settings() {
        let model = train(&settings, &rows(0, 90, 9, 50));
        let mut predictor = model.predictor();
        for (text, _) in &test {
            assert_eq!(predictor.predict(text).scores(), model.predict(text).scores());
        }
        let allocations = allocation_counter::measure(|| {
            for (text, _) in &test {
                let prediction = predictor.predict(text);
                std::hint::black_box((prediction.label(), prediction.probability()));
            }
        });
        assert_eq!(allocations.count_total, 0, "{settings:?}");
    }
}

#[test]
fn texts_in_a_batch_get_the_answers_that_they_get_alone() {
    let (verse, mut below) = (Works::new(0..3, 0..20, 12, 8), dice(7));
    let texts = Vec::from_iter((0..300).map(|work| {
        let n_words = [0, 1, 8, 8, 8, 16, 70, 400][below(8)];
        text(work % 3, work, n_words).replacen(' ', [" ", "\n", " ξ "][below(3)], 3)
    }));
    let texts = [texts, vec![",".repeat(500), "ξ".into()]].concat();
    for settings in all_settings() {
        let (model, mut alone) = (verse.train(&settings), texts.iter());
        model.predictor().predict_each(&texts, |in_batch| {
            let alone = model.predict(alone.next().unwrap());
            assert_eq!(in_batch.scores(), alone.scores());
            assert_eq!(in_batch.typicality(), alone.typicality());
        });
        assert!(alone.next().is_none());
    }
}

#[test]
fn classic_keeps_each_token_whole() {
    let tokens = ["new york", "new\tyork", "new␣york", "new", "york"];
    let mut trainer = Trainer::new(Settings::classic()).unwrap();
    tokens.iter().for_each(|token| trainer.add_tokens([token], token).unwrap());
    let model = trainer.finish().unwrap();
    assert_eq!(model.summary(0).n_features, tokens.len());
    assert_eq!(tokens.map(|token| model.predict_tokens([token]).label()), tokens);
}

#[test]
fn self_tuned_presets_read_tokens_as_text() {
    let model = train(&Settings::auto(), &[("new york", "a"), ("old town", "b")]);
    let expected = model.predict("new york");
    for tokens in [&["New", "York"][..], &["new york"], &["new\tyork"]] {
        assert_eq!(model.predict_tokens(tokens).scores(), expected.scores(), "{tokens:?}");
    }
}

#[test]
fn rows_past_the_limits_are_refused_and_the_rest_are_kept() {
    let mut trainer = trainer(&Settings::classic(), &rows(0, MAX_LABELS, MAX_LABELS, 100));
    assert!(matches!(trainer.add("x", "one more"), Err(Error::TooManyLabels)));
    assert!(matches!(trainer.add(&"x".repeat(MAX_TEXT_BYTES + 1), "l0"), Err(Error::TextTooLong)));
    let model = trainer.finish().unwrap();
    assert_eq!(model.summary(0).n_rows, MAX_LABELS as u64);
    assert_eq!(model.predict("w99990 w99991 w99992 w99993 w99994 w99995").label(), "l9999");
}

#[test]
fn a_maximum_of_features_holds_for_every_preset() {
    for settings in presets() {
        let model = train(&settings.max_features(60.try_into().unwrap()), &rows(0, 400, 2, 50));
        assert_eq!(model.summary(0).n_features, 60);
        assert!(n_right(&model, &rows(1, 200, 2, 50)) >= 170, "{model:?}");
    }
}
