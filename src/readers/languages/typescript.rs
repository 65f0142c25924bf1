//! TypeScript and TSX: types and namespaces, on top of JavaScript.

use super::javascript::{self, mark_default, whole};
use crate::facts::{ComponentKind, MemberKind};
use crate::readers::syntax::{Holder, Language, Mark, Node, Outline};

pub static TYPESCRIPT: Language = Language {
    name: "typescript",
    extensions: "ts mts cts",
    // Qt keeps its translations in XML files with the same extension.
    claims: |_, text| !text.starts_with("<?xml"),
    grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    visit,
    ..javascript::BASE
};

pub static TSX: Language = Language {
    name: "typescript",
    extensions: "tsx",
    grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(),
    visit,
    ..javascript::BASE
};

fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    match node.kind() {
        "interface_declaration" => declaration(out, node, ComponentKind::Interface),
        "enum_declaration" => declaration(out, node, ComponentKind::Enum),
        "type_alias_declaration" => declaration(out, node, ComponentKind::Type),
        "abstract_class_declaration" | "function_signature" => {
            if let Some(name) = node.field("name") {
                javascript::definition(out, whole(node), name, node);
            }
        }
        "ambient_declaration" | "statement_block" => out.visit_children(node, holder),
        "internal_module" | "module" => {
            out.mark(node.field("name"), Mark::Preamble);
            out.enter(node, &node.field("name").map(Node::dotted).unwrap_or_default());
            out.visit_children(node.field("body"), holder);
        }
        "property_signature" => out.named_member(holder, node, MemberKind::Field, "type"),
        "method_signature" | "abstract_method_signature" => {
            out.named_member(holder, node, MemberKind::Operation, "return_type")
        }
        "enum_assignment" => out.named_member(holder, node, MemberKind::Value, "type"),
        "property_identifier" if holder.is_some() => {
            _ = out.member(holder, node, node, MemberKind::Value, None)
        }
        _ => javascript::visit(out, node, holder),
    }
}

fn declaration<'t>(out: &mut Outline<'t>, node: Node<'t>, kind: ComponentKind) {
    let Some(name) = node.field("name") else { return };
    let holder = out.declare(None, whole(node), name, kind);
    mark_default(out, whole(node), name);
    out.mark(node.child("extends_type_clause"), Mark::Bases);
    out.visit_children(node.field("body").or(node.child("object_type")), Some(holder));
}
