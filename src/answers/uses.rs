//! Where a field or a column is declared, set, tested and read.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Serialize;

use super::fields::{Wanted, columns_of, declared_line, mentioning, unfollowed_languages, with_copiers};
use crate::facts::logic::MemberIndex;
use crate::facts::{Analysis, ComponentId, ComponentIndex, ComponentKind, Lines, MemberKind, UseRole, paths};

/// The most doubtful places that a note names. The rest are counted.
const MOST_UNSURE: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Declare,
    Set,
    Test,
    Read,
}

impl From<UseRole> for Role {
    fn from(role: UseRole) -> Self {
        match role {
            UseRole::Set => Self::Set,
            UseRole::Test => Self::Test,
            UseRole::Read => Self::Read,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Use {
    pub role: Role,
    pub path: String,
    pub line: u32,
    /// As it is spelled there.
    pub name: String,
    pub component: ComponentId,
    /// The line itself.
    pub text: String,
}

pub struct Uses {
    /// By role, then by place.
    pub uses: Vec<Use>,
    pub notes: Vec<String>,
}

pub fn uses(analysis: &Analysis, wanted: &[Wanted]) -> Uses {
    let declarations: Vec<_> = wanted.iter().flat_map(|it| it.declarations(analysis)).collect();
    let mut columns = wanted.to_vec();
    columns.extend(declarations.iter().flat_map(|&member| columns_of(analysis, member)));
    let conditions = declarations.iter().flat_map(|&member| conditions_on(analysis, member));
    let names = wanted.iter().map(|it| it.name.as_str()).chain(conditions);
    let mentioning: BTreeSet<_> = names.flat_map(|name| mentioning(analysis, name)).collect();
    let has_code = |it: &ComponentIndex| {
        analysis[*it].declared.members.iter().any(|it| it.kind == MemberKind::Operation)
    };
    let programs = &with_copiers(analysis, mentioning.iter().copied().filter(has_code)) | &mentioning;

    let declared = declarations.iter().map(|&member| {
        let (path, field) = (&analysis.file_of(member.component).path, &analysis[member]);
        located(analysis, member.component, Role::Declare, &field.name, path, declared_line(analysis, member))
    });
    let (uses, unsure): (Vec<_>, Vec<_>) =
        programs.par_iter().map(|&it| in_statements(analysis, it, wanted)).unzip();
    let (mut uses, unsure) = (uses.concat(), unsure.concat());
    uses.extend(
        analysis.indices().flat_map(|it| in_sql(analysis, it, &columns, &declarations)).chain(declared),
    );
    uses.sort();
    uses.dedup_by(|a, b| (a.role, &a.path, a.line) == (b.role, &b.path, b.line));
    let unfollowed = unfollowed_languages(analysis, mentioning);
    let unfollowed = unfollowed.map(|note| note + ", so each mention there counts as a read.");
    let unsure = (!unsure.is_empty()).then(|| {
        let more = unsure.len().saturating_sub(MOST_UNSURE);
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        let places = unsure[..unsure.len().min(MOST_UNSURE)].join(", ");
        format!("The name also stands on a value whose class is not known, at {places}{more}.")
    });
    Uses { uses, notes: unfollowed.into_iter().chain(unsure).collect() }
}

/// The names of a field's 88 levels.
fn conditions_on(analysis: &Analysis, field: MemberIndex) -> impl Iterator<Item = &str> {
    let members = analysis[field.component].declared.members.iter();
    members
        .filter(move |it| it.kind == MemberKind::Value && it.parent == Some(field.member))
        .map(|it| it.name.as_str())
}

/// The uses, and the `File:line` of each statement that may be one more.
fn in_statements(
    analysis: &Analysis,
    component: ComponentIndex,
    wanted: &[Wanted],
) -> (Vec<Use>, Vec<String>) {
    let Some(logic) = analysis.logic(component) else {
        return (in_text(analysis, component, wanted), Vec::new());
    };
    let is_wanted = |(index, _)| wanted.iter().any(|it| it.is_variable(analysis, &logic.variables, index));
    let is_wanted: Vec<bool> = logic.variables.iter().map(is_wanted).collect();
    let (mut uses, mut understood) = (Vec::new(), BTreeSet::new());
    for statement in logic.statements() {
        for (role, field) in statement.uses() {
            if wanted.iter().any(|it| it.is(&field.name) && (field.variable.is_some() || it.owner.is_none()))
            {
                understood.insert(field.line);
            }
            let by_name = || wanted.iter().any(|it| it.is(&field.name) && it.owner.is_none());
            if field.variable.map_or_else(by_name, |variable| is_wanted[variable.0 as usize]) {
                let path = &analysis[statement.span.file].path;
                uses.push(located(analysis, component, role.into(), &field.name, path, field.line));
            }
        }
    }
    let file = analysis.file_of(component);
    let routines = logic.routines.iter().filter(|_| !file.profile().is_mainframe);
    let lines = routines.flat_map(|it| (it.span.lines.start..).zip(file.slice(it.span.lines).lines()));
    let unsure = lines.filter(|(line, text)| !understood.contains(line) && selects_member(text, wanted));
    (uses, unsure.map(|(line, _)| format!("{}:{line}", paths::name(&file.path))).collect())
}

/// Whether a line of code holds `.total`, `.getTotal` or `.setTotal`.
fn selects_member(line: &str, wanted: &[Wanted]) -> bool {
    let code = line.split("//").next().filter(|code| !code.trim_start().starts_with(['*', '/']));
    let outside_strings = code.unwrap_or_default().split('"').step_by(2);
    let members = outside_strings.flat_map(|code| code.split('.').skip(1));
    let mut names = members.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    names.any(|name| {
        let mut fields = ["", "get", "set", "is"].into_iter().filter_map(|verb| name.strip_prefix(verb));
        fields.any(|field| wanted.iter().any(|it| it.is(field)))
    })
}

/// The lines that hold the name, for a language whose statements are not followed.
fn in_text(analysis: &Analysis, component: ComponentIndex, wanted: &[Wanted]) -> Vec<Use> {
    let (file, declared) = (analysis.file_of(component), &analysis[component].declared);
    if file.profile().is_mainframe || file.profile().has_statements {
        return Vec::new();
    }
    let lines =
        analysis[component].spans.iter().flat_map(|&span| (span.start..).zip(file.slice(span).lines()));
    let mentions = lines.filter_map(|(line, text)| {
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let word = words.find(|word| wanted.iter().any(|it| it.is(word)))?;
        let is_declaration = declared.members.iter().any(|it| it.lines.start == line && it.name == word);
        (!is_declaration).then(|| located(analysis, component, Role::Read, word, &file.path, line))
    });
    mentions.collect()
}

/// The statements that name a wanted column, or every column of a table that has one.
fn in_sql(
    analysis: &Analysis,
    component: ComponentIndex,
    wanted: &[Wanted],
    declarations: &[MemberIndex],
) -> Vec<Use> {
    let mut uses = Vec::new();
    for access in &analysis[component].accesses {
        let in_table = |member: &&MemberIndex| {
            let table = &analysis[member.component].declared;
            table.kind == ComponentKind::Table && table.name.eq_ignore_ascii_case(&access.store)
        };
        for column in &access.columns {
            let name = match column.name.as_str() {
                "*" => declarations.iter().find(in_table).map(|&member| analysis[member].name.as_str()),
                name => wanted.iter().any(|it| it.is(name) && it.may_be_in(&access.store)).then_some(name),
            };
            let path = analysis.path_of(component, &access.place);
            let qualified = name.map(|name| format!("{}.{name}", access.store));
            uses.extend(
                qualified
                    .map(|name| located(analysis, component, column.role.into(), &name, path, column.line)),
            );
        }
    }
    uses
}

fn located(
    analysis: &Analysis,
    component: ComponentIndex,
    role: Role,
    name: &str,
    path: &str,
    line: u32,
) -> Use {
    let file = analysis.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok();
    let text = file.map_or("", |file| analysis.files[file].slice(Lines { start: line, end: line }));
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    Use {
        role,
        path: path.to_owned(),
        line,
        name: name.to_owned(),
        component: analysis[component].id.clone(),
        text,
    }
}
