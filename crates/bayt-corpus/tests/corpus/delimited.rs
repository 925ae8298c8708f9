use std::io::{self, Read};

use bayt_corpus::{Batch, Columns, ErrorKind, MAX_TEXT_BYTES, Reader};

use crate::{assert_says, drain, error, open, options, read_as, rows};

const CLEAN: &str = "id,text,label\n1,سلام,a\n2,two words,b\n";

#[test]
fn readers_and_batches_cross_threads() {
    fn cross<R: Send, B: Send + Sync>() {}
    cross::<Reader, Batch>();
}

#[test]
fn files_as_people_save_them_equal_the_clean_one() {
    let expected = [["1", "سلام", "a"], ["2", "two words", "b"]];
    let variants = [
        CLEAN.to_owned(),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        format!("sep=|\r\n{}", CLEAN.replace(',', "|")),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n  \n,,\n\"\",\"\",\"\"\n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.trim_end().to_owned(),
        format!("Review\n\n\"Odd\" title, really\nExported,today,by me\n{CLEAN}"),
        "id , text , label\n 1 , \"سلام\" , a \n2, two words,b\n".to_owned(),
        "LABEL,Notes, Te xt ,Id\na,x,سلام,1\nb,,two words,2\n".to_owned(),
        ",Sentence,author\n0,سلام,a\n1,two words,b\n".to_owned(),
        "text,label\nسلام,a,\ntwo words,b,\n".to_owned(),
    ];
    for variant in variants {
        assert_eq!(rows(&variant), expected, "{variant:?}");
    }
    let utf16 = || "\u{feff}".encode_utf16().chain(CLEAN.encode_utf16());
    assert_eq!(rows(utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), expected);
    assert_eq!(rows(utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), expected);
}

#[test]
fn legacy_encodings_are_named_never_guessed() {
    let persian = b"text,label\r\nok,a\r\n\xd3\xe1\xc7\xe3,b\r\n";
    assert_says(&error(persian), "in.csv:3: ", "--encoding");
    assert_eq!(read_as("in.csv", persian, "--encoding windows-1256").unwrap()[1][1], "سلام");
    assert_eq!(read_as("in.csv", b"text,label\n\xa35,a", "--encoding cp1252").unwrap()[0][1], "£5");
    assert_says(&error(b"text,label\nok,\xd8"), "in.csv:2: ", "UTF-8");
}

#[test]
fn rows_are_never_merged_cut_or_shifted() {
    for (body, cause) in [
        ("1,hello, world,a\n", "has 4 cells"),
        ("1,hello, world,\n", "has 4 cells"),
        ("1,hello\n", "has 2 of"),
        ("\u{feff}id,text,label\n", "repeats the header"),
        ("1,\"hello,a\n2,world,b\n", "never closes"),
        ("1,\"hello,a\n2,say \"hi\",b\n", "closes it on line 4"),
        ("1,\"hello,a\n2,fine,b\n3,a disk of 5\",b\n", "closes on line 5"),
    ] {
        assert_says(&error(format!("id,text,label\n0,fine,a\n{body}")), "in.csv:3: ", cause);
    }
    let merged = "text,label\n\"hello,a\nworld\",a\n";
    assert_says(&error(merged), "in.csv:2: ", "--trust-quotes");
    assert_eq!(read_as("in.csv", merged, "--trust-quotes").unwrap().len(), 1);
    assert_eq!(read_as("in.csv", merged, "--no-quoting").unwrap().len(), 2);
}

#[test]
fn inch_marks_and_quoted_line_breaks_keep_every_row() {
    let file = "id,text,label\n3\",5\" disk,8\"\n2,\"one,\r\n\"\"two\"\"\",b\n4,7\" tape,c\n";
    let expected =
        [["3\"", "5\" disk", "8\""], ["2", "one,\r\n\"two\"", "b"], ["4", "7\" tape", "c"]];
    assert_eq!(rows(file), expected);
    assert_eq!(rows("text,label\n\"Roses are red,\nviolets blue\",a\n").len(), 1);
    assert_says(&error(format!("{file}5,x,\n")), "in.csv:6: ", "empty");
}

#[test]
fn rows_and_lines_survive_block_boundaries() {
    let row = |id: usize| format!("{id},\"{}\r\n\"\"{id}\"\"\",a\r\n", "گل ".repeat(id % 90));
    let file: String =
        std::iter::once("id,text,label\r\n".to_owned()).chain((0..15_000).map(row)).collect();
    let mut reader = open("in.csv", &file, "", &Columns::evaluation()).unwrap();
    let (mut id, mut batches) = (0, 0);
    while let Some(batch) = reader.next_batch().unwrap() {
        for row in 0..batch.len() {
            assert_eq!((batch.id(row), batch.line(row)), (id.to_string().as_str(), 2 + 2 * id));
            assert!(batch.text(row).ends_with(&format!("\"{id}\"")));
            id += 1;
        }
        batches += 1;
    }
    assert_eq!((id, reader.progress().bytes_read()), (15_000, file.len() as u64));
    assert!(batches > 2);
}

