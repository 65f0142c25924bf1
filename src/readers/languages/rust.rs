//! Rust.

use crate::facts::{ComponentKind, EntryKind, MemberKind, paths};
use crate::readers::linking::{Alias, Binding, Origin, Project};
use crate::readers::syntax::{Holder, Language, Mark, Modules, Node, Outline};

pub static RUST: Language = Language {
    extensions: "rs",
    finish: uses,
    names: "identifier type_identifier crate super self",
    labels: "field_identifier shorthand_field_identifier",
    label_places: "lifetime label attribute",
    strings: "string_literal raw_string_literal",
    separators: &["::", "."],
    blocks: "block function_item closure_expression for_expression match_arm if_expression while_expression \
        impl_item struct_item enum_item",
    binders: "parameter.pattern let_declaration.pattern let_condition.pattern for_expression.pattern \
        closure_parameters type_parameter.name tuple_struct_pattern field_pattern.name field_pattern.pattern",
    patterns: "tuple_pattern slice_pattern reference_pattern ref_pattern mut_pattern",
    modules: Modules::PerFile(module_of),
    has_module_paths: true,
    locate,
    aliases: |analysis| Alias::from_files(analysis, "Cargo.toml", crate_name),
    ..Language::new("rust", || tree_sitter_rust::LANGUAGE.into(), visit)
};

fn module_of(path: &str) -> &str {
    if matches!(paths::stem(path), "mod" | "lib" | "main") {
        paths::folder(path)
    } else {
        paths::without_extension(path)
    }
}

fn crate_name(folder: &str, manifest: &str) -> Vec<Alias> {
    let manifest = manifest.parse::<toml::Table>().unwrap_or_default();
    let value = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
    let name = value("lib", "name").or(value("package", "name")).map(|name| name.replace('-', "_"));
    let target = paths::join(folder, value("lib", "path").map_or("src", module_of));
    name.zip(target).map(|(name, target)| Alias::everywhere(&name, &target)).into_iter().collect()
}

/// `import` is `crate`, another crate's name, or `mod name`.
fn locate(project: &Project<'_>, from: &str, import: &str) -> Option<String> {
    let has =
        |folder: &str, file: &str| paths::join(folder, file).is_some_and(|path| project.has_file(&path));
    if let Some(name) = import.strip_prefix("mod ") {
        // The root of a test or an example keeps its modules beside it.
        let mut modules =
            [module_of(from), paths::folder(from)].into_iter().filter_map(|it| paths::join(it, name));
        modules.find(|module| project.has_file(&format!("{module}.rs")) || has(module, "mod.rs"))
    } else if import == "crate" {
        let root = paths::ancestors(from).find(|folder| has(folder, "lib.rs") || has(folder, "main.rs"));
        let root = root.or_else(|| paths::ancestors(from).find(|folder| paths::name(folder) == "src"));
        Some(root.unwrap_or(module_of(from)).to_owned())
    } else {
        project.aliased("rust", from, import).into_iter().next()
    }
}

fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    match node.kind() {
        "struct_item" | "union_item" => item(out, node, holder, ComponentKind::Struct),
        "enum_item" => item(out, node, holder, ComponentKind::Enum),
        "trait_item" => item(out, node, holder, ComponentKind::Interface),
        "type_item" => item(out, node, holder, ComponentKind::Type),
        "function_item" | "function_signature_item" if holder.is_some() => {
            out.named_member(holder, node, MemberKind::Operation, "return_type");
        }
        "function_item" | "macro_definition" => item(out, node, holder, ComponentKind::Function),
        "const_item" | "static_item" => out.named_member(holder, node, MemberKind::Constant, "type"),
        "field_declaration" => out.named_member(holder, node, MemberKind::Field, "type"),
        "enum_variant" => out.named_member(holder, node, MemberKind::Value, "type"),
        "impl_item" if holder.is_none() => implementation(out, node),
        "mod_item" => module(out, node, holder),
        "attribute_item" | "inner_attribute_item" if !node.text().contains("derive") => {
            out.mark(node, Mark::Preamble)
        }
        "extern_crate_declaration" => out.mark(node, Mark::Preamble),
        _ => {}
    }
}

