//! The one reader: any source's rows, checked and arranged into batches.

mod batch;
mod columns;
mod encoding;
mod grid;
mod halves;
mod header;
mod labels;
mod layout;
mod options;
mod progress;
mod source;

use std::{fmt, io::Read, path::Path};

pub use batch::Batch;
pub use columns::{Columns, Need};
pub use encoding::Encoding;
use grid::{Grid, Span, is_blank};
pub use labels::Labels;
use layout::Layout;
pub(crate) use layout::find_named;
pub use options::{Delimiter, ReadOptions, Spill};
use polars::prelude::DataFrame;
pub use progress::Progress;
use source::{Opened, Request, Source};
pub use source::{STDIN, is_stdin};

use crate::{ErrorKind, MAX_TEXT_BYTES, Result};

/// About 300 words, from which one text alone can show a style.
const WORK_BYTES: u64 = 1500;

/// Streams the rows of a file, a folder, standard input or a `DataFrame`.
///
/// Every row arrives, in order, or there is an error. Some errors come only at the end of
/// the input, so act on the rows once [`Reader::next_batch`] has returned `None`.
pub struct Reader {
    name: String,
    /// `None` after the last row or an error.
    source: Option<Box<dyn Source>>,
    pub(crate) layout: Layout,
    delimiter: char,
    columns: Columns,
    spill: Option<Spill>,
    pub(crate) has_header: bool,
    progress: Progress,
    labels: Labels,
    labels_before: usize,
    rows: u64,
    text_bytes: u64,
    /// The first row's number of cells. Some exports end every row but the header with a delimiter.
    first_width: Option<usize>,
    /// The first line with spilled values, and the number of such rows.
    spilled: Option<(u64, u64)>,
}

