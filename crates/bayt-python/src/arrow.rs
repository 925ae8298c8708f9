//! Borrowing strings through Arrow's PyCapsule interface.
//!
//! arrow-rs reads streams only of tables, so the stream of a lone column is pulled here.

#![expect(unsafe_code, reason = "the interface is C's")]

use std::ffi::CStr;

use arrow_array::cast::AsArray;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{BinaryArray, BinaryViewArray, LargeBinaryArray, make_array};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::error::{Exception, Result};

/// One array of a column. Its strings are held as bytes, since not every producer checks them.
pub enum Chunk {
    Small(BinaryArray),
    Large(LargeBinaryArray),
    View(BinaryViewArray),
}

/// The chunks of an Arrow array or stream, or `None` if its type is not a plain string.
pub fn import(column: &Bound<'_, PyAny>) -> Result<Option<Vec<Chunk>>> {
    if !column.hasattr("__arrow_c_stream__")? {
        let capsules = column.call_method0("__arrow_c_array__")?;
        let (schema, array): (Bound<'_, PyAny>, Bound<'_, PyAny>) = capsules.extract()?;
        let (schema, array) = (open(&schema, c"arrow_schema")?, open(&array, c"arrow_array")?);
        // SAFETY: capsules with these names hold these structs, which a consumer may move out.
        let (schema, array) =
            unsafe { (FFI_ArrowSchema::from_raw(schema), FFI_ArrowArray::from_raw(array)) };
        return is_string(&schema).then(|| Ok(vec![Chunk::new(array, &schema)?])).transpose();
    }

    let capsule = column.call_method0("__arrow_c_stream__")?;
    // SAFETY: as above.
    let mut stream =
        unsafe { FFI_ArrowArrayStream::from_raw(open(&capsule, c"arrow_array_stream")?) };
    let failed = || Exception::value("the Arrow stream cannot be read");
    let live = stream.release().and(stream.get_schema()).zip(stream.get_next());
    let (get_schema, get_next) = live.ok_or_else(failed)?;
    let mut schema = FFI_ArrowSchema::empty();
    // SAFETY: the stream is not released, and gets its own callback and an empty struct to fill.
    if unsafe { get_schema(&raw mut stream, &raw mut schema) } != 0 {
        return Err(failed());
    }
    if !is_string(&schema) {
        return Ok(None);
    }
    let mut chunks = Vec::new();
    loop {
        let mut array = FFI_ArrowArray::empty();
        // SAFETY: as for the schema.
        if unsafe { get_next(&raw mut stream, &raw mut array) } != 0 {
            return Err(failed());
        }
        if array.is_released() {
            return Ok(Some(chunks));
        }
        chunks.push(Chunk::new(array, &schema)?);
    }
}

impl Chunk {
    fn new(array: FFI_ArrowArray, schema: &FFI_ArrowSchema) -> Result<Self> {
        // SAFETY: one producer gave the array and its schema together.
        let array = make_array(unsafe { from_ffi(array, schema) }.map_err(Exception::value)?);
        Ok(if let Some(strings) = array.as_string_opt::<i32>() {
            Self::Small(strings.clone().into())
        } else if let Some(strings) = array.as_string_opt::<i64>() {
            Self::Large(strings.clone().into())
        } else {
            Self::View(array.as_string_view().clone().to_binary_view())
        })
    }

    /// Visits each cell, with `None` for a null, until `visit` fails.
    pub fn try_each<'a>(&'a self, visit: impl FnMut(Option<&'a [u8]>) -> Result<()>) -> Result<()> {
        match self {
            Self::Small(array) => array.iter().try_for_each(visit),
            Self::Large(array) => array.iter().try_for_each(visit),
            Self::View(array) => array.iter().try_for_each(visit),
        }
    }
}

fn open<T>(capsule: &Bound<'_, PyAny>, name: &CStr) -> PyResult<*mut T> {
    Ok(capsule.cast::<PyCapsule>()?.pointer_checked(Some(name))?.cast().as_ptr())
}

fn is_string(schema: &FFI_ArrowSchema) -> bool {
    matches!(schema.format(), "u" | "U" | "vu")
}
