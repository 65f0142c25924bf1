//! Python.

use crate::facts::{Access, ClueKind, ComponentKind, EntryKind, MemberKind, Place, paths};
use crate::readers::frameworks;
use crate::readers::linking::{Binding, Origin, Project, Role};
use crate::readers::syntax::comments::without_markers;
use crate::readers::syntax::{Holder, Language, Mark, Modules, Node, Outline};

pub static PYTHON: Language = Language {
    extensions: "py pyw",
    finish: imports,
    frameworks: frameworks::python::scan,
    label_places: "keyword_argument.name",
    strings: "string",
    blocks: "function_definition lambda list_comprehension set_comprehension dictionary_comprehension \
        generator_expression",
    binders: "parameters lambda_parameters default_parameter.name typed_parameter typed_default_parameter.name \
        assignment.left for_statement.left for_in_clause.left as_pattern_target named_expression.name \
        function_definition.name class_definition.name",
    patterns: "pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern",
    hoists: true,
    modules: Modules::PerFile(module_of),
    locate,
    ..Language::new("python", || tree_sitter_python::LANGUAGE.into(), visit)
};

fn module_of(path: &str) -> &str {
    if paths::stem(path) == "__init__" { paths::folder(path) } else { paths::without_extension(path) }
}

fn locate(project: &Project<'_>, from: &str, import: &str) -> Option<String> {
    let dotted = import.trim_start_matches('.');
    let path = dotted.replace('.', "/");
    if let Some(levels_up) = (import.len() - dotted.len()).checked_sub(1) {
        return paths::join(paths::ancestors(from).nth(levels_up)?, &path);
    }
    let is_package =
        |folder: &str| paths::join(folder, "__init__.py").is_some_and(|path| project.has_file(&path));
    let (first, rest) = path.split_once('/').unwrap_or((&path, ""));
    let file = format!("{first}.py");
    // The search path is not written down. It holds no package, but the folders around the importer,
    // and those that hold a package of their own.
    let importable = project.ending_with(first).chain(project.ending_with(&file)).filter(|found| {
        let folder = paths::folder(found);
        let is_searched = paths::is_within(from, folder)
            || is_package(found)
            || matches!(paths::name(folder), "src" | "lib");
        is_searched && (folder.is_empty() || !is_package(folder))
    });
    match Project::nearest(from, importable) {
        Some(found) if first != project.name || !is_package("") => {
            paths::join(found.trim_end_matches(".py"), rest)
        }
        _ => (first == project.name).then(|| rest.to_owned()),
    }
}

fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    match node.kind() {
        "class_definition" | "function_definition" => definition(out, node, node, holder),
        "decorated_definition" => definition(out, node, node.field("definition").unwrap_or(node), holder),
        "expression_statement" => match node.first_child() {
            Some(text) if text.is_string() => out.mark(node, Mark::Preamble),
            Some(assignment) if assignment.kind() == "assignment" => variable(out, assignment, holder),
            _ => {}
        },
        "if_statement" if node.field("condition").is_some_and(|test| test.text().contains("__main__")) => {
            out.entry_point(node, EntryKind::Main, "");
            out.visit_children(node, holder);
        }
        "if_statement" | "elif_clause" | "else_clause" | "try_statement" | "except_clause"
        | "finally_clause" | "with_statement" | "block" => out.visit_children(node, holder),
        _ => {}
    }
}

/// `whole` is `node` with its decorators.
fn definition<'t>(out: &mut Outline<'t>, whole: Node<'t>, node: Node<'t>, holder: Option<Holder>) {
    let Some(name) = node.field("name") else { return };
    let bases = node.field("superclasses");
    let kind = match node.kind() {
        "function_definition" => ComponentKind::Function,
        _ if extends(node, &["Enum", "Flag", "Choices"]) => ComponentKind::Enum,
        _ if extends(node, &["Protocol"]) => ComponentKind::Interface,
        _ => ComponentKind::Class,
    };
    let declared = out.declare(holder, whole, name, kind);
    let first_statement = node.field("body").and_then(Node::first_child);
    if let Some(text) = first_statement.and_then(Node::first_child).filter(|text| text.is_string()) {
        out.set_doc(declared, without_markers(text.unquoted()));
        out.mark(text, Mark::Preamble);
    }
    match (kind, holder) {
        (ComponentKind::Function, Some(class)) => {
            out.set_type(declared, node.field("return_type"));
            attributes(out, node, class);
        }
        (ComponentKind::Function, None) => {}
        _ => {
            out.mark(bases, Mark::Bases);
            out.visit_children(node.field("body"), Some(declared));
        }
    }
}

