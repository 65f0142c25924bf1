//! Follows a value through columns and files, into the other programs that use them.

use super::position::Within;
use super::{Chain, Direction, Place, Search};
use crate::answers::fields::Wanted;
use crate::facts::logic::{Action, Logic, Operation, Statement, StoreAccess};
use crate::facts::{ComponentKind, Mode, UseRole};

impl Search<'_> {
    /// A column, with its host variables in every program.
    pub(super) fn column(&mut self, column: Wanted, chain: &Chain) {
        let programs = self.programs;
        let analysis = self.analysis;
        if !self.columns.insert(column.clone()) {
            return;
        }
        let mut chain = chain.clone();
        for member in column
            .declarations(analysis)
            .into_iter()
            .filter(|it| analysis[it.component].declared.kind == ComponentKind::Table)
        {
            chain = self.list(member, &chain);
        }
        for program in analysis.indices() {
            let accesses = analysis[program].accesses.iter().filter(|access| column.may_be_in(&access.store));
            let stores: Vec<_> = accesses
                .filter(|it| it.columns.iter().any(|it| column.is(&it.name)))
                .map(|it| it.store.to_string())
                .collect();
            if stores.is_empty() {
                continue;
            }
            self.components.insert(program);
            self.impact.stores.extend(stores);
            let declared = &analysis[program].declared;
            let lines =
                analysis[program].accesses.iter().flat_map(|it| &it.columns).filter(|it| column.is(&it.name));
            let methods =
                lines.map(|it| declared.operation_at(it.line).filter(|_| !analysis.is_mainframe(program)));
            self.code.extend(methods.map(|it| {
                (program, it.map(|it| declared.members[it as usize].name.clone()).unwrap_or_default())
            }));
            let Some(logic) = programs.logic(program) else { continue };
            for (statement, access) in
                data_access(&logic).filter(|(_, it)| it.stores.iter().any(|it| column.may_be_in(it)))
            {
                for (used, host) in access
                    .columns
                    .iter()
                    .filter(|it| column.is(&it.name))
                    .filter_map(|it| Some((it, it.host.as_ref()?)))
                {
                    let direction =
                        if used.role == UseRole::Read { Direction::Forward } else { Direction::Backward };
                    let from = Chain {
                        via: if chain.via.is_empty() { column.name.clone() } else { chain.via.clone() },
                        ..chain.clone()
                    };
                    self.arrive(
                        program,
                        &logic.variables,
                        host,
                        Within::Whole,
                        direction,
                        &self.link(&from, direction, statement),
                    );
                }
            }
        }
        if let Some(table) = column.owner.filter(|_| !chain.via.is_empty()) {
            self.impact.stores.insert(table.to_uppercase());
        }
    }

    /// From a record to the same position in the records that others read from or write to its store.
    pub(super) fn follow_to_store(
        &mut self,
        logic: &Logic,
        place: &Place,
        access: &StoreAccess,
        chain: &Chain,
    ) {
        let programs = self.programs;
        let (analysis, variables) = (self.analysis, &logic.variables);
        for column in access.columns.iter().filter(|it| {
            it.host
                .as_ref()
                .is_some_and(|host| matches!(place.position.find_in(variables, host), Some(Within::Whole)))
        }) {
            let owner = access.stores.first().filter(|_| access.stores.len() == 1).map(ToString::to_string);
            self.column(Wanted { name: column.name.to_string(), owner }, chain);
        }
        let Some(within) = access.records.iter().find_map(|record| place.position.find_in(variables, record))
        else {
            return;
        };
        self.impact.stores.extend(access.stores.iter().map(ToString::to_string));
        let Within::At { offset, length } = within else { return };
        // A write leads only to reads, since two writers need not share a layout: the lines of a
        // report do not.
        let is_read = access.operation == Operation::Read;
        if is_scratch_file(logic, access) {
            for (statement, other) in data_access(logic).filter(|(_, other)| is_same_file(other, access)) {
                let chain = self.link(chain, Direction::Forward, statement);
                for record in &other.records {
                    self.arrive(place.program, variables, record, within, Direction::Both, &chain);
                }
            }
            if is_read {
                return;
            }
        }
        for store in &access.stores {
            if !self.positions.insert((store.to_string(), offset, length, is_read)) {
                continue;
            }
            let users =
                analysis.indices().filter(|&it| analysis[it].data_access.iter().any(|it| it.store == store));
            for (program, logic) in users.filter_map(|it| Some((it, programs.logic(it)?))) {
                for (statement, other) in data_access(&logic).filter(|(_, other)| {
                    other.stores.contains(store)
                        && (is_read || other.operation == Operation::Read)
                        && !(other.operation == Operation::Read && is_scratch_file(&logic, other))
                }) {
                    let chain = self.link(chain, Direction::Forward, statement);
                    other.records.iter().for_each(|record| {
                        self.arrive(program, &logic.variables, record, within, Direction::Both, &chain)
                    });
                }
            }
        }
    }
}

fn data_access(logic: &Logic) -> impl Iterator<Item = (&Statement, &StoreAccess)> {
    logic.statements().flat_map(|statement| {
        let accesses = if let Action::Data(accesses) = &statement.action { &accesses[..] } else { &[] };
        accesses.iter().map(move |access| (statement, access))
    })
}

/// A program that only writes a file and reads it back finds nobody else's data there.
fn is_scratch_file(logic: &Logic, file: &StoreAccess) -> bool {
    let has =
        |operation| data_access(logic).any(|(_, it)| is_same_file(it, file) && it.operation == operation);
    has(Operation::Open(Mode::WRITE)) && has(Operation::Read) && !has(Operation::Open(Mode::UPDATE))
}

fn is_same_file(one: &StoreAccess, other: &StoreAccess) -> bool {
    one.name.as_field().zip(other.name.as_field()).is_some_and(|(one, other)| one.name == other.name)
}
