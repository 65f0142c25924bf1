//! Gives each file one name, its data set's, so that online and batch programs meet there.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::CompactString;

use super::Findings;
use super::catalogue::Catalogue;
use super::jobs::DataSets;
use crate::facts::{Access, ComponentKind, DependencyKind, Edge, Place, StoreKind};
use crate::readers::found::{Fact, Found};
use crate::readers::mainframe::facts::{BindingKind, Store};

/// A file that more programs write, such as a log, says nothing about who depends on whom.
const MOST_WRITERS: usize = 8;

/// The programs that use one data set.
#[derive(Default)]
struct Users {
    /// Each with the first line on which it reads.
    readers: BTreeMap<usize, u32>,
    writers: BTreeSet<usize>,
}

pub fn connect(catalogue: &Catalogue, data_sets: &DataSets, findings: &mut [Findings], found: &mut Found) {
    let mut users = BTreeMap::<CompactString, Users>::new();
    for (unit, findings) in findings.iter_mut().enumerate() {
        for ((store, _), names) in &mut findings.resolved.stores {
            *names = names
                .iter()
                .flat_map(|name| shared_names(unit, *store, name, catalogue, data_sets))
                .collect();
        }
        let is_online = findings.accesses.iter().any(|access| access.store == Store::CicsFile);
        for access in &findings.accesses {
            let kind = match access.store {
                Store::Table | Store::Segment => StoreKind::Table,
                Store::Queue => StoreKind::Queue,
                _ => StoreKind::File,
            };
            let names = shared_names(unit, access.store, access.name.text(), catalogue, data_sets);
            for store in names.into_iter().filter(|store| !store.is_empty()) {
                // Programs that only share a DD name such as INFILE share no data.
                let is_identified = store.contains('.') || is_online || kind == StoreKind::Queue;
                if kind != StoreKind::Table && is_identified && catalogue.kind(unit) == ComponentKind::Program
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
                    Fact::Access(Access {
                        store,
                        local_name: access.name.text().into(),
                        kind,
                        mode,
                        columns,
                        place,
                    }),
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
    name: &str,
    catalogue: &Catalogue,
    data_sets: &DataSets,
) -> Vec<CompactString> {
    let key = (unit, CompactString::from(name));
    let names = match store {
        Store::Table | Store::Segment | Store::Queue => return vec![key.1],
        Store::DataSet => vec![key.1],
        Store::CicsFile => vec![catalogue.binding(BindingKind::CicsFile, name).cloned().unwrap_or(key.1)],
        Store::DdName => match data_sets.allocations.get(&key).or_else(|| data_sets.defaults.get(&key)) {
            Some(names) => names.iter().cloned().collect(),
            None => vec![key.1],
        },
    };
    // A path leads to an alternate index, and that to the cluster which holds the records.
    let beneath = |name: CompactString| data_sets.paths.get(&name).cloned().unwrap_or(name);
    names.into_iter().map(beneath).map(beneath).collect()
}
