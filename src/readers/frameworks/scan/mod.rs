//! The first step of every framework reader: one file's syntax tree becomes its [`Wiring`].

mod calls;
mod classes;
pub mod expressions;
mod text;
mod variables;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use self::expressions::{Call, dotted, is_function, own_field, peeled};
use self::variables::Variables;
pub use self::variables::{Variable, VariableKind};
use crate::readers::syntax::{Node, Outline};
use crate::readers::wiring::{Class, Mount, MountKind, Name, Receiver, RouterName, Site, Text, Type, Wiring};

pub struct Scan<'o, 't> {
    pub out: &'o mut Outline<'t>,
    pub root: Node<'t>,
    pub wiring: Wiring,
    /// Listed when first needed, since most files never need them.
    variables: OnceCell<Variables<'t>>,
    /// The position of each class in the wiring, by where its node starts and ends.
    classes: FxHashMap<(usize, usize), u32>,
}

impl<'o, 't> Scan<'o, 't> {
    /// Starts with the file's constants, which a route in any other file may use.
    pub fn new(out: &'o mut Outline<'t>, root: Node<'t>) -> Self {
        let mut scan = Self {
            out,
            root,
            wiring: Wiring::default(),
            variables: OnceCell::new(),
            classes: FxHashMap::default(),
        };
        scan.read_constants(root, "");
        scan.wiring.constants.sort_by(|a, b| a.name.last().cmp(b.name.last()));
        scan
    }

