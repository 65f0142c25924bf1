//! Reads a source folder into components, their members and their dependencies.
//!
//! `discovery` lists the files. Each is read by itself (`reading`), by one of the `languages` over
//! the shared `syntax` walker or by a `mainframe` scanner, or comes from the `cache`. `assembly`
//! then joins the files, with `linking` to turn the names that they use into dependencies.

mod assembly;
mod cache;
mod discovery;
mod encoding;
mod found;
mod java_ee;
mod languages;
mod linking;
pub mod mainframe;
mod pipeline;
mod reading;
mod sql;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use pipeline::{analyse, bare_parse};
pub use syntax::comments::is_licence;

use encoding::Encoding;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub encoding: Option<Encoding>,
    /// The user's own masking patterns.
    pub mask: Vec<String>,
    /// Analyse generated and vendored files, which are otherwise skipped with that reason.
    pub keep_generated: bool,
    /// Where parsed files are cached. `None` turns the cache off.
    pub cache: Option<PathBuf>,
}
