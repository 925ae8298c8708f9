//! Threads, tokens, limits and allocation.

use bayt_core::*;

use crate::support::*;

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    // Enough for `classic` to count in several batches, and for `auto` to use its correction.
    for (settings, n_rows) in presets().into_iter().zip([3000, 70_000, 3000]) {
        let rows = rows(0, n_rows, 9, 20);
        let [one, four] = [1, 4].map(|n_threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(n_threads).build().unwrap();
            pool.install(|| train_in_groups(&settings, &rows, |at, _| (at / 45).to_string()))
        });
        assert!(one.as_bytes() == four.as_bytes(), "{one:?}");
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
