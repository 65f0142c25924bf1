//! How two workspaces, or two states of one, differ.

use std::sync::Arc;

use anyhow::{Context, Result};
use indexmap::IndexSet;

use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::engine::{Snapshot, Workspace};
use crate::glossary::{Entry, Glossary};
use crate::grouping::ModuleTree;
use crate::prompt::diff::{self, Report};
use crate::prompt::{Prompts, compare};
use crate::session::store;

pub struct PromptDiff {
    pub report: Report,
    pub differs: bool,
    pub warnings: Vec<String>,
}

/// The report holds the changed lines only if it `needs_lines`.
pub fn prompts(
    new: &Workspace,
    old: &Workspace,
    needs_lines: bool,
    progress: &Progress,
) -> Result<PromptDiff> {
    let warnings: IndexSet<_> =
        [caveats(old, new), old.warnings(), new.warnings()].into_iter().flatten().collect();
    let (old, new) = (old.prompts(), &named_alike(old.prompts(), new.prompts()));
    let comparison = compare(old, new, progress).context("cancelled")?;
    Ok(PromptDiff {
        report: Report::new(old, new, &comparison, needs_lines),
        differs: !comparison.changes.is_empty(),
        warnings: warnings.into_iter().collect(),
    })
}

/// The edits to the tree and the glossary as a unified diff, with their cost. `None` if there are none.
pub fn edits(workspace: &Workspace, Snapshot(before): &Snapshot) -> Option<String> {
    let (old, new) = (before.session(), workspace.session());
    if old == new {
        return None;
    }
    let comparison = compare(before, workspace.prompts(), &Progress::default())?;
    let (tree, terms) = (tree_diff(&old.tree, &new.tree), glossary_diff(&old.glossary, &new.glossary));
    let changed = counted(comparison.changes.len(), "prompt");
    Some(format!("{tree}{terms}\n{changed} changed, {:+} tokens\n", comparison.token_delta))
}

/// What makes the diff say more, or less, than how the code has changed.
fn caveats(old: &Workspace, new: &Workspace) -> Vec<String> {
    let is_saved = |side: &Workspace| !side.options().fresh && store::exists(side.folder());
    let is_uneven = old.analysis().root != new.analysis().root && is_saved(old) != is_saved(new);
    let uneven =
        "only one side has a saved session; --session DIR gives both the same one, and --fresh neither";
    let unplaced = [old, new].map(|side| side.drift().new.len()).into_iter().filter(|count| *count > 0);
    let unplaced = unplaced.map(|count| {
        format!("no prompt holds {}; --place-new adds new code", counted(count, "new component"))
    });
    is_uneven.then(|| uneven.to_owned()).into_iter().chain(unplaced).collect()
}

/// Two copies of a code base lie in folders of different names, which is no difference to report.
fn named_alike(old: &Prompts, new: &Prompts) -> Prompts {
    let is_named_after_folder = |side: &Prompts| side.session().settings.project == side.analysis().name();
    let mut session = new.session().clone();
    if old.analysis().root != new.analysis().root && [old, new].into_iter().any(is_named_after_folder) {
        session.settings_mut().project = old.session().settings.project.clone();
    }
    new.with_session(session)
}

fn tree_diff(old: &ModuleTree, new: &ModuleTree) -> String {
    let outline = |tree: &ModuleTree| {
        let mut text = String::new();
        for (path, module) in tree.walk() {
            let indent = "  ".repeat(path.depth() - 1);
            text += &format!("{indent}{}/\n", module.name);
            text.extend(module.own_entries().iter().map(|id| format!("{indent}  {id}\n")));
        }
        text
    };
    match &diff::blocks(&outline(old), &outline(new), 2)[..] {
        [] => String::new(),
        blocks => diff::unified("modules", "proposed modules", blocks),
    }
}

fn glossary_diff(old: &Glossary, new: &Glossary) -> String {
    let line = |sign, entry: &Entry| {
        let definition =
            if entry.definition.is_empty() { String::new() } else { format!(": {}", entry.definition) };
        format!("{sign} {} {} -> {}{definition}\n", entry.confidence, entry.identifier, entry.business_name)
    };
    let change = |after: &Arc<Entry>| {
        let before = old.get(&after.identifier).filter(|before| *before != after)?;
        Some(line('-', before) + &line('+', after))
    };
    new.entries().filter_map(change).collect()
}
