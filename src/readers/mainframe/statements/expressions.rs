//! Arithmetic and conditions, which COBOL and NATURAL write nearly alike.

use super::{combined, keyword};
use crate::facts::logic::{Expression, Operator};
use crate::readers::mainframe::token::{Kind, Token, Tokens};

/// Reads a variable, a function or a keyword that is a value. It takes nothing if none is here.
pub type Dialect = fn(&mut Parser) -> Option<Expression>;

/// Parentheses and operations inside one another. What lies deeper is not read.
const DEEPEST_NESTING: usize = 60;
const CLASSES: &[&str] = &[
    "NUMERIC",
    "ALPHABETIC",
    "ALPHABETIC-LOWER",
    "ALPHABETIC-UPPER",
    "POSITIVE",
    "NEGATIVE",
    "DBCS",
    "KANJI",
    "MODIFIED",
    "SPECIFIED",
];

pub struct Parser<'a> {
    pub tokens: &'a [Token],
    pub at: usize,
    dialect: Dialect,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: &'a [Token], dialect: Dialect) -> Self {
        Self { tokens, at: 0, dialect, depth: 0 }
    }

    /// The word, number or symbol this far ahead.
    pub fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.text(self.at + ahead)
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let is_here = self.peek(0) == word;
        self.at += usize::from(is_here);
        is_here
    }

    /// Every single value from here on. Other words are passed over.
    pub fn values(&mut self) -> Vec<Expression> {
        self.all(Self::value)
    }

    /// Every piece of arithmetic in `tokens`, which stand in parentheses inside this parser's.
    pub fn sums_in(&self, tokens: &'a [Token]) -> Vec<Expression> {
        let tokens = if self.depth < DEEPEST_NESTING { tokens } else { &[] };
        Self { tokens, at: 0, dialect: self.dialect, depth: self.depth + 1 }.all(Self::sum)
    }

    /// What the parentheses that open here hold. The parser moves past them.
    pub fn parentheses(&mut self) -> Option<&'a [Token]> {
        let inside = (self.peek(0) == "(").then(|| self.tokens.in_parentheses(self.at))?;
        self.at = self.tokens.after_parentheses(self.at);
        Some(inside)
    }

    fn all(&mut self, read: fn(&mut Self) -> Option<Expression>) -> Vec<Expression> {
        let mut found = Vec::new();
        while self.at < self.tokens.len() {
            let start = self.at;
            found.extend(read(self));
            self.at = self.at.max(start + 1);
        }
        found
    }

    /// A literal, or what the dialect reads.
    pub fn value(&mut self) -> Option<Expression> {
        let token = self.tokens.get(self.at)?;
        let value = match token.kind {
            Kind::Literal => Expression::Text(token.text.clone()),
            Kind::Number => Expression::Number(token.text.clone()),
            Kind::Hex => Expression::Keyword(token.text.clone()),
            Kind::Symbol if token.text == "." => {
                let fraction = self.tokens.of_kind(self.at + 1, Kind::Number)?;
                self.at += 1;
                Expression::Number(["0.", fraction].into_iter().collect())
            }
            _ => return (self.dialect)(self),
        };
        self.at += 1;
        Some(value)
    }

    pub fn sum(&mut self) -> Option<Expression> {
        self.chain(Self::product, |parser| match parser.peek(0) {
            "+" => Some((Operator::Add, 1)),
            "-" => Some((Operator::Subtract, 1)),
            "&" => Some((Operator::Join, 1)),
            // The lexer gives the sign in `A+1` to the number.
            signed if signed.starts_with(['+', '-']) && signed.ends_with(|c: char| c.is_ascii_digit()) => {
                Some((Operator::Add, 0))
            }
            _ => None,
        })
    }

    fn product(&mut self) -> Option<Expression> {
        self.chain(Self::power, |parser| match parser.peek(0) {
            "*" => Some((Operator::Multiply, 1)),
            "/" => Some((Operator::Divide, 1)),
            _ => None,
        })
    }

    fn power(&mut self) -> Option<Expression> {
        self.chain(Self::signed, |it| {
            (it.peek(0) == "*" && it.peek(1) == "*").then_some((Operator::Power, 2))
        })
    }

    fn signed(&mut self) -> Option<Expression> {
        let is_negative = !self.eat("+") && self.eat("-");
        let value = if self.peek(0) == "(" && self.depth < DEEPEST_NESTING {
            (self.at, self.depth) = (self.at + 1, self.depth + 1);
            let inner = self.any_of();
            self.depth -= 1;
            self.eat(")");
            inner?
        } else {
            self.value()?
        };
        Some(if is_negative { Expression::Operation(Operator::Subtract, vec![value]) } else { value })
    }

    /// Operands with operators of one strength between them. `operator` also gives its length in tokens.
    fn chain(
        &mut self,
        operand: fn(&mut Self) -> Option<Expression>,
        operator: fn(&Self) -> Option<(Operator, usize)>,
    ) -> Option<Expression> {
        let (mut result, mut last, depth) = (operand(self)?, None, self.depth);
        while let Some((next, length)) = operator(self).filter(|_| self.depth < DEEPEST_NESTING) {
            self.at += length;
            let Some(right) = operand(self) else { break };
            match &mut result {
                Expression::Operation(_, operands) if last == Some(next) => operands.push(right),
                _ => {
                    (result, self.depth) = (Expression::Operation(next, vec![result, right]), self.depth + 1)
                }
            }
            last = Some(next);
        }
        self.depth = depth;
        Some(result)
    }

    /// A condition, written out in full. With a `subject`, it may be only the values or the comparisons
    /// that the subject is tested for. `is_condition` tells a name that is a condition by itself.
    pub fn condition(
        &mut self,
        subject: Option<&Expression>,
        is_condition: &dyn Fn(&str) -> bool,
    ) -> Option<Expression> {
        let mut last = subject.map(|subject| (repeated(subject), Operator::Equal));
        Some(written_out(self.any_of()?, &mut last, is_condition))
    }

    fn any_of(&mut self) -> Option<Expression> {
        self.chain(Self::all_of, |parser| (parser.peek(0) == "OR").then_some((Operator::Or, 1)))
    }

    fn all_of(&mut self) -> Option<Expression> {
        self.chain(Self::negation, |it| matches!(it.peek(0), "AND" | "BUT").then_some((Operator::And, 1)))
    }

    fn negation(&mut self) -> Option<Expression> {
        let start = self.at;
        let is_comparison = self.comparison().is_some();
        self.at = start;
        if !is_comparison && self.eat("NOT") {
            return Some(Expression::Operation(Operator::Not, vec![self.relation()?]));
        }
        self.relation()
    }

    /// A subject that is left out is [`implied`] here.
    fn relation(&mut self) -> Option<Expression> {
        let (subject, comparison) = match self.comparison() {
            Some(comparison) => (implied(), comparison),
            None => {
                let value = self.sum()?;
                match self.comparison() {
                    Some(comparison) => (value, comparison),
                    None if self.eat("THRU") || self.eat("THROUGH") => {
                        return Some(Expression::Operation(
                            Operator::Between,
                            vec![implied(), value, self.sum()?],
                        ));
                    }
                    None => return Some(value),
                }
            }
        };
        let (operator, is_negated) = comparison;
        let object = if operator == Operator::Is { self.class() } else { self.sum()? };
        let test = match self.eat("THRU") {
            true => Expression::Operation(Operator::Between, vec![subject, object, self.sum()?]),
            false => Expression::Operation(operator, vec![subject, object]),
        };
        Some(if is_negated { test.negated() } else { test })
    }

    fn class(&mut self) -> Expression {
        if let Some(format) = self.parentheses() {
            return keyword(format.text(0));
        }
        self.at += 1;
        keyword(self.tokens.text(self.at - 1))
    }

    /// The operator that starts here, and whether it is negated. Nothing is taken if none does.
    fn comparison(&mut self) -> Option<(Operator, bool)> {
        let start = self.at;
        let has_is = self.eat("IS");
        let is_negated = self.eat("NOT") || self.eat("^") || self.eat("¬");
        let (mut operator, length) = match (self.peek(0), self.peek(1)) {
            ("<", ">") => (Operator::NotEqual, 2),
            ("<", "=") => (Operator::LessOrEqual, 2),
            (">", "=") => (Operator::GreaterOrEqual, 2),
            ("LESS", "EQUAL") => (Operator::LessOrEqual, 2),
            ("GREATER", "EQUAL") => (Operator::GreaterOrEqual, 2),
            ("=" | "EQUAL" | "EQUALS" | "EQ", _) => (Operator::Equal, 1),
            ("NE", _) => (Operator::NotEqual, 1),
            ("<" | "LESS" | "LT", _) => (Operator::Less, 1),
            (">" | "GREATER" | "GT", _) => (Operator::Greater, 1),
            ("LE", _) => (Operator::LessOrEqual, 1),
            ("GE", _) => (Operator::GreaterOrEqual, 1),
            // `A ZERO` is a test of its sign, but in `A = 1 OR ZERO` it is one more value.
            ("ZERO" | "ZEROS" | "ZEROES", _) if has_is || self.follows_value(start) => (Operator::Equal, 0),
            (class, _) if CLASSES.contains(&class) || has_is && !class.is_empty() => (Operator::Is, 0),
            _ => {
                self.at = start;
                return None;
            }
        };
        self.at += length;
        self.eat("THAN");
        if self.peek(0) == "OR" && self.peek(1) == "EQUAL" {
            self.at += 2;
            operator =
                if operator == Operator::Less { Operator::LessOrEqual } else { Operator::GreaterOrEqual };
        }
        self.eat("TO");
        Some((operator, is_negated))
    }

    fn follows_value(&self, at: usize) -> bool {
        at > 0 && !matches!(self.tokens.text(at - 1), "OR" | "AND" | "NOT" | "(")
    }
}

