//! C, and all that C++ shares with it.

use std::sync::LazyLock;

use regex::Regex;

use crate::facts::{ComponentKind, DependencyKind, EntryKind, MemberKind, paths};
use crate::readers::linking::{Binding, Origin, Project, Role};
use crate::readers::syntax::{Holder, Language, Mark, Node, Outline};

pub static C: Language = BASE;

pub(super) const BASE: Language = Language {
    extensions: "c h",
    prepare: without_decorating_macros,
    names: "identifier type_identifier namespace_identifier",
    labels: "field_identifier statement_identifier",
    label_places: "parameter_declaration.declarator pointer_declarator.declarator reference_declarator preproc_params",
    separators: &[".", "->", "::"],
    blocks: "compound_statement function_definition for_statement for_range_loop lambda_expression catch_clause \
        template_declaration",
    binders: "declaration.declarator parameter_declaration.declarator optional_parameter_declaration.declarator \
        for_range_loop.declarator type_parameter_declaration",
    patterns: "init_declarator pointer_declarator array_declarator reference_declarator parenthesized_declarator \
        function_declarator structured_binding_declarator",
    locate,
    // C calls a function that no header has announced.
    needs_include: |reference| reference.kind != DependencyKind::Calls,
    ..Language::new("c", || tree_sitter_c::LANGUAGE.into(), visit)
};

/// Macros such as `LIB_EXPORT` and `WINAPI` stand where the grammar expects a type or a name.
fn without_decorating_macros(text: &str) -> Option<String> {
    static MACRO: LazyLock<Regex> = LazyLock::new(|| {
        let endings =
            "API|EXPORTS?|CALL|DECL|INLINE|UNUSED|PUBLIC|PUBFUN|PUBVAR|EXTERN|DEPRECATED|NOEXCEPT|OVERRIDE";
        Regex::new(&format!(r"(?-u)(?:{endings}|Q_OBJECT|_DECLS)\b")).expect("the pattern is valid")
    });
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut blanked: Option<String> = None;
    for ending in MACRO.find_iter(text) {
        let start = text[..ending.start()].trim_end_matches(|c: char| is_word(c) && !c.is_lowercase()).len();
        let (before, after) = (&text[..start], text[ending.end()..].trim_start());
        let line = before[before.floor_char_boundary(start.saturating_sub(200))..]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        let decorates = after.starts_with(is_word)
            || ending.as_str() == "UNUSED"
                && after.starts_with([',', ')'])
                && line.trim_end().ends_with(is_word);
        if decorates && !before.ends_with(is_word) && !line.trim_start().starts_with('#') {
            blanked
                .get_or_insert_with(|| text.to_owned())
                .replace_range(start..ending.end(), &" ".repeat(ending.end() - start));
        }
    }
    blanked
}

fn locate(project: &Project<'_>, from: &str, import: &str) -> Option<String> {
    let Some(name) = import.strip_prefix('<') else { return project.search(from, import) };
    // `<time.h>` is the system's, even if some folder here holds a `time.h`.
    let is_searched = |path: &&str| {
        name.contains('/') || matches!(paths::name(paths::folder(path)), "" | "include" | "inc")
    };
    Project::nearest(from, project.ending_with(name).filter(is_searched)).map(Into::into)
}

pub(super) fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    match node.kind() {
        "preproc_include" => {
            out.mark(node, Mark::Preamble);
            if let Some(path) = node.field("path").filter(|path| !path.is_identifier()) {
                let name = path.unquoted().trim_end_matches('>').replace('\\', "/");
                out.import(node, Origin::Located(name.into()), "", Binding::File(DependencyKind::Includes));
            }
        }
        "preproc_if" | "preproc_ifdef" | "preproc_else" | "preproc_elif" | "preproc_elifdef" => {
            out.mark(node.field("name").or(node.field("condition")), Mark::Preamble);
            out.visit_children(node, holder);
        }
        "linkage_specification" => {
            out.mark(node.field("value"), Mark::Preamble);
            out.visit_children(node, holder);
        }
        "declaration_list" => out.visit_children(node, holder),
        "preproc_def" if node.field("value").is_some() => {
            loose(out, node, node.field("name"), MemberKind::Constant)
        }
        "preproc_function_def" => loose(out, node, node.field("name"), MemberKind::Operation),
        "preproc_def" | "preproc_call" => out.mark(node, Mark::Preamble),
        "function_definition" => function(out, node, holder),
        "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
            match node.field("body") {
                Some(_) => record(out, whole(node), node, node.field("name"), holder),
                None => out.mark(node, Mark::Preamble),
            }
        }
        "type_definition" => type_definition(out, node, holder),
        "declaration" | "field_declaration" => declaration(out, node, holder),
        _ => {}
    }
}

