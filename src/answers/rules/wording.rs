//! Conditions and outcomes as short phrases.

use crate::facts::logic::{Expression, Field, Logic, Operator, VariableKind};
use crate::facts::{Analysis, ComponentIndex};

/// The business name of an identifier in a record or class, if it has one.
pub type Names<'a> = &'a (dyn Fn(&str, &str) -> Option<String> + Sync);

#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub analysis: &'a Analysis,
    pub component: ComponentIndex,
    pub logic: &'a Logic,
    /// `None` keeps the code's own names.
    pub names: Option<Names<'a>>,
}

impl Wording<'_> {
    pub fn field(&self, field: &Field) -> String {
        let Some(index) = field.variable else { return field.name.to_string() };
        let variables = &self.logic.variables;
        let declaration = variables[index].declaration;
        let declared = declaration.map_or(&variables[index].name, |member| &self.analysis[member].name);
        let class = declaration.map_or("", |member| &self.analysis[member.component].declared.name);
        let record = variables.holders(index).last().map_or(class, |record| &variables[record].name);
        // Every class has an id and a name, so a field alone would not say whose it is.
        let needs_class = declaration
            .is_some_and(|it| it.component != self.component && !self.analysis.is_mainframe(it.component));
        let is_bare_value =
            variables[index].kind == VariableKind::Constant && self.fixed_values(field).is_empty();
        match self.names.and_then(|names| names(declared, record)) {
            Some(name) if needs_class && variables[index].kind == VariableKind::Field => {
                let owner = self.names.and_then(|names| names(class, "")).unwrap_or_else(|| class.to_owned());
                let says_whose = {
                    let (name, owner) = (name.to_lowercase(), owner.to_lowercase());
                    name.contains(&owner) || name.split(' ').next() == owner.split(' ').next()
                };
                if says_whose { name } else { format!("{name} of {owner}") }
            }
            // The name of a value may be a wrong guess, and a rule must give the actual one.
            Some(name) if is_bare_value && !name.eq_ignore_ascii_case(&declared.replace('_', " ")) => {
                format!("{name} [{declared}]")
            }
            Some(name) => name,
            None if needs_class => format!("{class}.{}", field.name),
            None => field.name.to_string(),
        }
    }

    pub fn value(&self, value: &Expression) -> String {
        value.worded(&|field| self.field(field))
    }

    /// With the actual values of its 88 levels and constants, and "is blank" for the tests of that.
    pub fn condition(&self, condition: &Expression) -> String {
        if let Some((field, is_blank)) = blank_test(condition) {
            return format!("{} is {}", self.value(field), if is_blank { "blank" } else { "not blank" });
        }
        match condition {
            // Two spellings of one concept would read "Customer = Customer".
            Expression::Operation(_, sides)
                if self.names.is_some()
                    && matches!(&sides[..], [Expression::Field(a), Expression::Field(b)] if self.field(a) == self.field(b)) =>
            {
                Self { names: None, ..*self }.condition(condition)
            }
            Expression::Operation(Operator::Not, inner)
                if matches!(&inner[..], [Expression::Operation(Operator::Is, _)]) =>
            {
                self.condition(&inner[0]).replacen(" IS ", " IS NOT ", 1)
            }
            Expression::Operation(operator @ (Operator::And | Operator::Or), parts) => {
                let part = |part: &Expression| match part {
                    Expression::Operation(Operator::And | Operator::Or, _) if blank_test(part).is_none() => {
                        format!("({})", self.condition(part))
                    }
                    _ => self.condition(part),
                };
                let mut parts: Vec<_> = parts.iter().map(part).collect();
                parts.dedup();
                parts.join(if *operator == Operator::And { " and " } else { " or " })
            }
            _ => condition.worded(&|field| match self.fixed_values(field) {
                [] => self.field(field),
                values if values.len() > MOST_VALUES => {
                    format!("{} [one of {} values]", self.field(field), values.len())
                }
                values => format!("{} [{}]", self.field(field), values.join(", ")),
            }),
        }
    }

    /// Those of an 88 level or a constant.
    pub fn fixed_values(&self, field: &Field) -> &[String] {
        let variable = field.variable.map(|variable| &self.logic.variables[variable]);
        let fixed = variable.filter(|it| matches!(it.kind, VariableKind::Condition | VariableKind::Constant));
        fixed.and_then(|it| self.analysis[it.declaration?].data.as_ref()).map_or(&[], |data| &data.values)
    }
}

const MOST_VALUES: usize = 8;

pub fn is_blank(value: &Expression) -> bool {
    match value {
        Expression::Keyword(word) => {
            ["SPACE", "LOW-VALUE", "NULL", "null"].iter().any(|blank| word.starts_with(blank))
        }
        Expression::Text(text) => text.trim().is_empty(),
        _ => false,
    }
}

/// The value that a condition tests for being blank, and whether it must be.
pub fn blank_test(condition: &Expression) -> Option<(&Expression, bool)> {
    let Expression::Operation(operator, parts) = condition else { return None };
    match (operator, &parts[..]) {
        (Operator::Equal | Operator::NotEqual, [value, blank]) if is_blank(blank) => {
            Some((value, *operator == Operator::Equal))
        }
        (Operator::And | Operator::Or, [first, rest @ ..]) => {
            let (value, is_blank) = blank_test(first)?;
            let is_same = |other| {
                blank_test(other)
                    .is_some_and(|(other, blank)| blank == is_blank && other.to_string() == value.to_string())
            };
            rest.iter().all(is_same).then_some((value, is_blank))
        }
        _ => None,
    }
}

/// The condition that holds when this one does not, with no "not" around an "and" or an "or".
pub fn opposite(condition: &Expression) -> Expression {
    match condition {
        Expression::Operation(Operator::And, parts) => {
            Expression::Operation(Operator::Or, parts.iter().map(opposite).collect())
        }
        Expression::Operation(Operator::Or, parts) => {
            Expression::Operation(Operator::And, parts.iter().map(opposite).collect())
        }
        other => other.clone().negated(),
    }
}
