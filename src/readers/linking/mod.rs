//! Turns the names that files use into dependencies, through their scopes and imports.
//!
//! Every file lists its symbols, imports and references ([`Links`]). The symbols of all files form
//! one tree of packages, modules and types, in which each reference is then looked up.

mod links;
mod project;
mod resolver;
mod space;
mod ties;

pub use links::*;
pub use project::{Alias, Project};
pub use ties::link;

use super::syntax::Language;

/// One file, as the linker sees it.
pub struct Unit<'a> {
    pub path: &'a str,
    pub language: &'static Language,
    pub links: &'a Links,
    /// The indices of its components in the analysis.
    pub components: std::ops::Range<u32>,
    pub is_test: bool,
}