fn extends(class: Node<'_>, endings: &[&str]) -> bool {
    let mut bases = class.field("superclasses").into_iter().flat_map(Node::children);
    bases.any(|base| endings.iter().any(|ending| base.text().ends_with(ending)))
}

/// The attributes that a method sets on `self`.
fn attributes<'t>(out: &mut Outline<'t>, method: Node<'t>, class: Holder) {
    for assignment in method.descendants().filter(|node| node.kind() == "assignment") {
        let target = assignment
            .field("left")
            .filter(|left| left.field("object").is_some_and(|it| it.text() == "self"));
        if let Some(name) = target.and_then(|target| target.field("attribute")) {
            out.assigned_field(class, assignment, name, assignment.field("type"));
        }
    }
}

fn variable<'t>(out: &mut Outline<'t>, assignment: Node<'t>, holder: Option<Holder>) {
    let Some(name) = assignment.field("left").filter(|left| left.is_identifier()) else { return };
    let value = assignment.field("right");
    let class = assignment.ancestors().find(|node| node.kind() == "class_definition");
    match (name.text(), holder, value) {
        ("__all__", ..) => out.mark(assignment, Mark::Preamble),
        ("__tablename__" | "db_table", Some(holder), Some(table)) if table.is_string() => {
            out.access(holder, Access::mapped_table(table.unquoted(), Place::at(table.lines().start)));
        }
        (name, ..) if name.starts_with("__") => {}
        _ => {
            let is_value = class.is_some_and(|class| extends(class, &["Enum", "Flag", "Choices"]));
            let kind = if is_value { MemberKind::Value } else { MemberKind::Field };
            // The fields of Django's and SQLAlchemy's models.
            let maker = value.and_then(|value| value.field("function")).filter(|maker| {
                let is_django = maker.text().starts_with("models.") && !maker.text().ends_with("Manager");
                is_django || maker.text().ends_with("Column") || maker.text().ends_with("mapped_column")
            });
            out.unlisted_member(holder, assignment, name, kind, assignment.field("type").or(maker))
                .is_stored = maker.is_some();
            if holder.is_none() {
                out.define_alias(assignment, name.text(), value, Role::Definition);
            }
            let mut arguments = value.filter(|_| maker.is_some()).into_iter().flat_map(Node::descendants);
            let label = arguments
                .find(|argument| argument.field("name").is_some_and(|it| it.text() == "verbose_name"));
            if let (Some(holder), Some(label)) =
                (holder, label.and_then(|it| it.descendants().find(|it| it.is_string())))
            {
                out.clue(holder, name, ClueKind::Label, label.unquoted());
            }
        }
    }
}

/// A type is quoted where it is not yet defined, or is imported only for the type checker.
fn is_quoted_type(string: Node<'_>) -> bool {
    let is_before = |outer: Node<'_>| outer.text_before(string).contains(',');
    for outer in string.ancestors() {
        let head = outer.first_child().and_then(|head| head.text().rsplit('.').next()).unwrap_or_default();
        match outer.kind() {
            "subscript" | "generic_type" if head == "Literal" || head == "Annotated" && is_before(outer) => {
                return false;
            }
            "type"
                if outer.parent().is_some_and(|it| !matches!(it.kind(), "type_parameter" | "union_type")) =>
            {
                return true;
            }
            "call" => return head == "cast" && !is_before(outer) || head == "TypeVar" && is_before(outer),
            "block" | "expression_statement" => return false,
            _ => {}
        }
    }
    false
}

fn imports<'t>(out: &mut Outline<'t>, root: Node<'t>) {
    for node in root.descendants() {
        if node.is_string() && is_quoted_type(node) {
            let names = node.unquoted().split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
            names.filter(|name| !name.is_empty()).for_each(|name| out.use_name(node, name));
        }
        if !matches!(node.kind(), "import_statement" | "import_from_statement" | "future_import_statement") {
            continue;
        }
        out.mark(node, Mark::Preamble);
        if let Some(function) = node.ancestors().find(|outer| outer.kind() == "function_definition") {
            out.enter_block(function);
        }
        let module = node.field("module_name").map(|module| Origin::Located(module.text().into()));
        if let (Some(module), Some(_)) = (&module, node.child("wildcard_import")) {
            out.import(node, module.clone(), "", Binding::Members);
        }
        for item in node.fields("name") {
            let (name, alias) =
                (item.field("name").unwrap_or(item).text(), item.field("alias").map(Node::text));
            // `import a.b` binds `a`, and `import a.b as c` binds `a.b`.
            let bound = if alias.is_some() { name } else { name.split('.').next().unwrap_or(name) };
            match &module {
                Some(module) => out.import(node, module.clone(), name, Binding::of(name, alias)),
                None => out.import(node, Origin::Located(bound.into()), "", Binding::of(bound, alias)),
            };
        }
    }
}
