//! Every choice that depends on how much data there is, and of what shape.
//!
//! Sizes are in normalised characters, so that no script and no way of typing is favoured.

use std::ops::Range;

use super::families;
use super::learn::{Recipe, RegressionRecipe, Sgd};
use super::sample::works::{are_prose, count_by_label};
use super::sample::{MAX_FOLDS, Sample, Work};
use crate::predict::Lines;
use crate::settings::{Preset, Settings};

/// How one corpus is learned.
pub(super) struct Plan {
    /// The ways to learn that are worth a trial. The first is taken unless another does better.
    pub recipes: Vec<Recipe>,
    pub has_others: bool,
    /// If the rows are single lines.
    pub lines: Option<Lines>,
    /// Whether the counts of passages that the sample had no room for are used. They are only where
    /// each is a work of its own, since no fold could hold out the rest of a work.
    pub use_overflow: bool,
    /// Each label's works are dealt into `n_parts`, and the first `n_folds` are held out in turn.
    pub n_parts: usize,
    pub n_folds: usize,
    /// Whether the regression is trained once more on everything, or the first fold's serves.
    pub refit: bool,
    /// The most held-out passages of one fold to fit the stack to, and to make probes from.
    pub n_stacked: usize,
    pub n_probed: usize,
    /// Whether the stack is fitted to labels with one work too, whose passages flatter its subject.
    pub stack_untested: bool,
    /// Whether a fold lacks so much of most labels that what the rest would add must be measured.
    pub measure_growth: bool,
    /// See [`Labels::many_small_works`](super::calibrate::Labels::many_small_works).
    pub many_small_works: f64,
}

/// Passages of one work say much the same, so the stack takes about this many before other works'.
pub(super) const STACKED_PER_WORK: usize = 24;
/// The middle of the range, 200 to 1,000, that stylometry usually takes.
const STYLE_WORDS: usize = 500;
/// The words and marks taken from one work of prose, or more while all works fit the budget.
const WORK_WORDS: usize = 60_000;
const PROSE_BUDGET: usize = 3_000_000;
/// A work may count for this many of its label's usual works, or for this share of the corpus's.
const USUAL_WORKS: usize = 64;
const CORPUS_SHARE: usize = 16;
/// Past this size, features seen once fill most of the file and add next to nothing.
const CROWDED_SIZE: usize = 8_000_000;
const CROWDED_FEATURES: usize = 1_000_000;
/// Holding out more passages than this hardly moves a few dozen weights.
const ENOUGH_TESTS: usize = 16_000;
/// Fewer are enough if they come from this many works.
const ENOUGH_WORKS: usize = 5_000;
/// The most held-out words to fit the stack to, and to make probes from.
const STACKED_WORDS: usize = 600_000;
const PROBED_WORDS: usize = 1_500_000;
/// The most characters × labels × passes × learners to take on: some seconds.
const MAX_REGRESSION_WORK: f64 = 7.5e9;
/// The most weights in each of several regressions, and in a single one. More would leave the cache.
const REFITTED_WEIGHTS: usize = 3_000_000;
const SINGLE_WEIGHTS: usize = 5_000_000;
/// Up to this size, passages are made into examples once and kept.
const KEPT_EXAMPLES_SIZE: usize = 16_000_000;
/// With this many labels that have whole works to hold out, the stack needs no others.
const ENOUGH_LABELS: usize = 4;
/// With more labels, each has too few held-out passages to earn a bias.
const MAX_BIASES: usize = 128;
/// More other authors than this share labels.
const MAX_OTHERS_LABELS: usize = 96;
/// Works longer than this are books.
const BOOK_PASSAGES: usize = 16;
/// Between these numbers of works a label, they go from few to many.
const MANY_WORKS: Range<f64> = 20.0..100.0;
/// The most signals to hold, over all passages and labels.
const MAX_SIGNALS: usize = 16_000_000;
/// The most sums of held-out passages to hold, unless that leaves too few passages.
const MAX_PROBED_SUMS: usize = 2_000_000;
const MIN_PROBED: usize = 500;

/// How much there is in some works.
struct Shape {
    n_passages: usize,
    size: usize,
    /// The words and marks in a passage, on average.
    mean_words: usize,
}

impl Shape {
    fn of(works: &[Work]) -> Self {
        let n_passages = works.iter().map(|work| work.passages.len()).sum::<usize>();
        let n_words: usize = works.iter().map(Work::n_words).sum();
        let size = works.iter().map(Work::size).sum();
        Self { n_passages, size, mean_words: (n_words / n_passages.max(1)).max(1) }
    }
}

