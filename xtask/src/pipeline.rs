//! The main job from end to end, shown command by command so that it teaches the tool.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::bayt::{Bayt, Evaluation};
use crate::corpus::{Corpus, FETCHED};
use crate::fetch;
use crate::project::Project;
use crate::table::{BLANK, Table, decimal, percent};

/// Past this many labels, their own rows would bury the table. The report has them all.
const MOST_LABELS_SHOWN: usize = 4;

#[derive(clap::Args, Default)]
pub struct Args {
    /// A folder with your own train_test.csv (text,label) and evaluate.csv (id,text)
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// First download the full Hafez–Saadi corpus into data/hafez-saadi
    #[arg(long, conflicts_with = "data")]
    fetch: bool,
}

pub fn run(project: &Project, args: &Args) -> Result<()> {
    if args.fetch {
        fetch::reference_corpus(&project.root.join(FETCHED))?;
    }
    let corpus = Corpus::choose(project, args.data.as_deref())?;
    let binary = project.build("pipeline")?;
    let dir = project.output("pipeline")?;
    let shown = project.shorten(&dir);

    println!("\nThe corpus, $DATA below, is {} ({}).", project.shorten(&corpus.dir), corpus.origin);
    println!("Commands run in {shown}.");
    job(&binary, &dir, &corpus)?;

    println!("\nIn {shown}:");
    println!("  output.csv       the classic model's labels for evaluate.csv");
    println!("  output-auto.csv  the auto model's, with probabilities");
    println!("  report.html      the auto model's test results, with charts");
    if corpus.is_sample(project) {
        println!("\nThe sample is too small for steady figures. To download the full corpus and");
        println!("run on that: cargo xtask pipeline --fetch");
    }
    Ok(())
}

/// Runs the job with any `bayt` binary, leaving its files in `dir`.
pub fn job(binary: &Path, dir: &Path, corpus: &Corpus) -> Result<()> {
    let bayt = Bayt::new(binary, dir, &corpus.dir);

    step("1. Audit the corpus, and its overlap with the lines to be labelled");
    bayt.run("audit $DATA/train_test.csv $DATA/evaluate.csv")?;

    step("2. Hold out a fifth of the rows");
    // An earlier run may have left the files of a corpus with other columns.
    bayt.run("split $DATA/train_test.csv --train train.csv --test test.csv --force")?;
    let by_poem = "split $DATA/train_test.csv --train poems-train.csv --test poems-test.csv";
    let by_poem = format!("{by_poem} --group poem --force");
    // Only bayt knows every way in which a file can name a column.
    let poems = bayt.probe(&by_poem)?.is_some();
    if poems {
        bayt.run(&by_poem)?;
    } else {
        println!("No poem column to split by, so lines of one poem may fall on both sides.");
    }

    step("3. Train and test Naive Bayes without and with smoothing, and the self-tuning default");
    let smoothed = "--preset classic --alpha 0.5";
    let auto = if poems { "--preset auto --group poem" } else { "--preset auto" };
    let trials = [
        Trial::run(&bayt, "unsmoothed", "--preset classic --alpha 0", poems)?,
        Trial::run(&bayt, "classic", smoothed, poems)?,
        Trial::run(&bayt, "auto", auto, poems)?,
    ];
    println!("\n{}", results(&trials));
    println!("Lines not in training, and a split by poem, are the fairer tests. Calibration error");
    println!("is the gap between a model's confidence and its accuracy: lower is better.\n");
    bayt.read("evaluate auto.bayt test.csv --html report.html")?;

    step("4. Retrain on every row, and label evaluate.csv");
    bayt.run(&format!("train $DATA/train_test.csv -o classic-all.bayt {smoothed}"))?;
    bayt.run("predict classic-all.bayt $DATA/evaluate.csv -o output.csv")?;
    bayt.run(&format!("train $DATA/train_test.csv -o auto-all.bayt {auto}"))?;
    let text = surest_text(&bayt)?;
    let keep = if text.is_some() { " --keep text" } else { "" };
    bayt.run(&format!(
        "predict auto-all.bayt $DATA/evaluate.csv -o output-auto.csv --proba{keep} --force"
    ))?;

    step("5. Compare the outputs");
    if corpus.dir.join("output.csv").exists() {
        bayt.run("compare output.csv $DATA/output.csv")?;
        println!();
    }
    bayt.run("compare output.csv output-auto.csv")?;

    step("6. Ask why");
    match text {
        Some(text) => bayt.explain("auto-all.bayt", &text),
        None => bayt.run("inspect auto-all.bayt --top 5"),
    }
}

