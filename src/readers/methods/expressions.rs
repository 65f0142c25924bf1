//! Values, with the calls and assignments that are made on the way to them.

use super::scope::{Scope, mention};
use crate::facts::logic::{Action, Call, CallKind, Expression, Field, Operator, Statement};
use crate::facts::{ComponentIndex, MemberKind};
use crate::readers::syntax::Node;

pub struct Value {
    pub expression: Expression,
    /// The class that it is an instance of, or that it names.
    pub class: Option<ComponentIndex>,
}

impl From<Expression> for Value {
    fn from(expression: Expression) -> Self {
        Self { expression, class: None }
    }
}

impl From<(Field, Option<ComponentIndex>)> for Value {
    fn from((field, class): (Field, Option<ComponentIndex>)) -> Self {
        Self { expression: Expression::Field(field), class }
    }
}

fn nothing() -> Value {
    Expression::Keyword("".into()).into()
}

impl Scope<'_> {
    pub fn value_of(&mut self, node: Option<Node>, body: &mut Vec<Statement>) -> Value {
        node.map_or_else(nothing, |node| self.value(node, body))
    }

    pub fn value(&mut self, node: Node, body: &mut Vec<Statement>) -> Value {
        if self.control(node, body) {
            return nothing();
        }
        match node.kind() {
            _ if node.is_string() => Expression::Text(node.unquoted().into()).into(),
            "identifier" => self.name(node),
            "this" | "super" | "base" => Value { class: Some(self.class), ..nothing() },
            "field_access" | "member_access_expression" => {
                let holder = self.receiver(node.field("object").or(node.field("expression")), body);
                let Some(name) = node.field("field").or(node.field("name")) else { return nothing() };
                let field = holder.class.and_then(|class| self.field(class, name.text(), name));
                field.map_or_else(|| unknown_member(holder.expression, node, name), Value::from)
            }
            "method_invocation" => self.call(node, node.field("object"), node.field("name"), body),
            "invocation_expression" => match node.field("function") {
                Some(function) if function.kind() == "member_access_expression" => {
                    self.call(node, function.field("expression"), function.field("name"), body)
                }
                name => self.call(node, None, name, body),
            },
            "object_creation_expression" => {
                let name = node.field("type").map_or("", Node::text);
                let parts =
                    node.children().filter(|part| part.field_name() != "type").flat_map(Node::children);
                let arguments = parts.map(|part| self.value(part, body).expression).collect();
                Value {
                    expression: Expression::Function(format!("new {name}").into(), arguments),
                    class: self.class_named(self.class, name),
                }
            }
            "assignment_expression" | "binary_expression" => self.operation(node, body),
            "unary_expression" | "prefix_unary_expression" if node.text().starts_with('!') => {
                self.value_of(node.first_child(), body).expression.negated().into()
            }
            "unary_expression" | "prefix_unary_expression" if node.text().starts_with('-') => {
                Expression::Operation(
                    Operator::Subtract,
                    vec![self.value_of(node.first_child(), body).expression],
                )
                .into()
            }
            "cast_expression" => {
                let class = node.field("type").and_then(|kind| self.class_named(self.class, kind.text()));
                Value { class, ..self.value_of(node.field("value"), body) }
            }
            _ if node.text().starts_with(|c: char| c.is_ascii_digit()) && node.first_child().is_none() => {
                Expression::Number(node.text().into()).into()
            }
            _ if node.first_child().is_none() => Expression::Keyword(node.text().into()).into(),
            kind => {
                let mut parts: Vec<_> = node.children().map(|part| self.value(part, body)).collect();
                let name =
                    if matches!(kind, "ternary_expression" | "conditional_expression") { "if" } else { "" };
                match parts.len() {
                    1 => parts.remove(0),
                    _ => Expression::Function(
                        name.into(),
                        parts.into_iter().map(|part| part.expression).collect(),
                    )
                    .into(),
                }
            }
        }
    }

    /// A local, a field of this class, or a class.
    fn name(&mut self, node: Node) -> Value {
        let own = |scope: &mut Self| {
            scope.field(scope.class, node.text(), node).filter(|(field, _)| field.name == node.text())
        };
        match self.local(node).or_else(|| own(self)) {
            Some(field) => field.into(),
            None => Value {
                expression: Expression::Keyword(node.text().into()),
                class: self.class_named(self.class, node.text()),
            },
        }
    }

    /// With none written, it is this object.
    fn receiver(&mut self, node: Option<Node>, body: &mut Vec<Statement>) -> Value {
        node.map_or(Value { class: Some(self.class), ..nothing() }, |node| self.value(node, body))
    }

    fn operation(&mut self, node: Node, body: &mut Vec<Statement>) -> Value {
        let Some((left, right)) = node.field("left").zip(node.field("right")) else { return nothing() };
        let between =
            &node.text()[left.bytes().end - node.bytes().start..right.bytes().start - node.bytes().start];
        let (symbol, left, right) =
            (between.trim(), self.value(left, body).expression, self.value(right, body).expression);
        if node.kind() == "binary_expression" {
            return combined(symbol, left, right).into();
        }
        if let Expression::Field(target) = &left {
            let value = if symbol == "=" {
                right
            } else {
                combined(symbol.trim_end_matches('='), left.clone(), right)
            };
            self.assign(node, target.clone(), value, body);
        }
        nothing()
    }

    fn call(
        &mut self,
        node: Node,
        receiver: Option<Node>,
        name: Option<Node>,
        body: &mut Vec<Statement>,
    ) -> Value {
        let receiver = self.receiver(receiver, body);
        let arguments = node.field("arguments").into_iter().flat_map(Node::children);
        let mut arguments: Vec<_> = arguments.map(|argument| self.value(argument, body).expression).collect();
        let Some(name) =
            name.and_then(|name| if name.kind() == "generic_name" { name.first_child() } else { Some(name) })
        else {
            return nothing();
        };
        let method = name.text();

        let accessed = ["get", "is", "set"]
            .into_iter()
            .find_map(|verb| Some((verb == "set", method.strip_prefix(verb)?)));
        if let Some((sets, field)) = accessed.filter(|(sets, _)| arguments.len() == usize::from(*sets))
            && let Some(field) = receiver.class.and_then(|class| self.field(class, field, name))
        {
            return match arguments.pop().filter(|_| sets) {
                Some(value) => {
                    self.assign(node, field.0, value, body);
                    nothing()
                }
                None => field.into(),
            };
        }
        let member = receiver
            .class
            .and_then(|class| self.member(class, |it| it.kind == MemberKind::Operation && it.name == method));
        if let Some(class) = receiver.class.filter(|_| member.is_some()) {
            let call = Call {
                kind: CallKind::Program,
                name: Expression::Text(method.into()),
                targets: vec![class],
                arguments: Vec::new(),
            };
            body.push(self.statement(name, "call", Action::Call(Box::new(call))));
        } else if let [_] = arguments[..]
            && let Some(symbol) = symbol_of(method)
        {
            return combined(symbol, receiver.expression, arguments.remove(0)).into();
        } else if arguments.is_empty() && (method.ends_with("Value") || method == "trim") {
            return receiver;
        }
        // The object that does the work is no operand, but a value that is asked about is.
        let operand =
            Some(receiver.expression).filter(|it| receiver.class.is_none() && !it.fields().is_empty());
        Value {
            expression: Expression::Function(method.into(), operand.into_iter().chain(arguments).collect()),
            class: member.and_then(|it| self.class_of(it)),
        }
    }
}

