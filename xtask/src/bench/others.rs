//! Models that have read other authors, beside Cosine Delta and the impostors method.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::lab::{Lab, THREADS, output};
use super::verification::{Answer, NONE, cllr, equal_error_rate, macro_f1, mean, turned_away};
use crate::bayt::rows;
use crate::corpus::corpora;
use crate::model::SHIPPED;
use crate::table::{BLANK, Table, decimal, percent};

const METHODS: [&str; 3] = ["bayt", "Cosine Delta", "Impostors"];
/// A stranger's text that scores above this has passed for a candidate's.
const SURE: f64 = 0.95;

/// A row of any of the corpora. A column that it lacks is empty.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
struct Row {
    text: String,
    label: String,
    poem: String,
    problem: String,
    language: String,
}

/// Texts to learn from, and to ask about. Rows that have a poem are asked about by poem.
struct Question<'a> {
    name: &'a str,
    known: &'a [Row],
    others: &'a [Row],
    asked: &'a [Row],
}

#[derive(Deserialize)]
struct Guess {
    label: String,
    score: f64,
}

pub fn others(lab: &mut Lab) -> Result<()> {
    [plays, ghazals, fanfic, one_suspect, shipped].into_iter().try_for_each(|table| table(lab))
}

fn one_suspect(lab: &mut Lab) -> Result<()> {
    let [known, thirds, passages] = read(lab, "novels", ["train", "test", "test-2000"])?;
    let authors = Vec::from_iter(BTreeSet::from_iter(known.iter().map(|row| row.label.as_str())));
    let mut all = vec![Vec::new(); METHODS.len()];
    // Each half of the authors is the other's others, so that no stranger has been read.
    for first in 0..2 {
        let half = Vec::from_iter(authors.iter().copied().skip(first).step_by(2));
        let is_in_half = |row: &Row| half.contains(&row.label.as_str());
        let others = [&known, &thirds].map(|rows| only(rows, |row| !is_in_half(row))).concat();
        let asked = only(&passages, is_in_half);
        for &name in &half {
            let known = only(&known, |row| row.label == name);
            let question = Question { name, known: &known, others: &others, asked: &asked };
            all.iter_mut().zip(question.ask(lab, "")?).for_each(|(all, own)| all.extend(own));
        }
    }
    let mut table = Table::new(["", "Equal error rate", "Cllr", "Strangers above 0.95"]);
    for (method, answers) in METHODS.into_iter().zip(&all).filter(|(_, all)| !all.is_empty()) {
        // Only bayt's scores are probabilities, and Delta's are not even shares.
        let cost = decimal((method == METHODS[0]).then(|| cllr(answers)));
        let passed = percent(mean(answers, true, |answer| f64::from(answer.score > SURE)));
        let passed = if method == METHODS[1] { BLANK.into() } else { passed };
        table.row(method, [percent(equal_error_rate(answers)), cost, passed]);
    }
    print!("\n### One suspect: passages of 2,000 words from novels\n\n{table}");
    Ok(())
}

fn ghazals(lab: &mut Lab) -> Result<()> {
    let [known, others, own, strangers] =
        read(lab, "ghazals", ["train", "others", "test", "strangers"])?;
    let asked = [own, strangers].concat();
    let question = Question { name: "ghazals", known: &known, others: &others, asked: &asked };
    let shares = |answers: &[Answer]| [true, false].map(|side| percent(turned_away(answers, side)));
    let mut table = Table::new(["", "Strangers' poems", "True poems"]);
    for (method, answers) in METHODS.into_iter().zip(question.ask(lab, "")?) {
        table.row(method, shares(&answers));
    }
    print!("\n### Ghazals given `{NONE}`\n\n{table}");
    Ok(())
}

fn shipped(lab: &mut Lab) -> Result<()> {
    lab.prepare("ghazals")?;
    let (model, mut table) = (lab.project.root.join(SHIPPED), Table::new(["", "Given `(none)`"]));
    let reference = corpora().context("BAYT_DATA is not set")?.join("hafez-saadi/evaluate.csv");
    for (name, data, by) in [
        ("Strangers' poems", lab.path("ghazals", "strangers"), "--by poem"),
        ("True poems, in Ganjoor's spelling", lab.path("ghazals", "test"), "--by poem"),
        ("True lines, in Ganjoor's spelling", lab.path("ghazals", "test"), ""),
        ("True lines, in the reference corpus's spelling", reference, ""),
    ] {
        let guesses = predict(lab, &model, &data, by)?;
        let refused = guesses.iter().filter(|guess| guess.label == NONE).count();
        table.row(name, [percent(refused as f64 / guesses.len() as f64)]);
    }
    print!("\n### The shipped model, which has read most of the true lines\n\n{table}");
    Ok(())
}

fn plays(lab: &mut Lab) -> Result<()> {
    const MOLIERE: &str = "moliere";
    let [known, others, asked] = read(lab, "plays", ["train", "others", "test"])?;
    let question = Question { name: "plays", known: &known, others: &others, asked: &asked };
    let mut table = Table::new(["", "Rivals' comedies given to Molière", "His own kept", "Right"]);
    for (method, answers) in METHODS.into_iter().zip(question.ask(lab, "")?) {
        let (his, theirs): (Vec<_>, Vec<_>) = answers.iter().partition(|it| it.truth == MOLIERE);
        let given = |side: &[&Answer]| {
            format!("{} of {}", side.iter().filter(|it| it.label == MOLIERE).count(), side.len())
        };
        let right = answers.iter().filter(|it| it.label == it.truth).count();
        table.row(method, [given(&theirs), given(&his), format!("{right} of {}", answers.len())]);
    }
    print!("\n### Comedies, where only Molière is known by comedies\n\n{table}");
    Ok(())
}

