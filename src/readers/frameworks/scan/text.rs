//! The strings that expressions make, as far as one file tells.

use compact_str::{CompactString, format_compact};

use super::expressions::{Call, dotted, is_class, items, peeled};
use super::{Scan, VariableKind};
use crate::readers::syntax::Node;
use crate::readers::wiring::{Constant, Piece, Text};

/// The nodes that are read for one text. Variables may refer to one another in a circle.
const MAX_STEPS: usize = 400;

struct Builder<'s, 'o, 't> {
    scan: &'s Scan<'o, 't>,
    text: Text,
    steps: usize,
    follows_variables: bool,
}

impl<'t> Scan<'_, 't> {
    pub fn text(&self, node: Node<'t>) -> Text {
        self.build_text(node, true)
    }

    /// One text for each item of a list, which may be held in a variable.
    pub fn texts(&self, node: Node<'t>) -> Vec<Text> {
        items(self.value_of(node)).into_iter().map(|item| self.text(item)).collect()
    }

    /// Like [`Self::text`], leaving every name for later. It needs no pass over the file.
    pub(super) fn shallow_text(&self, node: Node<'t>) -> Text {
        self.build_text(node, false)
    }

    fn build_text(&self, node: Node<'t>, follows_variables: bool) -> Text {
        let mut builder = Builder { scan: self, text: Text::default(), steps: 0, follows_variables };
        builder.add(node);
        builder.text
    }

    /// Records the strings that are declared in `node` outside any function. `path` holds the
    /// names around them that are no scopes, each followed by a dot.
    pub(super) fn read_constants(&mut self, node: Node<'t>, path: &str) {
        for child in node.children() {
            match child.kind() {
                "variable_declarator" | "pair" | "enum_assignment" | "public_field_definition" => {
                    self.constant(child, path, child.first_child().map_or("", Node::unquoted));
                }
                "property_declaration" => {
                    let name = child.child("variable_declaration").and_then(Node::first_child);
                    self.constant(child, path, name.or(child.field("name")).map_or("", Node::text));
                }
                "assignment" | "assignment_expression" => match child.first_child().map_or("", Node::text) {
                    "module.exports" if child.child("object").is_none() => {
                        self.constant(child, "", "default")
                    }
                    "module.exports" => self.constant(child, "", ""),
                    target => self.constant(child, path, target.rsplit("exports.").next().unwrap_or(target)),
                },
                "export_statement" if child.field("value").is_some() => self.constant(child, path, "default"),
                _ if is_class(child) && self.out.scope(child) == self.out.scope(node) => {
                    let name = child.field("name").map_or("", Node::text);
                    self.read_constants(child, &format_compact!("{path}{name}."));
                }
                "field_declaration"
                | "constant_declaration"
                | "variable_declaration"
                | "lexical_declaration"
                | "export_statement"
                | "expression_statement"
                | "decorated_definition"
                | "block" => self.read_constants(child, path),
                _ if is_class(child) || super::holds_declarations(child) => self.read_constants(child, path),
                _ => {}
            }
        }
    }

    fn constant(&mut self, declaration: Node<'t>, path: &str, name: &str) {
        /// Longer strings are messages and queries, not paths or names.
        const MAX_BYTES: usize = 300;
        let is_export = declaration.kind() == "export_statement";
        let Some(value) = declaration.children().skip(usize::from(!is_export)).last().map(peeled) else {
            return;
        };
        let call = Call::of(value);
        let frozen = call.filter(|it| it.name == "freeze").and_then(|it| it.positional().next());
        let value = frozen.unwrap_or(value);
        if value.kind() == "object" {
            let path = if name.is_empty() { "".into() } else { format_compact!("{path}{name}.") };
            return self.read_constants(value, &path);
        }
        if value.text().len() > MAX_BYTES || value.field_name() == "type" {
            return;
        }
        let text = match call.filter(|it| it.receiver.is_none() && it.name.starts_with(char::is_uppercase)) {
            // `settings = Settings()` leads to the values in that class.
            Some(made) => Text(vec![Piece::Constant(self.name(value, made.name))]),
            None => self.shallow_text(value),
        };

        if !text.0.iter().all(|piece| matches!(piece, Piece::Unknown(_))) || text.0.is_empty() {
            let name = self.name(declaration, &format_compact!("{path}{name}"));
            self.wiring.constants.push(Constant { name, value: text });
        }
    }
}

