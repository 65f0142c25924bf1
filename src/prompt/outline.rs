//! All that one prompt takes from the tree: its code, its place and its neighbours.
//!
//! Neighbours are named without counts or components, so that moving a class changes a third
//! module's prompt only when it gains or loses a neighbour.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::excerpt::Excerpt;
use super::layout::{Layout, NodeIndex, ROOT};
use super::parts::Plan;
use super::prompts::State;
use super::ties::may_name;
use super::{PromptId, PromptKind, Tool};
use crate::facts::{Analysis, ComponentIndex, Unread};
use crate::grouping::ModulePath;

const MAX_NEIGHBOURS: usize = 20;

#[derive(Debug, PartialEq)]
pub struct Outline {
    pub id: PromptId,
    pub kind: PromptKind,
    /// The code in this prompt.
    pub excerpts: Arc<[Excerpt]>,
    /// The code in the parts that it builds on.
    pub parts: Vec<Arc<[Excerpt]>>,
    /// The components of `excerpts` that other modules use, sorted.
    pub used_outside: Vec<ComponentIndex>,
    /// The components that it would name, were they not out of scope. Sorted.
    pub withheld: Vec<ComponentIndex>,
    /// Positions among the session's supplementary files.
    pub files: Vec<usize>,
    pub place: Place,
    pub tools: Vec<Tool>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Place {
    /// From the overview down.
    pub ancestors: Vec<Link>,
    pub children: Vec<Child>,
    pub uses: Vec<Link>,
    pub used_by: Vec<Link>,
    pub has_more_neighbours: bool,
    pub note: String,
    /// For the overview, the files that may hold logic and are not read as code, by kind.
    pub unread: String,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Link {
    pub name: String,
    pub file: String,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Child {
    pub link: Link,
    /// The names of the siblings that it uses.
    pub uses: Vec<String>,
}

impl Outline {
    pub fn new(state: &State, id: &PromptId) -> Option<Self> {
        let node = state.layout().with_prompt(&id.module)?;
        let (excerpts, parts) = match (state.plan(node), id.part) {
            (plan, Some(part)) => (plan.parts().get((part as usize).checked_sub(1)?)?.clone(), Vec::new()),
            (Plan::Whole(excerpts), None) => (excerpts.clone(), Vec::new()),
            (Plan::Parts(parts), None) => (Arc::default(), parts.clone()),
        };
        Some(Self::of_code(state, id, node, excerpts, parts))
    }

    /// That of a module's page if no code were too large for it.
    pub fn uncut(state: &State, module: &ModulePath) -> Option<Self> {
        let node = state.layout().with_prompt(module)?;
        let excerpts =
            state.layout().own(node).iter().map(|&it| Excerpt::whole(&state.analysis, it)).collect();
        Some(Self::of_code(state, &PromptId::page(module.clone()), node, excerpts, Vec::new()))
    }

    fn of_code(
        state: &State,
        id: &PromptId,
        node: NodeIndex,
        excerpts: Arc<[Excerpt]>,
        parts: Vec<Arc<[Excerpt]>>,
    ) -> Self {
        let (analysis, layout) = (&*state.analysis, state.layout());
        let kind = match id.part {
            Some(_) => PromptKind::Part,
            None if node == ROOT => PromptKind::Overview,
            None if layout.nodes[node].children.is_empty() => PromptKind::Leaf,
            None => PromptKind::Parent,
        };
        let shown = components(&excerpts);
        let is_outside = |user: &ComponentIndex| {
            layout.home(*user).is_some() && layout.own(node).binary_search(user).is_err()
        };
        let targets = shown.iter().flat_map(|&it| &analysis[it].depends_on).map(|tie| tie.target);
        let mut withheld: Vec<_> = targets.filter(|target| layout.out_of_scope.contains(target)).collect();
        let out_of_scope = layout.out_of_scope.iter().copied();
        match kind {
            _ if layout.out_of_scope.is_empty() => {}
            PromptKind::Part => {}
            PromptKind::Overview => {
                withheld.extend(out_of_scope.filter(|&it| analysis[it].declared.entry_point.is_some()))
            }
            _ => {
                let may_name = may_name(analysis, &state.memo, layout.own(node));
                withheld.extend(out_of_scope.filter(|&other| may_name(other)));
            }
        }
        let supplements = state.supplements();
        let around = Surroundings { analysis, layout, node };
        Self {
            id: id.clone(),
            kind,
            used_outside: shown
                .iter()
                .copied()
                .filter(|&it| analysis[it].used_by.iter().any(is_outside))
                .collect(),
            withheld: sorted(withheld.into_iter()),
            files: match kind {
                PromptKind::Part => Vec::new(),
                PromptKind::Overview => supplements.of_no_code(),
                _ => supplements.of(analysis, layout.own(node), &layout.out_of_scope),
            },
            place: match kind {
                PromptKind::Part => around.place_of_code(&shown),
                PromptKind::Leaf => around.place_of_code(layout.own(node)),
                _ => around.place_of_parent(),
            },
            tools: state.tools(node, kind),
            excerpts,
            parts,
        }
    }

    /// The components whose terms it explains, sorted.
    pub fn components(&self) -> Vec<ComponentIndex> {
        let all = self.parts.iter().chain([&self.excerpts]).flat_map(|excerpts| excerpts.iter());
        sorted(all.map(|excerpt| excerpt.component))
    }
}

fn components(excerpts: &[Excerpt]) -> Vec<ComponentIndex> {
    sorted(excerpts.iter().map(|excerpt| excerpt.component))
}

fn sorted(components: impl Iterator<Item = ComponentIndex>) -> Vec<ComponentIndex> {
    let mut components: Vec<_> = components.collect();
    components.sort_unstable();
    components.dedup();
    components
}

/// The number of ties to each of some modules.
#[derive(Default)]
struct Ties(BTreeMap<NodeIndex, usize>);

impl Ties {
    fn add(&mut self, modules: impl IntoIterator<Item = NodeIndex>) {
        modules.into_iter().for_each(|module| *self.0.entry(module).or_default() += 1);
    }

    fn strongest(&self, layout: &Layout) -> Vec<NodeIndex> {
        let mut modules: Vec<_> = self.0.keys().copied().collect();
        modules.sort_by_key(|module| (Reverse(self.0[module]), *module));
        modules.truncate(MAX_NEIGHBOURS);
        modules.sort_by_key(|&module| &layout.nodes[module].path);
        modules
    }
}

struct Surroundings<'a> {
    analysis: &'a Analysis,
    layout: &'a Layout,
    node: NodeIndex,
}

impl Surroundings<'_> {
    /// Its neighbours are the modules that hold the code at the other end of each tie.
    fn place_of_code(&self, code: &[ComponentIndex]) -> Place {
        let own = self.layout.own(self.node);
        let elsewhere = |other| self.layout.home(other).filter(|_| own.binary_search(&other).is_err());
        let (mut uses, mut used_by) = (Ties::default(), Ties::default());
        for &component in code {
            uses.add(self.analysis[component].depends_on.iter().filter_map(|tie| elsewhere(tie.target)));
            used_by.add(self.analysis[component].used_by.iter().filter_map(|&user| elsewhere(user)));
        }
        self.place(&uses, &used_by, Vec::new())
    }

    /// Its neighbours are whole branches of the tree, so that an edit inside one goes unnoticed here.
    fn place_of_parent(&self) -> Place {
        let Self { analysis, layout, node } = *self;
        let branches = self.branches();
        let branch = |other| layout.home(other).map(|home| branches[home]).filter(|&branch| branch != node);
        let is_child = |branch: NodeIndex| layout.nodes[branch].parent == node;
        let (mut uses, mut used_by, mut children) = (Ties::default(), Ties::default(), Vec::new());
        for &member in [node].iter().chain(&layout.nodes[node].children) {
            let modules = if member == node { vec![node] } else { layout.subtree(member) };
            let mut siblings = Ties::default();
            for component in modules.into_iter().flat_map(|module| layout.own(module)) {
                let targets = analysis[*component].depends_on.iter().filter_map(|tie| branch(tie.target));
                for target in targets.filter(|&target| target != member) {
                    if is_child(target) { &mut siblings } else { &mut uses }.add([target]);
                }
                let users = analysis[*component].used_by.iter().filter_map(|&user| branch(user));
                used_by.add(users.filter(|&user| !is_child(user)));
            }
            if member != node {
                let uses =
                    siblings.strongest(layout).into_iter().map(|it| self.short_link(it).name).collect();
                children.push(Child { link: self.short_link(member), uses });
            }
        }
        self.place(&uses, &used_by, children)
    }

    /// For each module, the highest of it and its ancestors that is not above this one. The modules
    /// above this one, and itself, stand for themselves.
    fn branches(&self) -> Vec<NodeIndex> {
        let above: Vec<_> = self.layout.lineage(self.node).chain([ROOT]).collect();
        let mut branches = Vec::with_capacity(self.layout.nodes.len());
        for (index, node) in self.layout.nodes.iter().enumerate() {
            branches.push(if above.contains(&node.parent) { index } else { branches[node.parent] });
        }
        branches
    }

    fn place(&self, uses: &Ties, used_by: &Ties, children: Vec<Child>) -> Place {
        let links = |ties: &Ties| ties.strongest(self.layout).into_iter().map(|it| self.link(it)).collect();
        let above = self.layout.lineage(self.node).chain([ROOT]).skip(1);
        let mut ancestors: Vec<_> = above.map(|it| self.short_link(it)).collect();
        ancestors.reverse();
        Place {
            ancestors,
            children,
            uses: links(uses),
            used_by: links(used_by),
            has_more_neighbours: uses.0.len().max(used_by.0.len()) > MAX_NEIGHBOURS,
            note: self.layout.note(self.node).to_owned(),
            unread: if self.node == ROOT { self.unread() } else { String::new() },
        }
    }

    fn unread(&self) -> String {
        const MAX_KINDS: usize = 12;
        let mut kinds = self.analysis.unread();
        kinds.retain(|kind| kind.may_hold_logic);
        Unread::list(&kinds, MAX_KINDS)
    }

    fn link(&self, node: NodeIndex) -> Link {
        Link { name: self.layout.nodes[node].path.0.join(" / "), ..self.short_link(node) }
    }

    fn short_link(&self, index: NodeIndex) -> Link {
        let node = &self.layout.nodes[index];
        let name = if index == ROOT { "Overview" } else { node.path.name() };
        Link { name: name.to_owned(), file: format!("{}.md", node.page_stem) }
    }
}
