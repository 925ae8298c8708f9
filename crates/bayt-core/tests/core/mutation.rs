//! Files that were altered and then given a correct checksum. Each must be refused, or work.

use std::sync::LazyLock;

use bayt_core::{Counts, Model, Priors, Settings, Trainer};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::*;

/// The header and body of a small file of each kind.
static FILES: LazyLock<Vec<(Value, Vec<u8>)>> = LazyLock::new(|| {
    let rows = rows(0, 8, 8, 10);
    let shares = rows.iter().map(|(_, label)| (label.clone(), 0.125)).collect();
    let settings =
        all_settings().into_iter().chain([Settings::classic().priors(Priors::Given(shares))]);
    let given = Model::from_probabilities([("a", 0.5), ("b", 0.5)], [("w1", [0.1, 0.0])]).unwrap();
    let mut with_others = trainer(&Settings::style(), &rows[..2]);
    for (text, author) in &rows[2..] {
        with_others.add_other(text, author, "").unwrap();
    }
    let models =
        settings.map(|settings| train(&settings, &rows)).chain([given, reloaded(with_others)]);
    let shard = trainer(&Settings::style(), &rows[..2]).into_counts().unwrap();
    models.map(|model| take_apart(model.as_bytes())).chain([take_apart(shard.as_bytes())]).collect()
});

/// A text that reaches much of each table.
static TEXT: LazyLock<String> =
    LazyLock::new(|| rows(0, 4, 8, 10).into_iter().map(|(text, _)| text + " ").collect());

fn odd_values() -> Vec<Value> {
    let values = json!([
        null, true, 0, 1, 2, 17, -1, 4294967295_u64, 1_u64 << 50, u64::MAX,
        0.5, -0.0, 5e-324, 1e-20, 1e20, 9e11, -9e11, 1e308, "", "l0", [], {}, [0.0],
        "auto", "classic", "counts", "bernoulli", "complement", "occurrences", "uniform",
        "length", "echo", {"pairs": 16}, {"chars": 1}, {"start": 16, "end": 16},
        {"given": {"l0": 1.0}}
    ]);
    serde_json::from_value(values).unwrap()
}

/// The JSON pointer of every value, taking only the ends of a list.
fn pointers(value: &Value, own: String) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(list) => {
            let ends = list.iter().enumerate().filter(|(at, _)| *at == 0 || at + 1 == list.len());
            ends.map(|(at, child)| (at.to_string(), child)).collect()
        }
        _ => Vec::new(),
    };
    let below = children.iter().flat_map(|(key, child)| pointers(child, format!("{own}/{key}")));
    below.chain([own.clone()]).collect()
}

/// Does all that can be done with a file, and says whether it was a model or a shard.
fn exercise(header: &[u8], body: &[u8]) -> bool {
    let file = put_together(header, body);
    let mut loaded = false;
    let allocations = allocation_counter::measure(|| {
        if let Ok(model) = Model::from_bytes(file.clone()) {
            loaded = true;
            use_model(&model);
        }
        if let Ok(counts) = Counts::from_bytes(file.clone())
            && let Ok(mut trainer) = Trainer::resume(&counts)
            && let Ok(merged) = trainer.merge(&counts).and_then(|()| trainer.finish())
        {
            loaded = true;
            assert_sound(&Model::from_bytes(merged.as_bytes().to_vec()).unwrap().predict(&TEXT));
        }
    });
    assert!(allocations.bytes_max < 16 << 20, "{allocations:?}");
    loaded
}

fn use_model(model: &Model) {
    let mut pool = model.pool();
    for text in ["", "w1 می ½", &TEXT] {
        let why = model.explain(text);
        let parts = why.words.iter().flat_map(|word| &word.contributions).chain(&why.base);
        assert!(!parts.copied().any(f64::is_nan));
        assert_sound(&why.prediction);
        pool.add(&why.prediction);
    }
    assert_sound(&pool.verdict());
    assert!(pool.verdict().typicality().is_none_or(|share| (0.0..=1.0).contains(&share)));
    assert!(!model.scan(&TEXT).stretches.is_empty());
    assert!(pool.verdict().nearest_other().is_none() || model.has_others());
    let labels = model.summary(usize::MAX).labels;
    assert!(labels.iter().flat_map(|label| &label.words).all(|word| word.score.is_finite()));
}

#[test]
fn any_one_header_value_can_be_odd() {
    for (header, body) in FILES.iter() {
        assert!(exercise(header.to_string().as_bytes(), body));
        for pointer in pointers(header, String::new()) {
            for value in odd_values() {
                let mut header = header.clone();
                *header.pointer_mut(&pointer).unwrap() = value;
                exercise(header.to_string().as_bytes(), body);
            }
        }
    }
}

fn overwrite(bytes: &mut [u8], edits: &[(Index, u8)]) {
    if !bytes.is_empty() {
        edits.iter().for_each(|(at, byte)| *at.get_mut(bytes) = *byte);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn several_header_values_can_be_odd(file: Index, edits in vec((any::<Index>(), select(odd_values())), 2..4)) {
        let (mut header, body) = file.get(&FILES).clone();
        for (at, value) in edits {
            let pointer = at.get(&pointers(&header, String::new())).clone();
            if let Some(old) = header.pointer_mut(&pointer) {
                *old = value;
            }
        }
        exercise(header.to_string().as_bytes(), &body);
    }

    #[test]
    fn header_bytes_can_be_anything(file: Index, edits in vec((any::<Index>(), prop_oneof![b'0'..=b'9', any::<u8>()]), 1..3)) {
        let (header, body) = file.get(&FILES);
        let mut header = header.to_string().into_bytes();
        overwrite(&mut header, &edits);
        exercise(&header, body);
    }

    #[test]
    fn body_bytes_can_be_anything(
        file: Index,
        edits in prop_oneof![vec(any::<(Index, u8)>(), 0..3), vec(any::<(Index, u8)>(), 300)],
        cut in proptest::option::weighted(0.2, any::<Index>()),
    ) {
        let (header, mut body) = file.get(&FILES).clone();
        overwrite(&mut body, &edits);
        body.truncate(cut.map_or(usize::MAX, |at| at.index(body.len() + 1)));
        exercise(header.to_string().as_bytes(), &body);
    }
}
