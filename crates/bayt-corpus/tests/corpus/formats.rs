use std::io::{Cursor, Write};

use bayt_corpus::{
    Columns, Reader,
    polars::{df, prelude::DataFrame},
};
use flate2::{Compression, write::GzEncoder};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{Folder, assert_says, drain, open, options, read_as};

const EXPECTED: [[&str; 3]; 2] = [["007", "سلام", "1"], ["7", "", "20"]];

fn frame() -> DataFrame {
    df!("Label" => [1_i64, 20], "id" => ["007", "7"], "text" => [Some("سلام"), None]).unwrap()
}

pub fn parquet() -> Vec<u8> {
    std::fs::read(crate::fixture("plain.parquet")).unwrap()
}

/// A workbook whose sheets are given as comma-separated cells. `#` marks a number and `!` a
/// formula with the value 0. A last line such as `=A2:A3` merges cells.
fn workbook(sheets: &[&str]) -> Vec<u8> {
    workbook_with(sheets, "")
}

fn workbook_with(sheets: &[&str], settings: &str) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let relations = |items: String| format!("<Relationships>{items}</Relationships>");
    let relation = |id: usize, kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="r{id}" Type="{kind}" Target="{target}"/>"#)
    };
    let (mut list, mut links) = (String::new(), String::new());
    for (id, sheet) in sheets.iter().enumerate() {
        let cell = |cell: &str| match cell.strip_prefix('#') {
            Some(number) => format!("<c><v>{number}</v></c>"),
            None if cell.starts_with('!') => format!("<c><f>{}</f><v>0</v></c>", &cell[1..]),
            None => format!(r#"<c t="inlineStr"><is><t>{cell}</t></is></c>"#),
        };
        let row =
            |row: &str| format!("<row>{}</row>", row.split(',').map(cell).collect::<String>());
        let (sheet, merged) = sheet.split_once("\n=").unwrap_or((sheet, "A1:A1"));
        let rows: String = sheet.lines().map(row).collect();
        let merged = format!(r#"<mergeCells><mergeCell ref="{merged}"/></mergeCells>"#);
        add(
            &format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData>{merged}</worksheet>"),
        );
        list += &format!(r#"<sheet name="S{id}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &relation(id, "worksheet", &format!("worksheets/{id}.xml"));
    }
    add("_rels/.rels", relations(relation(0, "officeDocument", "xl/workbook.xml")));
    add("xl/workbook.xml", format!("<workbook><sheets>{list}</sheets>{settings}</workbook>"));
    add("xl/_rels/workbook.xml.rels", relations(links));
    zip.finish().unwrap().into_inner()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_format_gives_the_same_rows() {
    let jsonl = "{\"id\":\"007\",\"text\":\"سلام\",\"label\":1}\r\n\n{\"label\":20.0,\"id\":7,\"text\":null}";
    let files = [
        ("in.tsv", "id\ttext\tlabel\n007\tسلام\t1\n7\t\t20\n".into()),
        ("in.JSONL", jsonl.into()),
        ("in.parquet", parquet()),
        ("in.xlsx", workbook(&["Notes", "A title\n\n,id,text,label\n,007,سلام,#1\n\n,#7,,#20"])),
    ];
    let folder = Folder::new();
    for (name, bytes) in files {
        let reader =
            Reader::open(folder.write(name, &bytes), &options(""), &Columns::evaluation()).unwrap();
        assert_eq!(reader.progress().total_bytes(), Some(bytes.len() as u64));
        assert_eq!(drain(reader).unwrap(), EXPECTED, "{name}");
        assert_eq!(
            read_as(&format!("{name}.gz"), gzip(&bytes), "").unwrap(),
            EXPECTED,
            "{name}.gz"
        );
        assert_eq!(read_as("<stdin>", &bytes, "").unwrap(), EXPECTED, "{name} in a pipe");
    }
    let reader = Reader::from_frame(frame(), &options(""), &Columns::evaluation()).unwrap();
    assert_eq!(drain(reader).unwrap(), EXPECTED);
}

#[test]
fn gzip_is_read_to_its_very_end() {
    let members = [gzip(b"text,label\na,x\n"), gzip(b"b,y\n")].concat();
    assert_eq!(read_as("in.csv.gz", &members, "").unwrap().len(), 2);
    assert!(read_as("in.csv.gz", &members[..members.len() - 3], "").is_err());
}

#[test]
fn an_unused_json_key_may_hold_anything() {
    let line = |value| format!("{{\"text\":\"a\",\"meta\":{value},\"label\":\"x\"}}\n");
    let file = [r#"{"a":1}"#, "false", "[1,[2]]", "null"].map(line).concat();
    assert_eq!(read_as("in.jsonl", file, "").unwrap().len(), 4);
}

#[test]
fn bad_json_names_its_line() {
    let deep = format!("{{\"meta\":{}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    for bad in ["{\"text\":", "[1]", "x {}", &"[".repeat(100_000), &deep[..150_000]] {
        let file = format!("{{\"text\":\"a\",\"label\":\"x\"}}\n\n{bad}\n");
        assert_says(
            &read_as("in.jsonl", file, "").unwrap_err().to_string(),
            "in.jsonl:3: ",
            "JSON object",
        );
    }
}

#[test]
fn a_sheet_is_chosen_only_where_one_can_be_meant() {
    let book = workbook(&["text,label\na,x", "text,label\nb,y\nc,"]);
    let message = |flags| read_as("in.xlsx", &book, flags).unwrap_err().to_string();
    assert_says(&message(""), "in.xlsx: the sheets \"S0\", \"S1\"", "--sheet");
    assert_says(&message("--sheet S1"), "in.xlsx:3: ", "empty");
    assert_says(&message("--sheet S2"), "in.xlsx: ", "no sheet");
    assert_eq!(read_as("in.xlsx", &book, "--sheet s0").unwrap(), [["1", "a", "x"]]);
}

#[test]
fn a_merged_cell_fills_its_own_rows_only() {
    let read = |sheet| read_as("in.xlsx", workbook(&[sheet]), "");
    let rows = read("text,label\na,x\nb,\nc,y\n=B2:B3").unwrap();
    assert_eq!(rows, [["1", "a", "x"], ["2", "b", "x"], ["3", "c", "y"]]);
    let message = read("text,label\na,x\nb,\nc,\n=B2:B3").unwrap_err().to_string();
    assert_says(&message, "in.xlsx:4: ", "empty");
}

#[test]
fn a_formulas_zero_counts_only_if_it_was_worked_out() {
    let sheet = ["text,label\na,!1-1"];
    assert_eq!(read_as("in.xlsx", workbook(&sheet), "").unwrap(), [["1", "a", "0"]]);
    let stale = workbook_with(&sheet, r#"<calcPr fullCalcOnLoad="1"/>"#);
    assert_says(&read_as("in.xlsx", stale, "").unwrap_err().to_string(), "in.xlsx:2: ", "no value");
}

#[test]
fn errors_list_the_columns_under_a_title() {
    let file = "Answer key\nItem;Answer\n1;x\n2;y\n3;x\n";
    let message = open("in.csv", file, "", &Columns::truth()).unwrap_err().to_string();
    assert_says(&message, "in.csv: ", "--label-column Answer --id-column Item");
}

#[test]
fn plain_text_is_one_row_a_line_unless_it_is_a_table() {
    let texts = |name, file, flags| -> bayt_corpus::Result<Vec<String>> {
        let rows = drain(open(name, file, flags, &Columns::prediction())?)?;
        Ok(rows.into_iter().map(|[_, text, _]| text).collect())
    };
    assert_eq!(
        texts("in.txt", "A review\r\n\"a, b\r\n\r\ntext", "").unwrap(),
        ["A review", "\"a, b", "", "text"]
    );
    assert_eq!(texts("<stdin>", "one line\n \n\n", "").unwrap(), ["one line"]);
    assert_eq!(texts("in.txt", "id\ttext\n1\ta\n", "").unwrap(), ["a"]);
    assert_eq!(texts("in.csv", "text\na,b\n", "--format lines").unwrap(), ["text", "a,b"]);
    let unsure = texts("<stdin>", "review\ngood\n", "").unwrap_err().to_string();
    assert_says(&unsure, "<stdin>: ", "--format csv or --format lines");
    assert_eq!(texts("in.csv", "message\ngood\nText\nID\n", "").unwrap(), ["good", "Text", "ID"]);
    let even = "a,b\nc,d\ne,f\ng,h\ni,j\n";
    assert_says(&texts("in.txt", even, "").unwrap_err().to_string(), "in.txt: ", "--format lines");
}
