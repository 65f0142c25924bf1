//! Tables that people read and edit: CSV and Excel in both directions, and Markdown to read.
//! Every cell stays text, whatever a spreadsheet would like to make of it.

mod column;
mod dates;
mod guard;
mod markdown;
mod rows;
mod sheet;
mod write;

pub use column::Column;
pub use markdown::{markdown, markdown_text};
pub use rows::{Row, Source, split_rows};
pub use sheet::Sheet;
pub use write::{Table, csv};
