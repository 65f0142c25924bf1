//! Which methods a call can run.

use crate::facts::{Analysis, ComponentIndex, ComponentKind, DependencyKind, MemberKind};

/// The members called `method` that may run when it is called on `target`: in its implementations and
/// in the mapper paired with it, or else its own or inherited one.
pub fn methods_behind(
    analysis: &Analysis,
    target: ComponentIndex,
    method: &str,
) -> Vec<(ComponentIndex, usize)> {
    let others = related(analysis, target, &[DependencyKind::ImplementedBy, DependencyKind::Pairs]);
    let inherited = |class| {
        related(analysis, class, &[DependencyKind::Extends]).into_iter().find_map(|holder| {
            let members = &analysis[holder].declared.members;
            let position =
                members.iter().position(|it| it.kind == MemberKind::Operation && it.name == method)?;
            Some((holder, position))
        })
    };
    let own = inherited(target);
    let classes = others.into_iter().filter(|&other| other != target && !analysis[other].declared.is_test);
    let mut found: Vec<_> = classes.filter_map(inherited).collect();
    found.sort();
    found.dedup();
    let is_declared_only =
        |(holder, _): &(ComponentIndex, usize)| analysis[*holder].declared.kind == ComponentKind::Interface;
    found.retain(|it| !is_declared_only(it) && Some(*it) != own);
    if found.is_empty() || own.is_some_and(|own| !is_declared_only(&own)) {
        found.splice(0..0, own);
    }
    found
}

/// `start`, then all that edges of these kinds lead to, the nearest first.
fn related(analysis: &Analysis, start: ComponentIndex, kinds: &[DependencyKind]) -> Vec<ComponentIndex> {
    let (mut found, mut next) = (vec![start], 0);
    while let Some(&component) = found.get(next) {
        for edge in analysis[component].edges.iter().filter(|edge| kinds.contains(&edge.kind)) {
            if !found.contains(&edge.target) {
                found.push(edge.target);
            }
        }
        next += 1;
    }
    found
}
