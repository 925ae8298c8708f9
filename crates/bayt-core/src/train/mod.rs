//! From rows to a model file: [`count`], then [`classic`] or [`tune`]. No stored model depends on
//! any of this, and nothing else in the crate imports it, so it is free to change.

mod batch;
mod classic;
mod count;
mod counts;
mod given;
mod trainer;
mod tune;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use counts::Counts;
pub use trainer::Trainer;

use crate::error::{Error, Result};

/// The flag by which another thread ends the training.
#[derive(Default)]
pub(crate) struct Stop(Arc<AtomicBool>);

impl Stop {
    fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }
}

/// The highest of the ranks that are not among the `limit` highest, if there are so many. Ranks
/// end in a [tie-break](crate::text::Key::tie_break), so that none are tied.
fn best_dropped<R: Ord + Copy>(mut ranks: Vec<R>, limit: usize) -> Option<R> {
    let place = ranks.len().checked_sub(limit)?.checked_sub(1)?;
    Some(*ranks.select_nth_unstable(place).1)
}
