//! The entry points from which some code can run.

use std::collections::BTreeSet;

use compact_str::CompactString;

use super::programs::Programs;
use crate::facts::logic::{Action, Expression};
use crate::facts::{ComponentIndex, DependencyKind};

/// A program, or one method of a class. The name is empty for the whole.
pub type Code = (ComponentIndex, CompactString);

/// The entry points of this code or, where it has none, of its nearest callers.
pub fn entry_points(programs: &Programs, code: BTreeSet<Code>) -> BTreeSet<String> {
    let analysis = programs.analysis;
    let (mut pending, mut seen, mut found) = (Vec::from_iter(code), BTreeSet::new(), BTreeSet::new());
    while let Some((component, method)) = pending.pop() {
        let declared = &analysis[component].declared;
        if declared.is_test || !seen.insert((component, method.clone())) {
            continue;
        }
        let entries = declared.entry_points.iter();
        let entries: Vec<_> =
            entries.filter(|it| method.is_empty() || it.handler.is_empty() || it.handler == method).collect();
        if entries.is_empty() {
            pending.extend(callers(programs, component, &method));
        }
        for entry in entries {
            let name = if entry.name.is_empty() { &declared.name } else { &entry.name };
            found.insert(format!("{} {name}", entry.verb).trim().to_owned());
        }
    }
    found
}

fn callers(programs: &Programs, class: ComponentIndex, method: &str) -> Vec<Code> {
    let analysis = programs.analysis;
    if method.is_empty() {
        return analysis[class].used_by.iter().map(|&user| (user, CompactString::default())).collect();
    }
    let supertypes = analysis[class]
        .edges
        .iter()
        .filter(|it| matches!(it.kind, DependencyKind::Extends | DependencyKind::Pairs));
    let classes: Vec<_> = supertypes.map(|edge| edge.target).chain([class]).collect();
    let is_call = |action: &Action| matches!(action, Action::Call(call) if call.targets.iter().any(|it| classes.contains(it)) && matches!(&call.name, Expression::Text(name) if name == method));
    let mut callers = Vec::new();
    for &user in analysis.names.find(method).map_or(&[][..], |name| analysis.names.users(name)) {
        let Some(logic) = programs.logic(user) else { continue };
        let calling =
            logic.routines.iter().filter(|routine| routine.statements().any(|it| is_call(&it.action)));
        callers.extend(calling.map(|routine| (user, routine.name.clone())));
    }
    callers
}
