//! An SQL statement inside a program.

use rustc_hash::FxHashSet;

use super::{access, assign, keyword, label};
use crate::facts::logic::{
    AccessMethod, Action, Column, Expression, Field, Operation, Selection, Statement, StoreAccess,
};
use crate::facts::{Access, UseRole};
use crate::readers::mainframe::token::{Token, Tokens};
use crate::readers::sql::Sql;

/// `sql` is what the SQL reader made of `tokens`.
pub fn read_sql(statement: &mut Statement, tokens: &[Token], sql: Sql) {
    let verb = tokens.text(0);
    if verb == "WHENEVER" {
        if (0..tokens.len()).any(|at| matches!(tokens.text(at), "GO" | "GOTO")) {
            statement.action = Action::Handle(vec![label(tokens.text(tokens.len() - 1))]);
        }
        return;
    }
    let mut accesses: Vec<_> = sql.accesses.iter().map(|it| table_access(verb, it)).collect();
    let (mut paired, hosts) = (FxHashSet::default(), hosts(tokens));
    for host in sql.hosts.iter().filter(|host| !host.column.is_empty()) {
        let Some((_, field)) = hosts.iter().find(|(_, field)| field.name == host.name) else { continue };
        let table = Expression::Text(host.table.clone());
        let is_written = |it: &StoreAccess| it.operation != Operation::Read;
        let own =
            accesses.iter().position(|it| it.name == table && (host.role != UseRole::Set || is_written(it)));
        // A `FETCH` names no table itself, but reads that of its cursor.
        let own = own.or_else(|| {
            let fetched = access(AccessMethod::Table, Operation::Read, table, Vec::new());
            accesses.extend((verb == "FETCH" && !host.table.is_empty()).then_some(fetched));
            accesses.len().checked_sub(1)
        });
        let Some(StoreAccess { columns, .. }) = own.map(|own| &mut accesses[own]) else { continue };
        columns.retain(|it| it.host.is_some() || (&it.name, it.role) != (&host.column, host.role));
        let field = Some(Field { line: host.line, ..field.clone() });
        columns.push(Column { name: host.column.clone(), line: host.line, role: host.role, host: field });
        paired.insert(&host.name);
    }
    for (is_filled, host) in hosts.into_iter().filter(|(_, host)| !paired.contains(&host.name)) {
        match is_filled {
            true => assign(statement, vec![host], keyword("ROW")),
            false => statement.reads.push(Expression::Field(host)),
        }
    }
    if !accesses.is_empty() {
        statement.action = Action::Data(accesses);
    }
}

fn table_access(verb: &str, found: &Access) -> StoreAccess {
    let operation = match verb {
        "DECLARE" => Operation::Position,
        _ if !found.mode.writes => Operation::Read,
        "INSERT" => Operation::Insert,
        "DELETE" | "TRUNCATE" => Operation::Delete,
        _ => Operation::Update,
    };
    let columns = found.columns.iter().map(|it| Column {
        name: it.name.clone(),
        line: it.line,
        role: it.role,
        host: None,
    });
    StoreAccess {
        columns: columns.collect(),
        ..access(AccessMethod::Table, operation, Expression::Text(found.store.clone()), Vec::new())
    }
}

/// The host variables, each with whether the statement fills it.
fn hosts(tokens: &[Token]) -> Vec<(bool, Field)> {
    let (mut hosts, mut is_filled) = (Vec::new(), false);
    for at in 0..tokens.len() {
        match tokens.text(at) {
            "INTO" => is_filled = tokens.text(at + 1) == ":",
            "SET" => is_filled = at == 0,
            "FROM" | "WHERE" | "=" => is_filled = false,
            ":" => {
                let qualifier = tokens.word(at + 1).filter(|_| tokens.text(at + 2) == ".");
                let Some(name) = tokens.word(if qualifier.is_some() { at + 3 } else { at + 1 }) else {
                    continue;
                };
                let selection = qualifier
                    .map(|it| Box::new(Selection { qualifiers: vec![it.into()], ..Selection::default() }));
                hosts.push((is_filled, Field { selection, ..Field::new(name, tokens[at].line) }));
            }
            _ => {}
        }
    }
    hosts
}
