//! Parquet, through polars' decoders, a slice of a row group at a time.

use std::{
    fs::File,
    io::{self, Cursor, Read, Seek, SeekFrom},
    ops::Range,
};

use polars::prelude::PolarsResult;
use polars_arrow::{
    array::{ArrayRef, Int64Array},
    datatypes::{ArrowDataType, ArrowSchema, Field, TimeUnit},
};
use polars_buffer::Buffer;
use polars_parquet::read::{
    BasicDecompressor, ColumnChunkMetadata, FileMetadata, Filter, PageReader, RowGroupMetadata,
    column_iter_to_arrays, infer_schema, read_metadata,
    schema::{SchemaInferenceOptions, parquet_to_arrow_schema_with_options},
};
use serde::Deserialize;
use serde_json::Value;

use super::{
    Opened, Request, Source,
    arrow::plain_type,
    frame::{Column, Content, Frame, typed_layout},
    guard::guarded,
};
use crate::{ErrorKind, Progress, Result, error::InFile, read::grid::Grid};

const FORMAT: &str = "Parquet";

/// About how much is unpacked at once.
const SLICE_BYTES: u64 = 32 << 20;

/// A row group may be larger than this only if it is packed no tighter than real text.
const MAX_PACKED_BYTES: u64 = 256 << 20;

struct Parquet {
    file: File,
    metadata: FileMetadata,
    columns: Vec<Wanted>,
    /// The row group being read, and how many of its rows have been unpacked.
    group: usize,
    done: usize,
    slice: Frame,
    progress: Progress,
}

struct Wanted {
    field: Field,
    /// The first value and the step of an index that pandas describes in place of storing it.
    range: Option<(i64, i64)>,
    /// Whether it is a Hugging Face `ClassLabel`, in which -1 is no label.
    is_class: bool,
    /// Its bytes in the current row group.
    packed: Buffer<u8>,
}

pub(super) fn open(mut file: File, request: &Request) -> Result<Opened> {
    let (schema, metadata) = guarded(FORMAT, || -> PolarsResult<_> {
        let metadata = read_metadata(&mut file)?;
        Ok((schema(&metadata)?, metadata))
    })
    .in_file(request.name)?;
    let (pandas, datasets) = (note(&metadata, "pandas"), note(&metadata, "huggingface"));
    let index = range_index(&pandas, metadata.num_rows).filter(|(name, _)| !schema.contains(name));

    let content = |field: &Field| match plain_type(&field.dtype) {
        _ if is_period(&pandas, &field.name) => Content::Other,
        Some(ArrowDataType::LargeList(_)) => Content::Lists,
        Some(_) => Content::Plain,
        None => Content::Other,
    };
    let stored = schema.iter_values().map(|field| (field.name.as_str(), content(field)));
    let columns = index.iter().map(|&(name, _)| (name, Content::Plain)).chain(stored);
    let mut layout = typed_layout(columns.collect(), request)?;
    let feature = |name: &str| &datasets["info"]["features"][name];
    let classes =
        |name: &String| Some((name.clone(), Vec::deserialize(&feature(name)["names"]).ok()?));
    layout.classes = layout.names.iter().filter_map(classes).collect();
    let wanted = |name: &String| {
        let stored = schema.get(name);
        let dtype = stored.and_then(|field| plain_type(&field.dtype));
        let nullable = stored.is_some_and(|field| field.is_nullable);
        Wanted {
            field: Field::new(name.into(), dtype.unwrap_or(ArrowDataType::Int64), nullable),
            range: index.filter(|_| stored.is_none()).map(|(_, range)| range),
            is_class: feature(name)["_type"] == "ClassLabel",
            packed: Buffer::default(),
        }
    };
    let source = Parquet {
        columns: layout.names.iter().map(wanted).collect(),
        file,
        metadata,
        group: 0,
        done: 0,
        slice: Frame { name: request.name.to_owned(), ..Frame::default() },
        progress: request.progress.clone(),
    };
    Ok(Opened::new(source, layout))
}

impl Source for Parquet {
    fn next_grid(&mut self) -> Result<Option<Grid>> {
        loop {
            if let Some(grid) = self.slice.next_grid()? {
                return Ok(Some(grid));
            }
            match self.metadata.row_groups.get(self.group).map(RowGroupMetadata::num_rows) {
                None => return Ok(None),
                Some(rows) if rows == self.done => (self.group, self.done) = (self.group + 1, 0),
                Some(_) => self.next_slice().in_file(&self.slice.name)?,
            }
        }
    }
}

impl Parquet {
    fn next_slice(&mut self) -> Result<(), ErrorKind> {
        self.slice.columns.clear();
        let group = &self.metadata.row_groups[self.group];
        let (done, first) = (self.done, self.slice.rows.end);
        let rows = slice_rows(group, &self.columns)?.min(group.num_rows() - done);
        for column in &mut self.columns {
            let chunks = guarded(FORMAT, || match (column.range, column.chunk(group)) {
                (Some((start, step)), _) => {
                    let values = (first..first + rows).map(|row| start + row as i64 * step);
                    Ok(vec![Int64Array::from_values(values).boxed()])
                }
                (None, Some(chunk)) => column.unpack(&mut self.file, chunk, done..done + rows),
                (None, None) => Ok(Vec::new()),
            })?;
            if chunks.iter().map(|chunk| chunk.len()).sum::<usize>() != rows {
                return Err(ErrorKind::damaged(FORMAT, "it holds fewer rows than it claims"));
            }
            let mut cells = Column::new(&column.field.name, chunks);
            cells.missing = column.is_class.then_some("-1");
            self.slice.columns.push(cells);
        }
        self.done += rows;
        self.slice.rows = first..first + rows;
        self.progress.set_share(first + rows, self.metadata.num_rows);
        Ok(())
    }
}

