//! The plain values of lower folders that commands carry and queries answer with.
//!
//! The analysis, the session and the prompt builder are not among them, so a front end can reach
//! those only through a command or a query.

pub use crate::facts::ComponentIndex;
pub use crate::glossary::definitions::{Finding, SessionContext};
pub use crate::glossary::{Abbreviation, Band, Category, Entry, Wording};
pub use crate::grouping::{Fit, ModulePath, Occurrence};
pub use crate::model::{Client, ModelOptions};
pub use crate::prompt::strategies::Strategy;
pub use crate::prompt::{Comparison, Prompt, PromptId};
pub use crate::session::threads::Subject;
pub use crate::session::{Conflict, Drift, Side, Summary};
pub use crate::wiki::GenerateOptions;

/// The difference between two texts.
pub mod diff {
    pub use crate::prompt::diff::{Block, ChangedLine, blocks};
}
