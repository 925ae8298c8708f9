//! Files that are written whole or not at all, and tables in them.

mod output;
mod table;
mod workbook;

pub use output::{Output, is_stdout};
pub use table::{RowEncoder, TableWriter};
