//! Versions of one tree laid flat, so that a module can be recognised after a rename or a move.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::ComponentId;
use crate::grouping::{Module, ModuleId, ModulePath, ModuleTree};

#[derive(Clone, Debug)]
pub struct Node {
    pub path: ModulePath,
    pub parent: Option<ModuleId>,
    pub module: Arc<Module>,
}

#[derive(Debug, Default)]
pub struct Outline {
    /// Parents before their children.
    pub nodes: IndexMap<ModuleId, Node>,
    /// For each id, the modules that list it while none of their descendants does. Sorted.
    pub homes: IndexMap<ComponentId, Vec<ModuleId>>,
}

impl Outline {
    /// The outline of `tree`, a version of `original`. A module has the id that it has there.
    pub fn of(tree: &ModuleTree, original: &ModuleTree) -> Self {
        let (walk, ids) = (tree.walk(), ids_as_in(original, tree));
        let mut outline = Self::default();
        let mut keys = FxHashMap::<&ModulePath, ModuleId>::default();
        for ((path, module), key) in walk.iter().zip(ids) {
            let parent = keys.get(&path.parent()).cloned();
            let mut below = FxHashSet::default();
            module.children.iter().for_each(|child| collect_ids(child, &mut below));
            for id in module.components.iter().filter(|id| below.insert(id)) {
                outline.homes.entry(id.clone()).or_default().push(key.clone());
            }
            keys.insert(path, key.clone());
            outline.nodes.insert(key, Node { path: path.clone(), parent, module: Arc::clone(module) });
        }
        outline.homes.values_mut().for_each(|homes| homes.sort());
        outline
    }

    pub fn homes_of(&self, id: &ComponentId) -> &[ModuleId] {
        self.homes.get(id).map_or(&[], Vec::as_slice)
    }
}

fn collect_ids<'a>(module: &'a Module, ids: &mut FxHashSet<&'a ComponentId>) {
    ids.extend(&module.components);
    module.children.iter().for_each(|child| collect_ids(child, ids));
}

/// The ids of `tree`'s modules. One that was renamed by hand in the file has lost its id, and gets
/// it back from the module of `original` with its path, or with most of its components.
fn ids_as_in(original: &ModuleTree, tree: &ModuleTree) -> Vec<ModuleId> {
    let (old_ids, ids) = (original.ids(), tree.ids());
    let positions: FxHashMap<_, usize> = old_ids.iter().zip(0..).collect();
    let found = ids.iter().map(|id| positions.get(id).copied()).collect();
    let found = counterparts(&original.walk(), &tree.walk(), found);
    ids.into_iter().zip(found).map(|(id, found)| found.map_or(id, |at| old_ids[at].clone())).collect()
}

type Walk<'a> = [(ModulePath, &'a Arc<Module>)];

/// Completes `found`, which holds for each module of `new` its position in `old`.
fn counterparts(old: &Walk, new: &Walk, mut found: Vec<Option<usize>>) -> Vec<Option<usize>> {
    let claimed: FxHashSet<_> = found.iter().flatten().copied().collect();
    let unclaimed = old.iter().zip(0..).filter(|(_, index)| !claimed.contains(index));
    let mut free: IndexMap<_, usize> = unclaimed.map(|((path, _), index)| (path, index)).collect();
    for (found, (path, _)) in found.iter_mut().zip(new) {
        *found = found.or_else(|| free.swap_remove(path));
    }

    let mut listers = FxHashMap::<&ComponentId, Vec<usize>>::default();
    let mut namesakes = FxHashMap::<&str, Vec<usize>>::default();
    for &index in free.values() {
        namesakes.entry(&old[index].1.name).or_default().push(index);
        old[index].1.components.iter().for_each(|id| listers.entry(id).or_default().push(index));
    }
    let mut candidates = Vec::new();
    for (position, (_, module)) in new.iter().enumerate().filter(|(position, _)| found[*position].is_none()) {
        let mut shared: FxHashMap<_, _> =
            namesakes.get(module.name.as_str()).into_iter().flatten().map(|&index| (index, 0)).collect();
        for &index in module.components.iter().filter_map(|id| listers.get(id)).flatten() {
            *shared.entry(index).or_default() += 1;
        }
        for (index, shared) in shared {
            let before = old[index].1;
            let percent = 200 * shared / (module.components.len() + before.components.len()).max(1);
            let same_name = module.name == before.name;
            if percent > 50 || same_name && (shared > 0 || before.components.is_empty()) {
                let same_shape = module.children.len() == before.children.len();
                candidates.push((Reverse((same_name, percent, same_shape)), position, index));
            }
        }
    }
    candidates.sort_unstable();
    for (_, position, index) in candidates {
        if found[position].is_none() {
            found[position] = free.swap_remove(&old[index].0);
        }
    }
    found
}