/// What stands for a subject that a short form leaves out.
fn implied() -> Expression {
    keyword("")
}

/// `last` is the subject and the operator of the latest comparison, which short forms repeat.
fn written_out(
    condition: Expression,
    last: &mut Option<(Expression, Operator)>,
    is_condition: &dyn Fn(&str) -> bool,
) -> Expression {
    use Operator::{And, Between, Is, Not, Or};
    match condition {
        Expression::Operation(operator @ (And | Or | Not), parts) => {
            let parts: Vec<_> = parts.into_iter().map(|part| written_out(part, last, is_condition)).collect();
            if operator == Not { combined(And, parts).negated() } else { combined(operator, parts) }
        }
        Expression::Operation(operator, mut parts)
            if matches!(operator, Between | Is) || operator.opposite().is_some() =>
        {
            if let Some((subject, _)) = last.as_ref().filter(|_| parts[0] == implied()) {
                parts[0] = subject.clone();
            }
            *last = Some((repeated(&parts[0]), operator.opposite().map_or(Operator::Equal, |_| operator)));
            // `A = (1 OR 2)`
            match parts.pop_if(|object| matches!(object, Expression::Operation(And | Or, _))) {
                Some(objects) => written_out(objects, last, is_condition),
                None => Expression::Operation(operator, parts),
            }
        }
        Expression::Field(field) if is_condition(&field.name) => Expression::Field(field),
        value => match last {
            Some((subject, operator)) => Expression::Operation(*operator, vec![subject.clone(), value]),
            None => value,
        },
    }
}

/// A copy of what one statement uses many times. A huge one is `…`, so that no tree outgrows its text.
pub fn repeated(expression: &Expression) -> Expression {
    const MOST_PARTS: usize = 200;
    fn fits(expression: &Expression, room: &mut usize) -> bool {
        let positions = expression.as_field().into_iter().flat_map(|field| field.positions());
        *room = room.saturating_sub(1);
        *room > 0 && expression.parts().iter().chain(positions).all(|part| fits(part, room))
    }
    let mut room = MOST_PARTS;
    if fits(expression, &mut room) { expression.clone() } else { keyword("…") }
}
