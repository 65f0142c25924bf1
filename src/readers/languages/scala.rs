//! Scala 2 and 3.

use crate::facts::{ComponentKind, EntryKind, MemberKind};
use crate::readers::linking::{Binding, Origin, Role};
use crate::readers::syntax::{Holder, Language, Mark, Node, Outline};

pub static SCALA: Language = Language {
    extensions: "scala sc",
    finish: imports,
    label_places: "assignment_expression.left",
    strings: "string interpolated_string",
    blocks: "block indented_block function_definition lambda_expression case_clause for_expression class_definition",
    binders: "parameter.name class_parameter.name val_definition.pattern var_definition.pattern binding.name \
        lambda_expression.parameters case_class_pattern.pattern typed_pattern.pattern type_parameters.name",
    patterns: "tuple_pattern",
    family: "jvm",
    ..Language::new("scala", || tree_sitter_scala::LANGUAGE.into(), visit)
};

fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    match node.kind() {
        "package_clause" | "package_object" => {
            let name = node.field("name").map(Node::dotted).unwrap_or_default();
            out.mark(node.field("name"), Mark::Preamble);
            match node.field("body") {
                Some(body) => out.enter(body, &name),
                None => out.enter_package(node, &name, true),
            }
            out.visit_children(node.field("body"), holder);
        }
        "class_definition" | "object_definition" => class(out, node, holder, ComponentKind::Class),
        "trait_definition" => class(out, node, holder, ComponentKind::Interface),
        "enum_definition" => class(out, node, holder, ComponentKind::Enum),
        "type_definition" => class(out, node, holder, ComponentKind::Type),
        "template_body"
        | "enum_body"
        | "enum_case_definitions"
        | "class_parameters"
        | "extension_definition" => {
            out.visit_children(node, holder);
        }
        "simple_enum_case" | "full_enum_case" => member(out, node, holder, MemberKind::Value),
        "class_parameter" | "val_definition" | "var_definition" | "val_declaration" | "var_declaration" => {
            member(out, node, holder, MemberKind::Field);
        }
        "function_definition" | "function_declaration" => {
            let Some(name) = node.field("name") else { return };
            match holder {
                Some(_) => member(out, node, holder, MemberKind::Operation),
                None => _ = out.declare(None, node, name, ComponentKind::Function),
            }
            if name.text() == "main" || node.says("@main", name) {
                out.entry_point(node, EntryKind::Main, "");
            }
        }
        _ => {}
    }
}

/// A class and its companion object share a name, and so a component.
fn class<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>, kind: ComponentKind) {
    let Some(name) = node.field("name") else { return };
    let class = out.declare(holder, node, name, kind);
    out.mark(node.field("extend"), Mark::Bases);
    out.visit_children(node, Some(class));
}

fn member<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>, kind: MemberKind) {
    if let Some(name) = node.field("name").or(node.field("pattern")).filter(|name| name.is_identifier()) {
        out.unlisted_member(holder, node, name, kind, node.field("type").or(node.field("return_type")));
        out.define(node, name.text(), Role::Definition);
    }
}

fn imports<'t>(out: &mut Outline<'t>, root: Node<'t>) {
    for node in root.descendants().filter(|node| node.kind() == "import_declaration") {
        out.mark(node, Mark::Preamble);
        // One declaration may hold several imports, which the tree does not tell apart.
        let mut path: Vec<&str> = Vec::new();
        for part in node.children() {
            if node.text_before(part).trim_end().ends_with(',') {
                select(out, node, &std::mem::take(&mut path), None);
            }
            match part.kind() {
                "identifier" => path.push(part.text()),
                "namespace_selectors" => {
                    let prefix = std::mem::take(&mut path);
                    part.children().for_each(|selector| select(out, node, &prefix, Some(selector)));
                }
                _ => select(out, node, &std::mem::take(&mut path), Some(part)),
            }
        }
        select(out, node, &path, None);
    }
}

fn select<'t>(out: &mut Outline<'t>, node: Node<'t>, prefix: &[&str], selector: Option<Node<'t>>) {
    let mut path = prefix.join(".").trim_start_matches("_root_.").to_owned();
    let binding = match selector {
        _ if prefix.is_empty() => return,
        Some(wildcard) if wildcard.kind() == "namespace_wildcard" => Binding::Members,
        Some(selector) => {
            path = format!("{path}.{}", selector.field("name").unwrap_or(selector).text());
            Binding::of(&path, selector.field("alias").map(Node::text))
        }
        None => Binding::of(&path, None),
    };
    out.import(node, Origin::Scope, &path, binding);
}
