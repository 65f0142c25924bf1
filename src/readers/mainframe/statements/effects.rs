//! What a statement tells the linker: whom it calls, which stores it uses, and where values go.

use compact_str::CompactString;

use crate::facts::UseRole;
use crate::facts::logic::{
    AccessMethod, Action, Assignment, CallKind, Expression, FlowKind, Operation, Operator, Statement,
    StoreAccess,
};
use crate::readers::mainframe::builder::{ComponentBuilder, upper};
use crate::readers::mainframe::facts::{Mode, Operand, Reference, Store, Target};

/// A name that is built from more parts is not followed.
const MOST_PARTS_OF_A_NAME: usize = 4;

/// A literal, trimmed and in upper case, or a variable.
pub fn operand_of(value: &Expression) -> Option<Operand> {
    match value {
        Expression::Text(text) => Some(Operand::Literal(upper(text.trim()))),
        Expression::Field(field) => Some(Operand::Variable(field.name.clone())),
        Expression::Function(_, arguments) => arguments.first().and_then(operand_of),
        _ => None,
    }
}

/// The kind of member that an action names, and its name.
pub fn reference_of(action: &Action) -> Option<(Target, Operand)> {
    match action {
        Action::Call(call) => {
            let target = match call.kind {
                CallKind::Program | CallKind::Transfer => Target::Program,
                CallKind::Subroutine => Target::Subroutine,
                CallKind::Start | CallKind::Next => Target::Transaction,
            };
            Some((target, operand_of(&call.name)?))
        }
        Action::Screen(screen) => {
            Some((Target::Map, operand_of(screen.map_set.as_ref().or(screen.name.as_ref())?)?))
        }
        _ => None,
    }
}

pub fn store_of(access: &StoreAccess) -> Option<(Store, Operand)> {
    let store = match access.method {
        AccessMethod::File => Store::DdName,
        AccessMethod::CicsFile => Store::CicsFile,
        AccessMethod::Queue => Store::Queue,
        AccessMethod::Table => Store::Table,
        AccessMethod::Segment => Store::Segment,
    };
    Some((store, operand_of(&access.name)?))
}

impl ComponentBuilder {
    /// Notes the effects of `body`, at any depth.
    pub fn note_effects(&mut self, body: &[Statement]) {
        for statement in Statement::all_in(body) {
            let line = statement.span.lines.start;
            statement.assignments.iter().for_each(|assignment| self.note_assignment(assignment, line));
            if let Some((target, name)) = reference_of(&statement.action) {
                let passed =
                    if let Action::Call(call) = &statement.action { &call.arguments[..] } else { &[] };
                let name_of =
                    |it: &Expression| operand_of(it).unwrap_or(Operand::Literal(CompactString::default()));
                self.unit.references.push(Reference {
                    target,
                    name,
                    arguments: passed.iter().map(name_of).collect(),
                    line,
                });
            }
            if let Action::Data(accesses) = &statement.action {
                accesses.iter().for_each(|access| self.note_access(access, line));
            }
        }
    }

    fn note_assignment(&mut self, Assignment { target, value, kind }: &Assignment, line: u32) {
        let to = &target.name;
        match (value, kind) {
            (Expression::Keyword(word), _) if word == "TRUE" => {
                self.flow(Operand::Literal(word.clone()), to, FlowKind::Copy, line)
            }
            (Expression::Text(text), FlowKind::Copy) => {
                self.flow(Operand::Literal(upper(text.trim())), to, *kind, line)
            }
            (Expression::Text(text), _) => {
                let start = target.selection.iter().flat_map(|it| it.substring.first());
                if start.eq([&Expression::Number("1".into())]) {
                    let rest = Operand::Variable(CompactString::default());
                    self.unit.joins.push((to.clone(), vec![Operand::Literal(upper(text.trim())), rest]));
                }
            }
            (Expression::Operation(Operator::Join, parts), _) if parts.len() <= MOST_PARTS_OF_A_NAME => {
                let unknown = || Operand::Variable(CompactString::default());
                self.unit.joins.push((
                    to.clone(),
                    parts.iter().map(|it| operand_of(it).unwrap_or_else(unknown)).collect(),
                ));
            }
            _ => {}
        }
        value.for_each_field(&mut |from| {
            if from.name != *to {
                self.flow(Operand::Variable(from.name.clone()), to, *kind, line);
            }
        });
    }

    fn note_access(&mut self, access: &StoreAccess, line: u32) {
        for column in &access.columns {
            if let Some(host) = &column.host {
                let is_read = column.role == UseRole::Read;
                let (from, to) =
                    if is_read { (&column.name, &host.name) } else { (&host.name, &column.name) };
                self.flow(Operand::Variable(from.clone()), to, FlowKind::Column, column.line);
            }
        }
        self.unit.records.extend(access.records.iter().map(|record| record.name.clone()));
        let mode = match (access.method, access.operation) {
            (_, Operation::Open(mode)) => mode,
            // How a file is opened says what is done with it, and SQL's own reader notes its tables.
            (AccessMethod::File, _) if access.name.as_field().is_some() => return,
            (_, Operation::Close) => return,
            (AccessMethod::Table, _) if matches!(access.name, Expression::Text(_)) => return,
            (_, Operation::Position | Operation::Read) => Mode::READ,
            _ => Mode::WRITE,
        };
        if let Some((store, name)) = store_of(access) {
            self.access(store, name, mode, line);
        }
    }
}
