//! What the code does with a concept: where it is stored, set, tested and shown, and its values.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::concept::Concept;
use super::declarations::{Site, sites};
use super::qualified::Qualified;
use crate::facts::{Analysis, ClueKind, ComponentIndex, ComponentKind, FILLER, Member, MemberKind, UseRole};

const MOST_NAMED: usize = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TermFacts {
    stored_in: IndexSet<String>,
    set_in: IndexSet<String>,
    tested_in: IndexSet<String>,
    shown_on: IndexSet<String>,
    values: IndexSet<String>,
    /// How many of the programs that use it were too much to read.
    unread: usize,
}

impl TermFacts {
    /// As many lines as can be read for one concept between two key presses.
    pub const LINES_FOR_ONE: u32 = 20_000;

    /// Only components that are `in_scope` count. The statements of programs are read up to
    /// `most_lines`, since a field may be used by thousands.
    pub fn of(
        analysis: &Analysis,
        concept: &Concept,
        in_scope: impl Fn(ComponentIndex) -> bool,
        most_lines: u32,
    ) -> Self {
        let is_counted =
            |component: ComponentIndex| in_scope(component) && !analysis[component].declared.is_test;
        let mut facts = Self::default();
        let mut stored = FxHashSet::default();
        for entry in &concept.spellings {
            for site in
                sites(analysis, &entry.identifier).into_iter().filter(|site| is_counted(site.component))
            {
                facts.add_values(analysis, site);
                if is_on_screen(analysis, site) {
                    facts.shown_on.insert(analysis[site.component].declared.name.to_string());
                } else if let Some(record) = stored_in(analysis, site) {
                    facts.stored_in.insert(record.to_owned());
                    stored.insert(site.name(analysis));
                }
            }
        }
        let names: FxHashSet<&str> =
            concept.entries().map(|entry| Qualified::parse(&entry.identifier).name).collect();
        let users_of = |name: &str| analysis.names.find(name).map_or(&[][..], |id| analysis.names.users(id));
        let mut users: Vec<ComponentIndex> = names.iter().flat_map(|name| users_of(name)).copied().collect();
        users.retain(|&user| is_counted(user));
        users.sort_unstable();
        users.dedup();
        // Filling a screen field or a working copy does not change what is stored.
        let mut changed = if stored.is_empty() { names.clone() } else { stored };
        changed.extend(concept.values.iter().map(|value| value.identifier.as_str()));
        facts.add_statements(analysis, &users, [&changed, &names], most_lines);
        users.iter().for_each(|&user| facts.add_columns_and_labels(analysis, user, &names));
        for entry in &concept.spellings {
            let setters = users_of(&setter(Qualified::parse(&entry.identifier).name)).iter();
            let callers = setters.filter(|&&user| is_counted(user) && users.binary_search(&user).is_err());
            facts.set_in.extend(callers.map(|&user| analysis[user].declared.name.to_string()));
        }
        facts
    }

    /// "Stored in ACCOUNT-RECORD", "Set in PAY100, PAY200 and 3 more".
    pub fn lines(&self) -> Vec<String> {
        let lists = [
            ("Stored in", &self.stored_in),
            ("Set in", &self.set_in),
            ("Tested in", &self.tested_in),
            ("Shown on", &self.shown_on),
            ("Values:", &self.values),
        ];
        let line = |(opening, names): (&str, &IndexSet<String>)| {
            let named: Vec<&str> = names.iter().take(MOST_NAMED).map(String::as_str).collect();
            match names.len() - named.len() {
                0 => format!("{opening} {}", named.join(", ")),
                more => format!("{opening} {} and {more} more", named.join(", ")),
            }
        };
        let unread =
            (self.unread > 0).then(|| format!("Also used in {} more, not read for this", self.unread));
        lists.into_iter().filter(|(_, names)| !names.is_empty()).map(line).chain(unread).collect()
    }

