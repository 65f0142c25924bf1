//! How JavaScript and TypeScript files import one another: ES modules, CommonJS and index files.

use crate::facts::{DependencyKind, paths};
use crate::readers::linking::{Binding, Origin, Project};
use crate::readers::syntax::{Mark, Node, Outline};

pub fn locate(project: &Project<'_>, from: &str, import: &str) -> Option<String> {
    let file_at = |path: String| {
        // TypeScript imports `./a.js` and means `a.ts`.
        let bare = if matches!(paths::extension(&path), "js" | "jsx" | "mjs" | "cjs") {
            paths::without_extension(&path)
        } else {
            &path
        };
        let stems = [bare.to_owned(), paths::join(&path, "index")?];
        let endings = ["ts", "tsx", "js", "jsx", "mjs", "cjs", "mts", "cts", "d.ts", "vue"];
        let files =
            stems.iter().flat_map(|stem| endings.iter().map(move |ending| format!("{stem}.{ending}")));
        std::iter::once(path.clone()).chain(files).find(|file| project.has_file(file))
    };
    if import.starts_with('.') {
        return file_at(paths::join(paths::folder(from), import)?);
    }
    project.aliased("javascript", from, import).into_iter().find_map(file_at).or_else(|| {
        // Bundlers commonly give `src` one of these names, and SvelteKit calls `src/lib` `$lib`.
        let rest = import.strip_prefix("@/").or(import.strip_prefix("~/"));
        let rest = rest.or(import.strip_prefix('$').filter(|rest| rest.starts_with("lib")))?;
        file_at(paths::join(paths::ancestors(from).find(|folder| paths::name(folder) == "src")?, rest)?)
    })
}

/// Exports what the identifier `value` stands for under `name`.
pub fn exports<'t>(out: &mut Outline<'t>, statement: Node<'t>, value: Node<'t>, name: &str) {
    out.mark(statement, Mark::Preamble);
    if value.text() != name {
        out.import(statement, Origin::Scope, value.text(), Binding::Name(name.into()));
    }
}

pub fn imports<'t>(out: &mut Outline<'t>, root: Node<'t>) {
    for node in root.descendants() {
        match node.kind() {
            "import_statement" => statement(out, node),
            "export_statement" if node.field("declaration").or(node.field("value")).is_none() => {
                statement(out, node)
            }
            "call_expression"
                if node.first_child().is_some_and(|it| matches!(it.text(), "require" | "import")) =>
            {
                require(out, node);
            }
            _ => {}
        }
    }
}

fn statement<'t>(out: &mut Outline<'t>, node: Node<'t>) {
    out.mark(node, Mark::Preamble);
    let source = node.descendants().find(|it| it.field_name() == "source");
    let origin = source.map_or(Origin::Scope, |source| Origin::Located(source.unquoted().into()));
    if node.children().count() == 1 && source.is_some() {
        let binding = if node.kind() == "export_statement" {
            Binding::Members
        } else {
            Binding::File(DependencyKind::Uses)
        };
        out.import(node, origin, "", binding);
        return;
    }
    for name in node.identifiers().filter(|name| name.field_name() != "alias" || is_default_renamed(*name)) {
        let Some(clause) = name.parent() else { continue };
        let (path, bound) = match clause.kind() {
            "import_clause" => ("default", name.text()),
            "import_specifier" | "export_specifier" if is_default_renamed(name) => ("default", name.text()),
            "import_specifier" | "export_specifier" => {
                (name.text(), clause.text().split_whitespace().last().unwrap_or_default())
            }
            // `export = Orders`
            "export_statement" => (name.text(), "default"),
            _ => ("", name.text()),
        };
        if source.is_some() || path != bound {
            out.import(node, origin.clone(), path, Binding::Name(bound.into()));
        }
    }
}

/// In `default as Orders`, the grammar may make `default` a keyword.
fn is_default_renamed(alias: Node<'_>) -> bool {
    alias.parent().is_some_and(|specifier| specifier.field("name").is_none())
}

/// What the code around `import("./x")` takes from that module. `value` is the call with its `await`
/// and its first member.
fn loaded_exports<'t>(value: Node<'t>) -> Vec<&'t str> {
    let awaited =
        value.parent().filter(|outer| outer.kind() == "parenthesized_expression").and_then(Node::parent);
    let property = awaited.unwrap_or(value).field("property").map_or("default", Node::text);
    let callback = value.parent().and_then(|call| call.field("arguments")?.first_child());
    let Some(callback) = callback.filter(|_| property == "then") else {
        return vec![if matches!(property, "then" | "catch") { "default" } else { property }];
    };
    let parameters = callback.field("parameter").or(callback.field("parameters"));
    let Some(parameters) = parameters else { return vec!["default"] };
    if parameters.text().contains('{') {
        return parameters.identifiers().map(Node::text).collect();
    }
    let module = parameters.identifiers().next().map(Node::text);
    let members = callback
        .descendants()
        .filter(|node| node.field("object").is_some_and(|it| Some(it.text()) == module));
    members.filter_map(|member| member.field("property")).map(Node::text).collect()
}

fn require<'t>(out: &mut Outline<'t>, call: Node<'t>) {
    let Some(source) = call.field("arguments").and_then(Node::first_child).filter(|it| it.is_string()) else {
        return;
    };
    let origin = Origin::Located(source.unquoted().into());
    let wrappers =
        call.ancestors().take_while(|outer| matches!(outer.kind(), "member_expression" | "await_expression"));
    let value = wrappers.last().unwrap_or(call);
    let path = value.field("property").map_or("", Node::text);
    let Some(holder) = value.parent() else { return };
    let Some(pattern) = holder.field("name").filter(|_| holder.kind() == "variable_declarator") else {
        if call.first_child().is_some_and(|callee| callee.text() == "import") {
            for export in loaded_exports(value) {
                let alias = format!("#{}#{export}", call.bytes().start);
                out.import(call, origin.clone(), export, Binding::Name(alias.as_str().into()));
                out.use_name(call, &alias);
            }
        }
        if holder.field("left").is_some_and(|target| target.text() == "module.exports") {
            out.mark(holder, Mark::Preamble);
            out.import(call, origin.clone(), path, Binding::Members);
        }
        let binding = if holder.field("left").is_some_and(|it| it.text() == "module.exports") {
            Binding::Name("default".into())
        } else {
            Binding::File(DependencyKind::Uses)
        };
        out.import(call, origin, path, binding);
        return;
    };
    out.mark(holder, Mark::Preamble);
    if pattern.is_identifier() {
        out.import(call, origin.clone(), path, Binding::Name(pattern.text().into()));
    }
    for part in pattern.children() {
        let (key, name) = (part.field("key").unwrap_or(part), part.field("value").unwrap_or(part));
        out.import(call, origin.clone(), key.text(), Binding::Name(name.text().into()));
    }
}
