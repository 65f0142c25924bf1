//! Which tables a statement reads and writes, and which host variable goes with which column.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::{name, unqualified};
use crate::facts::ClueKind;
use crate::readers::mainframe::draft::Draft;
use crate::readers::mainframe::facts::{Mode, Target};
use crate::readers::mainframe::token::{Token, Tokens};

/// The columns of each cursor that has been declared. An expression has an empty name.
#[derive(Default)]
pub struct Cursors(FxHashMap<CompactString, Vec<CompactString>>);

pub fn read_statement(tokens: &[Token], cursors: &mut Cursors, draft: &mut Draft) {
    for word in (0..tokens.len()).filter_map(|at| name(tokens, at)) {
        draft.mention(word);
    }
    match tokens.text(0) {
        "FETCH" => {
            let columns = (1..tokens.len()).find_map(|at| cursors.0.get(tokens.text(at)));
            pair(columns.map_or(&[], Vec::as_slice), clause(tokens, "INTO"), draft);
            return;
        }
        "DECLARE" => _ = cursors.0.insert(tokens.text(1).into(), columns(clause(tokens, "SELECT"))),
        "SELECT" => pair(&columns(clause(tokens, "SELECT")), clause(tokens, "INTO"), draft),
        "INSERT" => {
            let list = unqualified(tokens, 2).map_or(0, |(_, after)| after);
            pair(&columns(tokens.in_parentheses(list)), clause(tokens, "VALUES").in_parentheses(0), draft);
        }
        "CALL" => {
            if let Some((procedure, _)) = unqualified(tokens, 1) {
                draft.refer_to(Target::Program, procedure, tokens[0].line);
            }
        }
        _ => {}
    }
    for (table, mode, line) in tables(tokens) {
        draft.access_table(table, mode, line);
    }
    for at in (0..tokens.len()).filter(|&at| tokens.text(at + 1) == "=" && tokens.text(at + 2) == ":") {
        if let Some(column) = name(tokens, at) {
            note_host(column, tokens.tail(at + 2), draft);
        }
    }
}

/// The tables that a statement names, with their lines.
pub fn tables(tokens: &[Token]) -> Vec<(&str, Mode, u32)> {
    let defines_query = |&at: &usize| tokens.text(at + 1) == "AS" && tokens.text(at + 2) == "(";
    let queries: rustc_hash::FxHashSet<_> =
        (0..tokens.len()).filter(defines_query).map(|at| tokens.text(at)).collect();
    let mut tables = Vec::new();
    for at in 0..tokens.len() {
        let before = |back| tokens.text(at.wrapping_sub(back));
        let mode = match (before(1), tokens.text(at)) {
            ("DELETE", "FROM") | ("INSERT" | "MERGE", "INTO") | ("TRUNCATE", "TABLE") => Mode::WRITE,
            (_, "UPDATE") if at == 0 => Mode::WRITE,
            (_, "FROM") if before(3) == "EXTRACT" || before(1) == "DISTINCT" => continue,
            (_, "FROM" | "JOIN") => Mode::READ,
            _ => continue,
        };
        let mut next = at + 1;
        while let Some((table, after)) = name(tokens, next).and(unqualified(tokens, next)) {
            if !queries.contains(table) && !matches!(table, "SYSDUMMY1" | "DUAL") {
                tables.push((table, mode, tokens[next].line));
            }
            next = tokens.skipping(after, &["AS"]);
            next += usize::from(name(tokens, next).is_some());
            if tokens.text(next) != "," {
                break;
            }
            next += 1;
        }
    }
    tables
}

/// What follows the first `keyword`, up to the next clause.
fn clause<'a>(tokens: &'a [Token], keyword: &str) -> &'a [Token] {
    let start = (0..tokens.len()).find(|&at| tokens.text(at) == keyword).map_or(tokens.len(), |at| at + 1);
    let end = (start..tokens.len()).find(|&at| matches!(tokens.text(at), "INTO" | "FROM"));
    &tokens[start..end.unwrap_or(tokens.len())]
}

fn columns(list: &[Token]) -> Vec<CompactString> {
    let column = |item: &[Token]| {
        let named =
            unqualified(item, item.skipping(0, &["DISTINCT"])).filter(|&(_, after)| after == item.len());
        named.map(|(column, _)| column.into()).unwrap_or_default()
    };
    list.comma_separated().into_iter().map(column).collect()
}

/// One host structure may stand for all the columns, so lists of unequal length are not paired.
fn pair(columns: &[CompactString], hosts: &[Token], draft: &mut Draft) {
    let hosts = hosts.comma_separated();
    for (at, host) in hosts.iter().enumerate() {
        let column = columns.get(at).filter(|_| columns.len() == hosts.len());
        note_host(column.map_or("", |column| column), host, draft);
    }
}

fn note_host(column: &str, host: &[Token], draft: &mut Draft) {
    if let Some((variable, _)) = unqualified(host, 1).filter(|_| host.text(0) == ":") {
        draft.clue(variable, ClueKind::Column, column, host[0].line);
        draft.unit.records.push(variable.into());
    }
}
