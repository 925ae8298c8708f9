//! The sum that every preset comes down to:
//!
//! ```text
//! sum(label) = Σ over known features (weight(feature, label) + per_known(label))
//! ```

use std::ops::Range;

use super::exact::Weights;
use super::lines::Lines;
use super::rough::Rough;
use super::softmax::add_scaled;
use super::sums::Sums;
use super::table::Table;
use crate::format::Body;
use crate::format::table::{BATCH, Layout, Rows, Sizes};
use crate::text::{Document, Extractor, Key};

/// Turns texts into [`Sums`]. It knows nothing of priors or probabilities.
pub(crate) struct LinearModel {
    pub(super) extractor: Extractor,
    pub(super) per_known: Vec<f64>,
    /// If each line of a text is read by itself.
    pub(super) lines: Option<Lines>,
    table: Table,
}

/// A text of up to this many bytes spends much of its time waiting for its few rows.
const SHORT_BYTES: usize = 512;

/// The buffers that scoring reuses.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) document: Document,
    pub(super) rows: Rows,
    line: Sums,
    rough_scores: Vec<f32>,
}

/// What became of a text.
pub(super) enum Summed<T> {
    Exactly(T),
    Roughly { label: usize },
}

/// How many features a text has, and how many of them are known.
struct Found {
    n_features: usize,
    known: usize,
}

impl LinearModel {
    pub(super) fn exact(extractor: Extractor, weights: Weights, n_labels: usize) -> Self {
        Self {
            extractor,
            per_known: vec![0.0; n_labels],
            lines: None,
            table: Table::Exact(weights),
        }
    }

    /// The table of a self-tuned model, whether it is in a file or a fold's.
    pub fn stored(extractor: Extractor, layout: Layout, body: Body, per_known: Vec<f64>) -> Self {
        Self { extractor, per_known, lines: None, table: Table::Stored(layout, body) }
    }

    /// The parts of a text that are each read by themselves.
    pub(super) fn parts<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> {
        let mut document = Document::default();
        let size_of = move |line: &str| {
            self.extractor.first_window(line, &mut document);
            document.size()
        };
        let lines = self.lines.map(|lines| lines.of(text, size_of));
        lines.into_iter().flatten().chain(self.lines.is_none().then_some(0..text.len()))
    }

    /// Sets `sums` to those of `text`.
    #[inline]
    pub fn sum(&self, text: &str, scratch: &mut Scratch, sums: &mut Sums) {
        if self.read_short(text, &mut scratch.document) {
            let found = self.find(scratch);
            self.sum_found(found, &mut scratch.rows, sums);
        } else {
            self.sum_long(text, scratch, sums);
        }
    }

    /// Its table, if a label's sum is that of its column and no weight is rounded.
    pub(super) fn exact_weights(&self) -> Option<&Weights> {
        let Table::Exact(weights) = &self.table else { return None };
        weights.is_smoothed().then_some(weights)
    }

    /// Sets `sums` to those of each text in turn, and shows them to `visit`. With `rough`, it is shown
    /// only the label where that is plain. Each short text is read while the rows of the last one load.
    #[inline(always)]
    pub(super) fn sum_each(
        &self,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
        rough: Option<&Rough>,
        scratch: &mut Scratch,
        sums: &mut Sums,
        mut visit: impl FnMut(Summed<&mut Sums>),
    ) {
        let (mut texts, mut waiting) = (texts.into_iter(), None);
        let rough = rough.zip(self.exact_weights());
        loop {
            let next = texts.next();
            let text = next.as_ref().map(AsRef::as_ref);
            let is_short = text.is_some_and(|text| self.read_short(text, &mut scratch.document));
            if let Some(found) = waiting.take() {
                let Scratch { rows, rough_scores, .. } = scratch;
                match rough.and_then(|(rough, weights)| rough.label(weights, rows, rough_scores)) {
                    Some(label) => visit(Summed::Roughly { label }),
                    None => {
                        self.sum_found(found, rows, sums);
                        visit(Summed::Exactly(sums));
                    }
                }
            }
            match text {
                None => return,
                Some(_) if is_short => {
                    waiting = Some(self.find(scratch));
                    match rough {
                        Some((rough, weights)) => rough.fetch(weights, &scratch.rows),
                        None => self.table.fetch(&scratch.rows),
                    }
                }
                Some(text) => {
                    self.sum_long(text, scratch, sums);
                    visit(Summed::Exactly(sums));
                }
            }
        }
    }

