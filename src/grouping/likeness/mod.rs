//! How alike the pieces of a code base are. The first guess, placing and advice all rest on this.
//!
//! The code is cut into [`units`]. Each has [`features`], which link it to its [`nearest`] units,
//! and its dependencies link it to more. Nothing compares all pairs.

mod features;
mod nearest;
mod roles;
mod units;
mod versions;
mod words;

use super::graph::Graph;
use super::weights;
use crate::facts::{Analysis, ComponentIndex};
pub use features::{Feature, Features, Kind};
pub use units::{Unit, is_layout, pairs};
pub use versions::versions;

/// However small the code base, code is widely used only with this many users.
const FEWEST_USERS: f32 = 10.0;

/// Depends on the code alone, so one serves every edit of the tree.
#[derive(Debug)]
pub struct Likeness {
    /// Units are known everywhere by their position here.
    pub(super) units: Vec<Unit>,
    unit_of: Vec<Option<u32>>,
    versions: Vec<Vec<ComponentIndex>>,
    pub(super) features: Features,
    /// A dependency counts for less the more units use its target and the more its source uses, so
    /// that hubs and menus do not join everything.
    pub(super) dependencies: Graph,
    /// The dependencies and the links between similar units.
    pub(super) graph: Graph,
}

impl Likeness {
    pub fn new(analysis: &Analysis) -> Self {
        Self::among(analysis, &analysis.indices().collect::<Vec<_>>())
    }

    /// Of these components alone, so that what all of them have in common counts for nothing.
    pub(super) fn among(analysis: &Analysis, components: &[ComponentIndex]) -> Self {
        let mut components = components.to_vec();
        components.sort();
        components.dedup();
        let versions = versions(analysis, &components);
        let (units, unit_of) = units::units(analysis, &components, &versions);
        let dependencies = dependencies(&units);
        let features = Features::new(analysis, &units, &dependencies);
        let scaled = dependencies.edges().map(|(a, b, weight)| (a, b, weights::DEPENDENCY * weight));
        let links = nearest::links(&features).into_iter().chain(scaled).map(|(a, b, weight)| {
            (a, b, if units[a].is_test == units[b].is_test { weight } else { weight * weights::TEST_LINK })
        });
        let graph = Graph::new(units.len(), links);
        Self { units, unit_of, versions, features, dependencies, graph }
    }

    /// The versions of a program, itself among them. Empty if it has no other.
    pub fn versions_of(&self, component: ComponentIndex) -> &[ComponentIndex] {
        self.versions.iter().find(|set| set.contains(&component)).map_or(&[], Vec::as_slice)
    }

    /// From 0 for a unit that nothing uses to 1 for one that is widely used.
    pub(super) fn breadth_of_use(&self, unit: usize) -> f32 {
        let wide = (weights::WIDELY_USED * self.units.len() as f32).max(FEWEST_USERS);
        (self.units[unit].users.len() as f32 / wide).min(1.0)
    }

    pub(super) fn unit_of(&self, component: ComponentIndex) -> Option<usize> {
        self.unit_of[component.0 as usize].map(|unit| unit as usize)
    }
}

fn dependencies(units: &[Unit]) -> Graph {
    let edges = units.iter().enumerate().flat_map(|(from, unit)| {
        let all: f32 = unit.uses.iter().map(|(_, strength)| strength).sum();
        unit.uses.iter().map(move |&(target, strength)| {
            let root = (units[target].users.len().max(1) as f32).sqrt();
            (from, target, (strength / all).sqrt() / (root * root.sqrt()))
        })
    });
    Graph::new(units.len(), edges)
}
