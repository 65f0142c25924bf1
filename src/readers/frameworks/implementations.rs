//! From an interface to what implements it, in any language.

use crate::facts::{Analysis, ComponentKind, DependencyKind, Edge, Place};
use crate::readers::found::{Fact, Found};

/// Turns round each edge to an interface that is extended, unless a test extends it.
pub fn read(analysis: &Analysis) -> Found {
    let mut found = Found::default();
    for index in analysis.indices().filter(|&index| !analysis[index].declared.is_test) {
        for edge in analysis[index].edges.iter().filter(|edge| edge.kind == DependencyKind::Extends) {
            let interface = &analysis[edge.target];
            if interface.declared.kind == ComponentKind::Interface {
                let place = match edge.place.path.is_none() && interface.file == analysis[index].file {
                    true => edge.place.clone(),
                    false => Place::in_file(analysis.path_of(index, &edge.place), edge.place.line),
                };
                found.add(edge.target, Fact::Edge(Edge::new(index, DependencyKind::ImplementedBy, place)));
            }
        }
    }
    found
}
