//! What a reader wants to see beside the clusters.

use bayt_core::Featurizer;
use foldhash::HashMap;
use rayon::prelude::*;

use crate::profiles::Profiles;
use crate::{Text, Tree, random};

/// How many times the features are resampled.
pub const RESAMPLINGS: usize = 100;
/// With more texts that takes minutes, and hardly a large branch comes back whole.
const MAX_RESAMPLED: usize = 500;
const MARKERS: usize = 10;
/// About how much of a cluster's text is searched for better spellings of its markers.
const SPELLING_BYTES: usize = 200_000;

/// What a page shows beside the clusters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Details {
    /// For each of the tree's merges, the share of [`RESAMPLINGS`] of the features whose tree has a
    /// branch of just the same texts. It is not measured for more than 500 texts.
    pub support: Option<Vec<f64>>,
    /// Each member's place on a plane, by classical multidimensional scaling.
    pub map: Vec<[f64; 2]>,
    /// For each cluster, the words that it uses furthest above the rest, as they were typed.
    pub markers: Vec<Vec<String>>,
}

/// See [`Details::support`].
pub fn support(tree: &Tree, profiles: &Profiles) -> Option<Vec<f64>> {
    (tree.n_texts() <= MAX_RESAMPLED).then(|| {
        let grow = |draw| branch_hashes(&Tree::link(&profiles.resampled(draw).distances));
        let mut seen: Vec<u64> = (0..RESAMPLINGS).into_par_iter().flat_map_iter(grow).collect();
        seen.sort_unstable();
        let count =
            |hash| seen.partition_point(|&h| h <= hash) - seen.partition_point(|&h| h < hash);
        branch_hashes(tree)
            .into_iter()
            .map(|hash| count(hash) as f64 / RESAMPLINGS as f64)
            .collect()
    })
}

/// For each merge, a hash of the set of its texts.
fn branch_hashes(tree: &Tree) -> Vec<u64> {
    let mut hashes = Vec::from_iter((0..tree.n_texts()).map(|text| random([text; 3])));
    for merge in tree.merges() {
        hashes.push(hashes[merge.children[0]] ^ hashes[merge.children[1]]);
    }
    hashes.split_off(tree.n_texts())
}

/// The words with the highest mean z-score in the `members` of `texts`.
pub fn markers(
    members: &[usize],
    texts: &[&Text],
    profiles: &Profiles,
    featurizer: &Featurizer,
) -> Vec<String> {
    if members.len() == texts.len() {
        return Vec::new();
    }
    let mut ranked = Vec::from_iter(profiles.words.iter().map(|&hash| (0.0, hash)));
    for &member in members {
        let scores = profiles.word_scores(member);
        // The root keeps one text's favourite word from standing for all.
        let damped = scores.iter().map(|score| score.abs().sqrt().copysign(*score));
        ranked.iter_mut().zip(damped).for_each(|((sum, _), score)| *sum += score);
    }
    ranked.retain(|&(sum, _)| sum > 0.0);
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate(MARKERS);

    // Of a word's spellings, the last in sorted order is the one without capitals.
    let mut spellings: HashMap<u64, &str> = ranked.iter().map(|&(_, hash)| (hash, "")).collect();
    let mut read = 0;
    for part in members.iter().flat_map(|&member| sorted(&texts[member].parts)) {
        if read > SPELLING_BYTES && spellings.values().all(|spelling| !spelling.is_empty()) {
            break;
        }
        read += part.len();
        featurizer.words(part, |typed, hash| {
            if let Some(spelling) = spellings.get_mut(&hash) {
                *spelling = typed.max(spelling);
            }
        });
    }
    let spelled = ranked.iter().map(|(_, hash)| spellings[hash].to_owned());
    spelled.filter(|word| !word.is_empty()).collect()
}

fn sorted<'a>(parts: &[&'a str]) -> Vec<&'a str> {
    let mut parts = parts.to_vec();
    parts.sort_unstable();
    parts
}
