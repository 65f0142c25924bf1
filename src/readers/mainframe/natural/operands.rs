//! The values that a NATURAL statement names: `LOANS.RATE (#I)`, `*DATX`, `SUBSTRING (#A, 1, 2)`.

use compact_str::format_compact;

use super::reserved::is_name;
use crate::facts::logic::{Expression, Field, Selection};
use crate::readers::mainframe::statements::{Parser, keyword};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

const FUNCTIONS: &[&str] = &[
    "ABS", "AVER", "COUNT", "FRAC", "INT", "MAX", "MIN", "OLD", "POS", "SGN", "SQRT", "SUM", "TOTAL", "VAL",
];

pub fn values(tokens: &[Token]) -> Vec<Expression> {
    Parser::new(tokens, operand).values()
}

pub fn operand(parser: &mut Parser) -> Option<Expression> {
    if parser.peek(0) == "(" && is_attributes(parser.tokens.tail(parser.at + 1)) {
        parser.parentheses();
        return None;
    }
    let word = parser.tokens.word(parser.at)?;
    let has_arguments = parser.peek(1) == "(";
    // A date, a time or hexadecimal: `D'2024-01-31'`.
    if let Some(text) =
        parser.tokens.of_kind(parser.at + 1, Kind::Literal).filter(|_| matches!(word, "D" | "T" | "E" | "H"))
    {
        parser.at += 2;
        return Some(Expression::Keyword(format_compact!("{word}'{text}'")));
    }
    match word {
        "TRUE" | "FALSE" => {
            parser.at += 1;
            Some(keyword(word))
        }
        "SUBSTR" | "SUBSTRING" if has_arguments => {
            let mut parts = arguments(parser).into_iter();
            let Expression::Field(mut field) = parts.next()? else { return None };
            field.selection.get_or_insert_default().substring = parts.collect();
            Some(Expression::Field(field))
        }
        "BREAK" => {
            parser.at += 1;
            parser.eat("OF");
            parser.tokens.word(parser.at).filter(|word| is_variable(word))?;
            Some(Expression::Function(word.into(), [Expression::Field(field(parser))].into()))
        }
        "MASK" | "SCAN" => {
            parser.at += 1;
            let pattern = match parser.parentheses() {
                Some(inside) => Expression::Keyword(inside.iter().map(|it| it.spelled()).collect()),
                None => parser.tokens.word(parser.at).is_none_or(is_name).then(|| parser.value())??,
            };
            Some(Expression::Function(word.into(), [pattern].into()))
        }
        _ if has_arguments
            && (word.starts_with('*') || FUNCTIONS.contains(&word) || parser.peek(2) == "<") =>
        {
            Some(Expression::Function(word.into(), arguments(parser).into()))
        }
        _ if word.starts_with('*') => {
            parser.at += 1;
            Some(keyword(word))
        }
        _ if is_variable(word) => Some(Expression::Field(field(parser))),
        _ => None,
    }
}

pub fn is_variable(word: &str) -> bool {
    is_name(word) || word.len() == 1 && word.starts_with(char::is_alphabetic)
}

/// What the parentheses after the word here hold.
fn arguments(parser: &mut Parser) -> Vec<Expression> {
    parser.at += 1;
    let inside = parser.parentheses().filter(|inside| !is_attributes(inside));
    parser.sums_in(inside.unwrap_or_default())
}

/// `AL=10`, `EM=…`, or a statement's label such as `R1.`, after an opening parenthesis.
fn is_attributes(inside: &[Token]) -> bool {
    let is_label = inside.text(1) == "." && matches!(inside.text(2), "" | ")" | "/");
    is_label
        || inside.word(0).is_some_and(|word| word.len() == 2 && !word.starts_with('#'))
            && inside.text(1) == "="
}

fn field(parser: &mut Parser) -> Field {
    let mut selection = Selection::default();
    let is_joined =
        |at: usize| parser.tokens.get(at).is_some_and(|it| it.line == parser.tokens[parser.at].line);
    if parser.peek(1) == "." && is_joined(parser.at + 2) && parser.tokens.word(parser.at + 2).is_some() {
        selection.qualifiers.push(parser.peek(0).into());
        parser.at += 2;
    }
    let name = &parser.tokens[parser.at];
    parser.at += 1;
    while let Some(inside) = parser.parentheses() {
        if !is_attributes(inside) {
            selection.subscripts = parser.sums_in(inside);
        }
    }
    let selection = (selection != Selection::default()).then(|| Box::new(selection));
    Field { name: name.text.clone(), line: name.line, variable: None, selection }
}
