//! What a language records as it visits a file: components, members, scopes and imports.

mod finish;
mod scopes;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::Node;
use super::comments::Comments;
use super::tree::Tree;
use crate::facts::{
    Access, Clue, ClueKind, ComponentKind, Declaration, EntryKind, EntryPoint, Member, MemberKind, Place,
};
use crate::readers::linking::{Links, Modules, Reference, Role};
use crate::readers::parsed::Part;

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

/// The part of a `Language` that an outline goes by. The fields are described there.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub visit: for<'t> fn(&mut Outline<'t>, Node<'t>, Option<Holder>),
    pub separators: &'static [&'static str],
    pub hoists: bool,
    pub has_extension_methods: bool,
    pub modules: Modules,
}

pub struct Outline<'t> {
    pub path: &'t str,
    pub(super) rules: Rules,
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
    /// A symbol, and the names that it may be another name for.
    Alias(u32, Vec<CompactString>),
    Import(usize),
    Reference(Reference),
    EntryPoint(EntryPoint),
}

impl<'t> Outline<'t> {
    pub(super) fn new(rules: Rules, path: &'t str, tree: &'t Tree<'t>) -> Self {
        let nodes = tree.root().extent().end;
        Self {
            path,
            rules,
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
                "ERROR" => {
                    let holder = holder.or_else(|| self.broken_class(child));
                    self.visit_children(child, holder);
                }
                _ => (self.rules.visit)(self, child, holder),
            }
        }
    }

    /// A class whose head is sound keeps its name and its members, though its body does not parse.
    fn broken_class(&mut self, error: Node<'t>) -> Option<Holder> {
        let name = error.children().take(3).find(|child| child.is_identifier())?;
        let keyword = error.text_before(name).split_whitespace().next_back()?;
        matches!(keyword, "class" | "interface" | "object")
            .then(|| self.declare(None, error, name, ComponentKind::Class))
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
        let has_scope = is_type && matches!(self.rules.modules, Modules::Declared);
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

    /// Sets the type of what `holder` stands for, if that is a member.
    pub fn set_type(&mut self, holder: Holder, type_name: Option<Node<'t>>) {
        if let Some((member, type_name)) = holder.member.zip(type_name) {
            self.declaration(holder).members[member as usize].type_name = one_line(type_name.text());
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

    pub fn access(&mut self, holder: Holder, access: Access) {
        self.parts[holder.component].accesses.push(access);
    }

    /// Says how the outside starts the component that owns `node`. The handler is the method that
    /// holds `node`.
    pub fn entry_point(&mut self, node: Node<'t>, kind: EntryKind, name: &str) {
        let entry_point = EntryPoint::new(kind, name, Place::at(node.lines().start));
        self.pending.push((node, Pending::EntryPoint(entry_point)));
    }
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