/// A member of something whose class is not in the folder.
fn unknown_member(holder: Expression, whole: Node, name: Node) -> Value {
    match holder {
        Expression::Keyword(word) if word.starts_with(char::is_uppercase) => {
            Expression::Keyword(whole.text().into())
        }
        Expression::Keyword(_) => Expression::Field(mention(name, None)),
        holder => Expression::Function(name.text().into(), [holder].into()),
    }
    .into()
}

/// The operator that a method of the standard library stands for.
fn symbol_of(method: &str) -> Option<&'static str> {
    Some(match method {
        "equals" | "equalsIgnoreCase" | "Equals" => "==",
        "subtract" => "-",
        "multiply" => "*",
        "divide" => "/",
        _ => return None,
    })
}

fn combined(symbol: &str, left: Expression, right: Expression) -> Expression {
    let is_text =
        |value: &Expression| matches!(value, Expression::Text(_) | Expression::Operation(Operator::Join, _));
    let operator = match symbol {
        "||" => Operator::Or,
        "&&" => Operator::And,
        "==" => Operator::Equal,
        "!=" => Operator::NotEqual,
        "<" => Operator::Less,
        "<=" => Operator::LessOrEqual,
        ">" => Operator::Greater,
        ">=" => Operator::GreaterOrEqual,
        "+" if is_text(&left) || is_text(&right) => Operator::Join,
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        other => return Expression::Function(other.into(), [left, right].into()),
    };
    match (left, right) {
        (Expression::Function(method, compared), Expression::Number(zero))
            if zero == "0" && compared.len() == 2 && method.eq_ignore_ascii_case("compareTo") =>
        {
            Expression::Operation(operator, compared.into())
        }
        (left, right) => Expression::Operation(operator, vec![left, right]),
    }
}
