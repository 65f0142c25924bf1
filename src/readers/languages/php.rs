//! PHP.

use crate::facts::{ComponentKind, DependencyKind, LanguageProfile, MemberKind, paths};
use crate::readers::linking::{Binding, Origin};
use crate::readers::syntax::{Holder, Language, Mark, Node, Outline};

pub static PHP: Language = Language {
    profile: LanguageProfile { has_namespaces_in_ids: true, ..LanguageProfile::CODE },
    extensions: "php phtml inc",
    claims: |path, text| !paths::extension(path).eq_ignore_ascii_case("inc") || text.contains("<?"),
    opening: "<?php ",
    finish: includes,
    names: "name",
    labels: "variable_name",
    label_places: "argument.name",
    strings: "string encapsed_string",
    separators: &["\\", "::", "?->", "->"],
    blocks: "method_declaration function_definition",
    binders: "simple_parameter.name",
    locate: |project, from, import| project.search(from, import),
    ..Language::new("php", || tree_sitter_php::LANGUAGE_PHP.into(), visit)
};

fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    match node.kind() {
        "php_tag" | "declare_statement" => out.mark(node, Mark::Preamble),
        "text_interpolation" if node.text().trim() == "?>" => out.mark(node, Mark::Preamble),
        "namespace_definition" => {
            out.mark(node.field("name"), Mark::Preamble);
            out.enter_package(node, &node.field("name").map(Node::dotted).unwrap_or_default(), false);
            out.visit_children(node.field("body"), holder);
        }
        "namespace_use_declaration" => uses(out, node),
        "class_declaration" | "trait_declaration" => class(out, node, holder, ComponentKind::Class),
        "interface_declaration" => class(out, node, holder, ComponentKind::Interface),
        "enum_declaration" => class(out, node, holder, ComponentKind::Enum),
        "function_definition" => class(out, node, holder, ComponentKind::Function),
        "if_statement" | "compound_statement" => out.visit_children(node, holder),
        "use_declaration" => out.mark(node, Mark::Bases),
        "enum_case" => out.named_member(holder, node, MemberKind::Value, "type"),
        "property_promotion_parameter" => out.named_member(holder, node, MemberKind::Field, "type"),
        "method_declaration" => {
            out.named_member(holder, node, MemberKind::Operation, "return_type");
            out.visit_children(node.field("parameters"), holder);
        }
        "const_declaration" | "property_declaration" => {
            let kind =
                if node.kind() == "const_declaration" { MemberKind::Constant } else { MemberKind::Field };
            for name in
                node.children().filter(|it| it.kind().ends_with("_element")).filter_map(Node::first_child)
            {
                out.member(holder, node, name, kind, node.field("type"));
            }
        }
        _ => {}
    }
}

fn class<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>, kind: ComponentKind) {
    let Some(name) = node.field("name") else { return };
    let class = out.declare(holder, node, name, kind);
    out.mark(node.child("base_clause"), Mark::Bases);
    out.mark(node.child("class_interface_clause"), Mark::Bases);
    out.visit_children(node.field("body").filter(|_| kind != ComponentKind::Function), Some(class));
}

fn uses<'t>(out: &mut Outline<'t>, node: Node<'t>) {
    out.mark(node, Mark::Preamble);
    let prefix = node.child("namespace_name").map(Node::dotted).unwrap_or_default();
    for clause in node.descendants().filter(|it| it.kind() == "namespace_use_clause") {
        let path = format!("{prefix}.{}", clause.first_child().map(Node::dotted).unwrap_or_default());
        out.import(node, Origin::Top, &path, Binding::of(&path, clause.field("alias").map(Node::text)));
    }
}

/// The path is the last literal, as in `require __DIR__ . '/lib/orders.php'`.
fn includes<'t>(out: &mut Outline<'t>, root: Node<'t>) {
    let is_include = |kind: &str| {
        matches!(
            kind,
            "require_expression"
                | "require_once_expression"
                | "include_expression"
                | "include_once_expression"
        )
    };
    for node in root.descendants().filter(|node| is_include(node.kind())) {
        let path = node
            .descendants()
            .filter(|it| it.is_string())
            .last()
            .map(|it| it.unquoted().trim_start_matches('/'));
        if let Some(path) = path.filter(|path| !path.contains('$') && !paths::extension(path).is_empty()) {
            out.mark(node, Mark::Preamble);
            out.import(node, Origin::Located(path.into()), "", Binding::File(DependencyKind::Includes));
        }
    }
}
