//! The glossary by name, synonym and definition, for the checks that compare entries.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::phrase::Phrase;
use crate::glossary::{Entry, Glossary};

/// Holds only the entries that have a definition or a synonym. Following an edit costs as much as
/// the edit, and gives what a new index would.
#[derive(Clone, Default)]
pub struct Index {
    pub glossary: Glossary,
    pub by_name: Shelf,
    pub by_synonym: Shelf,
    pub by_definition: Shelf,
}

/// Entries by the key of a phrase, sorted by identifier.
#[derive(Clone, Default)]
pub struct Shelf(FxHashMap<String, Vec<Arc<Entry>>>);

impl Shelf {
    pub fn get(&self, key: &str) -> &[Arc<Entry>] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    fn set(&mut self, key: String, entry: &Arc<Entry>, is_present: bool) {
        let entries = self.0.entry(key).or_default();
        match entries.binary_search_by(|other| other.identifier.cmp(&entry.identifier)) {
            Err(at) if is_present => entries.insert(at, entry.clone()),
            Ok(at) if !is_present => drop(entries.remove(at)),
            _ => {}
        }
    }
}

struct Keys {
    name: String,
    definition: String,
    synonyms: Vec<String>,
}

impl Keys {
    fn of(entry: &Entry) -> Option<Self> {
        let key = |text: &String| Phrase::new(text).key().to_owned();
        (!entry.definition.is_empty() || !entry.synonyms.is_empty()).then(|| Self {
            name: key(&entry.business_name),
            definition: key(&entry.definition),
            synonyms: entry.synonyms.iter().map(key).collect(),
        })
    }
}

impl Index {
    pub fn new(glossary: &Glossary) -> Self {
        let mut entries: Vec<_> = glossary.entries().collect();
        entries.par_sort_unstable_by_key(|&entry| &entry.identifier);
        let keyed: Vec<_> =
            entries.into_par_iter().filter_map(|entry| Some((entry, Keys::of(entry)?))).collect();
        let mut index = Self { glossary: glossary.clone(), ..Self::default() };
        for (entry, keys) in keyed {
            index.set(entry, keys, true);
        }
        index
    }

    /// Catches up with `glossary`, in which the terms `changed` differ.
    pub fn follow(&mut self, glossary: &Glossary, changed: &[String]) {
        let before = std::mem::replace(&mut self.glossary, glossary.clone());
        for (version, is_present) in [(&before, false), (glossary, true)] {
            for entry in changed.iter().filter_map(|identifier| version.get(identifier)) {
                if let Some(keys) = Keys::of(entry) {
                    self.set(entry, keys, is_present);
                }
            }
        }
    }

    fn set(&mut self, entry: &Arc<Entry>, keys: Keys, is_present: bool) {
        if !keys.definition.is_empty() {
            self.by_name.set(keys.name, entry, is_present);
            self.by_definition.set(keys.definition, entry, is_present);
        }
        for synonym in keys.synonyms {
            self.by_synonym.set(synonym, entry, is_present);
        }
    }
}
