//! The `auto` and `style` presets: Naive Bayes that tunes itself.
//!
//! 1. A [`Recipe`]'s features are counted, while a [`Sample`] keeps some whole groups of rows.
//! 2. [`held_out`] scores those rows without their own counts, keeping the [`evidence`] of each
//!    family apart, beside the score of a discriminative [`correction`].
//! 3. [`calibration`] fits the weight of each of those signals.
//! 4. The weights fold back into one [`table`], so scoring stays a sum.

mod calibration;
mod candidate;
mod correction;
mod evidence;
mod held_out;
mod logistic;
mod machine;
mod parameters;
mod recipe;
mod sample;
mod steadiness;
mod table;

use candidate::Candidate;
pub(crate) use parameters::Parameters;
pub(crate) use recipe::{Recipe, SMALL_CORPUS_BYTES};
pub(crate) use sample::Sample;
pub(crate) use table::Layout;

use crate::error::{Error, Result};
use crate::file::{File, Label};
use crate::settings::Settings;
use crate::tally::Tally;

pub(crate) const STYLE_ALPHA: f64 = 0.5;

/// What a text's summed weights are multiplied by. Its features overlap, so the evidence in `n` of
/// them grows more like √n than n.
pub(crate) fn scale(n_features: usize) -> f64 {
    1.0 / (n_features.max(1) as f64).sqrt()
}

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
