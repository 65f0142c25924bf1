//! Values, with the calls and assignments that are made on the way to them.

use super::scope::{Scope, Type, mention};
use crate::facts::MemberKind;
use crate::facts::logic::{Action, Call, CallKind, Expression, Field, Operator, Statement};
use crate::readers::syntax::Node;

/// How the names start of the libraries' methods that take one element out.
const TAKES_ONE: &[&str] = &["First", "Single", "Last", "orElse", "next"];

pub struct Value {
    pub expression: Expression,
    pub kind: Type,
}

impl From<Expression> for Value {
    fn from(expression: Expression) -> Self {
        Self { expression, kind: Type::default() }
    }
}

impl From<(Field, Type)> for Value {
    fn from((field, kind): (Field, Type)) -> Self {
        Self { expression: Expression::Field(field), kind }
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
            "this" | "super" | "base" => Value { kind: Type::of(self.class), ..nothing() },
            "field_access" | "member_access_expression" => {
                let holder = self.receiver(node.field("object").or(node.field("expression")), body);
                let Some(name) = node.field("field").or(node.field("name")) else { return nothing() };
                let is_of_collection = matches!(name.text(), "Count" | "Length" | "length" | "Key" | "Value");
                let owner = if is_of_collection { holder.kind.class } else { holder.kind.owner() };
                let field = owner.and_then(|class| self.field(class, name.text(), name));
                let kind = Type { class: None, ..holder.kind };
                field.map_or_else(
                    || Value { kind, ..unknown_member(holder.expression, node, name) },
                    Value::from,
                )
            }
            "method_invocation" => self.call(node, node.field("object"), node.field("name"), body),
            "invocation_expression" => match node.field("function") {
                Some(function) if function.kind() == "member_access_expression" => {
                    self.call(node, function.field("expression"), function.field("name"), body)
                }
                name => self.call(node, None, name, body),
            },
            "object_creation_expression" => self.creation(node, body),
            "lambda_expression" => self.lambda(node, body),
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
                Value { kind: self.declared_type(node), ..self.value_of(node.field("value"), body) }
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
                    _ => {
                        let is_element = matches!(kind, "array_access" | "element_access_expression");
                        let kind = parts.first().filter(|_| is_element).map(|it| it.kind.each());
                        let parts = parts.into_iter().map(|part| part.expression).collect();
                        Value {
                            expression: Expression::Function(name.into(), parts),
                            kind: kind.unwrap_or_default(),
                        }
                    }
                }
            }
        }
    }

    /// `new Order(…)`, with the fields that C# sets in braces after it.
    fn creation(&mut self, node: Node, body: &mut Vec<Statement>) -> Value {
        let (kind, mut arguments) = (self.declared_type(node), Vec::new());
        for part in node.children().filter(|part| part.field_name() != "type").flat_map(Node::children) {
            let is_initial = part.kind() == "assignment_expression";
            let Some(name) = part.field("left").filter(|_| is_initial) else {
                arguments.push(self.value(part, body).expression);
                continue;
            };
            let value = self.value_of(part.field("right"), body).expression;
            match kind.class.and_then(|class| self.field(class, name.text(), name)) {
                Some((target, _)) => self.assign(part, target, value, body),
                None => arguments.push(value),
            }
        }
        let name = node.field("type").map_or("", Node::text);
        Value { expression: Expression::Function(format!("new {name}").into(), arguments.into()), kind }
    }

    /// Its value is that of its body.
    fn lambda(&mut self, node: Node, body: &mut Vec<Statement>) -> Value {
        let given = self.lambda_argument;
        match node.field("parameters") {
            Some(only) if only.first_child().is_none() => drop(self.declare(only, given)),
            list => {
                for parameter in list.into_iter().flat_map(Node::children) {
                    let kind = self.declared_type(parameter).or(given);
                    self.declare(parameter.field("name").unwrap_or(parameter), kind);
                }
            }
        }
        self.value_of(node.field("body"), body)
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
                kind: self.type_named(self.class, node.text()),
            },
        }
    }

    /// With none written, it is this object.
    fn receiver(&mut self, node: Option<Node>, body: &mut Vec<Statement>) -> Value {
        node.map_or(Value { kind: Type::of(self.class), ..nothing() }, |node| self.value(node, body))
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
        let outer = std::mem::replace(&mut self.lambda_argument, receiver.kind.each());
        let values: Vec<_> = arguments.map(|argument| self.value(argument, body)).collect();
        self.lambda_argument = outer;
        let mapped = values.first().and_then(|value| value.kind.owner());
        let mut arguments: Vec<_> = values.into_iter().map(|value| value.expression).collect();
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
            && let Some(field) = receiver.kind.owner().and_then(|class| self.field(class, field, name))
        {
            return match arguments.pop().filter(|_| sets) {
                Some(value) => {
                    self.assign(node, field.0, value, body);
                    nothing()
                }
                None => field.into(),
            };
        }
        // `list.add(…)` is the list's own method, even if its elements have one of that name.
        let class = receiver.kind.class;
        let member = class
            .and_then(|class| self.member(class, |it| it.kind == MemberKind::Operation && it.name == method));
        if let Some(class) = class.filter(|_| member.is_some()) {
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
        let operand = Some(receiver.expression).filter(|it| class.is_none() && !it.fields().is_empty());
        let element = match method {
            "Select" | "SelectMany" | "map" | "flatMap" => mapped,
            _ => receiver.kind.element,
        };
        // A library's method, or one that returns a type parameter, hands the elements on.
        let handed_on = match method {
            _ if TAKES_ONE.iter().any(|start| method.starts_with(start)) => {
                Type { class: element, element: None }
            }
            _ => Type { class: None, element },
        };
        Value {
            expression: Expression::Function(method.into(), operand.into_iter().chain(arguments).collect()),
            kind: member.map(|it| self.type_of(it)).unwrap_or_default().or(handed_on),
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