    /// Whether a text is short and all one part. If so, its keys are in `document`.
    #[inline(always)]
    fn read_short(&self, text: &str, document: &mut Document) -> bool {
        if text.len() > SHORT_BYTES || self.lines.is_some() && Lines::has_breaks(text) {
            return false;
        }
        let index = self.table.index();
        self.extractor.each_meeting(text, document, move |key| index.fetch(key), |_| {});
        document.window.start == 0
            && !self.lines.is_some_and(|lines| lines.is_too_long(document.size()))
    }

    /// Finds the rows of the short text that was last read.
    #[inline(always)]
    fn find(&self, Scratch { document, rows, .. }: &mut Scratch) -> Found {
        Found {
            n_features: self.n_features(document),
            known: self.table.find(&document.keys, rows),
        }
    }

    #[inline(always)]
    fn sum_found(&self, found: Found, rows: &mut Rows, sums: &mut Sums) {
        self.start(&mut sums.weights);
        sums.sizes = self.table.add(rows, &mut sums.weights);
        self.close(found, sums);
    }

    /// Several lines are added up as a pool is, which leaves out those with nothing known.
    fn sum_long(&self, text: &str, scratch: &mut Scratch, sums: &mut Sums) {
        let Scratch { document, rows, line, .. } = scratch;
        let mut parts = self.parts(text).peekable();
        let is_whole = parts.next_if_eq(&(0..text.len())).is_some();
        self.sum_whole(if is_whole { text } else { "" }, document, rows, sums);
        for part in parts {
            self.sum_whole(&text[part], document, rows, line);
            if line.known > 0 {
                sums.add(line);
            }
        }
    }

    fn sum_whole(&self, text: &str, document: &mut Document, rows: &mut Rows, sums: &mut Sums) {
        let mut found = Found { n_features: 0, known: 0 };
        self.start(&mut sums.weights);
        sums.sizes = Sizes::default();
        self.extractor.each(text, document, |window| {
            found.n_features += self.n_features(window);
            found.known += self.add(&window.keys, rows, &mut sums.weights, &mut sums.sizes);
        });
        self.close(found, sums);
    }

    #[inline(always)]
    fn n_features(&self, window: &Document) -> usize {
        if self.extractor.has_passages() { window.n_wording() } else { window.keys.len() }
    }

    #[inline(always)]
    fn close(&self, Found { n_features, known }: Found, sums: &mut Sums) {
        self.finish(known, &mut sums.weights);
        (sums.n_features, sums.known, sums.n_texts) = (n_features, known, usize::from(known > 0));
    }

    /// Visits each of `keys` that is known or has weights, with its place and those weights.
    #[inline(always)]
    pub(super) fn weigh_each(
        &self,
        keys: &[Key],
        rows: &mut Rows,
        mut visit: impl FnMut(usize, &[f64]),
    ) {
        let (index, mut weights) = (self.table.index(), Vec::new());
        keys.iter().for_each(|&key| index.fetch(key));
        self.table.find(keys, rows);
        for (at, &key) in keys.iter().enumerate() {
            self.start(&mut weights);
            let known = match &self.table {
                Table::Exact(_) => self.add(&[key], rows, &mut weights, &mut Sizes::default()),
                Table::Stored(layout, body) => {
                    layout.add_one(body.get(), rows.values[at], &mut weights);
                    layout.is_known(key, rows.values[at]).into()
                }
            };
            self.finish(known, &mut weights);
            if known > 0 || weights.iter().any(|&weight| weight != 0.0) {
                visit(at, &weights);
            }
        }
    }

    #[inline(always)]
    fn start(&self, weights: &mut Vec<f64>) {
        weights.clear();
        match &self.table {
            Table::Exact(table) => weights.resize(table.width(), 0.0),
            Table::Stored(..) => weights.resize(self.per_known.len(), 0.0),
        }
    }

    /// Adds the weights of `keys` and their sizes, and returns how many are known.
    #[inline(always)]
    fn add(&self, keys: &[Key], rows: &mut Rows, weights: &mut [f64], sizes: &mut Sizes) -> usize {
        let (index, mut known) = (self.table.index(), 0);
        for keys in keys.chunks(BATCH) {
            keys.iter().for_each(|&key| index.fetch(key));
            known += self.table.find(keys, rows);
            self.table.fetch(rows);
            *sizes = *sizes + self.table.add(rows, weights);
        }
        known
    }

    #[inline(always)]
    fn finish(&self, known: usize, weights: &mut Vec<f64>) {
        if let Table::Exact(table) = &self.table {
            table.rule_out(known, weights);
        }
        add_scaled(weights, known as f64, &self.per_known);
    }
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}