fn fanfic(lab: &mut Lab) -> Result<()> {
    const PRIORS: &str = "--priors (none)=0.33";
    let [known, others, asked] = read(lab, "fanfic", ["train", "others", "test"])?;
    let problems = BTreeSet::from_iter(known.iter().map(|row| (&row.problem, &row.language)));
    let mut scores = vec![Vec::new(); 1 + METHODS.len()];
    for (problem, language) in problems {
        let [known, asked] = [&known, &asked].map(|rows| only(rows, |row| &row.problem == problem));
        let (name, others) =
            (format!("fanfic {problem}"), only(&others, |it| &it.language == language));
        let question = Question { name: &name, known: &known, others: &others, asked: &asked };
        let mut answers = question.ask(lab, PRIORS)?;
        answers.insert(0, question.ask_bayt(lab, &format!("{PRIORS} --evidence typography"))?);
        scores.iter_mut().zip(answers).for_each(|(all, own)| all.push(macro_f1(&own)));
    }
    let mut table = Table::new(["", "Macro F1 of the candidates"]);
    let methods = ["bayt, `--evidence typography`"].into_iter().chain(METHODS);
    for (method, scores) in methods.zip(&scores).filter(|(_, scores)| !scores.is_empty()) {
        table.row(method, [decimal(Some(scores.iter().sum::<f64>() / scores.len() as f64))]);
    }
    print!("\n### Fan fiction, where a third of the texts are strangers'\n\n{table}");
    Ok(())
}

impl Question<'_> {
    /// The answers of each of [`METHODS`] that takes part.
    fn ask(&self, lab: &mut Lab, options: &str) -> Result<Vec<Vec<Answer>>> {
        let mut all = vec![self.ask_bayt(lab, options)?];
        let files = "others/known.csv others/others.csv others/asked.csv";
        let job = |lab: &mut Lab| output(lab.python("peers", "impostors.py", files)?);
        let question = serde_json::to_string(&[self.known, self.others, self.asked])?;
        let peers: Option<Vec<Vec<Guess>>> = lab.remember(&question, job)?;
        for guesses in peers.unwrap_or_default() {
            all.push(self.mark(guesses)?);
        }
        Ok(all)
    }

    fn ask_bayt(&self, lab: &Lab, options: &str) -> Result<Vec<Answer>> {
        eprintln!("Asking about {}", self.name);
        for (file, rows) in [("known", self.known), ("others", self.others), ("asked", self.asked)]
        {
            lab.write("others", file, rows)?;
        }
        let (group, by) =
            if self.known[0].poem.is_empty() { ("", "") } else { ("--group poem", "--by poem") };
        let train = "train others/known.csv --others others/others.csv -o others/model.bayt";
        output(lab.bayt(&format!("{train} {group} {options}"), THREADS))?;
        self.mark(predict(lab, "others/model.bayt".as_ref(), "others/asked.csv".as_ref(), by)?)
    }

    /// Sets a guess for each asked work beside its truth.
    fn mark(&self, guesses: Vec<Guess>) -> Result<Vec<Answer>> {
        let (candidates, mut poems) =
            (BTreeSet::from_iter(self.known.iter().map(|row| &row.label)), HashSet::new());
        let works = self.asked.iter().filter(|row| row.poem.is_empty() || poems.insert(&row.poem));
        let works = Vec::from_iter(works);
        ensure!(works.len() == guesses.len(), "{}: not one answer for each work", self.name);
        let answer = |(work, Guess { label, score }): (&Row, _)| {
            let truth = if candidates.contains(&work.label) { &work.label } else { NONE };
            Answer { truth: truth.to_owned(), label, score }
        };
        Ok(works.into_iter().zip(guesses).map(answer).collect())
    }
}

/// A model's verdicts, each with the probability that the text is a candidate's.
fn predict(lab: &Lab, model: &Path, data: &Path, by: &str) -> Result<Vec<Guess>> {
    #[derive(Deserialize)]
    struct Verdict {
        label: String,
        #[serde(rename = "p:(none)")]
        none: f64,
    }
    let mut command = lab.bayt(&format!("predict --proba {by}"), THREADS);
    command.args([model, data]);
    let verdicts: Vec<Verdict> =
        rows(&output(command)?).with_context(|| model.display().to_string())?;
    Ok(verdicts.into_iter().map(|it| Guess { label: it.label, score: 1.0 - it.none }).collect())
}

fn read<const N: usize>(lab: &Lab, set: &str, files: [&str; N]) -> Result<[Vec<Row>; N]> {
    let mut all = files.map(|_| Vec::new());
    for (own, file) in all.iter_mut().zip(files) {
        *own = lab.read(set, file)?;
    }
    Ok(all)
}

fn only(rows: &[Row], keep: impl Fn(&Row) -> bool) -> Vec<Row> {
    rows.iter().filter(|row| keep(row)).cloned().collect()
}
