//! What is known of a module, or of some of the tree's rows.

use super::rows::{Item, Shelf, entry_name};
use crate::base::sign_off::SignOff;
use crate::base::text::counted;
use crate::engine::Workspace;
use crate::facts::ComponentId;
use crate::grouping::{ModulePath, Occurrence, PlacedModule};

#[derive(Clone, Debug)]
pub struct ModuleSummary {
    pub path: ModulePath,
    pub is_leaf: bool,
    /// Components in scope and their tokens, descendants included.
    pub components: usize,
    pub tokens: usize,
    /// Whether its code is sent in parts.
    pub is_over_budget: bool,
    pub is_empty: bool,
    pub patterns: Vec<String>,
    pub note: String,
    pub accepted: Option<SignOff>,
}

/// Parents before their children.
pub fn modules(workspace: &Workspace) -> Vec<ModuleSummary> {
    workspace.prompts().placement().modules.iter().map(|placed| summary(workspace, placed)).collect()
}

/// `None` for the root.
pub fn module(workspace: &Workspace, path: &ModulePath) -> Option<ModuleSummary> {
    workspace.prompts().placement().get(path).map(|placed| summary(workspace, placed))
}

fn summary(workspace: &Workspace, placed: &PlacedModule) -> ModuleSummary {
    let is_leaf = placed.children.is_empty();
    ModuleSummary {
        path: placed.path.clone(),
        is_leaf,
        components: placed.component_count,
        tokens: placed.tokens,
        is_over_budget: is_leaf && placed.tokens > workspace.session().settings.max_token_per_module,
        is_empty: placed.is_empty(),
        patterns: placed.module.patterns.iter().map(|pattern| pattern.as_str().to_owned()).collect(),
        note: placed.module.note.clone(),
        accepted: placed.module.accepted.clone(),
    }
}

/// The entries that these items are or hold, sorted.
pub fn entries_in(workspace: &Workspace, items: &[Item]) -> Vec<Occurrence> {
    let (analysis, placement) = (workspace.analysis(), workspace.prompts().placement());
    let mut entries: Vec<_> = items.iter().filter_map(Item::occurrence).collect();
    let modules: Vec<_> = items.iter().filter_map(Item::as_module).collect();
    for placed in &placement.modules {
        if modules.iter().any(|module| placed.path.is_within(module)) {
            let ids = placed.entries.iter().map(|(id, _)| id.clone());
            entries.extend(ids.map(|id| Occurrence { module: placed.path.clone(), id }));
        }
    }
    if items.contains(&Item::Shelf(Shelf::Unassigned)) {
        let ids = placement.unassigned.iter().map(|&code| analysis[code].id.clone());
        entries.extend(ids.map(|id| Occurrence { module: ModulePath::root(), id }));
    }
    entries.sort();
    entries.dedup();
    entries
}

/// "OrderBean", or "3 components".
pub fn describe(workspace: &Workspace, entries: &[Occurrence]) -> String {
    let analysis = workspace.analysis();
    match entries {
        [entry] => entry_name(analysis, &entry.id, analysis.resolve(&entry.id)).to_owned(),
        _ => counted(entries.len(), "component"),
    }
}

/// "Orders", or "3 modules".
pub fn describe_modules(modules: &[ModulePath]) -> String {
    match modules {
        [module] => module.name().to_owned(),
        _ => counted(modules.len(), "module"),
    }
}

pub fn why_out_of_scope(workspace: &Workspace, id: &ComponentId) -> Option<String> {
    workspace.session().out_of_scope.get(id).filter(|reason| !reason.is_empty()).cloned()
}
