//! The declarations that a prompt's code uses from elsewhere: a copybook's fields, the signatures
//! that it calls, and the data of a program whose logic was cut from it.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::excerpt::Shown;
use super::listing::names;
use super::member_index::{MemberIndex, parent};
use super::memo::Memo;
use super::signature::{MAX_VALUES, own_signature};
use crate::base::text::tokens;
use crate::facts::{
    Analysis, ComponentIndex, ComponentKind, DataAccess, Dependency, DependencyKind, FILLER, Member,
    MemberKind,
};

const MORE_VALUES: &str = "… more values";

#[derive(Default, Serialize)]
pub struct Borrowed<'a> {
    pub sources: Vec<Source<'a>>,
    is_cut: bool,
    omits_setters: bool,
}

#[derive(Serialize)]
pub struct Source<'a> {
    id: &'a str,
    name: &'a str,
    kind: &'static str,
    summary: String,
    /// These three are only given for a program.
    entry_point: Option<&'a str>,
    reads: Vec<&'a str>,
    writes: Vec<&'a str>,
    pub declarations: String,
    #[serde(skip)]
    pub component: ComponentIndex,
    #[serde(skip)]
    pub members: Vec<&'a Member>,
}

/// Whether each source is given the first sentence of its comment.
#[derive(Clone, Copy, PartialEq)]
pub enum Summaries {
    With,
    Without,
}

/// A component that the code uses, and the lines chosen from it so far.
struct UsedComponent<'a> {
    component: ComponentIndex,
    users: Vec<&'a Shown>,
    use_count: u32,
    is_included: bool,
    omits_setters: bool,
    /// By the member's position.
    lines: BTreeMap<usize, String>,
}

/// Fills `budget` with the names of the components used, then the members that the code mentions,
/// then the rest of the records that it includes. The most used components go first each time.
pub fn borrow<'a>(
    analysis: &'a Analysis,
    memo: &Memo,
    shown: &[Shown],
    withheld: &[ComponentIndex],
    budget: usize,
    summaries: Summaries,
) -> Borrowed<'a> {
    let mut used_components = used_components(analysis, shown, withheld);
    used_components.sort_by_key(|source| (!source.is_included, Reverse(source.use_count), source.component));
    let mut room = TokenBudget { left: budget / 2, is_full: false };
    used_components.retain(|UsedComponent { component, .. }| {
        let signature = own_signature(analysis, *component).unwrap_or_default();
        room.admits(&format!(
            "- {} (kind): {} {signature}",
            analysis[*component].declared.name,
            memo.summary(analysis, *component)
        ))
    });
    let names_were_cut = room.is_full;
    let mut room = TokenBudget { left: room.left + budget / 2, is_full: false };
    used_components.iter_mut().for_each(|source| source.add_members(analysis, memo, &mut room, false));
    used_components
        .iter_mut()
        .filter(|source| source.is_included)
        .for_each(|source| source.add_members(analysis, memo, &mut room, true));
    used_components.sort_by_key(|source| source.component);
    let is_shown = |component| shown.iter().any(|shown| shown.excerpt.component == component);
    used_components.retain(|source| !source.lines.is_empty() || !is_shown(source.component));
    let omits_setters = used_components.iter().any(|source| source.omits_setters);
    let sources =
        used_components.into_iter().map(|source| source.into_source(analysis, memo, summaries)).collect();
    Borrowed { sources, omits_setters, is_cut: names_were_cut || room.is_full }
}

