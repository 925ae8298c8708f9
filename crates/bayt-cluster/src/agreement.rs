//! How well the clusters agree with labels that they never saw.

use std::collections::BTreeMap;

use crate::Clustering;

/// How well a [`Clustering`] agrees with labels. Texts with no label do not count in the figures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agreement {
    /// How many different labels there are.
    pub n_labels: usize,
    /// How many texts have a label, and a nearest text that has one.
    pub n_compared: usize,
    /// For how many of those the two labels are the same.
    pub n_same: usize,
    /// The adjusted Rand index of the clusters: 1 if they are just the labels, and about 0 by chance.
    pub rand_index: f64,
    /// The same for the tree cut into as many clusters as there are labels.
    pub rand_index_at_labels: f64,
    /// The texts that sit among another label's.
    pub strays: Vec<Stray>,
}

/// A text whose nearest has another label, which its cluster has more often than the text's own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stray {
    /// Its place among the members.
    pub member: usize,
    /// That other label.
    pub among: String,
}

impl Clustering {
    /// Compares the clusters with a label for each text of the input, where it has one. `None` if
    /// there are not two different labels.
    pub fn agreement(&self, labels: &[Option<&str>]) -> Option<Agreement> {
        let labels = Vec::from_iter(self.members.iter().map(|own| *labels.get(own.input)?));
        let totals = tally(labels.iter().copied().flatten());
        let n_labels = totals.len();
        if n_labels < 2 {
            return None;
        }
        let labelled = |clusters: Vec<usize>| {
            Vec::from_iter(labels.iter().zip(clusters).filter_map(|(&l, c)| Some((l?, c))))
        };
        let own = labelled(self.tree.cut(self.n_clusters));
        let sizes = tally(own.iter().copied());
        let strays = self.members.iter().enumerate().filter_map(|(at, member)| {
            let size = |label| sizes.get(&(label, member.cluster)).copied().unwrap_or(0);
            let among = labels[member.nearest].filter(|&among| Some(among) != labels[at])?;
            let fellows = labels[at].map_or(0, |own| size(own) - 1);
            // The only text of a label must be nearest to something.
            let least = labels[at].map_or(0, |own| usize::from(totals[own] == 1));
            (self.n_clusters > 1 && size(among) > fellows.max(least))
                .then(|| Stray { member: at, among: among.to_owned() })
        });
        let pairs =
            || labels.iter().zip(&self.members).filter_map(|(l, m)| l.zip(labels[m.nearest]));
        Some(Agreement {
            n_labels,
            n_compared: pairs().count(),
            n_same: pairs().filter(|(own, nearest)| own == nearest).count(),
            rand_index: adjusted_rand_index(&own),
            rand_index_at_labels: adjusted_rand_index(&labelled(self.tree.cut(n_labels))),
            strays: strays.collect(),
        })
    }
}

fn tally<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// Hubert and Arabie's: (index − expected) / (greatest − expected), over the pairs of texts.
fn adjusted_rand_index(texts: &[(&str, usize)]) -> f64 {
    fn pairs<T: Ord>(items: impl Iterator<Item = T>) -> f64 {
        tally(items).into_values().map(|n| n * (n - 1) / 2).sum::<usize>() as f64
    }
    let [in_labels, in_clusters] =
        [pairs(texts.iter().map(|text| text.0)), pairs(texts.iter().map(|text| text.1))];
    let expected = in_labels * in_clusters / pairs(texts.iter().map(|_| ()));
    let room = (in_labels + in_clusters) / 2.0 - expected;
    if room == 0.0 { 1.0 } else { (pairs(texts.iter()) - expected) / room }
}
