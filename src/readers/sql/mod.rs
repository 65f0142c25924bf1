//! What SQL statements read, write and call. Every reader that meets SQL comes here.
//!
//! Dialects are many and the SQL in a program often comes in pieces, so nothing is rejected.
//! `clauses` finds where a statement and its clauses end, `statements` follows the statements of a
//! text, and `scope` knows which table a name stands for.

mod clauses;
pub mod lexer;
mod result;
mod scope;
mod statements;
#[cfg(test)]
mod tests;
pub mod words;

pub use result::Sql;
pub use statements::{Cursors, read_tokens};

/// Reads the statements in `text`, which starts on `first_line` of its file.
pub fn read(text: &str, first_line: u32) -> Sql {
    read_tokens(&lexer::tokens((first_line..).zip(text.lines()), |_, _, _| {}), &mut Cursors::default())
}
