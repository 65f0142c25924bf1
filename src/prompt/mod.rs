//! One pure function from an analysis and a session to prompts, and the diff between two results.
//!
//! A prompt is local: it depends on the [`frame`] that all prompts share, on its own [`outline`]
//! of the tree, and on the glossary entries that occur in the code that it shows. Comparing two
//! states relies on there being nothing else.

mod borrowed;
mod comparison;
mod compose;
mod delegation;
pub mod diff;
mod excerpt;
mod frame;
pub mod groups;
mod introduction;
mod layout;
mod listing;
mod member_index;
mod memo;
mod near_copies;
mod numbering;
mod outgoing;
mod outline;
mod parts;
mod prompts;
mod quoting;
mod request;
mod signature;
pub mod stages;
pub mod strategies;
mod substance;
mod supplementary;
mod tally;
mod templates;
pub mod term;
#[cfg(test)]
mod tests;
mod ties;
mod vocabulary;
mod ways_in;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use comparison::{Comparison, PromptChange, compare, counterpart};
pub use delegation::SubModule;
pub use prompts::Prompts;
pub use templates::{Templates, built_in_templates, user_templates};

use crate::grouping::ModulePath;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PromptKind {
    Leaf,
    Part,
    Parent,
    Overview,
    Term,
    Grouping,
    Glossary,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Prompt {
    pub name: String,
    pub kind: PromptKind,
    pub system: String,
    pub user: String,
    /// Of `system` and `user` together.
    pub tokens: usize,
}

impl Prompt {
    pub fn new(name: String, kind: PromptKind, system: String, user: String) -> Self {
        let tokens = tally::count(&system) + tally::count(&user);
        Self { name, kind, system, user, tokens }
    }

    /// Both messages as one text: what the screen, `prompt`, prompt files and diffs show.
    pub fn text(&self) -> String {
        format!("# System\n\n{}\n\n# User\n\n{}\n", self.system, self.user)
    }
}

/// A module's page, or one part of its code. The root module's page is the overview.
/// Displays as the prompt's name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PromptId {
    pub module: ModulePath,
    /// From 1.
    pub part: Option<u32>,
}

impl PromptId {
    pub fn page(module: ModulePath) -> Self {
        Self { module, part: None }
    }
}

impl fmt::Display for PromptId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.part {
            _ if self.module.is_root() => f.write_str("overview"),
            Some(part) => write!(f, "{} (part {part})", self.module),
            None => self.module.fmt(f),
        }
    }
}

/// The pages and part notes written so far.
pub type Pages = BTreeMap<PromptId, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    ReadComponents,
    SearchCode,
    ReadPage,
    Delegate,
}

impl Tool {
    /// As prompts and requests name it.
    pub fn name(self) -> &'static str {
        match self {
            Self::ReadComponents => "read_components",
            Self::SearchCode => "search_code",
            Self::ReadPage => "read_page",
            Self::Delegate => "delegate",
        }
    }
}

/// What is behind our locks is only ever a memo, which stays sound after a panic elsewhere.
fn locked<T>(memo: &Mutex<T>) -> MutexGuard<'_, T> {
    memo.lock().unwrap_or_else(PoisonError::into_inner)
}
