//! Reads a source folder into components, their members and their dependencies.
//!
//! `discovery` lists the files. Each is read by itself (`reading`), by one of the `languages` over
//! the shared `syntax` walker, by a `mainframe` scanner or as `plain` code, or comes from the `cache`.
//! `assembly` then joins the files, with `linking` to turn the names that they use into dependencies
//! and `frameworks` to find routes, beans and data access.
//!
//! Three parts run later, on the text that the analysis holds: `methods` builds the statements of Java
//! and C#, `abridging` shortens code for prompts, and `bare` strips it for comparison.

mod abridging;
mod assembly;
mod bare;
mod cache;
mod database;
mod discovery;
mod encoding;
mod found;
mod frameworks;
mod java_ee;
mod languages;
mod linking;
pub mod mainframe;
mod markup;
mod methods;
mod options;
mod parsed;
mod pipeline;
mod plain;
mod reading;
mod regexes;
mod sql;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;
mod token;
mod wiring;
mod xml;

pub use abridging::{Abridgement, NumberedLine, Omission};
pub use bare::{bare_code, bare_lines};
pub use discovery::is_build_file;
pub use discovery::list;
pub use options::Options;
pub use pipeline::{analyse, bare_parse, list_statements};
