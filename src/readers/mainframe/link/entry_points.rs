//! The programs that the outside starts.

use rustc_hash::FxHashSet;

use super::Findings;
use super::catalogue::Catalogue;
use crate::facts::{Analysis, ComponentKind, EntryKind, EntryPoint, Place};
use crate::readers::found::{Fact, Found};
use crate::readers::mainframe::facts::{BindingKind, Target};

pub fn add(catalogue: &Catalogue, findings: &[Findings], analysis: &Analysis, found: &mut Found) {
    let mut started: FxHashSet<usize> = FxHashSet::default();
    for unit in 0..catalogue.len() {
        started.extend(findings[unit].called.iter().filter(|&&called| called != unit));
        for binding in
            catalogue[unit].bindings.iter().filter(|binding| binding.kind == BindingKind::Transaction)
        {
            if let Some(program) = catalogue.find(unit, Target::Program, &binding.stands_for) {
                let place = Place::in_file(&analysis.file_of(catalogue.component(unit)).path, binding.line);
                let entry_point = EntryPoint::new(EntryKind::Transaction, &binding.name, place);
                found.add(catalogue.component(program), Fact::EntryPoint(entry_point));
                started.insert(program);
            }
        }
    }
    // Where there are jobs, they say which programs run. Elsewhere a person or a script starts them.
    if (0..catalogue.len()).any(|unit| catalogue.kind(unit) == ComponentKind::Job) {
        return;
    }
    for unit in (0..catalogue.len()).filter(|unit| !started.contains(unit)) {
        let program = &catalogue[unit];
        let stands_alone = catalogue.kind(unit) == ComponentKind::Program
            && program.parameters.is_empty()
            && !program.is_online;
        if let Some(line) = program.start.filter(|_| stands_alone) {
            found.add(
                catalogue.component(unit),
                Fact::EntryPoint(EntryPoint::new(EntryKind::Main, "", Place::at(line))),
            );
        }
    }
}
