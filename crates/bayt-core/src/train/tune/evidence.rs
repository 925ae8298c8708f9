//! What one feature's counts say about each label.
//!
//! Held-out scoring and the final table both come through here, the one with a group's own counts
//! taken out, so what is tuned is what is shipped.

use hashbrown::HashMap;

use super::Recipe;
use super::sample::Sampled;
use super::steadiness::steadiness;
use crate::format::Label;
use crate::parallel;
use crate::text::Key;
use crate::train::count::{Cell, Tally};

/// The knots stand at total counts of 1, 16 and 256.
const KNOT_BITS: f32 = 4.0;
/// How many weights each family has.
pub(super) const LANES: usize = 4;

/// The constants that turn counts into evidence.
pub(super) struct Evidence {
    alpha: f32,
    n_labels: usize,
    /// Whether counts that come from few groups are discounted.
    discount: bool,
    /// Empty unless repeats within a text count.
    steadiness: HashMap<Key, f32>,
    /// For each family and label, the total of its counts.
    totals: Vec<f32>,
    /// For each family, the mean of those totals.
    means: Vec<f32>,
    /// For each family and label: 1 / (α · total / mean).
    pub gains: Vec<f32>,
    /// For each label, the logarithm of its size beside the mean.
    pub log_sizes: Vec<f32>,
}

/// A sketch with this many of its 16 bits set says only "many groups".
const MANY: u32 = 11;

/// How many groups it takes to set this many of a sketch's `bins` bits.
fn groups_behind(set: u32, bins: u32) -> f32 {
    if set >= MANY {
        return f32::INFINITY;
    }
    ((1.0 - set as f32 / bins as f32).ln() / (15.0_f32 / 16.0).ln()).max(1.0)
}

/// [`groups_behind`] for a whole sketch, and for one that has lost the held-out group's bit.
static GROUPS_BEHIND: std::sync::LazyLock<[[f32; 17]; 2]> = std::sync::LazyLock::new(|| {
    [16, 15].map(|bins| std::array::from_fn(|set| groups_behind(set as u32, bins)))
});

impl Evidence {
    pub fn new(
        tally: &Tally,
        recipe: Recipe,
        labels: &[Label],
        alpha: f64,
        rows: &[Sampled],
    ) -> Self {
        let (n_families, n_labels) = (recipe.families().len(), labels.len());
        let mut evidence = Self {
            alpha: alpha as f32,
            n_labels,
            discount: !recipe.repeats() && groups_are_many(tally, labels),
            steadiness: if recipe.repeats() {
                steadiness(rows, tally, n_labels)
            } else {
                HashMap::new()
            },
            totals: Vec::new(),
            means: Vec::new(),
            gains: Vec::new(),
            log_sizes: Vec::new(),
        };
        let parts = parallel::map(tally.partitions().chunks(16), |partitions| {
            let mut totals = vec![0.0; (n_families + 1) * n_labels];
            for (key, cells) in partitions.iter().flat_map(|partition| partition.features()) {
                let (totals, steadiness) =
                    (&mut totals[key.family() * n_labels..], evidence.steadiness(key));
                cells.iter().for_each(|&cell| {
                    totals[cell.label()] += f64::from(evidence.count(cell) * steadiness)
                });
            }
            totals
        });
        let total = |at: usize| parts.iter().map(|part| part[at]).sum::<f64>() as f32;
        let mean = |totals: &[f32]| totals.iter().sum::<f32>() / n_labels as f32;
        evidence.totals = (0..n_families * n_labels).map(total).collect();
        evidence.means = evidence.totals.chunks(n_labels).map(mean).collect();
        evidence.gains =
            (0..n_families * n_labels).map(|at| evidence.gain_without(at, 0.0)).collect();
        let sizes = evidence.totals[..n_labels].iter();
        let mean_size = evidence.means[0].max(1.0);
        evidence.log_sizes = sizes.map(|size| (size.max(1.0) / mean_size).ln()).collect();
        evidence
    }

    /// What one sighting of a feature is worth.
    #[inline(always)]
    pub fn steadiness(&self, key: Key) -> f32 {
        self.steadiness.get(&key).copied().unwrap_or(1.0)
    }

    /// The total count of single words.
    pub fn n_words(&self) -> f64 {
        f64::from(self.means[0]) * self.n_labels as f64
    }

    /// An entry of [`Self::gains`], once `removed` is taken from its total.
    pub fn gain_without(&self, at: usize, removed: f32) -> f32 {
        self.means[at / self.n_labels] / (self.alpha * (self.totals[at] - removed).max(1.0))
    }

    /// What a cell's count is worth. A refrain that one poem repeats eight times says less about
    /// the poet than a phrase found in eight poems.
    #[inline(always)]
    pub fn count(&self, cell: Cell) -> f32 {
        self.worth(cell.count, GROUPS_BEHIND[0][cell.groups.count_ones() as usize])
    }

    /// What it is worth without `own` sightings, from the group that sets `bit`. Other groups may
    /// share that bit, so to be fair every label must lose it, with `own` = 0.
    pub fn count_without(&self, cell: Cell, own: u32, bit: u16) -> f32 {
        let groups = GROUPS_BEHIND[1][(cell.groups & !bit).count_ones() as usize];
        self.worth(cell.count.saturating_sub(own), groups)
    }

    #[inline(always)]
    fn worth(&self, count: u32, groups: f32) -> f32 {
        let count = count as f32;
        let groups = groups.min(count);
        if self.discount { (groups * (groups * count).sqrt()).sqrt() } else { count }
    }
}

/// Whether every label with many rows has many groups. Where one has a handful, even its commonest
/// words come from few groups, and discounting them would hand its texts to the others.
fn groups_are_many(tally: &Tally, labels: &[Label]) -> bool {
    let mut sketches = vec![0; labels.len()];
    let coarse = |sketches: &[u16]| {
        labels
            .iter()
            .zip(sketches)
            .any(|(label, &sketch)| u64::from(sketch.count_ones()) < (label.rows / 8).min(14))
    };
    tally.partitions().iter().any(|partition| {
        let cells = partition.features().flat_map(|(_, cells)| cells);
        cells.for_each(|cell| sketches[cell.label()] |= cell.groups);
        !coarse(&sketches)
    })
}

/// Turns one feature's (label, count) pairs into (label, evidence), and returns how much each of
/// its family's weights applies to it.
///
/// Three of the weights are the knots of a line over the logarithm of the total count, since rare
/// and common features deserve different trust. The fourth grows as the count gathers in one label.
#[inline(always)]
pub(super) fn weigh(row: &mut [(usize, f32)], gains: &[f32], steadiness: f32) -> [f32; LANES] {
    let (mut total, mut squares) = (0.0, 0.0);
    for (label, count) in row {
        total += *count;
        squares += *count * *count;
        *count = steadiness * (1.0 + *count * gains[*label]).ln();
    }
    let place = (total.log2() / KNOT_BITS).clamp(0.0, 2.0);
    let knot = |at: f32| (1.0 - (place - at).abs()).max(0.0);
    [knot(0.0), knot(1.0), knot(2.0), squares.sqrt() / total]
}
