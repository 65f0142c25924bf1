//! Whether a call that a page states is in the code.

use super::Fault;
use super::claims::{Claim, Verb};
use super::code::{Code, Unit};
use super::words::qualified;
use crate::facts::{ComponentIndex, ComponentKind, DependencyKind, Edge};

pub fn fault(code: &Code<'_>, claim: &Claim<'_>) -> Option<Fault> {
    let callees = code.meant_by(claim.object);
    let is_about_code = match claim.verb {
        Verb::Links => callees.iter().any(|callee| code.analysis.is_mainframe(callee.component)),
        Verb::Calls => !callees.is_empty() || !claim.object.contains('/'),
        _ => !callees.is_empty(),
    };
    let holds = || claim.subjects.iter().any(|&caller| calls(code, caller, claim.object, &callees));
    (is_about_code && !holds())
        .then(|| Fault::Call { caller: claim.subject.clone(), callee: claim.object.to_owned() })
}

/// A call by way of the caller's own routines counts, and so does one by way of a job's procedure.
fn calls(code: &Code<'_>, caller: Unit, name: &str, callees: &[Unit]) -> bool {
    let mut units = code.within(caller);
    let is_procedure =
        |component: &ComponentIndex| code.analysis[*component].declared.kind == ComponentKind::Procedure;
    let procedures: Vec<_> =
        units.iter().flat_map(|&unit| code.edges(unit)).map(|edge| edge.target).collect();
    units.extend(procedures.into_iter().filter(is_procedure).map(Unit::whole));
    let (words, (owner, last)) = (code.words_of(&units), qualified(name));
    let names_its_class = owner.is_some_and(|owner| !code.components_called(owner).is_empty());
    let holders = code.family(caller.component);
    let is_callee = |callee: &Unit| {
        let family = code.family(callee.component);
        let leads_there = |edge: &Edge| {
            let is_use = !matches!(edge.kind, DependencyKind::SharesData | DependencyKind::Installs);
            let is_shared_copybook = edge.kind == DependencyKind::Includes && edge.target != callee.component;
            is_use && !is_shared_copybook && family.contains(&edge.target)
        };
        // The edge to a field's class is where the field is declared, and not where it is used.
        let is_tied = holders.contains(&callee.component)
            || holders.iter().any(|&holder| code.analysis[holder].edges.iter().any(leads_there));
        match callee.routine {
            Some(_) => words.has(last) && (is_tied || !names_its_class),
            None => {
                words.has(code.name(*callee))
                    || units.iter().any(|&unit| code.edges(unit).any(leads_there))
                    || is_tied && code.routines(callee.component).any(|routine| words.has(code.name(routine)))
            }
        }
    };
    if callees.is_empty() { words.has(last) } else { callees.iter().any(is_callee) }
}
