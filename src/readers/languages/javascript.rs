//! JavaScript with JSX, and all that TypeScript shares with it.

use super::javascript_modules::{exports, imports, locate};
use crate::facts::{ComponentKind, MemberKind, paths};
use crate::readers::frameworks::express;
use crate::readers::linking::Role;
use crate::readers::syntax::{Holder, Language, Mark, Modules, Node, Outline};

pub static JAVASCRIPT: Language = Language { aliases: super::javascript_paths::aliases, ..BASE };

pub(super) const BASE: Language = Language {
    extensions: "js jsx mjs cjs",
    finish: imports,
    frameworks: express::scan,
    names: "identifier type_identifier shorthand_property_identifier shorthand_property_identifier_pattern",
    labels: "property_identifier private_property_identifier statement_identifier",
    label_places: "required_parameter.pattern optional_parameter.pattern",
    strings: "string template_string",
    separators: &["?.", "."],
    blocks: "statement_block function_declaration function_expression generator_function_declaration arrow_function \
        method_definition for_statement for_in_statement catch_clause class_declaration interface_declaration \
        type_alias_declaration",
    binders: "variable_declarator.name formal_parameters required_parameter.pattern optional_parameter.pattern \
        arrow_function.parameter catch_clause.parameter for_in_statement.left type_parameter.name",
    patterns: "object_pattern array_pattern pair_pattern rest_pattern assignment_pattern object_assignment_pattern",
    hoists: true,
    modules: Modules::PerFile(|path| path),
    locate,
    ..Language::new("javascript", || tree_sitter_javascript::LANGUAGE.into(), visit)
};

pub(super) fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    match node.kind() {
        "hash_bang_line" | "empty_statement" => out.mark(node, Mark::Preamble),
        "export_statement" => {
            out.visit_children(node.field("declaration").map(|_| node), holder);
            if let Some(value) = node.field("value") {
                default_export(out, node, value);
            }
        }
        "class_declaration" | "function_declaration" | "generator_function_declaration" => {
            if let Some(name) = node.field("name") {
                definition(out, whole(node), name, node);
            }
        }
        "lexical_declaration" | "variable_declaration" => {
            node.children_of("variable_declarator").for_each(|variable| self::variable(out, node, variable));
        }
        "expression_statement" => {
            node.first_child().into_iter().for_each(|inner| expression(out, node, inner))
        }
        "method_definition" => method(out, node, holder),
        "field_definition" | "public_field_definition" | "pair" => {
            let Some(name) =
                node.children().find(|child| child.is_identifier() && child.field_name() != "value")
            else {
                return;
            };
            let kind = if node.field("value").is_some_and(is_function) {
                MemberKind::Operation
            } else {
                MemberKind::Field
            };
            out.member(holder, node, name, kind, node.field("type"));
        }
        _ => {}
    }
}

/// A declaration with the `export` or `declare` that it may have.
pub(super) fn whole(node: Node<'_>) -> Node<'_> {
    let wrappers = node
        .ancestors()
        .take_while(|outer| matches!(outer.kind(), "export_statement" | "ambient_declaration"));
    wrappers.last().unwrap_or(node)
}

fn is_function(node: Node<'_>) -> bool {
    node.kind().contains("function")
}

/// The kind of component that a value makes: a function, a class, an object with methods, or a
/// function that is wrapped, as in `memo(() => …)`.
fn kind_of(value: Node<'_>) -> Option<ComponentKind> {
    let is_method =
        |it: Node<'_>| it.kind() == "method_definition" || it.field("value").is_some_and(is_function);
    match value.kind() {
        "class" | "class_declaration" | "abstract_class_declaration" => Some(ComponentKind::Class),
        "object" => value.children().any(is_method).then_some(ComponentKind::Class),
        "as_expression" | "satisfies_expression" | "parenthesized_expression" => {
            kind_of(value.first_child()?)
        }
        "call_expression" => {
            let callee = value.field("function")?;
            let wraps = callee.text().starts_with("React.") || callee.kind() != "member_expression";
            value.field("arguments")?.children().chain([callee]).find_map(kind_of).filter(|_| wraps)
        }
        _ => is_function(value).then_some(ComponentKind::Function),
    }
}

/// Declares `name` as a component if `value` is one.
pub(super) fn definition<'t>(
    out: &mut Outline<'t>,
    whole: Node<'t>,
    name: Node<'t>,
    value: Node<'t>,
) -> bool {
    let Some(kind) = kind_of(value) else { return false };
    let holder = out.declare(None, whole, name, kind);
    body(out, value, holder);
    mark_default(out, whole, name);
    true
}

pub(super) fn mark_default<'t>(out: &mut Outline<'t>, whole: Node<'t>, name: Node<'t>) {
    if whole.says("default", name) {
        out.define(whole, "default", Role::Definition);
    }
}

