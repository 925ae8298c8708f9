//! One-against-the-rest ROC AUC: exact while the scores fit a fixed budget, binned beyond it.

use crate::stats::share;

const MAX_EXACT_ROWS: usize = 500_000;
const MAX_EXACT_SCORES: usize = 8_000_000;

/// Histogram cells to aim for, so that counting stays in the processor's cache.
const TARGET_CELLS: usize = 1 << 19;
/// Doublings of the absolute base-2 log odds between even odds and the smallest `f64`.
const OCTAVES: usize = 10;

/// Every row's probabilities, or as much of them as ranking needs.
#[derive(Debug, Clone)]
pub(crate) struct Ranking {
    n_classes: usize,
    actual: Vec<u32>,
    /// `n_classes` probabilities for each entry of `actual`.
    scores: Vec<f64>,
    /// Takes over from the two vectors when they are full.
    histogram: Option<Histogram>,
}

/// The area under one label's ROC curve.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Area {
    pub value: f64,
    pub max_error: f64,
}

impl Area {
    /// A label with no column has probability 0 on every row, so every pair of rows ties.
    pub const CHANCE: Self = Self { value: 0.5, max_error: 0.0 };
}

impl Ranking {
    pub fn new(n_classes: usize) -> Self {
        Self { n_classes, actual: Vec::new(), scores: Vec::new(), histogram: None }
    }

    pub fn add(&mut self, actual: u32, probabilities: &[f64]) {
        if self.actual.len() == MAX_EXACT_ROWS.min(MAX_EXACT_SCORES / self.n_classes).max(1) {
            self.switch_to_histogram();
        }
        if let Some(histogram) = &mut self.histogram {
            histogram.add(actual, probabilities);
        } else {
            self.actual.push(actual);
            self.scores.extend_from_slice(probabilities);
        }
    }

    fn switch_to_histogram(&mut self) {
        let mut histogram = Histogram::new(self.n_classes);
        self.rows().for_each(|(actual, scores)| histogram.add(actual, scores));
        *self = Self { histogram: Some(histogram), ..Self::new(self.n_classes) };
    }

    fn rows(&self) -> impl Iterator<Item = (u32, &[f64])> {
        self.actual.iter().copied().zip(self.scores.chunks_exact(self.n_classes))
    }

    /// Each column's area; `None` where its label is true of no row or of all.
    pub fn areas(&self) -> Vec<Option<Area>> {
        match &self.histogram {
            Some(histogram) => (0..self.n_classes).map(|class| histogram.area(class)).collect(),
            None => self.exact_areas(),
        }
    }

    /// Places each negative among the sorted positives, which with many labels are few.
    fn exact_areas(&self) -> Vec<Option<Area>> {
        let mut positives = vec![Vec::new(); self.n_classes];
        for (actual, scores) in self.rows() {
            if let Some(&score) = scores.get(actual as usize) {
                positives[actual as usize].push(score);
            }
        }
        positives.iter_mut().for_each(|scores| scores.sort_unstable_by(f64::total_cmp));

        // In halves, because a tie is half a win.
        let mut half_wins = vec![0; self.n_classes];
        for (actual, scores) in self.rows() {
            for (class, (&score, sorted)) in scores.iter().zip(&positives).enumerate() {
                if class != actual as usize {
                    let rest = &sorted[sorted.partition_point(|&positive| positive < score)..];
                    let tied = rest.first() == Some(&score);
                    let ties = if tied { rest.partition_point(|&p| p == score) } else { 0 };
                    half_wins[class] += (2 * rest.len() - ties) as u64;
                }
            }
        }
        let area = |(half_wins, sorted): (u64, Vec<f64>)| {
            let pairs = sorted.len() as u64 * (self.actual.len() - sorted.len()) as u64;
            Some(Area { value: share(half_wins, 2 * pairs)?, max_error: 0.0 })
        };
        half_wins.into_iter().zip(positives).map(area).collect()
    }
}

/// Scores counted by bin and label. A bin's labels lie side by side, because most of a row's
/// probabilities are alike.
#[derive(Debug, Clone)]
struct Histogram {
    n_classes: usize,
    /// Each octave has 2 to this power bins.
    precision: u32,
    all: Vec<u64>,
    positives: Vec<u64>,
    /// Room for one row's bins.
    bins: Vec<u32>,
}

impl Histogram {
    fn new(n_classes: usize) -> Self {
        let precision = (TARGET_CELLS / (2 * OCTAVES * n_classes)).max(16).ilog2();
        let cells = ((2 * OCTAVES) << precision) * n_classes;
        Self {
            n_classes,
            precision,
            all: vec![0; cells],
            positives: vec![0; cells],
            bins: Vec::new(),
        }
    }

