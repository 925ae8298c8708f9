//! Making the model that comes with the checkout.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::bayt::Bayt;
use crate::corpus::corpora;
use crate::project::Project;
use crate::table::percent;

const MODEL: &str = "data/hafez-saadi.bayt";
/// The cap that makes the model fit in [`MOST_BYTES`].
const MAX_FEATURES: usize = 420_000;
const MOST_BYTES: u64 = 5_000_000;
/// The accuracy that the cap may cost, in points.
const MOST_POINTS_LOST: f64 = 0.5;

pub fn run(project: &Project) -> Result<()> {
    let corpora =
        corpora().context("the model needs $BAYT_DATA/verse-poems: see docs/benchmarks.md")?;
    let dir = project.output("model")?;
    let bayt = Bayt::new(&project.build("pipeline")?, &dir, &corpora.join("verse-poems"));
    let cap = format!("--group poem --max-features {MAX_FEATURES}");

    bayt.run(&format!("train $DATA/train.csv $DATA/test.csv -o all.bayt {cap}"))?;
    let bytes = fs::metadata(dir.join("all.bayt"))?.len();
    println!("The model has {bytes} bytes.");

    bayt.run("train $DATA/train.csv -o whole.bayt --group poem")?;
    bayt.run(&format!("train $DATA/train.csv -o capped.bayt {cap}"))?;
    let whole = bayt.evaluate("whole.bayt $DATA/test.csv")?.accuracy;
    let capped = bayt.evaluate("capped.bayt $DATA/test.csv")?.accuracy;
    let lost = 100.0 * (whole - capped);
    println!("Accuracy is {} without the cap and {} with it.", percent(whole), percent(capped));

    ensure!(bytes <= MOST_BYTES, "the model is over {MOST_BYTES} bytes: lower MAX_FEATURES");
    ensure!(lost < MOST_POINTS_LOST, "the cap costs {lost:.2} points: raise MAX_FEATURES");
    fs::rename(dir.join("all.bayt"), project.root.join(MODEL))?;
    println!("Wrote {MODEL}.");
    Ok(())
}