fn body<'t>(out: &mut Outline<'t>, value: Node<'t>, holder: Holder) {
    out.mark(value.child("class_heritage"), Mark::Bases);
    match value.kind() {
        "object" => out.visit_children(value, Some(holder)),
        _ if is_function(value) => assigned_fields(out, value, holder),
        _ => out.visit_children(value.child("class_body"), Some(holder)),
    }
}

fn variable<'t>(out: &mut Outline<'t>, statement: Node<'t>, variable: Node<'t>) {
    let Some(name) = variable.field("name").filter(|name| name.is_identifier()) else { return };
    let node = if statement.children().count() == 1 { whole(statement) } else { variable };
    let value = variable.field("value");
    // `require("express").Router()` makes a value of its own.
    let is_import =
        |value: Node<'_>| value.text().starts_with("require(") && !value.text().contains(").Router(");
    if !value.is_some_and(|value| is_import(value) || definition(out, node, name, value)) {
        out.unlisted_member(None, node, name, MemberKind::Field, variable.field("type"));
        out.define_alias(node, name.text(), value, Role::Definition);
    }
}

/// What has no name of its own is called after its file.
fn default_export<'t>(out: &mut Outline<'t>, statement: Node<'t>, value: Node<'t>) {
    if value.is_identifier() {
        return exports(out, statement, value, "default");
    }
    if let Some(kind) = kind_of(value).filter(|_| value.kind() != "call_expression") {
        let holder =
            out.component(statement, value.field("name").map_or(paths::stem(out.path), Node::text), kind);
        body(out, value, holder);
    }
    // `export default connect(Orders)` stands for `Orders`.
    match value.field("arguments").and_then(Node::first_child).filter(|it| it.is_identifier()) {
        Some(wrapped) => exports(out, wrapped, wrapped, "default"),
        None => _ = out.define(statement, "default", Role::Definition),
    }
}

fn expression<'t>(out: &mut Outline<'t>, statement: Node<'t>, node: Node<'t>) {
    match node.kind() {
        "string" => out.mark(statement, Mark::Preamble),
        "assignment_expression" => {
            if let Some((target, value)) = node.field("left").zip(node.field("right")) {
                assignment(out, statement, target, value);
            }
        }
        // Old scripts wrap themselves in a function that they call at once.
        "parenthesized_expression" | "unary_expression" | "call_expression" => {
            node.first_child().into_iter().for_each(|inner| expression(out, statement, inner));
        }
        "function_expression" | "arrow_function" => out.visit_children(node.child("statement_block"), None),
        "internal_module" => out.visit_children(node.parent(), None),
        _ => {}
    }
}

fn assignment<'t>(out: &mut Outline<'t>, statement: Node<'t>, target: Node<'t>, value: Node<'t>) {
    let Some(name) = target.field("property") else { return };
    let parts: Vec<&str> = target.text().split('.').collect();
    match parts[..] {
        ["module", "exports"] if value.kind() == "object" && kind_of(value).is_none() => {
            for pair in value.children() {
                let (key, value) = (pair.field("key").unwrap_or(pair), pair.field("value").unwrap_or(pair));
                if value.is_identifier() {
                    exports(out, pair, value, key.text());
                } else if key.is_identifier() {
                    out.member(None, pair, key, MemberKind::Field, None);
                }
            }
        }
        ["module", "exports"] => default_export(out, statement, value),
        ["exports", _] | ["module", "exports", _] if value.is_identifier() => {
            exports(out, statement, value, name.text())
        }
        ["exports" | "window", _] | ["module", "exports", _] => {
            let is_defined = definition(out, statement, name, value);
            if !is_defined {
                out.member(None, statement, name, MemberKind::Field, None);
            }
        }
        [.., owner, "prototype", _] | [owner, _] if is_function(value) => {
            let holder = out.extend(statement, owner);
            out.declaration(holder).kind = ComponentKind::Class;
            out.member(Some(holder), statement, name, MemberKind::Operation, None);
        }
        _ => {}
    }
}

fn method<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    out.named_member(holder, node, MemberKind::Operation, "return_type");
    let Some(holder) = holder.filter(|_| node.field("name").is_some_and(|name| name.text() == "constructor"))
    else {
        return;
    };
    for parameter in node.field("parameters").into_iter().flat_map(Node::children) {
        let is_field = |name: &Node<'_>| {
            parameter.child("accessibility_modifier").is_some() || parameter.says("readonly", *name)
        };
        if let Some(name) = parameter.field("pattern").filter(is_field) {
            out.assigned_field(holder, parameter, name, parameter.field("type"));
        }
    }
    assigned_fields(out, node, holder);
}

/// The properties that a constructor sets on `this`.
fn assigned_fields<'t>(out: &mut Outline<'t>, constructor: Node<'t>, holder: Holder) {
    for statement in constructor.field("body").into_iter().flat_map(Node::children) {
        let target = statement.first_child().and_then(|assignment| assignment.field("left"));
        let name =
            target.filter(|target| target.field("object").is_some_and(|object| object.kind() == "this"));
        if let Some(name) = name.and_then(|target| target.field("property")) {
            out.assigned_field(holder, statement, name, None);
        }
    }
}
