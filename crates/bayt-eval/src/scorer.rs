//! Many texts at once, in parallel and in order.

use std::convert::Infallible;
use std::ops::Range;

use bayt_core::{Model, Prediction, Scan};
use rayon::prelude::*;

use crate::{Diagnostics, Error, GroupVerdict, Groups, Result};

/// Scores slices of texts on all cores. It costs nothing to make.
///
/// ```
/// use bayt_core::Model;
/// use bayt_eval::Scorer;
///
/// let model = Model::train([("wine and roses", "hafez"), ("patience and kings", "saadi")])?;
/// let (scorer, lines) = (Scorer::new(&model), ["bring wine", "two kings", "among the roses"]);
/// assert_eq!(scorer.labels(&lines), ["hafez", "saadi", "hafez"]);
///
/// let poems = scorer.by_group(&lines, &["first", "second", "first"])?;
/// assert_eq!((poems[0].name.as_str(), poems[0].prediction.label()), ("first", "hafez"));
/// # Ok::<(), bayt_eval::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Scorer<'m> {
    model: &'m Model,
}

/// The most scores in one part, which keeps memory flat however many labels there are.
const PART_SCORES: usize = 1 << 15;
/// Enough that a thread with long texts does not keep the others waiting.
const PARTS_A_THREAD: usize = 16;
/// Less text than this is scored sooner than another thread wakes.
const FEW_BYTES: usize = 2048;

impl<'m> Scorer<'m> {
    /// A scorer for this model.
    pub fn new(model: &'m Model) -> Self {
        Self { model }
    }

