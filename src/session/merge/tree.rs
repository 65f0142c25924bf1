//! Merges module trees: each module's name, place, note and sign-off, and each component's home.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::referee::{Object, Referee, Versions};
use crate::facts::ComponentId;
use crate::grouping::{Module, ModuleId, ModulePath, ModuleTree};
use crate::session::Session;
use crate::session::clash::Subject;
use crate::session::outline::{Node, Outline};

pub fn merge(sessions: Versions<&Session>, referee: &mut Referee) -> ModuleTree {
    if let Some(side) = sessions.map(|session| (&session.tree, &session.out_of_scope)).undisputed() {
        return sessions.of(side).tree.clone();
    }
    let outlines = sessions.map(|session| Outline::of(&session.tree, &sessions.base.tree));
    let outlines = outlines.each_ref();
    let mut merged = Merged::default();
    let keys: IndexSet<_> = outlines.ours.nodes.keys().chain(outlines.theirs.nodes.keys()).collect();
    let mut removals = Vec::new();
    for key in keys {
        if let Some(node) = merge_node(outlines, key, referee, &mut removals) {
            merged.nodes.insert(key.clone(), node);
        }
    }
    let ids: IndexSet<_> = outlines.ours.homes.keys().chain(outlines.theirs.homes.keys()).collect();
    let sides = Versions {
        base: (sessions.base, outlines.base),
        ours: (sessions.ours, outlines.ours),
        theirs: (sessions.theirs, outlines.theirs),
    };
    for id in ids {
        let homes =
            sides.map(|(session, outline)| (outline.homes_of(id), session.out_of_scope.contains_key(id)));
        if homes.undisputed().is_none() {
            let values = sides.map(|(session, outline)| home_value(session, outline, id));
            referee.clash(Subject::Home { component: id.clone() }, values.ours, values.theirs);
        }
        for home in homes.preferring_ours().0 {
            merged.own.entry(home.clone()).or_default().push(id.clone());
        }
    }
    merged.revive_needed_modules(outlines);
    for key in removals {
        // A module that came back for what they put into it has their changes already.
        if outlines.ours.nodes.contains_key(key) || !merged.nodes.contains_key(key) {
            let kept = outlines.map(|outline| serde_json::json!(outline.nodes.get(key).map(KeptModule::of)));
            referee.clash(Subject::ModuleRemoval { module: key.to_string() }, kept.ours, kept.theirs);
        }
    }
    merged.break_cycles();
    let mut tree = sessions.ours.tree.clone();
    tree.modules = merged.into_modules();
    tree.drop_needless_ids();
    // Building it anew would tidy an untidy tree that only one side changed.
    let trees = sessions.map(|session| &session.tree);
    match trees.undisputed() {
        Some(side) if referee.clashes.is_empty() => trees.of(side).clone(),
        _ => tree,
    }
}

/// The ids of a component's modules, or the reason why it is out of scope.
pub fn home_value(session: &Session, outline: &Outline, id: &ComponentId) -> Value {
    match (outline.homes_of(id), session.out_of_scope.get(id)) {
        ([], Some(reason)) => reason.as_str().into(),
        (homes, _) => homes.iter().map(ModuleId::as_str).collect(),
    }
}

/// All that it takes to bring back a module that the other side removed.
#[derive(Serialize, Deserialize)]
pub struct KeptModule {
    pub name: String,
    pub parent: String,
    pub details: Object,
    pub components: Vec<ComponentId>,
}

impl KeptModule {
    pub fn of(node: &Node) -> Self {
        Self {
            name: node.module.name.clone(),
            parent: node.parent.as_ref().map(ModuleId::to_string).unwrap_or_default(),
            details: node.module.details(),
            components: node.module.own_entries(),
        }
    }
}

