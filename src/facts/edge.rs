//! The places where one component names another, and the dependencies that they add up to.

use serde::{Deserialize, Serialize};

use super::{ComponentIndex, Place};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub target: ComponentIndex,
    pub kind: DependencyKind,
    pub place: Place,
    /// The number of the target's member that is named, where that is known.
    pub member: Option<u32>,
    /// Whether it was worked out, as from the values that a variable may hold.
    pub inferred: bool,
}

impl Edge {
    pub fn new(target: ComponentIndex, kind: DependencyKind, place: Place) -> Self {
        Self { target, kind, place, member: None, inferred: false }
    }
}

/// Where a component has several edges to one target, the earliest kind here stands for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DependencyKind {
    /// A header and its source, or parts of one partial class: they belong in one module.
    Pairs,
    Extends,
    Screen,
    Includes,
    Calls,
    /// The target defines or maps a table that it uses.
    Data,
    Uses,
    /// It reads a data set or a queue that the target writes.
    SharesData,
    /// It builds the target or makes it known to the system: a compile job, a CICS resource definition.
    Installs,
    /// From an interface to a class that implements it.
    ImplementedBy,
    /// It holds the target's name, and one of the two is code that no parser reads.
    Mentions,
}

impl DependencyKind {
    /// What an edge of this kind counts as in `depends_on`, if it counts.
    pub fn as_dependency(self) -> Option<Self> {
        match self {
            Self::Mentions => Some(Self::Uses),
            Self::SharesData | Self::Installs | Self::ImplementedBy => None,
            other => Some(other),
        }
    }
}

/// All the edges from one component to one other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub target: ComponentIndex,
    pub kind: DependencyKind,
    /// How many edges make it.
    pub count: u32,
    /// Whether all of them are inferred.
    pub inferred: bool,
}

impl Dependency {
    /// One for each target of `edges`, sorted by target.
    pub(super) fn all_from(edges: &[Edge]) -> Vec<Self> {
        let single = |edge: &Edge| {
            Some(Self {
                target: edge.target,
                kind: edge.kind.as_dependency()?,
                count: 1,
                inferred: edge.inferred,
            })
        };
        let mut dependencies: Vec<_> = edges.iter().filter_map(single).collect();
        dependencies.sort_unstable_by_key(|dependency| (dependency.target, dependency.kind));
        dependencies.dedup_by(|later, kept| {
            if later.target == kept.target {
                kept.count += 1;
                kept.inferred &= later.inferred;
            }
            later.target == kept.target
        });
        dependencies.shrink_to_fit();
        dependencies
    }
}

/// A call or an include whose target is not in the folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unresolved {
    pub from: ComponentIndex,
    pub kind: DependencyKind,
    pub name: String,
    pub line: u32,
}

impl Unresolved {
    /// Ends `name` where the target is in a variable of unknown value: `WS-PGM (variable)`.
    pub const VARIABLE: &str = "(variable)";

    /// Whether the target is not known at all, as opposed to known and absent.
    pub fn is_variable(&self) -> bool {
        self.name.ends_with(Self::VARIABLE)
    }
}
