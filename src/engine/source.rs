//! The code as a person looks at it: its size, its gaps, a component, and the places of a term.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::Workspace;
use crate::facts::{Analysis, ComponentId, ComponentIndex, ComponentKind, Lines, Skipped};
use crate::glossary::{self, Qualified};
use crate::grouping::ModulePath;

#[derive(Clone, Copy, Debug)]
pub struct Totals {
    pub files: usize,
    pub lines: usize,
    pub skipped_files: usize,
    pub components: usize,
    pub unassigned: usize,
    pub out_of_scope: usize,
    pub modules: usize,
    pub accepted_modules: usize,
}

pub fn totals(workspace: &Workspace) -> Totals {
    let (analysis, placement) = (workspace.analysis(), workspace.prompts().placement());
    Totals {
        files: analysis.files.len(),
        lines: analysis.files.iter().map(|file| file.line_count as usize).sum(),
        skipped_files: analysis.skipped.len(),
        components: analysis.components.len(),
        unassigned: placement.unassigned.len(),
        out_of_scope: workspace.session().out_of_scope.len(),
        modules: placement.modules.len(),
        accepted_modules: placement.modules.iter().filter(|placed| placed.module.accepted.is_some()).count(),
    }
}

/// What was not read, not resolved or cut short.
#[derive(Clone, Debug)]
pub struct Gaps {
    pub warnings: Vec<String>,
    pub skipped: Vec<Skipped>,
    /// Each name that is called or included but absent, with the components that ask for it.
    pub absent: BTreeMap<String, IndexSet<String>>,
}

pub fn gaps(workspace: &Workspace) -> Gaps {
    let analysis = workspace.analysis();
    let mut absent = BTreeMap::<String, IndexSet<String>>::new();
    for call in &analysis.unresolved {
        absent.entry(call.name.clone()).or_default().insert(analysis[call.from].declared.name.to_string());
    }
    let warnings: IndexSet<_> =
        workspace.warnings().into_iter().chain(workspace.prompts().warnings()).collect();
    Gaps { warnings: warnings.into_iter().collect(), skipped: analysis.skipped.clone(), absent }
}

#[derive(Clone, Debug)]
pub struct ComponentSummary {
    pub id: ComponentId,
    pub name: String,
    pub kind: ComponentKind,
    pub path: String,
    pub tokens: usize,
    pub uses: usize,
    pub used_by: usize,
}

pub fn summary(workspace: &Workspace, index: ComponentIndex) -> ComponentSummary {
    let (analysis, component) = (workspace.analysis(), &workspace.analysis()[index]);
    ComponentSummary {
        id: component.id.clone(),
        name: component.declared.name.to_string(),
        kind: component.declared.kind,
        path: analysis.file_of(index).path.clone(),
        tokens: component.tokens as usize,
        uses: component.depends_on.len(),
        used_by: component.used_by.len(),
    }
}

/// Lines of code, each with its number.
pub type Excerpt = Vec<(u32, String)>;

#[derive(Clone, Debug)]
pub struct ComponentSource {
    pub entry_points: String,
    pub uses: Vec<Neighbour>,
    pub used_by: Vec<Neighbour>,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    /// What it calls or includes that the folder lacks.
    pub absent: Vec<String>,
    pub code: Excerpt,
}

/// The other end of a dependency.
#[derive(Clone, Debug)]
pub struct Neighbour {
    pub name: String,
    pub module: Option<ModulePath>,
    pub inferred: bool,
}

pub fn of_component(workspace: &Workspace, index: ComponentIndex) -> ComponentSource {
    let (analysis, component) = (workspace.analysis(), &workspace.analysis()[index]);
    let neighbour = |other: ComponentIndex, inferred| Neighbour {
        name: analysis[other].declared.name.to_string(),
        module: workspace.prompts().placement().home(other).map(|home| home.path.clone()),
        inferred,
    };
    let stores = |writes: bool| {
        let accesses = component.data_access.iter().filter(|it| if writes { it.writes } else { it.reads });
        accesses.map(|access| access.store.to_string()).collect()
    };
    let absent = analysis.unresolved.iter().filter(|call| call.from == index);
    ComponentSource {
        entry_points: component.declared.entry_point.clone().unwrap_or_default(),
        uses: component.depends_on.iter().map(|it| neighbour(it.target, it.inferred)).collect(),
        used_by: component.used_by.iter().map(|&user| neighbour(user, false)).collect(),
        reads: stores(false),
        writes: stores(true),
        absent: absent.map(|call| call.name.clone()).collect(),
        code: component.spans.iter().flat_map(|&span| numbered(analysis, index, span)).map(owned).collect(),
    }
}

/// Where a term stands in the code. Each excerpt comes with the name of its component.
#[derive(Clone, Debug)]
pub struct TermSource {
    /// As the code spells it, without a qualifier.
    pub name: String,
    pub declarations: Vec<(String, Excerpt)>,
    pub uses: Vec<(String, Excerpt)>,
    /// How many components use it besides those in `uses`.
    pub more_users: usize,
}

pub fn of_term(workspace: &Workspace, identifier: &str) -> TermSource {
    const MOST_DECLARATIONS: usize = 3;
    const MOST_USERS: usize = 40;
    const MOST_LINES: usize = 5;
    let (analysis, name) = (workspace.analysis(), Qualified::parse(identifier).name);
    let name_of = |component: ComponentIndex| analysis[component].declared.name.to_string();
    let declarations = glossary::declarations(analysis, identifier).into_iter().map(|declared| {
        let (component, line) = (declared.place.component, declared.place.line);
        let around = Lines { start: line.saturating_sub(3).max(1), end: line + 2 };
        (name_of(component), numbered(analysis, component, around).map(owned).collect())
    });
    let users = glossary::components_using(analysis, identifier);
    let uses = users.iter().take(MOST_USERS).map(|&user| {
        let lines = analysis[user].spans.iter().flat_map(|&span| numbered(analysis, user, span));
        let lines = lines.filter(|(_, line)| line.contains(name)).take(MOST_LINES);
        (name_of(user), lines.map(|(number, line)| owned((number, line.trim_start()))).collect())
    });
    TermSource {
        name: name.to_owned(),
        declarations: declarations.take(MOST_DECLARATIONS).collect(),
        uses: uses.collect(),
        more_users: users.len().saturating_sub(MOST_USERS),
    }
}

fn numbered(
    analysis: &Analysis,
    component: ComponentIndex,
    lines: Lines,
) -> impl Iterator<Item = (u32, &str)> {
    (lines.start..).zip(analysis.file_of(component).slice(lines).lines())
}

fn owned((number, line): (u32, &str)) -> (u32, String) {
    (number, line.to_owned())
}