    /// Whether one of these stands anywhere in the file.
    pub fn has_any(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| memchr::memmem::find(self.out.text().as_bytes(), sign.as_bytes()).is_some())
    }

    pub fn site(&self, node: Node<'t>) -> Site {
        Site { owner: self.out.owner(node), line: node.lines().start }
    }

    /// The site of a call's name, which in a chain may be lines below its start.
    pub fn site_of(&self, call: Call<'t>) -> Site {
        Site { owner: self.out.owner(call.node), line: call.line }
    }

    pub fn name(&self, at: Node<'t>, dotted: &str) -> Name {
        Name { scope: self.out.scope(at), dotted: dotted.into() }
    }

    pub fn type_of(&self, node: Node<'t>) -> Type {
        self.written_type(node, node.text())
    }

    /// The type that `text` spells, as seen from `at`.
    pub fn written_type(&self, at: Node<'t>, text: &str) -> Type {
        parse_type(&mut { text }, self.out.scope(at), 0)
    }

    pub fn variables(&self) -> &Variables<'t> {
        self.variables.get_or_init(|| Variables::new(self.root))
    }

    pub fn variable(&self, used: Node<'t>) -> Option<Variable<'t>> {
        self.variables().find(peeled(used))
    }

    /// The value of the variable `node`, or else `node` itself.
    pub fn value_of(&self, node: Node<'t>) -> Node<'t> {
        let variable = self.variable(node).filter(|it| it.kind == VariableKind::Assigned);
        peeled(variable.and_then(|it| it.value).unwrap_or(node))
    }

    /// The items that the variable of a loop takes, or else `node` itself.
    pub fn each_value(&self, node: Node<'t>) -> Vec<Node<'t>> {
        match self.variable(node).filter(|it| it.kind == VariableKind::Loop).and_then(|it| it.value) {
            Some(list) => expressions::items(self.value_of(list)),
            None => vec![node],
        }
    }

    /// The type of a variable or of a `new` expression, where the file states it.
    pub fn type_of_value(&self, node: Node<'t>) -> Option<Type> {
        if let Some(declared) = self.variable(node).and_then(|it| it.declared) {
            return Some(self.type_of(declared));
        }
        let value = self.value_of(node);
        let named = match (value.kind(), Call::of(value)) {
            ("object_creation_expression" | "cast_expression", _) => value.field("type"),
            ("class_literal", _) => value.first_child(),
            (_, Some(call)) if matches!(call.name, "getMapper" | "getBean") => {
                call.positional().next().filter(|it| it.kind() == "class_literal").and_then(Node::first_child)
            }
            (_, Some(call)) if matches!(call.name, "GetService" | "GetRequiredService") => {
                call.type_argument()
            }
            _ => return value.text().strip_suffix("::class.java").map(|it| self.written_type(value, it)),
        };
        named.map(|it| self.type_of(it))
    }

    /// `value` as the receiver of a call at `at`. `None` stands for the object itself.
    pub fn receiver(&self, value: Option<Node<'t>>, at: Node<'t>) -> Receiver {
        let name = value.map(peeled).map_or("", |value| match Call::of(value) {
            Some(call) => call.name,
            None => own_field(value).unwrap_or(value.text()),
        });
        let within = at.ancestors().find_map(|it| self.classes.get(&(it.bytes().start, it.bytes().end)));
        Receiver {
            name: name.into(),
            declared: value.and_then(|it| self.type_of_value(it)),
            within: within.copied(),
        }
    }

    pub fn add_class(&mut self, node: Node<'t>, class: Class) {
        self.classes.insert((node.bytes().start, node.bytes().end), self.wiring.classes.len() as u32);
        self.wiring.classes.push(class);
    }

    /// The router that a variable or a dotted name stands for.
    pub fn router(&self, node: Node<'t>) -> Option<RouterName> {
        let node = peeled(node);
        match self.variable(node) {
            Some(variable) => Some(self.router_in(variable)),
            None => Some(RouterName::Named(self.name(node, &dotted(node)?))),
        }
    }

    pub fn router_in(&self, variable: Variable<'t>) -> RouterName {
        let local = RouterName::Local(variable.name.bytes().start as u32);
        match variable.kind {
            VariableKind::Parameter => {
                self.function_name(variable.holder).map_or(local, RouterName::Parameter)
            }
            _ if variable.holder.parent().is_none() => {
                RouterName::Named(self.name(variable.name, variable.name.text()))
            }
            _ => local,
        }
    }

    /// The name by which other code calls `function`.
    pub fn function_name(&self, function: Node<'t>) -> Option<Name> {
        let parent = function.parent()?;
        let name = match parent.kind() {
            "variable_declarator" | "pair" => parent.first_child()?.text(),
            "export_statement" if function.field_name() == "value" => "default",
            "assignment_expression" => match parent.first_child()?.text() {
                "module.exports" => "default",
                target => target.rsplit('.').next()?,
            },
            _ => function.field("name")?.text(),
        };
        Some(self.name(function, name))
    }

    pub fn mount(&mut self, parent: RouterName, child: RouterName, prefix: Text, kind: MountKind) {
        self.wiring.mounts.push(Mount { parent, child, prefix, kind });
    }

    /// Follows routers out of the functions that return them, and into those that they are passed to.
    pub fn read_passed_routers(&mut self) {
        if self.wiring.routers.is_empty() && self.wiring.mounts.is_empty() {
            return;
        }
        let sites: rustc_hash::FxHashSet<_> = self.wiring.routers.iter().map(|it| it.site.line).collect();
        let is_made_here =
            |variable: &Variable<'t>| variable.value.is_some_and(|it| sites.contains(&it.lines().start));
        for node in self.root.descendants().filter(|it| it.is_identifier()) {
            let Some(holder) = node.parent() else { continue };
            if !matches!(holder.kind(), "return_statement" | "arguments" | "argument_list") {
                continue;
            }
            let Some(variable) = self.variable(node).filter(is_made_here) else { continue };
            let router = self.router_in(variable);
            if holder.kind() == "return_statement" {
                let function =
                    node.ancestors().find(|it| is_function(*it)).and_then(|it| self.function_name(it));
                if let Some(function) = function {
                    self.mount(RouterName::Named(function), router, Text::default(), MountKind::Returns);
                }
            } else if let Some(function) =
                holder.parent().and_then(Node::first_child).and_then(|it| self.imported(it))
            {
                self.mount(router, RouterName::Parameter(function), Text::default(), MountKind::Adds);
            }
        }
    }

    /// The name that `node` is, or one that stands for the module if it is `require("./orders")`.
    pub fn imported(&mut self, node: Node<'t>) -> Option<Name> {
        let (inner, member) = match expressions::member(node) {
            Some((Some(object), name)) => (object, name.text()),
            _ => (node, ""),
        };
        match Call::of(inner).filter(|it| it.name == "require").and_then(|it| it.positional().next()) {
            Some(module) => Some(self.import(node, module.unquoted(), member)),
            None => Some(self.name(node, &dotted(node)?)),
        }
    }

    /// Imports `member` of a module that the code names in a string, and returns a name for it.
    pub fn import(&mut self, at: Node<'t>, module: &str, member: &str) -> Name {
        use crate::readers::linking::{Binding, Origin};
        let name = self.name(at, &format!("#{}", at.bytes().start));
        self.out.import(at, Origin::Located(module.into()), member, Binding::Name(name.dotted.clone()));
        name
    }
}

/// Whether `node` is a namespace, a class's body or the like.
fn holds_declarations(node: Node<'_>) -> bool {
    let kind = node.kind();
    kind.starts_with("preproc_")
        || matches!(
            kind,
            "namespace_declaration"
                | "file_scoped_namespace_declaration"
                | "declaration_list"
                | "class_body"
                | "interface_body"
                | "enum_body"
                | "enum_body_declarations"
                | "companion_object"
                | "ERROR"
        )
}

/// Takes one type off the front of `text`: `List<? extends Order>`, `Order[]`, `Base<Order>(db)`.
fn parse_type(text: &mut &str, scope: u32, depth: usize) -> Type {
    const MAX_DEPTH: usize = 8;
    let end = text.find(['<', '>', ',', '(']).unwrap_or(text.len());
    let name = text[..end].split_whitespace().next_back().unwrap_or_default();
    let name = Name { scope, dotted: name.trim_end_matches(['?', '[', ']']).into() };
    *text = &text[end..];
    let mut arguments = Vec::new();
    if text.starts_with('<') && depth < MAX_DEPTH {
        while let Some(rest) = text.strip_prefix(if arguments.is_empty() { '<' } else { ',' }) {
            *text = rest;
            arguments.push(parse_type(text, scope, depth + 1));
        }
        *text =
            text.trim_start().strip_prefix('>').unwrap_or_default().trim_start_matches(['?', '[', ']', ' ']);
    }
    Type { name, arguments }
}
