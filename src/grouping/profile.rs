//! What the facts say of one module: its ways in, its data and its neighbours.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{ModulePath, Placement};
use crate::facts::{Access, Analysis, ComponentIndex, Edge, EntryPoint};

/// How many components speak for a module's purpose.
const MOST_DESCRIBED: usize = 3;

/// It covers the module's descendants too. Each fact comes with the component that it is about.
#[derive(Default)]
pub struct Profile<'a> {
    /// Without the tests.
    pub code: Vec<ComponentIndex>,
    /// What a person wrote about the module.
    pub note: Option<&'a str>,
    /// The components whose comments say most about it: ways in first, then the largest.
    pub described: Vec<ComponentIndex>,
    pub starts: Vec<(ComponentIndex, &'a EntryPoint)>,
    pub stores: BTreeMap<&'a str, Vec<(ComponentIndex, &'a Access)>>,
    pub uses: BTreeMap<&'a ModulePath, Vec<(ComponentIndex, &'a Edge)>>,
    /// How many dependencies each other module has on it.
    pub used_by: BTreeMap<&'a ModulePath, usize>,
}

impl<'a> Profile<'a> {
    /// The root stands for the whole system.
    pub fn new(analysis: &'a Analysis, placement: &'a Placement, module: &ModulePath) -> Self {
        let mut code = placement.components_within(module);
        code.retain(|&component| !analysis[component].declared.is_test);
        let described = best_described(analysis, &code, MOST_DESCRIBED);
        let note = placement.get(module).map(|it| it.module.note.as_str()).filter(|note| !note.is_empty());

        let mut profile = Self { note, described, ..Self::default() };
        let elsewhere =
            |other| placement.home(other).map(|home| &home.path).filter(|home| !home.is_within(module));
        for &component in &code {
            let own = &analysis[component];
            profile.starts.extend(own.declared.entry_points.iter().map(|entry| (component, entry)));
            for access in &own.accesses {
                profile.stores.entry(access.store.as_str()).or_default().push((component, access));
            }
            for edge in own.edges.iter().filter(|edge| edge.kind.as_dependency().is_some()) {
                if let Some(home) = elsewhere(edge.target) {
                    profile.uses.entry(home).or_default().push((component, edge));
                }
            }
            for home in own.used_by.iter().filter_map(|&user| elsewhere(user)) {
                *profile.used_by.entry(home).or_default() += 1;
            }
        }
        Self { code, ..profile }
    }
}

/// The components whose comments say most about `code`, tests aside: ways in first, then the largest.
pub(super) fn best_described(
    analysis: &Analysis,
    code: &[ComponentIndex],
    most: usize,
) -> Vec<ComponentIndex> {
    let mut described = code.to_vec();
    described.retain(|&it| !analysis[it].declared.is_test && !analysis[it].declared.purpose().is_empty());
    described
        .sort_by_key(|&it| (analysis[it].declared.entry_points.is_empty(), Reverse(analysis[it].tokens)));
    described.truncate(most);
    described
}
