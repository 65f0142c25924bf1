//! Go.

use crate::facts::{ClueKind, ComponentKind, EntryKind, MemberKind};
use crate::readers::linking::{Alias, Binding, Origin, Project};
use crate::readers::syntax::{Holder, Language, Mark, Modules, Node, Outline};

pub static GO: Language = Language {
    finish: mark_field_keys,
    names: "identifier type_identifier package_identifier",
    labels: "field_identifier label_name",
    label_places: "parameter_declaration.name",
    strings: "interpreted_string_literal raw_string_literal",
    blocks: "block function_declaration method_declaration func_literal for_statement if_statement",
    binders: "parameter_declaration.name variadic_parameter_declaration.name short_var_declaration.left \
        range_clause.left var_spec.name const_spec.name type_parameter_declaration.name",
    patterns: "expression_list",
    modules: Modules::PerFolder,
    locate,
    aliases: |analysis| Alias::from_files(analysis, "go.mod", module_name),
    ..Language::new("go", || tree_sitter_go::LANGUAGE.into(), visit)
};

fn module_name(folder: &str, manifest: &str) -> Vec<Alias> {
    let name =
        manifest.lines().find_map(|line| line.trim().strip_prefix("module")?.split_whitespace().next());
    name.map(|name| Alias::everywhere(name.trim_matches('"'), folder)).into_iter().collect()
}

/// With no `go.mod` to say, the folder is the longest one here that the import ends with.
fn locate(project: &Project<'_>, from: &str, import: &str) -> Option<String> {
    if project.has_aliases("go") {
        return project.aliased("go", from, import).into_iter().find(|folder| project.has_folder(folder));
    }
    let mut tails = import.match_indices('/').map(|(slash, _)| &import[slash + 1..]);
    tails.find(|tail| project.has_folder(tail)).map(Into::into)
}

fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    match node.kind() {
        "package_clause" => out.mark(node, Mark::Preamble),
        "import_declaration" => {
            out.mark(node, Mark::Preamble);
            node.descendants().filter(|spec| spec.kind() == "import_spec").for_each(|spec| import(out, spec));
        }
        "type_declaration"
        | "const_declaration"
        | "var_declaration"
        | "var_spec_list"
        | "field_declaration_list" => {
            out.visit_children(node, holder);
        }
        "type_spec" | "type_alias" => type_spec(out, node),
        "const_spec" | "var_spec" => {
            let kind = if node.kind() == "const_spec" { MemberKind::Constant } else { MemberKind::Field };
            for name in node.fields("name").filter(|name| name.text() != "_") {
                out.member(holder, statement(node), name, kind, node.field("type"));
            }
        }
        "field_declaration" => field(out, node, holder),
        "method_elem" => out.named_member(holder, node, MemberKind::Operation, "result"),
        "type_elem" => out.mark(node, Mark::Bases),
        "function_declaration" => {
            let Some(name) = node.field("name") else { return };
            out.declare(None, node, name, ComponentKind::Function);
            if name.text() == "main" {
                out.entry_point(node, EntryKind::Main, "");
            }
        }
        "method_declaration" => {
            let mut receiver = node.field("receiver").into_iter().flat_map(Node::descendants);
            let Some(owner) = receiver.find(|node| node.kind() == "type_identifier") else { return };
            let holder = out.extend(node, owner.text());
            out.mark(owner, Mark::Extended);
            out.named_member(Some(holder), node, MemberKind::Operation, "result");
        }
        _ => {}
    }
}

/// A declaration of one thing has its comment above the keyword.
fn statement(spec: Node<'_>) -> Node<'_> {
    spec.parent().filter(|parent| !parent.text_before(spec).contains('(')).unwrap_or(spec)
}

fn import<'t>(out: &mut Outline<'t>, spec: Node<'t>) {
    let Some(path) = spec.field("path").map(Node::unquoted) else { return };
    let is_version = |name: &str| name.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let package = path.rsplit('/').find(|name| !is_version(name)).unwrap_or(path).trim_start_matches("go-");
    let binding = match spec.field("name").map_or(package, Node::text) {
        "." => Binding::Members,
        name => Binding::Name(name.into()),
    };
    out.import(spec, Origin::Located(path.into()), "", binding);
}

fn type_spec<'t>(out: &mut Outline<'t>, spec: Node<'t>) {
    let Some((name, body)) = spec.field("name").zip(spec.field("type")) else { return };
    let kind = match body.kind() {
        "struct_type" => ComponentKind::Struct,
        "interface_type" => ComponentKind::Interface,
        _ => ComponentKind::Type,
    };
    let holder = out.declare(None, statement(spec), name, kind);
    out.visit_children(body, Some(holder));
}

fn field<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    if node.field("name").is_none() {
        out.mark(node, Mark::Bases);
    }
    let column = node.field("tag").and_then(|tag| tag.text().split_once("db:\"")?.1.split(['"', ',']).next());
    for name in node.fields("name") {
        out.member(holder, node, name, MemberKind::Field, node.field("type")).is_stored = column.is_some();
        if let Some((holder, column)) = holder.zip(column) {
            out.clue(holder, name, ClueKind::Column, column);
        }
    }
}

/// In `Order{Customer: c}`, `Customer` is a field and not the type.
fn mark_field_keys<'t>(out: &mut Outline<'t>, root: Node<'t>) {
    for key in
        root.descendants().filter(|node| node.kind() == "literal_element" && node.field_name() == "key")
    {
        out.mark(key.first_child().filter(|name| name.is_identifier()), Mark::Declared);
    }
}
