//! Every choice that depends on how much data there is, and of what shape.
//!
//! Sizes are in normalised characters, so that no script and no way of typing is favoured.

use std::ops::Range;

use super::sgd::Sgd;
use super::works::{Work, count_by_label};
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
    /// Whether the stack is fitted to labels with one work too, whose passages flatter its subject.
    pub stack_untested: bool,
    /// Whether each label gets a fitted bias.
    pub biases: bool,
    /// Whether the works are mostly single rows, which may lean on one another unseen.
    pub lone_rows: bool,
    /// Whether the number of works limits how sure a verdict may be.
    pub few_works: bool,
    /// From 0 to 1: how far the rows are short ones, from so many works that their number and
    /// their length are habits of genre.
    pub many_small_works: f64,
}

pub(super) struct RegressionPlan {
    /// The last may be partial. With none, there is no regression.
    pub passes: f64,
    /// The learning rate at the start. It falls evenly to nothing.
    pub rate: f32,
    /// The log odds by which a passage's label must lead before it stops teaching.
    pub margin: f32,
    /// The power of a feature's unevenness among the labels that its freedom follows.
    pub unevenness: f32,
    /// Whether a family with more occurrences than the words is held to their say.
    pub even_families: bool,
    pub max_features: usize,
    /// Whether examples are kept between passes, or read again.
    pub keep_examples: bool,
}

/// The sample's budget.
pub(super) const SAMPLE_SIZE: usize = 80_000_000;
pub(super) const MAX_FOLDS: usize = 5;
/// How much text is read to tell whether groups matter, and from how many works at least.
pub(super) const GROUP_TEST_SIZE: usize = 1_500_000;
pub(super) const GROUP_TEST_WORKS: usize = 1000;
/// The fewest words seen twice from which that can be told.
pub(super) const GROUP_TEST_WORDS: usize = 100;
/// About how much text is searched for the spellings of the telling words.
pub(super) const SPELLING_SIZE: usize = 3_000_000;
/// Passages of this many words on average are prose to be read in bulk, not lines with a form.
pub(super) const PROSE_WORDS: usize = 100;
/// A work of this many passages of prose is a book or an essay, not a note.
pub(super) const LONG_WORK: usize = 8;
/// A label with this many short rows comes as lines.
pub(super) const MANY_LINES: usize = 50;
/// About how much text is counted at a time, and the most of one work that is counted as one.
pub(super) const BATCH_SIZE: usize = 1 << 20;
pub(super) const STINT_SIZE: usize = 2 << 20;
/// The regression leaves features seen fewer times than this to the counts.
pub(super) const REGRESSION_MIN_COUNT: u64 = 2;
/// Passages of one work say much the same, so the stack takes about this many before other works'.
pub(super) const STACKED_PER_WORK: usize = 24;
/// The held-out passages that fully free the stack's shared weights, and those of each family.
pub(super) const TESTS_FOR_SHARED_WEIGHTS: f64 = 100.0;
pub(super) const TESTS_FOR_FAMILY_WEIGHTS: f64 = 1000.0;
/// A label with fewer works than this is held closer to no bias.
pub(super) const WORKS_FOR_A_BIAS: f64 = 50.0;
/// With about this many works, what is measured of one label starts to be believed.
pub(super) const WORKS_TO_BELIEVE: f64 = 20.0;
/// With about this many held-out works, how much they differ starts to be believed.
pub(super) const WORKS_FOR_A_DEVIATION: f64 = 10.0;
/// The fewest probes behind a knot, and the fewest works behind a promise of accuracy.
pub(super) const MIN_PROBES: usize = 40;
pub(super) const WORKS_FOR_A_PROMISE: usize = 4;

