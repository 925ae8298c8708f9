//! Excel workbooks. The format bounds a sheet's size, so a sheet is read whole.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, BufReader, Read, Seek},
};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use hashbrown::HashMap;
use zip::{ZipArchive, result::ZipResult};

use super::{Opened, Progress, Request, Source, guard::guarded};
use crate::{
    ErrorKind, MAX_COLUMNS, Result,
    error::{list, quote},
    read::{
        grid::{Grid, is_blank},
        plan::{header::Opening, layout::Layout},
    },
};

const FORMAT: &str = "xlsx";

/// The most that a workbook may unpack to, and that the cells of a sheet may fill.
const MAX_BYTES: u64 = 384 << 20;

struct Workbook {
    cells: Xlsx<BufReader<File>>,
    /// Whether its writer left the formulas for Excel to work out, perhaps with 0 for a value.
    uncalculated: bool,
}

/// The last line of each cell that is merged downwards, by its first line and its column.
type Merged = HashMap<(u64, usize), u64>;

struct Sheet {
    grids: std::vec::IntoIter<Grid>,
    total: usize,
    progress: Progress,
}

/// Where the table lies in the workbook.
struct Place<'a> {
    sheet: &'a str,
    layout: &'a Layout,
    /// The columns in which a failed cell is an error.
    needed: Vec<usize>,
    /// The rows before the data.
    skip: usize,
}

#[derive(Clone, Default)]
struct Cell<'a> {
    text: Cow<'a, str>,
    /// Whether the text is only an error's name, or a formula that was never worked out.
    failed: bool,
}

pub(super) fn open(mut file: File, request: &Request) -> Result<Opened> {
    // The line of a cell that is at fault.
    let mut line = None;
    let read = || -> Result<_, ErrorKind> {
        if guarded(FORMAT, || unpacked_size(&mut file))? > MAX_BYTES {
            return Err(ErrorKind::unpacks_too_large(MAX_BYTES));
        }
        let uncalculated = is_uncalculated(&mut file).unwrap_or(false);
        file.rewind()?;
        let cells = guarded(FORMAT, || Xlsx::new(BufReader::new(file)))?;
        let mut workbook = Workbook { cells, uncalculated };
        let (sheet, layout, skip) = choose_sheet(&mut workbook, request)?;
        let needed = Vec::from_iter(layout.needed(request.columns));
        let table = Place { sheet: &sheet, layout: &layout, needed, skip };
        let mut grids = read_sheet(&mut workbook, &table, &Merged::new(), &mut line)?;
        // Merged cells are listed after all the rows, and matter only if they left a gap.
        if grids.iter().flat_map(|grid| &grid.cells).any(|cell| cell.len() == 0) {
            let merged = merged_cells(&mut workbook, &sheet)?;
            if !merged.is_empty() {
                grids.clear();
                grids = read_sheet(&mut workbook, &table, &merged, &mut line)?;
            }
        }
        Ok((grids, layout, sheet))
    };
    let (grids, mut layout, sheet) = read().map_err(|kind| match line {
        Some(line) => kind.at(request.name, line),
        None => kind.of(request.name),
    })?;
    // A sheet has no last column: whatever lies right of the header is under one with no name.
    layout.names.resize(MAX_COLUMNS, String::new());
    let source =
        Sheet { total: grids.len(), grids: grids.into_iter(), progress: request.progress.clone() };
    let why = if request.options.sheet.is_some() { "as asked" } else { "which has the columns" };
    Ok(Opened::new(source, layout).because(format_args!("the sheet is {}, {why}", quote(&sheet))))
}

impl Source for Sheet {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        let grid = self.grids.next();
        self.progress.set_share(self.total - self.grids.len(), self.total);
        Ok(grid)
    }
}

/// Measured by unpacking, up to just past the limit, as the sizes in the index may be false.
fn unpacked_size(file: &mut File) -> ZipResult<u64> {
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    let mut size = 0;
    for part in 0..archive.len() {
        size += io::copy(&mut archive.by_index(part)?.take(MAX_BYTES + 1 - size), &mut io::sink())?;
    }
    Ok(size)
}

fn is_uncalculated(file: &mut File) -> ZipResult<bool> {
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    Ok(io::read_to_string(archive.by_name("xl/workbook.xml")?)?.contains("fullCalcOnLoad=\"1\""))
}

/// The sheet that has the wanted columns, their layout, and the rows before the data.
fn choose_sheet(
    workbook: &mut Workbook,
    request: &Request,
) -> Result<(String, Layout, usize), ErrorKind> {
    let wanted = request.options.sheet.as_ref();
    let candidates = workbook.cells.sheets_metadata().iter().filter(|sheet| match wanted {
        Some(wanted) => sheet.name.to_lowercase() == wanted.to_lowercase(),
        None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
    });
    let candidates: Vec<_> = candidates.map(|sheet| sheet.name.clone()).collect();
    if let Some(wanted) = wanted.filter(|_| candidates.is_empty()) {
        let (wanted, sheets) = (quote(wanted), list(&workbook.cells.sheet_names()));
        return Err(ErrorKind::Format(format!(
            "there is no sheet {wanted}; --sheet takes one of {sheets}"
        )));
    }

    let (mut tables, mut fault) = (Vec::new(), ErrorKind::NoRows);
    for sheet in candidates {
        let mut opening = Opening::default();
        for_each_row(workbook, &sheet, |_, cells| {
            opening.push(cells.iter().map(|cell| &*cell.text));
            opening.len() < Opening::ROWS
        })?;
        match opening.layout(request.options, request.columns) {
            Ok((layout, skip)) => tables.push((sheet, layout, skip)),
            Err(kind) if matches!(fault, ErrorKind::NoRows) => fault = kind,
            Err(_) => {}
        }
    }
    if tables.len() > 1 {
        let sheets = list(&Vec::from_iter(tables.into_iter().map(|(sheet, ..)| sheet)));
        return Err(ErrorKind::Ambiguous(format!(
            "the sheets {sheets} all hold such a table; choose one with --sheet"
        )));
    }
    tables.pop().ok_or(fault)
}

