//! What the code does with a concept: where it is stored, set, tested and shown, and its values.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::concept::Concept;
use super::declarations::{Site, sites_by_use};
use super::miner::is_in_passing_record;
use super::qualified::Qualified;
use crate::base::text::counted;
use crate::base::text::words::accessors;
use crate::facts::{
    Analysis, ClueKind, ComponentIndex, ComponentKind, FILLER, Member, MemberKind, StoreKind, UseRole,
};

const MOST_NAMED: usize = 5;

/// In the order in which they are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FactKind {
    /// Said of a whole record.
    Declared,
    Stored,
    Set,
    Tested,
    Shown,
}

impl FactKind {
    const ALL: [Self; 5] = [Self::Declared, Self::Stored, Self::Set, Self::Tested, Self::Shown];

    pub fn opening(self) -> &'static str {
        match self {
            Self::Declared => "Declared in",
            Self::Stored => "Stored in",
            Self::Set => "Set in",
            Self::Tested => "Tested in",
            Self::Shown => "Shown on",
        }
    }
}

/// One line at which a concept is stored, set, tested or shown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fact {
    pub kind: FactKind,
    /// The record, table, program or screen.
    pub holder: String,
    pub path: String,
    pub line: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TermFacts {
    /// Kind by kind. The main spelling's declarations come first.
    pub places: IndexSet<Fact>,
    values: IndexSet<String>,
    /// How many of the components that use it were too much to read.
    unread: usize,
}

/// The names by which a concept is found in statements.
struct Names<'a> {
    all: FxHashSet<&'a str>,
    /// Those that count where they are set. Filling a screen field or a working copy does not
    /// change what is stored.
    changed: FxHashSet<&'a str>,
}

impl TermFacts {
    /// As many lines as can be read for one concept while the user steps through them.
    pub const LINES_FOR_ONE: u32 = 20_000;

    /// Only components that are `in_scope` count. Their statements are read up to `most_lines`,
    /// since a field may be used by thousands.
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
        let declared = concept.spellings.iter().flat_map(|entry| sites_by_use(analysis, &entry.identifier));
        for site in declared.filter(|site| is_counted(site.component)) {
            facts.add_values(analysis, site);
            let (path, line) = (&analysis.file_of(site.component).path, site.lines(analysis).start);
            if is_on_screen(analysis, site) {
                facts.add(FactKind::Shown, &analysis[site.component].declared.name, path, line);
            } else if let Some(table) = table_of_class(analysis, site) {
                facts.add(FactKind::Stored, table, path, line);
            } else if let Some(holder) =
                stored_in(analysis, site).filter(|_| !is_in_passing_record(analysis, site))
            {
                let is_record = site
                    .member(analysis)
                    .is_some_and(|it| it.kind == MemberKind::Type && it.parent.is_none());
                facts.add(if is_record { FactKind::Declared } else { FactKind::Stored }, holder, path, line);
                stored.insert(site.name(analysis));
            }
        }
        let all: FxHashSet<&str> =
            concept.entries().map(|entry| Qualified::parse(&entry.identifier).name).collect();
        let mut changed = if stored.is_empty() { all.clone() } else { stored };
        changed.extend(concept.values.iter().map(|value| value.identifier.as_str()));
        let mentioned = all.iter().flat_map(|name| accessors(name).into_iter().chain([name.to_string()]));
        let users = mentioned.filter_map(|name| analysis.names.find(&name));
        let mut users: Vec<ComponentIndex> = users.flat_map(|id| analysis.names.users(id)).copied().collect();
        users.sort_unstable();
        users.dedup();
        users.retain(|&user| is_counted(user));
        users.iter().for_each(|&user| facts.add_columns_and_labels(analysis, user, &all));
        facts.add_statements(analysis, users, &Names { all, changed }, most_lines);
        facts.places.sort_by(|one, other| one.kind.cmp(&other.kind));
        facts
    }

    /// "Stored in ACCOUNT-RECORD", "Set in PAY100, PAY200 and 3 more".
    pub fn lines(&self) -> Vec<String> {
        let holders = |kind: FactKind| {
            let facts = self.places.iter().filter(|fact| fact.kind == kind);
            (kind.opening(), facts.map(|fact| fact.holder.as_str()).collect::<IndexSet<_>>())
        };
        let values = ("Values:", self.values.iter().map(String::as_str).collect());
        let line = |(opening, names): (&str, IndexSet<&str>)| {
            let named: Vec<&str> = names.iter().take(MOST_NAMED).copied().collect();
            match names.len() - named.len() {
                0 => format!("{opening} {}", named.join(", ")),
                more => format!("{opening} {} and {more} more", named.join(", ")),
            }
        };
        let unread = (self.unread > 0)
            .then(|| format!("May also be set or tested in {}", counted(self.unread, "unread component")));
        let lists = FactKind::ALL.into_iter().map(holders).chain([values]);
        lists.filter(|(_, names)| !names.is_empty()).map(line).chain(unread).collect()
    }

    fn add(&mut self, kind: FactKind, holder: &str, path: &str, line: u32) {
        self.places.insert(Fact { kind, holder: holder.to_owned(), path: path.to_owned(), line });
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

    fn add_statements(
        &mut self,
        analysis: &Analysis,
        mut users: Vec<ComponentIndex>,
        names: &Names,
        most_lines: u32,
    ) {
        use ComponentKind::{Program, Subprogram, Subroutine};
        users.retain(|&user| {
            matches!(analysis[user].declared.kind, Program | Subprogram | Subroutine)
                || analysis.file_of(user).profile().has_statements
        });
        let (count, mut room) = (users.len(), most_lines);
        users.retain(|&user| {
            room.checked_sub(analysis.file_of(user).line_count).map(|left| room = left).is_some()
        });
        self.unread = count - users.len();
        let found = users.par_iter().flat_map_iter(|&user| in_statements(analysis, user, names));
        self.places.extend(found.collect::<Vec<_>>());
    }

    fn add_columns_and_labels(&mut self, analysis: &Analysis, user: ComponentIndex, names: &FxHashSet<&str>) {
        let (component, holder) = (&analysis[user], &analysis[user].declared.name);
        for access in &component.accesses {
            for column in access.columns.iter().filter(|column| names.contains(column.name.as_str())) {
                if let Some(kind) = kind_of(column.role) {
                    self.add(kind, holder, analysis.path_of(user, &access.place), column.line);
                }
            }
        }
        let clues =
            component.declared.clues.iter().filter(|_| component.declared.kind == ComponentKind::Page);
        for clue in
            clues.filter(|clue| clue.kind == ClueKind::Label && names.contains(clue.identifier.as_str()))
        {
            self.add(FactKind::Shown, holder, &analysis.file_of(user).path, clue.line);
        }
    }
}

