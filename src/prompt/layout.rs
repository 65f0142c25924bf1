//! The module tree as prompts need it: numbered modules, their page files and their parts.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::parts::{Cutter, Plan};
use crate::base::files::FileNames;
use crate::base::text::mask::Masker;
use crate::facts::{Analysis, ComponentIndex};
use crate::grouping::{ModulePath, Placement};
use crate::session::Session;

/// Stems that no module's page takes. A change to them would rename the pages of existing wikis.
const WIKI_FILES: [&str; 8] = [
    "glossary",
    "index",
    "dictionary",
    "data-dictionary",
    "data_dictionary",
    "entry-points",
    "data-access",
    "report",
];

/// A position in [`Layout::nodes`].
pub type NodeIndex = usize;

pub const ROOT: NodeIndex = 0;

pub struct Layout {
    pub placement: Arc<Placement>,
    /// The root, then the modules of the placement in their order: parents before children.
    pub nodes: Vec<Node>,
    pub out_of_scope: FxHashSet<ComponentIndex>,
    by_path: FxHashMap<ModulePath, NodeIndex>,
    /// For each component, the first module whose own code holds it, or the root.
    homes: Vec<u32>,
}

#[derive(Default)]
pub struct Node {
    pub path: ModulePath,
    pub parent: NodeIndex,
    /// Those with code in scope; the others have no prompt.
    pub children: Vec<NodeIndex>,
    pub page_stem: String,
    plan: OnceLock<Plan>,
}

impl Layout {
    pub fn new(analysis: &Analysis, session: &Session) -> Self {
        let placement = Arc::new(session.placement(analysis));
        let masker = Masker::of_valid(&session.settings.mask);
        let mut stems = FileNames::default();
        let mut nodes = vec![Node { page_stem: stems.claim("overview"), ..Node::default() }];
        WIKI_FILES.iter().for_each(|stem| drop(stems.claim(stem)));
        let mut by_path = FxHashMap::from_iter([(ModulePath::root(), ROOT)]);
        let mut homes = vec![0; analysis.components.len()];
        for placed in &placement.modules {
            let (index, path) = (nodes.len(), placed.path.clone());
            let parent = by_path.get(&path.parent()).copied().unwrap_or(ROOT);
            if placed.component_count > 0 {
                nodes[parent].children.push(index);
            }
            for component in &placed.own {
                let home = &mut homes[component.0 as usize];
                *home = if *home == 0 { index as u32 } else { *home };
            }
            by_path.insert(path.clone(), index);
            let page_stem = stems.claim(&masker.outgoing(&path.0.join("/")));
            nodes.push(Node { page_stem, path, parent, ..Node::default() });
        }
        let out_of_scope = session.out_of_scope.keys().filter_map(|id| analysis.resolve(id)).collect();
        Self { placement, nodes, out_of_scope, by_path, homes }
    }

    /// Whether two sessions are sure to give the same layout. Never reads a whole tree.
    pub fn is_shared(one: &Session, other: &Session) -> bool {
        let (ours, theirs) = (&one.tree.modules, &other.tree.modules);
        ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|(ours, theirs)| Arc::ptr_eq(ours, theirs))
            && one.out_of_scope == other.out_of_scope
            && one.settings.mask == other.settings.mask
    }

    pub fn find(&self, path: &ModulePath) -> Option<NodeIndex> {
        self.by_path.get(path).copied()
    }

    /// The module at `path`, if it has a prompt.
    pub fn with_prompt(&self, path: &ModulePath) -> Option<NodeIndex> {
        self.find(path).filter(|&node| node == ROOT || self.size(node) > 0)
    }

    /// The number of components in a module and its descendants.
    pub fn size(&self, node: NodeIndex) -> usize {
        node.checked_sub(1).map_or(0, |module| self.placement.modules[module].component_count)
    }

    pub fn own(&self, node: NodeIndex) -> &[ComponentIndex] {
        node.checked_sub(1).map_or(&[], |module| &self.placement.modules[module].own)
    }

    pub fn note(&self, node: NodeIndex) -> &str {
        node.checked_sub(1).map_or("", |module| self.placement.modules[module].module.note.trim())
    }

    pub fn home(&self, component: ComponentIndex) -> Option<NodeIndex> {
        Some(self.homes[component.0 as usize] as usize).filter(|&home| home != ROOT)
    }

    /// A module, its parent and so on, without the root.
    pub fn lineage(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent))
            .take_while(|&node| node != ROOT)
    }

    /// A module and those of its descendants that have a prompt, children before parents.
    pub fn subtree(&self, node: NodeIndex) -> Vec<NodeIndex> {
        let (mut order, mut waiting) = (Vec::new(), vec![node]);
        while let Some(node) = waiting.pop() {
            order.push(node);
            waiting.extend(&self.nodes[node].children);
        }
        order.reverse();
        order
    }

    /// How a module's own code is spread over prompts. A parent keeps half its budget for the
    /// pages of its children. One layout is only ever used with one cutter.
    pub fn plan(&self, node: NodeIndex, analysis: &Analysis, cutter: &Cutter) -> &Plan {
        let Node { plan, children, .. } = &self.nodes[node];
        let room = if children.is_empty() { cutter.budget } else { cutter.budget / 2 };
        plan.get_or_init(|| cutter.plan(analysis, self.own(node), room))
    }
}
