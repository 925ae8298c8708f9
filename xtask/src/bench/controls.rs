//! Corpora that are spoiled as people spoil them, beside the same corpora unspoiled.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rand_mt::Mt;
use serde::{Deserialize, Serialize};

use super::lab::{Lab, THREADS, output, read_json};
use crate::bayt::Evaluation;
use crate::table::{BLANK, Table, percent};

const CORPORA: [&str; 3] = ["rt", "trec", "waimai"];
const TRAINING_ROWS: usize = 2000;
const TEST_ROWS: usize = 1000;
const MAIL_HEADER: &str = "From: desk@example.org\nSubject: (no subject)\nMIME-Version: 1.0\n\
    Content-Type: text/plain; charset=utf-8\n\n";
const BASE64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

#[derive(Clone, Deserialize, Serialize)]
struct Row {
    text: String,
    label: String,
}

/// A model's accuracy, its calibration error, and the accuracy that it promised.
type Figures = [String; 3];

pub fn controls(lab: &Lab) -> Result<()> {
    let essay = lab.read::<Row>("federalist", "train")?.swap_remove(0).text;
    for corpus in CORPORA {
        let mut table = table("Unspoiled");
        spoil(lab, corpus, &essay, &mut table)?;
        print!("\n### Controls on {corpus}\n\n{table}");
    }
    let (mut table, mut dice) = (table("`classic`"), Dice::new());
    for (name, (train, test)) in [
        ("A motif in strings of DNA", (motifs(&mut dice, 2000), motifs(&mut dice, TEST_ROWS))),
        ("6,000 labels of 5 rows", catalogue(&mut dice, 6000, 5)),
    ] {
        let classic = measure(lab, &train, &test, "--preset classic")?;
        table.row(name, [measure(lab, &train, &test, "")?, classic].concat());
    }
    print!("\n### Controls on made-up texts\n\n{table}");
    Ok(())
}

fn table(beside: &str) -> Table {
    let accuracy = format!("{beside}: accuracy");
    let own = ["", "Accuracy", "Calibration error", "Promised"];
    Table::new(own.into_iter().chain([accuracy.as_str(), own[2], own[3]]))
}

fn spoil(lab: &Lab, corpus: &str, essay: &str, table: &mut Table) -> Result<()> {
    let mut dice = Dice::new();
    let train = dice.sample(lab.read::<Row>(corpus, "train")?, TRAINING_ROWS);
    let test = dice.sample(lab.read::<Row>(corpus, "test")?, TEST_ROWS);
    let mut control = |name: &str, train: &[Row], test: &[Row], unspoiled: &Figures| {
        eprintln!("{corpus}: {name}");
        table.row(name, [measure(lab, train, test, "")?, unspoiled.clone()].concat());
        anyhow::Ok(())
    };

    let (clean, blob) = (measure(lab, &train, &test, "")?, dice.string(BASE64, 2_000_000));
    for (name, added) in [
        ("One stray row", vec![row("test", "stray")]),
        ("One stray essay", vec![row(essay, "stray")]),
        ("A label of one canned text", vec![row("[deleted]", "removed"); 50]),
        ("2 MB of base64 in one row", vec![row(&blob, &train[0].label)]),
        ("Every row five times", [&train[..]; 4].concat()),
        ("Four variants of every row", dice.variants(&train, 4)),
    ] {
        control(name, &[&train[..], &added].concat(), &test, &clean)?;
    }
    let mailed = |rows: &[Row]| {
        Vec::from_iter(rows.iter().map(|it| row(&format!("{MAIL_HEADER}{}", it.text), &it.label)))
    };
    control("One header on every text", &mailed(&train), &mailed(&test), &clean)?;

    let mut by_label = BTreeMap::<_, Vec<_>>::new();
    train.iter().for_each(|row| by_label.entry(&row.label).or_default().push(row.clone()));
    for each in [2, 10] {
        let few = Vec::from_iter(by_label.values().flat_map(|own| own.iter().take(each)).cloned());
        control(&format!("{each} rows a label"), &few, &test, &clean)?;
    }

    // The largest label is cut to a tenth, and then made up again without any new text.
    let largest = by_label.values().max_by_key(|own| own.len()).context("the corpus is empty")?;
    let tenth = &largest[..largest.len().div_ceil(10)];
    let rest = train.iter().filter(|row| row.label != tenth[0].label);
    let uneven = Vec::from_iter(rest.chain(tenth).cloned());
    let left_small = measure(lab, &uneven, &test, "")?;
    for (kind, added) in [("copies", [tenth; 9].concat()), ("variants", dice.variants(tenth, 9))] {
        let name = format!("A small label filled with {kind}");
        control(&name, &[&uneven[..], &added].concat(), &test, &left_small)?;
    }

    let (mut log, asked) = (dice.traffic(&train, 10_000), dice.traffic(&train, TEST_ROWS));
    let faultless = measure(lab, &log, &asked, "")?;
    for row in log.iter_mut().step_by(20) {
        row.label.clone_from(&train[dice.below(train.len())].label);
    }
    control("Recurring texts, 5% labelled at random", &log, &asked, &faultless)
}

