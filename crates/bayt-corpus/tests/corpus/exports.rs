//! Files as other tools write them.

use std::io::{Cursor, Write};

use bayt_corpus::{Columns, Encoding, Labels, Need, ReadOptions, Reader, Result, Split, Table};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{Folder, Row, assert_says, drain, error, fixture, open, options, read_as, rows};

fn fault(name: &str, flags: &str, columns: &Columns) -> Result<Vec<Row>> {
    drain(Reader::open(fixture("faults").join(name), &options(flags), columns)?)
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn exports_equal_the_clean_file() {
    let clean = fault("clean.csv", "", &Columns::evaluation()).unwrap();
    assert_eq!(clean[3], ["4", "the strap broke in a day", "bad"]);
    let names =
        "array.json list-labels.jsonl nested.jsonl parts fasttext.txt row-names.tsv zipped.csv.zip";
    for name in names.split(' ') {
        assert_eq!(fault(name, "", &Columns::evaluation()).unwrap(), clean, "{name}");
        let table = Table::read(fixture("faults").join(name), &options(""), &Columns::training());
        assert!(table.unwrap().texts().iter().eq(clean.iter().map(|row| &row[1])), "{name}");
    }
    for (name, first) in [("range-index.parquet", 101), ("decimal-id.parquet", 11)] {
        let ids = fault(name, "", &Columns::evaluation()).unwrap().into_iter().map(|[id, ..]| id);
        assert!(ids.eq((first..first + 4).map(|id| id.to_string())), "{name}");
    }
}

#[test]
fn faults_are_named() {
    for (name, cause) in [
        ("class-label.parquet", "column is empty"),
        ("error-cell.xlsx", "error \"#N/A\""),
        ("by-column.json", "orient=\"records\""),
        ("many-labels.jsonl", ":2: the row has several labels"),
        (
            "class-label-orders",
            "part-1.parquet: the label 0 stands for \"pos\" here, but for \"neg\"",
        ),
        ("two-levels", "train, or pass"),
        ("utf-16-no-mark.txt", "--encoding utf-16le"),
        ("two-halves.csv", "--text-column مصراع --text-column 'مصراع دوم'"),
    ] {
        let message = fault(name, "", &Columns::training()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let message = fault("formula-without-value.xlsx", "", &Columns::prediction()).unwrap_err();
    assert!(message.to_string().contains(":3: the \"text\" column holds the formula \"=) so"));
    // A fault in a column that is not read does no harm.
    for name in ["class-label.parquet", "error-cell.xlsx", "many-labels.jsonl", "two-levels"] {
        assert!(fault(name, "", &Columns::prediction()).is_ok(), "{name}");
    }
    let lines = fault("utf-16-no-mark.txt", "--encoding utf-16le", &Columns::prediction());
    assert_eq!(lines.unwrap()[0][1], "a warm soft blanket");
}

#[test]
fn typed_parquet_columns_read_as_text() {
    let expected = [
        ("decimal", ["-0.05", "10"]),
        ("date", ["2024-02-29", ""]),
        ("time", ["2024-02-29 12:30:00", "2024-02-29"]),
        ("zoned", ["2024-02-29 12:30:00Z", ""]),
        ("uuid", ["00000000-0000-0000-0000-0000000000ff", ""]),
        ("flag", ["true", "false"]),
        ("small", ["-1", "2"]),
        ("float", ["2", ""]),
        ("nothing", ["", ""]),
        ("label", ["x", ""]),
        ("text", ["a", "b"]),
    ];
    let columns = Columns::new(Need::Required, Need::Optional, Need::Unused);
    let table = Table::read(fixture("typed.parquet"), &options(""), &columns).unwrap();
    for (name, cells) in expected {
        assert_eq!(table.column(name).unwrap(), cells);
    }
    assert!(
        Reader::open(
            fixture("typed.parquet"),
            &options("--id-column image"),
            &Columns::prediction()
        )
        .is_err()
    );
}

#[test]
fn parquet_times_keep_their_values_or_are_refused() {
    let at = |name| {
        let columns = Columns::prediction().with_extras(["at"]);
        let batch = Reader::open(fixture(name), &options(""), &columns)?.next_batch()?.unwrap();
        Result::<_>::Ok([0, 1].map(|row| batch.extra(0, row).to_owned()))
    };
    assert_eq!(at("faults/int96.parquet").unwrap(), ["1390-01-01", "9999-12-31"]);
    assert_eq!(at("faults/time.parquet").unwrap(), ["12:30:00", "01:02:03"]);
    let message = fault("period.parquet", "", &Columns::prediction()).unwrap_err().to_string();
    assert!(message.contains("the \"id\" column is not text"), "{message}");
}

#[test]
fn files_that_number_their_labels_differently_are_not_mixed() {
    let [first, mut second] = [0, 1].map(|part| {
        let path = fixture(&format!("faults/class-label-orders/part-{part}.parquet"));
        Reader::open(path, &options(""), &Columns::training()).unwrap()
    });
    second.next_batch().unwrap();
    let message = drain(first.with_labels(second.labels().clone())).unwrap_err().to_string();
    assert!(message.contains("the label 0 stands for"), "{message}");
}

#[test]
fn json_is_read_in_any_layout_and_across_blocks() {
    let object = |id| {
        format!(
            "{{\"id\": {id}, \"x\": [-1.5e3, NaN, \"}}\"], \"text\": \"NaN \\\"\\u06af{id}\\\\\", \"label\": true}}"
        )
    };
    let objects: Vec<_> = (0..30_000).map(object).collect();
    for file in [
        objects.join("\r\n"),
        objects.concat(),
        format!("[{}]", objects.join(",")),
        format!("\u{feff}\n[\n{}\n]\n", objects.join(",\n").replace(", ", ",\n  ")),
    ] {
        let expected =
            (0..30_000).map(|id| [id.to_string(), format!("NaN \"گ{id}\\"), "true".into()]);
        assert!(read_as("<stdin>", file, "").unwrap().into_iter().eq(expected));
    }
}

#[test]
fn json_that_is_not_rows_is_refused() {
    for (file, start, cause) in [
        (r#"{"text":["a","b"],"label":["x","y"]}"#, "in.json:1: ", "orient"),
        (r#"{"columns":["text","label"],"data":[["a","x"]]}"#, "in.json: ", "orient"),
        (r#"{"text":"a","label":{"name":"x"}}"#, "in.json:1: ", "an object"),
        (r#"{"text":"a\ud83d","label":"x"}"#, "in.json:1: ", "surrogate"),
        (r#"{"text":"a","text":"b","label":"x"}"#, "in.json:1: ", "twice"),
        ("[{\"text\":\"a\",\"label\":\"x\"},\n", "in.json:2: ", "never closes"),
        (r#"[["a","x"]]"#, "in.json:1: ", "expected an object"),
    ] {
        assert_says(&read_as("in.json", file, "").unwrap_err().to_string(), start, cause);
    }
}

#[test]
fn split_keeps_nested_values_as_json() {
    let path = fixture("faults/nested.jsonl");
    let table = Table::read(path, &options(""), &Columns::training()).unwrap();
    let (folder, split) = (Folder::new(), Split { train: vec![0], test: vec![1], leaked: 0 });
    table.write_split(&split, &folder.path("a.csv"), &folder.path("b.csv"), false).unwrap();
    let copy = Table::read(folder.path("a.csv"), &options(""), &Columns::training()).unwrap();
    assert_eq!(copy.column("meta").unwrap(), [r#"{"path": "C:\\new\tx"}"#]);
}

#[test]
fn lists_errors_and_booleans_are_known_in_any_format() {
    let labels = |cells: &[&str]| {
        let body: String = cells.iter().map(|cell| format!("a,{cell}\n")).collect();
        Vec::from_iter(rows(format!("text,label\n{body}")).into_iter().map(|[.., label]| label))
    };
    assert_eq!(labels(&["x", "['x']", "[3]", "[x]"]), ["x", "x", "3", "[x]"]);
    assert_eq!(labels(&["True", "TRUE", "false", "FALSE"]), ["True", "True", "false", "false"]);
    assert_says(&error("text,label\na,#REF!\n"), "in.csv:2: ", "#REF!");
    assert_says(&error("text,label\na,\"['x', 'y']\"\n"), "in.csv:2: ", "several labels");
    let reader = open("in.jsonl", r#"{"text":"a","label":true}"#, "", &Columns::evaluation());
    let known = reader.unwrap().with_labels(Labels::of_model(["FALSE", "TRUE"]));
    assert_eq!(drain(known).unwrap()[0][2], "TRUE");
}

#[test]
fn fasttext_labels_may_stand_anywhere() {
    let file = "a b __label__x\n\n__label__y\tc\n";
    assert_eq!(read_as("in.train", file, "").unwrap(), [["1", "a b", "x"], ["2", "c", "y"]]);
    assert_eq!(
        read_as("in.txt", "__label__New\u{a0}York a", "").unwrap(),
        [["1", "a", "New York"]]
    );
    let several = read_as("<stdin>", "__label__x __label__y a\n", "").unwrap_err().to_string();
    assert_says(&several, "<stdin>:1: ", "several labels");
}

#[test]
fn r_tables_are_read_or_their_fault_is_named() {
    assert_eq!(
        rows("\"text\" \"label\"\n\"r1\" \"a b\" 0\n\"r2\" \"c\" 1\n")[0],
        ["1", "a b", "0"]
    );
    assert_says(&error("text\tlabel\n1\ta b\tx\n"), "in.csv:2: ", "row names");
    assert_says(&error("text,label\n\"say \\\"hi\\\"\",x\n"), "in.csv:2: ", "backslash");
}

#[test]
fn an_archive_holds_one_table() {
    let table = b"text\tlabel\na\tx\n";
    let one = zipped(&[("__MACOSX/._in.tsv", b"?"), ("data/in.tsv", table)]);
    assert_eq!(read_as("<stdin>", &one, "").unwrap(), [["1", "a", "x"]]);
    assert_says(&error(zipped(&[("a.csv", table), ("b.csv", table)])), "in.csv: ", "\"b.csv\"");
    assert_says(&error(zipped(&[("a.zip", &one)])), "in.csv: ", "unpack");
    assert_says(&error(b"\x28\xb5\x2f\xfd.."), "in.csv: ", "zstd");
}

#[test]
fn utf16_without_its_mark_is_refused_in_any_script() {
    for text in ["سلام\n", "one line", "\nab"] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = text.encode_utf16().flat_map(order).collect();
            let message = open("in.txt", bytes, "", &Columns::prediction()).unwrap_err();
            assert_says(&message.to_string(), "in.txt: ", "--encoding");
        }
    }
}

#[test]
fn unknown_encodings_get_a_suggestion() {
    for (name, meant) in [
        ("latin-1", "latin1"),
        ("utf-8-sig", "utf-8?"),
        ("UTF_16_BE", "utf-16be?"),
        ("cp-1256", "windows-1256?"),
        ("iso8859_6", "iso-8859-6?"),
        ("iso2022_jp", "iso-2022-jp?"),
        ("cp932", "shift_jis?"),
        ("klingon", "such as"),
    ] {
        assert!(name.parse::<Encoding>().unwrap_err().contains(meant), "{name}");
    }
}

#[test]
fn halves_are_joined_only_when_asked() {
    for header in ["verse,Verse 2", "text,text.1", "مصرع اول,مصراع دوم", "first half,second half"]
    {
        assert_says(&error(format!("{header},label\na,b,x\n")), "in.csv: ", "parts of one text");
    }
    assert_eq!(rows("text,text_id,text length,label\na,b,1,x\n").len(), 1);
    let file = "one,label,two\n a ,x,b\n,x,c\n";
    let flags = "--text-column two --text-column one";
    assert_eq!(read_as("in.csv", file, flags).unwrap(), [["1", "b a", "x"], ["2", "c", "x"]]);
    let table =
        Table::read(Folder::new().write("in.csv", file), &options(flags), &Columns::training());
    assert_eq!(table.unwrap().texts(), ["b a", "c"]);
}

#[test]
fn a_half_under_a_merged_heading_is_not_dropped() {
    for (name, word) in [("", "''"), ("Unnamed: 1", "'Unnamed: 1'")] {
        let file = format!("verse,{name},label\na,b,x\n");
        assert_says(
            &error(&file),
            "in.csv: ",
            &format!("--text-column verse --text-column {word}"),
        );
        let text_columns = vec!["verse".to_owned(), name.to_owned()];
        let joined = ReadOptions { text_columns, ..options("") };
        let reader =
            Reader::from_stream("in.csv", Cursor::new(file), &joined, &Columns::evaluation());
        assert_eq!(reader.and_then(drain).unwrap(), [["1", "a b", "x"]]);
    }
    assert_eq!(rows("verse,,label\na,,x\nb,7,y\n").len(), 2);
}
