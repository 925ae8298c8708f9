//! `--others` and the label `(none)`, on made-up authors who share one vocabulary.

use std::{collections::BTreeMap, ops::Range};

use serde_json::{Value, json};

use crate::{Folder, assert_has};

/// Words of an author. Of the 200 that all use, a third are the commonest five, and a third are
/// that author's twelve favourites.
fn text(author: u64, work: u64, n_words: usize) -> String {
    let scramble = |n: u64| (n ^ n >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(31);
    let word = |place: usize| {
        let drawn = scramble(scramble(scramble(author + 1) + work) + place as u64);
        let favourite = scramble(scramble(1000 * author + drawn / 3 % 12 + 1));
        let word = [favourite % 200, drawn / 3 % 5, drawn / 3 % 200][(drawn % 3) as usize] as u8;
        let letters = |n: u8| [b"bdfgklmnpr"[usize::from(n % 10)], b"aeiou"[usize::from(n % 5)]];
        String::from_iter(
            [word % 10, word / 10 % 10, word / 100]
                .map(letters)
                .concat()
                .into_iter()
                .map(char::from),
        )
    };
    Vec::from_iter((0..n_words).map(word)).join(" ")
}

/// Some works of each author, as two rows each.
fn corpus(authors: Range<u64>, works: Range<u64>) -> String {
    let mut file = "text,label,work\n".to_owned();
    for author in authors {
        for half in 2 * works.start..2 * works.end {
            file += &format!("{},a{author},a{author}w{}\n", text(author, half, 60), half / 2);
        }
    }
    file
}

const TRAIN: &str = "train known.csv --group work -o a.bayt --others";

/// Two candidates, twenty others, and `asked.csv` with new works by the two and by six strangers.
fn authors() -> Folder {
    let folder = Folder::new();
    folder.put("known.csv", corpus(0..2, 0..12)).put("others.csv", corpus(10..30, 0..4));
    let strangers = corpus(40..46, 0..4).replacen("text,label,work\n", "", 1);
    folder.put("asked.csv", corpus(0..2, 20..32) + &strangers);
    folder
}

fn label<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["labels"].as_array().unwrap().iter().find(|own| own["label"] == name).unwrap()
}

#[test]
fn strangers_count_as_none() {
    let folder = authors();
    let (_, log) = folder.exits(0, &format!("{TRAIN} others.csv"));
    assert_has(&log, "Learned 3 labels from 48 rows and 160 rows of others.");
    let outlook = log.lines().last().unwrap();
    assert_has(outlook, "(none) was learned from 20 other authors. At even odds, ");
    assert_has(&folder.ok("inspect a.bayt"), outlook);
    assert_eq!(folder.json("inspect a.bayt")["others"]["n_authors"], 20);
    assert!(folder.json("inspect m.bayt")["others"].is_null());

    for (by, strangers) in [("", 48), ("--by work", 24)] {
        let report = folder.json(&format!("evaluate a.bayt asked.csv {by}"));
        assert_eq!(label(&report, "(none)")["support"], strangers);
        assert_eq!(report["other_labels"], json!(["a40", "a41", "a42", "a43", "a44", "a45"]));
        assert_eq!((&report["untaught_labels"], &report["strangers"]), (&json!([]), &json!(null)));
        assert!(report["accuracy"].as_f64().unwrap() > 0.85, "{report}");
    }
    assert_has(&folder.ok("evaluate a.bayt asked.csv"), "count as (none): a40, a41");
    let (table, log) = folder.exits(0, "predict a.bayt asked.csv --proba --typicality");
    assert!(table.starts_with("id,label,probability,p:(none),p:a0,p:a1,typicality\n"));
    assert!(table.lines().all(|row| row.split(',').count() == 7) && log.is_empty(), "{log}");

    let lines = |author| String::from_iter((100..110).map(|work| text(author, work, 60) + "\n"));
    let stretches = folder.put("both.txt", lines(0) + &lines(40)).ok("scan a.bayt both.txt");
    assert!(
        stretches.lines().skip(1).map(|row| row.split(',').nth(4).unwrap()).eq(["a0", "(none)"])
    );
}

