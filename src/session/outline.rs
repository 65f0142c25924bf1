//! Versions of one tree laid flat, so that a module can be recognised after a rename or a move.

use std::cmp::Reverse;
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

type Walk<'a> = [(ModulePath, &'a Arc<Module>)];

impl Outline {
    /// The outline of `tree`, a version of `original`.
    pub fn of(tree: &ModuleTree, original: &ModuleTree) -> Self {
        let walk = tree.walk();
        let mut outline = Self::default();
        let mut keys = FxHashMap::<&ModulePath, Key>::default();
        for ((path, module), counterpart) in walk.iter().zip(counterparts(&original.walk(), &walk)) {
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

/// For each module of `new`, its position in `old`: the module with its path, else the one with
/// most of its components or with its name.
fn counterparts(old: &Walk, new: &Walk) -> Vec<Option<usize>> {
    let mut free: IndexMap<_, _> = old.iter().enumerate().map(|(index, (path, _))| (path, index)).collect();
    let mut found: Vec<_> = new.iter().map(|(path, _)| free.swap_remove(path)).collect();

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
