//! Folding a learner and its stack into one table of weights.
//!
//! ```text
//! weight(feature, label) = trust(feature) · evidence(feature, label) + r · regression(feature, label)
//! ```

use super::Job;
use super::calibration::Calibration;
use super::learner::Learner;
use super::plan::{self, WORKS_TO_BELIEVE};
use super::priors;
use super::stack::Stack;
use crate::error::Result;
use crate::format::table::{Part, Stored};
use crate::format::v2::{Report, Tuned};
use crate::format::{Content, File, Header};
use crate::parallel;
use crate::predict::Model;
use crate::train::count::{Partition, total};

/// A table, and what goes with it whatever the calibration.
pub(super) struct Table {
    stored: Stored,
    pub per_known: Vec<f64>,
}

impl Table {
    pub fn new(job: &Job, learner: &Learner, stack: &Stack) -> Result<Self> {
        let parts =
            parallel::map(learner.tally.partitions(), |partition| part(learner, stack, partition));
        let (parts, on_others): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let sizes =
            learner.evidence.log_sizes.iter().map(|size| f64::from(size * stack.weights.size));
        let mut per_known =
            Vec::from_iter(sizes.zip(&stack.biases).map(|(size, bias)| size + bias));

        // Score normalisation by impostors: what a label scores on other labels' text is no
        // evidence. Biases see to that where there are works enough to fit them.
        let tokens = &learner.tokens;
        let all: u64 = tokens.iter().sum();
        let impostors = Vec::from_iter(per_known.iter().enumerate().map(|(label, each)| {
            each + on_others.iter().map(|part| part[label]).sum::<f64>()
                / (all - tokens[label]).max(1) as f64
        }));
        let mean = impostors.iter().sum::<f64>() / impostors.len() as f64;
        for ((each, own), n_works) in per_known.iter_mut().zip(impostors).zip(&job.n_works) {
            *each -= (own - mean) / (1.0 + (n_works / WORKS_TO_BELIEVE).powi(2));
        }
        Ok(Self { stored: Part::join(parts)?, per_known })
    }

    pub fn into_model(self, job: &Job, calibration: Calibration, report: Report) -> Result<Model> {
        let (Stored { index, rows, n_features, n_weights }, per_known) =
            (self.stored, self.per_known);
        let Calibration { texts, pools, offsets } = calibration;
        let content = Content::Tuned(Box::new(Tuned {
            features: plan::features(&job.plan.families),
            index_bytes: index.bytes.len(),
            passage_chars: job.sample.size() / job.sample.passages.len().max(1),
            priors: priors::of_works(job),
            text_biases: priors::text_biases(job),
            per_known,
            texts,
            pools,
            offsets,
            ceilings: ceilings(job),
            report,
        }));
        let (settings, labels) = (job.settings.clone().into_stored(), job.labels.clone());
        let body =
            Vec::from_iter([&*index.bytes].into_iter().chain(rows.iter().map(Vec::as_slice)));
        Model::new(File::new(Header { settings, labels, n_features, n_weights, content }, &body)?)
    }
}

/// No amount of text shows that what marks a label's only work marks its author, so such a label
/// stays at about 0.95, which is how often such verdicts on novels are right.
/// Nor can a few dozen held-out works vouch for odds of a million to one.
fn ceilings(job: &Job) -> Vec<f64> {
    const UNTESTED: f64 = 3.0;
    let tested = (10.0 * job.n_works.iter().sum::<f64>()).ln().max(UNTESTED);
    let ceiling = |label| if job.is_untested(label) { UNTESTED } else { tested };
    let needed = job.plan.few_works || !job.untested.is_empty();
    (0..job.labels.len()).filter(|_| needed).map(ceiling).collect()
}

/// One partition's rows, and each label's summed evidence over the other labels' sightings.
fn part(learner: &Learner, stack: &Stack, partition: &Partition) -> (Part, Vec<f64>) {
    let (weights, n_labels) = (&stack.weights, stack.biases.len());
    let regression = learner.regression.iter().filter(|_| weights.regression > 0.0);
    let mut regression = regression.flat_map(|all| all.from(partition.first_key())).peekable();
    let (mut part, mut row, mut all) = (Part::default(), Vec::new(), Vec::new());
    let mut on_others = vec![0.0; n_labels];
    for (key, cells) in partition.features() {
        let shares = learner.evidence.weigh(key, cells, &mut row);
        let trust = weights.naive_bayes + shares.dot(weights.families[key.family()]);
        let all_seen = total(cells);
        for ((label, weight), cell) in row.iter_mut().zip(cells) {
            *weight *= trust;
            on_others[*label] += f64::from(*weight) * (all_seen - u64::from(cell.count)) as f64;
        }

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
        part.push(key, all_seen, &row, n_labels);
    }
    (part, on_others)
}