#[test]
fn one_suspect_needs_others_and_enough_of_them() {
    let folder = authors();
    folder.put("known.csv", corpus(0..1, 0..12)).put("two.csv", corpus(10..12, 0..4));
    folder.fails("train known.csv -o a.bayt", "with --others");
    folder.fails("cv known.csv", "with --others");
    folder.fails(&format!("{TRAIN} two.csv"), "--others: ");
    folder.fails("cv known.csv --others two.csv", "--others: ");
    folder.put("blank.csv", "text,label\n,x\n");
    folder.fails(&format!("{TRAIN} blank.csv"), "blank.csv has no rows with text");
    folder.fails(&format!("{TRAIN} others.csv --preset classic"), "error: --others ");
    folder.fails("train known.csv --others others.csv -o others.csv --force", "would overwrite");
    assert_eq!(folder.text("others.csv"), corpus(10..30, 0..4));

    for (priors, none) in [("", 0.5), ("--priors '(none)=0.2'", 0.2)] {
        folder.ok(&format!("{TRAIN} others.csv {priors}"));
        let prior = label(&folder.json("explain a.bayt ''"), "(none)")["prior"].as_f64().unwrap();
        assert!((prior - none).abs() < 1e-6, "{prior}");
    }
}

#[test]
fn a_whole_corpus_may_be_given_as_the_others() {
    let folder = authors();
    folder.put("copy.csv", corpus(0..1, 0..1).replace(",a0,", ",anon,"));
    let (_, log) =
        folder.exits(0, &format!("{TRAIN} others.csv --others known.csv --others copy.csv"));
    assert_has(&log, "Left out of the others: 48 rows by the candidates themselves.");
    assert_has(&log, "that the known texts also have.");
    assert_has(&log, "from 20 other authors");
    for spelling in [",A0,", ",à0,"] {
        folder.put("typo.csv", corpus(0..1, 50..51).replace(",a0,", spelling));
        folder.logs(&format!("{TRAIN} others.csv typo.csv"), "2 rows by the candidates themselves");
    }
}

#[test]
fn others_need_neither_labels_nor_groups() {
    let folder = authors();
    let texts = Vec::from_iter((10..30).map(|author| text(author, 0, 400)));
    for (number, text) in texts.iter().enumerate() {
        folder.put(&format!("loose/text{number}.txt"), text);
        folder.put(
            &format!("named/Poet{}_Work{number}.txt", char::from(b'a' + number as u8 / 2)),
            text,
        );
    }
    folder.put("bare.csv", format!("text\n{}\n", texts.join("\n")));
    folder.put("table.csv", "file,label\nelsewhere.txt,x\n");
    for (others, n_authors) in [("loose", 20), ("loose --metadata table.csv", 20), ("named", 10)] {
        folder.ok(&format!("{TRAIN} {others}"));
        assert_eq!(folder.json("inspect a.bayt")["others"]["n_authors"], n_authors, "{others}");
    }
    // Rows are dealt among unnamed authors at random, so two may share one.
    folder.ok(&format!("{TRAIN} bare.csv"));
    let n_authors = folder.json("inspect a.bayt")["others"]["n_authors"].as_u64().unwrap();
    assert!((16..=20).contains(&n_authors), "{n_authors}");
}

#[test]
fn shards_with_others_merge_into_one_run() {
    let folder = authors();
    folder.ok(&format!("{TRAIN} others.csv"));
    folder.ok("train known.csv --group work --shard -o 0.shard");
    folder.ok("train --others - --group work --shard -o 1.shard < others.csv");
    folder.logs("merge 1.shard 0.shard -o b.bayt", "from 20 other authors");
    folder.assert_same("a.bayt", "b.bayt");
}

#[test]
fn cv_holds_out_whole_other_authors() {
    let folder = authors();
    // A known text with one more word is no stranger's.
    folder.put("copy.csv", format!("text,label,work\n{},anon,w\n", text(0, 0, 61)));
    let cv = "cv known.csv --others others.csv --others known.csv --others copy.csv --folds 3 -o out.csv";
    for (by, known, others) in [("--group work", 48, 160), ("--by work", 24, 80)] {
        let report = &folder.json(&format!("{cv} {by}"))["pooled"];
        assert_eq!(
            (&report["rows"], &label(report, "(none)")["support"]),
            (&json!(known + others), &json!(others))
        );
        assert!(report["balanced_accuracy"].as_f64().unwrap() > 0.85, "{report}");
    }
    let (table, mut folds) = (folder.text("out.csv"), BTreeMap::new());
    for row in table.lines().filter_map(|row| row.strip_prefix("others.csv:")) {
        let (author, (_, end)) = (&row[..3], row.rsplit_once(",(none),").unwrap());
        assert_eq!(*folds.entry(author).or_insert(end), end, "{author}");
    }
    assert_eq!(folds.len(), 20);
}