/// The families of any corpus. Prose takes only the first three, and `style` only the first.
const LEAN: [Family; 6] = [Words(1), Words(2), Chars(4), Closing(5), Length, Echo];
/// More families, each up to the size at which it stops paying for its time. They leave one by
/// one, so that no size is a cliff.
const MORE: [(Family, usize); 7] = [
    (Placed, 24_000_000),
    (Formed, 16_000_000),
    (Pairs(3), 12_000_000),
    (Letters(7), 8_000_000),
    (Chars(2), 6_000_000),
    (Chars(5), 4_000_000),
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
const KEPT_EXAMPLES_SIZE: usize = 16_000_000;
/// With this many labels that have whole works to hold out, the stack needs no others.
const ENOUGH_LABELS: usize = 4;
/// With more labels, each has too few held-out passages to earn a bias.
const MAX_BIASES: usize = 128;
/// Works are single rows if they average fewer passages than this.
const LONE_PASSAGES: usize = 4;
const FEW_WORKS: usize = 2000;
/// Between these numbers of works a label, they go from few to many.
const MANY_WORKS: Range<f64> = 20.0..100.0;
/// The most signals to hold, over all passages and labels.
const MAX_SIGNALS: usize = 16_000_000;
/// The most sums of held-out passages to hold, unless that leaves too few passages.
const MAX_PROBED_SUMS: usize = 2_000_000;
const MIN_PROBED: usize = 500;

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

        let n_works = count_by_label(works, n_labels);
        let n_tested = n_works.iter().filter(|&&n| n > 1).count();
        let most_works = n_works.into_iter().max().filter(|&most| most > 1).unwrap_or(MAX_FOLDS);
        let n_parts = (n_passages / ENOUGH_TESTS).max(MAX_FOLDS).min(most_works);
        let refit = n_parts <= 2 * MAX_FOLDS;
        let n_folds = match n_parts {
            ..MAX_FOLDS => n_parts,
            _ if refit => (ENOUGH_TESTS * n_parts).div_ceil(n_passages.max(1)).min(MAX_FOLDS),
            _ => 1,
        };

        let n_learners = n_folds + usize::from(refit);
        let regression = RegressionPlan::new(size, mean_words, n_labels, n_learners, refit, style);
        let works_a_label = works.len() as f64 / n_labels as f64;
        let many = (works_a_label - MANY_WORKS.start) / (MANY_WORKS.end - MANY_WORKS.start);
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
            n_probed: (MAX_PROBED_SUMS / n_labels).max(MIN_PROBED).min(enough(1_500_000)) / n_folds
                + 1,
            stack_untested: n_tested < ENOUGH_LABELS,
            biases: n_labels <= MAX_BIASES,
            lone_rows: n_given < LONE_PASSAGES * works.len(),
            few_works: works.len() < FEW_WORKS,
            many_small_works: if prose { 0.0 } else { many.clamp(0.0, 1.0) },
            families,
        }
    }
}

impl RegressionPlan {
    fn new(
        size: usize,
        mean_words: usize,
        n_labels: usize,
        n_learners: usize,
        refit: bool,
        style: bool,
    ) -> Self {
        let (stride, prose) = (Sgd::stride(n_labels), mean_words >= PROSE_WORDS);
        let work = (size * stride * n_learners + 1) as f64;
        let at_least = if work < 4.0 * MAX_REGRESSION_WORK { 1.0 } else { 0.0 };
        let (passes, weights) = match refit {
            true => (5.0, MAX_REGRESSION_WEIGHTS / n_learners.div_ceil(2)),
            // So many passages teach nearly all at the first sight.
            false => (1.5, CACHED_REGRESSION_WEIGHTS),
        };
        let passes = (MAX_REGRESSION_WORK / work).floor().clamp(at_least, passes);
        Self {
            passes,
            // The evidence in a long passage is spread thin, and needs longer steps.
            rate: 5.6 * ((mean_words as f32 / 20.0).max(1.0) / passes.max(1.0) as f32).sqrt(),
            // With all their features, long passages are soon told apart, by whatever came first.
            margin: if prose && !style { 2.0 } else { 0.0 },
            unevenness: if prose || style { 0.5 } else { 1.0 },
            even_families: prose,
            max_features: weights / stride,
            keep_examples: refit && size < KEPT_EXAMPLES_SIZE,
        }
    }
}
