//! A tree laid over an analysis.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::{respelled, visit_ids};
use super::{Module, ModuleId, ModulePath, ModuleTree, Occurrence};
use crate::facts::{Analysis, ComponentId, ComponentIndex};

/// A tree laid over an analysis. Quick enough to rebuild after each edit of the tree.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// Parents before their children.
    pub modules: Vec<PlacedModule>,
    /// Components in scope that the tree lacks.
    pub unassigned: Vec<ComponentIndex>,
    /// For each component, the position of its home.
    homes: Vec<Option<u32>>,
}

#[derive(Clone, Debug)]
pub struct PlacedModule {
    pub id: ModuleId,
    pub path: ModulePath,
    pub module: Arc<Module>,
    /// Positions in [`Placement::modules`].
    pub children: Vec<usize>,
    /// The ids that it lists and no descendant does, with their code; `None` is missing code.
    pub entries: Vec<(ComponentId, Option<ComponentIndex>)>,
    /// The code of `entries` that is in scope, without repeats and sorted: what its prompt shows.
    pub own: Vec<ComponentIndex>,
    /// Components in scope and their tokens, descendants included.
    pub component_count: usize,
    pub tokens: usize,
    /// The positions of itself and its descendants.
    subtree: Range<usize>,
}

impl PlacedModule {
    pub fn is_empty(&self) -> bool {
        self.children.is_empty() && self.entries.is_empty()
    }
}

impl Placement {
    pub fn new<'a>(
        analysis: &Analysis,
        tree: &ModuleTree,
        out_of_scope: impl IntoIterator<Item = &'a ComponentId>,
    ) -> Self {
        let count = analysis.components.len();
        let mut in_scope = vec![true; count];
        for component in out_of_scope.into_iter().filter_map(|id| analysis.resolve(id)) {
            in_scope[component.0 as usize] = false;
        }
        let mut layer = Layer {
            analysis,
            ids: tree.ids().into_iter(),
            in_scope,
            modules: Vec::new(),
            listed: vec![None; count],
            counted: vec![None; count],
        };
        layer.place(&tree.modules, &ModulePath::root());

        let mut homes = vec![None; count];
        for (position, module) in layer.modules.iter().enumerate() {
            for component in &module.own {
                homes[component.0 as usize].get_or_insert(position as u32);
            }
        }
        let is_unassigned =
            |c: &ComponentIndex| layer.in_scope[c.0 as usize] && homes[c.0 as usize].is_none();
        Self { unassigned: analysis.indices().filter(is_unassigned).collect(), modules: layer.modules, homes }
    }

    pub fn get(&self, path: &ModulePath) -> Option<&PlacedModule> {
        self.position(path).map(|position| &self.modules[position])
    }

    /// Where this placement has the module that `other` has at `path`, if it was renamed or nested.
    pub fn renamed_from(&self, other: &Self, path: &ModulePath) -> Option<&ModulePath> {
        let id = &other.get(path)?.id;
        self.modules
            .iter()
            .find(|module| module.id == *id)
            .map(|module| &module.path)
            .filter(|own| *own != path)
    }

    /// A module's position in [`Self::modules`].
    pub fn position(&self, path: &ModulePath) -> Option<usize> {
        let mut position = 0;
        loop {
            let module = self.modules.get(position)?;
            if module.path == *path {
                return Some(position);
            }
            position = if path.is_within(&module.path) { position + 1 } else { module.subtree.end };
        }
    }

    /// The first module whose own code holds the component.
    pub fn home(&self, component: ComponentIndex) -> Option<&PlacedModule> {
        self.home_position(component).map(|position| &self.modules[position])
    }

    /// Where a component is listed, in the tree's spelling. At the root if it is unassigned.
    pub fn occurrence(&self, analysis: &Analysis, component: ComponentIndex) -> Occurrence {
        let listed = self.home(component).and_then(|home| {
            let (id, _) = home.entries.iter().find(|(_, code)| *code == Some(component))?;
            Some(Occurrence { module: home.path.clone(), id: id.clone() })
        });
        listed
            .unwrap_or_else(|| Occurrence { module: ModulePath::root(), id: analysis[component].id.clone() })
    }

    /// The position of [`Self::home`] in [`Self::modules`].
    pub fn home_position(&self, component: ComponentIndex) -> Option<usize> {
        self.homes.get(component.0 as usize)?.map(|position| position as usize)
    }

    /// The code of a module and its descendants, sorted; for the root, all placed code.
    pub fn components_within(&self, path: &ModulePath) -> Vec<ComponentIndex> {
        let modules = &self.modules[self.subtree(path)];
        let mut components: Vec<_> = modules.iter().flat_map(|module| &module.own).copied().collect();
        components.sort();
        components.dedup();
        components
    }

    /// New modules for the code of `path`, with their ids as the tree spells them there.
    pub fn in_own_spelling(
        &self,
        analysis: &Analysis,
        path: &ModulePath,
        modules: &[Arc<Module>],
    ) -> Vec<Arc<Module>> {
        let entries = self.modules[self.subtree(path)].iter().rev().flat_map(|module| &module.entries);
        let spellings: FxHashMap<_, _> =
            entries.filter_map(|(id, component)| Some((&analysis[(*component)?].id, id))).collect();
        respelled(modules, &|id| spellings.get(id).copied().filter(|spelling| *spelling != id).cloned())
    }

    /// The positions of a module and its descendants.
    pub(super) fn subtree(&self, path: &ModulePath) -> Range<usize> {
        if path.is_root() {
            return 0..self.modules.len();
        }
        self.get(path).map(|module| module.subtree.clone()).unwrap_or_default()
    }
}

