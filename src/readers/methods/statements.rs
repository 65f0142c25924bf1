//! Decisions, loops, declarations and the ways out of a method.

use super::expressions::Value;
use super::scope::{Scope, Type};
use crate::facts::logic::{
    Action, Assignment, Branch, Exit, Expression, Field, FlowKind, Guard, Operator, Statement,
};
use crate::readers::syntax::Node;

impl Scope<'_> {
    pub fn block<'t>(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) -> Vec<Statement> {
        let mut body = Vec::new();
        nodes.into_iter().for_each(|node| self.read(node, &mut body));
        body
    }

    /// Reads a node whose value nothing takes. Fields that it reads are kept in a statement of their own.
    fn read(&mut self, node: Node, body: &mut Vec<Statement>) {
        let value = self.value(node, body).expression;
        if !value.fields().is_empty() {
            body.push(Statement { reads: vec![value], ..self.statement(node, "use", Action::None) });
        }
    }

    pub fn statement(&self, node: Node, verb: &str, action: Action) -> Statement {
        let (assignments, reads, branches) = Default::default();
        Statement {
            verb: verb.into(),
            span: self.span(node),
            action,
            assignments,
            reads,
            branches,
            ends_sentence: false,
        }
    }

    pub fn assign(&self, node: Node, target: Field, value: Expression, body: &mut Vec<Statement>) {
        let kind = match &value {
            Expression::Operation(Operator::Join, _) => FlowKind::Part,
            Expression::Operation(..) | Expression::Function(..) => FlowKind::Calculation,
            _ => FlowKind::Copy,
        };
        body.push(Statement {
            assignments: vec![Assignment { target, value, kind }],
            ..self.statement(node, "=", Action::None)
        });
    }

    /// Reads `node` into `body` if it is a statement, and says whether it was.
    pub fn control(&mut self, node: Node, body: &mut Vec<Statement>) -> bool {
        match node.kind() {
            "if_statement" => {
                let condition = self.value_of(node.field("condition"), body).expression;
                let arms = [
                    (node.field("consequence"), Guard::When(condition)),
                    (node.field("alternative"), Guard::Otherwise),
                ];
                let branches =
                    arms.into_iter().filter_map(|(arm, guard)| Some(self.branch(arm?, guard, arm))).collect();
                body.push(Statement { branches, ..self.statement(node, "if", Action::Decide) });
            }
            "switch_statement" | "switch_expression" if node.field("body").is_some() => {
                self.switch(node, body)
            }
            "for_statement"
            | "while_statement"
            | "do_statement"
            | "enhanced_for_statement"
            | "foreach_statement" => {
                let all = node.field("value").or(node.field("right")).map(|all| self.value(all, body));
                if let Some(name) = node.field("name").or(node.field("left")) {
                    let each = all.as_ref().map_or_else(Type::default, |all| all.kind.each());
                    self.declare(name, self.declared_type(node).or(each));
                }
                let is_read =
                    |part: &Node| matches!(part.field_name(), "name" | "left" | "type" | "value" | "right");
                let branches =
                    vec![self.branch(node, Guard::Each, node.children().filter(|it| !is_read(it)))];
                let reads = Vec::from_iter(all.map(|all| all.expression));
                body.push(Statement { branches, reads, ..self.statement(node, "loop", Action::Loop) });
            }
            "catch_clause" => {
                let branches = vec![self.branch(node, Guard::Event("catch".into()), node.field("body"))];
                body.push(Statement { branches, ..self.statement(node, "catch", Action::None) });
            }
            "throw_statement" | "throw_expression" | "return_statement" => {
                let (verb, exit) = if node.kind() == "return_statement" {
                    ("return", Exit::Routine)
                } else {
                    ("throw", Exit::Failure)
                };
                let reads = match node.first_child().map(|value| self.value(value, body).expression) {
                    Some(Expression::Function(_, arguments)) if exit == Exit::Failure => arguments.into(),
                    value => Vec::from_iter(value),
                };
                body.push(Statement { reads, ..self.statement(node, verb, Action::Exit(exit)) });
            }
            "formal_parameter" | "parameter" => {
                let class = self.declared_type(node);
                node.field("name").into_iter().for_each(|name| drop(self.declare(name, class)));
            }
            "local_variable_declaration" | "variable_declaration" => self.declaration(node, body),
            "block"
            | "constructor_body"
            | "try_statement"
            | "finally_clause"
            | "expression_statement"
            | "formal_parameters"
            | "parameter_list" => {
                node.children().for_each(|child| self.read(child, body));
            }
            _ => return false,
        }
        true
    }

    fn branch<'t>(&mut self, whole: Node, guard: Guard, body: impl IntoIterator<Item = Node<'t>>) -> Branch {
        Branch { guard, span: self.span(whole), body: self.block(body) }
    }

    fn declaration(&mut self, node: Node, body: &mut Vec<Statement>) {
        let declared = self.declared_type(node);
        for declarator in node.children_of("variable_declarator") {
            let Some(name) = declarator.field("name") else { continue };
            let start = declarator.children().last().filter(|last| last.bytes() != name.bytes());
            let value = start.map(|start| self.value(start, body));
            let target =
                self.declare(name, declared.or(value.as_ref().map(|value| value.kind).unwrap_or_default()));
            if let Some(Value { expression, .. }) = value {
                self.assign(declarator, target, expression, body);
            }
        }
    }

    fn switch(&mut self, node: Node, body: &mut Vec<Statement>) {
        let subject = self.value_of(node.field("condition").or(node.field("value")), body).expression;
        let (mut branches, mut cases) = (Vec::new(), Vec::new());
        for arm in node.field("body").into_iter().flat_map(Node::children) {
            let is_label = |part: &Node| part.kind().ends_with("_label") || part.kind().ends_with("_pattern");
            let values = arm.children().filter(is_label).flat_map(Node::children);
            let equals = |value: Node| {
                Expression::Operation(
                    Operator::Equal,
                    vec![subject.clone(), Expression::Keyword(value.text().into())],
                )
            };
            cases.extend(values.map(equals));
            // A case with no statements shares those of the next.
            if arm.children().all(|part| is_label(&part)) {
                continue;
            }
            let guard = match std::mem::take(&mut cases) {
                none if none.is_empty() => Guard::Otherwise,
                mut one if one.len() == 1 => Guard::When(one.remove(0)),
                several => Guard::When(Expression::Operation(Operator::Or, several)),
            };
            branches.push(self.branch(arm, guard, arm.children().filter(|part| !is_label(part))));
        }
        body.push(Statement { branches, ..self.statement(node, "switch", Action::Decide) });
    }
}
