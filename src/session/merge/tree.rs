//! Merges module trees: each module's name, place, note and sign-off, and each component's home.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::referee::{Referee, Side, Versions};
use crate::facts::ComponentId;
use crate::grouping::{Module, ModuleTree};
use crate::session::outline::{Key, Node, Outline};

pub fn merge(trees: Versions<&ModuleTree>, referee: &mut Referee) -> ModuleTree {
    if let Some(side) = trees.undisputed() {
        return trees.of(side).clone();
    }
    let outlines = trees.map(|tree| Outline::of(tree, trees.base));
    let outlines = outlines.each_ref();
    let mut merged = Merged::default();
    let keys: IndexSet<_> = outlines.ours.nodes.keys().chain(outlines.theirs.nodes.keys()).collect();
    for key in keys {
        if let Some(node) = merge_node(outlines, key, referee) {
            merged.nodes.insert(key.clone(), node);
        }
    }
    let ids: IndexSet<_> = outlines.ours.homes.keys().chain(outlines.theirs.homes.keys()).collect();
    for id in ids {
        let homes = outlines.map(|outline| outline.homes_of(id));
        for home in referee.pick(homes, format_args!("The module of {id}"), |homes| names(outlines, homes)) {
            merged.own.entry(home.clone()).or_default().push(id.clone());
        }
    }
    merged.revive_needed_modules(outlines);
    merged.break_cycles();
    let mut tree = trees.ours.clone();
    tree.modules = merged.into_modules();
    tree
}

/// `None` for a module that goes.
fn merge_node(outlines: Versions<&Outline>, key: &Key, referee: &mut Referee) -> Option<Node> {
    let nodes = outlines.map(|outline| outline.nodes.get(key));
    match (nodes.base, nodes.ours, nodes.theirs) {
        (Some(base), Some(ours), Some(theirs)) => {
            Some(merge_details(Versions { base, ours, theirs }, outlines, referee))
        }
        (None, Some(ours), Some(theirs)) => {
            let module = Arc::new(Module { note: String::new(), accepted: None, ..(*ours.module).clone() });
            let base = &Node { module, ..ours.clone() };
            Some(merge_details(Versions { base, ours, theirs }, outlines, referee))
        }
        (None, ours, theirs) => ours.or(theirs).cloned(),
        (Some(base), ours, theirs) => {
            let kept = ours.or(theirs)?;
            let (old, new) = (&base.module, &kept.module);
            if old.name == new.name && old.note == new.note && base.parent == kept.parent {
                return None;
            }
            let fate =
                |node: Option<&Node>| node.map_or("removed".into(), |node| format!("kept as {}", node.path));
            let side = referee.ask(format_args!("Module {}", base.path), fate(ours), fate(theirs));
            nodes.of(side).cloned()
        }
    }
}

fn merge_details(node: Versions<&Node>, outlines: Versions<&Outline>, referee: &mut Referee) -> Node {
    let subject = |detail| format!("The {detail} of module {}", node.base.path);
    let module = node.map(|node| &*node.module);
    // What is left without these details is the keys that we do not know.
    let rest = module.map(|module| Module {
        name: String::new(),
        components: Vec::new(),
        children: Vec::new(),
        note: String::new(),
        accepted: None,
        ..module.clone()
    });
    let mut text = |detail, part: fn(&Module) -> &String| {
        referee.pick(module.map(part), subject(detail), |text| (*text).clone()).clone()
    };
    let merged = Module {
        name: text("name", |module| &module.name),
        note: text("note", |module| &module.note),
        accepted: module.map(|module| &module.accepted).preferring_ours().clone(),
        ..module.of(rest.undisputed().unwrap_or(Side::Ours)).clone()
    };
    let parent = referee
        .pick(node.map(|node| &node.parent), subject("parent"), |parent| names(outlines, parent.as_slice()));
    Node { path: node.ours.path.clone(), parent: parent.clone(), module: Arc::new(merged) }
}

fn find<'a>(outlines: Versions<&'a Outline>, key: &Key) -> Option<&'a Node> {
    outlines.ours.nodes.get(key).or_else(|| outlines.theirs.nodes.get(key))
}

fn names(outlines: Versions<&Outline>, keys: &[Key]) -> String {
    let names: Vec<_> = keys.iter().filter_map(|key| Some(find(outlines, key)?.path.to_string())).collect();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}

#[derive(Default)]
struct Merged {
    nodes: IndexMap<Key, Node>,
    own: IndexMap<Key, Vec<ComponentId>>,
}

impl Merged {
    /// A module that one side removed comes back if the other side put something into it.
    fn revive_needed_modules(&mut self, outlines: Versions<&Outline>) {
        let parents = self.nodes.values().filter_map(|node| node.parent.clone());
        let mut needed: Vec<_> = self.own.keys().cloned().chain(parents).collect();
        while let Some(key) = needed.pop() {
            if let Some(node) = find(outlines, &key).filter(|_| !self.nodes.contains_key(&key)) {
                needed.extend(node.parent.clone());
                self.nodes.insert(key, node.clone());
            }
        }
    }

    /// Each side may have nested one module in the other. The first of them goes to the top.
    fn break_cycles(&mut self) {
        for index in 0..self.nodes.len() {
            let parent = |key: &&Key| self.nodes[*key].parent.as_ref();
            let ancestors = std::iter::successors(self.nodes[index].parent.as_ref(), parent);
            if ancestors.take(self.nodes.len()).any(|key| self.nodes.get_index_of(key) == Some(index)) {
                self.nodes[index].parent = None;
            }
        }
    }

    fn into_modules(self) -> Vec<Arc<Module>> {
        let mut children = FxHashMap::<Option<&Key>, Vec<&Key>>::default();
        for (key, node) in &self.nodes {
            children.entry(node.parent.as_ref()).or_default().push(key);
        }
        self.modules_under(None, &children)
    }

    fn modules_under(
        &self,
        parent: Option<&Key>,
        children: &FxHashMap<Option<&Key>, Vec<&Key>>,
    ) -> Vec<Arc<Module>> {
        let mut taken = FxHashSet::default();
        let build = |&key: &&Key| {
            let mut module = (*self.nodes[key].module).clone();
            while !taken.insert(module.name.clone()) {
                module.name.push_str(" (merged)");
            }
            module.children = self.modules_under(Some(key), children);
            let below = module.children.iter().flat_map(|child| &child.components);
            let held: IndexSet<_> = self.own.get(key).into_iter().flatten().chain(below).cloned().collect();
            // Ids keep their order, for a small diff.
            let was_sorted = module.components.is_sorted();
            let kept = module.components.iter().filter(|id| held.contains(*id));
            let ordered: IndexSet<_> = kept.chain(&held).cloned().collect();
            module.components = ordered.into_iter().collect();
            if was_sorted {
                module.components.sort();
            }
            Arc::new(module)
        };
        children.get(&parent).into_iter().flatten().map(build).collect()
    }
}
