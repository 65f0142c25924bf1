//! The module tree: its rows, what is known of each, advice on it, and its commands.

mod advice;
mod commands;
mod details;
mod rows;

pub use advice::{AdviceCache, Suggestion, advice, all_advice, better_home, homes, merge_targets, parents};
pub use commands::{Regrouping, TreeCommand, perform};
pub use details::{ModuleSummary, describe, describe_modules, entries_in, module, modules, why_out_of_scope};
pub use rows::{Item, Row, Rows, Shelf, rows};
