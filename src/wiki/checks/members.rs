//! Whether the member in `Class.member` belongs to that class.

use super::Fault;
use super::code::{Code, Unit};
use super::words::{Words, name_in, property_of, qualified, without_number, words};
use crate::facts::{ComponentIndex, ComponentKind, Lines};
use crate::wiki::citation::Sources;

/// What the languages give every class or enum.
const UNIVERSAL: [&str; 16] = [
    "class",
    "this",
    "new",
    "super",
    "prototype",
    "constructor",
    "tostring",
    "equals",
    "hashcode",
    "gethashcode",
    "getclass",
    "values",
    "valueof",
    "name",
    "ordinal",
    "compareto",
];

pub fn fault(code: &Code<'_>, sources: &Sources<'_>, span: &str) -> Option<Fault> {
    let name = name_in(span).filter(|name| !name.contains('/') && sources.named(name).is_empty())?;
    let (Some(class), member) = qualified(name) else { return None };
    // A data set's name and a package's have several dots, and may hold a component's name by chance.
    let is_data_set = name.matches('.').count() > 1 && !name.contains(char::is_lowercase);
    let mut classes = code.components_called(class);
    classes.retain(|&class| lists_its_members(code.analysis[class].declared.kind));
    if classes.is_empty() || is_data_set || classes.iter().any(|&class| may_have(code, class, member)) {
        return None;
    }
    let owners = code
        .called(member)
        .into_iter()
        .filter(|unit| unit.routine.is_some() && sources.is_in_scope(unit.component));
    let owner = owners.map(|unit| code.name(Unit::whole(unit.component)).to_owned()).next();
    Some(Fault::Member { class: class.to_owned(), member: member.to_owned(), owner })
}

fn lists_its_members(kind: ComponentKind) -> bool {
    use ComponentKind::{Class, Enum, Interface, Job, Program, Struct, Table};
    matches!(kind, Class | Interface | Enum | Struct | Program | Job | Table)
}

fn may_have(code: &Code<'_>, class: ComponentIndex, member: &str) -> bool {
    let (analysis, family) = (code.analysis, code.family(class));
    let (declared, profile) = (&analysis[class].declared, analysis.file_of(class).profile());
    if !member.contains(char::is_alphabetic) || UNIVERSAL.contains(&member.to_lowercase().as_str()) {
        return true;
    }
    // A property is spoken of by its field or its accessors, whichever the class has.
    let stem = |name: &str| property_of(name).unwrap_or(without_number(name)).to_lowercase();
    let mut members = family.iter().flat_map(|&relative| &analysis[relative].declared.members);
    if members.any(|it| stem(&it.name) == stem(member)) {
        return true;
    }
    // Where members are made by assigning to them, or outside the class, the list is not whole.
    let is_listed_whole = profile.has_statements || declared.kind == ComponentKind::Table;
    let is_in_its_file = || family.iter().any(|&it| Words::of(&analysis.file_of(it).text).has(member));
    !is_listed_whole && is_in_its_file()
        || may_inherit_unseen(code, &family) && is_used_on(code, class, member)
}

/// Whether one of them may get members from a library's class or from an annotation. The interfaces
/// of a class give it none that it does not declare.
fn may_inherit_unseen(code: &Code<'_>, family: &[ComponentIndex]) -> bool {
    let analysis = code.analysis;
    let mut types = family.iter().filter(|&&it| analysis[it].declared.kind != ComponentKind::Mapper);
    types.any(|&component| {
        let (file, declared) = (analysis.file_of(component), &analysis[component].declared);
        let first_member = declared.members.first().map_or(declared.lines.end, |member| member.lines.start);
        let head = file.slice(Lines { end: first_member, ..declared.lines });
        let supertypes = head.rsplit_once(" extends ").or(head.rsplit_once(':')).map_or("", |(_, rest)| rest);
        let is_interface =
            |name: &str| name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase));
        let is_unseen = |name: &str| {
            code.components_called(name).is_empty()
                && (declared.kind == ComponentKind::Interface || !is_interface(name))
        };
        let has_unseen_parent = words(supertypes).next().is_some_and(is_unseen);
        has_unseen_parent || file.text.contains("lombok") || !file.profile().has_statements
    })
}

/// A member from a library's class shows only by its use: in the class, or by one of its users. One
/// that no class of ours declares can hardly have been put on the wrong one.
fn is_used_on(code: &Code<'_>, class: ComponentIndex, member: &str) -> bool {
    let analysis = code.analysis;
    let uses_it = |user: &ComponentIndex| {
        let edges =
            analysis[*user].edges.iter().filter(|edge| edge.target == class && edge.place.path.is_none());
        let mut lines = edges.map(|edge| Lines { start: edge.place.line, end: edge.place.line });
        lines.any(|line| Words::of(analysis.file_of(*user).slice(line)).has(member))
    };
    let inherits_it = || {
        let text = analysis.code(class);
        text.match_indices(member).any(|(at, _)| {
            let before = &text[..at];
            ["this.", "super.", "self.", "base.", " ", "("].iter().any(|lead| before.ends_with(lead))
        })
    };
    let is_library_interface = analysis[class].declared.kind == ComponentKind::Interface;
    code.called(member).is_empty()
        || is_library_interface
        || inherits_it()
        || analysis[class].used_by.iter().any(uses_it)
}
