//! Ties the members together once all of them are read.

mod catalogue;
mod constants;
mod control_members;
mod entry_points;
mod findings;
mod flows;
mod ims;
mod java;
mod jobs;
mod layout;
mod mentions;
mod picture;
mod scope;
mod steps;
mod stores;
mod values;

pub use catalogue::Catalogue;
pub use findings::Resolved;
pub use layout::MemberPlace;
pub use scope::Scope;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::facts::Facts;
use super::logic::Programs;
use crate::facts::logic::{Flow, LogicSource};
use crate::facts::{Analysis, FileIndex};
use crate::readers::found::{Fact, Found};
use findings::Findings;

pub struct Linked {
    /// Edges, data access, entry points, layouts and unresolved names.
    pub found: Found,
    pub flows: Vec<Flow>,
    pub logic: LogicSource,
}

pub fn link(analysis: &Analysis, files: Vec<(FileIndex, Facts)>) -> Linked {
    let mut catalogue = Catalogue::new(analysis, files);
    let mut findings: Vec<Findings> =
        (0..catalogue.len()).into_par_iter().map(|unit| Findings::of(unit, &catalogue, analysis)).collect();
    let data_sets = jobs::run(&catalogue, analysis, &mut findings);
    let mut found = Found::default();
    stores::connect(&catalogue, &data_sets, &mut findings, &mut found);
    java::link(&catalogue, analysis, &mut found);
    entry_points::add(&catalogue, &findings, analysis, &mut found);
    catalogue.keep_only_names();

    let (mut flows, mut stored, mut resolved) = (Vec::new(), FxHashSet::default(), Vec::new());
    flows.reserve_exact(findings.iter().map(|findings| findings.flows.len()).sum());
    for (unit, mut findings) in findings.into_iter().enumerate() {
        flows.append(&mut findings.flows);
        for &(owner, member) in findings.stored.iter().filter(|&&it| stored.insert(it)) {
            found.add(catalogue.component(owner as usize), Fact::Stored(member));
        }
        resolved.push(findings.report(unit, &catalogue, analysis, &mut found));
    }
    Linked { found, flows, logic: LogicSource::new(Programs::new(catalogue, resolved)) }
}