/// A declaration with the `template` line that it may have.
pub(super) fn whole(node: Node<'_>) -> Node<'_> {
    node.ancestors().take_while(|outer| outer.kind() == "template_declaration").last().unwrap_or(node)
}

fn is_header(path: &str) -> bool {
    !matches!(&*paths::extension(path).to_ascii_lowercase(), "c" | "cc" | "cpp" | "cxx" | "c++")
}

/// Types and macros reach other files only from a header.
fn type_role(out: &Outline<'_>) -> Role {
    if is_header(out.path) { Role::Definition } else { Role::Private }
}

fn linkage(out: &Outline<'_>, node: Node<'_>, name: Node<'_>) -> Role {
    let is_unnamed =
        |outer: Node<'_>| outer.kind() == "namespace_definition" && outer.field("name").is_none();
    if node.says("static", name) || node.ancestors().any(is_unnamed) {
        type_role(out)
    } else {
        Role::Definition
    }
}

/// A macro or an alias: too small to be a component, so it joins the nearest.
pub(super) fn loose<'t>(out: &mut Outline<'t>, node: Node<'t>, name: Option<Node<'t>>, kind: MemberKind) {
    if let Some(name) = name {
        out.unlisted_member(None, node, name, kind, node.field("type"));
        out.define(node, name.text(), type_role(out));
    }
}

/// The name at the heart of `*names[3]` or `(*handler)(int)`, and whether it is a function's.
pub(super) fn declared_name(mut declarator: Node<'_>) -> Option<(Node<'_>, bool)> {
    let mut is_function = false;
    while declarator.kind().ends_with("_declarator") {
        is_function = declarator.kind() == "function_declarator"
            || is_function && declarator.kind() != "pointer_declarator";
        declarator = declarator.field("declarator").or_else(|| declarator.children().last())?;
    }
    Some((declarator, is_function))
}

fn function<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    let Some((name, true)) = node.field("declarator").and_then(declared_name) else { return };
    // A broken body leaves its statements at the top, where `else if (x) {` looks like a function.
    if matches!(name.text(), "if" | "for" | "while" | "switch" | "catch") {
        return;
    }
    if holder.is_some() {
        out.member(holder, whole(node), name, MemberKind::Operation, node.field("type"));
        out.define(node, name.text(), Role::Definition);
        return;
    }
    let name = name.field("name").filter(|_| name.kind() == "template_function").unwrap_or(name);
    // With no type, it is a macro such as `TEST(Orders, Total)`.
    let role = if node.field("type").is_some() { linkage(out, node, name) } else { Role::Private };
    out.declare_as(None, whole(node), name, ComponentKind::Function, role);
    if matches!(name.text(), "main" | "wmain" | "WinMain") {
        out.entry_point(node, EntryKind::Main, "");
    }
}

/// A struct, class, union or enum with a body. `whole` is the statement that it is in.
fn record<'t>(
    out: &mut Outline<'t>,
    whole: Node<'t>,
    node: Node<'t>,
    name: Option<Node<'t>>,
    holder: Option<Holder>,
) {
    let kind = match node.kind() {
        "class_specifier" => ComponentKind::Class,
        "enum_specifier" => ComponentKind::Enum,
        _ => ComponentKind::Struct,
    };
    let name = name.and_then(|name| std::iter::successors(Some(name), |name| name.field("name")).last());
    let declared = name.map(|name| out.declare_as(holder, whole, name, kind, type_role(out)));
    out.mark(node.child("base_class_clause"), Mark::Bases);
    let Some(body) = node.field("body") else { return };
    if kind != ComponentKind::Enum {
        if declared.or(holder).is_some() {
            out.visit_children(body, declared.or(holder));
        }
        return;
    }
    let is_scoped = node.says("class", body) || node.says("struct", body);
    for (value, name) in body
        .descendants()
        .filter(|it| it.kind() == "enumerator")
        .filter_map(|it| Some((it, it.field("name")?)))
    {
        let kind = if declared.is_some() { MemberKind::Value } else { MemberKind::Constant };
        out.unlisted_member(declared.or(holder), value, name, kind, None);
        match declared {
            Some(_) if !is_scoped => out.define_outside(value, name.text(), type_role(out)),
            _ => _ = out.define(value, name.text(), type_role(out)),
        }
    }
}

fn type_definition<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    let mut names = node.fields("declarator").filter_map(declared_name).map(|(name, _)| name);
    let Some(defined) = node.field("type").filter(|it| it.field("body").is_some()) else {
        for name in names {
            out.unlisted_member(None, node, name, MemberKind::Type, node.field("type"));
            out.define_alias(node, name.text(), node.field("type"), type_role(out));
        }
        return;
    };
    let first = names.next();
    for other in names.chain(defined.field("name")) {
        out.define(node, other.text(), type_role(out));
    }
    record(out, node, defined, first, holder);
}

fn declaration<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    if let Some(defined) = node.field("type").filter(|it| it.field("body").is_some()) {
        record(out, node, defined, defined.field("name"), holder);
    }
    for (name, is_function) in node.fields("declarator").filter_map(declared_name) {
        if is_function && holder.is_none() && !is_header(out.path) {
            out.mark(name, Mark::Declared);
            continue;
        }
        let is_constant =
            node.says("constexpr", name) || node.says("const", name) && node.says("static", name);
        let kind = match (is_function, is_constant) {
            (true, _) => MemberKind::Operation,
            (_, true) => MemberKind::Constant,
            _ => MemberKind::Field,
        };
        out.unlisted_member(holder, whole(node), name, kind, node.field("type"));
        let role = match holder {
            None if is_function || node.says("extern", name) => Role::Prototype,
            _ => linkage(out, node, name),
        };
        out.define(node, name.text(), role);
    }
}
