//! Telling the words of a style from the words of a subject.
//!
//! An author uses "upon" at much the same rate in every essay, but "court" in bursts, and ten
//! sightings in one burst are not ten witnesses. As in a quasi-Poisson model, each word's evidence
//! is divided by how much more its count varies between documents than chance would make it.

use hashbrown::{HashMap, HashSet};

use super::sample::{Sampled, groups};
use crate::text::{Document, Extractor, Family, Key};
use crate::train::count::Tally;

/// For each word of the tally, from 0 to 1: chance's variance over that of its counts among the
/// groups of one label.
pub(super) fn steadiness(rows: &[Sampled], tally: &Tally, n_labels: usize) -> HashMap<Key, f32> {
    let words = tally.features().filter(|(key, _)| key.family() == 0);
    let words: HashSet<Key> = words.map(|(key, _)| key).collect();
    let (extractor, mut document) =
        (Extractor::normalized(&[Family::Words(1)]), Document::default());

    // Pearson's statistic for one word and label is N / n · Σ (count² / length) − n, where the
    // label has N tokens and n are this word. So one pass over the groups is enough.
    let mut sums: HashMap<(Key, usize), (f64, f64)> = HashMap::new();
    let (mut tokens, mut n_units) = (vec![0.0; n_labels], vec![0_u32; n_labels]);
    for group in groups(rows) {
        let (label, mut keys) = (group[0].label, Vec::<Key>::new());
        for row in group.iter().filter(|row| row.label == label) {
            keys.extend(
                extractor
                    .keys(row.text, true, &mut document)
                    .iter()
                    .filter(|&key| words.contains(key)),
            );
        }
        keys.sort_unstable();
        tokens[label] += keys.len() as f64;
        n_units[label] += u32::from(!keys.is_empty());
        for run in keys.chunk_by(Key::eq) {
            let (count, weighted) = sums.entry((run[0], label)).or_default();
            *count += run.len() as f64;
            *weighted += (run.len() as f64).powi(2) / keys.len() as f64;
        }
    }

    let spread = |key: Key| {
        let seen = (0..n_labels).filter_map(|label| Some((label, sums.get(&(key, label))?)));
        let (statistic, freedom) =
            seen.fold((1.0, 1.0), |(statistic, freedom), (label, (count, weighted))| {
                (
                    statistic + tokens[label] / count * weighted - count,
                    freedom + f64::from(n_units[label] - 1),
                )
            });
        (statistic / freedom).max(1.0)
    };
    words.iter().map(|&key| (key, spread(key).recip() as f32)).collect()
}
