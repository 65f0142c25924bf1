//! After the visit: every node, line and loose declaration gets its component.

use super::{Holder, Mark, Outline, Pending};
use crate::facts::{ComponentKind, Lines, Member, lines, paths};
use crate::readers::linking::{Links, Modules, Reference};
use crate::readers::parsed::{Facts, Parsed};
use crate::readers::syntax::comments::without_markers;
use crate::readers::syntax::{Node, references, sql};
use crate::readers::wiring::Wiring;

impl<'t> Outline<'t> {
    pub fn into_parsed(mut self, frameworks: fn(&mut Self, Node<'t>) -> Wiring) -> Parsed {
        if self.parts.is_empty() {
            self.make_file_component();
        }
        self.assign_owners();
        if !self.parts.is_empty() {
            let root = self.tree.root();
            self.links.wiring = frameworks(&mut self, root);
            self.settle_pending();
            references::collect(&mut self);
            sql::collect(&mut self);
        }
        let pieces = self.pieces.iter().map(|(node, owner)| (node.lines(), *owner)).collect();
        let spans = lines::share(pieces, self.parts.len(), self.tree.lines.count(), self.comments.licence);
        for (part, spans) in self.parts.iter_mut().zip(spans) {
            part.spans = spans;
        }
        Parsed { parts: self.parts, warnings: Vec::new(), facts: Facts::Code(self.links.into()) }
    }

    /// The number of the component that owns `node`, for `Language::frameworks`.
    pub fn owner(&self, node: Node<'t>) -> u32 {
        self.owners[node.index]
    }

    /// That component.
    pub fn holder_of(&self, node: Node<'t>) -> Holder {
        Holder { component: self.owner(node) as usize, member: None }
    }

    /// Says why a framework creates or calls that component.
    pub fn set_managed(&mut self, node: Node<'t>, reason: &str) {
        self.declaration(self.holder_of(node)).managed_by = reason.into();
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
            Some(text) => without_markers(text.unquoted()),
            None => self.comments.of_file(first.bytes().start),
        };
        self.set_doc(holder, doc);
        self.declaration(holder).lines = Lines { start: 1, end: self.tree.lines.count() };
        if matches!(self.rules.modules, Modules::PerFile(_)) {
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
                Pending::Alias(symbol, targets) => {
                    if let Some(&component) = targets.iter().find_map(|target| self.by_name.get(target)) {
                        let alias = &mut self.links.symbols[symbol as usize];
                        alias.owner = Some(component as u32);
                        self.by_name.entry(alias.name.clone()).or_insert(component);
                    }
                }
                Pending::Import(import) => self.links.imports[import].owner = Some(owner),
                Pending::Reference(reference) => self.links.references.push(Reference { owner, ..reference }),
                Pending::EntryPoint(mut entry_point) => {
                    let method =
                        declared.operation_at(node.lines().end).map(|it| &declared.members[it as usize]);
                    if let Some(method) = method.filter(|_| node.lines() != declared.lines) {
                        entry_point.handler = method.name.clone();
                    }
                    declared.entry_points.push(entry_point);
                }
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
