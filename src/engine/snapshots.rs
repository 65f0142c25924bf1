//! States of the session to compare the present one with.

use std::sync::Arc;

use anyhow::Result;

use super::{Stage, Workspace};
use crate::base::progress::Progress;
use crate::grouping::ModulePath;
use crate::prompt::term::TermPrompt;
use crate::prompt::{self, Comparison, Prompt, PromptId, Prompts};
use crate::session::threads::Subject;
use crate::session::{Session, Summary};

/// A state of the session, with the code that it was laid over. Cloning is cheap.
#[derive(Clone)]
pub struct Snapshot(pub(super) Prompts);

/// What has changed since a snapshot.
#[derive(Clone, Debug, Default)]
pub struct Difference {
    /// Whether the code was read again.
    pub code: bool,
    /// Whether anything in the session differs.
    pub session: bool,
    /// Whether the tree, or what is out of scope, differs.
    pub tree: bool,
    pub terms: Vec<String>,
    /// Those of `terms` that were not among the entries before.
    pub new_terms: Vec<String>,
}

pub fn now(workspace: &Workspace) -> Snapshot {
    Snapshot(workspace.prompts().clone())
}

/// The last save or, before any, the state at opening.
pub fn saved(workspace: &Workspace) -> Snapshot {
    Snapshot(workspace.prompts().with_session(workspace.saved().clone()))
}

pub fn of_session(workspace: &Workspace, name_or_folder: &str, progress: &Progress) -> Result<Snapshot> {
    workspace.prompts_of(name_or_folder, progress).map(Snapshot)
}

pub fn of_revision(workspace: &Workspace, revision: &str, progress: &Progress) -> Result<Snapshot> {
    workspace.prompts_at_revision(revision, progress).map(Snapshot)
}

pub fn difference(workspace: &Workspace, Snapshot(before): &Snapshot) -> Difference {
    let (old, new) = (before.session(), workspace.session());
    let terms = new.glossary.differences(&old.glossary);
    Difference {
        code: !Arc::ptr_eq(before.analysis(), workspace.analysis()),
        session: old != new,
        tree: old.tree != new.tree || old.out_of_scope != new.out_of_scope,
        new_terms: terms.iter().filter(|term| old.glossary.get(term).is_none()).cloned().collect(),
        terms,
    }
}

pub fn summary(workspace: &Workspace, before: &Snapshot) -> Summary {
    Summary::between(before.0.session(), workspace.session())
}

/// Where a module is now, if it has been renamed or nested since `before`.
pub fn renamed(workspace: &Workspace, before: &Snapshot, path: &ModulePath) -> Option<ModulePath> {
    workspace.prompts().placement().renamed_from(before.0.placement(), path).cloned()
}

/// Gives up, with `None`, once `progress` is cancelled.
pub fn compare(workspace: &Workspace, old: &Snapshot, progress: &Progress) -> Option<Comparison> {
    prompt::compare(&old.0, workspace.prompts(), progress)
}

/// A module's parts, then its page. Empty if it has no prompt.
pub fn prompts_of(workspace: &Workspace, module: &ModulePath) -> Vec<PromptId> {
    workspace.prompts().of_module(module)
}

pub fn former_prompt(workspace: &Workspace, old: &Snapshot, id: &PromptId) -> Option<PromptId> {
    prompt::counterpart(&old.0, workspace.prompts(), id)
}

pub fn prompt(_: &Workspace, state: &Snapshot, id: &PromptId) -> Option<Arc<Prompt>> {
    state.0.build(id)
}

pub fn term_prompt(workspace: &Workspace, state: &Snapshot, identifier: &str) -> Result<TermPrompt> {
    workspace.term_prompt(state.0.session(), identifier)
}

pub fn stage_prompts(workspace: &Workspace, state: &Snapshot, stage: &Stage) -> Vec<Prompt> {
    let prompts = workspace.prompts().with_session(state.0.session().clone());
    Workspace { prompts, ..workspace.clone() }.stage_prompts(stage)
}

/// Every state continues the thread as it is now, so that a diff shows what the strategies change.
pub fn next_request(
    workspace: &Workspace,
    state: &Snapshot,
    subject: &Subject,
    message: &str,
) -> Result<Prompt> {
    let session = Session { threads: workspace.session().threads.clone(), ..state.0.session().clone() };
    workspace.next_request(&session, subject, message)
}
