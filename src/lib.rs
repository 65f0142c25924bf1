//! A terminal workbench to curate the modules, glossary and prompts that explain a code base.
//!
//! The public interface is the command line and the files; [`run`] is the only Rust item.
//! The modules are declared in dependency order: each may use only those above it.

mod base;

mod model;

mod facts;

mod readers;

mod answers;

mod projection;

mod glossary;

mod grouping;

mod session;

mod prompt;

mod wiki;

mod engine;

mod tui;

mod mcp;

mod cli;

#[cfg(test)]
mod fixtures;

pub use cli::run;

#[doc(hidden)]
pub use readers::mainframe::check_scanners;

/// What the benchmarks and tests need. Not part of the public interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::base::progress::Progress;
    pub use crate::engine::OpenOptions;
    pub use crate::engine::benchmark::Measured as Workspace;
    pub use crate::facts::MemberKind;
    pub use crate::readers::{bare_parse, list_statements};
    pub use crate::tui::Headless;
}
