//! A terminal workbench to curate the modules, glossary and prompts that explain a code base.
//!
//! The public interface is the command line and the files; [`run`] is the only Rust item.
//! The modules are declared in dependency order: each may use only those above it.

mod progress;

mod sign_off;

mod text;

mod files;

mod projection;

mod analysis;

mod glossary;

mod grouping;

mod session;

mod prompt;

mod model;

mod wiki;

mod workspace;

mod tui;

mod cli;

#[cfg(test)]
mod fixtures;

pub use cli::run;

#[doc(hidden)]
pub use analysis::mainframe::check_scanners;

/// What the benchmarks need. Not part of the public interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::analysis::bare_parse;
    pub use crate::progress::Progress;
    pub use crate::tui::Headless;
    pub use crate::workspace::{OpenOptions, Workspace};
}