    fn add(&mut self, actual: u32, probabilities: &[f64]) {
        let (n_classes, precision) = (self.n_classes, self.precision);
        self.bins.clear();
        self.bins.extend(probabilities.iter().map(|&probability| bin(probability, precision)));
        for (class, &bin) in self.bins.iter().enumerate() {
            self.all[bin as usize * n_classes + class] += 1;
        }
        if let Some(&bin) = self.bins.get(actual as usize) {
            self.positives[bin as usize * n_classes + actual as usize] += 1;
        }
    }

    fn area(&self, class: usize) -> Option<Area> {
        let (mut positives, mut negatives, mut wins, mut ties) = (0.0, 0.0, 0.0, 0.0);
        for cell in (class..self.all.len()).step_by(self.n_classes) {
            let here = self.positives[cell] as f64;
            let against = (self.all[cell] - self.positives[cell]) as f64;
            wins += here * negatives;
            ties += here * against;
            positives += here;
            negatives += against;
        }
        let pairs = positives * negatives;
        let max_error = ties / 2.0 / pairs;
        (pairs > 0.0).then(|| Area { value: wins / pairs + max_error, max_error })
    }
}

/// A bin number that never falls as the probability rises.
///
/// Naive Bayes spreads probabilities over hundreds of orders of magnitude, so bins are even in
/// the logarithm of the log odds. A float's bits serve as its logarithm at no cost.
fn bin(probability: f64, precision: u32) -> u32 {
    // The upper halves of the bits are enough, and let the compiler work on four at a time.
    let log = |value: f64| (value.abs().to_bits() >> 32) as i32;
    let log_odds = log(probability) - log(1.0 - probability);
    let one = (1 << (f64::MANTISSA_DIGITS - 1 - 32)) as f32;
    let octaves = ((log_odds as f32).abs() + one).to_bits() - one.to_bits();
    let middle = (OCTAVES << precision) as i32;
    let distance = ((octaves >> (f32::MANTISSA_DIGITS - 1 - precision)) as i32).min(middle - 1);
    // Below even odds the sign's ones turn `distance` into `-1 - distance`, with no branch.
    (middle + (distance ^ (log_odds >> 31))) as u32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn probability() -> impl Strategy<Value = f64> {
        prop_oneof![
            0.0..=1.0,
            (0.0..750.0f64).prop_map(|x| (-x).exp()),
            (0.0..40.0f64).prop_map(|x| 1.0 - (-x).exp()),
            prop::sample::select(vec![-0.0, 0.0, 0.5, 1.0]),
        ]
    }

    fn every_pair(rows: &[(u32, [f64; 3])], class: usize) -> Option<f64> {
        let (positives, negatives): (Vec<_>, Vec<_>) =
            rows.iter().partition(|(actual, _)| *actual as usize == class);
        crate::stats::mean(positives.iter().flat_map(|(_, p): &&(u32, [f64; 3])| {
            let credit = |p: f64, n: f64| f64::from(p > n) + f64::from(p == n) / 2.0;
            negatives.iter().map(move |(_, n)| credit(p[class], n[class]))
        }))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn bins_keep_order_and_range(a in probability(), b in probability(), precision in 4..15u32) {
            let (low, high) = (bin(a.min(b), precision), bin(a.max(b), precision));
            prop_assert!(low <= high && (high as usize) < (2 * OCTAVES) << precision);
        }

        #[test]
        fn both_paths_agree_with_counting_every_pair(
            rows in prop::collection::vec((0..4u32, prop::array::uniform3(probability())), 1..40),
        ) {
            let mut ranking = Ranking::new(3);
            rows.iter().for_each(|(actual, scores)| ranking.add(*actual, scores));
            let exact = ranking.areas();
            ranking.switch_to_histogram();
            for (class, area) in exact.into_iter().enumerate().chain((0..).zip(ranking.areas())) {
                let expected = every_pair(&rows, class);
                prop_assert_eq!(area.is_some(), expected.is_some());
                if let Some((area, expected)) = area.zip(expected) {
                    prop_assert!((area.value - expected).abs() <= area.max_error + 1e-12);
                }
            }
        }
    }

    #[test]
    fn past_the_bound_the_scores_are_dropped_and_the_area_holds() {
        let row = |i: usize| {
            let (actual, noise) = (i % 3 / 2, (i as f64 * 0.618_033_988_749_895).fract());
            let p = 0.7 * noise + 0.3 * actual as f64;
            (actual as u32, [1.0 - p, p])
        };
        let mut ranking = Ranking::new(2);
        (0..MAX_EXACT_ROWS).map(row).for_each(|(actual, scores)| ranking.add(actual, &scores));
        let exact = ranking.areas()[1].unwrap();
        assert_eq!(exact.max_error, 0.0);

        (0..3000).map(row).for_each(|(actual, scores)| ranking.add(actual, &scores));
        let binned = ranking.areas()[1].unwrap();
        assert_eq!(ranking.scores.capacity(), 0);
        assert!(binned.max_error > 0.0 && binned.max_error < 1e-4);
        assert!((binned.value - exact.value).abs() < 1e-4);
    }
}
