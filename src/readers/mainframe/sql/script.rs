//! A file of SQL, divided into its statements and routines.

use super::ddl::Schema;
use super::routines::{self, Head};
use super::statement::read_statements;
use crate::facts::{ComponentKind, Member, MemberKind};
use crate::readers::mainframe::builder::{self, ComponentBuilder, File};
use crate::readers::mainframe::comments::Comments;
use crate::readers::mainframe::facts::Target;
use crate::readers::mainframe::{Scanned, without_sequence_number};
use crate::readers::sql::{Cursors, lexer};
use crate::readers::token::{Token, Tokens};

pub fn scan(file: &File) -> Scanned {
    let (tokens, comments) = tokens((1..).zip(file.text.lines().map(without_sequence_number)));
    let (mut schema, mut builders) = (Schema::new(&comments, file.builder(ComponentKind::File)), Vec::new());
    for statement in statements(&tokens) {
        match Head::of(statement) {
            Some(head) => routines::read(&head, statement, &comments, &mut builders),
            None => schema.read(statement),
        }
    }
    let Schema { tables, mut loose, .. } = schema;
    builders.extend(tables);
    builders.sort_by_key(|builder| builder.declared.lines.start);
    let header = comments.purpose(1, tokens.first().map_or(1, |token| token.line), &file.member);
    match builders.as_mut_slice() {
        [] => {
            loose.declared.doc = header;
            loose.declared.routine_calls =
                read_statements(&tokens, &mut Cursors::default(), &mut loose).calls;
            builders.push(loose);
        }
        [only] if only.declared.doc.is_empty() => only.declared.doc = header,
        _ => {}
    }
    builder::finish(builders, &comments)
}

/// Adds the tables that a job creates in its input to that job, as members.
pub fn read_input(input: &[(u32, &str)], job: &mut ComponentBuilder) {
    let (tokens, comments) = tokens(input.iter().copied());
    let mut schema = Schema::new(&comments, ComponentBuilder::default());
    statements(&tokens).into_iter().for_each(|statement| schema.read(statement));
    for ComponentBuilder { declared, .. } in schema.tables {
        job.define(Target::Table, &declared.name);
        job.mention(&declared.name);
        let (name, lines, doc) = (declared.name, declared.lines, declared.doc);
        let parent = Some(job.add_member(Member {
            name,
            kind: MemberKind::Type,
            lines,
            doc,
            is_stored: true,
            ..Member::default()
        }));
        for column in declared.members {
            job.mention(&column.name);
            job.add_member(Member { parent, ..column });
        }
    }
}

fn tokens<'a>(lines: impl Iterator<Item = (u32, &'a str)>) -> (Vec<Token>, Comments) {
    let mut comments = Comments::default();
    let tokens = lexer::tokens(lines, |line, text, is_trailing| match is_trailing {
        true => comments.add_trailing(line, text),
        false => comments.add(line, text),
    });
    (tokens, comments)
}

/// Scripts end their statements in many ways, so a line that starts a new one ends the last too.
/// A routine is one statement, with all those in its body.
fn statements(tokens: &[Token]) -> Vec<&[Token]> {
    let starts_line =
        |at: usize| at == 0 || tokens.get(at).is_none_or(|token| tokens[at - 1].line < token.line);
    let (mut statements, mut start, mut open_blocks) = (Vec::new(), 0, 0_usize);
    let mut in_routine = Head::of(tokens).is_some();
    for at in 0..tokens.len() {
        let (word, next) = (tokens.text(at), if starts_line(at + 1) { "" } else { tokens.text(at + 1) });
        match word {
            "BEGIN" if !matches!(next, "TRAN" | "TRANSACTION" | "DISTRIBUTED" | "WORK" | ";") => {
                open_blocks += 1
            }
            "CASE" if starts_line(at) || tokens.text(at - 1) != "END" => open_blocks += 1,
            "END" if !matches!(next, "IF" | "LOOP" | "WHILE" | "REPEAT" | "FOR") => {
                open_blocks = open_blocks.saturating_sub(1);
            }
            _ => {}
        }
        let is_separator = matches!(word, "GO" | "/")
            && starts_line(at)
            && starts_line(at + 1)
            && (word == "GO" || !in_routine || open_blocks == 0);
        let starts_another = starts_line(at + 1) && {
            let rest = tokens.tail(at + 1);
            let is_definition = matches!(rest.text(0), "CREATE" | "GRANT")
                || rest.text(0) == "ALTER" && rest.text(1) == "TABLE"
                || matches!(rest.text(0), "COMMENT" | "LABEL") && rest.text(1) == "ON";
            let is_in_body = in_routine && (open_blocks > 0 || rest.text(2).starts_with('#'));
            is_definition && !is_in_body
                || matches!(rest.text(0), "CREATE" | "ALTER") && Head::of(rest).is_some()
        };
        if is_separator || starts_another || word == ";" && !in_routine || at + 1 == tokens.len() {
            statements.push(&tokens[start..at + usize::from(!is_separator)]);
            (start, open_blocks, in_routine) = (at + 1, 0, Head::of(tokens.tail(at + 1)).is_some());
        }
    }
    statements.retain(|statement| !statement.is_empty());
    statements
}