/// `None` for a module that goes. One that a side removed and the other changed joins `removals`.
fn merge_node<'a>(
    outlines: Versions<&Outline>,
    key: &'a ModuleId,
    referee: &mut Referee,
    removals: &mut Vec<&'a ModuleId>,
) -> Option<Node> {
    let nodes = outlines.map(|outline| outline.nodes.get(key));
    match (nodes.base, nodes.ours, nodes.theirs) {
        (Some(base), Some(ours), Some(theirs)) => {
            Some(merge_module(Versions { base, ours, theirs }, key, referee))
        }
        (None, Some(ours), Some(theirs)) => {
            // An id is the path that the module had when it was made.
            let made = ModulePath::parse(key.as_str());
            let parent = (made.depth() > 1).then(|| made.parent().to_string().as_str().into());
            let module = Arc::new(Module::new(made.name(), Vec::new(), Vec::new()));
            Some(merge_module(
                Versions { base: &Node { path: made, parent, module }, ours, theirs },
                key,
                referee,
            ))
        }
        (None, ours, theirs) => ours.or(theirs).cloned(),
        (Some(base), ours, theirs) => {
            let kept = ours.or(theirs)?;
            let (old, new) = (&base.module, &kept.module);
            let is_newly_accepted = new.accepted.is_some() && new.accepted != old.accepted;
            if old.name == new.name
                && old.note == new.note
                && base.parent == kept.parent
                && !is_newly_accepted
            {
                return None;
            }
            removals.push(key);
            ours.cloned()
        }
    }
}

fn merge_module(node: Versions<&Node>, key: &ModuleId, referee: &mut Referee) -> Node {
    let id = || key.to_string();
    let module = node.map(|node| &*node.module);
    let details = module.map(|module| Value::Object(module.details()));
    let details =
        referee.json(details.each_ref(), Vec::new(), &|keys| Subject::ModuleField { module: id(), keys });
    let details = serde_json::from_value(details).and_then(|details| module.ours.with_details(details));
    let name = referee.pick(
        module.map(|module| module.name.as_str()),
        || Subject::ModuleName { module: id() },
        |name| (*name).into(),
    );
    let parent = referee.pick(
        node.map(|node| node.parent.as_ref()),
        || Subject::ModuleParent { module: id() },
        |parent| parent.map_or("", ModuleId::as_str).into(),
    );
    let merged = Module { name: name.to_owned(), ..details.unwrap_or_else(|_| module.ours.clone()) };
    Node { path: node.ours.path.clone(), parent: parent.cloned(), module: Arc::new(merged) }
}

fn find<'a>(outlines: Versions<&'a Outline>, key: &ModuleId) -> Option<&'a Node> {
    outlines.ours.nodes.get(key).or_else(|| outlines.theirs.nodes.get(key))
}

#[derive(Default)]
struct Merged {
    nodes: IndexMap<ModuleId, Node>,
    own: IndexMap<ModuleId, Vec<ComponentId>>,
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
            let parent = |key: &&ModuleId| self.nodes[*key].parent.as_ref();
            let ancestors = std::iter::successors(self.nodes[index].parent.as_ref(), parent);
            if ancestors.take(self.nodes.len()).any(|key| self.nodes.get_index_of(key) == Some(index)) {
                self.nodes[index].parent = None;
            }
        }
    }

    fn into_modules(self) -> Vec<Arc<Module>> {
        let mut children = FxHashMap::<Option<&ModuleId>, Vec<&ModuleId>>::default();
        for (key, node) in &self.nodes {
            children.entry(node.parent.as_ref()).or_default().push(key);
        }
        self.modules_under(None, &children)
    }

    fn modules_under(
        &self,
        parent: Option<&ModuleId>,
        children: &FxHashMap<Option<&ModuleId>, Vec<&ModuleId>>,
    ) -> Vec<Arc<Module>> {
        let mut taken = FxHashSet::default();
        let build = |&key: &&ModuleId| {
            let mut module = (*self.nodes[key].module).clone();
            module.stored_id = Some(key.clone());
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
