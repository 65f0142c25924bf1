//! Whole answers as front ends print them: reports, tables and files, for people and for scripts.

mod answers;
pub mod check;
pub mod code;
pub mod concepts;
pub mod dictionary;
pub mod differences;
pub mod explain;
pub mod files;
pub mod lint;
