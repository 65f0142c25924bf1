//! The glossary: lists of terms, what is known of each, and its commands.

mod commands;
mod details;
mod facts;
mod list;

pub use commands::{Target, TermCommand, import_abbreviations, perform};
pub use details::{
    Details, Users, abbreviations, definition_kinds, details, is_warm, lint, module_using,
    prepare_definitions, senses, spellings_apart, users, warm_up, with_findings,
};
pub use facts::{FactLine, KeptFacts, fact_lines, in_the_code, scope};
pub use list::{Order, Scope, Term, entry, in_scope, rejected, scope_of};
