//! The symbols, scopes and imports of an outline.

use super::{Outline, Pending};
use crate::facts::{DependencyKind, Place};
use crate::readers::linking::{Binding, Import, Links, Modules, Origin, Reference, Role, Start};
use crate::readers::syntax::Node;

impl<'t> Outline<'t> {
    /// Makes `name` stand, in the scope around `node`, for the component that owns `node`.
    pub fn define(&mut self, node: Node<'t>, name: &str, role: Role) -> u32 {
        self.define_in(self.scopes[node.index], node, name, role)
    }

    /// Like [`Self::define`], but `name` stands for the first component of this file that `value`
    /// names, if any: `settings = Settings()` is a way to reach `Settings`.
    pub fn define_alias(&mut self, node: Node<'t>, name: &str, value: Option<Node<'t>>, role: Role) {
        const MAX_TARGETS: usize = 2;
        let symbol = self.define(node, name, role);
        let targets = value.into_iter().flat_map(Node::identifiers).take(MAX_TARGETS);
        self.pending
            .push((node, Pending::Alias(symbol, targets.map(|target| target.text().into()).collect())));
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
        self.refer(node, Reference::to_registry(registry, name, kind, Place::at(node.lines().start)));
    }

    /// Counts a name that is outside the syntax tree as if the code at `node` used it.
    pub fn use_name(&mut self, node: Node<'t>, dotted: &str) {
        self.refer_by_name(node, dotted, DependencyKind::Uses, node.lines().start);
    }

    /// The same, for a use of any kind on any line.
    pub fn refer_by_name(&mut self, node: Node<'t>, dotted: &str, kind: DependencyKind, line: u32) {
        let reference = Reference::from_top(dotted, kind, Place::at(line));
        self.refer(node, Reference { scope: self.scopes[node.index], start: Start::Scope, ..reference });
    }

    /// Gives `reference` to the component that owns `node`.
    pub fn refer(&mut self, node: Node<'t>, reference: Reference) {
        self.pending.push((node, Pending::Reference(reference)));
    }

    /// The symbol of the scope around `node`.
    pub fn scope(&self, node: Node<'t>) -> u32 {
        self.scopes[node.index]
    }

    pub fn imports(&self) -> &[Import] {
        &self.links.imports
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
        let (scope, place) = (self.scopes[node.index], Place::at(node.lines().start));
        let is_shared = matches!(self.rules.modules, Modules::PerFile(_));
        self.links.imports.push(Import {
            scope,
            origin,
            path: path.into(),
            binding,
            is_shared,
            owner: None,
            place,
        });
        self.links.imports.last_mut().expect("one was just added")
    }
}
