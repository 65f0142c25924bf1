//! A concept: one business thing with one name, one definition and many spellings.
//!
//! The glossary holds an entry for each spelling, linked to the concept's main one. Each entry
//! carries the concept's wording, so a reader of `glossary.json` needs to know nothing of concepts.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::entry::{Entry, Status, Wording};
use super::terms::Glossary;

#[derive(Clone, Debug, PartialEq)]
pub struct Concept {
    /// The main one first. Never empty.
    pub spellings: Vec<Arc<Entry>>,
    /// Its 88 levels or enum variants, each with a name of its own.
    pub values: Vec<Arc<Entry>>,
}

impl Concept {
    /// Brings entries together by their links, in the order in which each concept first comes.
    pub fn gather<'a>(entries: impl IntoIterator<Item = &'a Arc<Entry>>) -> Vec<Self> {
        let mut concepts = IndexMap::<&str, Self, FxBuildHasher>::default();
        for entry in entries {
            let empty = || Self { spellings: Vec::new(), values: Vec::new() };
            let concept = concepts.entry(entry.concept_key()).or_insert_with(empty);
            let list = if entry.link.is_value { &mut concept.values } else { &mut concept.spellings };
            list.insert(if entry.identifier == entry.concept_key() { 0 } else { list.len() }, entry.clone());
        }
        let mut all = Vec::with_capacity(concepts.len());
        for concept in concepts.into_values() {
            if concept.spellings.is_empty() {
                all.extend(concept.values.into_iter().map(Self::of_one));
            } else {
                all.push(concept);
            }
        }
        all
    }

    pub fn of_one(entry: Arc<Entry>) -> Self {
        Self { spellings: vec![entry], values: Vec::new() }
    }

    /// That of its most important spelling.
    pub fn importance(&self, of_identifier: impl Fn(&str) -> f32) -> f32 {
        self.spellings.iter().map(|entry| of_identifier(&entry.identifier)).fold(0.0, f32::max)
    }

    /// The spelling whose wording is the concept's: the main one, unless only another is reviewed.
    pub fn main(&self) -> &Arc<Entry> {
        self.spellings.iter().find(|entry| entry.is_reviewed()).unwrap_or(&self.spellings[0])
    }

    pub fn name(&self) -> &str {
        self.main().concept_name()
    }

    pub fn status(&self) -> Status {
        self.main().status
    }

    /// Its spellings, then its values.
    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.spellings.iter().chain(&self.values)
    }
}

/// A spelling's business name: "Credit limit (new)", "Address line 2".
pub fn qualified_name(name: &str, qualifier: &str) -> String {
    match qualifier {
        "" => name.to_owned(),
        number if number.bytes().all(|byte| byte.is_ascii_digit()) => format!("{name} {number}"),
        words => format!("{name} ({words})"),
    }
}

impl Entry {
    /// What its concept is known by. Entries with no link, such as those of a glossary from
    /// elsewhere, go together by their business names.
    pub fn concept_key(&self) -> &str {
        let keys = [&self.link.concept, &self.business_name];
        keys.into_iter().find(|key| !key.trim().is_empty()).unwrap_or(&self.identifier)
    }

    /// Its wording, with the concept's name.
    pub fn concept_wording(&self) -> Wording {
        Wording { business_name: self.concept_name().to_owned(), ..self.wording() }
    }

    /// Whether both give their concept the same name, definition and synonyms.
    pub fn is_worded_like(&self, other: &Self) -> bool {
        (self.concept_name(), &self.definition, &self.synonyms)
            == (other.concept_name(), &other.definition, &other.synonyms)
    }

    /// The business name without this spelling's qualifier.
    pub fn concept_name(&self) -> &str {
        self.business_name
            .strip_suffix(&qualified_name("", &self.link.qualifier))
            .unwrap_or(&self.business_name)
    }
}

impl Glossary {
    /// In the glossary's order, which for a first guess is by importance.
    pub fn concepts(&self) -> Vec<Concept> {
        Concept::gather(self.entries())
    }

    /// The concept that an entry spells, with that spelling first. A value stands alone, as does an
    /// entry that is not in the glossary.
    pub fn concept_spelled(&self, entry: &Entry) -> Concept {
        let Some(mut concept) = self.concept_of(&entry.identifier).filter(|_| !entry.link.is_value) else {
            return Concept::of_one(Arc::new(entry.clone()));
        };
        concept.spellings.sort_by_key(|other| other.identifier != entry.identifier);
        concept
    }

    /// The concept that an identifier spells, or is a value of.
    pub fn concept_of(&self, identifier: &str) -> Option<Concept> {
        let key = self.get(identifier)?.concept_key();
        let found = Concept::gather(self.of_concepts([key], false));
        found.into_iter().find(|concept| concept.entries().any(|entry| entry.identifier == identifier))
    }
}
