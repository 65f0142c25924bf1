//! The tree, flattened into the rows that are open or match the filter.

use std::collections::BTreeSet;

use compact_str::CompactString;

use crate::base::text::fuzzy;
use crate::engine::Workspace;
use crate::facts::{Analysis, ComponentId, ComponentIndex};
use crate::grouping::{ModulePath, Occurrence, Pattern, Placement};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    /// The root stands for the overview.
    Module(ModulePath),
    /// A component in a module or, at the root, an unassigned one.
    Entry(Occurrence),
    OutOfScope(ComponentId),
    Shelf(Shelf),
}

/// What lies outside the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shelf {
    /// The heading of the list of placements to confirm, which stands in place of the tree.
    Unconfirmed,
    Unassigned,
    OutOfScope,
    Skipped,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub item: Item,
    pub name: CompactString,
    pub depth: usize,
    /// The code of an entry, unless it is missing.
    pub component: Option<ComponentIndex>,
    /// `None` for a row with nothing inside.
    pub is_open: Option<bool>,
    /// Whether the filter matches it, and it is not just shown with a match.
    pub is_match: bool,
}

#[derive(Clone, Debug)]
pub struct Rows {
    /// Never empty: the first is the overview, or the heading of the placements to confirm.
    pub rows: Vec<Row>,
    /// The row that matches the filter best.
    pub best: Option<usize>,
}

impl Item {
    /// The row that must be open for this one to show.
    pub fn holder(&self) -> Option<Self> {
        match self {
            Self::Module(path) => (path.depth() > 1).then(|| Self::Module(path.parent())),
            Self::Entry(entry) if entry.module.is_root() => Some(Self::Shelf(Shelf::Unassigned)),
            Self::Entry(entry) => Some(Self::Module(entry.module.clone())),
            Self::OutOfScope(_) => Some(Self::Shelf(Shelf::OutOfScope)),
            Self::Shelf(_) => None,
        }
    }

    /// The module that it is, or is in. The root for what lies outside the tree.
    pub fn module(&self) -> ModulePath {
        match self {
            Self::Module(path) => path.clone(),
            Self::Entry(entry) => entry.module.clone(),
            _ => ModulePath::root(),
        }
    }

    /// The module that it is, unless that is the root.
    pub fn as_module(&self) -> Option<&ModulePath> {
        match self {
            Self::Module(path) if !path.is_root() => Some(path),
            _ => None,
        }
    }

    pub fn occurrence(&self) -> Option<Occurrence> {
        match self {
            Self::Entry(entry) => Some(entry.clone()),
            Self::OutOfScope(id) => Some(Occurrence { module: ModulePath::root(), id: id.clone() }),
            _ => None,
        }
    }
}

/// A component's name, or the last part of an id that matches no code.
pub fn entry_name<'a>(
    analysis: &'a Analysis,
    id: &'a ComponentId,
    component: Option<ComponentIndex>,
) -> &'a str {
    if let Some(component) = component {
        return &analysis[component].declared.name;
    }
    match id.as_str().rsplit_once("::") {
        Some((_, name)) => name,
        None => id.as_str().rsplit('.').next().unwrap_or_default(),
    }
}

/// A row before it is known to show. It borrows, so that filtering the whole tree stays quick.
struct Node<'a> {
    kind: Kind<'a>,
    name: &'a str,
    depth: usize,
    has_content: bool,
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Module(&'a ModulePath),
    Entry(&'a ModulePath, &'a ComponentId, Option<ComponentIndex>),
    OutOfScope(&'a ComponentId, Option<ComponentIndex>),
    Shelf(Shelf),
}

impl Kind<'_> {
    fn item(self) -> (Item, Option<ComponentIndex>) {
        match self {
            Self::Module(path) => (Item::Module(path.clone()), None),
            Self::Entry(module, id, code) => {
                (Item::Entry(Occurrence { module: module.clone(), id: id.clone() }), code)
            }
            Self::OutOfScope(id, code) => (Item::OutOfScope(id.clone()), code),
            Self::Shelf(shelf) => (Item::Shelf(shelf), None),
        }
    }
}

