//! Versions of one tree laid flat, so that a module can be recognised after a rename or a move.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::ComponentId;
use crate::grouping::{Module, ModulePath, ModuleTree};

/// Stands for one module in every version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// Its position in the first version.
    Original(usize),
    /// Its parent and name, so that two people who add the same module add one.
    Added(Option<Box<Key>>, String),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub path: ModulePath,
    pub parent: Option<Key>,
    pub module: Arc<Module>,
}

#[derive(Debug, Default)]
pub struct Outline {
    /// Parents before their children.
    pub nodes: IndexMap<Key, Node>,
    /// For each id, the modules that list it while none of their descendants does. Sorted.
    pub homes: IndexMap<ComponentId, Vec<Key>>,
}

impl Outline {
    /// The outline of `tree`, a version of `original`.
    pub fn of(tree: &ModuleTree, original: &ModuleTree) -> Self {
        let walk = tree.walk();
        let mut outline = Self::default();
        let mut keys = FxHashMap::<&ModulePath, Key>::default();
        for ((path, module), counterpart) in walk.iter().zip(counterparts(original, tree)) {
            let parent = keys.get(&path.parent()).cloned();
            let added = || Key::Added(parent.clone().map(Box::new), module.name.clone());
            let key = counterpart.map_or_else(added, Key::Original);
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

    pub fn homes_of(&self, id: &ComponentId) -> &[Key] {
        self.homes.get(id).map_or(&[], Vec::as_slice)
    }
}

fn collect_ids<'a>(module: &'a Module, ids: &mut FxHashSet<&'a ComponentId>) {
    ids.extend(&module.components);
    module.children.iter().for_each(|child| collect_ids(child, ids));
}

/// For each module of `new`, its position in `old`: the module with its id, else the one with its path.
fn counterparts(old: &ModuleTree, new: &ModuleTree) -> Vec<Option<usize>> {
    let by_id: FxHashMap<_, _> = old.ids().into_iter().zip(0..).collect();
    let found: Vec<_> = new.ids().iter().map(|id| by_id.get(id).copied()).collect();
    let claimed: FxHashSet<_> = found.iter().flatten().copied().collect();
    let unclaimed = old.walk().into_iter().zip(0..).filter(|(_, position)| !claimed.contains(position));
    let by_path: FxHashMap<_, _> = unclaimed.map(|((path, _), position)| (path, position)).collect();
    found
        .into_iter()
        .zip(new.walk())
        .map(|(found, (path, _))| found.or(by_path.get(&path).copied()))
        .collect()
}
