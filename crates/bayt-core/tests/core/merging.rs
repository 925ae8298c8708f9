//! Joining shards, and adding rows to a model.

use bayt_core::{Counts, Error, MAX_LABELS, Model, Settings, Trainer, Variant};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

fn shard(settings: &Settings, rows: &[Row]) -> Counts {
    let counts = trainer(settings, rows).into_counts().unwrap();
    Counts::from_bytes(counts.as_bytes().to_vec()).unwrap()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, cause: &str) {
    assert!(matches!(&result, Err(Error::Unmergeable(why)) if why.contains(cause)), "{result:?}");
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Shards may be empty, or lack labels.
    #[test]
    fn shards_merge_to_the_bytes_of_one_run(
        shards in vec(vec((ANY_TEXT, "[a-d]"), 0..6), 1..5),
        settings in select(all_settings()),
    ) {
        let mut merged = Trainer::new(settings.clone()).unwrap();
        shards.iter().rev().for_each(|rows| merged.merge(&shard(&settings, rows)).unwrap());
        let whole = shard(&settings, &shards.concat());
        prop_assert!(merged.into_counts().unwrap().as_bytes() == whole.as_bytes());
    }
}

#[test]
fn resuming_gives_the_bytes_of_one_run() {
    let settings = Settings::classic().word_ngrams(1..=2).char_ngrams(3..=3);
    let (old, new) = (rows(0, 50, 2, 30), rows(1, 50, 4, 30));
    let mut resumed = Trainer::resume(&train(&settings, &old).counts().unwrap()).unwrap();
    resumed.extend(new.clone()).unwrap();
    let whole = train(&settings, &[old, new].concat());
    assert!(resumed.finish().unwrap().as_bytes() == whole.as_bytes());
}

#[test]
fn shards_that_share_groups_tune_to_the_model_of_one_run() {
    let rows = rows(0, 400, 3, 30);
    let group = |at: usize| format!("{} {}", at % 3, at / 30);
    let mut merged = Trainer::new(Settings::auto()).unwrap();
    for part in 0..8 {
        let mut own = Trainer::new(Settings::auto()).unwrap();
        for (at, (text, label)) in rows.iter().enumerate().skip(part).step_by(8) {
            own.add_in_group(text, label, &group(at)).unwrap();
        }
        let bytes = own.into_counts().unwrap().as_bytes().to_vec();
        assert!(matches!(Model::from_bytes(bytes.clone()), Err(Error::Shard)));
        merged.merge(&Counts::from_bytes(bytes).unwrap()).unwrap();
    }
    let whole = train_in_groups(&Settings::auto(), &rows, |at, _| group(at));
    assert!(merged.finish().unwrap().as_bytes() == whole.as_bytes());
}

#[test]
fn a_shard_with_one_label_is_not_a_model() {
    let bytes = shard(&Settings::classic(), &rows(0, 3, 1, 0)).as_bytes().to_vec();
    assert!(matches!(Model::from_bytes(bytes), Err(Error::OneLabel(_))));
}

#[test]
fn models_without_all_their_counts_are_refused() {
    let rows = rows(0, 20, 2, 50);
    for (settings, cause) in [
        (Settings::auto(), "tunes itself"),
        (Settings::style(), "tunes itself"),
        (Settings::classic().min_count(2), "pruned"),
        (Settings::classic().max_features(5.try_into().unwrap()), "pruned"),
    ] {
        let model = train(&settings, &rows);
        assert_refused(model.counts(), cause);
        assert_refused(Counts::from_bytes(model.as_bytes().to_vec()), cause);
        if cause == "pruned" {
            assert_refused(trainer(&settings, &rows).into_counts(), cause);
        }
    }
    let given = Model::from_probabilities([("a", 0.5), ("b", 0.5)], [("x", [0.1, 0.2])]);
    assert_refused(given.unwrap().counts(), "given");
}

#[test]
fn other_settings_are_refused_by_name() {
    let base = || Settings::classic().stop_words(["a"]);
    let counts = shard(&base(), &rows(0, 4, 2, 50));
    for (settings, cause) in [
        (base().alpha(1.0), "alpha"),
        (base().variant(Variant::Complement), "variant"),
        (base().word_ngrams(1..=2), "word n-grams"),
        (base().stop_words(["b"]), "stop words"),
        (Settings::auto(), "other settings"),
    ] {
        assert_refused(Trainer::new(settings).unwrap().merge(&counts), cause);
    }
}

#[test]
fn a_refused_merge_leaves_the_trainer_as_it_was() {
    let (settings, own) = (Settings::classic(), [("x", "a"), ("y", "b")]);
    let mut trainer = trainer(&settings, &own);
    let crowded = shard(&settings, &rows(0, MAX_LABELS, MAX_LABELS, 0));
    assert!(matches!(trainer.merge(&crowded), Err(Error::TooManyLabels)));
    assert!(trainer.finish().unwrap().as_bytes() == train(&settings, &own).as_bytes());
}
