//! CSV, TSV and their relatives.

use std::cmp::Reverse;

use hashbrown::HashSet;

use super::{
    Opened, Request, Source, documents, lines,
    scan::{Dialect, Scanned, Scanner},
    text::{Text, line_end, split_lines},
};
use crate::{
    Delimiter, ErrorKind, Need, ReadOptions, Result,
    error::InFile,
    read::{
        grid::{Grid, is_blank},
        plan::header::Opening,
    },
};

/// The least score of a header that no line of prose would get: one role's own name, and another.
const CLEAR_HEADER: usize = 3;

struct Delimited {
    text: Text,
    dialect: Dialect,
    trust_quotes: bool,
}

/// Finds the table. `usual` is the delimiter for a table of one column. With `may_be_lines`,
/// input that shows no sign of being a table is read as one text a line.
pub(super) fn open(
    mut text: Text,
    usual: u8,
    may_be_lines: bool,
    request: &Request,
) -> Result<Opened> {
    let &Request { name, options, columns, .. } = request;
    text.fill()?;
    let declared = take_sep_line(&mut text);
    let given = options.delimiter.or(declared).map(|delimiter| delimiter.0);
    // R's `write.table` puts spaces between quoted cells.
    let space = text
        .pending()
        .starts_with('"')
        .then_some(b' ')
        .filter(|_| text.pending().contains("\" \""));
    // A bar also parts the halves of a couplet, so even rows are no sign of it.
    let bar = Some(b'|').filter(|&bar| Probe::new(&text, bar, options).has_clear_header(options));
    let usual = [usual, b'\t', b';', b',']
        .into_iter()
        .chain(bar)
        .chain(space.filter(|_| !options.no_header));
    let candidates = given.map_or(usual.collect(), |delimiter| vec![delimiter]);
    let mut probe = loop {
        let probes = candidates.iter().map(|&delimiter| Probe::new(&text, delimiter, options));
        let best =
            probes.min_by_key(|probe| Reverse(probe.merit(options))).expect("there is a candidate");
        // On a live pipe, only the next row can show whether one usual name is a header.
        let is_unclear = best.opening.len() == 1 && best.opening.header(options).1 == 1;
        if text.ended
            || (best.opening.len() > 0 && !(may_be_lines && is_unclear && text.may_wait()))
        {
            break best;
        }
        text.grow()?;
    };

    let needs_table = !may_be_lines || given.is_some() || !options.text_columns.is_empty();
    let is_prose = !needs_table && !probe.is_table(options);
    if is_prose && columns.label != Need::Required {
        if options.whole_texts {
            return Ok(documents::open_one(text.into_string()?, request)?
                .because("read as one text, as it has no header"));
        }
        let lone_name = probe.opening.header(options) == (0, 1) && probe.opening.width(0) == 1;
        if lone_name && probe.opening.len() > 1 {
            let cause = "the first line could be a column's name or a text; pass --format csv or \
                         --format lines, or --format text for one text";
            return Err(ErrorKind::Ambiguous(cause.to_owned()).of(name));
        }
        tracing::info!(
            "{name}: found no header, so each line is one text; --format text reads the whole as one"
        );
        return lines::open(text, false, request);
    }
    probe.allow_for_row_names(text.whole_lines(), options);
    let (layout, skip) = match (probe.opening.layout(options, columns), probe.fault) {
        (Err(ErrorKind::NoColumn { wanted, .. }), _)
            if is_prose && wanted == "text" && !options.no_header =>
        {
            let cause = "there is no header with a text and a label column; if each file is one \
                         text, named like Author_Title.txt, pass --format text, and if it is a \
                         table, pass --text-column and --label-column, or --no-header";
            return Err(ErrorKind::Ambiguous(cause.to_owned()).of(name));
        }
        (Err(ErrorKind::NoRows), Some((kind, line))) => return Err(kind.at(name, line)),
        (Err(ErrorKind::NoColumn { wanted, columns: names, mut advice }), _) => {
            if columns.label != Need::Required && wanted == "text" {
                advice.insert_str(0, "pass --format lines if each line is one text, --format text if the whole is, or else ");
            }
            return Err(ErrorKind::NoColumn { wanted, columns: names, advice }.of(name));
        }
        (found, _) => found.in_file(name)?,
    };
    if let Some(&(bytes, line)) = skip.checked_sub(1).map(|header| &probe.ends[header]) {
        text.take(bytes, line);
    }
    let source = Delimited { text, dialect: probe.dialect, trust_quotes: options.trust_quotes };
    let (mut opened, delimiter) = (Opened::new(source, layout), probe.dialect.delimiter.into());
    opened.plan.delimiter = Some(delimiter);
    let why = if given.is_some() { "as given" } else { "which best fits the first rows" };
    let header =
        if skip == 0 { "there is no header".into() } else { format!("row {skip} is the header") };
    Ok(opened.because(format_args!("cells are parted by {delimiter:?}, {why}, and {header}")))
}

