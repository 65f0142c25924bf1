//! Ties code that queries a table to the entity that maps it and the DDL that creates it.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::facts::{
    Analysis, ClueKind, ComponentIndex, ComponentKind, DataAccess, Dependency, DependencyKind, FileIndex,
    paths,
};

/// `files` are those whose data access came from SQL strings and mappings.
pub fn link(analysis: &mut Analysis, files: impl Iterator<Item = FileIndex>) {
    let mut tables = FxHashMap::<CompactString, Vec<ComponentIndex>>::default();
    // JPQL names the entity where SQL names the table.
    let mut entities = FxHashMap::<CompactString, (ComponentIndex, CompactString)>::default();
    for index in analysis.indices() {
        let declared = &analysis[index].declared;
        if declared.kind == ComponentKind::Table {
            let unqualified = declared.name.rsplit('.').next().unwrap_or_default();
            tables.entry(unqualified.to_uppercase().into()).or_default().push(index);
        } else if !analysis[index].data_access.is_empty() {
            let own = |kind| {
                declared
                    .clues
                    .iter()
                    .filter(move |clue| clue.identifier == declared.name && clue.kind == kind)
            };
            for table in own(ClueKind::Column) {
                for name in own(ClueKind::Descriptor).map(|clue| &clue.text).chain([&declared.name]) {
                    entities.entry(name.to_uppercase()).or_insert((index, table.text.to_uppercase()));
                }
            }
        }
    }
    for index in files.flat_map(|file| analysis.components_in(file)).collect::<Vec<_>>() {
        let mut data_access = std::mem::take(&mut analysis.components[index.0 as usize].data_access);
        // A named query is the only data dependency so far, and reads the entity that declares it.
        let queried = analysis[index].depends_on.iter().filter(|it| it.kind == DependencyKind::Data);
        let mapped = queried.flat_map(|it| &analysis[it.target].data_access);
        data_access.extend(mapped.map(|access| DataAccess { writes: false, ..access.clone() }));
        let mut targets = Vec::new();
        data_access.retain(|access| access.is_table || entities.contains_key(&access.store));
        for access in &mut data_access {
            if let Some((entity, table)) = entities.get(&access.store) {
                targets.push(*entity);
                (access.store, access.is_table) = (table.clone(), true);
            }
            // A schema is often written out once for each kind of database.
            let closeness = |table: &&ComponentIndex| {
                paths::closeness(&analysis.file_of(index).path, &analysis.file_of(**table).path)
            };
            targets.extend(
                tables.get(&access.store).and_then(|tables| tables.iter().rev().max_by_key(closeness)),
            );
        }
        let component = &mut analysis.components[index.0 as usize];
        component.data_access = data_access;
        let dependency =
            |target| Dependency { target, kind: DependencyKind::Data, count: 1, inferred: false };
        component.depends_on.extend(targets.into_iter().map(dependency));
    }
}
