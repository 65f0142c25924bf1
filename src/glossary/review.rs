//! Edits that reach a whole concept: one review settles every spelling.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::concept::{Concept, qualified_name};
use super::entry::{Confidence, Entry, Link};
use super::terms::Glossary;

/// Which entries count as the spellings of one concept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spellings {
    /// Those that are linked to it.
    Linked,
    /// Also those that have no link and the same business name.
    All,
}

impl Glossary {
    /// Carries what has happened to a spelling since `before` over to its concept's other
    /// spellings. One that was reviewed follows only a spelling that it was reviewed alike with.
    /// Rejecting the main spelling rejects the concept, and rejecting another rejects only that.
    pub fn spread_edits_since(&mut self, before: &Self, spellings: Spellings) {
        let changed: FxHashSet<String> = self.differences(before).into_iter().collect();
        let is_counted = |entry: &&Arc<Entry>| spellings == Spellings::All || !entry.link.concept.is_empty();
        let touched = changed.iter().filter_map(|identifier| before.get(identifier)).filter(is_counted);
        for concept in Concept::gather(before.of_concepts(touched.map(|entry| entry.concept_key()), false)) {
            let is_untouched = |entry: &&Arc<Entry>| !changed.contains(&entry.identifier);
            let first = &concept.spellings[0];
            if let Some(sign_off) = self.get_rejected(&first.identifier).map(|entry| entry.reviewed.clone()) {
                for entry in concept.entries().filter(is_untouched).filter(|entry| follows(entry, first)) {
                    self.put_rejected(Entry { reviewed: sign_off.clone(), ..Entry::clone(entry) });
                }
                continue;
            }
            let edited = concept.spellings.iter().find_map(|was| {
                let now = self.get(&was.identifier)?;
                (now.wording() != was.wording() || now.is_reviewed() && !was.is_reviewed())
                    .then(|| (was, now.clone()))
            });
            let Some((was, now)) = edited else { continue };
            for entry in concept.spellings.iter().filter(is_untouched) {
                if follows(entry, was) && (now.is_reviewed() || !entry.is_reviewed()) {
                    let category = if now.category == was.category { entry.category } else { now.category };
                    self.put(Entry { category, ..worded_like(entry, &now) });
                }
            }
        }
    }

    /// The concepts that these identifiers spell, each once. A value stands for itself, and a
    /// rejected term for the spellings that are rejected.
    pub fn concepts_spelled(&self, identifiers: &[String]) -> Vec<Concept> {
        let wanted: FxHashSet<&str> = identifiers.iter().map(String::as_str).collect();
        let is_wanted = |entry: &Arc<Entry>| wanted.contains(entry.identifier.as_str());
        let mut found = Vec::new();
        for are_rejected in [false, true] {
            let entries = wanted.iter().filter_map(|identifier| match are_rejected {
                true => self.get_rejected(identifier),
                false => self.get(identifier),
            });
            let keys = entries.map(|entry| entry.concept_key());
            for concept in Concept::gather(self.of_concepts(keys, are_rejected)) {
                if concept.spellings.iter().any(is_wanted) {
                    found.push(concept);
                } else {
                    found.extend(concept.values.into_iter().filter(is_wanted).map(Concept::of_one));
                }
            }
        }
        found
    }

    /// Makes `entries` part of `target`. They take its wording, unless only theirs is reviewed.
    pub fn join(&mut self, entries: &[Arc<Entry>], target: &Concept) {
        let is_own = |entry: &&Arc<Entry>| target.entries().any(|own| own.identifier == entry.identifier);
        let joining: Vec<&Arc<Entry>> = entries.iter().filter(|entry| !is_own(entry)).collect();
        joining.iter().for_each(|entry| self.hand_over_key(&entry.identifier));
        let reviewed = joining.iter().copied().find(|entry| entry.is_reviewed() && !entry.link.is_value);
        let source = reviewed.filter(|_| !target.main().is_reviewed()).unwrap_or(target.main());
        let key = target.spellings[0].link.concept.as_str();
        let key = if key.is_empty() { &target.spellings[0].identifier } else { key };
        let own = target.entries().map(|entry| (entry, entry.is_reviewed()));
        for (entry, keeps_wording) in own.chain(joining.iter().map(|entry| (*entry, false))) {
            let entry = if keeps_wording || entry.link.is_value {
                Entry::clone(entry)
            } else {
                worded_like(entry, source)
            };
            self.put(Entry { link: Link { concept: key.to_owned(), ..entry.link.clone() }, ..entry });
        }
    }

