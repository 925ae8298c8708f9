//! Making the model that comes with the checkout.

use std::fs;

use anyhow::{Result, ensure};

use crate::bayt::Bayt;
use crate::corpus::Corpus;
use crate::project::Project;
use crate::table::percent;

const MODEL: &str = "data/hafez-saadi.bayt";
/// The cap that makes the model fit in [`MOST_BYTES`].
const MAX_FEATURES: usize = 440_000;
const MOST_BYTES: u64 = 5_000_000;
/// The accuracy that the cap may cost, in points.
const MOST_POINTS_LOST: f64 = 0.5;

pub fn run(project: &Project) -> Result<()> {
    let corpus = Corpus::choose(project, None)?;
    ensure!(
        !corpus.is_sample(project),
        "the model needs the full corpus: run `cargo xtask pipeline --fetch` first"
    );
    let dir = project.output("model")?;
    let bayt = Bayt::new(&project.build("pipeline")?, &dir, &corpus.dir);
    let cap = format!("--max-features {MAX_FEATURES}");

    bayt.run(&format!("train $DATA/train_test.csv -o all.bayt {cap}"))?;
    let bytes = fs::metadata(dir.join("all.bayt"))?.len();
    println!("The model has {bytes} bytes.");

    bayt.run("split $DATA/train_test.csv --train train.csv --test test.csv")?;
    bayt.run("train train.csv -o whole.bayt")?;
    bayt.run(&format!("train train.csv -o capped.bayt {cap}"))?;
    let whole = bayt.evaluate("whole.bayt test.csv")?.accuracy;
    let capped = bayt.evaluate("capped.bayt test.csv")?.accuracy;
    let lost = 100.0 * (whole - capped);
    println!("Accuracy is {} without the cap and {} with it.", percent(whole), percent(capped));

    ensure!(bytes <= MOST_BYTES, "the model is over {MOST_BYTES} bytes: lower MAX_FEATURES");
    ensure!(lost < MOST_POINTS_LOST, "the cap costs {lost:.2} points: raise MAX_FEATURES");
    fs::rename(dir.join("all.bayt"), project.root.join(MODEL))?;
    println!("Wrote {MODEL}.");
    Ok(())
}
