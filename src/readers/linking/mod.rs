//! Turns the names that files use into edges, through their scopes and imports.
//!
//! Every file lists its symbols, imports and references ([`Links`]). The symbols of all files form
//! one tree of packages, modules and types, in which each reference is then looked up.

mod edges;
mod links;
mod project;
mod resolver;
mod space;
mod unit;

pub use edges::{Linked, link};
pub use links::*;
pub use project::{Alias, Project};
pub use resolver::Resolver;
pub use space::EntryId as SymbolId;
pub use unit::{CodeFile, LinkRules, Modules, Unit};
