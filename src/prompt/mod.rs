//! One pure function from an analysis and a session to prompts, and the diff between two results.

pub mod diff;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::analysis::{Analysis, ComponentIndex};
use crate::grouping::{ModulePath, Placement};
use crate::session::Session;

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
        let tokens = crate::text::tokens::count(&system) + crate::text::tokens::count(&user);
        Self { name, kind, system, user, tokens }
    }

    /// Both messages as one text: what the screen, `prompt`, prompt files and diffs show.
    pub fn text(&self) -> String {
        todo!()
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

impl fmt::Display for PromptId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        todo!()
    }
}

/// The pages and part notes written so far.
pub type Pages = BTreeMap<PromptId, String>;

/// The prompts of one state. Making and cloning it are cheap, and prompts are built on demand.
/// `Send + Sync`.
#[derive(Clone)]
pub struct Prompts {}

impl Prompts {
    pub fn new(analysis: Arc<Analysis>, session: Session) -> Self {
        todo!()
    }
    /// The prompts of another session on the same analysis, sharing the work that still holds.
    pub fn with_session(&self, session: Session) -> Self {
        todo!()
    }
    pub fn analysis(&self) -> &Arc<Analysis> {
        todo!()
    }
    pub fn session(&self) -> &Session {
        todo!()
    }
    pub fn placement(&self) -> &Arc<Placement> {
        todo!()
    }
    /// Parts before their module, children before parents, and the overview last.
    pub fn ids(&self) -> Vec<PromptId> {
        todo!()
    }
    /// A module's parts, then its page. Empty if it has no prompt.
    pub fn of_module(&self, module: &ModulePath) -> Vec<PromptId> {
        todo!()
    }
    /// The parts and child pages that a prompt builds on.
    pub fn inputs(&self, id: &PromptId) -> Vec<PromptId> {
        todo!()
    }
    /// With a marked slot for each of its inputs.
    pub fn build(&self, id: &PromptId) -> Option<Arc<Prompt>> {
        todo!()
    }
    pub fn build_with_pages(&self, id: &PromptId, pages: &Pages) -> Option<Prompt> {
        todo!()
    }
    /// The wiki file of a module's page, such as `Trading-Orders.md`, as prompts link to it.
    /// Distinct for every module, and never one of the wiki's own files.
    pub fn page_file(&self, module: &ModulePath) -> String {
        todo!()
    }
    /// The tools that a prompt offers.
    pub fn tools(&self, id: &PromptId) -> Vec<Tool> {
        todo!()
    }
    /// Failed user templates, and supplementary files that were masked, cut or unreadable.
    pub fn warnings(&self) -> Vec<String> {
        todo!()
    }
}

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

/// The prompts that differ between two states, in the order of `ids`.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub changes: Vec<PromptChange>,
    /// The number of prompts in the new state.
    pub total: usize,
    pub token_delta: i64,
}

/// An added prompt has no `old`, a removed one no `new`, and those of a renamed module differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PromptChange {
    pub old: Option<PromptId>,
    pub new: Option<PromptId>,
    pub token_delta: i64,
}

/// Builds only the prompts whose inputs differ. Gives up, with `None`, once `progress` is cancelled.
pub fn compare(old: &Prompts, new: &Prompts, progress: &crate::progress::Progress) -> Option<Comparison> {
    todo!()
}

/// The prompt in `old` that `id` in `new` continues: the same one, or that of the module before it
/// was renamed or nested. Quick enough for a key press.
pub fn counterpart(old: &Prompts, new: &Prompts, id: &PromptId) -> Option<PromptId> {
    todo!()
}
