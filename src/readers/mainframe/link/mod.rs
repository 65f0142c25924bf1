//! Ties the members together once all of them are read.

mod catalogue;
mod findings;
mod jobs;
mod layout;
mod mentions;
mod picture;
mod scope;
mod stores;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::facts::{BindingKind, Facts, Target};
use crate::facts::{Analysis, Component, ComponentIndex, FileIndex};
use catalogue::Catalogue;
use findings::Findings;

/// Adds dependencies, data access, entry points, layouts and unresolved names to `analysis`. Its
/// components and names exist by now; the caller sorts and merges dependencies afterwards.
pub fn link(analysis: &mut Analysis, files: Vec<(FileIndex, Facts)>) {
    let catalogue = Catalogue::new(analysis, files);
    let mut findings: Vec<Findings> =
        (0..catalogue.len()).into_par_iter().map(|unit| Findings::of(unit, &catalogue)).collect();
    let allocations = jobs::run(&catalogue, &mut findings);
    stores::connect(&catalogue, &allocations, &findings, analysis);
    for (unit, findings) in findings.into_iter().enumerate() {
        findings.apply(unit, &catalogue, analysis);
    }
    mark_transactions(&catalogue, analysis);
}

fn component(analysis: &mut Analysis, index: ComponentIndex) -> &mut Component {
    &mut analysis.components[index.0 as usize]
}

/// Makes each program that a transaction starts an entry point.
fn mark_transactions(catalogue: &Catalogue, analysis: &mut Analysis) {
    let mut started = BTreeMap::<usize, BTreeSet<&str>>::new();
    for unit in 0..catalogue.len() {
        for binding in
            catalogue[unit].bindings.iter().filter(|binding| binding.kind == BindingKind::Transaction)
        {
            if let Some(program) = catalogue.find(unit, Target::Program, &binding.stands_for) {
                started.entry(program).or_default().insert(&binding.name);
            }
        }
    }
    for (program, transactions) in started {
        let plural = if transactions.len() > 1 { "s" } else { "" };
        let names = Vec::from_iter(transactions).join(", ");
        component(analysis, catalogue.component(program)).declared.entry_point =
            Some(format!("CICS transaction{plural} {names}"));
    }
}
