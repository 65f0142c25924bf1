//! The chains of callers that lead from entry points to a component.

use rustc_hash::FxHashSet;

use crate::facts::{Analysis, ComponentIndex, ComponentKind, DependencyKind, MemberKind};

const MAX_CHAINS: usize = 3;
/// The most callers looked at for one component, so that code which everything uses costs little.
const MAX_CALLERS: usize = 300;
/// Whoever uses an interface with more implementations than this most likely means another one.
const MAX_IMPLEMENTATIONS: usize = 4;

#[derive(Debug, Default)]
pub struct WaysIn {
    /// The shortest first. Each runs from a component with an entry point to a direct caller.
    pub chains: Vec<Vec<ComponentIndex>>,
    pub has_more: bool,
}

pub fn find(analysis: &Analysis, component: ComponentIndex) -> WaysIn {
    let mut ways = WaysIn::default();
    if !runs(analysis, component) {
        return ways;
    }
    let is_entry = |it: ComponentIndex| !analysis[it].declared.entry_points.is_empty();
    // Each with the position of the one that it calls.
    let (mut found, mut seen) = (vec![(component, 0)], FxHashSet::from_iter([component]));
    let (mut next, mut looked_at) = (0, 0);
    while let Some(&(current, _)) = found.get(next) {
        if next > 0 && is_entry(current) {
            if ways.chains.len() == MAX_CHAINS {
                ways.has_more = true;
                break;
            }
            let positions =
                std::iter::successors(Some(next), |&at| Some(found[at].1)).take_while(|&at| at > 0);
            ways.chains.push(positions.map(|at| found[at].0).collect());
        } else {
            for (user, used) in users(analysis, current) {
                looked_at += 1;
                if looked_at > MAX_CALLERS {
                    ways.has_more = true;
                    break;
                }
                if passes_control(analysis, user, used) && seen.insert(user) {
                    found.push((user, next));
                }
            }
        }
        next += 1;
    }
    ways
}

/// Whether it does something when it is called, as a record, an interface or a screen does not.
fn runs(analysis: &Analysis, component: ComponentIndex) -> bool {
    use ComponentKind::*;
    let declared = &analysis[component].declared;
    let has_logic = || {
        let fields = declared.members.iter().filter(|member| member.kind == MemberKind::Field);
        let fields: FxHashSet<_> =
            fields.map(|field| field.name.trim_start_matches('_').to_lowercase()).collect();
        let is_accessor = |name: &str| {
            let name = name.to_lowercase();
            ["get", "set", "is"]
                .iter()
                .filter_map(|verb| name.strip_prefix(verb))
                .any(|rest| fields.contains(rest))
        };
        declared.members.iter().any(|member| {
            member.kind == MemberKind::Operation
                && ![declared.name.as_str(), "equals", "hashCode", "toString"].contains(&member.name.as_str())
                && !is_accessor(&member.name)
        })
    };
    !declared.is_test
        && match declared.kind {
            Program | Subprogram | Subroutine | Procedure | Routine | Package | Function | File => true,
            Class | Struct => has_logic(),
            _ => false,
        }
}

/// The users of a component and of the interfaces that it implements, each with what it uses.
fn users(
    analysis: &Analysis,
    component: ComponentIndex,
) -> impl Iterator<Item = (ComponentIndex, ComponentIndex)> {
    let interfaces = analysis[component].depends_on.iter().filter(|tie| {
        let interface = &analysis[tie.target];
        let mut classes = interface.edges.iter().filter(|edge| edge.kind == DependencyKind::ImplementedBy);
        tie.kind == DependencyKind::Extends
            && interface.declared.kind == ComponentKind::Interface
            && classes.nth(MAX_IMPLEMENTATIONS).is_none()
    });
    let faces = [component].into_iter().chain(interfaces.map(|tie| tie.target));
    faces.flat_map(|face| analysis[face].used_by.iter().map(move |&user| (user, face)))
}

fn passes_control(analysis: &Analysis, user: ComponentIndex, used: ComponentIndex) -> bool {
    let (ties, declared) = (&analysis[user].depends_on, &analysis[user].declared);
    let tie = ties.binary_search_by_key(&used, |tie| tie.target).ok().map(|at| ties[at].kind);
    !declared.is_test
        && declared.kind != ComponentKind::Interface
        && match tie {
            Some(DependencyKind::Calls | DependencyKind::Includes) => true,
            Some(DependencyKind::Uses) => !analysis.is_mainframe(user),
            Some(DependencyKind::Extends) => analysis[used].declared.kind != ComponentKind::Interface,
            _ => false,
        }
}
