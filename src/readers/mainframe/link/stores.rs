//! Gives each file one name, its data set's, so that online and batch programs meet there.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::CompactString;

use super::Findings;
use super::catalogue::Catalogue;
use super::jobs::Allocations;
use crate::facts::{Access, ComponentKind, DependencyKind, Edge, Place, StoreKind};
use crate::readers::found::{Fact, Found};
use crate::readers::mainframe::facts::{BindingKind, Store};
use crate::readers::mainframe::jcl::substitute;

/// A file that more programs write, such as a log, says nothing about who depends on whom.
const MOST_WRITERS: usize = 8;

/// The programs that use one data set.
#[derive(Default)]
struct Users {
    /// Each with the first line on which it reads.
    readers: BTreeMap<usize, u32>,
    writers: BTreeSet<usize>,
}

pub fn connect(catalogue: &Catalogue, allocations: &Allocations, findings: &[Findings], found: &mut Found) {
    let mut users = BTreeMap::<CompactString, Users>::new();
    for (unit, findings) in findings.iter().enumerate() {
        let is_online = findings.accesses.iter().any(|access| access.store == Store::CicsFile);
        for access in &findings.accesses {
            let kind = if access.store == Store::Table { StoreKind::Table } else { StoreKind::File };
            let names = shared_names(unit, access.store, &access.name.text().into(), catalogue, allocations);
            for store in names.into_iter().filter(|store| !store.is_empty()) {
                // Programs that only share a DD name such as INFILE share no data.
                let is_identified = store.contains('.') || is_online;
                if kind == StoreKind::File && is_identified && catalogue.kind(unit) == ComponentKind::Program
                {
                    let users = users.entry(store.clone()).or_default();
                    users.writers.extend(access.mode.writes.then_some(unit));
                    if access.mode.reads {
                        users.readers.entry(unit).or_insert(access.line);
                    }
                }
                let (mode, columns, place) = (access.mode, access.columns.clone(), Place::at(access.line));
                found.add(
                    catalogue.component(unit),
                    Fact::Access(Access { store, kind, mode, columns, place }),
                );
            }
        }
    }
    for Users { readers, writers } in users.values().filter(|users| users.writers.len() <= MOST_WRITERS) {
        for (&reader, &line) in readers {
            for &writer in writers {
                let edge =
                    Edge::new(catalogue.component(writer), DependencyKind::SharesData, Place::at(line));
                found.add(catalogue.component(reader), Fact::Edge(edge));
            }
        }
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
