//! Any bytes are refused as a table, or give rows that can be read.
#![no_main]

use std::hint::black_box;
use std::io::Cursor;

use bayt_corpus::{Columns, ReadOptions, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The content chooses the format, but for the names that imply one.
    for (name, columns) in [
        ("input", Columns::evaluation()),
        ("input.txt", Columns::prediction()),
        ("input.json", Columns::comparison()),
        ("input.xml", Columns::prediction()),
        ("input.html", Columns::prediction()),
        ("input.eml", Columns::prediction()),
    ] {
        let _refusal = read(name, bytes, &columns);
    }
});

fn read(name: &str, bytes: &[u8], columns: &Columns) -> bayt_corpus::Result<()> {
    let stream = Cursor::new(bytes.to_vec());
    let mut reader = Reader::from_stream(name, stream, &ReadOptions::default(), columns)?;
    while let Some(batch) = reader.next_batch()? {
        for row in 0..batch.len() {
            black_box((batch.text(row), batch.label(row), batch.id(row), batch.line(row)));
        }
    }
    Ok(())
}
