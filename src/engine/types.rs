//! The plain values of lower folders that commands carry and queries answer with.
//!
//! The analysis, the session and the prompt builder are not among them, so a front end can reach
//! those only through a command or a query.

pub use crate::answers::changes::{Change, Status as ChangeStatus};
pub use crate::answers::rules::Rule as BusinessRule;
pub use crate::answers::trace::{Step, StepKind};
pub use crate::facts::{ComponentIndex, Correction};
pub use crate::glossary::definitions::{Finding, Priority, SessionContext};
pub use crate::glossary::{
    Abbreviation, Band, Category, Confidence, Entry, Format as GlossaryFormat, Wording,
};
pub use crate::grouping::{Fit, ModulePath, Occurrence, Origin, OtherMap};
pub use crate::model::{
    Client, Currency, ModelError, ModelOptions, Prices, Provider, Request, Usage, batch as batch_files,
};
pub use crate::prompt::strategies::{Strategies, Strategy};
pub use crate::prompt::term::TermPrompt;
pub use crate::prompt::{Comparison, Prompt, PromptId};
pub use crate::session::threads::{Subject, Thread, Threads};
pub use crate::session::{DocType, Drift, ShownClash, Side, Summary};
pub use crate::wiki::{Audit as WikiAudit, GenerateOptions, Report as WikiReport, Rewrite};

/// The difference between two texts.
pub mod diff {
    pub use crate::prompt::diff::{Block, ChangedLine, blocks};
}
