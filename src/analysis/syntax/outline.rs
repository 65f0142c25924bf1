//! What a language records as it visits a file: components, members, scopes and imports.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::comments::Comments;
use super::tree::Tree;
use super::{Language, Modules, Node, references, sql};
use crate::analysis::linking::{Binding, Import, Links, Origin, Reference, Role};
use crate::analysis::reading::{Facts, Parsed, Part};
use crate::analysis::{
    Clue, ClueKind, ComponentKind, DataAccess, Declaration, DependencyKind, Member, MemberKind, lines, paths,
};

/// The component, or the nested type within it, whose body is being visited.
#[derive(Clone, Copy)]
pub struct Holder {
    component: usize,
    member: Option<u32>,
}

/// How the names in a stretch of code count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Code,
    /// An import or the like: neither code nor a mention.
    Preamble,
    /// The name being declared: a mention, but no reference.
    Declared,
    /// The types that a type extends.
    Bases,
    /// The type, declared in another file, that this code adds to.
    Extended,
}

pub struct Outline<'t> {
    pub path: &'t str,
    pub(super) language: &'static Language,
    pub(super) tree: &'t Tree<'t>,
    pub(super) comments: Comments<'t>,
    pub(super) parts: Vec<Part>,
    pub(super) links: Links,
    /// For each node, its mark, its scope's symbol and, once the visit is over, its component.
    pub(super) marks: Vec<Mark>,
    pub(super) scopes: Vec<u32>,
    pub(super) owners: Vec<u32>,
    by_name: FxHashMap<CompactString, usize>,
    /// The nodes that make up each component.
    pieces: Vec<(Node<'t>, usize)>,
    /// What goes to the component that turns out to own the node.
    pending: Vec<(Node<'t>, Pending)>,
}

enum Pending {
    Member(Member),
    Symbol(u32),
    Import(usize),
    Reference(Reference),
    EntryPoint(String),
}

impl<'t> Outline<'t> {
    pub(super) fn new(language: &'static Language, path: &'t str, tree: &'t Tree<'t>) -> Self {
        let nodes = tree.root().extent().end;
        Self {
            path,
            language,
            tree,
            comments: Comments::new(tree),
            parts: Vec::new(),
            links: Links::default(),
            marks: vec![Mark::Code; nodes],
            scopes: vec![Links::TOP; nodes],
            owners: vec![0; nodes],
            by_name: FxHashMap::default(),
            pieces: Vec::new(),
            pending: Vec::new(),
        }
    }

    pub fn text(&self) -> &'t str {
        self.tree.text
    }

    /// Visits the children of `node`, and looks inside those that did not parse.
    pub fn visit_children(&mut self, node: impl Into<Option<Node<'t>>>, holder: Option<Holder>) {
        for child in node.into().into_iter().flat_map(Node::children) {
            match child.kind() {
                "ERROR" => self.visit_children(child, holder),
                _ => (self.language.visit)(self, child, holder),
            }
        }
    }

    pub fn mark(&mut self, node: impl Into<Option<Node<'t>>>, mark: Mark) {
        if let Some(node) = node.into() {
            self.marks[node.extent()].fill(mark);
        }
    }

    /// Declares a type or a function: a component, or a member if it has a holder. The code in a
    /// type sees the type's own symbols, in languages with declared packages.
    pub fn declare(
        &mut self,
        holder: Option<Holder>,
        node: Node<'t>,
        name: Node<'t>,
        kind: ComponentKind,
    ) -> Holder {
        self.declare_as(holder, node, name, kind, Role::Definition)
    }

    pub fn declare_as(
        &mut self,
        holder: Option<Holder>,
        node: Node<'t>,
        name: Node<'t>,
        kind: ComponentKind,
        role: Role,
    ) -> Holder {
        let is_type = kind != ComponentKind::Function;
        let has_scope = is_type && matches!(self.language.modules, Modules::Declared);
        if holder.is_none() || has_scope {
            let symbol = self.define(node, name.text(), role);
            if has_scope {
                self.scopes[node.extent()].fill(symbol);
            }
        }
        self.mark(name, Mark::Declared);
        let Some(holder) = holder else { return self.component(node, name.text(), kind) };
        let kind = if is_type { MemberKind::Type } else { MemberKind::Operation };
        let index = self.declaration(holder).members.len() as u32;
        self.member(Some(holder), node, name, kind, None);
        Holder { member: Some(index), ..holder }
    }

    /// Adds `node` to the component of this name, which is made if it is new. Defines no symbol.
    pub fn component(&mut self, node: Node<'t>, name: &str, kind: ComponentKind) -> Holder {
        let component = *self.by_name.entry(name.into()).or_insert(self.parts.len());
        if component == self.parts.len() {
            let declared =
                Declaration { name: name.into(), kind, lines: node.lines(), ..Declaration::default() };
            self.parts.push(Part { declared, ..Part::default() });
        }
        let doc = self.doc(node);
        let follows_itself = self.pieces.last().is_some_and(|piece| piece.1 == component);
        let declared = &mut self.parts[component].declared;
        if follows_itself {
            declared.lines.end = declared.lines.end.max(node.lines().end);
        }
        // A type says more about a name than its alias or a method that came first.
        if declared.kind == ComponentKind::Type && kind != ComponentKind::Type {
            declared.kind = kind;
            declared.doc = if doc.is_empty() { std::mem::take(&mut declared.doc) } else { doc };
        } else if declared.doc.is_empty() && declared.kind == kind {
            declared.doc = doc;
        }
        self.pieces.push((node, component));
        Holder { component, member: None }
    }

    /// Like [`Self::component`], for a method that is written outside its type: its comment is its own.
    pub fn extend(&mut self, node: Node<'t>, name: &str) -> Holder {
        let doc = self.by_name.get(name).map(|&known| self.parts[known].declared.doc.clone());
        let holder = self.component(node, name, ComponentKind::Type);
        self.declaration(holder).doc = doc.unwrap_or_default();
        holder
    }

    pub fn declaration(&mut self, holder: Holder) -> &mut Declaration {
        &mut self.parts[holder.component].declared
    }

    /// Records a member. One with no holder goes to the nearest component, and is a symbol.
    pub fn member(
        &mut self,
        holder: Option<Holder>,
        node: Node<'t>,
        name: Node<'t>,
        kind: MemberKind,
        type_name: Option<Node<'t>>,
    ) -> &mut Member {
        if holder.is_none() {
            self.define(node, name.text(), Role::Definition);
        }
        self.unlisted_member(holder, node, name, kind, type_name)
    }

    /// Like [`Self::member`], but never a symbol.
    pub fn unlisted_member(
        &mut self,
        holder: Option<Holder>,
        node: Node<'t>,
        name: Node<'t>,
        kind: MemberKind,
        type_name: Option<Node<'t>>,
    ) -> &mut Member {
        self.mark(name, Mark::Declared);
        let name = name.text().trim_start_matches(['$', '@', '#', ':']);
        let is_constant = kind == MemberKind::Field
            && name.len() > 2
            && !name.contains(|c: char| c.is_lowercase() || !c.is_ascii());
        let member = Member {
            name: name.into(),
            kind: if is_constant { MemberKind::Constant } else { kind },
            lines: node.lines(),
            type_name: type_name
                .map(|node| one_line(node.text().trim_start_matches(':')))
                .unwrap_or_default(),
            doc: self.doc(node),
            parent: holder.and_then(|holder| holder.member),
            ..Member::default()
        };
        let Some(holder) = holder else {
            self.pending.push((node, Pending::Member(member)));
            let Some((_, Pending::Member(member))) = self.pending.last_mut() else { unreachable!() };
            return member;
        };
        let members = &mut self.declaration(holder).members;
        members.push(member);
        members.last_mut().expect("one was just added")
    }

    /// Records a member with the usual `name` field, and its type from the field `type_field`.
    pub fn named_member(
        &mut self,
        holder: Option<Holder>,
        node: Node<'t>,
        kind: MemberKind,
        type_field: &str,
    ) {
        if let Some(name) = node.field("name") {
            self.member(holder, node, name, kind, node.field(type_field));
        }
    }

    /// Records a field that code assigns, such as `self.total`, unless the holder has it already.
    pub fn assigned_field(
        &mut self,
        holder: Holder,
        node: Node<'t>,
        name: Node<'t>,
        type_name: Option<Node<'t>>,
    ) {
        const RECENT: usize = 500;
        let bare = name.text().trim_start_matches(['@', '#']);
        let mut recent = self.declaration(holder).members.iter().rev().take(RECENT);
        if !recent.any(|member| member.name == bare && member.parent == holder.member) {
            self.member(Some(holder), node, name, MemberKind::Field, type_name);
        }
    }

    /// Sets the comment of what `holder` stands for.
    pub fn set_doc(&mut self, holder: Holder, doc: String) {
        let declared = self.declaration(holder);
        match holder.member {
            Some(member) => declared.members[member as usize].doc = doc,
            None => declared.doc = doc,
        }
    }

    fn doc(&self, node: Node<'t>) -> String {
        let attributes = std::iter::successors(node.previous_sibling(), |sibling| sibling.previous_sibling());
        let first =
            attributes.take_while(|sibling| matches!(sibling.kind(), "attribute_item" | "decorator")).last();
        self.comments.doc(first.unwrap_or(node).bytes().start..node.bytes().end)
    }

    pub fn clue(&mut self, holder: Holder, identifier: Node<'t>, kind: ClueKind, text: &str) {
        let line = identifier.lines().start;
        let clue = Clue { identifier: identifier.text().into(), kind, text: text.into(), line };
        self.declaration(holder).clues.push(clue);
    }

    /// Counts an identifier that is outside the syntax tree.
    pub fn mention(&mut self, holder: Holder, identifier: &str) {
        self.parts[holder.component].mentions.push((identifier.into(), 1));
    }

    pub fn access(&mut self, holder: Holder, access: DataAccess) {
        self.parts[holder.component].data_access.push(access);
    }

    /// Says how the outside starts the component that owns `node`.
    pub fn entry_point(&mut self, node: Node<'t>, how: impl Into<String>) {
        self.pending.push((node, Pending::EntryPoint(how.into())));
    }

    /// Makes `name` stand, in the scope around `node`, for the component that owns `node`.
    pub fn define(&mut self, node: Node<'t>, name: &str, role: Role) -> u32 {
        self.define_in(self.scopes[node.index], node, name, role)
    }

    /// Like [`Self::define`], in the scope that holds the one around `node`.
    pub fn define_outside(&mut self, node: Node<'t>, name: &str, role: Role) {
        self.define_in(self.links.symbols[self.scopes[node.index] as usize].parent, node, name, role);
    }

    /// Like [`Self::define`], in a registry that any file can look into, such as that of bean names.
    pub fn register(&mut self, node: Node<'t>, registry: &str, name: &str) {
        let registry = self.links.add_scope(Links::TOP, registry);
        self.define_in(registry, node, &Links::key(name), Role::Definition);
    }

    /// Makes the component that owns `node` depend on what a registry holds under `name`.
    pub fn look_up(&mut self, node: Node<'t>, registry: &str, name: &str, kind: DependencyKind) {
        self.pending.push((node, Pending::Reference(Reference::to_registry(0, registry, name, kind))));
    }

    /// Makes the component that owns `node` depend on the declaration with this full name.
    pub fn look_up_dotted(&mut self, node: Node<'t>, dotted: &str, kind: DependencyKind) {
        self.pending.push((node, Pending::Reference(Reference::from_top(0, dotted, kind))));
    }

    fn define_in(&mut self, scope: u32, node: Node<'t>, name: &str, role: Role) -> u32 {
        let symbol = self.links.add_scope(scope, name);
        self.links.symbols[symbol as usize].role = role;
        self.pending.push((node, Pending::Symbol(symbol)));
        symbol
    }

    /// Puts the code in `node` into the namespace `dotted`, where it sees the enclosing ones too.
    pub fn enter(&mut self, node: Node<'t>, dotted: &str) {
        let names = dotted.split('.').filter(|name| !name.is_empty());
        let scope = names.fold(self.scopes[node.index], |scope, name| self.links.add_scope(scope, name));
        self.scopes[node.extent()].fill(scope);
    }

    /// Gives the code in `node` a scope of its own, for the imports that it holds.
    pub fn enter_block(&mut self, node: Node<'t>) {
        let name = format!("{{{}}}", node.index);
        if self.links.symbols[self.scopes[node.index] as usize].name != name {
            let outer = self.scopes[node.index];
            let block = self.links.add_scope(outer, &name);
            self.scopes[node.extent()]
                .iter_mut()
                .filter(|scope| **scope == outer)
                .for_each(|scope| *scope = block);
        }
    }

    /// Puts `node` and the rest of the file into the package `dotted`, which sees nothing of the
    /// packages whose names it extends. `is_nested` if it lies within the package declared before.
    pub fn enter_package(&mut self, node: Node<'t>, dotted: &str, is_nested: bool) {
        let mut scope = if is_nested { self.scopes[node.index] } else { Links::TOP };
        for name in dotted.split('.').filter(|name| !name.is_empty()) {
            scope = self.links.add_scope(scope, name);
            self.links.symbols[scope as usize].is_visible = false;
        }
        self.links.symbols[scope as usize].is_visible = true;
        self.scopes[node.index..].fill(scope);
    }

    /// Says that the file cannot use what is declared outside any package.
    pub fn hide_default_package(&mut self) {
        self.links.symbols[Links::TOP as usize].is_visible = false;
    }

    /// Records an import in the scope around `node`. `path` leads from `origin` to what is bound.
    pub fn import(&mut self, node: Node<'t>, origin: Origin, path: &str, binding: Binding) -> &mut Import {
        self.pending.push((node, Pending::Import(self.links.imports.len())));
        let (scope, line) = (self.scopes[node.index], node.lines().start);
        let is_shared = matches!(self.language.modules, Modules::PerFile(_));
        self.links.imports.push(Import {
            scope,
            origin,
            path: path.into(),
            binding,
            is_shared,
            owner: None,
            line,
        });
        self.links.imports.last_mut().expect("one was just added")
    }

    pub(super) fn into_parsed(mut self) -> Parsed {
        if self.parts.is_empty() {
            self.make_file_component();
        }
        self.assign_owners();
        if !self.parts.is_empty() {
            self.settle_pending();
            references::collect(&mut self);
            sql::collect(&mut self);
        }
        let pieces = self.pieces.iter().map(|(node, owner)| (node.lines(), *owner)).collect();
        let spans = lines::share(pieces, self.parts.len(), self.tree.lines.count(), self.comments.licence);
        for (part, spans) in self.parts.iter_mut().zip(spans) {
            part.spans = spans;
        }
        Parsed { parts: self.parts, warnings: Vec::new(), facts: Facts::Code(self.links) }
    }

    fn make_file_component(&mut self) {
        let root = self.tree.root();
        let is_code = |node: &Node<'_>| {
            node.extent().len() == 1 && !node.is_comment() && self.marks[node.index] != Mark::Preamble
        };
        if root.descendants().skip(1).any(|node| is_code(&node)) {
            self.whole_file(ComponentKind::File);
        }
    }

    /// Makes the whole file one component, called after it.
    pub fn whole_file(&mut self, kind: ComponentKind) -> Holder {
        let root = self.tree.root();
        let holder = self.component(root, paths::stem(self.path), kind);
        let first = root.first_child().unwrap_or(root);
        let docstring =
            first.first_child().filter(|text| text.is_string() && self.marks[text.index] == Mark::Preamble);
        let doc = match docstring {
            Some(text) => super::comments::without_markers(text.unquoted()),
            None => self.comments.of_file(first.bytes().start),
        };
        self.set_doc(holder, doc);
        self.declaration(holder).lines = crate::analysis::Lines { start: 1, end: self.tree.lines.count() };
        if matches!(self.language.modules, Modules::PerFile(_)) {
            self.links.symbols[Links::TOP as usize].owner = Some(0);
        }
        holder
    }

    /// Code between components goes with the next one, as its lines do.
    fn assign_owners(&mut self) {
        self.pieces.sort_by_key(|(node, _)| node.index);
        let mut start = 0;
        for (node, owner) in &self.pieces {
            let end = node.extent().end.max(start);
            self.owners[start..end].fill(*owner as u32);
            start = end;
        }
        self.owners[start..].fill(self.pieces.last().map_or(0, |piece| piece.1 as u32));
    }

    fn settle_pending(&mut self) {
        for (node, pending) in std::mem::take(&mut self.pending) {
            let owner = self.owners[node.index];
            let declared = &mut self.parts[owner as usize].declared;
            match pending {
                Pending::Member(member) => declared.members.push(member),
                Pending::Symbol(symbol) => self.links.symbols[symbol as usize].owner = Some(owner),
                Pending::Import(import) => self.links.imports[import].owner = Some(owner),
                Pending::Reference(reference) => self.links.references.push(Reference { owner, ..reference }),
                Pending::EntryPoint(how) => declared.add_entry_point(&how),
            }
        }
        self.parts.iter_mut().for_each(|part| sort_members(&mut part.declared.members));
    }
}

/// Into source order, with every `parent` still pointing at the same member.
fn sort_members(members: &mut Vec<Member>) {
    if members.is_sorted_by_key(|member| member.lines.start) {
        return;
    }
    let mut numbered: Vec<_> = std::mem::take(members).into_iter().enumerate().collect();
    numbered.sort_by_key(|(_, member)| member.lines.start);
    let mut moved_to = vec![0; numbered.len()];
    for (new, (old, _)) in numbered.iter().enumerate() {
        moved_to[*old] = new as u32;
    }
    let repointed =
        |member: Member| Member { parent: member.parent.map(|old| moved_to[old as usize]), ..member };
    members.extend(numbered.into_iter().map(|(_, member)| repointed(member)));
}

/// A type as written, on one line and cut where it turns into a body.
fn one_line(type_name: &str) -> CompactString {
    const MAX_BYTES: usize = 120;
    let head =
        type_name[..type_name.floor_char_boundary(MAX_BYTES)].split('{').next().unwrap_or_default().trim();
    if head.contains('\n') {
        head.split_whitespace().collect::<Vec<_>>().join(" ").into()
    } else {
        head.into()
    }
}
