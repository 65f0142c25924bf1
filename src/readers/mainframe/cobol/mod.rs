//! COBOL programs and copybooks.

mod boundaries;
mod copy;
mod data;
mod exec;
mod expansion;
mod lexer;
mod operands;
mod procedure;
mod reader;
mod reserved;
mod source;
mod symbolic_map;
mod verbs;

pub use exec::ims_operation;
pub use expansion::expand;
pub use source::clean;

use super::Scanned;
use super::builder::{self, ComponentBuilder, File, upper};
use super::comments::Comments;
use super::facts::{Entry, Target};
use super::statements::Procedure;
use super::token::{Kind, Token, Tokens};
use crate::facts::{ComponentKind, Lines, Member, MemberKind};

pub fn scan(file: &File) -> Scanned {
    let (lines, comments, marks) = source::read(file.text);
    let tokens = lexer::tokens(&lines);
    let programs = programs(&tokens);
    let mut builders: Vec<ComponentBuilder> = Vec::new();
    for (number, &tokens) in programs.iter().enumerate() {
        let start = builders.last().map_or(1, |previous| previous.declared.lines.end + 1).min(file.lines.end);
        let last_line = tokens.last().filter(|_| number + 1 < programs.len()).map(|token| token.line);
        let lines = Lines { start, end: last_line.unwrap_or(file.lines.end).max(start) };
        let mut builder = component(file, tokens, lines, &comments);
        builder.unit.marks = marks.within(lines);
        builders.push(builder);
    }
    // Others know a member by its name in the library, whatever its PROGRAM-ID says.
    let first = &mut builders[0];
    if first.declared.kind == ComponentKind::Copybook {
        first.define(Target::Copybook, &file.member);
    } else {
        first.define(Target::Program, &file.member);
    }
    builder::finish(builders, &comments)
}

/// The data and the statements of a program whose copybooks are in place.
pub fn read_expanded(tokens: &[Token], builder: &mut ComponentBuilder) -> Procedure {
    let identifier = (0..tokens.len()).find(|&at| is_identifier(tokens, at));
    let body = identifier.map_or(tokens, |at| after_identification(tokens.tail(at + 1)));
    reader::read(body, &Comments::default(), builder, true)
}

/// Whether this is a program whose first lines, with its name, come from a copybook.
fn has_copied_header(tokens: &[Token]) -> bool {
    let is_division =
        |at: usize, names: &[&str]| tokens.text(at + 1) == "DIVISION" && names.contains(&tokens.text(at));
    let Some(first) = (0..tokens.len()).find(|&at| is_division(at, &["ENVIRONMENT", "DATA", "PROCEDURE"]))
    else {
        return false;
    };
    let starts_header = matches!(tokens.text(0), "COPY" | "IDENTIFICATION" | "ID" | "CBL" | "PROCESS");
    starts_header
        && (0..first).any(|at| tokens.text(at) == "COPY")
        && (first..tokens.len()).any(|at| is_division(at, &["PROCEDURE"]))
}

fn is_identifier(tokens: &[Token], at: usize) -> bool {
    matches!(tokens.text(at), "PROGRAM-ID" | "FUNCTION-ID")
}

/// The tokens of each program, nested or not. There is always at least one part.
fn programs(tokens: &[Token]) -> Vec<&[Token]> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in (0..tokens.len()).filter(|&at| is_identifier(tokens, at)).skip(1) {
        let has_header = at >= start + 3 && tokens.text(at - 2) == "DIVISION";
        let next = if has_header { at - 3 } else { at };
        parts.push(&tokens[start..next]);
        start = next;
    }
    parts.push(&tokens[start..]);
    parts
}

