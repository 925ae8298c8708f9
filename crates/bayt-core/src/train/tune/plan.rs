//! Every choice that depends on how much data there is.
//!
//! Sizes are in normalised characters, so that no script and no way of typing is favoured.

use super::sgd::Sgd;
use super::works::Work;
use crate::format::v2::Features;
use crate::settings::{Preset, Settings};
use crate::text::Family::{self, *};
use crate::text::{NORMALIZER, PASSAGE};

/// How one corpus is learned.
pub(super) struct Plan {
    pub families: Vec<Family>,
    pub alpha: f32,
    /// The most passages to learn from one work.
    pub work_passages: usize,
    /// Features seen fewer times than this are dropped.
    pub min_count: u64,
    pub max_features: usize,
    /// Whether those kept are the most frequent, rather than the most telling.
    pub by_frequency: bool,
    /// Each label's works are dealt into `n_parts`, and the first `n_folds` are held out in turn.
    pub n_parts: usize,
    pub n_folds: usize,
    /// Whether the regression is trained once more on everything, or the first fold's serves.
    pub refit: bool,
    pub regression: RegressionPlan,
    /// The most held-out passages to fit the signals' weights to, and to calibrate on, in one fold.
    pub n_stacked: usize,
    pub n_probed: usize,
}

pub(super) struct RegressionPlan {
    /// With none, there is no regression.
    pub passes: usize,
    pub max_features: usize,
    /// Whether examples are kept between passes, or read again.
    pub keep_examples: bool,
}

/// The sample's budget.
pub(super) const SAMPLE_SIZE: usize = 80_000_000;
pub(super) const MAX_FOLDS: usize = 5;
/// How much text is read to tell whether groups matter, and the agreement below which they do not.
pub(super) const GROUP_TEST_SIZE: usize = 1_500_000;
pub(super) const ARBITRARY_KAPPA: f64 = 0.03;

/// The families of the largest corpora.
const LEAN: [Family; 7] = [Words(1), Words(2), Chars(3), Chars(5), Pairs(1), Closing(3), Length];
const RICH: [Family; 10] = [
    Words(1),
    Words(2),
    Chars(3),
    Chars(5),
    Pairs(3),
    Closing(6),
    Length,
    Letters(4),
    Letters(7),
    Opening(6),
];

pub(super) fn overflow_families(preset: Preset) -> &'static [Family] {
    if preset == Preset::Style { &LEAN[..1] } else { &LEAN }
}

pub(super) fn features(families: &[Family]) -> Features {
    Features { normalizer: NORMALIZER, passage: PASSAGE, families: families.to_vec() }
}

impl Plan {
    pub fn new(settings: &Settings, works: &[Work], n_labels: usize) -> Self {
        let n_all: usize = works.iter().map(|work| work.passages.len()).sum();
        let long = works.iter().map(Work::size).sum::<usize>() > 600 * n_all;
        let work_passages = if long { 200.0_f64 as usize } else { usize::MAX };
        let n_passages: usize =
            works.iter().map(|work| work.passages.len().min(work_passages)).sum();
        let size: usize = works
            .iter()
            .map(|work| work.size() * work.passages.len().min(work_passages) / work.passages.len())
            .sum();
        let style = settings.preset == Preset::Style;
        let mut families = if size > 4_000_000 { LEAN.to_vec() } else { RICH.to_vec() };
        if long {
            families = LEAN[..2].to_vec()
        }
        let mask = 0.0_f64 as usize;
        if mask > 0 {
            let all = [
                Words(1),
                Words(2),
                Chars(3),
                Chars(5),
                Pairs(1),
                Closing(3),
                Length,
                Chars(4),
                Words(3),
                Letters(4),
                Letters(6),
                Chars(6),
            ];
            families = (0..all.len()).filter(|i| mask >> i & 1 == 1).map(|i| all[i]).collect();
        }
        if style {
            families.truncate(1)
        }
        let mut n_works = vec![0; n_labels];
        works.iter().for_each(|work| n_works[work.label()] += 1);
        let most = n_works.iter().copied().max().unwrap_or(0);
        let tests = 16000.0_f64 as usize;
        let n_parts =
            (n_passages / tests).max(5.0_f64 as usize).min(if most > 1 { most } else { MAX_FOLDS });
        let n_folds =
            (tests * n_parts).div_ceil(n_passages.max(1)).clamp(1, n_parts.min(MAX_FOLDS));
        let n_folds = if n_parts > 10 {
            1
        } else if n_parts < MAX_FOLDS {
            n_parts
        } else {
            n_folds
        };
        let stride = Sgd::stride(n_labels);
        let passes = (24e9 / (size * stride * (n_folds + 1) + 1) as f64)
            .min(if n_passages < 100_000 { 3.0 } else { 2.0 });
        Self {
            alpha: settings.alpha as f32,
            work_passages,
            min_count: (if size > 6_000_000 { 2.0 } else { 1.0 }) as u64,
            max_features: settings
                .max_features
                .map_or(if style { 500 } else { 1e9_f64 as usize }, usize::from),
            by_frequency: style,
            n_parts,
            n_folds,
            refit: n_parts <= 10,
            regression: RegressionPlan {
                passes: passes as usize,
                max_features: 12e6_f64 as usize / stride,
                keep_examples: size < 16_000_000,
            },
            n_stacked: (16e6_f64 as usize / (n_labels * 4 * (families.len() + 1))).min(24_000)
                / n_folds
                + 1,
            n_probed: (2_000_000 / n_labels).min(24_000) / n_folds + 1,
            families,
        }
    }
}