/// Whether a text opens with what can only be a table's header.
pub(super) fn has_header(text: &Text, options: &ReadOptions) -> bool {
    b",\t;|".iter().any(|&delimiter| Probe::new(text, delimiter, options).has_clear_header(options))
}

impl Source for Delimited {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        loop {
            self.text.fill()?;
            let block = self.text.whole_lines();
            let mut scanner = Scanner::new(block, self.dialect, self.text.line, self.text.ended);
            let mut grid = Grid::default();
            let mut multiline = Vec::new();
            // A block that grew for one long row may hold millions of short ones too.
            while scanner.at < Text::MAX_BLOCK {
                let (start, line) = (scanner.at, scanner.line);
                match scanner.row(&mut grid.cells).map_err(|kind| kind.at(&self.text.name, line))? {
                    Scanned::End => break,
                    Scanned::Blank => continue,
                    Scanned::Row if scanner.line > line + 1 && !self.trust_quotes => {
                        multiline.push((grid.len(), &block[start..scanner.at], scanner.line - 1));
                    }
                    Scanned::Row => {}
                }
                grid.end_row(line);
            }
            if let Some((row, closed)) = find_merged_rows(&multiline, &grid, &scanner, self.dialect)
            {
                let cause = format!(
                    "a quote opens here and closes on line {closed}, around what look like separate \
                     rows; pass --no-quoting if they are, or --trust-quotes if they are one text"
                );
                return Err(ErrorKind::Ambiguous(cause).at(&self.text.name, grid.lines[row]));
            }

            let Scanner { at, line, unescaped, .. } = scanner;
            if at == 0 && self.text.ended {
                return Ok(None);
            } else if at == 0 {
                self.text.grow()?;
                continue;
            }
            let unfinished =
                if unescaped.is_empty() { String::new() } else { block[at..].to_owned() };
            grid.buffer = self.text.take(at, line) + &unfinished + &unescaped;
            if grid.len() > 0 {
                return Ok(Some(grid));
            }
        }
    }

    fn may_wait(&self) -> bool {
        self.text.may_wait()
    }
}

/// Finds a row made by two stray quotes, which is well-formed but has swallowed others.
///
/// Each of its lines is as wide as a row, and a cell that the quotes swallowed
/// fits its column: it is a value that the column has elsewhere, or a number among numbers.
fn find_merged_rows(
    multiline: &[(usize, &str, u64)],
    grid: &Grid,
    scanner: &Scanner,
    dialect: Dialect,
) -> Option<(usize, u64)> {
    let cells = |row| grid.row(row).iter().map(|&cell| scanner.cell(cell).trim());
    let is_number = |cell: &str| cell.parse::<u64>().is_ok();
    let mut values: Option<HashSet<_>> = None;
    let merged = multiline.iter().find(|&&(row, raw, _)| {
        let width = grid.row(row).len();
        let lines = split_lines(raw).filter(|line| !is_blank(line));
        // Prose stops this at its first lines, so that a novel is not cut up whole.
        let split = |line| Vec::from_iter(str::split(line, char::from(dialect.delimiter)));
        let as_row = |line| Some(split(line)).filter(|pieces| pieces.len() == width);
        let Some(pieces) = lines.map(as_row).collect::<Option<Vec<_>>>() else { return false };
        let Some(open) =
            grid.row(row).iter().position(|&cell| scanner.cell(cell).contains(['\n', '\r']))
        else {
            return false;
        };
        if pieces.len() < 2 {
            return false;
        }
        let values = values.get_or_insert_with(|| {
            (0..grid.len()).flat_map(|row| cells(row).enumerate()).collect()
        });
        cells(row).enumerate().filter(|&(column, _)| column != open).any(|(column, own)| {
            let swallowed = pieces[usize::from(column < open)][column].trim();
            !swallowed.is_empty()
                && (values.contains(&(column, swallowed))
                    || (is_number(swallowed) && is_number(own)))
        })
    });
    merged.map(|&(row, _, closed)| (row, closed))
}

