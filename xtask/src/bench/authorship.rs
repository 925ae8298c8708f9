//! Turning strangers away, and finding where the author changes.

use anyhow::Result;
use serde::Deserialize;

use super::cost::{seconds, times};
use super::lab::{AUTO, Lab, THREADS};
use crate::bayt::rows;
use crate::table::{Table, percent};

/// The typicality below which a text is turned away.
const THRESHOLD: f64 = 0.05;

pub fn strangers(lab: &mut Lab) -> Result<()> {
    // A name, the set that is learned, the strangers' set and file, and how rows are pooled.
    let cases = [
        ("verse-poems: English (rt)", "verse-poems", "rt", "test", ""),
        ("verse-poems: modern prose (sentipers)", "verse-poems", "sentipers", "test", ""),
        ("verse-poems: other poets, by half-line", "verse-poems", "verse-poems", "strangers", ""),
        (
            "verse-poems: other poets, by poem",
            "verse-poems",
            "verse-poems",
            "strangers",
            "--by poem",
        ),
        (
            "novels: other authors, 2,000 words",
            "novels-strangers",
            "novels-strangers",
            "strangers",
            "",
        ),
        ("clinc150: requests of no intent", "clinc150", "clinc150", "strangers", ""),
    ];
    let mut table = Table::new(["", "Strangers", "True test texts"]);
    for (name, set, other, file, by) in cases {
        lab.prepare(other)?;
        let [strangers, own] = [format!("{other}/{file}"), format!("{set}/test")].map(|file| {
            let words = format!("{file}.csv --min-typicality {THRESHOLD} {by}");
            let verdicts: Vec<Verdict> = rows(&lab.ask(AUTO, set, "predict", &words)?)?;
            let refused = verdicts.iter().filter(|verdict| verdict.label.is_empty()).count();
            anyhow::Ok(percent(refused as f64 / verdicts.len() as f64))
        });
        table.row(name, [strangers?, own?]);
    }
    print!("\n### Turned away, below a typicality of {THRESHOLD}\n\n{table}");
    Ok(())
}

pub fn scan(lab: &mut Lab) -> Result<()> {
    const SET: &str = "novels";
    let found: Vec<Stretch> = rows(&lab.ask(AUTO, SET, "scan", "novels/spliced.csv")?)?;
    let truth: Vec<Stretch> = lab.read(SET, "spliced-truth")?;
    let scan = lab.time(AUTO, SET, "scan", "spliced", THREADS)?.seconds;
    let predict = lab.predict(AUTO, SET, "spliced", THREADS)?.seconds;

    let mut table =
        Table::new(["", "Words given to their author", "Stretches", "Time", "Against `predict`"]);
    let stretches = format!("{} for {}", found.len(), truth.len());
    let share = percent(share_right(&found, &truth));
    table.row(AUTO.title, [share, stretches, seconds(scan), times(scan, predict)]);
    print!("\n### Scanning spliced novels\n\n{table}");
    Ok(())
}

#[derive(Deserialize)]
struct Verdict {
    label: String,
}

/// Words `start..end` of the text `id`.
#[derive(Deserialize)]
struct Stretch {
    id: String,
    start: u64,
    end: u64,
    label: String,
}

/// The share of the words in `truth` that `found` gives the same label.
fn share_right(found: &[Stretch], truth: &[Stretch]) -> f64 {
    let shared = |real: &Stretch| {
        let alike = found.iter().filter(|ours| ours.id == real.id && ours.label == real.label);
        alike
            .map(|ours| ours.end.min(real.end).saturating_sub(ours.start.max(real.start)))
            .sum::<u64>()
    };
    let words: u64 = truth.iter().map(|real| real.end - real.start).sum();
    truth.iter().map(shared).sum::<u64>() as f64 / words as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_of_the_same_text_and_label_count() {
        let read = |body: &str| rows(format!("id,start,end,label\n{body}").as_bytes()).unwrap();
        let truth = read("1,0,60,a\n1,60,80,b\n2,0,20,b");
        let found = read("1,0,50,a\n1,50,80,b\n2,0,20,a");
        assert_eq!(share_right(&found, &truth), 0.7);
        assert_eq!(share_right(&truth, &truth), 1.0);
    }
}
