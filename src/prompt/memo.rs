//! What prompts work out from an analysis alone, kept for every state of the session.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::locked;
use super::member_index::MemberIndex;
use super::signature::summary;
use super::ways_in::{self, WaysIn};
use crate::facts::{Analysis, ClueKind, ComponentIndex, paths};
use crate::readers::Abridgement;

/// Only ever used with one analysis.
#[derive(Default)]
pub struct Memo {
    abridgements: ByComponent<Abridgement>,
    member_indices: ByComponent<MemberIndex>,
    summaries: ByComponent<String>,
    ways_in: ByComponent<WaysIn>,
    stores: OnceLock<FxHashMap<CompactString, StoreUsers>>,
    /// How many files have each name, in lower case.
    file_names: OnceLock<FxHashMap<String, usize>>,
}

type ByComponent<T> = Mutex<FxHashMap<ComponentIndex, Arc<T>>>;

/// Sorted, and without tests.
#[derive(Default)]
pub struct StoreUsers {
    pub writers: Vec<ComponentIndex>,
    /// Those that do not write too.
    pub readers: Vec<ComponentIndex>,
}

impl Memo {
    pub fn abridgement(&self, analysis: &Analysis, component: ComponentIndex) -> Arc<Abridgement> {
        remembered(&self.abridgements, component, || Abridgement::of(analysis, component))
    }

    pub fn member_index(&self, analysis: &Analysis, component: ComponentIndex) -> Arc<MemberIndex> {
        remembered(&self.member_indices, component, || MemberIndex::of(analysis, component))
    }

    pub fn summary(&self, analysis: &Analysis, component: ComponentIndex) -> Arc<String> {
        remembered(&self.summaries, component, || summary(analysis, component))
    }

    pub fn ways_in(&self, analysis: &Analysis, component: ComponentIndex) -> Arc<WaysIn> {
        remembered(&self.ways_in, component, || ways_in::find(analysis, component))
    }

    pub fn users_of(&self, analysis: &Analysis, store: &str) -> Option<&StoreUsers> {
        let index = || {
            let mut stores = FxHashMap::<_, StoreUsers>::default();
            for component in analysis.indices().filter(|&it| !analysis[it].declared.is_test) {
                let declared = &analysis[component].declared;
                // An entity only describes its table. Other code saves it.
                let maps = |store: &str| {
                    let own = declared.clues.iter().filter(|clue| clue.identifier == declared.name);
                    own.filter(|clue| clue.kind == ClueKind::Column)
                        .any(|it| it.text.eq_ignore_ascii_case(store))
                };
                for access in analysis[component].data_access.iter().filter(|access| !maps(&access.store)) {
                    let users = stores.entry(access.store.clone()).or_default();
                    if access.writes { &mut users.writers } else { &mut users.readers }.push(component);
                }
            }
            stores
        };
        self.stores.get_or_init(index).get(store)
    }

    /// The file's name if no other file has it, or else its path.
    pub fn cited_as<'a>(&self, analysis: &Analysis, path: &'a str) -> &'a str {
        let count = || {
            let mut counts = FxHashMap::default();
            for path in analysis.files.iter().map(|file| &file.path).chain(&analysis.other_files) {
                *counts.entry(paths::name(path).to_lowercase()).or_default() += 1;
            }
            counts
        };
        let name = paths::name(path);
        if self.file_names.get_or_init(count).get(&name.to_lowercase()) == Some(&1) { name } else { path }
    }
}

/// The lock is not held while `work` runs, so other threads go on.
pub fn remembered<K: Eq + Hash, T>(
    memo: &Mutex<FxHashMap<K, Arc<T>>>,
    key: K,
    work: impl FnOnce() -> T,
) -> Arc<T> {
    let known = locked(memo).get(&key).cloned();
    known.unwrap_or_else(|| {
        let value = Arc::new(work());
        locked(memo).insert(key, value.clone());
        value
    })
}
