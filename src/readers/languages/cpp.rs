//! C++: namespaces, templates and methods defined outside their class, on top of C.

use super::c;
use crate::facts::{ComponentKind, MemberKind, paths};
use crate::readers::linking::{Binding, Origin};
use crate::readers::syntax::{Holder, Language, Mark, Node, Outline};

pub static CPP: Language = Language {
    name: "cpp",
    extensions: "cpp cc cxx c++ hpp hh hxx h++ h ipp tpp inl",
    claims,
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    visit,
    strings: "string_literal raw_string_literal",
    needs_include: |reference| !reference.path.contains('.'),
    ..c::BASE
};

/// A `.h` file is C unless it shows otherwise.
fn claims(path: &str, text: &str) -> bool {
    let is_cpp = |line: &str| {
        ["class ", "namespace ", "template<", "template <", "using ", "public:", "private:"]
            .iter()
            .any(|start| line.starts_with(start))
            || line.contains("std::")
    };
    !paths::extension(path).eq_ignore_ascii_case("h") || text.lines().map(str::trim_start).any(is_cpp)
}

fn visit<'t>(out: &mut Outline<'t>, node: Node<'t>, holder: Option<Holder>) {
    let name = || node.field("declarator").and_then(c::declared_name).map(|(name, _)| name);
    match node.kind() {
        "namespace_definition" => {
            let is_inline = node.text().starts_with("inline");
            out.mark(node.field("name"), Mark::Preamble);
            out.enter(node, &node.field("name").filter(|_| !is_inline).map(Node::dotted).unwrap_or_default());
            out.visit_children(node.field("body"), holder);
        }
        "using_declaration" if holder.is_none() => {
            out.mark(node, Mark::Preamble);
            let path = node.dotted();
            let binding =
                if node.text().contains("namespace ") { Binding::Members } else { Binding::of(&path, None) };
            out.import(node, Origin::Scope, &path, binding);
        }
        "namespace_alias_definition" => {
            out.mark(node, Mark::Preamble);
            if let Some((alias, path)) = node.dotted().split_once('.') {
                out.import(node, Origin::Scope, path, Binding::Name(alias.into()));
            }
        }
        "template_declaration" => out.visit_children(node, holder),
        "alias_declaration" | "concept_definition" => {
            c::loose(out, c::whole(node), node.field("name"), MemberKind::Type)
        }
        "function_definition" | "declaration" if holder.is_none() => match name() {
            Some(name) if name.kind() == "qualified_identifier" => outside_member(out, node, name),
            _ => c::visit(out, node, holder),
        },
        _ => c::visit(out, node, holder),
    }
}

/// `Order::total() {}` joins `Order`, which in this file stands for the class and pairs with it.
fn outside_member<'t>(out: &mut Outline<'t>, node: Node<'t>, qualified: Node<'t>) {
    let inner = |name: &Node<'t>| name.field("name").filter(|inner| inner.kind() == "qualified_identifier");
    let last = std::iter::successors(Some(qualified), inner).last().unwrap_or(qualified);
    let class = last.field("scope").and_then(|scope| scope.identifiers().next());
    let Some((class, name)) = class.zip(last.field("name")) else { return };
    let holder = out.extend(c::whole(node), class.text());
    let declared = out.declaration(holder);
    if declared.kind == ComponentKind::Type {
        declared.kind = ComponentKind::Class;
    }
    out.mark(qualified, Mark::Extended);
    let kind = if node.kind() == "declaration" { MemberKind::Field } else { MemberKind::Operation };
    out.member(Some(holder), c::whole(node), name, kind, node.field("type"));
}
