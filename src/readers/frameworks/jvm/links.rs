//! From the links and forms of pages to the routes that answer them.

use rustc_hash::FxHashMap;

use crate::facts::{ComponentIndex, DependencyKind, Edge, EntryKind};
use crate::readers::found::{Fact, Found};
use crate::readers::frameworks::system::System;
use crate::readers::java_ee::{URLS, url_key};
use crate::readers::linking::Links;

/// `found` holds the routes and servlets.
pub fn read(system: &System<'_>, found: &mut Found) {
    let mut routes = FxHashMap::<_, Vec<(ComponentIndex, Option<u32>)>>::default();
    for (component, fact) in &found.facts {
        if let Fact::EntryPoint(entry) = fact
            && matches!(entry.kind, EntryKind::Route | EntryKind::Servlet)
        {
            let members = &system.analysis[*component].declared.members;
            let handler = members.iter().position(|it| it.name == entry.handler).map(|at| at as u32);
            routes.entry(Links::key(url_key(&entry.name))).or_default().push((*component, handler));
        }
    }
    for unit in system.units.iter().filter(|unit| unit.language.family == super::FAMILY) {
        for link in &unit.links.references {
            let key = link.path.strip_prefix(URLS).and_then(|rest| rest.strip_prefix('.'));
            let Some(answers) = key.filter(|key| !key.is_empty()).and_then(|key| routes.get(key)) else {
                continue;
            };
            let closeness = |it: &&(ComponentIndex, _)| {
                crate::facts::paths::closeness(unit.path, &system.analysis.file_of(it.0).path)
            };
            let Some(&(target, handler)) = answers.iter().rev().max_by_key(closeness) else { continue };
            // Which handler runs may depend on the verb.
            let member = handler.filter(|_| answers.iter().all(|it| it.0 != target || it.1 == handler));
            let from = ComponentIndex(unit.components.start + link.owner);
            for place in link.places.iter().filter(|_| from != target) {
                found.add(
                    from,
                    Fact::Edge(Edge { member, ..Edge::new(target, DependencyKind::Calls, place.clone()) }),
                );
            }
        }
    }
}
