//! COBOL programs and copybooks.

mod copy;
mod data;
mod exec;
mod lexer;
mod procedure;
mod reader;
mod reserved;
mod source;
mod symbolic_map;

pub use source::clean;

use super::Scanned;
use super::comments::Comments;
use super::draft::{self, Draft, File, upper};
use super::facts::Target;
use super::token::{Kind, Token, Tokens};
use crate::facts::{ComponentKind, Lines, Member, MemberKind};

pub fn scan(file: &File) -> Scanned {
    let (lines, comments) = source::read(file.text);
    let tokens = lexer::tokens(&lines);
    let programs = programs(&tokens);
    let mut drafts: Vec<Draft> = Vec::new();
    for (number, &tokens) in programs.iter().enumerate() {
        let start = drafts.last().map_or(1, |previous| previous.declared.lines.end + 1).min(file.lines.end);
        let last_line = tokens.last().filter(|_| number + 1 < programs.len()).map(|token| token.line);
        let lines = Lines { start, end: last_line.unwrap_or(file.lines.end).max(start) };
        drafts.push(component(file, tokens, lines, &comments));
    }
    // Others know a member by its name in the library, whatever its PROGRAM-ID says.
    let first = &mut drafts[0];
    if first.declared.kind == ComponentKind::Copybook {
        first.define(Target::Copybook, &file.member);
    } else {
        first.define(Target::Program, &file.member);
    }
    draft::finish(drafts, &comments)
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

fn component(file: &File, tokens: &[Token], lines: Lines, comments: &Comments) -> Draft {
    let identifier = (0..tokens.len()).find(|&at| is_identifier(tokens, at));
    let mut draft = Draft::new(file.member.clone(), ComponentKind::Copybook, lines);
    let mut body = tokens;
    if let Some(at) = identifier {
        let at = at + 1 + usize::from(tokens.of_kind(at + 1, Kind::Period).is_some());
        let name = tokens.word(at).or(tokens.of_kind(at, Kind::Literal)).map(str::trim);
        let name = name.filter(|name| !name.is_empty()).map_or(file.member.clone(), upper);
        draft.define(Target::Program, &name);
        (draft.declared.name, draft.declared.kind) = (name, ComponentKind::Program);
        body = after_identification(tokens.tail(at + 1));
    }
    reader::read(body, comments, &mut draft);
    drop_banners(&mut draft.declared.members, comments);
    symbolic_map::fold(&mut draft, &file.member);

    let is_header = |at: &usize| identifier.is_some() && body.text(*at) == "ENVIRONMENT";
    let header_end = if is_header(&0) { body.get(3).or(body.first()) } else { body.first() };
    let purpose =
        comments.purpose(lines.start, header_end.map_or(lines.end, |it| it.line), &draft.declared.name);
    if identifier.is_none() {
        describe_record(&mut draft, &purpose);
    }
    draft.declared.doc = purpose;
    draft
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
fn describe_record(draft: &mut Draft, purpose: &str) {
    let is_alone = draft.declared.members.iter().filter(|member| member.parent.is_none()).count() == 1;
    match draft.declared.members.first_mut() {
        Some(record) if is_alone && record.kind == MemberKind::Type && record.doc.is_empty() => {
            purpose.clone_into(&mut record.doc);
        }
        Some(field) if !is_alone && field.kind == MemberKind::Field && field.doc == purpose => {
            field.doc.clear()
        }
        _ => {}
    }
}
