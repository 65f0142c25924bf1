//! What the COBOL and NATURAL parsers share: expressions, embedded SQL, and the building of statements.
//!
//! A parser sees only tokens. It leaves variables, labels, programs and stores unresolved, and its spans
//! hold the tokens' line numbers and no file; `logic` fills these in.

mod effects;
mod embedded_sql;
mod expressions;

pub use effects::{operand_of, reference_of, store_of};
pub use embedded_sql::read_sql;
pub use expressions::{Dialect, Parser, repeated};

use compact_str::CompactString;

use super::token::{Token, Tokens};
use crate::facts::logic::{
    AccessMethod, Action, Assignment, Branch, Call, CallKind, Expression, Field, FlowKind, Guard, Label,
    Operation, Operator, Routine, Screen, Span, Statement, StoreAccess,
};
use crate::facts::{FileIndex, Lines};

/// Statements that are nested more deeply are read as if they followed one another.
pub const DEEPEST_NESTING: usize = 150;

/// The statements of one program, as a parser leaves them.
#[derive(Default)]
pub struct Procedure {
    pub parameters: Vec<Field>,
    pub routines: Vec<Routine>,
    /// The names of the records of each file, which share their storage.
    pub files: Vec<(CompactString, Vec<CompactString>)>,
    /// The first line on which statements were nested too deeply.
    pub too_deep: Option<u32>,
}

pub fn span(start: u32, end: u32) -> Span {
    Span { file: FileIndex(0), lines: Lines { start, end: end.max(start) } }
}

pub fn new_statement(verb: &str, line: u32) -> Statement {
    Statement {
        verb: verb.into(),
        span: span(line, line),
        action: Action::None,
        assignments: Vec::new(),
        reads: Vec::new(),
        branches: Vec::new(),
        ends_sentence: false,
    }
}

pub fn branch(guard: Guard, start: u32, end: u32, mut body: Vec<Statement>) -> Branch {
    body.shrink_to_fit();
    Branch { guard, span: span(start, end), body }
}

pub fn label(name: &str) -> Label {
    Label { name: name.into(), section: CompactString::default(), routine: None }
}

pub fn keyword(word: &str) -> Expression {
    Expression::Keyword(word.into())
}

pub fn call(kind: CallKind, name: Expression, arguments: Vec<Expression>) -> Action {
    Action::Call(Box::new(Call { kind, name, targets: Vec::new(), arguments }))
}

pub fn screen(is_input: bool, name: Option<Expression>, values: Vec<Expression>) -> Screen {
    Screen { is_input, name, map_set: None, maps: Vec::new(), values }
}

pub fn access(
    method: AccessMethod,
    operation: Operation,
    name: Expression,
    records: Vec<Field>,
) -> StoreAccess {
    StoreAccess { method, operation, name, stores: Vec::new(), records, columns: Vec::new() }
}

pub fn into_fields(values: Vec<Expression>) -> Vec<Field> {
    let field = |value| match value {
        Expression::Field(field) => Some(field),
        _ => None,
    };
    values.into_iter().filter_map(field).collect()
}

/// `operands` under one operator, or the only one.
pub fn combined(operator: Operator, mut operands: Vec<Expression>) -> Expression {
    if operands.len() == 1 { operands.remove(0) } else { Expression::Operation(operator, operands) }
}

/// Gives `value` to each of `targets`.
pub fn assign(statement: &mut Statement, targets: Vec<Field>, value: Expression) {
    let kind = flow_kind(&value);
    assign_as(statement, targets, value, kind);
}

pub fn assign_as(statement: &mut Statement, mut targets: Vec<Field>, value: Expression, kind: FlowKind) {
    statement.assignments.reserve_exact(targets.len());
    let Some(last) = targets.pop() else { return statement.reads.push(value) };
    let assignment = |target: Field, value| {
        let kind = if kind == FlowKind::Copy && target.is_substring() { FlowKind::Part } else { kind };
        Assignment { target, value, kind }
    };
    statement.assignments.extend(targets.into_iter().map(|target| assignment(target, repeated(&value))));
    statement.assignments.push(assignment(last, value));
}

