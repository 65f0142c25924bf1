//! Where code and modules could go, and which of them would fit better elsewhere.

use std::collections::HashSet;

use super::details::modules;
use super::known::{placer, suggested_moves};
use super::rows::Item;
use crate::base::text::{counted, short_number};
use crate::engine::Workspace;
use crate::facts::ComponentIndex;
use crate::grouping::{self, Advice, Fit, ModulePath, Occurrence};

pub fn advice(workspace: &Workspace, module: &ModulePath) -> Advice {
    grouping::advise(workspace.analysis(), workspace.prompts().placement(), module)
}

/// A home for a component that has none, at the root, or a better one for a misplaced component.
pub fn better_home(workspace: &Workspace, now: &ModulePath, component: ComponentIndex) -> Option<Fit> {
    let placement = workspace.prompts().placement();
    if now.is_root() && placement.unassigned.binary_search(&component).is_err() {
        return placer(workspace, placement).homes(&[component]).pop().map(|(_, fit)| fit);
    }
    suggested_moves(workspace).of(now, component).cloned()
}

#[derive(Clone, Debug)]
pub struct TreeAdvice {
    /// Every misplaced component, then every module that is empty or over its budget.
    pub suggestions: Vec<Suggestion>,
    pub moves: Vec<(ComponentIndex, Fit)>,
    pub empty: Vec<ModulePath>,
}

#[derive(Clone, Debug)]
pub struct Suggestion {
    pub item: Item,
    /// "Quote → Pricing", or the path of a module.
    pub label: String,
    pub reason: String,
}

pub fn all_advice(workspace: &Workspace) -> TreeAdvice {
    let (analysis, placement) = (workspace.analysis(), workspace.prompts().placement());
    let moves = placer(workspace, placement).misplaced(&placement.components_within(&ModulePath::root()));
    let mut suggestions = Vec::new();
    for (component, fit) in &moves {
        let entry = placement.occurrence(analysis, *component);
        suggestions.push(Suggestion {
            label: format!("{} → {}", analysis[*component].declared.name, fit.module.name()),
            reason: format!("now in {}; {}", entry.module.name(), fit.reason),
            item: Item::Entry(entry),
        });
    }
    let empty = placement.modules.iter().filter(|placed| placed.is_empty());
    let empty: Vec<_> = empty.map(|placed| placed.path.clone()).collect();
    suggestions.extend(empty.iter().map(|path| Suggestion {
        label: path.to_string(),
        reason: "empty".to_owned(),
        item: Item::Module(path.clone()),
    }));
    let too_large = modules(workspace).into_iter().filter(|module| module.is_over_budget);
    suggestions.extend(too_large.map(|module| Suggestion {
        label: module.path.to_string(),
        reason: format!("over budget with {} tokens", short_number(module.tokens)),
        item: Item::Module(module.path),
    }));
    TreeAdvice { suggestions, moves, empty }
}

/// The modules that these entries could move to.
pub fn homes(workspace: &Workspace, entries: &[Occurrence]) -> Vec<(ModulePath, String)> {
    let code: Vec<_> = entries.iter().filter_map(|entry| workspace.analysis().resolve(&entry.id)).collect();
    ranked(workspace, &code, |module| entries.iter().any(|entry| entry.module != *module))
}

pub fn merge_targets(workspace: &Workspace, module: &ModulePath) -> Vec<(ModulePath, String)> {
    let code = workspace.prompts().placement().components_within(module);
    ranked(workspace, &code, |other| !other.is_within(module))
}

/// The modules that these could be nested under. The root stands for the top level.
pub fn parents(workspace: &Workspace, modules: &[ModulePath]) -> Vec<(ModulePath, String)> {
    let allowed = |parent: &ModulePath| {
        !modules.iter().any(|module| parent.is_within(module))
            && modules.iter().any(|module| module.parent() != *parent)
    };
    let placement = workspace.prompts().placement();
    let code: Vec<_> = modules.iter().flat_map(|module| placement.components_within(module)).collect();
    let mut parents = ranked(workspace, &code, allowed);
    parents.extend(allowed(&ModulePath::root()).then(|| (ModulePath::root(), String::new())));
    parents
}

/// Every module that `allowed` lets through, with a word on why: the best fits for `code` first.
fn ranked(
    workspace: &Workspace,
    code: &[ComponentIndex],
    allowed: impl Fn(&ModulePath) -> bool,
) -> Vec<(ModulePath, String)> {
    let placement = workspace.prompts().placement();
    let fits = placer(workspace, placement).fits(code);
    let fits = fits
        .into_iter()
        .filter(|fit| fit.confidence.share() > 0.0)
        .map(|fit| (fit.module, format!("{}, {}", fit.confidence, fit.reason)));
    let others =
        placement.modules.iter().map(|it| (it.path.clone(), counted(it.component_count, "component")));
    let mut seen = HashSet::new();
    fits.chain(others).filter(|(module, _)| allowed(module) && seen.insert(module.clone())).collect()
}
