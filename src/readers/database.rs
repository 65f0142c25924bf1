//! Links code to the database routines that it calls, and settles whose column a bare name is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::found::{Fact, Found};
use crate::facts::{Analysis, ComponentIndex, ComponentKind, DependencyKind, Edge, Place, paths};

pub fn link(analysis: &Analysis) -> Found {
    let mut found = Found::default();
    link_routines(analysis, &mut found);
    settle_columns(analysis, &mut found);
    found
}

fn link_routines(analysis: &Analysis, found: &mut Found) {
    let mut routines = FxHashMap::<&str, Vec<ComponentIndex>>::default();
    let mut operations = FxHashMap::<(ComponentIndex, &str), u32>::default();
    for index in analysis.indices() {
        let declared = &analysis[index].declared;
        if matches!(declared.kind, ComponentKind::Routine | ComponentKind::Package) {
            routines.entry(&declared.name).or_default().push(index);
            operations.extend(
                declared.members.iter().zip(0..).map(|(member, at)| ((index, member.name.as_str()), at)),
            );
        }
    }
    let is_body = |&index: &ComponentIndex| {
        let code = analysis.file_of(index).slice(analysis[index].declared.lines);
        code.split_whitespace().any(|word| word.eq_ignore_ascii_case("BEGIN"))
    };
    let bodies: FxHashSet<_> = routines.values().flatten().copied().filter(is_body).collect();
    // Of several with one name the nearest is meant, and of a package its body.
    let nearest = |from: ComponentIndex, name: &str, kind: ComponentKind| {
        let named = routines.get(name)?.iter().copied().filter(|&it| analysis[it].declared.kind == kind);
        named.max_by_key(|&it| {
            let is_body = kind == ComponentKind::Package && bodies.contains(&it);
            (is_body, paths::closeness(&analysis.file_of(from).path, &analysis.file_of(it).path))
        })
    };
    for from in analysis.indices() {
        let declared = &analysis[from].declared;
        for (call, line) in &declared.routine_calls {
            let (qualifier, name) = call.rsplit_once('.').unwrap_or(("", call));
            let is_own = qualifier.is_empty() && operations.contains_key(&(from, name));
            let target = nearest(from, qualifier, ComponentKind::Package)
                .or_else(|| nearest(from, name, ComponentKind::Routine));
            if let Some(target) = target.filter(|_| !is_own) {
                let member = operations.get(&(target, name)).copied();
                found.add(
                    from,
                    Fact::Edge(Edge { member, ..Edge::new(target, DependencyKind::Calls, Place::at(*line)) }),
                );
            }
        }
        if declared.kind == ComponentKind::Package
            && !bodies.contains(&from)
            && let Some(body) = nearest(from, &declared.name, ComponentKind::Package)
        {
            found.add(
                from,
                Fact::Edge(Edge::new(body, DependencyKind::Pairs, Place::at(declared.lines.start))),
            );
        }
    }
}

fn settle_columns(analysis: &Analysis, found: &mut Found) {
    let mut columns = FxHashSet::default();
    for declared in analysis.components.iter().map(|component| &component.declared) {
        for member in declared.members.iter().filter(|member| member.is_stored) {
            // A job holds the tables that it creates as members.
            let table =
                member.parent.map_or(&declared.name, |parent| &declared.members[parent as usize].name);
            if matches!(declared.kind, ComponentKind::Table | ComponentKind::Job) {
                columns.insert((table, &member.name));
            }
        }
    }
    for index in analysis.indices() {
        if analysis[index].accesses.iter().flat_map(|access| &access.columns).any(|column| column.inferred) {
            let mut accesses = analysis[index].accesses.clone();
            for access in &mut accesses {
                access
                    .columns
                    .retain(|column| !column.inferred || columns.contains(&(&access.store, &column.name)));
            }
            found.add(index, Fact::Accesses(accesses));
        }
    }
}