    /// The model.
    pub fn model(&self) -> &'m Model {
        self.model
    }

    /// Each text's most probable label.
    pub fn labels(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<&'m str> {
        let labels = Vec::from_iter(self.model.labels());
        self.label_indices(texts).into_iter().map(|place| labels[place]).collect()
    }

    /// The place of each text's most probable label among [`Model::labels`].
    pub fn label_indices(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<usize> {
        let fill = |texts: &[_]| {
            let mut places = Vec::with_capacity(texts.len());
            self.model.predictor().label_each(texts, |place| places.push(place));
            places
        };
        self.lay_out();
        match n_parts(texts) {
            1 => fill(texts),
            n_parts => texts
                .par_chunks(texts.len().div_ceil(n_parts))
                .with_max_len(1)
                .map(fill)
                .collect::<Vec<_>>()
                .concat(),
        }
    }

    /// A matrix in row-major order, with a row for each text and a column for each of
    /// [`Model::labels`]. Each row adds up to 1.
    pub fn probabilities(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<f64> {
        self.flat_map(texts, self.model.labels().len(), |all, p| all.extend(p.probabilities()))
    }

    /// The natural logarithms of [`probabilities`](Self::probabilities), which stay exact where
    /// those round to 0.
    pub fn log_probabilities(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<f64> {
        self.flat_map(texts, self.model.labels().len(), |all, prediction| {
            let (scores, of_best) = (prediction.scores(), prediction.probability().ln());
            let best = scores[prediction.label_index()];
            // The test for equality makes labels that are all impossible a tie.
            all.extend(
                scores.iter().map(|&s| if s == best { of_best } else { of_best + (s - best) }),
            );
        })
    }

    /// How [typical](Prediction::typicality) each text is of the label that it gets.
    ///
    /// # Errors
    /// [`Error::Model`] unless the model [measures it](Model::measures_typicality).
    pub fn typicality(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<f64>> {
        if !self.model.measures_typicality() {
            return Err(bayt_core::Error::NoTypicality.into());
        }
        Ok(self.flat_map(texts, 1, |all, prediction| all.extend(prediction.typicality())))
    }

    /// Divides each text into [stretches by label](Model::scan).
    pub fn scan(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<Scan> {
        self.lay_out();
        texts.par_iter().map(|text| self.model.scan(text.as_ref())).collect()
    }

    /// What `keep` makes of each text's prediction.
    pub fn map<T: Send>(
        &self,
        texts: &[impl AsRef<str> + Sync],
        keep: impl Fn(&Prediction<'m>) -> T + Sync,
    ) -> Vec<T> {
        self.flat_map(texts, 1, |all, prediction| all.push(keep(prediction)))
    }

    /// One verdict on the texts of each group, in the order met.
    ///
    /// # Errors
    /// [`Error::Lengths`] or [`Error::NoGroup`].
    pub fn by_group(
        &self,
        texts: &[impl AsRef<str> + Sync],
        groups: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<GroupVerdict<'m>>, Error> {
        let mut pooled = Groups::new(*self);
        pooled.add(texts, groups)?;
        Ok(pooled.into_verdicts().collect())
    }

    /// Scores texts in flat memory. Threads each `start` a part and `add` to it the rows of one
    /// run of texts. `take` then gets the parts in order, each with its rows.
    ///
    /// # Errors
    /// The first that `take` gives.
    pub fn stream<P: Send, E: Send>(
        &self,
        texts: &[impl AsRef<str> + Sync],
        start: impl Fn() -> P + Sync,
        add: impl Fn(&mut P, usize, &Prediction<'m>) + Sync,
        mut take: impl FnMut(Range<usize>, P) -> Result<(), E> + Send,
    ) -> Result<Diagnostics, E> {
        let fill = |rows: &Range<usize>| {
            let (mut part, mut diagnostics, mut row) =
                (start(), Diagnostics::default(), rows.start);
            self.model.predictor().predict_each(&texts[rows.clone()], |prediction| {
                diagnostics.note(row, texts.len(), prediction);
                add(&mut part, row, prediction);
                row += 1;
            });
            (rows.clone(), part, diagnostics)
        };
        let mut diagnostics = Diagnostics::default();
        let mut take_all = |parts: Vec<(Range<usize>, P, Diagnostics)>| {
            parts.into_iter().try_for_each(|(rows, part, later)| {
                diagnostics.append(later);
                take(rows, part)
            })
        };

        let n_parts = n_parts(texts);
        let most_rows = PART_SCORES.div_ceil(self.model.labels().len());
        let size = texts.len().div_ceil(n_parts).clamp(1, most_rows);
        let runs = (0..texts.len()).step_by(size).map(|first| first..texts.len().min(first + size));
        self.lay_out();
        let mut filled = Vec::new();
        for round in Vec::from_iter(runs).chunks(n_parts) {
            let fill_round = || round.par_iter().map(fill).collect();
            let taken;
            (taken, filled) = match round {
                [only] => (take_all(filled), vec![fill(only)]),
                _ => rayon::join(|| take_all(filled), fill_round),
            };
            taken?;
        }
        take_all(filled)?;
        Ok(diagnostics)
    }

    /// Lays the model out before the threads start, so that none waits for it inside a task.
    pub(crate) fn lay_out(&self) {
        self.model.priors();
    }

    /// The `width` items that `add` appends for each text.
    fn flat_map<T: Send>(
        &self,
        texts: &[impl AsRef<str> + Sync],
        width: usize,
        add: impl Fn(&mut Vec<T>, &Prediction<'m>) + Sync,
    ) -> Vec<T> {
        let mut all = Vec::with_capacity(texts.len() * width);
        let take = |_, part| {
            all.extend(part);
            Ok::<_, Infallible>(())
        };
        let Ok(_) = self.stream(texts, Vec::new, |part, _, verdict| add(part, verdict), take);
        all
    }
}

/// How many parts to share some texts out in at a time.
fn n_parts(texts: &[impl AsRef<str>]) -> usize {
    let mut bytes = 0;
    let few = texts.iter().all(|text| {
        bytes += 1 + text.as_ref().len();
        bytes < FEW_BYTES
    });
    if few { 1 } else { PARTS_A_THREAD * rayon::current_num_threads() }
}
