//! The few dozen sums that a passage's score for one label is made of.

/// One value for each signal: a passage's sums for one label, the weights that they get, or what
/// those weights are believed to be beforehand.
#[derive(Clone)]
pub(super) struct Signals<T> {
    /// Plain Naive Bayes: all of the evidence.
    pub naive_bayes: T,
    /// The regression's score.
    pub regression: T,
    /// The logarithm of the label's size, once for each known feature.
    pub size: T,
    /// The evidence again, apart for each family.
    pub families: Vec<Trust<T>>,
}

/// One family's evidence, apart by the kind of feature, since kinds deserve different trust.
#[derive(Clone, Copy, Default)]
pub(super) struct Trust<T> {
    /// A feature is shared between the nearest two of these, by its total count.
    pub rare: T,
    pub middling: T,
    pub common: T,
    /// This grows as a feature gathers in one label: Simpson's index of the labels' rates.
    pub lopsided: T,
}

impl<T: Copy> Signals<T> {
    pub fn all(value: T, n_families: usize) -> Self {
        let families = vec![Trust::from([value; 4]); n_families];
        Self { naive_bayes: value, regression: value, size: value, families }
    }

    /// The values as a list, with `pad` to make up whole vectors of four.
    pub fn list(&self, pad: T) -> impl Iterator<Item = T> {
        let shared = [self.naive_bayes, self.regression, self.size, pad];
        shared.into_iter().chain(self.families.iter().flat_map(|trust| trust.list()))
    }

    /// The reverse of [`list`](Self::list).
    pub fn from_list(values: &[T]) -> Self {
        let fours = values.as_chunks().0;
        let [naive_bayes, regression, size, _] = fours[0];
        Self {
            naive_bayes,
            regression,
            size,
            families: fours[1..].iter().copied().map(Trust::from).collect(),
        }
    }
}

impl<T: Copy> Trust<T> {
    #[inline(always)]
    pub fn list(self) -> [T; 4] {
        [self.rare, self.middling, self.common, self.lopsided]
    }
}

impl<T> From<[T; 4]> for Trust<T> {
    #[inline(always)]
    fn from([rare, middling, common, lopsided]: [T; 4]) -> Self {
        Self { rare, middling, common, lopsided }
    }
}

impl Trust<f32> {
    /// All of the evidence, whatever its kind.
    pub fn plain(self) -> f32 {
        self.rare + self.middling + self.common
    }

    #[inline(always)]
    pub fn add(&mut self, shares: Self, evidence: f32) {
        let (own, shares) = (self.list(), shares.list());
        *self = std::array::from_fn(|lane| own[lane] + shares[lane] * evidence).into();
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        self.list().iter().zip(other.list()).map(|(a, b)| a * b).sum()
    }
}