fn flow_kind(value: &Expression) -> FlowKind {
    const CONVERSIONS: &[&str] = &["NUMVAL", "NUMVAL-C", "TRIM", "UPPER-CASE", "LOWER-CASE", "VAL", "*TRIM"];
    match value {
        Expression::Field(field) if field.is_substring() => FlowKind::Part,
        Expression::Function(name, arguments) if CONVERSIONS.contains(&name.as_str()) => {
            arguments.first().map_or(FlowKind::Copy, flow_kind)
        }
        Expression::Operation(Operator::Join, _) => FlowKind::Part,
        Expression::Function(..) | Expression::Operation(..) => FlowKind::Calculation,
        _ => FlowKind::Copy,
    }
}

/// The operands of a statement, cut at its keywords. What comes before the first has the keyword `""`.
pub struct Clauses<'a> {
    pub all: Vec<(&'a str, &'a [Token])>,
    dialect: Dialect,
}

impl<'a> Clauses<'a> {
    pub fn new(tokens: &'a [Token], keywords: &[&str], dialect: Dialect) -> Self {
        let (mut all, mut opened_by, mut start, mut at) = (Vec::new(), "", 0, 0);
        while at < tokens.len() {
            if keywords.contains(&tokens.text(at)) {
                all.push((opened_by, &tokens[start..at]));
                (opened_by, start) = (tokens.text(at), at + 1);
            }
            at = tokens.after_parentheses(at).max(at + 1);
        }
        all.push((opened_by, &tokens[start..]));
        Self { all, dialect }
    }

    /// What follows the first of these keywords.
    pub fn tokens(&self, keywords: &[&str]) -> Option<&'a [Token]> {
        self.all.iter().find(|(keyword, _)| keywords.contains(keyword)).map(|&(_, tokens)| tokens)
    }

    pub fn values(&self, keywords: &[&str]) -> Vec<Expression> {
        Parser::new(self.tokens(keywords).unwrap_or_default(), self.dialect).values()
    }

    pub fn fields(&self, keywords: &[&str]) -> Vec<Field> {
        into_fields(self.values(keywords))
    }

    /// The arithmetic that follows the first of these keywords.
    pub fn sum(&self, keywords: &[&str]) -> Option<Expression> {
        Parser::new(self.tokens(keywords)?, self.dialect).sum()
    }
}

/// `ADD`, `SUBTRACT`, `MULTIPLY` and `DIVIDE`, as assignments. `first_receives` is for NATURAL's
/// `MULTIPLY A BY B`, which changes `A` where COBOL's changes `B`.
pub fn read_arithmetic(statement: &mut Statement, tokens: &[Token], dialect: Dialect, first_receives: bool) {
    const SECOND: &[&str] = &["TO", "FROM", "BY", "INTO"];
    let clauses = Clauses::new(tokens, &["TO", "FROM", "BY", "INTO", "GIVING", "REMAINDER"], dialect);
    let operator = match statement.verb.as_str() {
        "ADD" => Operator::Add,
        "SUBTRACT" => Operator::Subtract,
        "MULTIPLY" => Operator::Multiply,
        _ => Operator::Divide,
    };
    let (mut given, mut changed) = (clauses.values(&[""]), clauses.values(SECOND));
    let has_result = clauses.tokens(&["GIVING"]).is_some();
    if clauses.tokens(&["BY"]).is_some() && (has_result || first_receives) {
        std::mem::swap(&mut given, &mut changed);
    }
    if has_result {
        changed.extend(given);
        if clauses.tokens(&["REMAINDER"]).is_some() {
            let rest = Expression::Function("REM".into(), changed.clone().into());
            assign(statement, clauses.fields(&["REMAINDER"]), rest);
        }
        return assign(statement, clauses.fields(&["GIVING"]), combined(operator, changed));
    }
    let is_by_name = matches!(tokens.text(0), "CORR" | "CORRESPONDING");
    let given = combined(Operator::Add, given);
    for target in into_fields(changed) {
        let value =
            Expression::Operation(operator, vec![Expression::Field(target.clone()), repeated(&given)]);
        assign_as(
            statement,
            vec![target],
            value,
            if is_by_name { FlowKind::ByName } else { FlowKind::Calculation },
        );
    }
}
