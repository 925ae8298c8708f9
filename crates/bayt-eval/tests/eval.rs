//! Each parallel path against its slow, obvious twin.

use bayt_core::{Model, Settings};
use bayt_eval::{CrossValidator, Error, Example, Judge, Scorer};
use bayt_metrics::{Evaluator, Outcome};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Row = (String, String, String);

/// Poems of four lines by three lopsided labels, whose words overlap.
fn poems(rows: usize) -> Vec<Row> {
    let row = |n: usize| {
        let (poem, label) = (n / 4, [0, 0, 0, 1, 1, 2][n / 4 % 6]);
        let text = format!("w{} v{} row{n}", n * 7 % 11, label + n * n % 5 % 3);
        (text, format!("poet{label}"), format!("poem{poem}"))
    };
    (0..rows).map(row).collect()
}

fn classic(rows: &[Row]) -> Model {
    bayt_eval::train(Settings::classic(), rows).unwrap()
}

fn examples(rows: &[Row]) -> Vec<Example<'_>> {
    rows.iter().map(Example::from).collect()
}

#[test]
fn batches_agree_with_one_text_at_a_time() {
    let (model, rows) = (classic(&poems(60)), poems(5000));
    let scorer = Scorer::new(&model);
    for texts in [0, 1, 7, 5000].map(|n| examples(&rows[..n])) {
        let each = Vec::from_iter(texts.iter().map(|example| model.predict(example.text)));
        assert!(scorer.labels(&texts).into_iter().eq(each.iter().map(|p| p.label())));
        let probabilities = Vec::from_iter(each.iter().flat_map(|p| p.probabilities()));
        assert_eq!(scorer.probabilities(&texts), probabilities);
        let logs = scorer.log_probabilities(&texts);
        assert_eq!(logs.len(), probabilities.len());
        assert!(logs.iter().zip(&probabilities).all(|(log, p)| (log.exp() - p).abs() < 1e-12));
    }
}

#[test]
fn log_probabilities_outlast_underflow_and_impossible_labels() {
    let rows = [("wine", "hafez"), ("king", "saadi")];
    let counted = Settings::classic().counting(bayt_core::Counting::Occurrences);
    let model = bayt_eval::train(counted, rows).unwrap();
    let logs = Scorer::new(&model).log_probabilities(&["wine ".repeat(1000)]);
    assert!(logs[0] == 0.0 && (logs[1] + 1000.0 * 3f64.ln()).abs() < 1e-2, "{logs:?}");

    let model = bayt_eval::train(Settings::classic().alpha(0.0), rows).unwrap();
    let logs = Scorer::new(&model).log_probabilities(&["wine", "wine king"]);
    assert_eq!(logs, [0.0, f64::NEG_INFINITY, 0.5f64.ln(), 0.5f64.ln()]);
}

#[test]
fn groups_pool_rows_that_lie_apart() {
    let (model, rows) = (classic(&poems(60)), poems(3000));
    // The last group has most of the rows.
    let group = |row: usize| if row > 6 && !row.is_multiple_of(9) { 10 } else { row * row % 13 };
    let groups = Vec::from_iter((0..rows.len()).map(|row| group(row).to_string()));
    let verdicts = Scorer::new(&model).by_group(&examples(&rows), &groups).unwrap();
    assert!(verdicts.iter().map(|group| group.first_row).eq(0..7));
    for group in verdicts {
        let mut pool = model.pool();
        let members = rows.iter().zip(&groups).filter(|(_, name)| **name == group.name);
        members.for_each(|(row, _)| pool.add(&model.predict(&row.0)));
        assert_eq!(group.prediction.scores(), pool.verdict().scores());
    }
}

#[test]
fn a_judge_counts_across_batches() {
    let model = bayt_eval::train(Settings::classic(), [("wine", "hafez"), ("king", "saadi")]);
    let model = model.unwrap();
    let mut judge = Judge::new(&model);
    judge.add([("wine", "hafez"), ("king", "rumi")]).unwrap();
    let diagnostics = judge.add([("king", "saadi"), ("", "saadi"), ("zzz", "hafez")]).unwrap();
    assert_eq!((diagnostics.prior_only, diagnostics.first_prior_only), (2, Some(1)));
    let judgement = judge.finish().unwrap();
    assert_eq!((judgement.evaluation.correct, judgement.prior_only), (3, 2));
    assert_eq!(judgement.untaught_labels, ["rumi"]);
    assert!(judgement.mistakes.iter().map(|mistake| &mistake.actual).eq(["rumi"]));
}

