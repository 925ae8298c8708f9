//! Parquet, through polars, a slice of a row group at a time.

use std::{fs::File, sync::Arc};

use polars::{
    io::parquet::metadata::FileMetadataRef,
    prelude::{ArrowDataType, ParallelStrategy, ParquetReader, PolarsResult, SerReader},
};

use super::{
    Opened, Progress, Request, Source,
    frame::{Frame, typed_layout},
    guard::guarded,
};
use crate::{ErrorKind, Result, error::InFile, read::grid::Grid};

const FORMAT: &str = "Parquet";

/// About how much is unpacked at once.
const SLICE_BYTES: u64 = 32 << 20;

/// A row group may be larger than this only if it is packed no tighter than real text.
const MAX_PACKED_BYTES: u64 = 256 << 20;

struct Parquet {
    name: String,
    file: File,
    metadata: FileMetadataRef,
    columns: Vec<String>,
    /// For each row group, the row after its last and the rows in one slice.
    groups: Vec<(usize, usize)>,
    next: usize,
    slice: Frame,
    progress: Progress,
}

pub(super) fn open(file: File, request: &Request) -> Result<Opened> {
    let (schema, metadata) = guarded(FORMAT, || -> PolarsResult<_> {
        let mut reader = ParquetReader::new(file.try_clone()?);
        Ok((reader.schema()?, Arc::clone(reader.get_metadata()?)))
    })
    .in_file(request.name)?;
    let columns = schema.iter_values().map(|field| (field.name.as_str(), is_plain(&field.dtype)));
    let layout = typed_layout(columns.collect(), request)?;

    let mut groups = Vec::new();
    let mut end = 0_usize;
    for group in &metadata.row_groups {
        let chunks =
            layout.names.iter().filter_map(|name| group.columns_under_root_iter(name)).flatten();
        let (packed, unpacked) = chunks.fold((0_u64, 0_u64), |(packed, unpacked), chunk| {
            let add = |sum: u64, bytes: i64| sum.saturating_add(bytes.unsigned_abs());
            (add(packed, chunk.compressed_size()), add(unpacked, chunk.uncompressed_size()))
        });
        if unpacked > MAX_PACKED_BYTES && unpacked / 10 > packed {
            return Err(ErrorKind::UnpacksTooLarge { limit: MAX_PACKED_BYTES }.of(request.name));
        }
        // A cell takes 16 bytes in memory, however tightly it was packed.
        let row_bytes = unpacked / group.num_rows().max(1) as u64 + 16 * layout.width as u64;
        end = end.saturating_add(group.num_rows());
        groups.push((end, (SLICE_BYTES / row_bytes.max(1)).max(1) as usize));
    }
    let source = Parquet {
        name: request.name.to_owned(),
        file,
        metadata,
        columns: layout.names.clone(),
        groups,
        next: 0,
        slice: Frame::default(),
        progress: request.progress.clone(),
    };
    Ok(Opened::new(source, layout))
}

impl Source for Parquet {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        if let Some(grid) = self.slice.next_grid()? {
            return Ok(Some(grid));
        }
        self.slice = Frame::default();
        let group = self.groups.partition_point(|&(end, _)| end <= self.next);
        let Some(&(end, step)) = self.groups.get(group) else { return Ok(None) };
        let rows = step.min(end - self.next);
        let frame = guarded(FORMAT, || {
            let mut reader = ParquetReader::new(self.file.try_clone()?);
            reader.set_metadata(Arc::clone(&self.metadata));
            let reader =
                reader.with_columns(Some(self.columns.clone())).with_slice(Some((self.next, rows)));
            reader.read_parallel(ParallelStrategy::None).finish()
        })
        .in_file(&self.name)?;
        if frame.height() != rows {
            let cause = "it holds fewer rows than it claims".to_owned();
            return Err(ErrorKind::Damaged { format: FORMAT, cause }.of(&self.name));
        }
        self.slice = Frame::new(&self.name, &frame, &self.columns, self.next)?;
        self.next += rows;
        self.progress.set_share(self.next, self.metadata.num_rows);
        self.slice.next_grid()
    }
}

/// Whether this build of polars can read the type and give it as text.
fn is_plain(dtype: &ArrowDataType) -> bool {
    use ArrowDataType as T;
    match dtype {
        T::Dictionary(_, values, _) => is_plain(values),
        T::Int8 | T::Int16 | T::Int32 | T::Int64 | T::UInt8 | T::UInt16 | T::UInt32 | T::UInt64 => {
            true
        }
        T::Utf8 | T::LargeUtf8 | T::Utf8View | T::Binary | T::LargeBinary | T::BinaryView => true,
        other => matches!(other, T::Null | T::Boolean | T::Float32 | T::Float64),
    }
}
