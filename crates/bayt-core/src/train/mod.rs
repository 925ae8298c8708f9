//! From rows to a model file: [`count`], then [`classic`] or [`tune`]. No stored model depends on
//! any of this, and nothing else in the crate imports it, so it is free to change.

mod classic;
mod count;
mod counts;
mod given;
mod trainer;
mod tune;

pub use counts::Counts;
pub use trainer::Trainer;

/// The highest of the ranks that are not among the `limit` highest, if there are so many. Ranks
/// end in a key, so that none are tied.
fn best_dropped<R: Ord + Copy>(mut ranks: Vec<R>, limit: usize) -> Option<R> {
    let place = ranks.len().checked_sub(limit)?.checked_sub(1)?;
    Some(*ranks.select_nth_unstable(place).1)
}
