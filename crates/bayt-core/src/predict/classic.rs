//! From counts to log-likelihoods.
//!
//! In all three variants, a feature that a label never saw has the same weight for that label
//! whatever the feature. The classifier adds that once for each known feature, and the table holds
//! only how the other weights differ from it, which keeps it sparse.

use std::collections::BTreeMap;

use super::classifier::Classifier;
use super::exact::WeightsBuilder;
use super::linear::LinearModel;
use crate::format::File;
use crate::format::records::records;
use crate::format::v1::Given;
use crate::settings::{Counting, Priors, Settings, Variant};
use crate::text::Document;

/// The classifier for a file of counts.
pub(super) fn from_counts(file: &File, options: &Settings) -> Classifier {
    let (header, alpha) = (&file.header, options.alpha);
    let (labels, vocabulary) = (&header.labels, header.n_features as f64);
    let priors =
        if options.variant == Variant::Complement { &Priors::Uniform } else { &options.priors };
    let priors = priors.shares(labels.iter().map(|label| (&*label.name, label.rows as f64)));

    let smoothed = |count: f64| if alpha > 0.0 { (count / alpha).ln_1p() } else { count.ln() };
    // Nearly all counts are small, and a logarithm is the dearest step in loading a model.
    let common: [f64; 256] = std::array::from_fn(|count| smoothed(count as f64));
    let gain =
        |count: u64| common.get(count as usize).copied().unwrap_or_else(|| smoothed(count as f64));

    let mut table =
        WeightsBuilder::new(labels.len(), alpha == 0.0, header.n_features, header.n_weights);
    // For Bernoulli: how each label's score for the absence of everything differs from `unseen`.
    let mut absent = vec![0.0; labels.len()];
    for record in records(file.body()) {
        let counts = record.counts().map(|(label, count)| (label, u64::from(count)));
        match options.variant {
            Variant::Multinomial => table.push(record.key, counts.map(|(c, n)| (c, gain(n)))),
            Variant::Complement => {
                let total = counts.clone().map(|(_, n)| n).sum();
                table.push(record.key, counts.map(|(c, n)| (c, gain(total) - gain(total - n))));
            }
            Variant::Bernoulli => table.push(
                record.key,
                counts.map(|(c, n)| {
                    let rarer = gain(labels[c].rows - n) - gain(labels[c].rows);
                    absent[c] += rarer;
                    (c, gain(n) - rarer)
                }),
            ),
        }
    }

    let extractor = options.classic_extractor(options.counting == Counting::Occurrences);
    let mut classifier =
        Classifier::new(LinearModel::exact(extractor, table.finish(), labels.len()), priors);
    let all_tokens: f64 = labels.iter().map(|label| label.tokens as f64).sum();
    for (c, label) in labels.iter().enumerate() {
        let (rows, tokens) = (label.rows as f64, label.tokens as f64);
        classifier.linear.per_known[c] = match options.variant {
            Variant::Multinomial if alpha == 0.0 => -tokens.max(1.0).ln(),
            Variant::Multinomial => -(tokens / alpha + vocabulary).max(1.0).ln(),
            Variant::Complement => ((all_tokens - tokens) / alpha + vocabulary).max(1.0).ln(),
            Variant::Bernoulli => {
                classifier.base[c] += absent[c] - vocabulary * (alpha / (rows + alpha)).ln_1p();
                -gain(label.rows)
            }
        };
    }
    classifier
}

/// The classifier for probabilities that were given, not learned.
pub(super) fn from_probabilities(given: &Given, settings: &Settings) -> Classifier {
    let (extractor, mut document) = (settings.classic_extractor(false), Document::default());
    let keyed = given.words.iter().filter_map(|(word, row)| {
        extractor.each(word, &mut document, |_| {});
        Some((*document.keys.first()?, row))
    });
    let (n_labels, n_words) = (given.priors.len(), given.words.len());
    let mut weights = WeightsBuilder::new(n_labels, false, n_words, n_words * n_labels);
    for (key, row) in keyed.collect::<BTreeMap<_, _>>() {
        weights.push(key, row.iter().map(|p| p.ln()).enumerate());
    }
    Classifier::new(LinearModel::exact(extractor, weights.finish(), n_labels), given.priors.clone())
}
