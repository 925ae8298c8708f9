//! Checking the Spark job of `docs/scaling-out.md` against one process.

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::bayt::Bayt;
use crate::corpus::Corpus;
use crate::project::{Project, path_with};

const OPTIONS: &str = "--word-ngrams 1-2 --char-ngrams 2-3";

pub fn run(project: &Project) -> Result<()> {
    let corpus = Corpus::choose(project, None)?;
    let binary = project.build("pipeline")?;
    let submit = project.venv("spark")?.join("spark-submit");
    let sh = project.shell()?;
    let dir = tempfile::tempdir()?;
    sh.change_dir(dir.path());

    let (job, data, options) = (project.script("spark_job.py"), &corpus.dir, OPTIONS.split(' '));
    sh.set_var("PATH", path_with(&[&binary, &submit])?);
    sh.set_var("SPARK_LOCAL_IP", "127.0.0.1");
    cmd!(
        sh,
        "{submit} --master local[2] --conf spark.default.parallelism=4
            --conf spark.driver.host=127.0.0.1 --conf spark.driver.bindAddress=127.0.0.1
            --conf spark.ui.enabled=false --conf spark.log.level=WARN
            {job} {data}/train_test.csv merged.bayt {data}/evaluate.csv labels {options...}"
    )
    .run()?;

    let bayt = Bayt::new(&binary, dir.path(), data);
    let model =
        bayt.read(&format!("train $DATA/train_test.csv -o - --preset classic {OPTIONS}"))?;
    ensure!(sh.read_binary_file("merged.bayt")? == model, "the merged model has other bytes");

    let mut found = Vec::new();
    for part in sh.read_dir("labels")? {
        if part.extension().is_some_and(|extension| extension == "csv") {
            found.extend(rows(&sh.read_binary_file(part)?)?);
        }
    }
    let mut expected = rows(&bayt.read("predict merged.bayt $DATA/evaluate.csv")?)?;
    found.sort();
    expected.sort();
    ensure!(found == expected, "Spark's predictions differ from those of one process");
    println!("Spark gave the same {} model bytes and {} predictions.", model.len(), found.len());
    Ok(())
}

fn rows(csv: &[u8]) -> csv::Result<Vec<(String, String)>> {
    csv::Reader::from_reader(csv).into_deserialize().collect()
}