impl Wanted {
    fn chunk<'a>(&self, group: &'a RowGroupMetadata) -> Option<&'a ColumnChunkMetadata> {
        group.columns_under_root_iter(&self.field.name)?.next()
    }

    /// The bytes are read, not mapped, so that a file rewritten meanwhile cannot crash us.
    fn unpack(
        &mut self,
        file: &mut File,
        chunk: &ColumnChunkMetadata,
        rows: Range<usize>,
    ) -> PolarsResult<Vec<ArrayRef>> {
        if rows.start == 0 {
            self.packed = read_range(file, chunk.byte_range())?.into();
        }
        let pages =
            PageReader::new(Cursor::new(self.packed.clone()), chunk, Vec::new(), usize::MAX);
        let (pages, stored) = (
            BasicDecompressor::new(pages, Vec::new()),
            &chunk.descriptor().descriptor.primitive_type,
        );
        let filter = Some(Filter::Range(rows));
        Ok(column_iter_to_arrays(vec![pages], vec![stored], self.field.clone(), filter)?.0)
    }
}

/// The columns' types. The writer's note of them has the units of time that it started from, and
/// not those that it stored.
fn schema(metadata: &FileMetadata) -> PolarsResult<ArrowSchema> {
    use ArrowDataType::{Date64, Time32, Time64, Timestamp};

    // The timestamps of Spark and Hive reach far beyond the six centuries that nanoseconds span.
    let options = Some(SchemaInferenceOptions { int96_coerce_to_timeunit: TimeUnit::Microsecond });
    let stored = parquet_to_arrow_schema_with_options(metadata.schema().fields(), &options);
    let mut schema = infer_schema(metadata)?;
    for field in schema.iter_values_mut() {
        match (&mut field.dtype, stored.get(&field.name).map(Field::dtype)) {
            (Timestamp(unit, _), Some(Timestamp(stored, _))) => *unit = *stored,
            (noted @ (Time32(_) | Time64(_) | Date64), Some(stored)) => *noted = stored.clone(),
            _ => {}
        }
    }
    Ok(schema)
}

/// Whether a column holds pandas' periods, which it stores as bare counts from 1970.
fn is_period(pandas: &Value, name: &str) -> bool {
    let mut columns = pandas["columns"].as_array().into_iter().flatten();
    let column = columns.find(|column| column["field_name"] == name);
    column.and_then(|it| it["numpy_type"].as_str()).is_some_and(|it| it.starts_with("period["))
}

fn read_range(file: &mut File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let length = range.end.saturating_sub(range.start).min(file.metadata()?.len());
    let mut bytes = Vec::with_capacity(length as usize);
    file.seek(SeekFrom::Start(range.start))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// How many rows of a group to unpack at once.
fn slice_rows(group: &RowGroupMetadata, columns: &[Wanted]) -> Result<usize, ErrorKind> {
    let chunks = columns.iter().filter_map(|column| column.chunk(group));
    let (packed, unpacked) = chunks.fold((0_u64, 0_u64), |(packed, unpacked), chunk| {
        let add = |sum: u64, bytes: i64| sum.saturating_add(bytes.unsigned_abs());
        (add(packed, chunk.compressed_size()), add(unpacked, chunk.uncompressed_size()))
    });
    if unpacked > MAX_PACKED_BYTES && unpacked / 10 > packed {
        return Err(ErrorKind::unpacks_too_large(MAX_PACKED_BYTES));
    }
    // A cell takes 16 bytes in memory, however tightly it was packed.
    let row_bytes =
        (unpacked / group.num_rows().max(1) as u64).saturating_add(16 * columns.len() as u64);
    Ok((SLICE_BYTES / row_bytes.max(1)).max(1) as usize)
}

/// The JSON that a writer left under `key`, or else null.
fn note(metadata: &FileMetadata, key: &str) -> Value {
    let note = metadata.key_value_metadata().iter().flatten().find(|note| note.key == key);
    note.and_then(|note| serde_json::from_str(note.value.as_ref()?).ok()).unwrap_or_default()
}

/// The name, start and step of pandas' `RangeIndex`. A tool that drops rows may leave the note
/// behind, so it counts only if its length is right.
fn range_index(pandas: &Value, rows: usize) -> Option<(&str, (i64, i64))> {
    let index = &pandas["index_columns"][0];
    let [start, stop, step] = ["start", "stop", "step"].map(|key| index[key].as_i64());
    let length = stop?.abs_diff(start?).div_ceil(step.filter(|&step| step != 0)?.unsigned_abs());
    (length == rows as u64).then_some((index["name"].as_str()?, (start?, step?)))
}
