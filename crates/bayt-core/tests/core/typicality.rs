//! Telling a label's own texts from those of strangers.

use bayt_core::{Error, Model, Settings};

use crate::support::*;

/// The share of texts under 0.05, each pooled from `n_rows` rows if that is more than one.
fn turned_away(model: &Model, rows: &[Row], n_rows: usize) -> f64 {
    let typicality = |rows: &[Row]| {
        let mut pool = model.pool();
        rows.iter().for_each(|(text, _)| pool.add(&model.predict(text)));
        let verdict = if n_rows > 1 { pool.verdict() } else { model.predict(&rows[0].0) };
        verdict.typicality().unwrap()
    };
    let strange = rows.chunks(n_rows).filter(|rows| typicality(rows) < 0.05);
    (strange.count() * n_rows) as f64 / rows.len() as f64
}

#[test]
fn about_one_true_line_or_poem_in_twenty_is_turned_away() {
    let model = Works::new(0..3, 0..80, 12, 8).train(&Settings::auto());
    let test = Works::new(0..3, 800..1000, 12, 8).rows;
    let shares = [1, 12].map(|n_rows| turned_away(&model, &test, n_rows));
    assert!(shares.iter().all(|share| (0.015..=0.09).contains(share)), "{shares:?}");

    let mut foreign = test;
    foreign
        .iter_mut()
        .for_each(|(text, _)| *text = text.replace('a', "α").replace('o', "ω").replace('i', "ι"));
    assert!(turned_away(&model, &foreign, 1) >= 0.9 && turned_away(&model, &foreign, 12) == 1.0);
}

#[test]
fn other_authors_are_turned_away_and_new_works_are_not() {
    let model = Works::new(0..8, 0..3, 1, 6000).train(&Settings::auto());
    let own = [100, 2000]
        .map(|n_words| turned_away(&model, &Works::new(0..8, 900..915, 1, n_words).rows, 1));
    let others = turned_away(&model, &Works::new(8..48, 0..1, 1, 2000).rows, 1);
    assert!(own.iter().all(|&share| share <= 0.12) && others >= 0.7, "{own:?} and {others}");
}

#[test]
fn a_text_is_strange_if_it_has_a_usual_lead_and_only_weak_words() {
    // Each word is known and favours one label a little or a lot. True texts have strong words of
    // both labels, and so no greater lead than a text of weak words that all agree.
    let mut below = dice(3);
    let mut row = |label: usize, is_true: bool| {
        let words = [(); 1800].map(|()| match (is_true && below(2) == 0, below(100)) {
            (true, draw) => format!("s{}x{}", label ^ usize::from(draw < 25), below(100)),
            (false, draw) => {
                format!("w{}x{}", label ^ usize::from(is_true && draw < 38), below(100))
            }
        });
        (words.join(" "), format!("l{label}"))
    };
    let mut some = |n, is_true| Vec::from_iter((0..n).map(|at| row(at % 2, is_true)));
    let model = train(&Settings::style(), &some(200, true));
    let shares = [true, false].map(|is_true| turned_away(&model, &some(200, is_true), 1));
    assert!(shares[0] <= 0.1 && shares[1] >= 0.9, "{shares:?}");
}

#[test]
fn few_works_do_not_make_strangers_of_their_authors_others() {
    for n_works in [1, 2] {
        let shares = [0, 3, 6, 9, 12, 15].map(|first| {
            let known = Works::new(first..first + 1, 0..n_works, 1, 30_000);
            let known = known.and(Works::new(first + 1..first + 3, 0..2, 1, 30_000));
            let new = Works::new(first..first + 3, 900..904, 1, 20_000);
            turned_away(&known.train(&Settings::auto()), &new.rows, 1)
        });
        assert!(shares.iter().sum::<f64>() / 6.0 <= 0.1, "{n_works}: {shares:?}");
    }
}

#[test]
fn only_self_tuned_models_measure_it() {
    let [auto, classic, style] = presets().map(|settings| train(&settings, &rows(0, 60, 2, 50)));
    for model in [auto, style] {
        assert!(model.measures_typicality() && model.typicality("ξένος").unwrap() == 0.0);
        assert_eq!(model.explain("w1 w2").prediction.typicality(), model.typicality("w1 w2").ok());
    }
    assert!(!classic.measures_typicality() && classic.predict("w1").typicality().is_none());
    assert!(matches!(classic.typicality("w1"), Err(Error::NoTypicality)));
}
