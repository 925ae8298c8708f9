//! Every choice that depends on how much data there is, and of what shape.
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
    /// The most passages to learn from one work.
    pub work_passages: usize,
    /// Whether the counts of passages that the sample had no room for are used. They are not where
    /// works are capped, as they would undo the cap.
    pub use_overflow: bool,
    /// Whether a feature must turn up in the works of other labels too, to count in full. In prose
    /// that removes names and subjects. In short rows, a word that keeps to one label is the point.
    pub steady_across_labels: bool,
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
    /// The most held-out passages of one fold to fit the stack to, and to make probes from.
    pub n_stacked: usize,
    pub n_probed: usize,
    /// Whether each label gets a fitted bias.
    pub biases: bool,
    /// Whether the number of works limits how sure a verdict may be.
    pub few_works: bool,
    /// From 0 to 1: how far a single text's prior follows the labels' rows, rather than their works.
    pub rows_in_prior: f64,
}

pub(super) struct RegressionPlan {
    /// The last may be partial. With none, there is no regression.
    pub passes: f64,
    /// The learning rate at the start. It falls evenly to nothing.
    pub rate: f32,
    pub max_features: usize,
    /// Whether examples are kept between passes, or read again.
    pub keep_examples: bool,
}

/// The sample's budget.
pub(super) const SAMPLE_SIZE: usize = 80_000_000;
pub(super) const MAX_FOLDS: usize = 5;
/// How much text is read to tell whether groups matter.
pub(super) const GROUP_TEST_SIZE: usize = 1_500_000;
/// Passages of this many words on average are prose to be read in bulk, not lines with a form.
pub(super) const PROSE_WORDS: usize = 100;
/// A work of this many passages of prose is a book or an essay, not a note.
pub(super) const LONG_WORK: usize = 8;
/// About how much text is counted at a time, and the most of one work that is counted as one.
pub(super) const BATCH_SIZE: usize = 1 << 20;
pub(super) const STINT_SIZE: usize = 2 << 20;

/// The families of any corpus. Prose takes only the first three, and `style` only the first.
const LEAN: [Family; 6] = [Words(1), Words(2), Chars(4), Closing(5), Length, Echo];
/// More families, each up to the size at which it stops paying for its time. They leave one by
/// one, so that no size is a cliff.
const MORE: [(Family, usize); 7] = [
    (Placed, 24_000_000),
    (Formed, 16_000_000),
    (Pairs(3), 12_000_000),
    (Letters(7), 8_000_000),
    (Chars(3), 6_000_000),
    (Letters(5), 4_000_000),
    (Opening(6), 4_000_000),
];
/// The middle of the range, 200 to 1,000, that stylometry usually takes.
const STYLE_WORDS: usize = 500;
/// The words and marks taken from one work of prose, or more while all works fit the budget.
const WORK_WORDS: usize = 60_000;
const PROSE_BUDGET: usize = 3_000_000;
/// Past this size, features seen once fill most of the file and add next to nothing.
const CROWDED_SIZE: usize = 8_000_000;
const CROWDED_FEATURES: usize = 1_000_000;
/// Holding out more passages than this hardly moves a few dozen weights.
const ENOUGH_TESTS: usize = 16_000;
/// The most characters × labels × passes × learners to take on: some seconds.
const MAX_REGRESSION_WORK: f64 = 7.5e9;
const MAX_REGRESSION_WEIGHTS: usize = 12_000_000;
const CACHED_REGRESSION_WEIGHTS: usize = 5_000_000;
/// The most signals to hold, over all passages and labels.
const MAX_SIGNALS: usize = 16_000_000;

pub(super) fn overflow_families(preset: Preset) -> &'static [Family] {
    if preset == Preset::Style { &LEAN[..1] } else { &LEAN }
}

pub(super) fn features(families: &[Family]) -> Features {
    Features { normalizer: NORMALIZER, passage: PASSAGE, families: families.to_vec() }
}

