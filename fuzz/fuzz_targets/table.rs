//! Any bytes are refused as a table, or give rows that can be read.
#![no_main]

use std::hint::black_box;
use std::io::Cursor;

use bayt_corpus::{Columns, ReadOptions, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for columns in [Columns::training(), Columns::prediction()] {
        let _refusal = read(bytes, &columns);
    }
});

fn read(bytes: &[u8], columns: &Columns) -> bayt_corpus::Result<()> {
    let stream = Cursor::new(bytes.to_vec());
    let mut reader = Reader::from_stream("input", stream, &ReadOptions::default(), columns)?;
    while let Some(batch) = reader.next_batch()? {
        for row in 0..batch.len() {
            black_box((batch.text(row), batch.label(row), batch.id(row), batch.line(row)));
        }
    }
    Ok(())
}
