//! Ruby.

use crate::facts::{ComponentKind, DependencyKind, MemberKind};
use crate::readers::frameworks::rails;
use crate::readers::linking::{Binding, Origin, Role};
use crate::readers::syntax::{Holder, Language, Mark, Node, Outline};

pub static RUBY: Language = Language {
    extensions: "rb rake",
    names: "constant identifier",
    labels: "instance_variable class_variable simple_symbol hash_key_symbol",
    strings: "string",
    separators: &["::", "&.", "."],
    blocks: "method singleton_method block do_block lambda",
    binders: "method_parameters block_parameters lambda_parameters optional_parameter.name keyword_parameter.name \
        splat_parameter.name block_parameter.name assignment.left",
    patterns: "left_assignment_list",
    hoists: true,
    locate: |project, from, import| project.search(from, &format!("{}.rb", import.trim_end_matches(".rb"))),
    // Constants are often loaded on demand, but a script's methods are not.
    needs_include: |reference| !reference.path.starts_with(char::is_uppercase),
    ..Language::new("ruby", || tree_sitter_ruby::LANGUAGE.into(), visit)
};

fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    match node.kind() {
        "class" | "module" => class(out, node, holder),
        "body_statement" | "singleton_class" | "if" | "unless" | "then" | "else" | "begin" => {
            out.visit_children(node, holder)
        }
        "method" | "singleton_method" => method(out, node, holder),
        "assignment" => {
            if let Some(name) = node.field("left").filter(|name| name.kind() == "constant") {
                out.unlisted_member(holder, node, name, MemberKind::Constant, None);
                out.define(node, name.text(), Role::Definition);
            }
        }
        "call" if node.field("receiver").is_none() => call(out, node, holder),
        _ => {}
    }
}

fn last_name(node: Node<'_>) -> Option<Node<'_>> {
    node.field("name").map(|name| name.field("name").unwrap_or(name))
}

fn class<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    let Some(name) = last_name(node) else { return };
    if let Some(outer) = node.field("name").and_then(|name| name.field("scope")) {
        out.mark(outer, Mark::Preamble);
        out.enter(node, &outer.dotted());
    }
    let statements = || node.field("body").into_iter().flat_map(Node::children);
    let is_namespace = holder.is_none()
        && (node.kind() == "module" || statements().all(|it| matches!(it.kind(), "class" | "module")))
        && statements().any(|it| matches!(it.kind(), "class" | "module"));
    if is_namespace {
        out.mark(name, Mark::Preamble);
        out.enter(node, name.text());
        return out.visit_children(node.field("body"), None);
    }
    // A class can be reopened in another file; a module that is reopened is mostly a namespace.
    let role = if node.kind() == "class" { Role::Partial } else { Role::Definition };
    let class = out.declare_as(holder, node, name, ComponentKind::Class, role);
    out.mark(node.field("superclass"), Mark::Bases);
    out.visit_children(node.field("body"), Some(class));
}

fn method<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    let Some(name) = node.field("name") else { return };
    let namespace = || node.ancestors().find(|outer| outer.kind() == "module").and_then(last_name);
    let holder = holder.or_else(|| {
        let module = namespace()?.text();
        let holder = out.extend(node, module);
        out.define_outside(node, module, Role::Definition);
        Some(holder)
    });
    let Some(holder) = holder else {
        out.declare(None, node, name, ComponentKind::Function);
        return;
    };
    out.member(Some(holder), node, name, MemberKind::Operation, None);
    out.define(node, name.text(), Role::Definition);
    for assignment in node.descendants().filter(|it| it.kind() == "assignment") {
        if let Some(name) = assignment.field("left").filter(|name| name.kind() == "instance_variable") {
            out.assigned_field(holder, assignment, name, None);
        }
    }
}

fn call<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    let Some((method, arguments)) = node.field("method").zip(node.field("arguments")) else { return };
    match (method.text(), holder) {
        ("require" | "require_relative" | "load" | "autoload", _) => {
            out.mark(node, Mark::Preamble);
            if let Some(path) = arguments.children().find(|it| it.is_string()) {
                out.import(
                    node,
                    Origin::Located(path.unquoted().into()),
                    "",
                    Binding::File(DependencyKind::Uses),
                );
            }
        }
        ("include" | "extend" | "prepend", _) => {
            for mixin in
                arguments.children().filter(|it| matches!(it.kind(), "constant" | "scope_resolution"))
            {
                out.mark(mixin, Mark::Bases);
                out.import(node, Origin::Scope, &mixin.dotted(), Binding::Members);
            }
        }
        ("belongs_to" | "has_one" | "has_many" | "has_and_belongs_to_many", _) => {
            rails::read_association(out, node, method.text(), arguments)
        }
        ("attr_reader" | "attr_writer" | "attr_accessor", Some(holder)) => {
            for name in arguments.children_of("simple_symbol") {
                out.member(Some(holder), node, name, MemberKind::Field, None);
            }
        }
        _ => {}
    }
}
