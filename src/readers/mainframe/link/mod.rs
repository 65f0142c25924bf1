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

use rayon::prelude::*;

use super::facts::{BindingKind, Facts, Target};
use crate::facts::{Analysis, EntryKind, EntryPoint, FileIndex, Place};
use crate::readers::found::{Fact, Found};
use catalogue::Catalogue;
use findings::Findings;

/// The edges, data access, entry points, layouts and unresolved names of the members in `files`.
pub fn link(analysis: &Analysis, files: Vec<(FileIndex, Facts)>) -> Found {
    let catalogue = Catalogue::new(analysis, files);
    let mut findings: Vec<Findings> =
        (0..catalogue.len()).into_par_iter().map(|unit| Findings::of(unit, &catalogue)).collect();
    let allocations = jobs::run(&catalogue, &mut findings);
    let mut found = Found::default();
    stores::connect(&catalogue, &allocations, &findings, &mut found);
    for (unit, findings) in findings.into_iter().enumerate() {
        findings.report(unit, &catalogue, analysis, &mut found);
    }
    add_transactions(&catalogue, analysis, &mut found);
    found
}

/// Makes each program that a transaction starts an entry point.
fn add_transactions(catalogue: &Catalogue, analysis: &Analysis, found: &mut Found) {
    for unit in 0..catalogue.len() {
        for binding in
            catalogue[unit].bindings.iter().filter(|binding| binding.kind == BindingKind::Transaction)
        {
            if let Some(program) = catalogue.find(unit, Target::Program, &binding.stands_for) {
                let place = Place::in_file(&analysis.file_of(catalogue.component(unit)).path, binding.line);
                let entry_point = EntryPoint::new(EntryKind::Transaction, &binding.name, place);
                found.add(catalogue.component(program), Fact::EntryPoint(entry_point));
            }
        }
    }
}
