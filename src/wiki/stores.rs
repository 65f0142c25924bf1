//! The business names of files, tables and queues.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use crate::facts::ComponentIndex;
use crate::facts::dictionary::{AccessRow, Row};
use crate::facts::logic::Action;
use crate::glossary::{Band, Category, Entry, Miner, MiningOptions};
use crate::prompt::Prompts;

/// The parts of a data set's name that say how it is stored, and nothing of what it holds.
const STORAGE_QUALIFIERS: [&str; 9] = ["VSAM", "KSDS", "ESDS", "RRDS", "CLUSTER", "AIX", "PATH", "PS", "SEQ"];

/// A qualifier is taken for the system's own name only if at least this many stores have it.
const FEWEST_SHARING: usize = 3;

pub struct NamedAccess<'a> {
    access: &'a AccessRow<'a>,
    business_name: String,
}

impl Row for NamedAccess<'_> {
    const HEADER: &'static [&'static str] =
        &["File or table", "Business name", "Type", "Component", "Kind", "Reads", "Writes"];

    fn cells(&self) -> Vec<String> {
        let mut cells = self.access.cells();
        cells.insert(1, self.business_name.clone());
        cells
    }
}

struct StoreName {
    /// Its name in the code, without the qualifiers that say nothing of what it holds.
    telling: String,
    /// A poor guess is none.
    business: Option<String>,
    /// Whether another store has the same business name.
    has_namesake: bool,
}

/// Of the stores that the code in scope uses.
pub struct StoreNames(BTreeMap<String, StoreName>);

impl StoreNames {
    /// A store has its name from the glossary, or else from the record that it holds, or else from
    /// the words of its own name.
    pub fn new(prompts: &Prompts) -> Self {
        let (session, analysis, glossary) =
            (prompts.session(), prompts.analysis(), prompts.outgoing_glossary());
        let options = MiningOptions {
            abbreviations: session.settings.abbreviations.clone(),
            provenance: session.projection.as_ref().and_then(|projection| projection.code_provenance.clone()),
        };
        // It is given no code, so that no comment from outside the scope can reach the page.
        let miner = Miner::new(Arc::default(), &options);
        let code = analysis.indices().filter(|&it| prompts.is_in_scope(it));
        let mut stores: BTreeSet<&str> =
            code.flat_map(|it| &analysis[it].data_access).map(|access| access.store.as_str()).collect();
        // Spelling out a masked name would give it away.
        stores.retain(|store| prompts.masked(store) == *store);
        let shared = shared_qualifiers(&stores);
        let telling = |store: &str| {
            let is_telling = |part: &&str| !shared.contains(*part) && !STORAGE_QUALIFIERS.contains(part);
            let telling = store.split('.').filter(is_telling).collect::<Vec<_>>().join(".");
            if telling.is_empty() { store.to_owned() } else { telling }
        };
        let mut votes = BTreeMap::<String, BTreeMap<String, usize>>::new();
        for (store, record) in records_held(prompts) {
            *votes.entry(telling(&store)).or_default().entry(record).or_default() += 1;
        }
        let business = |store: &str, telling: &str| {
            let reviewed =
                [store, telling].into_iter().filter_map(|it| glossary.get(it)).find(|it| it.is_reviewed());
            // A job often has the name of the file that it loads.
            let reviewed = reviewed.filter(|it| it.category != Category::Operation);
            let known = || glossary.get(store).filter(|it| is_thing(it)).map(|it| it.business_name.clone());
            let held = || Some(votes.get(telling)?.iter().max_by_key(|(_, count)| **count)?.0.clone());
            let spelled = || {
                let reading = miner.read(&telling.replace('.', "-"));
                (reading.confidence.band() != Band::Red).then_some(reading.business_name)
            };
            let name =
                reviewed.map(|it| it.business_name.clone()).or_else(known).or_else(held).or_else(spelled)?;
            (name.replace(' ', ".") != telling).then(|| prompts.masked(&name))
        };
        let names: Vec<_> = stores.iter().map(|&store| business(store, &telling(store))).collect();
        let named = stores.iter().zip(&names).map(|(&store, business)| {
            let has_namesake = names.iter().filter(|other| *other == business).nth(1).is_some();
            (
                store.to_owned(),
                StoreName { telling: telling(store), business: business.clone(), has_namesake },
            )
        });
        Self(named.collect())
    }

    /// Empty where it has none.
    pub fn business_name(&self, store: &str) -> &str {
        self.0.get(store).and_then(|name| name.business.as_deref()).unwrap_or_default()
    }

    /// What a diagram calls it.
    pub fn label(&self, store: &str) -> String {
        match self.0.get(store) {
            Some(StoreName { business: Some(name), has_namesake: false, .. }) => name.clone(),
            Some(StoreName { business: Some(name), telling, .. }) => {
                let rest = store.split('.').skip_while(|part| Some(*part) != telling.split('.').next());
                format!("{name} ({})", rest.collect::<Vec<_>>().join("."))
            }
            Some(name) => name.telling.clone(),
            None => store.to_owned(),
        }
    }

    pub fn added_to<'a>(&self, rows: &'a [AccessRow<'a>]) -> Vec<NamedAccess<'a>> {
        rows.iter()
            .map(|access| NamedAccess { access, business_name: self.business_name(access.store).to_owned() })
            .collect()
    }
}

fn is_thing(entry: &Entry) -> bool {
    entry.category != Category::Operation && (entry.is_reviewed() || entry.confidence.band() != Band::Red)
}

/// For each statement that reads or writes a whole record, the store and the record's business name.
fn records_held(prompts: &Prompts) -> Vec<(String, String)> {
    let (analysis, glossary) = (prompts.analysis(), prompts.outgoing_glossary());
    let has_stores = |&it: &ComponentIndex| {
        prompts.is_in_scope(it) && analysis.is_mainframe(it) && !analysis[it].accesses.is_empty()
    };
    let held_in = |program: ComponentIndex| {
        let mut held = Vec::new();
        let Some(logic) = analysis.logic(program) else { return held };
        for statement in logic.routines.iter().flat_map(|routine| routine.statements()) {
            let Action::Data(accesses) = &statement.action else { continue };
            for access in accesses {
                let entries = access.records.iter().filter_map(|record| glossary.get(&record.name));
                for entry in entries.filter(|it| it.category == Category::Entity && is_thing(it)) {
                    held.extend(
                        access.stores.iter().map(|store| (store.to_string(), entry.business_name.clone())),
                    );
                }
            }
        }
        held
    };
    analysis.indices().filter(has_stores).collect::<Vec<_>>().into_par_iter().flat_map_iter(held_in).collect()
}

/// The qualifiers that most dotted names have before their last, such as `PROD` in `PROD.ORDERS`.
fn shared_qualifiers<'a>(stores: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    let prefixes: Vec<&'a str> = stores.iter().filter_map(|&store| Some(store.rsplit_once('.')?.0)).collect();
    let mut counts = BTreeMap::<&'a str, usize>::new();
    for qualifier in prefixes.iter().flat_map(|&prefix| prefix.split('.')) {
        *counts.entry(qualifier).or_default() += 1;
    }
    counts.retain(|_, count| *count >= FEWEST_SHARING && *count * 2 > prefixes.len());
    counts.into_keys().collect()
}
