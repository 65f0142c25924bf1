//! Gives each file one name, its data set's, so that online and batch programs meet there.

use std::collections::BTreeMap;

use compact_str::CompactString;

use super::catalogue::Catalogue;
use super::jobs::Allocations;
use super::{Findings, component};
use crate::facts::{Analysis, ComponentKind, DataAccess, Dependency, DependencyKind};
use crate::readers::mainframe::facts::{BindingKind, Mode, Store};
use crate::readers::mainframe::jcl::substitute;

/// A file that more programs write, such as a log, says nothing about who depends on whom.
const MOST_WRITERS: usize = 8;

pub fn connect(
    catalogue: &Catalogue,
    allocations: &Allocations,
    findings: &[Findings],
    analysis: &mut Analysis,
) {
    let mut programs_by_data_set = BTreeMap::<CompactString, Vec<(usize, Mode)>>::new();
    for (unit, findings) in findings.iter().enumerate() {
        let is_online = findings.accesses.iter().any(|(store, ..)| *store == Store::CicsFile);
        let mut modes = BTreeMap::<(CompactString, bool), Mode>::new();
        for (store, name, mode) in &findings.accesses {
            for name in shared_names(unit, *store, name, catalogue, allocations) {
                modes.entry((name, *store == Store::Table)).or_default().add(*mode);
            }
        }
        for ((store, is_table), mode) in modes.into_iter().filter(|((store, _), _)| !store.is_empty()) {
            // Programs that only share a DD name such as INFILE share no data.
            let is_identified = store.contains('.') || is_online;
            if !is_table && is_identified && catalogue.kind(unit) == ComponentKind::Program {
                programs_by_data_set.entry(store.clone()).or_default().push((unit, mode));
            }
            let access = DataAccess { store, is_table, reads: mode.reads, writes: mode.writes };
            component(analysis, catalogue.component(unit)).data_access.push(access);
        }
    }
    for programs in programs_by_data_set.values() {
        tie_readers_to_writers(programs, catalogue, analysis);
    }
}

/// The data sets behind a name, or the name itself where no job or definition gives one.
fn shared_names(
    unit: usize,
    store: Store,
    name: &CompactString,
    catalogue: &Catalogue,
    allocations: &Allocations,
) -> Vec<CompactString> {
    let data_sets = match store {
        Store::Table => return vec![name.clone()],
        Store::DataSet => vec![substitute(name, &[&catalogue[unit].symbols])],
        Store::CicsFile => vec![catalogue.binding(BindingKind::CicsFile, name).unwrap_or(name).clone()],
        Store::DdName => match allocations.get(&(unit, name.clone())) {
            Some(data_sets) => data_sets.iter().cloned().collect(),
            None => vec![name.clone()],
        },
    };
    // A path leads to an alternate index, and that to the cluster which holds the records.
    let beneath = |name: CompactString| catalogue.binding(BindingKind::Path, &name).cloned().unwrap_or(name);
    data_sets.into_iter().map(beneath).map(beneath).collect()
}

fn tie_readers_to_writers(programs: &[(usize, Mode)], catalogue: &Catalogue, analysis: &mut Analysis) {
    let writers: Vec<usize> =
        programs.iter().filter(|(_, mode)| mode.writes).map(|&(unit, _)| unit).collect();
    if writers.len() > MOST_WRITERS {
        return;
    }
    for &(reader, _) in programs.iter().filter(|(_, mode)| mode.reads) {
        let ties = writers.iter().filter(|&&writer| writer != reader).map(|&writer| Dependency {
            target: catalogue.component(writer),
            kind: DependencyKind::Data,
            count: 1,
            inferred: false,
        });
        component(analysis, catalogue.component(reader)).depends_on.extend(ties);
    }
}