/// A filter shows its matches with what holds them, and what is open inside them.
pub fn rows(workspace: &Workspace, open: &BTreeSet<Item>, query: &str) -> Rows {
    let root = ModulePath::root();
    let nodes = nodes(workspace, &root);
    let filtering = !query.trim().is_empty();
    let ranked = if filtering { matching(workspace.analysis(), &nodes, query) } else { Vec::new() };
    let mut matches = vec![!filtering; nodes.len()];
    ranked.iter().for_each(|index| matches[*index] = true);
    let mut wanted = vec![false; nodes.len()];
    let mut holder_depth = 0;
    for (index, node) in nodes.iter().enumerate().rev() {
        if (filtering && matches[index]) || node.depth < holder_depth {
            (wanted[index], holder_depth) = (true, node.depth);
        }
    }
    let (mut rows, mut best) = (Vec::<Row>::new(), None);
    // For each level above the node: whether that holder shows all its content.
    let mut showing: Vec<bool> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        showing.truncate(node.depth);
        let inherited = showing.last().copied().unwrap_or(!filtering || index == 0);
        let mut shows_content = false;
        if inherited || wanted[index] {
            let (item, component) = node.kind.item();
            shows_content = node.has_content && (inherited || matches[index]) && open.contains(&item);
            best = best.or((ranked.first() == Some(&index)).then_some(rows.len()));
            let is_open = node.has_content.then_some(shows_content || !(inherited || matches[index]));
            rows.push(Row {
                item,
                name: node.name.into(),
                depth: node.depth,
                component,
                is_open,
                is_match: filtering && matches[index],
            });
        }
        showing.push(shows_content);
    }
    for at in 1..rows.len() {
        if rows[at].depth > rows[at - 1].depth {
            rows[at - 1].is_open = Some(true);
        }
    }
    Rows { rows, best }
}

/// The placements that nobody has confirmed and that match the filter, the least sure first.
pub fn unconfirmed_rows(workspace: &Workspace, query: &str) -> Rows {
    let (analysis, unconfirmed) = (workspace.analysis(), workspace.prompts().placement().unconfirmed());
    let mut nodes = Vec::new();
    for (entry, code, _) in &unconfirmed {
        let kind = Kind::Entry(&entry.module, &entry.id, Some(*code));
        nodes.push(Node { kind, name: &analysis[*code].declared.name, depth: 0, has_content: false });
    }
    let mut shown = matching(analysis, &nodes, query);
    shown.sort_unstable();
    let row = |node: &Node| {
        let (item, component) = node.kind.item();
        Row {
            item,
            name: node.name.into(),
            depth: 0,
            component,
            is_open: None,
            is_match: component.is_some(),
        }
    };
    let heading = Node {
        kind: Kind::Shelf(Shelf::Unconfirmed),
        name: Shelf::Unconfirmed.name(),
        depth: 0,
        has_content: false,
    };
    let rows = [row(&heading)].into_iter().chain(shown.iter().map(|&index| row(&nodes[index]))).collect();
    Rows { rows, best: (!shown.is_empty()).then_some(1) }
}

