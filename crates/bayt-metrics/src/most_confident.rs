//! The few highest-ranked items of a stream.

/// Keeps the most confident of the items offered to it, such as a classifier's worst mistakes.
///
/// ```
/// let mut mistakes = bayt_metrics::MostConfident::new(2);
/// for (confidence, text) in [(0.6, "unsure"), (0.99, "certain"), (0.8, "sure"), (0.8, "late")] {
///     mistakes.offer(confidence, || text.to_owned());
/// }
/// assert_eq!(mistakes.into_vec(), ["certain", "sure"]);
/// ```
#[derive(Debug, Clone)]
pub struct MostConfident<T> {
    limit: usize,
    kept: Vec<(f64, T)>,
}

impl<T> MostConfident<T> {
    /// Keeps at most `limit` items, which should be a handful.
    pub fn new(limit: usize) -> Self {
        Self { limit, kept: Vec::new() }
    }

    /// Offers an item, which is built only if it is kept. In a tie the earlier item stays ahead.
    pub fn offer(&mut self, confidence: f64, item: impl FnOnce() -> T) {
        let rank = self.kept.partition_point(|(kept, _)| kept.total_cmp(&confidence).is_ge());
        if rank < self.limit {
            self.kept.truncate(self.limit - 1);
            self.kept.insert(rank, (confidence, item()));
        }
    }

    /// The items kept, the most confident first.
    pub fn into_vec(self) -> Vec<T> {
        self.kept.into_iter().map(|(_, item)| item).collect()
    }
}