fn step(title: &str) {
    println!("\n── {title}\n");
}

/// One model's results on held-out rows.
struct Trial {
    plain: Evaluation,
    unseen: Option<Evaluation>,
    by_poem: Option<Evaluation>,
}

impl Trial {
    fn run(bayt: &Bayt, name: &str, options: &str, poems: bool) -> Result<Self> {
        let train_and_test = |split: &str| {
            bayt.run(&format!("train {split}train.csv -o {split}{name}.bayt {options} -q"))?;
            bayt.evaluate(&format!("{split}{name}.bayt {split}test.csv -q"))
        };
        Ok(Self {
            plain: train_and_test("")?,
            // When every test line is also in training, bayt says so and there is no figure.
            unseen: bayt.evaluate(&format!("{name}.bayt test.csv --unseen train.csv -q")).ok(),
            by_poem: poems.then(|| train_and_test("poems-")).transpose()?,
        })
    }
}

fn results(trials: &[Trial; 3]) -> Table {
    let mut table = Table::new(["", "classic, α = 0", "classic, α = 0.5", "auto"]);
    let mut row = |name: &str, cell: &dyn Fn(&Trial) -> Option<String>| {
        let cells = trials.each_ref().map(cell);
        if cells.iter().any(Option::is_some) {
            table.row(name, cells.map(|cell| cell.unwrap_or(BLANK.into())));
        }
    };
    let accuracy = |e: &Evaluation| format!("{}/{} {}", e.correct, e.rows, percent(e.accuracy));
    row("accuracy", &|trial| Some(accuracy(&trial.plain)));
    row("  on lines not in training", &|trial| trial.unseen.as_ref().map(accuracy));
    row("  when split by poem", &|trial| trial.by_poem.as_ref().map(accuracy));
    row("calibration error", &|trial| Some(decimal(trial.plain.calibration_error)));
    let labels = &trials[0].plain.labels;
    for label in labels.iter().filter(|_| labels.len() <= MOST_LABELS_SHOWN) {
        row(&format!("precision, recall: {}", one_line(&label.label)), &|trial| {
            let scores = trial.plain.labels.iter().find(|other| other.label == label.label)?;
            Some(format!("{}, {}", percent(scores.precision), percent(scores.recall)))
        });
    }
    table
}

/// The opening words of the text in `evaluate.csv` that the model is surest of.
fn surest_text(bayt: &Bayt) -> Result<Option<String>> {
    let rows = bayt.probe("predict auto-all.bayt $DATA/evaluate.csv --top 1 --keep text")?;
    let rows = rows.unwrap_or_default();
    let scored = csv::Reader::from_reader(rows.as_slice()).into_records().filter_map(|row| {
        let row = row.ok()?;
        Some((row.get(2)?.parse::<f64>().ok()?, one_line(row.iter().next_back()?)))
    });
    let surest = scored.filter(|(_, text)| !text.is_empty()).max_by(|a, b| a.0.total_cmp(&b.0));
    Ok(surest.map(|(_, text)| text))
}

/// Text from the corpus, cut short and with nothing that a terminal would act on.
fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).take(20).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corpus_text_cannot_drive_the_terminal() {
        assert_eq!(one_line(" a\r\nb\x1b[2J می‌رود "), "a b [2J می‌رود");
    }
}
