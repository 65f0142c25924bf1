//! Where code and modules could go, and which of them would fit better elsewhere.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::details::modules;
use super::rows::Item;
use crate::base::text::{counted, short_number};
use crate::engine::Workspace;
use crate::facts::ComponentIndex;
use crate::grouping::{self, Advice, Fit, ModulePath, Occurrence, Placement};

/// The advice on the modules of the placement that was last asked about. Clones share it.
#[derive(Clone, Default)]
pub struct AdviceCache(Arc<Mutex<(Arc<Placement>, AdviceByModule)>>);

type AdviceByModule = HashMap<ModulePath, Arc<Advice>>;

pub fn advice(workspace: &Workspace, module: &ModulePath) -> Arc<Advice> {
    let placement = workspace.prompts().placement();
    let mut cache = workspace.advice.0.lock().unwrap_or_else(PoisonError::into_inner);
    if !Arc::ptr_eq(&cache.0, placement) {
        *cache = (placement.clone(), HashMap::new());
    }
    let advise = || Arc::new(grouping::advise(workspace.analysis(), placement, module));
    cache.1.entry(module.clone()).or_insert_with(advise).clone()
}

/// A home for a component that has none, at the root, or a better one for a misplaced component.
pub fn better_home(workspace: &Workspace, now: &ModulePath, component: ComponentIndex) -> Option<Fit> {
    if now.is_root() {
        return workspace.best_home(component);
    }
    let advice = advice(workspace, now);
    advice.misplaced.iter().find(|(misplaced, _)| *misplaced == component).map(|(_, fit)| fit.clone())
}

#[derive(Clone, Debug)]
pub struct Suggestion {
    pub item: Item,
    /// "Quote → Pricing", or the path of a module.
    pub label: String,
    pub reason: String,
}

/// Every misplaced component, then every module over its budget.
pub fn all_advice(workspace: &Workspace) -> Vec<Suggestion> {
    let (analysis, placement) = (workspace.analysis(), workspace.prompts().placement());
    let mut suggestions = Vec::new();
    for module in placement.modules.iter().filter(|module| !module.own.is_empty()) {
        for (component, fit) in grouping::advise(analysis, placement, &module.path).misplaced {
            let entry = module.entries.iter().find(|(_, code)| *code == Some(component));
            suggestions.extend(entry.map(|(id, _)| Suggestion {
                item: Item::Entry(Occurrence { module: module.path.clone(), id: id.clone() }),
                label: format!("{} → {}", analysis[component].declared.name, fit.module.name()),
                reason: format!("now in {}; {}", module.path.name(), fit.reason),
            }));
        }
    }
    let too_large = modules(workspace).into_iter().filter(|module| module.is_over_budget);
    suggestions.extend(too_large.map(|module| Suggestion {
        label: module.path.to_string(),
        reason: format!("over budget with {} tokens", short_number(module.tokens)),
        item: Item::Module(module.path),
    }));
    suggestions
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
    let fits = grouping::best_fits(workspace.analysis(), placement, code);
    let fits = fits.into_iter().filter(|fit| fit.score > 0.0).map(|fit| (fit.module, fit.reason));
    let others =
        placement.modules.iter().map(|it| (it.path.clone(), counted(it.component_count, "component")));
    let mut seen = HashSet::new();
    fits.chain(others).filter(|(module, _)| allowed(module) && seen.insert(module.clone())).collect()
}
