//! Getters and setters that only return or assign the field of their own name.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::{Abridgement, Omission, only};
use crate::facts::{Component, Member, MemberKind, SourceFile};

const LONGEST_ACCESSOR: u32 = 8;

pub fn drop_trivial(file: &SourceFile, component: &Component, abridgement: &mut Abridgement) {
    let members = &component.declared.members;
    let fields = LazyCell::new(|| {
        let fields = members.iter().filter(|member| member.kind == MemberKind::Field);
        fields.map(|field| field.name.trim_start_matches('$')).collect::<FxHashSet<_>>()
    });
    for member in members {
        if member.kind == MemberKind::Operation
            && member.lines.end < member.lines.start + LONGEST_ACCESSOR
            && let Some(field) = field_behind(&member.name, file.slice(member.lines))
            && fields.contains(field.as_str())
            && !is_remarked_on(file, member, abridgement)
        {
            abridgement.leave_out(member.lines, Omission::Accessors);
        }
    }
}

/// Whether a comment or an annotation above it stays, and would seem to belong to the next member.
fn is_remarked_on(file: &SourceFile, member: &Member, abridgement: &Abridgement) -> bool {
    let above = (1..member.lines.start).rev().map(|line| (line, file.slice(only(line)).trim()));
    let nearest = above.take(LONGEST_ACCESSOR as usize).find(|(_, text)| !text.is_empty());
    nearest.is_some_and(|(line, text)| {
        !abridgement.is_dropped(line) && (text.starts_with(['/', '*', '@', '[', '#']) || text.ends_with("*/"))
    })
}

/// The field that the method `name` returns or assigns, if `code` is that method and does no more.
fn field_behind(name: &str, code: &str) -> Option<String> {
    let verb = name.get(..3).filter(|it| it.eq_ignore_ascii_case("get") || it.eq_ignore_ascii_case("set"));
    let verb = verb.or(name.get(..2).filter(|it| it.eq_ignore_ascii_case("is")))?;
    let last_word = code.split(')').next()?.rsplit(|c: char| !is_in_word(c)).find(|word| !word.is_empty());
    let code: String = code.split_whitespace().collect();
    let (head, body) = code.strip_prefix("@Override").unwrap_or(&code).split_once('{')?;
    let (before, parameter) = head.split_once(')')?.0.split_once('(')?;
    let is_bare = !head.contains(['@', '/', ';', '=', '}', '#']) && !head.starts_with('[');
    if !is_bare || !before.ends_with(name) || before.contains("synchronized") {
        return None;
    }
    let statement = body.strip_suffix(";}")?;
    let field = if verb.eq_ignore_ascii_case("set") {
        let (target, value) = statement.split_once('=')?;
        let is_typed_after = parameter.strip_prefix(value).is_some_and(|rest| rest.starts_with(':'));
        let has_one_parameter = !parameter.split(['<', '>']).step_by(2).any(|part| part.contains(','));
        let is_parameter = has_one_parameter && (last_word == Some(value) || is_typed_after);
        // `rate = rate` sets nothing, which a reader must be able to see.
        Some(without_receiver(target)).filter(|_| is_parameter && target != value)?
    } else {
        without_receiver(statement.strip_prefix("return").filter(|_| parameter.is_empty())?)
    };
    let bare = field.trim_start_matches('_');
    (bare.eq_ignore_ascii_case(&name[verb.len()..]) || bare == name).then(|| field.to_owned())
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

fn without_receiver(field: &str) -> &str {
    ["this.", "$this->", "this->"].iter().find_map(|receiver| field.strip_prefix(receiver)).unwrap_or(field)
}