/// Removes Excel's `sep=;` line, and gives its delimiter.
fn take_sep_line(text: &mut Text) -> Option<Delimiter> {
    let block = text.whole_lines();
    let (end, next) = line_end(block, 0);
    let delimiter = block[..end].trim_matches('"').strip_prefix("sep=")?.get(..1)?.parse().ok()?;
    text.take(next, 2);
    Some(delimiter)
}

/// The opening rows as one delimiter cuts them.
struct Probe {
    dialect: Dialect,
    opening: Opening,
    /// For each row, the byte and the line that follow it.
    ends: Vec<(usize, u64)>,
    /// The first line that could not be cut. It is passed over, as it may be a title.
    fault: Option<(ErrorKind, u64)>,
}

impl Probe {
    fn new(text: &Text, delimiter: u8, options: &ReadOptions) -> Self {
        let dialect = Dialect { delimiter, quoting: !options.no_quoting };
        let mut probe =
            Self { dialect, opening: Opening::default(), ends: Vec::new(), fault: None };
        let mut scanner = Scanner::new(text.whole_lines(), dialect, text.line, text.ended);
        let mut cells = Vec::new();
        while probe.opening.len() < Opening::ROWS {
            cells.clear();
            match scanner.row(&mut cells) {
                Ok(Scanned::End) => break,
                Ok(Scanned::Blank) => {}
                Ok(Scanned::Row) => {
                    probe.opening.push(cells.iter().map(|&cell| scanner.cell(cell)));
                    probe.ends.push((scanner.at, scanner.line));
                }
                Err(kind) => {
                    probe.fault.get_or_insert((kind, scanner.line));
                    scanner.skip_line();
                }
            }
        }
        probe
    }

    /// R's `write.table` starts each row but the header with a quoted name. A text that spilled
    /// over would add a cell too, but not to every row of a file that quotes its cells.
    fn allow_for_row_names(&mut self, block: &str, options: &ReadOptions) {
        let (header, _) = self.opening.header(options);
        let starts = [0].into_iter().chain(self.ends.iter().map(|&(end, _)| end));
        let mut starts = starts.take(self.ends.len()).skip(header);
        if !options.no_header
            && self.opening.is_one_wider(header)
            && starts.all(|start| block[start..].trim_start().starts_with('"'))
        {
            self.opening.add_first_column(header);
        }
    }

    /// The right delimiter shows the most column names or, failing that, the most even rows.
    fn merit(&self, options: &ReadOptions) -> (usize, usize) {
        let (header, score) = self.opening.header(options);
        (score, self.opening.rows_like(header))
    }

    fn has_clear_header(&self, options: &ReadOptions) -> bool {
        self.opening.header(options).1 >= CLEAR_HEADER
    }

    /// Whether this is surely more than lines of prose, which have commas and words like "review".
    fn is_table(&self, options: &ReadOptions) -> bool {
        let (header, score) = self.opening.header(options);
        let (rows, even) = (self.opening.len(), self.opening.rows_like(header));
        let named = score >= CLEAR_HEADER
            || (header == 0 && score == 2)
            || (score > 0 && even + header == rows && even > 1);
        named || (even == rows && rows >= 5 && !options.no_header)
    }
}