fn measure(lab: &Lab, train: &[Row], test: &[Row], options: &str) -> Result<Figures> {
    #[derive(Deserialize)]
    struct Inspection {
        expected_accuracy: Option<f64>,
    }
    lab.write("controls", "train", train)?;
    lab.write("controls", "test", test)?;
    let run = |words: &str| lab.bayt(words, THREADS);
    output(run(&format!("train controls/train.csv -o controls/model.bayt {options}")))?;
    let found: Evaluation =
        read_json(run("evaluate controls/model.bayt controls/test.csv --json"))?;
    let model: Inspection = read_json(run("inspect controls/model.bayt --json --top 0"))?;
    let shares = [Some(found.accuracy), found.calibration_error, model.expected_accuracy];
    Ok(shares.map(|share| share.map_or(BLANK.into(), percent)))
}

/// Strings without words, half of which hold a motif. A model need not find it, but must not be
/// sure if it has not.
fn motifs(dice: &mut Dice, n_rows: usize) -> Vec<Row> {
    let sequence = |number: usize| {
        let length = 200 + dice.below(200);
        let mut text = dice.string("ACGT", length);
        let (motif, label) = [("", "plain"), ("GGTATAAC", "motif")][number % 2];
        text.insert_str(length / 2, motif);
        row(&text, label)
    };
    (0..n_rows).map(sequence).collect()
}

/// Training and test rows of very many labels. Each text has four of its label's twelve words,
/// and six common ones.
fn catalogue(dice: &mut Dice, n_labels: usize, each: usize) -> (Vec<Row>, Vec<Row>) {
    let words = Vec::from_iter((0..5 * n_labels).map(|_| dice.string(&BASE64[26..52], 7)));
    let topics = Vec::from_iter((0..12 * n_labels).map(|_| &*words[dice.below(words.len())]));
    let mut item = |label: usize| {
        let mut text = dice.sample(topics[12 * label..][..12].to_vec(), 4);
        text.extend((0..6).map(|_| &*words[dice.below(words.len() / 10)]));
        row(&text.join(" "), &format!("item{label}"))
    };
    let train = (0..n_labels * each).map(|number| item(number / each)).collect();
    (train, (0..n_labels).step_by(n_labels / TEST_ROWS).map(item).collect())
}

fn row(text: &str, label: &str) -> Row {
    Row { text: text.to_owned(), label: label.to_owned() }
}

/// Seeded draws.
struct Dice(Mt);

impl Dice {
    fn new() -> Self {
        Self(Mt::new(1))
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.0.next_u64() % limit as u64) as usize
    }

    fn sample<T>(&mut self, mut items: Vec<T>, most: usize) -> Vec<T> {
        (0..most.min(items.len())).map(|_| items.swap_remove(self.below(items.len()))).collect()
    }

    /// A string of these ASCII letters.
    fn string(&mut self, letters: &str, length: usize) -> String {
        (0..length).map(|_| char::from(letters.as_bytes()[self.below(letters.len())])).collect()
    }

    /// Rows drawn from the first thousand by Zipf's law, as messages recur in a log.
    fn traffic(&mut self, rows: &[Row], n_rows: usize) -> Vec<Row> {
        let ranks = rows.len().min(1000) as f64;
        let mut rank = || ranks.powf(f64::from(self.0.next_u32()) / f64::from(u32::MAX));
        (0..n_rows).map(|_| rows[rank() as usize - 1].clone()).collect()
    }

    /// Copies of each row with two words swapped or a tenth left out, as data augmentation makes.
    fn variants(&mut self, rows: &[Row], each: usize) -> Vec<Row> {
        let vary = |Row { text, label }: &Row| {
            let gap = if text.contains(' ') { " " } else { "" };
            let mut words = Vec::from_iter(text.split(gap).filter(|word| !word.is_empty()));
            match words.len() {
                0 | 1 => {}
                n if self.below(2) == 0 => words.swap(self.below(n), self.below(n)),
                _ => words.retain(|_| self.below(10) > 0),
            }
            row(&words.join(gap), label)
        };
        rows.iter().cycle().take(rows.len() * each).map(vary).collect()
    }
}
