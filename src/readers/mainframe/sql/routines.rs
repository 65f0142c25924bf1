//! Stored procedures, functions, triggers and packages: PL/SQL, T-SQL, SQL PL and their like.

use super::ddl::span;
use super::statement::read_statements;
use crate::facts::{ComponentKind, EntryKind, EntryPoint, Member, MemberKind, Place};
use crate::readers::mainframe::builder::ComponentBuilder;
use crate::readers::mainframe::comments::Comments;
use crate::readers::mainframe::facts::Target;
use crate::readers::sql::Cursors;
use crate::readers::sql::words::{Dotted, name, unqualified};
use crate::readers::token::{Token, Tokens};

/// The opening of a routine.
pub struct Head<'a> {
    kind: ComponentKind,
    name: &'a str,
    /// The position after the name.
    end: usize,
}

impl<'a> Head<'a> {
    /// Tools that export a database may leave `CREATE` out.
    pub fn of(tokens: &'a [Token]) -> Option<Self> {
        const OPENING: &[&str] =
            &["CREATE", "OR", "REPLACE", "ALTER", "EDITIONABLE", "NONEDITIONABLE", "CONSTRAINT"];
        const KINDS: &[&str] = &["PROCEDURE", "PROC", "FUNCTION", "TRIGGER", "PACKAGE"];
        let mut at = tokens[..tokens.len().min(6)].skipping(0, OPENING);
        if tokens.text(at) == "DEFINER" {
            at = (at..at + 10).find(|&at| KINDS.contains(&tokens.text(at)))?;
        }
        let kind = match tokens.text(at) {
            "PROCEDURE" | "PROC" | "FUNCTION" => ComponentKind::Routine,
            "TRIGGER" => ComponentKind::Trigger,
            "PACKAGE" => ComponentKind::Package,
            "TYPE" if tokens.text(at + 1) == "BODY" => ComponentKind::Package,
            _ => return None,
        };
        let (name, end) = unqualified(tokens, tokens.skipping(at + 1, &["BODY", "IF", "NOT", "EXISTS"]))?;
        let is_changed_only =
            matches!(tokens.text(end), "ENABLE" | "DISABLE" | "COMPILE" | "OWNER" | "RENAME");
        let has_owner = tokens.text(0) == "ALTER" && tokens.text(tokens.after_parentheses(end)) == "OWNER";
        (!is_changed_only && !has_owner).then_some(Self { kind, name, end })
    }
}

/// Adds the routine to `builders`. A package's body joins the specification just before it.
pub fn read(head: &Head, tokens: &[Token], comments: &Comments, builders: &mut Vec<ComponentBuilder>) {
    let lines = span(tokens);
    let is_same =
        |last: &mut ComponentBuilder| last.declared.name == head.name && last.declared.kind == head.kind;
    let mut builder = builders.pop_if(is_same).unwrap_or_else(|| {
        let mut builder = ComponentBuilder::new(head.name.into(), head.kind, lines);
        builder.declared.doc = comments.of_routine(lines.start, head.name);
        builder.define(Target::Program, head.name);
        builder.mention(head.name);
        builder
    });
    builder.declared.lines.end = lines.end;
    let body = tokens.tail(head.end);
    let calls = read_statements(body, &mut Cursors::default(), &mut builder).calls;
    builder.declared.routine_calls.extend(calls);
    add_calls(body, &mut builder);
    match head.kind {
        ComponentKind::Package => add_operations(body, comments, &mut builder),
        ComponentKind::Trigger => add_event(body, &mut builder),
        _ => {}
    }
    builders.push(builder);
}

/// Most dialects call a routine by its bare name, so every name that could be a call is kept.
fn add_calls(tokens: &[Token], builder: &mut ComponentBuilder) {
    for at in 0..tokens.len() {
        let before = tokens.text(at.wrapping_sub(1));
        let is_other = matches!(
            before,
            "." | "END" | "PROCEDURE" | "FUNCTION" | "INTO" | "CALL" | "EXEC" | "EXECUTE" | "PERFORM"
        );
        if let Some(called) = name(tokens, at).filter(|_| !is_other).and(Dotted::at(tokens, at))
            && (tokens.text(called.end) == "("
                || !called.qualifier.is_empty()
                || tokens.text(called.end) == ";"
                    && matches!(before, ";" | "BEGIN" | "THEN" | "ELSE" | "LOOP"))
        {
            builder.declared.routine_calls.push((called.text(), tokens[at].line));
        }
    }
}

/// The procedures and functions of a package. Each lasts until the next.
fn add_operations(tokens: &[Token], comments: &Comments, builder: &mut ComponentBuilder) {
    let is_start = |token: &Token| matches!(&*token.text, "PROCEDURE" | "FUNCTION");
    let announced = std::mem::take(&mut builder.declared.members);
    let docs: rustc_hash::FxHashMap<_, _> =
        announced.iter().map(|member| (member.name.as_str(), &member.doc)).collect();
    for routine in tokens.chunk_by(|_, next| !is_start(next)).filter(|routine| is_start(&routine[0])) {
        let Some(name) = routine.word(1) else { continue };
        let lines = span(routine);
        let mut doc = comments.of_routine(lines.start, name);
        if let Some(&announced) = docs.get(name).filter(|_| doc.is_empty()) {
            doc.clone_from(announced);
        }
        builder.define(Target::Program, name);
        builder.add_member(Member {
            name: name.into(),
            kind: MemberKind::Operation,
            lines,
            doc,
            ..Member::default()
        });
    }
}

/// The database starts a trigger, when its table is changed.
fn add_event(tokens: &[Token], builder: &mut ComponentBuilder) {
    let head = (0..tokens.len())
        .take_while(|&at| !matches!(tokens.text(at), "AS" | "BEGIN" | "DECLARE" | "EXECUTE" | "EACH"));
    let events: Vec<_> = head
        .clone()
        .map(|at| tokens.text(at))
        .filter(|word| matches!(*word, "INSERT" | "UPDATE" | "DELETE"))
        .collect();
    let Some(on) = head.clone().find(|&at| tokens.text(at) == "ON") else { return };
    let Some((table, _)) = unqualified(tokens, on + 1) else { return };
    builder.refer_to(Target::Table, table, tokens[on].line);
    let name = match events.join(" or ") {
        events if events.is_empty() => format!("trigger on {table}"),
        events => format!("trigger on {events} of {table}"),
    };
    builder.declared.entry_points.push(EntryPoint::new(EntryKind::Other, &name, Place::at(tokens[on].line)));
}
