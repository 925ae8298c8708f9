//! The choices that tuning made, for people to read.

use super::learn::{Recipe, Stack};
use super::plan::Plan;
use super::sample::{Preparation, Repeats, Sample, Work};
use crate::predict::CHOICES;

/// The plan, as names and values.
pub(super) fn choices(
    plan: &Plan,
    recipe: &Recipe,
    sample: &Sample,
    works: &[Work],
    prepared: &Preparation,
    n_foreign: usize,
    stack: &Stack,
) -> Vec<(String, String)> {
    let n_passages: usize = works.iter().map(|work| work.passages.len()).sum();
    let Repeats { copies, outvoted, shared, .. } = prepared.repeats;
    let values = [
        Some(match sample.passages.len() {
            all if n_passages + n_foreign < all => {
                format!("{n_passages} of {all}; the longest works are sampled")
            }
            _ => n_passages.to_string(),
        }),
        Some(match prepared.groups_dissolved {
            true => format!(
                "{}; the groups were ignored, as rows in one are no more alike than others",
                works.len()
            ),
            false => works.len().to_string(),
        }),
        Some(format!("{} of {} parts, in turn", plan.n_folds, plan.n_parts)),
        (plan.recipes.len() > 1).then(|| recipe.name.to_owned()),
        (recipe.min_count > 1)
            .then(|| format!("dropped if seen fewer than {} times", recipe.min_count)),
        Some(match recipe.regression.passes {
            passes if passes > 0.0 && stack.uses_regression() => format!("{passes} passes"),
            _ => "not used".to_owned(),
        }),
        (copies > 0).then(|| format!("{copies} passages counted with one that they repeat")),
        (outvoted > 0).then(|| format!("{outvoted} passages whose text mostly has another label")),
        (shared > 0).then(|| format!("{shared} left out")),
        (n_foreign > 0).then(|| format!("{n_foreign} left out, as unlike the rest of their works")),
    ];
    let given = CHOICES.into_iter().zip(values);
    given.filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}