    /// Makes a spelling or a value a concept of its own, with the wording that it has.
    pub fn split_off(&mut self, identifier: &str) {
        self.hand_over_key(identifier);
        if let Some(entry) = self.get(identifier) {
            let link = Link { concept: identifier.to_owned(), ..Link::default() };
            self.put(Entry { link, ..Entry::clone(entry) });
        }
    }

    /// Adds the entries of a first guess that are not here yet. A new spelling of a known concept
    /// takes that concept's wording, as a proposal, and one of a rejected concept stays out.
    pub fn add_missing(&mut self, guess: &Self) {
        for concept in guess.concepts() {
            let known = concept.spellings.iter().find_map(|entry| self.get(&entry.identifier).cloned());
            let is_rejected = known.is_none() && self.is_rejected(&concept.spellings[0].identifier);
            let missing: Vec<_> =
                concept.entries().filter(|entry| !is_rejected && !self.contains(&entry.identifier)).collect();
            for entry in missing {
                self.put(known.as_ref().map_or_else(|| Entry::clone(entry), |known| added_to(known, entry)));
            }
        }
    }

    /// Replaces the proposals about the code with those of `guess`. What people decided or added stays.
    pub fn guess_again(&mut self, guess: &Self) {
        let is_proposal = |entry: &&Arc<Entry>| !entry.is_reviewed() && !entry.component_ids.is_empty();
        let proposals: Vec<Arc<Entry>> = self.entries().filter(is_proposal).cloned().collect();
        proposals.iter().for_each(|entry| self.remove(&entry.identifier));
        self.add_missing(guess);
    }

    /// One entry for each wording: a concept's main spelling, and those that do not just repeat it.
    pub fn distinct_entries(&self) -> Vec<&Arc<Entry>> {
        let mut firsts = FxHashMap::<&str, &Entry>::default();
        let mut distinct = Vec::new();
        for entry in self.entries() {
            let is_spelling = !entry.link.concept.is_empty() && !entry.link.is_value;
            match firsts.get(entry.concept_key()).filter(|_| is_spelling) {
                Some(first) if entry.is_worded_like(first) && entry.is_reviewed() == first.is_reviewed() => {
                    continue;
                }
                None if is_spelling => drop(firsts.insert(entry.concept_key(), entry)),
                _ => {}
            }
            distinct.push(entry);
        }
        distinct
    }

    /// Before a main spelling leaves its concept, the next one takes its place.
    fn hand_over_key(&mut self, identifier: &str) {
        let staying = self
            .of_concepts([identifier], false)
            .into_iter()
            .filter(|entry| entry.link.concept == identifier && entry.identifier != identifier);
        let staying: Vec<Arc<Entry>> = staying.cloned().collect();
        let Some(next) = staying.iter().find(|entry| !entry.link.is_value).or(staying.first()) else {
            return;
        };
        for entry in &staying {
            let link = Link { concept: next.identifier.clone(), ..entry.link.clone() };
            self.put(Entry { link, ..Entry::clone(entry) });
        }
    }
}

fn follows(entry: &Entry, source: &Entry) -> bool {
    !entry.is_reviewed() || source.is_reviewed() && entry.is_worded_like(source)
}

/// `entry` with the wording and the review of another spelling.
pub fn worded_like(entry: &Entry, source: &Entry) -> Entry {
    Entry {
        business_name: qualified_name(source.concept_name(), &entry.link.qualifier),
        definition: source.definition.clone(),
        synonyms: source.synonyms.clone(),
        semantic_category: source.semantic_category.clone(),
        confidence: source.confidence,
        status: source.status,
        reviewed: source.reviewed.clone(),
        ..entry.clone()
    }
}

/// A newly found spelling or value, as part of the concept that `known` spells.
fn added_to(known: &Entry, found: &Entry) -> Entry {
    let link = Link { concept: known.concept_key().to_owned(), ..found.link.clone() };
    if found.link.is_value {
        return Entry { link, ..found.clone() };
    }
    let confidence = Confidence::estimate(known.confidence.value() as f32);
    Entry { link, confidence, status: found.status, reviewed: None, ..worded_like(found, known) }
}