#[test]
fn errors_name_the_row() {
    let model = classic(&poems(60));
    let by_group = |rows: [(&str, &str, &str); 2]| bayt_eval::evaluate_groups(&model, rows);
    let first = ("w1", "poet0", "a");
    assert_eq!(by_group([first, first]).unwrap().rows, 1);
    assert!(matches!(by_group([first, ("w1", "", "a")]), Err(Error::Row { row: 1, .. })));
    assert!(matches!(by_group([first, ("w1", "poet0", "")]), Err(Error::NoGroup { row: 1 })));
    let mixed = by_group([first, ("w1", "poet1", "a")]);
    assert!(matches!(mixed, Err(Error::MixedGroup { first_row: 0, row: 1 })));
    let short = Example::zip(&["a", "b"], &["x"], None).unwrap_err();
    assert_eq!(short.to_string(), "there are 2 texts but 1 labels");
}

#[test]
fn cross_validation_is_retraining_without_each_fold() {
    let mut rows = poems(90);
    // The model that is tested on this row has never met its label.
    rows.push(("w1 v2".into(), "once".into(), "alone".into()));
    let validation = CrossValidator::new(Settings::classic()).folds(4).run(&rows).unwrap();
    let dealt = bayt_eval::folds(&examples(&rows), 4, CrossValidator::SEED).unwrap();
    let models = [0, 1, 2, 3].map(|fold| {
        let others = rows.iter().zip(&dealt).filter(|(_, own)| **own != fold);
        bayt_eval::train(Settings::classic(), others.map(|(row, _)| row)).unwrap()
    });

    let (mut evaluator, mut loss) = (Evaluator::without_probabilities(), 0.0);
    assert_eq!(validation.verdicts.len(), rows.len());
    for ((text, actual, _), verdict) in rows.iter().zip(&validation.verdicts) {
        let expected = models[dealt[verdict.row]].predict(text);
        assert_eq!((verdict.label, verdict.fold), (expected.label(), dealt[verdict.row]));
        assert!((verdict.probability - expected.probability()).abs() < 1e-12);
        evaluator.add(Outcome { actual, predicted: expected.label() }, &[]).unwrap();
        let truth = expected.top(9).into_iter().find(|(label, _)| label == actual);
        loss -= truth.map_or(f64::EPSILON, |(_, p)| p).ln() / rows.len() as f64;
    }
    assert_eq!(validation.pooled.confusion, evaluator.finish().unwrap().confusion);
    assert!((validation.pooled.log_loss.unwrap() - loss).abs() < 1e-9);

    let by_poem = CrossValidator::new(Settings::classic()).by_group(true).run(&rows).unwrap();
    assert_eq!((by_poem.pooled.rows, by_poem.verdicts[1].row), (24, 4));
}

#[test]
fn folds_share_each_label_evenly() {
    let rows = poems(600);
    let dealt = bayt_eval::folds(&examples(&rows), 5, 7).unwrap();
    for fold in 0..5 {
        let held = Vec::from_iter(rows.iter().zip(&dealt).filter(|(_, own)| **own == fold));
        assert_eq!(
            (held.len(), held.iter().filter(|(row, _)| row.1 == "poet2").count()),
            (120, 20)
        );
    }
    for k in [1, 151] {
        let refused = bayt_eval::folds(&examples(&rows), k, 7);
        assert!(matches!(refused, Err(Error::Folds { units: 150, .. })));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_group_or_repeated_text_is_parted(
        rows in vec(("[a-j][a-i]", "[xyz]", "[0-5][0-9]"), 20..50),
        seed: u32,
    ) {
        let dealt = bayt_eval::folds(&examples(&rows), 3, seed).unwrap();
        let [train, test] = bayt_eval::split(&examples(&rows), 0.7, seed, true).unwrap();
        prop_assert!((0..3).all(|fold| dealt.contains(&fold)));
        prop_assert_eq!(train.len() + test.len(), rows.len());
        for (a, b) in (0..rows.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (same_text, same_group) = (rows[a].0 == rows[b].0, rows[a].2 == rows[b].2);
            prop_assert!(dealt[a] == dealt[b] || !(same_text || same_group));
            prop_assert!(train.contains(&a) == train.contains(&b) || !same_group);
        }
    }
}