fn median(mut values: Vec<usize>) -> usize {
    let middle = values.len() / 2;
    if values.is_empty() { 0 } else { *values.select_nth_unstable(middle).1 }
}

/// The most labels to give other authors. Where the size of the model is capped they share one.
pub(super) fn others_labels(settings: &Settings) -> usize {
    if settings.max_features.is_some() { 1 } else { MAX_OTHERS_LABELS }
}

/// Shortens the works that would outweigh the rest. A long book must not outvote a short one, nor
/// an attachment in one row fill the model.
pub(super) fn cap(works: &mut [Work], n_labels: usize) {
    let mut sizes = vec![Vec::new(); n_labels];
    works.iter().for_each(|work| sizes[work.label()].push(work.size()));
    let share = median(sizes.concat()) * works.len() / CORPUS_SHARE;
    let caps = Vec::from_iter(sizes.into_iter().map(|own| share.max(USUAL_WORKS * median(own))));
    works.iter_mut().for_each(|work| work.truncate(caps[work.label()]));

    if are_prose(works) {
        let shape = Shape::of(works);
        let usual = median(works.iter().map(|work| work.passages.len()).collect());
        let cap = usual.min(PROSE_BUDGET / shape.mean_words / works.len());
        let cap = cap.max(WORK_WORDS / shape.mean_words);
        works.iter_mut().for_each(|own| *own = own.first(cap));
    }
}

impl Plan {
    pub fn new(
        settings: &Settings,
        sample: &Sample,
        works: &[Work],
        n_labels: usize,
        n_overflow: usize,
        has_others: bool,
    ) -> Self {
        let shape @ Shape { n_passages, size, mean_words } = Shape::of(works);
        let (prose, style) = (are_prose(works), settings.preset == Preset::Style);
        let passages = || works.iter().flat_map(|work| work.passages);
        let use_overflow = !has_others
            && n_overflow > 0
            && passages().filter(|own| own.stands_alone()).count() > n_passages / 10 * 9;
        let crowded = size > CROWDED_SIZE;
        let max_features = match settings.max_features {
            Some(limit) => limit.get(),
            None if style => STYLE_WORDS * (1 + settings.evidence.family().iter().len()),
            None if crowded => CROWDED_FEATURES + if use_overflow { n_overflow / 16 } else { 0 },
            None => usize::MAX,
        };

        let n_works = count_by_label(works, n_labels);
        let n_tested = n_works.iter().filter(|&&n| n > 1).count();
        let most_works =
            n_works.iter().copied().max().filter(|&most| most > 1).unwrap_or(MAX_FOLDS);
        let n_parts = (n_passages / ENOUGH_TESTS).max(MAX_FOLDS).min(most_works);
        let refit = has_others || n_parts <= 2 * MAX_FOLDS && !use_overflow;
        let n_folds = match n_parts {
            _ if !refit => 1,
            ..MAX_FOLDS => n_parts,
            _ => {
                let enough = |tests: usize, all: usize| (tests * n_parts).div_ceil(all.max(1));
                let for_works =
                    if has_others { MAX_FOLDS } else { enough(ENOUGH_WORKS, works.len()) };
                enough(ENOUGH_TESTS, n_passages).min(for_works).min(MAX_FOLDS)
            }
        };

        let short_rows = Recipe {
            name: "short rows",
            families: families::of_short_rows(if n_overflow > 0 { usize::MAX } else { size }),
            alpha: settings.alpha as f32,
            steady_across_labels: false,
            min_count: if crowded { 2 } else { 1 },
            max_features,
            by_frequency: false,
            regression: regression(&shape, n_labels, n_folds + usize::from(refit), refit),
            biases: n_labels <= MAX_BIASES,
        };
        let mut recipes = match (style, prose) {
            (true, _) => vec![for_style(short_rows, prose)],
            (_, false) => vec![short_rows],
            (_, true) => vec![for_authors(short_rows.clone()), for_subjects(short_rows)],
        };
        recipes
            .iter_mut()
            .for_each(|own| families::add_evidence(&mut own.families, settings.evidence));
        // Other authors make it a question of authors.
        // A trial needs whole works to hold out, and room for many: in slices of books the names
        // are too rare to mislead. And the overflow was counted in the first recipe's families.
        let is_books =
            median(works.iter().map(|work| work.passages.len()).collect()) > BOOK_PASSAGES;
        if has_others || 2 * n_tested < n_labels || is_books || use_overflow {
            recipes.truncate(1);
        }
        let n_families = recipes.iter().map(|recipe| recipe.families.len()).max().unwrap_or(0);
        let n_signals = 4 * (n_families + 1);

        let works_a_label = works.len() as f64 / n_labels as f64;
        let many = (works_a_label - MANY_WORKS.start) / (MANY_WORKS.end - MANY_WORKS.start);
        let enough = |words: usize| (words / mean_words).min(24_000);
        Self {
            recipes,
            lines: if prose { None } else { lines(sample, works, &shape) },
            has_others,
            use_overflow,
            n_parts,
            n_folds,
            refit,
            n_stacked: (MAX_SIGNALS / (n_labels * n_signals)).min(enough(STACKED_WORDS)) / n_folds
                + 1,
            n_probed: (MAX_PROBED_SUMS / n_labels).max(MIN_PROBED).min(enough(PROBED_WORDS))
                / n_folds
                + 1,
            stack_untested: n_tested < ENOUGH_LABELS,
            measure_growth: n_passages >= 2 * works.len()
                && (2..MAX_FOLDS)
                    .contains(&median(n_works.into_iter().filter(|&n| n > 1).collect())),
            many_small_works: if prose { 0.0 } else { many.clamp(0.0, 1.0) },
        }
    }
}

