//! The glossary: lists of terms, what is known of each, and its commands.

mod commands;
mod details;
mod list;

pub use commands::{TermCommand, import_abbreviations, perform};
pub use details::{
    Details, Users, abbreviations, definition_kinds, details, lint, module_using, prepare_definitions,
    senses, users, warm_up, with_findings,
};
pub use list::{Order, Scope, Term, in_scope, rejected, scope_of, term};
