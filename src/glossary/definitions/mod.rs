//! What makes a good definition: the context that a term is defined in, the documents that mention
//! it, the rules, and the linter.

mod checks;
mod context;
mod documents;
mod index;
mod linter;
mod lists;
mod pattern;
mod phrase;
mod rule;
mod rule_files;
mod rulebook;
mod usage;

pub use context::{Level, SessionContext, Source, TermContext};
pub use documents::Documents;
pub(super) use documents::{repository_texts, sentences};
pub use linter::{Finding, Linter};
pub use lists::text_list;
pub use rule::{Priority, Rule, RuleSet};
pub use rulebook::{Rulebook, SemanticCategory};
pub use usage::usage;
