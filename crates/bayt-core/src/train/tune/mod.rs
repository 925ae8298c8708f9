//! The `auto` and `style` presets: Naive Bayes that tunes itself.
//!
//! 1. A [`Recipe`]'s features are counted, while a [`Sample`] keeps some whole groups of rows.
//! 2. [`held_out`] scores those rows without their own counts, keeping the [`evidence`] of each
//!    family apart, beside the score of a discriminative [`correction`].
//! 3. [`calibration`] fits the weight of each of those signals.
//! 4. The weights fold back into one table, so scoring stays a sum.

mod calibration;
mod candidate;
mod correction;
mod evidence;
mod held_out;
mod logistic;
mod machine;
mod recipe;
mod sample;
mod steadiness;

use candidate::Candidate;
pub(crate) use recipe::{Recipe, SMALL_CORPUS_BYTES};
pub(crate) use sample::Sample;

use crate::error::{Error, Result};
use crate::format::{File, Label};
use crate::settings::Settings;
use crate::train::count::Tally;

const STYLE_ALPHA: f64 = 0.5;

/// Tunes each candidate, and writes the best as a file.
pub(crate) fn seal(
    settings: Settings,
    labels: Vec<Label>,
    counted: impl Iterator<Item = (Recipe, Tally)>,
    mut sample: Sample,
    new_labels: &[usize],
) -> Result<File> {
    let rows = sample.rows(new_labels);
    let tuned =
        counted.map(|(recipe, tally)| Candidate::tune(recipe, tally, &settings, &labels, &rows));
    // A few long documents let a large model learn their subjects, which the next document will not
    // share. So style, which comes last, stands unless it clearly loses.
    let chosen =
        tuned.reduce(|large, style| if large.clearly_beats(&style) { large } else { style });
    chosen.ok_or(Error::NoRows)?.seal(settings, labels, &rows)
}
