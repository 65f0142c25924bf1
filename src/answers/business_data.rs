//! Which of a program's variables hold business data, and which only run the program.
//!
//! Business data is what is stored, typed in, passed in or worked out, and whatever gets its value from
//! that. A status, a switch or a counter gets its value from none of these.

use std::collections::HashSet;

use super::fields::is_attribute;
use crate::base::text::words::pieces;
use crate::facts::logic::{
    Action, Expression, Field, Logic, MemberIndex, Operator, VariableIndex, VariableKind,
};
use crate::facts::{Analysis, ComponentIndex};

/// A name with one of these words belongs to the machinery, wherever its value comes from.
const MACHINERY: &[&str] = &[
    "abend", "aid", "arg", "args", "col", "cursor", "debug", "eof", "err", "errmsg", "error", "func",
    "function", "idx", "index", "log", "logger", "menu", "msg", "message", "page", "pcb", "pfk", "pgm",
    "pgmname", "program", "ptr", "rc", "reas", "reply", "resp", "row", "scrn", "screen", "sqlca", "sqlcode",
    "sqlstate", "sub", "tranid",
];

/// A routine or a program with one of these words in its name reports errors or keeps a log.
const ERROR_HANDLING: &[&str] = &["abend", "abnd", "abort", "err", "error", "log", "logger", "logging"];

pub struct BusinessData(Vec<bool>);

impl BusinessData {
    pub fn of(analysis: &Analysis, component: ComponentIndex, logic: &Logic) -> Self {
        let variables = &logic.variables;
        let mut positions = positions(analysis, logic);
        for variable in typed_in(logic).filter_map(|field| field.variable) {
            positions.remove(&variable);
        }
        let is_machinery: Vec<bool> = variables
            .iter()
            .map(|(index, _)| positions.contains(&index) || is_machinery(analysis, logic, index))
            .collect();
        let mut data = Self(vec![false; variables.len()]);
        let mark = |data: &mut Self, variable: VariableIndex| {
            let all = std::iter::once(variable).chain(variables.inside(variable));
            let new: Vec<_> =
                all.filter(|it| !is_machinery[it.0 as usize] && !data.0[it.0 as usize]).collect();
            new.iter().for_each(|it| data.0[it.0 as usize] = true);
            !new.is_empty()
        };
        for variable in sources(analysis, component, logic) {
            mark(&mut data, variable);
        }
        while spread(logic, &mut data, &mark) {}
        // A condition is business data exactly if its field is.
        Self(variables.iter().map(|(index, _)| data.0[variables.field_of(index).0 as usize]).collect())
    }

    pub fn holds(&self, field: &Field) -> bool {
        field.variable.is_some_and(|variable| self.0[variable.0 as usize])
    }

    pub fn is_in(&self, expression: &Expression) -> bool {
        operands(expression).into_iter().any(|field| self.holds(field))
    }
}

/// Marks the targets of the assignments from business data, and says whether any was new.
fn spread(
    logic: &Logic,
    data: &mut BusinessData,
    mark: &impl Fn(&mut BusinessData, VariableIndex) -> bool,
) -> bool {
    let mut has_grown = false;
    for assignment in logic.statements().flat_map(|statement| &statement.assignments) {
        if let Some(target) = assignment.target.variable.filter(|_| data.is_in(&assignment.value)) {
            has_grown |= !data.holds(&assignment.target) && mark(data, target);
        }
    }
    has_grown
}

/// The variables through which business data enters a program.
fn sources(analysis: &Analysis, component: ComponentIndex, logic: &Logic) -> Vec<VariableIndex> {
    let is_mainframe = analysis.is_mainframe(component);
    let declared = logic.variables.iter().filter(|(_, variable)| {
        let is_data = |member: MemberIndex| {
            analysis[member].is_stored || (!is_mainframe && member.component != component)
        };
        variable.kind == VariableKind::Field && variable.declaration.is_some_and(is_data)
    });
    let mut fields: Vec<&Field> = logic.parameters.iter().filter(|it| it.name != "DFHCOMMAREA").collect();
    fields.extend(typed_in(logic));
    for statement in logic.statements() {
        if let Action::Data(accesses) = &statement.action {
            let columns = accesses.iter().flat_map(|access| &access.columns);
            fields.extend(accesses.iter().flat_map(|access| &access.records));
            fields.extend(columns.filter_map(|column| column.host.as_ref()));
        }
        for assignment in statement.assignments.iter().filter(|it| is_mainframe && is_formula(&it.value)) {
            fields.extend(operands(&assignment.value).into_iter().chain([&assignment.target]));
        }
    }
    declared.map(|(index, _)| index).chain(fields.into_iter().filter_map(|field| field.variable)).collect()
}

fn typed_in(logic: &Logic) -> impl Iterator<Item = &Field> {
    let inputs = logic.statements().filter_map(|statement| match &statement.action {
        Action::Screen(screen) if screen.is_input => Some(&screen.values),
        _ => None,
    });
    inputs.flatten().flat_map(Expression::fields)
}

/// The fields whose values make up a value. The declared length of a field is not one of its values.
pub fn operands(value: &Expression) -> Vec<&Field> {
    match value {
        Expression::Field(field) => vec![field],
        Expression::Function(name, of) if name == "LENGTH" && matches!(of[..], [Expression::Field(_)]) => {
            Vec::new()
        }
        _ => value.parts().iter().flat_map(operands).collect(),
    }
}

/// Whether a condition asks which key the user pressed.
pub fn tests_key(condition: &Expression) -> bool {
    condition.fields().iter().any(|field| has_word(&field.name, &["aid", "eibaid", "pf", "pfk"]))
}

/// Arithmetic that does more than count.
pub fn is_formula(value: &Expression) -> bool {
    let count =
        || HashSet::<_>::from_iter(operands(value).into_iter().filter_map(|field| field.variable)).len();
    match value {
        Expression::Operation(Operator::Add | Operator::Subtract, _) if count() > 1 => true,
        Expression::Operation(Operator::Multiply | Operator::Divide | Operator::Power, _) => count() > 0,
        _ => value.parts().iter().any(is_formula),
    }
}

/// The work fields that choose an element of a table or a place in a text.
fn positions(analysis: &Analysis, logic: &Logic) -> HashSet<VariableIndex> {
    let is_stored = |&variable: &VariableIndex| {
        logic.variables[variable].declaration.is_some_and(|member| analysis[member].is_stored)
    };
    let used = logic.statements().flat_map(|statement| statement.uses());
    let selections = used.filter_map(|(_, field)| field.selection.as_ref());
    let choosing = selections.flat_map(|it| it.subscripts.iter().chain(&it.substring));
    choosing
        .flat_map(Expression::fields)
        .filter_map(|field| field.variable)
        .filter(|it| !is_stored(it))
        .collect()
}

fn is_machinery(analysis: &Analysis, logic: &Logic, index: VariableIndex) -> bool {
    let variable = &logic.variables[index];
    let member = variable.declaration.map(|member| &analysis[member]);
    let declared = member.map_or(&variable.name, |member| &member.name);
    is_attribute(&variable.name, declared) || has_word(declared, MACHINERY) || is_return_code(declared)
}

fn is_return_code(name: &str) -> bool {
    has_word(name, &["return", "response", "ret", "rtn"]) && has_word(name, &["code", "cd"])
}

pub fn handles_errors(name: &str) -> bool {
    has_word(name, ERROR_HANDLING)
}

fn has_word(name: &str, words: &[&str]) -> bool {
    pieces(name).any(|piece| words.iter().any(|word| piece.eq_ignore_ascii_case(word)))
}
