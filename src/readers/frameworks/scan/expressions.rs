//! Calls, member accesses and lists, which every grammar has under names of its own.

use compact_str::{CompactString, format_compact};

use crate::readers::syntax::Node;

/// A call, or JavaScript's `new`.
#[derive(Clone, Copy)]
pub struct Call<'t> {
    pub node: Node<'t>,
    /// `None` for a function, and for a method of the object itself.
    pub receiver: Option<Node<'t>>,
    pub name: &'t str,
    pub line: u32,
    type_arguments: Option<Node<'t>>,
}

impl<'t> Call<'t> {
    pub fn of(node: Node<'t>) -> Option<Self> {
        let (receiver, name) = match node.kind() {
            "method_invocation" => (node.field("object"), node.field("name")?),
            "method_reference" => (node.first_child(), node.children().last()?),
            "invocation_expression" | "call" | "call_expression" | "new_expression" => {
                let callee = node.first_child()?;
                match member(callee) {
                    Some(parts) => parts,
                    None if callee.is_identifier() || callee.kind() == "generic_name" => (None, callee),
                    None => return None,
                }
            }
            _ => return None,
        };
        Some(Self {
            node,
            receiver: receiver.filter(|it| !is_self(*it)),
            name: name.first_child().unwrap_or(name).text(),
            line: name.lines().start,
            type_arguments: name.child("type_argument_list").or(node.child("type_arguments")),
        })
    }

    /// Every call in `node`, outer ones first.
    pub fn all_in(node: Node<'t>) -> impl Iterator<Item = Self> {
        node.descendants().filter_map(Self::of)
    }

    pub fn arguments(self) -> impl Iterator<Item = (Option<&'t str>, Node<'t>)> {
        arguments(self.node.field("arguments").or(self.node.child("value_arguments")))
    }

    pub fn positional(self) -> impl Iterator<Item = Node<'t>> {
        self.arguments().filter(|(key, _)| key.is_none()).map(|(_, value)| value)
    }

    pub fn keyword(self, keys: &[&str]) -> Option<Node<'t>> {
        self.arguments().find(|(key, _)| key.is_some_and(|key| keys.contains(&key))).map(|(_, value)| value)
    }

    /// The argument with one of these keys, or else the one at this position.
    pub fn argument(self, position: usize, keys: &[&str]) -> Option<Node<'t>> {
        self.keyword(keys).or_else(|| self.positional().nth(position))
    }

    pub fn type_argument(self) -> Option<Node<'t>> {
        self.type_arguments?.first_child()
    }

    /// The call on whose result this one is made.
    pub fn previous(self) -> Option<Self> {
        Self::of(peeled(self.receiver?))
    }

    /// The call that is made on `value`, if any.
    pub fn on(value: Node<'t>) -> Option<Self> {
        let mut calls = value.ancestors().take(2).filter_map(Self::of);
        calls.find(|call| call.receiver.is_some_and(|receiver| receiver.bytes() == value.bytes()))
    }

    /// The calls that follow one another on `value`.
    pub fn chain_on(value: Node<'t>) -> impl Iterator<Item = Self> {
        std::iter::successors(Self::on(value), |call| Self::on(call.node))
    }
}

/// The values in an argument list, each with its key if it has one.
pub fn arguments<'t>(list: Option<Node<'t>>) -> impl Iterator<Item = (Option<&'t str>, Node<'t>)> {
    list.into_iter().flat_map(Node::children).map(|argument| match argument.kind() {
        "argument" | "attribute_argument" | "value_argument" | "keyword_argument" | "element_value_pair" => {
            let key = argument.first_child().filter(|_| argument.children().count() > 1);
            (key.map(Node::text), argument.children().last().unwrap_or(argument))
        }
        _ => (None, argument),
    })
}

/// The two sides of `object.name`. C#'s grammar gives `this` and `base` no node.
pub fn member(node: Node<'_>) -> Option<(Option<Node<'_>>, Node<'_>)> {
    match node.kind() {
        "field_access"
        | "member_access_expression"
        | "navigation_expression"
        | "attribute"
        | "member_expression" => {
            Some((node.first_child().filter(|_| node.children().count() > 1), node.children().last()?))
        }
        _ => None,
    }
}

fn is_self(node: Node<'_>) -> bool {
    matches!(node.text(), "this" | "self" | "super")
}

/// `total` in `this.total` or `self.total`.
pub fn own_field(node: Node<'_>) -> Option<&str> {
    member(node).filter(|(object, _)| object.is_none_or(is_self)).map(|(_, name)| name.text())
}

/// `a.b.c`, if `node` is nothing but names and dots.
pub fn dotted(node: Node<'_>) -> Option<CompactString> {
    match member(node) {
        Some((Some(object), name)) if !is_self(object) => {
            Some(format_compact!("{}.{}", dotted(object)?, name.text()))
        }
        Some((_, name)) => Some(format_compact!("this.{}", name.text())),
        None => node.is_identifier().then(|| node.text().into()),
    }
}

/// `node` without the brackets, casts and `await` around its value.
pub fn peeled(node: Node<'_>) -> Node<'_> {
    match node.kind() {
        "parenthesized_expression"
        | "await_expression"
        | "await"
        | "as_expression"
        | "satisfies_expression"
        | "non_null_expression"
        | "postfix_unary_expression"
        | "collection_element"
        | "expression_element"
        | "arrow_expression_clause"
        | "list_splat" => node.first_child().map_or(node, peeled),
        _ => node,
    }
}

/// The items of a list or an array, or else `node` itself.
pub fn items(node: Node<'_>) -> Vec<Node<'_>> {
    let node = peeled(node);
    match node.kind() {
        "element_value_array_initializer"
        | "array_initializer"
        | "collection_literal"
        | "list"
        | "tuple"
        | "set"
        | "array"
        | "initializer_expression"
        | "collection_expression" => node.children().map(peeled).collect(),
        "array_creation_expression" | "implicit_array_creation_expression" => {
            node.children().last().map(items).unwrap_or_default()
        }
        _ => match Call::of(node) {
            Some(call) if matches!(call.name, "arrayOf" | "listOf") => call.positional().collect(),
            _ => vec![node],
        },
    }
}

pub fn is_function(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "method_declaration"
            | "constructor_declaration"
            | "local_function_statement"
            | "lambda_expression"
            | "function_declaration"
            | "function_definition"
            | "function_expression"
            | "arrow_function"
            | "method_definition"
    )
}

pub fn is_class(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "class_declaration"
            | "interface_declaration"
            | "record_declaration"
            | "enum_declaration"
            | "annotation_type_declaration"
            | "object_declaration"
            | "class_definition"
    )
}