/// The rows are lines if nine in ten have no line break. They are all of a size, as verse is, if only
/// one in a hundred is half as long again as their mean. Two such lines typed as one nearly always are.
fn lines(sample: &Sample, works: &[Work], shape: &Shape) -> Option<Lines> {
    let step = shape.n_passages / ENOUGH_TESTS + 1;
    let some = || works.iter().flat_map(|work| work.passages).step_by(step);
    let longest = 3 * shape.size / (2 * shape.n_passages.max(1));
    let n_broken = some().filter(|own| Lines::has_breaks(sample.text(own).trim())).count();
    let n_long = some().filter(|own| own.size as usize > longest).count();
    let n = some().count();
    (10 * n_broken < n).then_some(Lines { longest: (100 * (n_long + 1) < n).then_some(longest) })
}

fn for_style(mut recipe: Recipe, prose: bool) -> Recipe {
    (recipe.name, recipe.families) = ("style", families::STYLE.to_vec());
    (recipe.steady_across_labels, recipe.by_frequency) = (prose, true);
    recipe.regression.damp_unevenness = true;
    recipe
}

fn for_authors(mut recipe: Recipe) -> Recipe {
    (recipe.name, recipe.families) = ("authors", families::AUTHORS.to_vec());
    recipe.steady_across_labels = true;
    // With all their features, long passages are soon told apart, by whatever came first.
    recipe.regression = RegressionRecipe {
        margin: 4.0,
        damp_unevenness: true,
        even_families: true,
        ..recipe.regression
    };
    recipe
}

/// A subject is told by its rare words, and by those that keep to it.
fn for_subjects(recipe: Recipe) -> Recipe {
    let mut recipe = for_authors(recipe);
    (recipe.name, recipe.families) = ("subjects", families::SUBJECTS.to_vec());
    (recipe.steady_across_labels, recipe.regression.idf_power) = (false, 3);
    recipe
}

/// As much regression as some seconds allow.
fn regression(shape: &Shape, n_labels: usize, n_learners: usize, refit: bool) -> RegressionRecipe {
    let stride = Sgd::stride(n_labels);
    let work = (shape.size * stride * n_learners + 1) as f64;
    let at_least = if work < 4.0 * MAX_REGRESSION_WORK { 1.0 } else { 0.0 };
    let (passes, weights) = match refit {
        true => (5.0, REFITTED_WEIGHTS),
        // So many passages teach nearly all at the first sight.
        false => (1.5, SINGLE_WEIGHTS),
    };
    let passes = (MAX_REGRESSION_WORK / work).floor().clamp(at_least, passes);
    RegressionRecipe {
        passes,
        // The evidence in a long passage is spread thin, and needs longer steps.
        rate: 5.6 * ((shape.mean_words as f32 / 20.0).max(1.0) / passes.max(1.0) as f32).sqrt(),
        margin: 0.0,
        damp_unevenness: false,
        idf_power: 1,
        even_families: false,
        max_features: weights / stride,
        keep_examples: refit && shape.size < KEPT_EXAMPLES_SIZE,
    }
}
