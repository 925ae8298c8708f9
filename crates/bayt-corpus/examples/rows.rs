//! Prints a file's rows as the reader sees them: `cargo run --example rows -- FILE`.

use std::{error::Error, io::Write};

use bayt_corpus::{Columns, Need, ReadOptions, Reader};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: rows FILE")?;
    let columns = Columns::new(Need::Required, Need::Optional, Need::Optional);
    let mut reader = Reader::open(path, &ReadOptions::default(), &columns)?;
    let mut out = std::io::stdout().lock();
    while let Some(batch) = reader.next_batch()? {
        for row in 0..batch.len() {
            writeln!(out, "{:?}", (batch.id(row), batch.label(row), batch.text(row)))?;
        }
    }
    Ok(())
}