fn component(file: &File, tokens: &[Token], lines: Lines, comments: &Comments) -> ComponentBuilder {
    let is_filed_as_copybook = matches!(file.extension.as_str(), "CPY" | "COPY" | "COPYBOOK" | "CPB" | "INC");
    let is_only_header =
        || is_filed_as_copybook && !(0..tokens.len()).any(|at| tokens.text(at) == "PROCEDURE");
    let identifier = (0..tokens.len()).find(|&at| is_identifier(tokens, at)).filter(|_| !is_only_header());
    let has_copied_header = identifier.is_none() && !is_filed_as_copybook && has_copied_header(tokens);
    let mut builder = ComponentBuilder::new(file.member.clone(), ComponentKind::Copybook, lines);
    let mut body = tokens;
    if let Some(at) = identifier {
        let at = at + 1 + usize::from(tokens.of_kind(at + 1, Kind::Period).is_some());
        let name = tokens.word(at).or(tokens.of_kind(at, Kind::Literal)).map(str::trim);
        let name = name.filter(|name| !matches!(*name, "" | "COPY")).map_or(file.member.clone(), upper);
        builder.define(Target::Program, &name);
        (builder.declared.name, builder.declared.kind) = (name, ComponentKind::Program);
        body = after_identification(tokens.tail(at + usize::from(tokens.text(at) != "COPY")));
    }
    let procedure = reader::read(body, comments, &mut builder, false);
    builder.unit.parameters = procedure.parameters.into_iter().map(|parameter| parameter.name).collect();
    if has_copied_header {
        builder.declared.kind = ComponentKind::Program;
        if let Some(Entry::Copy { replacing, .. }) = builder.unit.entries.first()
            && let [name] = replacing.as_slice()
        {
            builder.unit.defines.push((Target::Program, name.to.clone()));
        }
    }
    drop_banners(&mut builder.declared.members, comments);
    symbolic_map::fold(&mut builder, &file.member);

    let is_header = |at: &usize| identifier.is_some() && body.text(*at) == "ENVIRONMENT";
    let header_end = if is_header(&0) { body.get(3).or(body.first()) } else { body.first() };
    let purpose =
        comments.purpose(lines.start, header_end.map_or(lines.end, |it| it.line), &builder.declared.name);
    if builder.declared.kind == ComponentKind::Copybook {
        describe_record(&mut builder, &purpose);
    }
    builder.declared.doc = purpose;
    builder
}

/// Skips the free text of `AUTHOR` and its like.
fn after_identification(tokens: &[Token]) -> &[Token] {
    let starts_code = |&at: &usize| {
        matches!(tokens.text(at + 1), "DIVISION" | "SECTION")
            || tokens.text(at) == "COPY" && tokens.of_kind(at + 2, Kind::Period).is_some()
    };
    tokens.tail((0..tokens.len()).find(starts_code).unwrap_or(0))
}

/// A boxed comment that heads a run of fields without comments is about them all, not the first.
fn drop_banners(members: &mut [Member], comments: &Comments) {
    let mut next_is_bare = false;
    for member in members.iter_mut().rev().filter(|member| member.kind != MemberKind::Value) {
        let is_bare = member.doc.is_empty() && member.kind != MemberKind::Operation;
        let is_boxed = comments.is_edge(member.lines.start - 1) && comments.trailing(member.lines).is_empty();
        if member.kind == MemberKind::Field && next_is_bare && is_boxed {
            member.doc.clear();
        }
        next_is_bare = is_bare;
    }
}

/// The header of a copybook describes its record, and never the first of its loose fields.
fn describe_record(builder: &mut ComponentBuilder, purpose: &str) {
    let is_alone = builder.declared.members.iter().filter(|member| member.parent.is_none()).count() == 1;
    match builder.declared.members.first_mut() {
        Some(record) if is_alone && record.kind == MemberKind::Type && record.doc.is_empty() => {
            purpose.clone_into(&mut record.doc);
        }
        Some(field) if !is_alone && field.kind == MemberKind::Field && field.doc == purpose => {
            field.doc.clear()
        }
        _ => {}
    }
}
