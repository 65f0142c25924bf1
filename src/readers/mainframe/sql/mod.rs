//! SQL as a member of its own, with tables, views and routines, and as programs embed it.

mod ddl;
mod routines;
mod script;
mod statement;

pub use ddl::declared_columns;
pub use script::{read_input, scan};
pub use statement::read_statement;

pub use crate::readers::sql::Cursors;