/// Lays modules out, children before their parent. While a module is laid, every later position
/// therefore belongs to one of its descendants.
struct Layer<'a> {
    analysis: &'a Analysis,
    ids: std::vec::IntoIter<ModuleId>,
    in_scope: Vec<bool>,
    modules: Vec<PlacedModule>,
    /// For each component, the last module to have it as its own, and the spelling there.
    listed: Vec<Option<(usize, &'a ComponentId)>>,
    /// For each component, the last module whose totals took it in.
    counted: Vec<Option<usize>>,
}

impl<'a> Layer<'a> {
    fn place(&mut self, modules: &'a [Arc<Module>], parent: &ModulePath) -> Vec<usize> {
        modules.iter().map(|module| self.place_one(module, parent.child(&module.name))).collect()
    }

    fn place_one(&mut self, module: &'a Arc<Module>, path: ModulePath) -> usize {
        let position = self.modules.len();
        self.modules.push(PlacedModule {
            id: self.ids.next().unwrap_or_default(),
            path: path.clone(),
            module: module.clone(),
            children: Vec::new(),
            entries: Vec::new(),
            own: Vec::new(),
            component_count: 0,
            tokens: 0,
            subtree: 0..0,
        });
        self.modules[position].children = self.place(&module.children, &path);
        self.modules[position].subtree = position..self.modules.len();
        self.find_entries(module, position);
        self.add_up(position);
        position
    }

    fn find_entries(&mut self, module: &'a Module, position: usize) {
        let placed = &mut self.modules[position];
        // Needed only for missing code and for code under two spellings.
        let mut ids_below = None;
        let mut is_listed_below = |id| {
            let ids = ids_below.get_or_insert_with(|| {
                let mut ids = FxHashSet::default();
                visit_ids(&module.children, &mut |id| {
                    ids.insert(id);
                });
                ids
            });
            ids.contains(id)
        };
        for id in &module.components {
            let component = self.analysis.resolve(id);
            let below = component.and_then(|c| self.listed[c.0 as usize]).filter(|(at, _)| *at > position);
            match (component, below) {
                (Some(component), None) => {
                    self.listed[component.0 as usize] = Some((position, id));
                    placed.own.extend(self.in_scope[component.0 as usize].then_some(component));
                }
                (_, Some((_, spelling))) if spelling == id => continue,
                _ if is_listed_below(id) => continue,
                _ => {}
            }
            placed.entries.push((id.clone(), component));
        }
        placed.own.sort();
        placed.own.dedup();
    }

    fn add_up(&mut self, position: usize) {
        let (mut count, mut tokens) = (0, 0);
        for &component in self.modules[position..].iter().flat_map(|module| &module.own) {
            if self.counted[component.0 as usize].replace(position) != Some(position) {
                count += 1;
                tokens += self.analysis[component].tokens as usize;
            }
        }
        (self.modules[position].component_count, self.modules[position].tokens) = (count, tokens);
    }
}
