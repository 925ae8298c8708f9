use std::io::{Cursor, Write};

use bayt_corpus::{Columns, ReadOptions, Reader};

use crate::{assert_says, drain, options};

fn live() -> ReadOptions {
    ReadOptions { live: true, ..options("") }
}

#[test]
fn a_live_pipe_gives_each_row_before_the_next_is_written() {
    for (opening, next, texts) in [
        ("a\n", "\n", ["a", ""]),
        ("id,text\n1,a\n", "2,\"b\nc\"\r\n", ["a", "b\nc"]),
        ("{\"text\":\"a\"}\n", "{\"text\":\"b\"}\n", ["a", "b"]),
    ] {
        let (pipe, mut writer) = std::io::pipe().unwrap();
        writer.write_all(opening.as_bytes()).unwrap();
        let mut reader =
            Reader::from_stream("<stdin>", pipe, &live(), &Columns::prediction()).unwrap();
        assert_eq!(reader.next_batch().unwrap().unwrap().text(0), texts[0]);
        assert!(reader.may_wait());
        writer.write_all(next.as_bytes()).unwrap();
        assert_eq!(reader.next_batch().unwrap().unwrap().text(0), texts[1]);
        drop(writer);
        assert!(reader.next_batch().unwrap().is_none());
    }
}

#[test]
fn a_live_pipe_in_bulk_gives_the_rows_of_a_file() {
    let body: String = (0..100_000).map(|id| format!("{id},\"گل {id}\n\"\"a\"\"\"\r\n")).collect();
    let read = |options: &ReadOptions| {
        let file = Cursor::new(format!("id,text\r\n{body}"));
        Reader::from_stream("in.csv", file, options, &Columns::prediction())
            .and_then(drain)
            .unwrap()
    };
    assert!(read(&live()) == read(&options("")));
}

#[test]
fn a_late_id_is_refused_whenever_it_arrives() {
    let rows = "{\"text\":\"a\"}\n{\"text\":\"b\",\"note\":1}\n{\"id\":\"x9\",\"text\":\"c\"}\n";
    for (early, late) in [rows.split_at(rows.find('\n').unwrap() + 1), (rows, "")] {
        let (pipe, mut writer) = std::io::pipe().unwrap();
        writer.write_all(early.as_bytes()).unwrap();
        let reader = Reader::from_stream("<stdin>", pipe, &live(), &Columns::prediction()).unwrap();
        writer.write_all(late.as_bytes()).unwrap();
        drop(writer);
        assert_says(&drain(reader).unwrap_err().to_string(), "<stdin>:3: ", "the key \"id\"");
    }
}
