//! Whether confidence can be trusted: the reliability and coverage curves.

use crate::stats::share;

const BINS: usize = 15;

/// The rows whose top probability falls in one of 15 equal bins.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ReliabilityBin {
    /// The bin's lower edge, which belongs to the bin below.
    pub low: f64,
    /// The bin's upper edge.
    pub high: f64,
    /// The rows in the bin.
    pub rows: u64,
    /// Their mean top probability.
    pub confidence: f64,
    /// The share of them that were right.
    pub accuracy: f64,
}

/// What answering only at or above a given confidence would yield.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct CoveragePoint {
    /// The least top probability that gets an answer.
    pub min_confidence: f64,
    /// The rows that get an answer.
    pub rows: u64,
    /// Their share of all rows.
    pub coverage: f64,
    /// The share of them that are right.
    pub accuracy: f64,
}

/// Rows counted by their top probability.
#[derive(Debug, Clone)]
pub(crate) struct Calibration {
    edges: [f64; BINS + 1],
    bins: [Bucket; BINS],
    thresholds: Vec<f64>,
    /// The rows from each threshold up to the next.
    steps: Vec<Bucket>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Bucket {
    rows: u64,
    correct: u64,
    confidence: f64,
}

impl Calibration {
    pub fn new() -> Self {
        // Overconfident models crowd above 0.99, so the thresholds go on past it.
        let hundredths = (0..100).map(|step| f64::from(step) / 100.0);
        let thresholds: Vec<_> = hundredths.chain([0.995, 0.999, 0.9999]).collect();
        Self {
            edges: std::array::from_fn(|edge| edge as f64 / BINS as f64),
            bins: Default::default(),
            steps: vec![Bucket::default(); thresholds.len()],
            thresholds,
        }
    }

    pub fn add(&mut self, confidence: f64, correct: bool) {
        let bin = self.edges[1..BINS].partition_point(|&edge| edge < confidence);
        let step = self.thresholds[1..].partition_point(|&threshold| threshold <= confidence);
        for bucket in [&mut self.bins[bin], &mut self.steps[step]] {
            bucket.rows += 1;
            bucket.correct += u64::from(correct);
            bucket.confidence += confidence;
        }
    }

    fn rows(&self) -> u64 {
        self.bins.iter().map(|bin| bin.rows).sum()
    }

    pub fn error(&self) -> Option<f64> {
        let gaps: f64 =
            self.bins.iter().map(|bin| (bin.correct as f64 - bin.confidence).abs()).sum();
        (self.rows() > 0).then(|| gaps / self.rows() as f64)
    }

    pub fn reliability(&self) -> Vec<ReliabilityBin> {
        let describe = |(bin, edges): (&Bucket, &[f64])| {
            Some(ReliabilityBin {
                low: edges[0],
                high: edges[1],
                rows: bin.rows,
                accuracy: share(bin.correct, bin.rows)?,
                confidence: bin.confidence / bin.rows as f64,
            })
        };
        self.bins.iter().zip(self.edges.windows(2)).filter_map(describe).collect()
    }

    pub fn coverage(&self) -> Vec<CoveragePoint> {
        let all = self.rows();
        let (mut rows, mut correct) = (all, self.steps.iter().map(|step| step.correct).sum());
        let describe = |(step, &min_confidence): (&Bucket, &f64)| {
            let (coverage, accuracy) = (share(rows, all)?, share(correct, rows)?);
            let point = CoveragePoint { min_confidence, rows, coverage, accuracy };
            rows -= step.rows;
            correct -= step.correct;
            Some(point)
        };
        self.steps.iter().zip(&self.thresholds).map_while(describe).collect()
    }
}
