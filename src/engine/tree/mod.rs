//! The module tree: its rows, what is known of each, advice on it, and its commands.

mod advice;
mod commands;
mod details;
mod entry;
mod known;
mod maps;
mod placing;
mod rows;

pub use advice::{TreeAdvice, advice, all_advice, better_home, homes, merge_targets, parents};
pub use commands::{Regrouping, TreeCommand, perform};
pub use details::{ModuleSummary, describe, describe_modules, entries_in, module, modules, why_out_of_scope};
pub use entry::{EntryDetails, entry_details, unconfirmed_count};
pub use known::{Known, Suggestions, prepare, suggested_moves};
pub use maps::{merge_sheet, other_maps, sheet, wanted};
pub use placing::{catch, followers, place_matching, place_unassigned};
pub use rows::{Item, Row, Rows, Shelf, rows, unconfirmed_rows};
