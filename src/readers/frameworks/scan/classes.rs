//! The classes of Java, Kotlin and C#, with their annotations.

use compact_str::{CompactString, format_compact};

use super::expressions::{arguments, is_class, items};
use super::{Scan, holds_declarations};
use crate::readers::syntax::Node;
use crate::readers::wiring::{Annotation, Annotations, Class, ClassKind, Field, Method, Text};

/// These speak to the compiler or to an API browser, and tell a framework nothing.
fn is_idle(annotation: &str) -> bool {
    matches!(
        annotation,
        "Override"
            | "SuppressWarnings"
            | "Deprecated"
            | "FunctionalInterface"
            | "SafeVarargs"
            | "Serial"
            | "Nullable"
            | "NotNull"
            | "NonNull"
            | "Test"
            | "Obsolete"
            | "ProducesResponseType"
            | "Operation"
    ) || annotation.starts_with("Api") && annotation != "ApiController" && annotation != "ApiVersion"
}

impl<'t> Scan<'_, 't> {
    /// Records the classes in `node`. Members are left out unless they are annotated, or
    /// `wants_members` says so for the class.
    pub fn read_classes(&mut self, node: Node<'t>, wants_members: &dyn Fn(&Class) -> bool) {
        for child in node.children() {
            if is_class(child) {
                self.class(child, wants_members);
            }
            if is_class(child) || holds_declarations(child) {
                self.read_classes(child, wants_members);
            }
        }
    }

    fn class(&mut self, node: Node<'t>, wants_members: &dyn Fn(&Class) -> bool) {
        let Some(name) = node.field("name") else { return };
        // Only the last few words, since an annotation's text may hold any.
        let says = |keyword| node.text_before(name).split_whitespace().rev().take(4).any(|it| it == keyword);
        let kind = if node.text_before(name).trim_end().ends_with("interface") {
            ClassKind::Interface
        } else if says("abstract") {
            ClassKind::Abstract
        } else {
            ClassKind::Concrete
        };
        let mut class = Class::new(self.site(name), self.name(node, name.text()), kind);
        class.is_partial = says("partial");
        class.annotations = self.annotations(node);
        for part in node.children() {
            match part.kind() {
                "type_parameters" | "type_parameter_list" => {
                    let names = part.children().filter_map(|it| it.identifiers().next());
                    class.type_parameters = names.map(|it| it.text().into()).collect();
                }
                "superclass"
                | "super_interfaces"
                | "extends_interfaces"
                | "base_list"
                | "delegation_specifiers" => {
                    let bases = part.child("type_list").unwrap_or(part).children();
                    class
                        .bases
                        .extend(bases.filter(|it| it.kind() != "argument_list").map(|it| self.type_of(it)));
                }
                _ => {}
            }
        }
        let is_whole = wants_members(&class);
        self.members(node, &mut class, is_whole);
        self.add_class(node, class);
    }

    fn members(&self, node: Node<'t>, class: &mut Class, is_whole: bool) {
        for member in node.children() {
            match member.kind() {
                "method_declaration" | "function_declaration" => {
                    class.methods.extend(self.method(member, is_whole))
                }
                "field_declaration" | "property_declaration" | "class_parameter" | "parameter" => {
                    self.fields(member, is_whole, &mut class.fields)
                }
                "primary_constructor" | "class_parameters" | "parameter_list" => {
                    self.members(member, class, is_whole)
                }
                "companion_object" => {}
                _ if holds_declarations(member) => self.members(member, class, is_whole),
                _ => {}
            }
        }
    }

    fn method(&self, node: Node<'t>, is_wanted: bool) -> Option<Method> {
        let (name, annotations) = (node.field("name")?, self.annotations(node));
        let list = node.field("parameters").or(node.child("function_value_parameters"));
        let listed = || list.into_iter().flat_map(Node::children);
        if !is_wanted && annotations.0.is_empty() && listed().all(|it| self.annotations(it).0.is_empty()) {
            return None;
        }
        let mut parameters = Vec::new();
        listed().for_each(|parameter| self.fields(parameter, true, &mut parameters));
        Some(Method {
            name: name.text().into(),
            line: name.lines().start,
            is_callable: node.says("public", name) && !node.says("static", name),
            has_body: node.field("body").or(node.child("function_body")).is_some(),
            returns: node.field("type").or(node.field("returns")).map(|it| self.type_of(it)),
            annotations,
            parameters,
        })
    }

    fn fields(&self, node: Node<'t>, is_wanted: bool, fields: &mut Vec<Field>) {
        let inner = node.child("variable_declaration").unwrap_or(node);
        let Some(declared) = inner.field("type").or(inner.children().find(|it| it.kind().ends_with("_type")))
        else {
            return;
        };
        let listed = inner.children_of("variable_declarator").filter_map(|it| it.field("name"));
        let own =
            inner.field("name").or(inner.children_of("identifier").find(|it| it.field_name() != "type"));
        // In C#, any class may turn out to be an entity whose properties lead to others.
        let is_wanted = is_wanted || self.out.path.ends_with(".cs") && declared.kind() != "predefined_type";
        for name in listed.chain(own) {
            let annotations = self.annotations(node);
            if is_wanted || !annotations.0.is_empty() {
                fields.push(Field {
                    name: name.text().into(),
                    declared: self.type_of(declared),
                    annotations,
                });
            }
        }
    }

    fn annotations(&self, declaration: Node<'t>) -> Annotations {
        let lists = declaration.children().filter(|it| matches!(it.kind(), "modifiers" | "attribute_list"));
        // Kotlin's grammar may take the annotations above a class for an expression.
        let loose = is_class(declaration).then(|| declaration.previous_sibling()).flatten();
        let loose = std::iter::successors(loose, |outer| outer.child("annotated_expression"))
            .filter(|it| it.kind() == "annotated_expression");
        Annotations(
            loose.chain(lists).flat_map(Node::children).filter_map(|it| self.annotation(it)).collect(),
        )
    }

    fn annotation(&self, node: Node<'t>) -> Option<Annotation> {
        if !matches!(node.kind(), "annotation" | "marker_annotation" | "attribute") {
            return None;
        }
        let inner = node.child("constructor_invocation").unwrap_or(node);
        let name = inner.field("name").or(inner.child("user_type"))?.text();
        let name = name.strip_suffix("Attribute").filter(|_| node.kind() == "attribute").unwrap_or(name);
        if is_idle(name) {
            return None;
        }
        let is_list = |it: &Node<'_>| it.kind().ends_with("argument_list") || it.kind() == "value_arguments";
        let loose = || node.parent()?.child("parenthesized_expression");
        let mut values = Vec::new();
        for (key, value) in arguments(inner.children().find(is_list).or_else(loose)) {
            self.values(key.unwrap_or("value"), value, &mut values);
        }
        Some(Annotation { name: self.name(node, name), line: node.lines().start, values })
    }

    fn values(&self, key: &str, value: Node<'t>, values: &mut Vec<(CompactString, Text)>) {
        for item in items(value) {
            match self.annotation(item) {
                Some(nested) => {
                    let inner = nested.values.into_iter();
                    values.extend(inner.map(|(inner, text)| (format_compact!("{key}.{inner}"), text)));
                }
                None => values.push((key.into(), self.shallow_text(item))),
            }
        }
    }
}
