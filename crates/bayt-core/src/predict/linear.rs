//! The sum that every preset comes down to:
//!
//! ```text
//! sum(label) = Σ over known features (weight(feature, label) + per_known(label))
//! ```

use std::ops::Range;

use super::exact::Weights;
use super::lines::Lines;
use super::sums::Sums;
use crate::format::Body;
use crate::format::table::{BATCH, Layout, Rows};
use crate::text::{Document, Extractor, Key};

/// Turns texts into [`Sums`]. It knows nothing of priors or probabilities.
pub(crate) struct LinearModel {
    pub(super) extractor: Extractor,
    pub(super) per_known: Vec<f64>,
    /// If each line of a text is read by itself.
    pub(super) lines: Option<Lines>,
    table: Table,
}

enum Table {
    Exact(Weights),
    /// Read in place.
    Stored(Layout, Body),
}

/// A text of up to this many bytes spends much of its time waiting for its few rows.
const SHORT_BYTES: usize = 512;

/// The buffers that scoring reuses.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) document: Document,
    pub(super) rows: Rows,
    line: Sums,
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
        if self.lines.is_none() || !Lines::has_breaks(text) {
            let size = self.sum_whole(text, &mut scratch.document, &mut scratch.rows, sums);
            if !self.is_too_long(size) {
                return;
            }
        }
        self.sum_lines(text, scratch, sums);
    }

    /// Sets `sums` to those of each text in turn, and shows them to `visit`. Each short text is read
    /// while the rows of the last one load.
    #[inline]
    pub fn sum_each(
        &self,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
        scratch: &mut Scratch,
        sums: &mut Sums,
        mut visit: impl FnMut(&mut Sums),
    ) {
        let (mut texts, mut waiting) = (texts.into_iter(), None);
        loop {
            let next = texts.next();
            let text = next.as_ref().map(AsRef::as_ref);
            let is_short = text.is_some_and(|text| self.read_short(text, &mut scratch.document));
            if let Some((n_features, known)) = waiting.take() {
                self.start(&mut sums.weights);
                sums.squares = self.table.add(&mut scratch.rows, &mut sums.weights);
                self.close(n_features, known, sums);
                visit(sums);
            }
            let Some(text) = text else { return };
            if is_short {
                let Scratch { document, rows, .. } = scratch;
                waiting = Some((self.n_features(document), self.table.find(&document.keys, rows)));
            } else {
                self.sum(text, scratch, sums);
                visit(sums);
            }
        }
    }

    /// Whether a text is short and all one part. If so, its keys are in `document`.
    #[inline(always)]
    fn read_short(&self, text: &str, document: &mut Document) -> bool {
        if text.len() > SHORT_BYTES || self.lines.is_some() && Lines::has_breaks(text) {
            return false;
        }
        self.extractor.each(text, document, |window| self.table.fetch(&window.keys));
        document.window.start == 0 && !self.is_too_long(document.size())
    }

    fn is_too_long(&self, size: usize) -> bool {
        self.lines.is_some_and(|lines| lines.is_too_long(size))
    }

    /// Adds up the lines as a pool does, which leaves out those with nothing known.
    fn sum_lines(&self, text: &str, scratch: &mut Scratch, sums: &mut Sums) {
        let Scratch { document, rows, line } = scratch;
        self.sum_whole("", document, rows, sums);
        for part in self.parts(text) {
            self.sum_whole(&text[part], document, rows, line);
            if line.known > 0 {
                sums.add(line);
            }
        }
    }

    /// Returns the text's size in normalised characters.
    #[inline(always)]
    fn sum_whole(
        &self,
        text: &str,
        document: &mut Document,
        rows: &mut Rows,
        sums: &mut Sums,
    ) -> usize {
        let (mut n_features, mut known, mut size) = (0, 0, 0);
        self.start(&mut sums.weights);
        sums.squares = 0.0;
        self.extractor.each(text, document, |window| {
            n_features += self.n_features(window);
            known += self.add(&window.keys, rows, &mut sums.weights, &mut sums.squares);
            size += window.size();
        });
        self.close(n_features, known, sums);
        size
    }

    #[inline(always)]
    fn n_features(&self, window: &Document) -> usize {
        if self.extractor.has_passages() { window.n_wording() } else { window.keys.len() }
    }

    #[inline(always)]
    fn close(&self, n_features: usize, known: usize, sums: &mut Sums) {
        self.finish(known, &mut sums.weights);
        (sums.n_features, sums.known, sums.n_texts) = (n_features, known, usize::from(known > 0));
    }

    /// Sets `weights` to those of some features, and says whether that leaves any but zeros.
    pub(super) fn weigh(&self, keys: &[Key], rows: &mut Rows, weights: &mut Vec<f64>) -> bool {
        self.start(weights);
        let known = self.add(keys, rows, weights, &mut 0.0);
        self.finish(known, weights);
        known > 0 || weights.iter().any(|&weight| weight != 0.0)
    }

    #[inline(always)]
    fn start(&self, weights: &mut Vec<f64>) {
        weights.clear();
        match &self.table {
            Table::Exact(table) => weights.resize(table.width(), 0.0),
            Table::Stored(..) => weights.resize(self.per_known.len(), 0.0),
        }
    }

    /// Adds the weights of `keys` and their [`squares`](Sums::squares), and returns how many are known.
    #[inline(always)]
    fn add(&self, keys: &[Key], rows: &mut Rows, weights: &mut [f64], squares: &mut f64) -> usize {
        let mut known = 0;
        for keys in keys.chunks(BATCH) {
            self.table.fetch(keys);
            known += self.table.find(keys, rows);
            *squares += self.table.add(rows, weights);
        }
        known
    }

    #[inline(always)]
    fn finish(&self, known: usize, weights: &mut Vec<f64>) {
        if let Table::Exact(table) = &self.table {
            table.rule_out(known, weights);
        }
        weights.iter_mut().zip(&self.per_known).for_each(|(sum, each)| *sum += known as f64 * each);
    }
}

/// The three steps of adding up weights. Each starts to load what the next will read.
impl Table {
    #[inline(always)]
    fn fetch(&self, keys: &[Key]) {
        match self {
            Self::Exact(table) => table.fetch(keys),
            Self::Stored(layout, body) => layout.fetch(body.get(), keys),
        }
    }

    /// Returns how many of the keys are known.
    #[inline(always)]
    fn find(&self, keys: &[Key], rows: &mut Rows) -> usize {
        match self {
            Self::Exact(table) => table.find(keys, rows),
            Self::Stored(layout, body) => layout.find(body.get(), keys, rows),
        }
    }

    /// Returns their [`squares`](Sums::squares).
    #[inline(always)]
    fn add(&self, rows: &mut Rows, weights: &mut [f64]) -> f64 {
        match self {
            Self::Exact(table) => {
                table.add(rows, weights);
                0.0
            }
            Self::Stored(layout, body) => layout.add(body.get(), rows, weights),
        }
    }
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}
