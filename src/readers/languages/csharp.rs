//! C#.

use crate::facts::{ComponentKind, EntryKind, LanguageProfile, MemberKind};
use crate::readers::frameworks::dotnet;
use crate::readers::linking::{Binding, Origin, Role};
use crate::readers::syntax::{Holder, Language, Mark, Node, Outline};

pub static CSHARP: Language = Language {
    profile: LanguageProfile { has_statements: true, ..LanguageProfile::CODE },
    extensions: "cs",
    frameworks: dotnet::scan,
    label_places: "argument.name attribute_argument.name assignment_expression.left tuple_element.name",
    strings: "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression",
    separators: &["?.", "!.", ".", "::"],
    blocks: "block method_declaration constructor_declaration lambda_expression foreach_statement for_statement \
        catch_clause using_statement class_declaration interface_declaration record_declaration struct_declaration",
    binders: "variable_declarator.name parameter.name foreach_statement.left catch_declaration.name \
        declaration_pattern.name declaration_expression.name type_parameter.name",
    has_extension_methods: true,
    ..Language::new("csharp", || tree_sitter_c_sharp::LANGUAGE.into(), visit)
};

fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    match node.kind() {
        "using_directive" => using(out, node),
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            out.mark(node.field("name"), Mark::Preamble);
            out.enter(node, &node.field("name").map(Node::dotted).unwrap_or_default());
            out.visit_children(node, holder);
        }
        "declaration_list" | "preproc_if" | "preproc_else" | "preproc_elif" => {
            out.mark(node.field("condition"), Mark::Preamble);
            out.visit_children(node, holder);
        }
        "global_attribute" | "preproc_pragma" | "preproc_nullable" | "preproc_region"
        | "preproc_endregion" => {
            out.mark(node, Mark::Preamble);
        }
        "global_statement" => out.entry_point(node, EntryKind::Main, ""),
        "class_declaration" | "record_declaration" => class(out, node, holder, ComponentKind::Class),
        "struct_declaration" => class(out, node, holder, ComponentKind::Struct),
        "interface_declaration" => class(out, node, holder, ComponentKind::Interface),
        "enum_declaration" => class(out, node, holder, ComponentKind::Enum),
        "delegate_declaration" => class(out, node, holder, ComponentKind::Type),
        "enum_member_declaration" => out.named_member(holder, node, MemberKind::Value, "type"),
        "property_declaration" | "event_declaration" | "parameter" => {
            out.named_member(holder, node, MemberKind::Field, "type")
        }
        "field_declaration" | "event_field_declaration" => fields(out, node, holder),
        "method_declaration" | "constructor_declaration" => method(out, node, holder),
        _ => {}
    }
}

fn using<'t>(out: &mut Outline<'t>, node: Node<'t>) {
    out.mark(node, Mark::Preamble);
    let Some(path) = node.children().last().map(Node::dotted) else { return };
    let binding = node.field("name").map_or(Binding::Members, |alias| Binding::Name(alias.text().into()));
    out.import(node, Origin::Scope, &path, binding).is_shared = node.text().starts_with("global");
}

fn class<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>, kind: ComponentKind) {
    let Some(name) = node.field("name") else { return };
    // `[Audited]` means `AuditedAttribute`.
    if let Some(short) = name.text().strip_suffix("Attribute") {
        out.define(node, short, Role::Prototype);
    }
    let role = if node.says("partial", name) { Role::Partial } else { Role::Definition };
    let class = out.declare_as(holder, node, name, kind, role);
    out.mark(node.child("base_list"), Mark::Bases);
    out.visit_children(
        node.child("parameter_list").filter(|_| node.kind() == "record_declaration"),
        Some(class),
    );
    out.visit_children(node.field("body"), Some(class));
}

fn fields<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    let Some(variables) = node.child("variable_declaration") else { return };
    let is_constant =
        node.says("const", variables) || node.says("static", variables) && node.says("readonly", variables);
    let kind = if is_constant { MemberKind::Constant } else { MemberKind::Field };
    for name in variables.children_of("variable_declarator").filter_map(|variable| variable.field("name")) {
        out.member(holder, node, name, kind, variables.field("type"));
        if is_constant {
            out.define(node, name.text(), Role::Definition);
        }
    }
}

fn method<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    let Some(name) = node.field("name") else { return };
    out.member(holder, node, name, MemberKind::Operation, node.field("returns"));
    if node.kind() == "method_declaration" && node.says("static", name) {
        out.define(node, name.text(), Role::Definition);
        if node
            .field("parameters")
            .and_then(Node::first_child)
            .is_some_and(|first| first.text().starts_with("this "))
        {
            out.define_outside(node, name.text(), Role::Extension);
        } else if name.text() == "Main" {
            out.entry_point(node, EntryKind::Main, "");
        }
    }
}
