//! The values that a COBOL statement names: `RATE OF LOAN (I) (1:2)`, `FUNCTION MAX (A B)`, `SPACES`.

use compact_str::format_compact;

use super::reserved::is_reserved;
use crate::facts::logic::{Expression, Field, Selection};
use crate::readers::mainframe::statements::{Parser, keyword};
use crate::readers::mainframe::token::{Token, Tokens};

pub fn values(tokens: &[Token]) -> Vec<Expression> {
    Parser::new(tokens, operand).values()
}

pub fn operand(parser: &mut Parser) -> Option<Expression> {
    let word = parser.tokens.word(parser.at)?;
    if !is_reserved(word) {
        return Some(Expression::Field(field(parser)));
    }
    let figurative = match word {
        "ZERO" | "ZEROS" | "ZEROES" => "ZERO",
        "SPACE" | "SPACES" => "SPACES",
        "LOW-VALUE" | "LOW-VALUES" => "LOW-VALUES",
        "HIGH-VALUE" | "HIGH-VALUES" => "HIGH-VALUES",
        "QUOTE" | "QUOTES" => "QUOTES",
        "NULL" | "NULLS" => "NULL",
        "TRUE" | "FALSE" | "OMITTED" => word,
        _ => return special(parser),
    };
    parser.at += 1;
    Some(keyword(figurative))
}

fn special(parser: &mut Parser) -> Option<Expression> {
    let (word, next) = (parser.peek(0), parser.peek(1));
    match word {
        "ALL" if next != "ALL" => {
            parser.at += 1;
            parser.value()
        }
        "DFHRESP" | "DFHVALUE" => {
            parser.at += 1;
            Some(Expression::Keyword(format_compact!("{word}({})", parser.parentheses()?.text(0))))
        }
        "LENGTH" | "ADDRESS" if next == "OF" && parser.tokens.word(parser.at + 2).is_some() => {
            parser.at += 2;
            Some(Expression::Function(word.into(), [Expression::Field(field(parser))].into()))
        }
        "FUNCTION" => {
            parser.at += 2;
            let mut arguments = Vec::new();
            while let Some(inside) = parser.parentheses() {
                if !is_substring(inside) {
                    arguments = parser.sums_in(inside);
                }
            }
            Some(Expression::Function(next.into(), arguments.into()))
        }
        _ => None,
    }
}

/// The parser is at a word.
fn field(parser: &mut Parser) -> Field {
    let name = &parser.tokens[parser.at];
    parser.at += 1;
    let mut selection = Selection::default();
    while matches!(parser.peek(0), "OF" | "IN") && parser.tokens.word(parser.at + 1).is_some() {
        selection.qualifiers.push(parser.peek(1).into());
        parser.at += 2;
    }
    while let Some(inside) = parser.parentheses() {
        let positions = parser.sums_in(inside);
        *(if is_substring(inside) { &mut selection.substring } else { &mut selection.subscripts }) =
            positions;
    }
    let selection = (selection != Selection::default()).then(|| Box::new(selection));
    Field { name: name.text.clone(), line: name.line, variable: None, selection }
}

fn is_substring(inside: &[Token]) -> bool {
    let mut at = 0;
    while at < inside.len() && inside.text(at) != ":" {
        at = inside.after_parentheses(at).max(at + 1);
    }
    at < inside.len()
}