impl<'t> Builder<'_, '_, 't> {
    fn add(&mut self, node: Node<'t>) {
        let node = peeled(node);
        self.steps += 1;
        match node.kind() {
            _ if self.steps > MAX_STEPS => self.unknown(node),
            _ if node.is_string() => self.string(node),
            "concatenated_string" => node.children().for_each(|part| self.add(part)),
            "binary_expression" | "binary_operator" | "boolean_operator" => self.operation(node),
            "true" | "false" | "boolean_literal" => self.literal(node.text()),
            _ if node.first_child().is_none() && node.text().starts_with(|c: char| c.is_ascii_digit()) => {
                self.literal(node.text().trim_end_matches('L'))
            }
            "class_literal" | "typeof_expression" => {
                let name = self.scan.name(node, &node.dotted());
                self.text.0.push(Piece::Constant(name));
            }
            _ => match Call::of(node) {
                Some(call) => self.call(call),
                None => self.name(node),
            },
        }
    }

    fn literal(&mut self, text: &str) {
        match self.text.0.last_mut() {
            Some(Piece::Literal(last)) => last.push_str(text),
            _ => self.text.0.push(Piece::Literal(text.into())),
        }
    }

    fn unknown(&mut self, node: Node<'t>) {
        const SHOWN_BYTES: usize = 40;
        let code = &node.text()[..node.text().floor_char_boundary(SHOWN_BYTES)];
        self.text.0.push(Piece::Unknown(code.split_whitespace().collect::<CompactString>()));
    }

    fn string(&mut self, node: Node<'t>) {
        // Kotlin's grammar leaves `$NAME` as the text `$` and the text that starts with the name.
        let is_kotlin = self.scan.out.path.ends_with(".kt");
        let mut follows_dollar = false;
        for part in node.children() {
            let (kind, text) = (part.kind(), part.text());
            let name_end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
            if std::mem::take(&mut follows_dollar) {
                match name_end {
                    0 => self.literal("$"),
                    _ => self.text.0.push(Piece::Constant(self.scan.name(node, &text[..name_end]))),
                }
                self.literal(&text[name_end..]);
            } else if is_kotlin && text == "$" {
                follows_dollar = true;
            } else if matches!(kind, "interpolation" | "template_substitution") {
                let value = part.children().find(|it| it.kind() != "interpolation_brace");
                value.into_iter().for_each(|value| self.add(value));
            } else if kind == "escape_sequence" {
                self.literal(if matches!(text, "\\n" | "\\t" | "\\r") {
                    " "
                } else {
                    text.get(1..).unwrap_or("")
                });
            } else if kind.ends_with("content") || kind.ends_with("fragment") {
                let is_interpolated = node.text().starts_with(['f', '$']);
                match is_interpolated {
                    true => self.literal(&text.replace("{{", "{").replace("}}", "}")),
                    false => self.literal(text),
                }
            }
        }
    }

    fn operation(&mut self, node: Node<'t>) {
        let Some((left, right)) = node.field("left").zip(node.field("right")) else {
            return self.unknown(node);
        };
        let operator = node.text_before(right).get(left.text().len()..).unwrap_or_default().trim_start();
        if operator.starts_with('+') {
            self.add(left);
            self.add(right);
        } else if ["||", "??", "or"].iter().any(|it| operator.starts_with(it)) {
            // A setting, and its default.
            self.add(right);
        } else if operator.starts_with('%') && left.is_string() {
            self.fill(left, "%s", items(right));
        } else {
            self.unknown(node);
        }
    }

    fn fill(&mut self, template: Node<'t>, gap: &str, values: Vec<Node<'t>>) {
        for (position, part) in template.unquoted().split(gap).enumerate() {
            if let Some(before) = position.checked_sub(1) {
                match values.get(before) {
                    Some(&value) => self.add(value),
                    None => self.literal(gap),
                }
            }
            self.literal(part);
        }
    }

    fn call(&mut self, call: Call<'t>) {
        let is_environment =
            call.name == "getenv" || call.receiver.is_some_and(|it| it.text().ends_with("environ"));
        match (call.name, call.positional().next(), call.receiver) {
            ("nameof", Some(name), _) => self.literal(name.text().rsplit('.').next().unwrap_or_default()),
            ("_" | "gettext_lazy", Some(text), _) => self.add(text),
            ("format", _, Some(template)) if template.is_string() => {
                self.fill(template, "{}", call.positional().collect())
            }
            _ => match call.argument(1, &["default"]).filter(|_| is_environment) {
                Some(default) => self.add(default),
                None => self.unknown(call.node),
            },
        }
    }

    fn name(&mut self, node: Node<'t>) {
        let variable = self.follows_variables.then(|| self.scan.variable(node)).flatten();
        match (variable, dotted(node)) {
            (Some(variable), _) => match variable.value.filter(|_| variable.kind == VariableKind::Assigned) {
                Some(value) => self.add(value),
                None => self.unknown(node),
            },
            (None, Some(name)) => self.text.0.push(Piece::Constant(self.scan.name(node, &name))),
            (None, None) => self.unknown(node),
        }
    }
}
