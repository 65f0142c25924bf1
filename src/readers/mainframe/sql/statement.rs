//! Adds what SQL statements say to the component that holds them.

use crate::facts::{ClueKind, UseRole};
use crate::readers::mainframe::builder::ComponentBuilder;
use crate::readers::mainframe::facts::Target;
use crate::readers::sql::words::name;
use crate::readers::sql::{Cursors, Sql, read_tokens};
use crate::readers::token::Token;

/// The statement of an `EXEC SQL` block.
pub fn read_statement(tokens: &[Token], cursors: &mut Cursors, builder: &mut ComponentBuilder) -> Sql {
    let sql = read_statements(tokens, cursors, builder);
    for host in &sql.hosts {
        builder.clue(&host.name, ClueKind::Column, &host.column, host.line);
        if host.role != UseRole::Test || !host.column.is_empty() {
            builder.unit.records.push(host.name.clone());
        }
    }
    // On the mainframe, a stored procedure is a program like any other.
    for (routine, line) in sql.calls.iter().filter(|_| tokens[0].text == "CALL") {
        builder.refer_to(Target::Program, routine.rsplit('.').next().unwrap_or_default(), *line);
    }
    sql
}

pub(super) fn read_statements(
    tokens: &[Token],
    cursors: &mut Cursors,
    builder: &mut ComponentBuilder,
) -> Sql {
    for word in (0..tokens.len()).filter_map(|at| name(tokens, at)) {
        builder.mention(word.trim_start_matches('@'));
    }
    let sql = read_tokens(tokens, cursors);
    for access in &sql.accesses {
        builder.access_table(&access.store, access.mode, access.place.line);
        if let Some(added) = builder.unit.accesses.last_mut() {
            added.columns.clone_from(&access.columns);
        }
    }
    sql
}