fn item<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>, kind: ComponentKind) {
    let Some(name) = node.field("name") else { return };
    let declared = out.declare(holder, node, name, kind);
    out.mark(node.field("bounds"), Mark::Bases);
    if holder.is_none() && is_for_tests(node) {
        out.declaration(declared).is_test = true;
    }
    match kind {
        ComponentKind::Function if name.text() == "main" => out.entry_point(node, EntryKind::Main, ""),
        ComponentKind::Function => {}
        _ => out.visit_children(node.field("body"), Some(declared)),
    }
}

fn is_for_tests(node: Node<'_>) -> bool {
    let before = std::iter::successors(node.previous_sibling(), |sibling| sibling.previous_sibling());
    let mut attributes = before.take_while(|sibling| sibling.kind() == "attribute_item").map(Node::text);
    attributes.any(|attribute| attribute.ends_with("test]") || attribute == "#[cfg(test)]")
}

/// An `impl` joins its type's component, or stands for the type in this file and pairs with it.
fn implementation<'t>(out: &mut Outline<'t>, node: Node<'t>) {
    let Some(target) = node.field("type") else { return };
    let is_name = |node: &Node<'_>| matches!(node.kind(), "type_identifier" | "primitive_type");
    let holder = out.extend(node, target.descendants().find(is_name).map_or("impl", Node::text));
    out.mark(target, Mark::Extended);
    out.mark(node.field("trait"), Mark::Bases);
    out.visit_children(node.field("body"), Some(holder));
}

fn module<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    let Some(name) = node.field("name") else { return };
    let Some(body) = node.field("body") else {
        out.mark(node, Mark::Preamble);
        out.import(
            node,
            Origin::Located(format!("mod {}", name.text()).into()),
            "",
            Binding::of(name.text(), None),
        );
        return;
    };
    out.mark(name, Mark::Preamble);
    out.enter(body, name.text());
    // A module of unit tests is one component, so that it does not bury the code that it tests.
    let tests = (holder.is_none() && is_for_tests(node))
        .then(|| out.component(node, name.text(), ComponentKind::Type));
    if let Some(tests) = tests {
        out.declaration(tests).is_test = true;
    }
    out.visit_children(body, tests.or(holder));
}

fn uses<'t>(out: &mut Outline<'t>, root: Node<'t>) {
    for node in root.descendants().filter(|node| node.kind() == "use_declaration") {
        out.mark(node, Mark::Preamble);
        if let Some(block) = node.parent().filter(|parent| parent.kind() == "block") {
            out.enter_block(block);
        }
        node.field("argument").into_iter().for_each(|tree| use_tree(out, tree, ""));
    }
}

fn use_tree<'t>(out: &mut Outline<'t>, tree: Node<'t>, prefix: &str) {
    let joined = |part: Option<Node<'_>>| {
        let path = format!("{prefix}.{}", part.map(Node::dotted).unwrap_or_default());
        path.trim_matches('.').trim_end_matches(".self").to_owned()
    };
    match tree.kind() {
        "use_list" => tree.children().for_each(|inner| use_tree(out, inner, prefix)),
        "scoped_use_list" => {
            tree.field("list").into_iter().for_each(|list| use_tree(out, list, &joined(tree.field("path"))))
        }
        "use_wildcard" => {
            out.import(tree, Origin::Scope, &joined(Some(tree)), Binding::Members);
        }
        _ => {
            let path = joined(tree.field("path").filter(|_| tree.kind() == "use_as_clause").or(Some(tree)));
            out.import(tree, Origin::Scope, &path, Binding::of(&path, tree.field("alias").map(Node::text)));
        }
    }
}
