//! Self-tuned models of format version 1, which score as they always did.

use super::classifier::{Classifier, Scaling};
use super::linear::LinearModel;
use crate::format::File;
use crate::format::table::Layout;
use crate::format::v1::Tuned;
use crate::settings::Priors;
use crate::text::{Family, Normalizer, Reading};

pub(super) fn classifier(file: &File, tuned: &Tuned) -> Classifier {
    let extractor =
        Reading::plain(Normalizer::Fold1).extractor(None, &tuned.families, tuned.repeats);
    let layout = Layout::new(tuned.index_bytes, file.header.n_features, &tuned.families);
    let linear = LinearModel::stored(extractor, layout, file.body.clone(), tuned.per_known.clone());
    let rows = file.header.labels.iter().map(|label| (&*label.name, label.rows as f64));
    Classifier {
        base: tuned.base.clone(),
        scaling: Scaling::Root(tuned.pooling.clone()),
        ..Classifier::new(linear, Priors::Fitted.shares(rows))
    }
}

/// What self-tuning chose, as names and values.
pub(super) fn describe(tuned: &Tuned) -> Vec<(&'static str, String)> {
    let families = Vec::from_iter(tuned.families.iter().map(Family::to_string)).join(", ");
    vec![
        (
            "feature families",
            if tuned.repeats { "the most frequent words".into() } else { families },
        ),
        ("discriminative correction", if tuned.corrected { "yes" } else { "no" }.into()),
        ("held-out rows right", format!("{} of {}", tuned.right, tuned.tested)),
        ("correlation within a group", tuned.pooling.correlation.to_string()),
    ]
}
