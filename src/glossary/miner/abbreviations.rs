//! The short forms that a glossary's names rest on, so that one correction renames them all.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::meaning::Part;
use super::proposals::Miner;
use super::word::{Word, lower};
use crate::glossary::concept::{Concept, qualified_name};
use crate::glossary::entry::Entry;
use crate::glossary::terms::Glossary;

#[derive(Clone, Debug, PartialEq)]
pub struct Abbreviation {
    pub short: String,
    /// `None` for a fragment that nothing explains.
    pub expansion: Option<String>,
    pub terms: Vec<String>,
}

impl Miner {
    /// The short forms that the glossary's names rest on, each with its commonest expansion. Most used first.
    pub fn abbreviations(&self, glossary: &Glossary) -> Vec<Abbreviation> {
        let (reader, entries) = (self.reader(), glossary.entries().collect::<Vec<_>>());
        let is_short_form =
            |part: &Part| part.short.len() > 1 && (part.is_unexplained() || part.expansion().is_some());
        let short_forms = |entry: &&Arc<Entry>| {
            let read = reader.read(&entry.identifier);
            read.parts.into_iter().filter(|part| read.named_by.is_none() && is_short_form(part)).collect()
        };
        let found: Vec<Vec<Part>> = entries.par_iter().map(short_forms).collect();
        let mut uses = BTreeMap::<&str, (Vec<String>, BTreeMap<Option<&str>, usize>)>::new();
        for (entry, part) in
            entries.iter().zip(&found).flat_map(|(entry, parts)| parts.iter().map(move |part| (entry, part)))
        {
            let (terms, expansions) = uses.entry(&part.short).or_default();
            if terms.last() != Some(&entry.identifier) {
                terms.push(entry.identifier.clone());
            }
            *expansions.entry(part.expansion()).or_default() += 1;
        }
        let abbreviations = uses.into_iter().map(|(short, (terms, expansions))| {
            let commonest = expansions.into_iter().max_by_key(|(_, count)| *count).and_then(|(long, _)| long);
            Abbreviation { short: short.to_owned(), expansion: commonest.map(str::to_owned), terms }
        });
        let mut abbreviations: Vec<_> = abbreviations.collect();
        abbreviations.sort_by_key(|abbreviation| Reverse(abbreviation.terms.len()));
        abbreviations
    }

    /// Renames the unreviewed terms that hold one of these abbreviations, and says how many.
    pub fn rename_with(&self, glossary: &mut Glossary, abbreviations: &[String]) -> usize {
        let shorts: Vec<Word> = abbreviations.iter().map(|short| lower(short)).collect();
        self.prepare();
        let concepts = glossary.concepts();
        let entries: Vec<Entry> =
            concepts.par_iter().flat_map_iter(|concept| self.renamed(concept, &shorts)).collect();
        let count = entries.len();
        entries.into_iter().for_each(|entry| glossary.put(entry));
        count
    }

    /// A spelling follows the new name of its concept. One that has come to mean something else
    /// leaves the concept.
    fn renamed(&self, concept: &Concept, shorts: &[Word]) -> Vec<Entry> {
        let main = concept.main();
        let is_touched = |entry: &Entry| self.holds(&entry.identifier, shorts);
        if !concept.entries().any(|entry| is_touched(entry)) {
            return Vec::new();
        }
        let (guess, is_main_touched) = (self.propose(&main.identifier), is_touched(main));
        let renamed = |entry: &Arc<Entry>| {
            let own = self.propose(&entry.identifier);
            let stays =
                own.concept_key() == guess.concept_key() || own.concept_name() == guess.concept_name();
            let (business_name, confidence, link) = if entry.link.is_value {
                is_touched(entry).then(|| (own.business_name, own.confidence, entry.link.clone()))?
            } else if !stays && (is_touched(entry) || is_main_touched) && !main.is_reviewed() {
                let alone = self.entry_alone(&entry.identifier);
                (alone.business_name, alone.confidence, alone.link)
            } else if is_main_touched && !main.is_reviewed() {
                (
                    qualified_name(guess.concept_name(), &entry.link.qualifier),
                    guess.confidence,
                    entry.link.clone(),
                )
            } else {
                return None;
            };
            Some(Entry { business_name, confidence, link, ..Entry::clone(entry) })
                .filter(|new| *new != **entry)
        };
        concept.entries().filter(|entry| !entry.is_reviewed()).filter_map(renamed).collect()
    }

    fn holds(&self, identifier: &str, shorts: &[Word]) -> bool {
        let letters = lower(identifier);
        if !shorts.iter().any(|short| short.split('-').all(|word| letters.contains(word))) {
            return false;
        }
        let read = self.reader().read(identifier);
        let mut held =
            read.parts.iter().map(|part| part.short.clone()).chain(read.words.iter().map(|word| lower(word)));
        held.any(|word| shorts.iter().any(|short| *short == word || word.strip_suffix('s') == Some(short)))
    }
}
