//! Links code that queries a table to the entity that maps it and the DDL that creates it.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::found::{Fact, Found};
use crate::facts::{
    Analysis, ClueKind, ComponentIndex, ComponentKind, DependencyKind, Edge, FileIndex, StoreKind, paths,
};

/// `files` are those whose data access came from SQL strings and mappings.
pub fn link(analysis: &Analysis, files: impl Iterator<Item = FileIndex>) -> Found {
    let mut tables = FxHashMap::<CompactString, Vec<ComponentIndex>>::default();
    // JPQL that `frameworks` did not recognise was read as SQL, so its "tables" are entities.
    let mut entities = FxHashMap::<CompactString, (ComponentIndex, CompactString)>::default();
    for index in analysis.indices() {
        let declared = &analysis[index].declared;
        if declared.kind == ComponentKind::Table {
            let unqualified = declared.name.rsplit('.').next().unwrap_or_default();
            tables.entry(unqualified.to_uppercase().into()).or_default().push(index);
        } else if !analysis[index].accesses.is_empty() {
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
    let mapped: FxHashSet<_> = entities.values().map(|(_, table)| table).collect();
    let mut found = Found::default();
    for index in files.flat_map(|file| analysis.components_in(file)) {
        let mut accesses = analysis[index].accesses.clone();
        for access in accesses.iter_mut().filter(|access| access.kind != StoreKind::Queue) {
            let entity = entities.get(&access.store);
            // Its "columns" were the entity's fields.
            if let Some((_, table)) = entity.filter(|_| !mapped.contains(&access.store)) {
                (access.store, access.columns) = (table.clone(), Vec::new());
            }
            let entity = entity.filter(|(_, table)| *table == access.store);
            // A schema is often written out once for each kind of database.
            let closeness = |table: &&ComponentIndex| {
                paths::closeness(&analysis.file_of(index).path, &analysis.file_of(**table).path)
            };
            let table =
                tables.get(&access.store).and_then(|tables| tables.iter().rev().max_by_key(closeness));
            for &target in entity.map(|(entity, _)| entity).into_iter().chain(table) {
                found.add(index, Fact::Edge(Edge::new(target, DependencyKind::Data, access.place.clone())));
            }
        }
        found.add(index, Fact::Accesses(accesses));
    }
    found
}