fn kind_of(role: UseRole) -> Option<FactKind> {
    match role {
        UseRole::Set => Some(FactKind::Set),
        UseRole::Test => Some(FactKind::Tested),
        UseRole::Read => None,
    }
}

fn in_statements(analysis: &Analysis, user: ComponentIndex, names: &Names) -> Vec<Fact> {
    let Some(logic) = analysis.logic(user) else { return Vec::new() };
    let mut facts = Vec::new();
    for statement in logic.statements() {
        for (role, field) in statement.uses() {
            let Some(kind) = kind_of(role) else { continue };
            let name = match field.variable.map(|variable| logic.variables[variable].declaration) {
                Some(Some(member)) => &analysis[member].name,
                // A method's own variable.
                Some(None) if !analysis.is_mainframe(user) => continue,
                _ => &field.name,
            };
            if if kind == FactKind::Set { &names.changed } else { &names.all }.contains(name.as_str()) {
                let (holder, path) = (&analysis[user].declared.name, &analysis[statement.span.file].path);
                facts.push(Fact { kind, holder: holder.to_string(), path: path.clone(), line: field.line });
            }
        }
    }
    facts
}

/// A field of a screen map, or of the copybook that is generated from one.
fn is_on_screen(analysis: &Analysis, site: Site) -> bool {
    let is_map = |component: ComponentIndex| analysis[component].declared.kind == ComponentKind::Map;
    let component = &analysis[site.component];
    let is_generated = component.declared.kind == ComponentKind::Copybook
        && component.depends_on.iter().any(|it| is_map(it.target));
    site.member.is_some() && (is_map(site.component) || is_generated)
}

/// The table that a class is mapped to.
fn table_of_class(analysis: &Analysis, site: Site) -> Option<&str> {
    let class = &analysis[site.component];
    let is_mapped = site.member.is_none()
        && !analysis.is_mainframe(site.component)
        && class.declared.members.iter().any(|member| member.is_stored);
    let table = class.accesses.iter().filter(|_| is_mapped).find(|access| access.kind == StoreKind::Table);
    table.map(|access| access.store.as_str())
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
