//! Folding a learner and its stack into one table of weights.
//!
//! ```text
//! weight(feature, label) = trust(feature) · evidence(feature, label) + r · regression(feature, label)
//! ```

use super::Job;
use super::calibration::Calibration;
use super::learner::Learner;
use super::plan;
use super::stack::Stack;
use crate::error::Result;
use crate::format::table::{Part, Stored};
use crate::format::v2::{Report, Tuned};
use crate::format::{Content, File, Header};
use crate::parallel;
use crate::predict::Model;
use crate::train::count::Partition;

/// A table, and what goes with it whatever the calibration.
pub(super) struct Table {
    stored: Stored,
    per_known: Vec<f64>,
}

impl Table {
    pub fn new(learner: &Learner, stack: &Stack) -> Result<Self> {
        let parts =
            parallel::map(learner.tally.partitions(), |partition| part(learner, stack, partition));
        let sizes =
            learner.evidence.log_sizes.iter().map(|size| f64::from(size * stack.weights.size));
        let per_known = sizes.zip(&stack.biases).map(|(size, bias)| size + bias).collect();
        Ok(Self { stored: Part::join(parts)?, per_known })
    }

    pub fn into_model(self, job: &Job, calibration: Calibration, report: Report) -> Result<Model> {
        let (Stored { index, rows, n_features, n_weights }, per_known) =
            (self.stored, self.per_known);
        let Calibration { texts, pools, offsets } = calibration;
        let passages = &job.sample.passages;
        let size: usize = passages.iter().map(|passage| passage.size as usize).sum();
        let content = Content::Tuned(Tuned {
            features: plan::features(&job.plan.families),
            index_bytes: index.bytes.len(),
            passage_chars: size / passages.len().max(1),
            priors: job.settings.priors.shares(job.n_works.iter().copied()),
            per_known,
            texts,
            pools,
            offsets,
            report,
        });
        let (settings, labels) = (job.settings.clone().into_stored(), job.labels.clone());
        let body =
            Vec::from_iter([&*index.bytes].into_iter().chain(rows.iter().map(Vec::as_slice)));
        Model::new(File::new(Header { settings, labels, n_features, n_weights, content }, &body)?)
    }
}

fn part(learner: &Learner, stack: &Stack, partition: &Partition) -> Part {
    let (weights, n_labels) = (&stack.weights, stack.biases.len());
    let regression = learner.regression.iter().filter(|_| weights.regression > 0.0);
    let mut regression = regression.flat_map(|all| all.from(partition.first_key())).peekable();
    let (mut part, mut row, mut all) = (Part::default(), Vec::new(), Vec::new());
    for (key, cells) in partition.features() {
        let shares = learner.evidence.weigh(key, cells, &mut row);
        let trust = weights.naive_bayes + shares.dot(weights.families[key.family()]);
        row.iter_mut().for_each(|(_, weight)| *weight *= trust);

        while regression.next_if(|&(other, _)| other < key).is_some() {}
        let second = regression.next_if(|&(other, _)| other == key);
        if second.is_some() || row.len() == n_labels {
            all.clear();
            all.extend(second.iter().flat_map(|(_, row)| *row).map(|own| own * weights.regression));
            all.resize(n_labels, 0.0);
            row.iter().for_each(|&(label, weight)| all[label] += weight);
            // Only differences matter. Measuring from one of the weights frees its slot, which
            // with two labels is the difference between a row and none.
            let mean = all.iter().sum::<f32>() / all.len() as f32;
            let nearest =
                all.iter().copied().min_by(|a, b| (a - mean).abs().total_cmp(&(b - mean).abs()));
            row.clear();
            let moved = all.iter().map(|weight| weight - nearest.unwrap_or(0.0)).enumerate();
            row.extend(moved.filter(|&(_, weight)| weight != 0.0));
        }
        part.push(key, &row, n_labels);
    }
    part
}
