//! Reads the table that describes some files.

use super::Request;
use crate::{
    Columns, ErrorKind, Format, Need, ReadOptions, Reader, Result,
    read::{columns::Fallback, plan::catalogue::Catalogue},
};

/// The table that the options name, unless it is meant for another input.
pub(super) fn read(request: &Request) -> Result<Option<Catalogue>> {
    let &Request { options, columns, .. } = request;
    let is_second =
        columns.searches[0].fallback == Fallback::AnyName && columns.label == Need::Unused;
    let Some(path) = options.metadata.as_ref().filter(|_| !is_second) else { return Ok(None) };
    let read = |encoding| {
        let format = Format::of_path(path).is_none().then_some(Format::Csv);
        let options =
            ReadOptions { format, encoding, metadata: None, live: false, ..options.clone() };
        let mut reader = Reader::open(path, &options, &Columns::everything())?;
        let (names, mut rows) = (reader.column_names().to_vec(), Vec::new());
        while let Some(batch) = reader.next_batch()? {
            let cells = |row| (0..names.len()).map(|at| batch.extra(at, row).to_owned()).collect();
            rows.extend((0..batch.len()).map(cells));
        }
        Result::<_>::Ok(Some(Catalogue { name: reader.name().to_owned(), names, rows }))
    };
    // The encoding may be meant for the texts alone.
    read(None).or_else(|error| match error.kind() {
        ErrorKind::Encoding(_) if options.encoding.is_some() && path.is_file() => {
            read(options.encoding)
        }
        _ => Err(error),
    })
}
