//! The variables, parameters and fields of one file, with their types and first values.

use rustc_hash::FxHashMap;

use super::expressions::{is_class, is_function, own_field};
use crate::readers::syntax::Node;

#[derive(Clone, Copy)]
pub struct Variable<'t> {
    pub name: Node<'t>,
    pub declared: Option<Node<'t>>,
    pub value: Option<Node<'t>>,
    pub kind: VariableKind,
    /// The function, the class or the file that it belongs to.
    pub holder: Node<'t>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VariableKind {
    Assigned,
    Parameter,
    /// Its value is the collection that it runs through.
    Loop,
}

/// By where their holder starts and ends, and by name. Those with one key are in source order.
pub struct Variables<'t>(FxHashMap<(usize, usize, &'t str), Vec<Variable<'t>>>);

impl<'t> Variables<'t> {
    pub fn new(root: Node<'t>) -> Self {
        let mut variables = FxHashMap::<_, Vec<_>>::default();
        for variable in root.descendants().filter_map(declared_by) {
            let name = own_field(variable.name).unwrap_or(variable.name.text());
            let holder = variable.holder.bytes();
            variables.entry((holder.start, holder.end, name)).or_default().push(variable);
        }
        Self(variables)
    }

    /// The variable that `total` or `this.total` means.
    pub fn find(&self, used: Node<'t>) -> Option<Variable<'t>> {
        match own_field(used) {
            Some(field) => self.in_holders(field, used, used.ancestors().filter(|it| is_class(*it))),
            None if used.is_identifier() => self.named(used.text(), used),
            None => None,
        }
    }

    /// The variable that `name` means at `used`.
    pub fn named(&self, name: &'t str, used: Node<'t>) -> Option<Variable<'t>> {
        self.in_holders(name, used, used.ancestors().filter(|it| is_holder(*it)))
    }

    fn in_holders(
        &self,
        name: &'t str,
        used: Node<'t>,
        mut holders: impl Iterator<Item = Node<'t>>,
    ) -> Option<Variable<'t>> {
        const RECENT: usize = 8;
        let all = holders.find_map(|it| self.0.get(&(it.bytes().start, it.bytes().end, name)))?;
        let end = |it: &Variable<'_>| it.value.unwrap_or(it.name).bytes().end;
        let before = &all[..all.partition_point(|it| end(it) <= used.bytes().start)];
        // A value that is given only in some cases gives way to the usual one.
        let is_sure = |it: &&Variable<'_>| {
            let condition = it.name.ancestors().find(|outer| outer.kind() == "if_statement");
            condition.is_none_or(|outer| outer.bytes().contains(&used.bytes().start))
        };
        before.iter().rev().take(RECENT).find(is_sure).or(before.last()).or(all.first()).copied()
    }
}

fn is_holder(node: Node<'_>) -> bool {
    is_function(node) || is_class(node) || node.parent().is_none()
}

fn declared_by(node: Node<'_>) -> Option<Variable<'_>> {
    use VariableKind::{Assigned, Loop, Parameter};
    let typed = |node: Node<'_>| node.kind().ends_with("_type");
    let (name, declared, value, kind) = match node.kind() {
        "variable_declarator" => {
            let value = node.children().skip(1).last().filter(|it| it.field_name() != "type");
            (node.field("name")?, node.field("type").or(node.parent()?.field("type")), value, Assigned)
        }
        "property_declaration" => match node.child("variable_declaration") {
            Some(kotlin) => {
                let value = node.children().last().filter(|it| it.bytes().start > kotlin.bytes().start);
                (kotlin.child("identifier")?, kotlin.children().find(|it| typed(*it)), value, Assigned)
            }
            None => (node.field("name")?, node.field("type"), node.field("value"), Assigned),
        },
        "resource" | "public_field_definition" => {
            (node.field("name")?, node.field("type"), node.field("value"), Assigned)
        }
        "field_definition" => (node.field("property")?, None, node.field("value"), Assigned),
        "assignment" => (node.field("left")?, None, Some(node.field("right")?), Assigned),
        // Only JavaScript declares a field by assigning it.
        "assignment_expression" => {
            let field = node.field("left").filter(|it| it.kind() == "member_expression")?;
            (field, None, node.field("right"), Assigned)
        }
        "formal_parameter"
        | "parameter"
        | "class_parameter"
        | "typed_parameter"
        | "default_parameter"
        | "typed_default_parameter"
        | "required_parameter" => {
            let declared = node.field("type").or(node.children().find(|it| typed(*it)));
            (node.field("name").or(node.child("identifier"))?, declared, None, Parameter)
        }
        "implicit_parameter" => (node, None, None, Parameter),
        "identifier" => {
            let is_listed = || node.parent().is_some_and(|list| list.field_name() == "parameters");
            if !(matches!(node.field_name(), "parameter" | "parameters")
                || node.field_name().is_empty() && is_listed())
            {
                return None;
            }
            (node, None, None, Parameter)
        }
        "enhanced_for_statement" => (node.field("name")?, node.field("type"), node.field("value"), Loop),
        "foreach_statement" | "for_in_statement" | "for_statement" => {
            (node.field("left")?, node.field("type"), node.field("right"), Loop)
        }
        _ => return None,
    };
    let holder = match own_field(name) {
        Some(_) => node.ancestors().find(|it| is_class(*it))?,
        None if name.is_identifier() || name.kind() == "implicit_parameter" => {
            node.ancestors().find(|it| is_holder(*it))?
        }
        None => return None,
    };
    let declared = declared.filter(|it| it.text() != "var");
    Some(Variable { name, declared, value, kind, holder })
}
