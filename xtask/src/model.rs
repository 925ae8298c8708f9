//! Making the model that comes with the checkout.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::bayt::{Bayt, rows};
use crate::corpus::corpora;
use crate::project::Project;
use crate::table::percent;

pub const SHIPPED: &str = "data/hafez-saadi.bayt";
/// The cap makes the model fit in [`MOST_BYTES`]. The prior of `(none)` is small, since most people
/// will ask about a line that is by one of the two. Punctuation in such verse is an editor's.
const OPTIONS: &str = "--group poem --others $DATA/ghazals/others.csv.gz --evidence words \
                       --max-features 420000 --priors (none)=0.125";
const MOST_BYTES: u64 = 5_000_000;
/// The shares of other poets' poems, and of the two poets' own lines, that may be given `(none)`.
const LEAST_STRANGERS: f64 = 0.7;
const MOST_TRUE_LINES: f64 = 0.03;

pub fn run(project: &Project) -> Result<()> {
    let corpora = corpora()
        .context("the model needs ghazals and verse-poems in $BAYT_DATA: see docs/benchmarks.md")?;
    let dir = project.output("model")?;
    let bayt = Bayt::new(&project.build("pipeline")?, &dir, &corpora);

    // A model made in the same way without the test poems shows how the whole one will do.
    bayt.run(&format!("train $DATA/ghazals/train.csv.gz -o part.bayt {OPTIONS}"))?;
    let accuracy = bayt.evaluate("part.bayt $DATA/ghazals/test.csv.gz")?.accuracy;
    println!("Lines of new poems are right {} of the time.", percent(accuracy));
    let data = "$DATA/ghazals/train.csv.gz $DATA/ghazals/test.csv.gz";
    bayt.run(&format!("train {data} -o all.bayt {OPTIONS}"))?;

    for (words, allowed) in [
        ("part.bayt $DATA/ghazals/test.csv.gz", 0.0..=MOST_TRUE_LINES),
        ("part.bayt $DATA/verse-poems/test.csv", 0.0..=MOST_TRUE_LINES),
        ("all.bayt $DATA/ghazals/strangers.csv.gz --by poem", LEAST_STRANGERS..=1.0),
    ] {
        let verdicts: Vec<Verdict> = rows(&bayt.read(&format!("predict {words}"))?)?;
        let neither = verdicts.iter().filter(|verdict| verdict.label == "(none)").count();
        let share = neither as f64 / verdicts.len() as f64;
        println!("{} are given (none).", percent(share));
        ensure!(allowed.contains(&share), "that share is not in {allowed:?}");
    }
    let bytes = fs::metadata(dir.join("all.bayt"))?.len();
    ensure!(bytes <= MOST_BYTES, "the model has {bytes} bytes: lower --max-features");
    fs::rename(dir.join("all.bayt"), project.root.join(SHIPPED))?;
    println!("Wrote {SHIPPED}, of {bytes} bytes.");
    Ok(())
}

#[derive(Deserialize)]
struct Verdict {
    label: String,
}