impl Reader {
    /// Opens a file or a folder, or standard input for `-`, and finds its columns.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions, columns: &Columns) -> Result<Self> {
        let path = path.as_ref();
        if source::is_stdin(path) {
            return Self::from_stream(source::STDIN, std::io::stdin(), options, columns);
        }
        Self::new(&path.to_string_lossy(), options, columns, |request| source::open(path, request))
    }

    /// Reads any stream as if it were a file called `name`.
    pub fn from_stream(
        name: &str,
        stream: impl Read + Send + 'static,
        options: &ReadOptions,
        columns: &Columns,
    ) -> Result<Self> {
        Self::new(name, options, columns, |request| source::open_stream(stream, None, request))
    }

    /// Reads a `DataFrame`. Numbers become text, and nulls empty cells.
    pub fn from_frame(frame: DataFrame, options: &ReadOptions, columns: &Columns) -> Result<Self> {
        Self::new("DataFrame", options, columns, |request| source::open_frame(frame, request))
    }

    fn new(
        name: &str,
        options: &ReadOptions,
        columns: &Columns,
        open: impl FnOnce(&Request) -> Result<Opened>,
    ) -> Result<Self> {
        let request = Request { name, options, columns, progress: Progress::default() };
        let Opened { source, layout, delimiter } = open(&request)?;
        Ok(Self {
            name: name.to_owned(),
            source: Some(source),
            layout,
            delimiter,
            columns: columns.clone(),
            spill: options.spill,
            has_header: !options.no_header,
            progress: request.progress,
            labels: Labels::default(),
            labels_before: 0,
            rows: 0,
            text_bytes: 0,
            first_width: None,
            spilled: None,
        })
    }

    /// Starts from a model's labels or an earlier file's. Call it before the first batch.
    pub fn with_labels(self, labels: Labels) -> Self {
        Self { labels_before: labels.names().len(), labels, ..self }
    }

    /// The labels met so far.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The input's name, as errors give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether a text column is being read.
    pub fn has_text(&self) -> bool {
        !self.layout.text.is_empty()
    }

    /// Whether ids come from a column, not from counting.
    pub fn has_id(&self) -> bool {
        self.layout.id.is_some()
    }

    /// A handle that follows the reading, from any thread.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// Whether [`Reader::next_batch`] may wait for another program, which only a
    /// [live](ReadOptions::live) reader says. That program may itself be waiting for answers.
    pub fn may_wait(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.may_wait())
    }

    /// The next rows, or `None` at the end and after an error.
    pub fn next_batch(&mut self) -> Result<Option<Batch>> {
        let Some(mut source) = self.source.take() else { return Ok(None) };
        while let Some(grid) = source.next_grid()? {
            let file = source.part().unwrap_or(&self.name).to_owned();
            let batch = self.arrange(grid, &file)?;
            // After a spill, the rest is read only to count the rows affected.
            if self.spilled.is_none() {
                self.source = Some(source);
                return Ok(Some(batch));
            } else if source.may_wait() {
                break;
            }
        }
        self.check_whole().map(|()| None)
    }

    fn arrange(&mut self, mut grid: Grid, file: &str) -> Result<Batch> {
        let stride = Batch::FIXED + self.layout.extras.len();
        let mut buffer = std::mem::take(&mut grid.buffer);
        let mut cells = Vec::with_capacity(grid.len() * stride);
        let mut codes = Vec::with_capacity(grid.len());
        let mut mended = Vec::new();
        for (index, &line) in grid.lines.iter().enumerate() {
            let mut row = grid.row(index);
            self.rows += 1;
            self.first_width.get_or_insert(row.len());
            if row.len() != self.layout.width {
                mended.clear();
                mended.extend_from_slice(row);
                self.mend(&mut mended, &mut buffer, line).map_err(|kind| kind.at(file, line))?;
                row = &mended;
            }
            let text = self.text(row, &mut buffer);
            self.text_bytes += text.len() as u64;
            if row.iter().chain([&text]).any(|cell| cell.len() > MAX_TEXT_BYTES) {
                return Err(ErrorKind::TooLong.at(file, line));
            }
            if self.repeats_header(row, &buffer) {
                return Err(ErrorKind::RepeatedHeader.at(file, line));
            }
            codes.push(self.label(row, &buffer, file, line).map_err(|kind| kind.at(file, line))?);
            cells.push(text);
            cells.push(match self.layout.id {
                Some(column) => row[column],
                None if self.columns.id == Need::Unused => Span::default(),
                None => Span::append(&mut buffer, itoa::Buffer::new().format(self.rows)),
            });
            cells.extend(self.layout.extras.iter().map(|&column| row[column]));
        }
        Ok(Batch {
            buffer,
            cells,
            stride,
            codes,
            labels: self.labels.shared_names(),
            lines: grid.lines,
        })
    }

    #[inline]
    fn text(&self, row: &[Span], buffer: &mut String) -> Span {
        match self.layout.text[..] {
            [] => Span::default(),
            [column] => row[column],
            ref columns => {
                let parts = columns.iter().map(|&column| row[column].of(buffer).trim());
                let text = Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" ");
                Span::append(buffer, &text)
            }
        }
    }

    #[inline]
    fn label(
        &mut self,
        row: &[Span],
        buffer: &str,
        file: &str,
        line: u64,
    ) -> Result<Option<u32>, ErrorKind> {
        let Some(column) = self.layout.label.filter(|_| self.spilled.is_none()) else {
            return Ok(None);
        };
        let code = self.labels.code(row[column].of(buffer), || format!("at {file}:{line}"))?;
        let may_abstain = self.columns.label != Need::Required || self.columns.may_abstain;
        if code.is_none() && !may_abstain {
            return Err(ErrorKind::EmptyCell(self.layout.names[column].trim().to_owned()));
        }
        Ok(code)
    }

    /// The first cell may hold another file's byte-order mark. A lone cell may be a real text.
    #[inline]
    fn repeats_header(&self, row: &[Span], buffer: &str) -> bool {
        let is_name = |column: usize| {
            row[column].of(buffer).trim_start_matches('\u{feff}') == self.layout.names[column]
        };
        self.has_header && self.layout.width > 1 && (0..self.layout.width).rev().all(is_name)
    }

    /// Deals with a row that does not have one cell for each named column.
    fn mend(&mut self, row: &mut [Span], buffer: &mut String, line: u64) -> Result<(), ErrorKind> {
        let (found, expected) = (row.len(), self.layout.width);
        if found < expected {
            return Err(ErrorKind::ShortRow {
                start: row[0].of(buffer).to_owned(),
                found,
                expected,
            });
        }
        let last_value = (expected..found).rfind(|&column| !is_blank(row[column].of(buffer)));
        let under_header = found <= self.layout.names.len();
        match (last_value, self.spill) {
            (None, _) if under_header || self.first_width == Some(found) => {}
            (_, Some(Spill::Ignore)) => {}
            (_, Some(Spill::Join)) if self.text_is_last() => {
                let parts = &row[expected - 1..last_value.map_or(expected, |last| last + 1)];
                let parts: Vec<_> = parts.iter().map(|part| part.of(buffer)).collect();
                let text = parts.join(&self.delimiter.to_string());
                row[expected - 1] = Span::append(buffer, &text);
            }
            _ if under_header => self.spilled.get_or_insert((line, 0)).1 += 1,
            _ => {
                let mut advice = self.spill_advice().to_owned();
                if self.rows == 1 && found == expected + 1 {
                    advice += "; if the first cells are row names, write the file without them, \
                               as R does with row.names = FALSE";
                }
                return Err(ErrorKind::LongRow { found, expected, advice });
            }
        }
        Ok(())
    }

    fn text_is_last(&self) -> bool {
        self.layout.text.iter().any(|text| text + 1 == self.layout.width)
    }

    fn spill_advice(&self) -> &'static str {
        if self.text_is_last() {
            "if the text has spilled over, put it back together with --spill join"
        } else {
            "put quotes around any text that holds the delimiter, and give every column a name"
        }
    }

    fn check_whole(&self) -> Result<()> {
        if let Some((line, rows)) = self.spilled {
            return Err(
                ErrorKind::Spilled { rows, advice: self.spill_advice() }.at(&self.name, line)
            );
        }
        // A label for each row may be a deliberate toy below 20 rows, or one work by each author.
        let (labels, rows) = (self.labels.names().len() - self.labels_before, self.rows);
        if let Some(column) = self.layout.label
            && self.columns.labels_repeat
            && rows >= 20
            && self.text_bytes / rows < WORK_BYTES
            && labels as u64 * 10 > rows * 9
        {
            let column = self.layout.names[column].clone();
            return Err(ErrorKind::DistinctLabels { column, labels, rows }.of(&self.name));
        }
        Ok(())
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("name", &self.name)
            .field("rows", &self.rows)
            .finish_non_exhaustive()
    }
}
