//! Rows as the one sheet of an Excel workbook, streamed.

use std::{
    fmt::Write as _,
    io::{self, Write},
};

use zip::{
    CompressionMethod, ZipWriter,
    write::{SimpleFileOptions, StreamWriter},
};

use crate::{ErrorKind, MAX_COLUMNS, Output};

/// What follows a text, a number and a row in the bytes of an encoder. UTF-8 has none of them.
pub(super) const END_TEXT: u8 = 0xff;
pub(super) const END_NUMBER: u8 = 0xfe;
pub(super) const END_ROW: u8 = 0xfd;

const MAX_ROWS: usize = 1 << 20;
/// In UTF-16 code units.
const MAX_CELL_LENGTH: usize = 32_767;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const SHEET: &str = "xl/worksheets/sheet1.xml";

/// The parts that are the same in every workbook. Style 1 is Excel's "Text", under which a cell
/// stays text even when it is edited.
const PARTS: [(&str, &str); 5] = [
    (
        "[Content_Types].xml",
        r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"/>
</Types>"#,
    ),
    (
        "_rels/.rels",
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="rId1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/>
</Relationships>"#,
    ),
    (
        "xl/workbook.xml",
        r#"<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets>
</workbook>"#,
    ),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="rId1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/>
<Relationship Id="rId2" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/styles" Target="styles.xml"/>
</Relationships>"#,
    ),
    (
        "xl/styles.xml",
        r#"<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="2"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/><xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"#,
    ),
];

#[derive(Debug)]
pub(super) struct Workbook {
    zip: ZipWriter<StreamWriter<Output>>,
    /// The rows that are finished.
    pub rows: usize,
}

impl Workbook {
    pub fn start(output: Output) -> io::Result<Self> {
        let mut zip = ZipWriter::new_stream(output);
        let options = SimpleFileOptions::DEFAULT
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(2));
        let sheet = r#"<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetFormatPr defaultColWidth="16" defaultRowHeight="15"/><sheetData>"#;
        for (name, xml) in PARTS.into_iter().chain([(SHEET, sheet)]) {
            zip.start_file(name, options)?;
            write!(zip, "{DECLARATION}{xml}")?;
        }
        Ok(Self { zip, rows: 0 })
    }

    /// Appends the whole rows that an encoder made.
    pub fn write(&mut self, rows: &[u8]) -> Result<(), ErrorKind> {
        let mut xml = String::new();
        for row in rows.split_inclusive(|&byte| byte == END_ROW) {
            if self.rows == MAX_ROWS {
                return Err(beyond("1,048,576 rows"));
            }
            let cells = row.strip_suffix(&[END_ROW]).unwrap_or(row);
            write_row(&mut xml, cells, self.rows + 1)?;
            self.rows += 1;
        }
        Ok(self.zip.write_all(xml.as_bytes())?)
    }

    pub fn finish(mut self) -> io::Result<Output> {
        self.zip.write_all(b"</sheetData></worksheet>")?;
        Ok(self.zip.finish()?.into_inner())
    }
}

fn beyond(limit: &str) -> ErrorKind {
    ErrorKind::Limit(format!("a workbook holds at most {limit}; write .csv instead"))
}

fn write_row(xml: &mut String, cells: &[u8], row: usize) -> Result<(), ErrorKind> {
    let mut digits = itoa::Buffer::new();
    let row = digits.format(row);
    xml.extend(["<row r=\"", row, "\">"]);
    for (column, cell) in cells.split_inclusive(|&byte| byte >= END_NUMBER).enumerate() {
        let Some((&end, value)) = cell.split_last().filter(|_| column < MAX_COLUMNS) else {
            return Err(beyond("16,384 columns"));
        };
        let value = String::from_utf8_lossy(value);
        if value.len() > MAX_CELL_LENGTH && value.encode_utf16().count() > MAX_CELL_LENGTH {
            return Err(beyond("32,767 characters in a cell"));
        } else if value.is_empty() {
            continue;
        }
        xml.push_str("<c r=\"");
        write_column(xml, column);
        if end == END_NUMBER {
            xml.extend([row, "\"><v>", &value, "</v></c>"]);
        } else {
            xml.extend([row, r#"" s="1" t="inlineStr"><is><t xml:space="preserve">"#]);
            write_text(xml, &value);
            xml.push_str("</t></is></c>");
        }
    }
    xml.push_str("</row>");
    Ok(())
}

/// A, B, ... Z, AA, AB and so on.
fn write_column(xml: &mut String, column: usize) {
    if column >= 26 {
        write_column(xml, column / 26 - 1);
    }
    xml.push(char::from(b'A' + (column % 26) as u8));
}

/// Excel writes a character that XML cannot hold as `_x001B_`, so a text's own `_x001B_` must
/// have its first underscore written that way too.
fn write_text(xml: &mut String, text: &str) {
    let is_escape = |rest: &[u8]| matches!(rest, [_, b'x', code @ .., b'_'] if code.len() == 4 && code.iter().all(u8::is_ascii_hexdigit));
    for (at, c) in text.char_indices() {
        match c {
            '&' => xml.push_str("&amp;"),
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            '\r' => xml.push_str("&#13;"),
            '\t' | '\n' => xml.push(c),
            '_' if !text.as_bytes().get(at..at + 7).is_some_and(is_escape) => xml.push(c),
            '_' | '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => {
                write!(xml, "_x{:04X}_", u32::from(c)).expect("a string takes any text");
            }
            _ => xml.push(c),
        }
    }
}
