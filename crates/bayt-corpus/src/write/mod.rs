//! Files that are written whole or not at all, and tables in them.

mod encoder;
mod output;
mod table;
mod workbook;

pub use encoder::RowEncoder;
pub use output::{Output, is_stdout};
pub use table::TableWriter;