impl Plan {
    pub fn new(settings: &Settings, works: &[Work], n_labels: usize, n_overflow: usize) -> Self {
        let passages = || works.iter().flat_map(|work| work.passages);
        let n_given = passages().count().max(1);
        let mean_words = passages().map(|own| usize::from(own.n_words)).sum::<usize>() / n_given;
        let (prose, style) = (mean_words >= PROSE_WORDS, settings.preset == Preset::Style);

        // A long book must not outvote a short one, and past a point it says little more.
        let mut lengths = Vec::from_iter(works.iter().map(|work| work.passages.len()));
        lengths.sort_unstable();
        let median = lengths.get(lengths.len() / 2).copied().unwrap_or(0);
        let cap = median
            .min(PROSE_BUDGET / mean_words.max(1) / works.len().max(1))
            .max(WORK_WORDS / mean_words.max(1));
        let work_passages = if prose { cap } else { usize::MAX };
        let n_passages = lengths.iter().map(|&length| length.min(work_passages)).sum::<usize>();
        let size = passages().map(|own| own.size as usize).sum::<usize>() / n_given * n_passages;

        let lean = match (style, prose) {
            (true, _) => &LEAN[..1],
            (_, true) => &LEAN[..3],
            _ => &LEAN,
        };
        let more =
            MORE.iter().filter(|&&(_, limit)| !style && !prose && size <= limit && n_overflow == 0);
        let families = Vec::from_iter(lean.iter().chain(more.map(|(family, _)| family)).copied());
        let crowded = size > CROWDED_SIZE;
        let max_features = match settings.max_features {
            Some(limit) => limit.get(),
            None if style => STYLE_WORDS,
            None if crowded => CROWDED_FEATURES + n_overflow / 16,
            None => usize::MAX,
        };

        let mut n_works = vec![0; n_labels];
        works.iter().for_each(|work| n_works[work.label()] += 1);
        let most_works = n_works.into_iter().max().filter(|&most| most > 1).unwrap_or(MAX_FOLDS);
        let n_parts = (n_passages / ENOUGH_TESTS).max(MAX_FOLDS).min(most_works);
        let refit = n_parts <= 2 * MAX_FOLDS;
        let n_folds = match n_parts {
            ..MAX_FOLDS => n_parts,
            _ if refit => (ENOUGH_TESTS * n_parts).div_ceil(n_passages.max(1)).min(MAX_FOLDS),
            _ => 1,
        };

        let (stride, n_learners) = (Sgd::stride(n_labels), n_folds + usize::from(refit));
        let work = (size * stride * n_learners + 1) as f64;
        let at_least = if work < 4.0 * MAX_REGRESSION_WORK { 1.0 } else { 0.0 };
        let (passes, weights) = match refit {
            true => (5.0, MAX_REGRESSION_WEIGHTS / n_learners.div_ceil(2)),
            // So many passages teach nearly all at the first sight.
            false => (1.5, CACHED_REGRESSION_WEIGHTS),
        };
        let passes = (MAX_REGRESSION_WORK / work).floor().clamp(at_least, passes);
        let regression = RegressionPlan {
            passes,
            // The evidence in a long passage is spread thin, and needs longer steps.
            rate: 5.6 * ((mean_words as f32 / 20.0).max(1.0) / passes.max(1.0) as f32).sqrt(),
            max_features: weights / stride,
            keep_examples: refit && size < 16_000_000,
        };
        let enough = |words: usize| (words / mean_words.max(1)).min(24_000);
        let n_signals = 4 * (families.len() + 1);
        Self {
            work_passages,
            use_overflow: n_passages > n_given / 10 * 9,
            steady_across_labels: prose,
            min_count: if crowded { 2 } else { 1 },
            max_features,
            by_frequency: style,
            n_parts,
            n_folds,
            refit,
            regression,
            n_stacked: (MAX_SIGNALS / (n_labels * n_signals)).min(enough(600_000)) / n_folds + 1,
            n_probed: (2_000_000 / n_labels).min(enough(1_500_000)) / n_folds + 1,
            // With more labels, each has too few held-out passages to earn one.
            biases: n_labels <= 128,
            few_works: works.len() < 2000,
            rows_in_prior: if prose {
                0.0
            } else {
                ((works.len() as f64 - 200.0) / 600.0).clamp(0.0, 1.0)
            },
            families,
        }
    }
}