    fn add_values(&mut self, analysis: &Analysis, site: Site) {
        let declared = &analysis[site.component].declared;
        let is_its_value =
            |member: &&Member| member.kind == MemberKind::Value && member.parent == site.member;
        for value in declared.members.iter().filter(is_its_value) {
            self.values.insert(match value.data.as_ref().and_then(|data| data.values.first()) {
                Some(literal) => format!("{} ({literal})", value.name),
                None => value.name.to_string(),
            });
        }
        let Some(member) = site.member(analysis) else { return };
        // A column has no level, and its values are those of its CHECK.
        self.values
            .extend(member.data.iter().filter(|data| data.level == 0).flat_map(|data| data.values.clone()));
    }

    /// `names` are those that count where they are set, and where they are tested.
    fn add_statements(
        &mut self,
        analysis: &Analysis,
        users: &[ComponentIndex],
        names: [&FxHashSet<&str>; 2],
        most_lines: u32,
    ) {
        use ComponentKind::{Program, Subprogram, Subroutine};
        let mut programs = users.to_vec();
        programs.retain(|&user| matches!(analysis[user].declared.kind, Program | Subprogram | Subroutine));
        let (count, mut room) = (programs.len(), most_lines);
        programs.retain(|&user| {
            room.checked_sub(analysis.file_of(user).line_count).map(|left| room = left).is_some()
        });
        self.unread = count - programs.len();
        let roles = |&program: &ComponentIndex| {
            let (logic, mut roles) = (analysis.logic(program), [false; 2]);
            let Some(logic) = logic else { return roles };
            for (role, field) in logic.statements().flat_map(|statement| statement.uses()) {
                let declaration = field.variable.and_then(|variable| logic.variables[variable].declaration);
                let name = declaration.map_or(&field.name, |member| &analysis[member].name).as_str();
                roles[0] |= role == UseRole::Set && names[0].contains(name);
                roles[1] |= role == UseRole::Test && names[1].contains(name);
            }
            roles
        };
        for (&program, [sets, tests]) in
            programs.iter().zip(programs.par_iter().map(roles).collect::<Vec<_>>())
        {
            let name = || analysis[program].declared.name.to_string();
            self.set_in.extend(sets.then(name));
            self.tested_in.extend(tests.then(name));
        }
    }

    fn add_columns_and_labels(&mut self, analysis: &Analysis, user: ComponentIndex, names: &FxHashSet<&str>) {
        let component = &analysis[user];
        let name = || component.declared.name.to_string();
        for column in component.accesses.iter().flat_map(|access| &access.columns) {
            let is_it = names.contains(column.name.as_str());
            self.set_in.extend((is_it && column.role == UseRole::Set).then(name));
            self.tested_in.extend((is_it && column.role == UseRole::Test).then(name));
        }
        let mut clues =
            component.declared.clues.iter().filter(|_| component.declared.kind == ComponentKind::Page);
        self.shown_on.extend(
            clues
                .any(|clue| clue.kind == ClueKind::Label && names.contains(clue.identifier.as_str()))
                .then(name),
        );
    }
}

/// A field of a screen map, or of the copybook that is generated from one.
fn is_on_screen(analysis: &Analysis, site: Site) -> bool {
    let is_map = |component: ComponentIndex| analysis[component].declared.kind == ComponentKind::Map;
    let component = &analysis[site.component];
    let is_generated = component.declared.kind == ComponentKind::Copybook
        && component.depends_on.iter().any(|it| is_map(it.target));
    site.member.is_some() && (is_map(site.component) || is_generated)
}

/// The outermost stored record that holds a stored field, or else its table or class.
fn stored_in(analysis: &Analysis, site: Site) -> Option<&str> {
    let declared = &analysis[site.component].declared;
    let holder =
        |member: &&Member| declared.members.get(member.parent? as usize).filter(|holder| holder.is_stored);
    let field = site.member(analysis).filter(|member| member.is_stored)?;
    let records = std::iter::successors(Some(field), holder).take(declared.members.len()).skip(1);
    Some(records.filter(|record| record.name != FILLER).last().map_or(&declared.name, |record| &record.name))
}

fn setter(field: &str) -> String {
    let mut letters = field.chars();
    "set".chars().chain(letters.next().into_iter().flat_map(char::to_uppercase)).chain(letters).collect()
}