#[test]
fn an_empty_text_is_a_row() {
    assert_eq!(rows("id,text,label\n1,,a\n"), [["1", "", "a"]]);
    let reader = open("in.csv", "text\na\n\"\"\n\nb\n", "", &Columns::prediction()).unwrap();
    assert_eq!(drain(reader).unwrap(), [["1", "a", ""], ["2", "", ""], ["3", "b", ""]]);
}

#[test]
fn spilled_text_is_reported_or_joined() {
    let file = "label,text,,\na,fine,,\nb,one, two,three\na,fine,,\nb,four,five,\n";
    assert_says(&error(file), "in.csv:3: 2 row(s)", "--spill join");
    assert_eq!(read_as("in.csv", file, "--spill join").unwrap()[1][1], "one, two,three");
    assert_eq!(read_as("in.csv", file, "--spill ignore").unwrap()[1][1], "one");
    let shifted = "text,label,\none, two,a\n";
    assert!(read_as("in.csv", shifted, "--spill join").is_err());
}

#[test]
fn any_delimiter_can_be_given() {
    let rows = read_as("in.csv", "text:label\na,b:x\n", "--delimiter :").unwrap();
    assert_eq!(rows, [["1", "a,b", "x"]]);
}

#[test]
fn unclear_columns_are_listed_with_their_flag() {
    assert_says(
        &error("review,comment,label\na,b,c\n"),
        "in.csv: \"review\", \"comment\"",
        "--text-column",
    );
    assert_says(&error("text,Text ,label\na,b,c\n"), "in.csv: \"text\", \"Text \"", "could each");
    assert_says(
        &error("v1,v2\nx,some words\nx,more\n"),
        "in.csv: ",
        "--text-column v2 --label-column v1",
    );
    let bare = "x\tsome words\ny\tother, words\nx\tmore\n";
    let flags = "--no-header --text-column 2 --label-column 1";
    assert_says(&error(bare), "in.csv: ", flags);
    assert_eq!(read_as("in.csv", bare, flags).unwrap()[0], ["1", "some words", "x"]);
    assert!(read_as("in.csv", CLEAN, "--label-column text").is_err());
    assert!(read_as("in.csv", CLEAN, "--id-column key").is_err());
}

#[test]
fn a_usual_name_in_the_data_is_not_a_header() {
    let found = open("in.csv", "v1,v2\na,one\nb,Message\nc,two\n", "", &Columns::prediction());
    assert!(matches!(found.unwrap_err().kind(), ErrorKind::NoColumn { .. }));
}

#[test]
fn extras_are_found_by_name() {
    let columns = Columns::prediction().with_extras(["Poem", "text"]);
    let batch =
        open("in.csv", "poem,text\n 9 ,a\n", "", &columns).unwrap().next_batch().unwrap().unwrap();
    assert_eq!((batch.extra(0, 0), batch.extra(1, 0)), ("9", "a"));
    assert!(open("in.csv", CLEAN, "", &columns).is_err());
}

#[test]
fn messages_carry_no_escape_codes() {
    assert_says(&error("\x1b[31m,b\n1,2\n"), "in.csv: ", "\"\\u{1b}[31m\"");
}

#[test]
fn a_novel_fits_in_a_row_and_an_endless_row_is_refused() {
    let novel = "Call me \"\"Ishmael\"\".\n".repeat(150_000);
    assert_eq!(
        rows(format!("text,label\n\"{novel}\",a\n"))[0][1],
        novel.replace("\"\"", "\"").trim()
    );

    let endless = b"text,label\nfine,a\n".chain(io::repeat(b'x'));
    let reader =
        Reader::from_stream("in.csv", endless, &options(""), &Columns::training()).unwrap();
    let limit = format!("{} MiB", MAX_TEXT_BYTES >> 20);
    assert_says(&drain(reader).unwrap_err().to_string(), "in.csv:3: ", &limit);
    assert_says(&error(format!("text,label\n{}", ",".repeat(20_000))), "in.csv:2: ", "columns");
}

#[test]
fn a_bar_is_a_delimiter_only_under_a_clear_header() {
    assert_eq!(rows("id|text|label\n7|a, b|x\n"), [["7", "a, b", "x"]]);
    let couplets = open("in.txt", "a | b\n".repeat(9), "", &Columns::prediction());
    assert_eq!(couplets.and_then(drain).unwrap()[8], ["9", "a | b", ""]);
}
