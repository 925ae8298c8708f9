//! Typed values as the text that a CSV of them would hold.

use std::fmt::Write;

use polars_arrow::{
    array::{
        Array, BinaryViewArray, BooleanArray, FixedSizeBinaryArray, ListArray, PrimitiveArray,
        Utf8ViewArray, get_value_display,
    },
    datatypes::{ArrowDataType as Type, TimeUnit},
    temporal_conversions as calendar,
    types::NativeType,
};

/// The type to unpack a column as, if its values can be text.
pub(super) fn plain_type(dtype: &Type) -> Option<Type> {
    match dtype {
        Type::Dictionary(_, values, _) => plain_type(values),
        Type::Extension(extension) if extension.name == "pandas.period" => None,
        Type::Extension(extension) => plain_type(&extension.inner),
        Type::LargeList(item) => {
            let item = item.with_dtype(plain_type(&item.dtype)?);
            Some(Type::LargeList(Box::new(item)))
        }
        Type::Null
        | Type::Boolean
        | Type::Int8
        | Type::Int16
        | Type::Int32
        | Type::Int64
        | Type::UInt8
        | Type::UInt16
        | Type::UInt32
        | Type::UInt64
        | Type::Float32
        | Type::Float64
        | Type::Decimal(_, 0..=38)
        | Type::Date32
        | Type::Date64
        | Type::Time32(_)
        | Type::Time64(_)
        | Type::Timestamp(..)
        | Type::Duration(_)
        | Type::FixedSizeBinary(16)
        | Type::Utf8View
        | Type::BinaryView => Some(dtype.clone()),
        _ => None,
    }
}

/// Appends one value of a [`plain_type`]. It fails on bytes that are not UTF-8, and may panic on
/// a date that no calendar has.
pub(super) fn write_cell(array: &dyn Array, row: usize, out: &mut String) -> Option<()> {
    if array.is_null(row) {
        return Some(());
    }
    match array.dtype() {
        Type::Utf8View => out.push_str(cast::<Utf8ViewArray>(array)?.value(row)),
        Type::BinaryView => {
            out.push_str(str::from_utf8(cast::<BinaryViewArray>(array)?.value(row)).ok()?);
        }
        Type::Boolean => write!(out, "{}", cast::<BooleanArray>(array)?.value(row)).ok()?,
        Type::Int64 => out.push_str(itoa::Buffer::new().format(value::<i64>(array, row)?)),
        // pandas turns whole numbers into floats when one is missing, and that one into NaN.
        Type::Float32 if value::<f32>(array, row)?.is_nan() => {}
        Type::Float64 if value::<f64>(array, row)?.is_nan() => {}
        &Type::Decimal(_, scale) => out.push_str(&decimal(value(array, row)?, scale)),
        Type::Timestamp(unit, zone) => {
            let to_time = match unit {
                TimeUnit::Second => calendar::timestamp_s_to_datetime_opt,
                TimeUnit::Millisecond => calendar::timestamp_ms_to_datetime_opt,
                TimeUnit::Microsecond => calendar::timestamp_us_to_datetime_opt,
                TimeUnit::Nanosecond => calendar::timestamp_ns_to_datetime_opt,
            };
            let time = to_time(value(array, row)?)?.to_string();
            match zone {
                Some(_) => out.extend([&time, "Z"]),
                None => out.push_str(time.strip_suffix(" 00:00:00").unwrap_or(&time)),
            }
        }
        Type::FixedSizeBinary(16) => {
            for (at, byte) in cast::<FixedSizeBinaryArray>(array)?.value(row).iter().enumerate() {
                let dash = if [4, 6, 8, 10].contains(&at) { "-" } else { "" };
                write!(out, "{dash}{byte:02x}").ok()?;
            }
        }
        Type::LargeList(_) => {
            let list = cast::<ListArray<i64>>(array)?.value(row);
            let mut items = vec![String::new(); list.len()];
            items.iter_mut().zip(0..).try_for_each(|(item, at)| write_cell(&*list, at, item))?;
            out.push_str(&serde_json::to_string(&items).ok()?);
        }
        _ => get_value_display(array, "")(out, row).ok()?,
    }
    Some(())
}

fn cast<T: 'static>(array: &dyn Array) -> Option<&T> {
    array.as_any().downcast_ref()
}

fn value<T: NativeType>(array: &dyn Array, row: usize) -> Option<T> {
    Some(cast::<PrimitiveArray<T>>(array)?.value(row))
}

/// `digits` / 10^`scale`, without the zeros at the end of its fraction.
fn decimal(digits: i128, scale: usize) -> String {
    let padded = format!("{:01$}", digits.unsigned_abs(), scale + 1);
    let (whole, fraction) = padded.split_at(padded.len() - scale);
    let fraction = fraction.trim_end_matches('0');
    let (sign, point) =
        (if digits < 0 { "-" } else { "" }, if fraction.is_empty() { "" } else { "." });
    [sign, whole, point, fraction].concat()
}
