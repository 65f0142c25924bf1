//! Java.

use crate::facts::{ComponentKind, EntryKind, LanguageProfile, MemberKind};
use crate::readers::frameworks::jvm;
use crate::readers::java_ee::{annotations, locate_page};
use crate::readers::linking::{Binding, Origin, Role};
use crate::readers::syntax::{Holder, Language, Mark, Node, Outline};

pub static JAVA: Language = Language {
    profile: LanguageProfile { has_statements: true, ..LanguageProfile::CODE },
    finish: annotations::read_literals,
    frameworks: jvm::scan,
    label_places: "element_value_pair.key labeled_statement break_statement continue_statement",
    separators: &[".", "::"],
    blocks: "block constructor_body method_declaration constructor_declaration lambda_expression for_statement \
        enhanced_for_statement catch_clause try_with_resources_statement class_declaration interface_declaration",
    binders: "variable_declarator.name formal_parameter.name catch_formal_parameter.name resource.name \
        enhanced_for_statement.name lambda_expression.parameters inferred_parameters instanceof_expression.name \
        type_parameter",
    family: "jvm",
    locate: locate_page,
    ..Language::new("java", || tree_sitter_java::LANGUAGE.into(), visit)
};

fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    match node.kind() {
        "package_declaration" => {
            out.mark(node, Mark::Preamble);
            out.enter_package(node, &node.children().last().map(Node::dotted).unwrap_or_default(), false);
            out.hide_default_package();
        }
        "import_declaration" => {
            out.mark(node, Mark::Preamble);
            let path = node.dotted();
            let binding =
                if node.child("asterisk").is_some() { Binding::Members } else { Binding::of(&path, None) };
            out.import(node, Origin::Top, &path, binding);
        }
        "module_declaration" => out.mark(node, Mark::Preamble),
        "class_declaration" | "record_declaration" => class(out, node, holder, ComponentKind::Class),
        "interface_declaration" | "annotation_type_declaration" => {
            class(out, node, holder, ComponentKind::Interface)
        }
        "enum_declaration" => class(out, node, holder, ComponentKind::Enum),
        "enum_body_declarations" => out.visit_children(node, holder),
        "enum_constant" => member(out, node, node, holder, MemberKind::Value),
        "formal_parameter" if holder.is_some() => member(out, node, node, holder, MemberKind::Field),
        "field_declaration" | "constant_declaration" => {
            for declarator in node.fields("declarator") {
                let is_constant = node.kind() == "constant_declaration"
                    || node.says("static", declarator) && node.says("final", declarator);
                member(
                    out,
                    node,
                    declarator,
                    holder,
                    if is_constant { MemberKind::Constant } else { MemberKind::Field },
                );
            }
        }
        "method_declaration" | "constructor_declaration" | "annotation_type_element_declaration" => {
            member(out, node, node, holder, MemberKind::Operation);
        }
        _ => {}
    }
}

fn class<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>, kind: ComponentKind) {
    let Some(name) = node.field("name") else { return };
    let class = out.declare(holder, node, name, kind);
    annotations::read_class(out, node, name, class);
    for bases in ["superclass", "super_interfaces", "extends_interfaces"] {
        out.mark(node.child(bases), Mark::Bases);
    }
    out.visit_children(node.field("parameters"), Some(class));
    out.visit_children(node.field("body"), Some(class));
}

/// `declarator` is the part of `node` that holds the name.
fn member<'t>(
    out: &mut Outline<'t>,
    node: Node<'t>,
    declarator: Node<'t>,
    holder: Option<Holder>,
    kind: MemberKind,
) {
    let Some(name) = declarator.field("name") else { return };
    out.unlisted_member(holder, node, name, kind, node.field("type")).is_stored =
        annotations::is_stored(node);
    if let Some(holder) = holder {
        annotations::read_member(out, node, name, holder);
    }
    // A static import can name these without their class.
    if matches!(kind, MemberKind::Value | MemberKind::Constant) || node.says("static", name) {
        out.define(node, name.text(), Role::Definition);
        if kind == MemberKind::Operation && name.text() == "main" {
            out.entry_point(node, EntryKind::Main, "");
        }
    }
}
