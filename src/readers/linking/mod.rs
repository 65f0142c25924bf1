//! Turns the names that files use into dependencies, through their scopes and imports.
//!
//! Every file lists its symbols, imports and references ([`Links`]). The symbols of all files form
//! one tree of packages, modules and types, in which each reference is then looked up.

mod edges;
mod links;
mod project;
mod resolver;
mod space;

pub use edges::{Linked, link};
pub use links::*;
pub use project::{Alias, Project};

use super::syntax::Language;
use crate::facts::FileIndex;

/// A file that tree-sitter has read.
pub struct CodeFile {
    pub file: FileIndex,
    pub language: &'static Language,
    pub links: Links,
}

/// One file, as the linker sees it.
pub struct Unit<'a> {
    pub path: &'a str,
    pub language: &'static Language,
    pub links: &'a Links,
    /// The indices of its components in the analysis.
    pub components: std::ops::Range<u32>,
    pub is_test: bool,
}
