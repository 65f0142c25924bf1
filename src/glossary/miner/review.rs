//! What makes a review short: correcting an abbreviation once, and taking terms in the best order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::Miner;
use super::meaning::Part;
use super::own_words::{Word, lower};
use crate::glossary::{Entry, Glossary};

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
        let reader = self.reader();
        let renamed = |entry: &Arc<Entry>| {
            let letters = lower(&entry.identifier);
            shorts.iter().find(|short| short.split('-').all(|word| letters.contains(word)))?;
            let read = reader.read(&entry.identifier);
            let mut held = read
                .parts
                .iter()
                .map(|part| part.short.clone())
                .chain(read.words.iter().map(|word| lower(word)));
            let is_short = |word: &str| {
                shorts.iter().any(|short| short == word || word.strip_suffix('s') == Some(short))
            };
            let is_changed =
                (&read.business_name, read.confidence) != (&entry.business_name, entry.confidence);
            (held.any(|word| is_short(&word)) && is_changed).then(|| Entry {
                business_name: read.business_name.clone(),
                confidence: read.confidence,
                ..Entry::clone(entry)
            })
        };
        let unreviewed: Vec<_> = glossary.entries().filter(|entry| !entry.is_reviewed()).collect();
        let entries: Vec<Entry> = unreviewed.into_par_iter().filter_map(renamed).collect();
        let count = entries.len();
        entries.into_iter().for_each(|entry| glossary.put(entry));
        count
    }

    /// The order of the review queue, highest first: terms that matter and are unsure.
    pub fn urgency(&self, entry: &Entry) -> f32 {
        /// Even a sure name is worth a look if the term matters enough.
        const LEAST_DOUBT: f32 = 0.1;
        let doubt = 1.0 - entry.confidence.value() as f32;
        if entry.is_reviewed() { 0.0 } else { self.impact(&entry.identifier) * (doubt + LEAST_DOUBT) }
    }
}
