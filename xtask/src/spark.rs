//! Checking the Spark job of `docs/scaling-out.md` against one process.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::bayt::{Bayt, rows};
use crate::corpus::Corpus;
use crate::project::{Project, path_with};

#[derive(clap::Args)]
pub struct Args {
    /// Use this binary, and build none
    #[arg(long, value_name = "FILE")]
    bayt: Option<PathBuf>,
}

/// A text's id and label.
type Verdict = (String, String);

pub fn run(project: &Project, args: Args) -> Result<()> {
    let corpus = Corpus::choose(project, None)?;
    let binary = project.given_or_build(args.bayt.as_deref(), "pipeline")?;
    let submit = project.venv("spark")?.join("spark-submit");
    let (sh, dir) = (project.shell()?, tempfile::tempdir()?);
    sh.change_dir(dir.path());
    sh.set_var("PATH", path_with(&[&binary, &submit])?);
    sh.set_var("SPARK_LOCAL_IP", "127.0.0.1");
    let spark = Spark { sh, job: project.script("spark_job.py") };

    awkward_rows(&spark)?;
    labels_in_folders(&spark)?;
    let bayt = Bayt::new(&binary, dir.path(), &corpus.dir);
    same_as_one_process(&spark, &bayt, &corpus.dir, "--preset classic --word-ngrams 1-2")?;
    // The sample names its poems, and Spark deals their lines out over the partitions.
    let sample = project.root.join(crate::corpus::SAMPLE);
    let bayt = Bayt::new(&binary, dir.path(), &sample);
    same_as_one_process(&spark, &bayt, &sample, "--preset auto --group poem")
}

fn same_as_one_process(spark: &Spark, bayt: &Bayt, data: &Path, options: &str) -> Result<()> {
    let found = spark.run(&data.join("train_test.csv"), &data.join("evaluate.csv"), options)?;
    let model = bayt.read(&format!("train $DATA/train_test.csv -o - {options}"))?;
    ensure!(spark.sh.read_binary_file(MODEL)? == model, "the merged model has other bytes");
    let mut expected = rows(&bayt.read(&format!("predict {MODEL} $DATA/evaluate.csv"))?)?;
    expected.sort();
    ensure!(found == expected, "Spark's predictions differ from those of one process");
    println!("Spark gave the same {} model bytes and {} predictions.", model.len(), found.len());
    Ok(())
}

/// Ordinary rows that look like mistakes to a reader of CSV, or like formulas to a spreadsheet.
///
/// Each label has a word of its own, so every verdict is known. A partition has as many labels as
/// rows, and half of the files have their columns reversed.
fn awkward_rows(spark: &Spark) -> Result<()> {
    const LABELS: usize = 300;
    let label = |n: usize| format!("@desk {n}");
    let text = |n: usize| format!("word{n} sold\n2,000 units");
    let id = |n: usize| [format!("@bob{n}"), format!("{n}"), format!(" ='{n}")][n % 3].clone();

    for (file, reversed) in [("part [1].csv", false), ("part {2}*.csv", true)] {
        let write = |folder: &str, header: [&str; 2], row: &dyn Fn(usize) -> [String; 2]| {
            let mut table = csv::Writer::from_path(spark.sh.create_dir(folder)?.join(file))?;
            let numbers = (0..LABELS).filter(|n| (n % 2 == 1) == reversed);
            for mut cells in [header.map(String::from)].into_iter().chain(numbers.map(row)) {
                cells.rotate_left(usize::from(reversed));
                table.write_record(cells)?;
            }
            anyhow::Ok(table.flush()?)
        };
        write("labelled", ["text", "label"], &|n| [text(n), label(n)])?;
        write("unlabelled", ["id", "text"], &|n| [id(n), text(n)])?;
    }

    let found = spark.run(Path::new("labelled"), Path::new("unlabelled"), "")?;
    let mut expected: Vec<Verdict> = (0..LABELS).map(|n| (id(n), label(n))).collect();
    expected.sort();
    ensure!(found == expected, "Spark lost or changed awkward rows");
    println!("Spark gave {LABELS} awkward rows their own ids and labels.");
    Ok(())
}

/// Labels that only the names of folders hold, as Spark's `partitionBy` leaves them.
fn labels_in_folders(spark: &Spark) -> Result<()> {
    spark.sh.write_file("parted/label=007/part-0.csv", "text\nwine\n")?;
    spark.sh.write_file("parted/label=a%2Fb c/part-0.csv", "text\nking\n")?;
    spark.sh.write_file("two.csv", "id,text\n1,wine\n2,king\n")?;
    let found = spark.run(Path::new("parted"), Path::new("two.csv"), "")?;
    let expected = [("1", "007"), ("2", "a/b c")].map(|(id, label)| (id.into(), label.into()));
    ensure!(found == expected, "Spark lost or changed the labels in folders' names");
    println!("Spark took labels from the names of folders.");
    Ok(())
}

const MODEL: &str = "merged.bayt";

struct Spark {
    sh: Shell,
    job: PathBuf,
}

impl Spark {
    /// Runs the job in local mode, which leaves [`MODEL`], and gives its verdicts in sorted order.
    fn run(&self, training: &Path, unlabelled: &Path, options: &str) -> Result<Vec<Verdict>> {
        let (Self { sh, job }, options) = (self, options.split_whitespace());
        sh.remove_path("labels")?;
        cmd!(
            sh,
            "spark-submit --master local[2] --conf spark.default.parallelism=4
                --conf spark.driver.host=127.0.0.1 --conf spark.driver.bindAddress=127.0.0.1
                --conf spark.ui.enabled=false --conf spark.log.level=WARN
                {job} {training} {MODEL} {unlabelled} labels {options...}"
        )
        .run()?;

        let mut verdicts = Vec::new();
        for part in sh.read_dir("labels")? {
            if part.extension().is_some_and(|extension| extension == "csv") {
                verdicts.extend(rows::<Verdict>(&sh.read_binary_file(part)?)?);
            }
        }
        verdicts.sort();
        Ok(verdicts)
    }
}
