//! Kotlin.

use crate::facts::{ComponentKind, EntryKind, MemberKind, paths};
use crate::readers::frameworks::jvm;
use crate::readers::linking::{Binding, Origin, Role};
use crate::readers::syntax::{Holder, Language, Mark, Node, Outline};

pub static KOTLIN: Language = Language {
    extensions: "kt kts",
    claims: |path, _| !paths::name(path).ends_with(".gradle.kts"),
    finish: mark_argument_names,
    frameworks: jvm::scan,
    strings: "string_literal multiline_string_literal",
    separators: &["?.", "!!.", ".", "::"],
    blocks: "block function_declaration secondary_constructor lambda_literal anonymous_function for_statement \
        catch_block class_declaration",
    binders: "parameter class_parameter variable_declaration type_parameter catch_block",
    hoists: true,
    has_extension_methods: true,
    family: "jvm",
    ..Language::new("kotlin", || tree_sitter_kotlin_ng::LANGUAGE.into(), visit)
};

fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    match node.kind() {
        "package_header" => {
            out.mark(node, Mark::Preamble);
            out.enter_package(node, &node.dotted(), false);
            out.hide_default_package();
        }
        "import" => {
            out.mark(node, Mark::Preamble);
            let path = node.first_child().map(Node::dotted).unwrap_or_default();
            let is_wildcard = node.text().trim_end_matches([';', '\n', ' ']).ends_with('*');
            let binding = if is_wildcard {
                Binding::Members
            } else {
                Binding::of(&path, node.child("identifier").map(Node::text))
            };
            out.import(node, Origin::Top, &path, binding);
        }
        "file_annotation" => out.mark(node, Mark::Preamble),
        "class_declaration" | "object_declaration" | "type_alias" => class(out, node, holder),
        "companion_object"
        | "class_body"
        | "enum_class_body"
        | "primary_constructor"
        | "class_parameters" => {
            out.visit_children(node, holder);
        }
        "enum_entry" => variable(out, node, node, holder, MemberKind::Value),
        "class_parameter"
            if node
                .child("identifier")
                .is_some_and(|name| node.says("val", name) || node.says("var", name)) =>
        {
            variable(out, node, node, holder, MemberKind::Field);
        }
        "property_declaration" => {
            if let Some(declared) = node.child("variable_declaration") {
                let kind =
                    if node.says("const", declared) { MemberKind::Constant } else { MemberKind::Field };
                variable(out, node, declared, holder, kind);
            }
        }
        "function_declaration" => function(out, node, holder),
        _ => {}
    }
}

fn class<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    let Some(name) = node.child("identifier") else { return };
    let kind = match node.kind() {
        "type_alias" => ComponentKind::Type,
        _ if node.says("interface", name) => ComponentKind::Interface,
        _ if node.says("enum", name) => ComponentKind::Enum,
        _ => ComponentKind::Class,
    };
    let class = out.declare(holder, node, name, kind);
    out.mark(node.child("delegation_specifiers"), Mark::Bases);
    out.visit_children(node, Some(class));
}

/// `declared` is the part of `node` that holds the name and the type.
fn variable<'t>(
    out: &mut Outline<'t>,
    node: Node<'t>,
    declared: Node<'t>,
    holder: Option<Holder>,
    kind: MemberKind,
) {
    let Some(name) = declared.child("identifier") else { return };
    out.unlisted_member(
        holder,
        node,
        name,
        kind,
        declared.children().find(|child| child.kind().ends_with("_type")),
    );
    out.define(
        node,
        name.text(),
        if holder.is_none() && node.says("private", name) { Role::Private } else { Role::Definition },
    );
}

fn function<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    let Some(name) = node.field("name") else { return };
    let role = match holder {
        None if node.text_before(name).ends_with('.') => Role::Extension,
        None if node.says("private", name) => Role::Private,
        _ => Role::Definition,
    };
    if holder.is_some() {
        let mut after_name = node.children().skip_while(|child| child.field_name() != "name");
        out.member(
            holder,
            node,
            name,
            MemberKind::Operation,
            after_name.find(|child| child.kind().ends_with("_type")),
        );
        out.define(node, name.text(), role);
    } else {
        out.declare_as(None, node, name, ComponentKind::Function, role);
    }
    if name.text() == "main" {
        out.entry_point(node, EntryKind::Main, "");
    }
}

fn mark_argument_names<'t>(out: &mut Outline<'t>, root: Node<'t>) {
    for argument in
        root.descendants().filter(|node| node.kind() == "value_argument" && node.children().count() == 2)
    {
        out.mark(argument.first_child().filter(|name| name.is_identifier()), Mark::Declared);
    }
}
