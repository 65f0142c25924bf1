//! Values and conditions.

use std::fmt;

use compact_str::CompactString;

use super::variable::VariableIndex;

/// A value or a condition. Short forms are written out: `A = 1 OR 2` is `A = 1 OR A = 2`.
#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// By itself in a condition, it is an 88 level or a logical field.
    Field(Field),
    /// A literal, without its quotes.
    Text(CompactString),
    Number(CompactString),
    /// What the language or the system defines: `SPACES`, `TRUE`, `NUMERIC`, `DFHRESP(NORMAL)`, `*DATX`.
    Keyword(CompactString),
    Function(CompactString, Box<[Expression]>),
    Operation(Operator, Vec<Expression>),
}

/// A mention of a variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: CompactString,
    /// In the file of its statement.
    pub line: u32,
    /// `None` if no declaration is at hand, as for `EIBCALEN` or a field of an absent copybook.
    pub variable: Option<VariableIndex>,
    pub selection: Option<Box<Selection>>,
}

/// What follows the name in `RATE OF LOAN (I) (1:2)`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Innermost first.
    pub qualifiers: Vec<CompactString>,
    pub subscripts: Vec<Expression>,
    /// The start of a substring, counted from 1, and its length if that is given.
    pub substring: Vec<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Or,
    And,
    Not,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// A value, then the lowest and the highest that it may be.
    Between,
    /// A value, then a class such as `NUMERIC` or `POSITIVE`.
    Is,
    /// Texts put end to end.
    Join,
    Add,
    /// With one operand, its negative.
    Subtract,
    Multiply,
    Divide,
    Power,
}

impl Operator {
    /// Its symbol, and how tightly it binds.
    fn notation(self) -> (&'static str, u8) {
        match self {
            Self::Or => ("OR", 1),
            Self::And => ("AND", 2),
            Self::Not => ("NOT", 3),
            Self::Equal => ("=", 4),
            Self::NotEqual => ("<>", 4),
            Self::Less => ("<", 4),
            Self::LessOrEqual => ("<=", 4),
            Self::Greater => (">", 4),
            Self::GreaterOrEqual => (">=", 4),
            Self::Between => ("BETWEEN", 4),
            Self::Is => ("IS", 4),
            Self::Join => ("&", 5),
            Self::Add => ("+", 6),
            Self::Subtract => ("-", 6),
            Self::Multiply => ("*", 7),
            Self::Divide => ("/", 7),
            Self::Power => ("**", 8),
        }
    }

    /// The comparison that holds when this one does not.
    pub fn opposite(self) -> Option<Self> {
        Some(match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            _ => return None,
        })
    }
}

impl Field {
    pub fn new(name: &str, line: u32) -> Self {
        Self { name: name.into(), line, variable: None, selection: None }
    }

    pub fn is_substring(&self) -> bool {
        self.selection.as_ref().is_some_and(|selection| !selection.substring.is_empty())
    }

    /// Its subscripts, and the bounds of its substring.
    pub fn positions(&self) -> impl Iterator<Item = &Expression> {
        self.selection.iter().flat_map(|selection| selection.subscripts.iter().chain(&selection.substring))
    }
}

impl Expression {
    pub fn as_field(&self) -> Option<&Field> {
        match self {
            Self::Field(field) => Some(field),
            _ => None,
        }
    }

    /// The operands or arguments directly inside it.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Function(_, parts) => parts,
            Self::Operation(_, parts) => parts,
            _ => &[],
        }
    }

    /// The fields that its value comes from, in order. Their subscripts are not among them.
    pub fn fields(&self) -> Vec<&Field> {
        let mut fields = Vec::new();
        self.for_each_field(&mut |field| fields.push(field));
        fields
    }

    pub fn for_each_field<'a>(&'a self, visit: &mut impl FnMut(&'a Field)) {
        match self {
            Self::Field(field) => visit(field),
            _ => self.parts().iter().for_each(|part| part.for_each_field(visit)),
        }
    }

    /// The condition that holds when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Operation(Operator::Not, mut parts) if parts.len() == 1 => parts.remove(0),
            Self::Operation(operator, parts) => match operator.opposite() {
                Some(opposite) => Self::Operation(opposite, parts),
                None => Self::Operation(Operator::Not, vec![Self::Operation(operator, parts)]),
            },
            other => Self::Operation(Operator::Not, vec![other]),
        }
    }

    /// As text, with each field called what `name` says, such as its business name.
    pub fn worded(&self, name: &dyn Fn(&Field) -> String) -> String {
        let list = |parts: &[Self], between: &str| {
            parts.iter().map(|part| part.worded(name)).collect::<Vec<_>>().join(between)
        };
        match self {
            Self::Field(field) => {
                let mut text = name(field);
                for selection in field.selection.iter() {
                    for (parts, between) in [(&selection.subscripts, ", "), (&selection.substring, ":")] {
                        if !parts.is_empty() {
                            text += &format!("({})", list(parts, between));
                        }
                    }
                }
                text
            }
            Self::Text(text) => format!("'{text}'"),
            Self::Number(text) | Self::Keyword(text) => text.to_string(),
            Self::Function(function, arguments) if arguments.is_empty() => function.to_string(),
            Self::Function(function, arguments) => format!("{function}({})", list(arguments, ", ")),
            Self::Operation(operator, operands) => worded_operation(*operator, operands, name),
        }
    }
}

fn worded_operation(operator: Operator, operands: &[Expression], name: &dyn Fn(&Field) -> String) -> String {
    let (symbol, strength) = operator.notation();
    let operand = |(position, operand): (usize, &Expression)| {
        let needs_parentheses = match operand {
            Expression::Operation(..) if operands.len() == 1 => true,
            Expression::Operation(Operator::And, _) if operator == Operator::Or => true,
            Expression::Operation(inner, _) if position == 0 || *inner == operator && strength < 3 => {
                inner.notation().1 < strength
            }
            Expression::Operation(inner, _) => inner.notation().1 <= strength,
            _ => false,
        };
        if needs_parentheses { format!("({})", operand.worded(name)) } else { operand.worded(name) }
    };
    let operands: Vec<String> = operands.iter().enumerate().map(operand).collect();
    match (operator, operands.as_slice()) {
        (Operator::Not, [only]) => format!("NOT {only}"),
        (Operator::Subtract, [only]) => format!("-{only}"),
        (Operator::Between, [value, lowest, highest]) => format!("{value} BETWEEN {lowest} AND {highest}"),
        _ => operands.join(&format!(" {symbol} ")),
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(&|field| field.name.to_string()))
    }
}