#[test]
fn explain_gives_the_likelihood_ratio_and_still_adds_up() {
    let folder = authors();
    folder.ok(&format!("{TRAIN} others.csv"));
    for (author, verdict) in [(0, "a0"), (13, "(none)")] {
        let explain = format!("explain a.bayt '{}'", text(author, 99, 120));
        let report = folder.json(&explain);
        assert_eq!(report["verdict"], verdict);
        assert_eq!(report["log_likelihood_ratio"].as_f64().unwrap() > 0.0, author == 0);
        assert!(author == 0 || report["nearest_other"] == "a13", "{}", report["nearest_other"]);
        for (place, label) in report["labels"].as_array().unwrap().iter().enumerate() {
            let pieces = report["pieces"].as_array().unwrap().iter();
            let words: f64 = pieces.filter_map(|it| it["contributions"][place].as_f64()).sum();
            let [base, score] = ["base", "score"].map(|key| label[key].as_f64().unwrap());
            assert!((base + words - score).abs() < 1e-3, "{label}");
        }
        let shown = folder.ok(&format!("{explain} --html a.html"));
        for shown in [shown, folder.text("a.html")] {
            assert_has(&shown, "Likelihood ratio ");
            assert_has(&shown, "The nearest of the other authors is a");
            assert!(!shown.contains("if it is one of"));
        }
    }
    let against = format!("explain a.bayt '{}' --against '(none)'", text(1, 99, 120));
    assert_has(&folder.ok(&against), "Evidence for a1 against (none)");
}

#[test]
fn a_model_of_a_few_long_works_owns_up_to_its_limits() {
    let folder = authors();
    let work = |n: u64| format!("{},a{}\n", text(n / 2, n, 3000), n / 2);
    folder.put("long.csv", format!("text,label\n{}", String::from_iter((0..4).map(work))));
    folder.logs("train long.csv -o a.bayt", "add texts by other authors with --others.");
    assert!(!folder.exits(0, "train known.csv -o b.bayt").1.contains("--others"));

    folder.put("new.txt", text(0, 99, 3000));
    assert_has(&folder.ok("explain a.bayt - < new.txt"), "at the model's ceiling");
    assert_has(&folder.ok("scan a.bayt new.txt --html -"), "ceiling");
    assert_eq!(folder.json("explain a.bayt - < new.txt")["at_ceiling"], true);
    assert_eq!(folder.json("explain a.bayt ''")["at_ceiling"], false);
}

#[test]
fn every_path_after_the_option_is_by_others() {
    let folder = authors();
    for author in 10..30 {
        let name = format!("{}/Poet{}_Work.txt", author % 2, char::from(b'a' + author as u8 - 10));
        folder.put(&name, format!("{}\n{}\n", text(author, 0, 200), text(author, 1, 200)));
    }
    for others in ["0 1", "0/*.txt 1/*.txt"] {
        folder.logs(&format!("{TRAIN} {others}"), "3 labels from 48 rows and 20 rows of others");
        assert_eq!(folder.json("inspect a.bayt")["others"]["n_authors"], 20, "{others}");
    }
}

#[test]
fn explain_blames_the_priors_only_for_a_verdict_that_it_shows() {
    let folder = authors();
    folder.ok(&format!("{TRAIN} others.csv --priors '(none)=0.000001'"));
    let mut headlines = [0; 2];
    for (author, n_words) in (40..48).flat_map(|author| [(author, 12), (author, 120)]) {
        let shown = folder.ok(&format!("explain a.bayt '{}'", text(author, 99, n_words)));
        if shown.contains("as likely from someone who is no candidate as from a")
            && !shown.starts_with("Verdict: (none)")
        {
            let has_verdict = shown.starts_with("Verdict");
            assert_eq!(shown.contains("goes the other way"), has_verdict, "{shown}");
            headlines[usize::from(has_verdict)] += 1;
        }
    }
    assert!(!headlines.contains(&0), "{headlines:?}");
}
