//! NATURAL programs, subprograms, subroutines, data areas, copycode, maps and DDMs.

mod boundaries;
mod data;
mod ddm;
mod expansion;
mod format;
mod lexer;
mod map;
mod mentions;
mod operands;
mod procedure;
mod reserved;
mod verbs;

pub use expansion::expand;

use super::builder::{self, ComponentBuilder, File};
use super::comments::{Comments, without_padding};
use super::facts::Target;
use super::statements::Procedure;
use super::token::{Kind, Token, Tokens};
use super::{Scanned, joined};
use crate::facts::ComponentKind;

pub fn scan(file: &File) -> Scanned {
    if ddm::is_ddm(file.text) {
        return ddm::scan(file);
    }
    let (mut tokens, comments) = lexer::tokens(file.text);
    drop_after_end(&mut tokens);
    let (definitions, body) = split_definitions(&tokens);
    let kind = kind(file, definitions, body);
    let mut builder = file.builder(kind);
    builder.unit.parameters =
        data::read(definitions, &comments, &mut builder).into_iter().map(|it| it.name).collect();
    builder.unit.start = body.first().map(|token| token.line);
    mentions::read(body, &mut builder);
    for routine in procedure::read(body, &comments, &mut builder).routines {
        builder.note_effects(&routine.body);
    }
    for token in tokens.iter().filter(|token| token.kind == Kind::Word && reserved::is_name(&token.text)) {
        builder.mention(&token.text);
    }
    let target = match kind {
        ComponentKind::Map => {
            map::read(body, &mut builder);
            Target::Map
        }
        ComponentKind::DataArea | ComponentKind::Copybook => Target::Copybook,
        ComponentKind::Subroutine | ComponentKind::Function => Target::Subroutine,
        _ => Target::Program,
    };
    builder.define(target, &file.member);
    // The header of a data area stands inside its DEFINE DATA. That of a map is the editor's own.
    let first_code = if kind == ComponentKind::DataArea { definitions.get(1) } else { tokens.first() };
    if kind != ComponentKind::Map {
        builder.declared.doc =
            comments.purpose(1, first_code.map_or(file.lines.end, |it| it.line), &file.member);
    }
    builder::finish([builder], &comments)
}

/// The data and the statements of an object whose data areas and copycode are in place.
pub fn read_expanded(tokens: &[Token], builder: &mut ComponentBuilder) -> Procedure {
    let ((definitions, body), comments) = (split_definitions(tokens), Comments::default());
    let parameters = data::read(definitions, &comments, builder);
    Procedure { parameters, ..procedure::read(body, &comments, builder) }
}

pub fn clean(text: &str) -> String {
    joined(lexer::lines(text).map(|line| {
        if line.starts_with("* ") || line.starts_with("**") { without_padding(line) } else { line }
    }))
}

/// The compiler stops at `END`, and authors leave notes and sample output after it.
fn drop_after_end(tokens: &mut Vec<Token>) {
    let is_end = |&at: &usize| {
        let is_apart = |other: usize| tokens.get(other).is_none_or(|it| it.line != tokens[at].line);
        tokens.text(at) == "END"
            && is_apart(at.wrapping_sub(1))
            && is_apart(at + 1)
            && !matches!(tokens.text(at + 1), "OF" | "TRANSACTION")
    };
    if let Some(end) = (0..tokens.len()).find(is_end) {
        tokens.truncate(end + 1);
    }
}

/// What stands between `DEFINE DATA` and `END-DEFINE`, and what follows.
fn split_definitions(tokens: &[Token]) -> (&[Token], &[Token]) {
    let start = (0..tokens.len()).find(|&at| tokens.text(at) == "DEFINE" && tokens.text(at + 1) == "DATA");
    let Some(start) = start.map(|at| at + 2) else { return (&[], tokens) };
    let end = (start..tokens.len()).find(|&at| tokens.text(at) == "END-DEFINE").unwrap_or(tokens.len());
    (&tokens[start..end], tokens.tail(end + 1))
}

/// From the extension, or else from the shape of the code.
fn kind(file: &File, definitions: &[Token], body: &[Token]) -> ComponentKind {
    let ends = (0..body.len()).any(|at| matches!(body.text(at), "END" | "."));
    let is_all_subroutine =
        body.text(0) == "DEFINE" && body.text(body.len().wrapping_sub(2)) == "END-SUBROUTINE";
    match file.extension.as_str() {
        "NSP" => ComponentKind::Program,
        "NSN" | "NSH" => ComponentKind::Subprogram,
        "NSS" => ComponentKind::Subroutine,
        "NSL" | "NSA" | "NSG" => ComponentKind::DataArea,
        "NSC" => ComponentKind::Copybook,
        "NSM" => ComponentKind::Map,
        "NS7" => ComponentKind::Function,
        _ if file.text.contains("* MAP2: ") => ComponentKind::Map,
        _ if body.is_empty() => ComponentKind::DataArea,
        _ if is_all_subroutine => ComponentKind::Subroutine,
        _ if definitions.is_empty() && !ends => ComponentKind::Copybook,
        _ if (0..definitions.len()).any(|at| definitions.text(at) == "PARAMETER") => {
            ComponentKind::Subprogram
        }
        _ => ComponentKind::Program,
    }
}