fn used_components<'a>(
    analysis: &Analysis,
    shown: &'a [Shown],
    withheld: &[ComponentIndex],
) -> Vec<UsedComponent<'a>> {
    let is_here = |target| shown.binary_search_by_key(&target, |shown| shown.excerpt.component).is_ok();
    // A program that only writes the data that this code reads declares nothing for it.
    let is_declared = |dependency: &Dependency| {
        dependency.kind != DependencyKind::Data || !has_private_fields(analysis, dependency.target)
    };
    let mut used_components = BTreeMap::new();
    for user in shown {
        let own = user.excerpt.component;
        let dependencies = analysis[own]
            .depends_on
            .iter()
            .filter(|dependency| !is_here(dependency.target) && is_declared(dependency));
        let dependencies = dependencies.map(|dependency| {
            (dependency.target, dependency.count, dependency.kind == DependencyKind::Includes)
        });
        let rest_of_itself = user.excerpt.lines.map(|_| (own, u32::MAX, false));
        for (component, count, is_included) in dependencies.chain(rest_of_itself) {
            if withheld.binary_search(&component).is_ok() {
                continue;
            }
            let source = used_components.entry(component).or_insert_with(|| UsedComponent {
                component,
                users: Vec::new(),
                use_count: 0,
                is_included: false,
                omits_setters: false,
                lines: BTreeMap::new(),
            });
            source.users.push(user);
            source.use_count = source.use_count.saturating_add(count);
            source.is_included |= is_included && analysis.is_mainframe(component);
        }
    }
    used_components.into_values().collect()
}

/// A called program's fields are its own, even where the caller has some of the same name.
fn has_private_fields(analysis: &Analysis, component: ComponentIndex) -> bool {
    use ComponentKind::{Job, Procedure, Program, Subprogram, Subroutine};
    matches!(analysis[component].declared.kind, Program | Subprogram | Subroutine | Job | Procedure)
}

struct TokenBudget {
    left: usize,
    is_full: bool,
}

impl TokenBudget {
    /// Once one line does not fit, none does: what is shown is always the most wanted.
    fn admits(&mut self, line: &str) -> bool {
        if !self.is_full {
            let left = self.left.checked_sub(tokens::count(line) + 1);
            (self.left, self.is_full) = (left.unwrap_or(self.left), left.is_none());
        }
        !self.is_full
    }
}

impl UsedComponent<'_> {
    /// Adds the members that the code mentions or, with `all`, every member.
    fn add_members(&mut self, analysis: &Analysis, memo: &Memo, room: &mut TokenBudget, all: bool) {
        if room.is_full {
            return;
        }
        let members = &analysis[self.component].declared.members;
        let member_index = memo.member_index(analysis, self.component);
        let used = self.used(analysis, &member_index);
        let used_names: BTreeSet<_> = used.iter().map(|&index| members[index].name.as_str()).collect();
        let is_own = self.users.iter().any(|user| user.excerpt.component == self.component);
        let is_enum = analysis[self.component].declared.kind == ComponentKind::Enum;
        for (index, choice) in choose(members, &member_index, &used, all, is_enum) {
            if let Entry::Vacant(vacant) = self.lines.entry(index) {
                let depth = std::iter::successors(parent(members, index), |&it| parent(members, it)).count();
                let line = match choice {
                    Choice::Member => member_index.signature(analysis, index),
                    Choice::MoreValues => MORE_VALUES,
                };
                if line.starts_with("private ") && !is_own {
                    continue;
                }
                let line = line.strip_prefix("public ").unwrap_or(line);
                if is_setter_beside_getter(line, &used_names) {
                    self.omits_setters = true;
                    continue;
                }
                let line = "  ".repeat(depth.min(10)) + line;
                if !room.admits(&line) {
                    return;
                }
                vacant.insert(line);
            }
        }
    }

    /// For a table, the columns that the code's statements name. Those in a string are no identifiers.
    fn columns<'a>(&self, analysis: &'a Analysis) -> BTreeSet<&'a str> {
        let table = &analysis[self.component].declared;
        let bare = |name: &'a str| name.rsplit('.').next().unwrap_or_default();
        let users = self.users.iter().filter(|_| table.kind == ComponentKind::Table);
        let accesses = users.flat_map(|user| {
            analysis[user.excerpt.component]
                .accesses
                .iter()
                .filter(|it| user.excerpt.shows_line(it.place.line))
        });
        let of_table = accesses
            .filter(|access| bare(access.store.as_str()).eq_ignore_ascii_case(bare(table.name.as_str())));
        of_table.flat_map(|access| &access.columns).map(|column| column.name.as_str()).collect()
    }

    /// The positions of the members that the code names.
    fn used(&self, analysis: &Analysis, index: &MemberIndex) -> BTreeSet<usize> {
        let (members, columns) = (&analysis[self.component].declared.members, self.columns(analysis));
        let mut used = BTreeSet::new();
        if !columns.is_empty() {
            let is_named =
                |it: &Member| columns.contains("*") || columns.contains(it.name.to_uppercase().as_str());
            used.extend((0..members.len()).filter(|&at| is_named(&members[at])));
        }
        for user in &self.users {
            let is_own = user.excerpt.component == self.component;
            if is_own || !has_private_fields(analysis, self.component) {
                let named = user.among(analysis, &index.by_name).into_iter().flatten().copied();
                used.extend(named.filter(|&at| !is_own || !user.excerpt.shows_line(members[at].lines.start)));
            }
        }
        used
    }

    fn into_source<'a>(self, analysis: &'a Analysis, memo: &Memo, summaries: Summaries) -> Source<'a> {
        let component = &analysis[self.component];
        let head = own_signature(analysis, self.component);
        let named = self.lines.iter().filter(|(_, line)| !line.ends_with(MORE_VALUES));
        let is_called = has_private_fields(analysis, self.component)
            && self.users.iter().all(|user| user.excerpt.component != self.component);
        let stores = |is_wanted: fn(&&DataAccess) -> bool| {
            let accesses = component.data_access.iter().filter(|access| is_called && is_wanted(access));
            names(accesses.map(|access| access.store.as_str()))
        };
        Source {
            id: component.id.as_str(),
            name: &component.declared.name,
            entry_point: component.declared.entry_point.as_deref().filter(|_| is_called),
            reads: stores(|access| access.reads),
            writes: stores(|access| access.writes),
            kind: component.declared.kind.as_str(),
            summary: if summaries == Summaries::With {
                memo.summary(analysis, self.component).to_string()
            } else {
                String::new()
            },
            component: self.component,
            members: named.map(|(&index, _)| &component.declared.members[index]).collect(),
            declarations: head.into_iter().chain(self.lines.into_values()).collect::<Vec<_>>().join("\n"),
        }
    }
}