fn merged_cells(workbook: &mut Workbook, sheet: &str) -> Result<Merged, ErrorKind> {
    let areas = guarded(FORMAT, || workbook.cells.merge_cells_by_sheet_name(sheet))?;
    let line = |(row, _): (u32, u32)| u64::from(row) + 1;
    let tall = areas.into_iter().filter(|area| area.end.0 > area.start.0);
    Ok(tall.map(|area| ((line(area.start), area.start.1 as usize), line(area.end))).collect())
}

fn read_sheet(
    workbook: &mut Workbook,
    table: &Place,
    merged: &Merged,
    line_at_fault: &mut Option<u64>,
) -> Result<Vec<Grid>, ErrorKind> {
    let (mut grids, mut grid, mut bytes) = (Vec::new(), Grid::default(), 0);
    let (mut above, mut skip, mut fault) = (HashMap::new(), table.skip, None);
    for_each_row(workbook, table.sheet, |line, cells| {
        if skip > 0 {
            skip -= 1;
            return true;
        }
        let failed = |&column: &usize| Some((column, cells.get(column).filter(|it| it.failed)?));
        if let Some((column, cell)) = table.needed.iter().find_map(failed) {
            let (column, value) = (&table.layout.names[column], &cell.text);
            *line_at_fault = Some(line);
            fault = Some(match value.starts_with('=') {
                true => ErrorKind::Row(format!(
                    "the {} column holds the formula {}, which has no value; if it is a formula, \
                     open the workbook and save it, and if it is a text, write the table as CSV",
                    quote(column),
                    quote(value)
                )),
                false => ErrorKind::error_cell(column, value),
            });
            return false;
        }
        for column in 0..table.layout.width.max(cells.len()) {
            let own = cells.get(column).map_or("", |cell| &cell.text);
            if let Some(&last) = merged.get(&(line, column)) {
                above.insert(column, (last, own.to_owned()));
            }
            let cell = match above.get(&column) {
                Some((last, value)) if line <= *last => value,
                _ => own,
            };
            // One shared string can fill any number of cells, so count before copying.
            bytes += cell.len() as u64 + 8;
            if bytes > MAX_BYTES {
                return false;
            }
            grid.push(cell);
        }
        grid.end_row(line);
        if grid.is_full() {
            grids.push(std::mem::take(&mut grid));
        }
        true
    })?;
    if bytes > MAX_BYTES {
        return Err(ErrorKind::unpacks_too_large(MAX_BYTES));
    }
    grids.extend(grid.into_rows());
    fault.map_or(Ok(grids), Err)
}

/// Gives `visit` the number and cells of each row that is not blank, until it returns false.
fn for_each_row(
    workbook: &mut Workbook,
    sheet: &str,
    mut visit: impl FnMut(u64, &[Cell]) -> bool,
) -> Result<(), ErrorKind> {
    guarded(FORMAT, || {
        let mut reader = workbook.cells.worksheet_cells_reader(sheet)?;
        let (mut line, mut cells) = (0, Vec::new());
        while let Some(cell) = reader.next_cell_with_formula()? {
            let (row, column) = (u64::from(cell.pos.0) + 1, cell.pos.1 as usize);
            if row != line {
                if !cells.is_empty() && !visit(line, &cells) {
                    return Ok(());
                }
                cells.clear();
                line = row;
            }
            if column >= MAX_COLUMNS {
                return Err(calamine::XlsxError::Unexpected("a cell lies past the last column"));
            }
            let has_no_value = cell.value == DataRef::Empty
                || (workbook.uncalculated && cell.value == DataRef::Float(0.0));
            let cell = match (&cell.value, cell.formula) {
                (_, Some(formula)) if has_no_value => {
                    Cell { text: format!("={formula}").into(), failed: true }
                }
                (value, _) => {
                    Cell { text: to_text(value), failed: matches!(value, DataRef::Error(_)) }
                }
            };
            if !is_blank(&cell.text) {
                cells.resize(cells.len().max(column + 1), Cell::default());
                cells[column] = cell;
            }
        }
        if !cells.is_empty() {
            visit(line, &cells);
        }
        Ok(())
    })
}

fn to_text<'a>(value: &DataRef<'a>) -> Cow<'a, str> {
    match value {
        DataRef::SharedString(text) => Cow::Borrowed(text),
        DataRef::Bool(value) => if *value { "TRUE" } else { "FALSE" }.into(),
        DataRef::DateTime(date) if date.is_datetime() => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}").into(),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}").into()
            }
        },
        other => calamine::Data::from(other.clone()).to_string().into(),
    }
}
