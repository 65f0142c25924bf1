//! How the outside starts the system, and where it keeps its data.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::users;
use super::write::Row;
use crate::facts::{Analysis, ComponentIndex, ComponentKind, DependencyKind, StoreKind, UseRole};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EntryPointRow<'a> {
    pub entry_point: &'a str,
    /// The component's id.
    pub component: &'a str,
    pub kind: ComponentKind,
    pub purpose: &'a str,
    /// What it calls or runs directly.
    pub calls: Vec<&'a str>,
}

/// The entry points among these components, tests aside, sorted by how they are started.
pub fn entry_point_rows<'a>(analysis: &'a Analysis, components: &[ComponentIndex]) -> Vec<EntryPointRow<'a>> {
    let row = |&index: &ComponentIndex| {
        let component = &analysis[index];
        let declared = &component.declared;
        let calls =
            component.depends_on.iter().filter(|it| it.kind == DependencyKind::Calls).map(|it| it.target);
        Some(EntryPointRow {
            entry_point: declared.entry_point.as_deref().filter(|_| !declared.is_test)?,
            component: component.id.as_str(),
            kind: declared.kind,
            purpose: declared.doc.split("\n\n").next().unwrap_or_default(),
            calls: users::names(analysis, calls),
        })
    };
    let mut rows: Vec<_> = components.iter().filter_map(row).collect();
    rows.sort_by_key(|row| (row.entry_point, row.component));
    rows
}

impl Row for EntryPointRow<'_> {
    const HEADER: &'static [&'static str] = &["Entry point", "Component", "Kind", "Purpose", "Calls"];

    fn cells(&self) -> Vec<String> {
        [self.entry_point, self.component, self.kind.as_str(), self.purpose, &self.calls.join(", ")]
            .map(str::to_owned)
            .into()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AccessRow<'a> {
    pub store: &'a str,
    pub is_table: bool,
    /// The component's id.
    pub component: &'a str,
    pub kind: ComponentKind,
    pub reads: bool,
    pub writes: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_queue: bool,
    /// The columns that its statements name, by what they do with them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub columns: BTreeMap<UseRole, BTreeSet<&'a str>>,
}

/// One row for each file, table or queue and each of these components that uses it, sorted by store.
pub fn access_rows<'a>(analysis: &'a Analysis, components: &[ComponentIndex]) -> Vec<AccessRow<'a>> {
    let mut rows = Vec::new();
    for component in components.iter().map(|&index| &analysis[index]).filter(|it| !it.declared.is_test) {
        let (mut columns, mut queues) =
            (BTreeMap::<&str, BTreeMap<_, BTreeSet<_>>>::new(), BTreeSet::<&str>::new());
        for access in &component.accesses {
            queues.extend((access.kind == StoreKind::Queue).then_some(access.store.as_str()));
            for column in &access.columns {
                let by_role = columns.entry(access.store.as_str()).or_default();
                by_role.entry(column.role).or_default().insert(column.name.as_str());
            }
        }
        rows.extend(component.data_access.iter().map(|access| AccessRow {
            store: &access.store,
            is_table: access.is_table,
            component: component.id.as_str(),
            kind: component.declared.kind,
            reads: access.reads,
            writes: access.writes,
            is_queue: !access.is_table && queues.contains(access.store.as_str()),
            columns: columns.remove(access.store.as_str()).unwrap_or_default(),
        }));
    }
    rows.sort_by_key(|row| (row.store, row.component));
    rows
}

impl Row for AccessRow<'_> {
    const HEADER: &'static [&'static str] =
        &["File or table", "Type", "Component", "Kind", "Reads", "Writes"];

    fn cells(&self) -> Vec<String> {
        let mark = |holds| if holds { "yes" } else { "" };
        let store_type = match (self.is_table, self.is_queue) {
            (true, _) => "table",
            (_, true) => "queue",
            _ => "file",
        };
        [self.store, store_type, self.component, self.kind.as_str(), mark(self.reads), mark(self.writes)]
            .map(str::to_owned)
            .into()
    }
}