#[derive(Clone, Copy)]
enum Choice {
    Member,
    /// The first allowed value past the cap, which stands for the rest.
    MoreValues,
}

/// The members to show, by position: the wanted ones, all that holds them, and their allowed values.
fn choose(
    members: &[Member],
    index: &MemberIndex,
    used: &BTreeSet<usize>,
    all: bool,
    is_enum: bool,
) -> BTreeMap<usize, Choice> {
    let rest = (0..if all { members.len() } else { 0 }).filter(|&at| members[at].name != FILLER);
    let mut wanted = BTreeSet::new();
    for start in used.iter().copied().chain(rest) {
        wanted.extend(std::iter::successors(Some(start), |&at| parent(members, at)));
    }
    let is_shown = |at: &usize| members[*at].kind != MemberKind::Value || used.contains(at);
    let mut chosen: BTreeMap<_, _> =
        wanted.iter().copied().filter(is_shown).map(|at| (at, Choice::Member)).collect();
    let holders = wanted.into_iter().map(Some).chain(is_enum.then_some(None));
    for values in holders.filter_map(|holder| index.values.get(&holder)) {
        let unused = values.iter().copied().filter(|at| !used.contains(at));
        chosen
            .extend(unused.zip(std::iter::repeat_n(Choice::Member, MAX_VALUES).chain([Choice::MoreValues])));
    }
    chosen
}

/// Whether `signature` only says again the type that a getter among `names` gives.
fn is_setter_beside_getter(signature: &str, names: &BTreeSet<&str>) -> bool {
    let Some((property, parameters)) = signature.strip_prefix("void set").and_then(|it| it.split_once('('))
    else {
        return false;
    };
    parameters.ends_with(')')
        && !parameters.contains(',')
        && ["get", "is"].iter().any(|verb| names.contains(format!("{verb}{property}").as_str()))
}