/// The positions of the nodes that match, the best first. A query with a wildcard is a pattern. Any
/// other is looked for in names, and then in paths: anywhere if it has a slash or a dot, and else as
/// the name of a folder. Scattered letters count only if that finds nothing, since matches get marked.
fn matching(analysis: &Analysis, nodes: &[Node], query: &str) -> Vec<usize> {
    let query = query.trim();
    let with_code = |is_match: &dyn Fn(ComponentIndex) -> bool| {
        let code = |node: &Node| match node.kind {
            Kind::Entry(_, _, code) | Kind::OutOfScope(_, code) => code,
            _ => None,
        };
        (0..nodes.len()).filter(|&index| code(&nodes[index]).is_some_and(is_match)).collect::<Vec<_>>()
    };
    if query.contains(['*', '?', '{']) {
        let anywhere = if query.contains('/') { format!("**/{query}") } else { query.to_owned() };
        let pattern = Pattern::new(&anywhere).ok();
        return with_code(&|code| pattern.as_ref().is_some_and(|pattern| pattern.matches(analysis, code)));
    }
    let lower = query.to_lowercase();
    let has_it = |name: &str| match name.is_ascii() && !query.is_empty() {
        true => name.as_bytes().windows(query.len()).any(|run| run.eq_ignore_ascii_case(query.as_bytes())),
        false => name.to_lowercase().contains(&lower),
    };
    let mut found: Vec<_> = (0..nodes.len()).filter(|&index| has_it(nodes[index].name)).collect();
    found.sort_by_key(|&index| nodes[index].name.len());
    let has_query = |path: &str| match query.contains(['/', '.']) {
        true => path.to_lowercase().contains(&lower),
        false => path.split('/').any(|name| name.eq_ignore_ascii_case(query)),
    };
    let files: Vec<_> = analysis.files.iter().map(|file| has_query(&file.path)).collect();
    let by_name: rustc_hash::FxHashSet<_> = found.iter().copied().collect();
    found.extend(
        with_code(&|code| files[analysis[code].file.0 as usize])
            .into_iter()
            .filter(|index| !by_name.contains(index)),
    );
    if found.is_empty() { fuzzy::rank(query, nodes, |node| [node.name]) } else { found }
}

fn nodes<'a>(workspace: &'a Workspace, root: &'a ModulePath) -> Vec<Node<'a>> {
    let (analysis, placement) = (workspace.analysis(), workspace.prompts().placement());
    let mut nodes = vec![Node { kind: Kind::Module(root), name: "Overview", depth: 0, has_content: false }];
    for (position, _) in placement.modules.iter().enumerate().filter(|(_, module)| module.path.depth() == 1) {
        add_module(&mut nodes, analysis, placement, position);
    }
    let leaf =
        |kind, id, code| Node { kind, name: entry_name(analysis, id, code), depth: 1, has_content: false };
    let unassigned = placement.unassigned.iter().map(|&code| {
        let id = &analysis[code].id;
        leaf(Kind::Entry(root, id, Some(code)), id, Some(code))
    });
    let out_of_scope = workspace.session().out_of_scope.keys().map(|id| {
        let code = analysis.resolve(id);
        leaf(Kind::OutOfScope(id, code), id, code)
    });
    let shelves =
        [(Shelf::Unassigned, unassigned.collect::<Vec<_>>()), (Shelf::OutOfScope, out_of_scope.collect())];
    let shelf = |shelf: Shelf, has_content| Node {
        kind: Kind::Shelf(shelf),
        name: shelf.name(),
        depth: 0,
        has_content,
    };
    for (kind, content) in shelves.into_iter().filter(|(_, content)| !content.is_empty()) {
        nodes.push(shelf(kind, true));
        nodes.extend(content);
    }
    nodes.extend((!analysis.skipped.is_empty()).then(|| shelf(Shelf::Skipped, false)));
    nodes
}

fn add_module<'a>(
    nodes: &mut Vec<Node<'a>>,
    analysis: &'a Analysis,
    placement: &'a Placement,
    position: usize,
) {
    let module = &placement.modules[position];
    let (path, depth) = (&module.path, module.path.depth());
    let has_content = !module.children.is_empty() || !module.entries.is_empty();
    nodes.push(Node { kind: Kind::Module(path), name: path.name(), depth: depth - 1, has_content });
    for &child in &module.children {
        add_module(nodes, analysis, placement, child);
    }
    nodes.extend(module.entries.iter().map(|(id, code)| Node {
        kind: Kind::Entry(path, id, *code),
        name: entry_name(analysis, id, *code),
        depth,
        has_content: false,
    }));
}

impl Shelf {
    fn name(self) -> &'static str {
        match self {
            Self::Unconfirmed => "To confirm",
            Self::Unassigned => "Unassigned",
            Self::OutOfScope => "Out of scope",
            Self::Skipped => "Skipped files",
        }
    }
}
