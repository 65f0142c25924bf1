//! The glossary entries that a prompt lists, and the prompts that a changed entry can reach.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::borrowed::{Borrowed, Source};
use super::excerpt::{Shown, is_mainframe, mentions, words};
use super::outline::Outline;
use crate::analysis::{Analysis, ComponentIndex};
use crate::glossary::{Band, Entry, Glossary, Qualified, Status, components_using, owners, terms_in};

#[derive(Serialize)]
pub struct Term {
    identifier: String,
    business_name: String,
    definition: String,
    synonyms: Vec<String>,
    category: &'static str,
    confidence: f64,
    unsure: bool,
}

/// At most `limit` entries that occur in the prompt's code or its borrowed declarations. They are
/// chosen reviewed first and then by usefulness, and listed by identifier so that an edit moves none.
pub fn terms(
    analysis: &Analysis,
    glossary: &Glossary,
    outline: &Outline,
    (shown, borrowed): (&[Shown], &Borrowed),
    limit: usize,
) -> Vec<Term> {
    let mut entries: Vec<_> =
        terms_in(analysis, glossary, &outline.components()).into_iter().map(|used| used.entry).collect();
    if shown.iter().any(|shown| shown.excerpt.lines.is_some()) {
        entries.retain(|entry| occurs(analysis, &entry.identifier, shown));
    }
    // A name that is listed in one of its senses is not listed plainly as well.
    let mut listed: FxHashSet<&str> = entries.iter().flat_map(|entry| spellings(&entry.identifier)).collect();
    let mut lent = Vec::new();
    for entry in borrowed.sources.iter().flat_map(|source| lent_entries(analysis, glossary, source)) {
        if !listed.contains(entry.identifier.as_str()) {
            listed.extend(spellings(&entry.identifier));
            lent.push(entry.clone());
        }
    }
    entries.extend(lent);

    entries.retain(|entry| entry.is_reviewed() || !entry.only_restates());
    entries.sort_by_key(|entry| Reverse((entry.is_reviewed(), entry.status == Status::Edited)));
    entries.truncate(limit);
    entries.sort_by_cached_key(|entry| (entry.identifier.to_lowercase(), entry.identifier.clone()));
    entries.iter().map(|entry| Term::new(entry)).collect()
}

impl Term {
    fn new(entry: &Entry) -> Self {
        Self {
            identifier: entry.identifier.clone(),
            business_name: entry.business_name.clone(),
            definition: entry.definition.trim().to_owned(),
            synonyms: entry.synonyms.clone(),
            category: entry.category.as_str(),
            confidence: entry.confidence.value(),
            unsure: !entry.is_reviewed() && entry.confidence.band() != Band::Green,
        }
    }
}

/// An identifier, and its name without the owner: `Order.price` and `price`.
fn spellings(identifier: &str) -> [&str; 2] {
    [identifier, Qualified::parse(identifier).name]
}

/// Whether a term of these components is on the lines shown. A phrase counts for all of them.
fn occurs(analysis: &Analysis, identifier: &str, shown: &[Shown]) -> bool {
    let name = spellings(identifier).into_iter().find_map(|name| analysis.names.find(name));
    let is_named = |shown: &Shown| analysis[shown.excerpt.component].declared.name == identifier;
    name.is_none_or(|name| shown.iter().any(|shown| is_named(shown) || shown.mentions(analysis, name)))
}

/// The entries for the names in a borrowed outline, each in its owner's sense where there is one.
fn lent_entries<'a>(analysis: &Analysis, glossary: &'a Glossary, source: &Source) -> Vec<&'a Arc<Entry>> {
    let owner = &analysis[source.component].declared;
    let mut entries = Vec::from_iter(glossary.get(&owner.name));
    for member in &source.members {
        let name = &member.name;
        let mut senses =
            owners(owner, member).flat_map(|owner| [format!("{owner}.{name}"), format!("{name} OF {owner}")]);
        entries.extend(senses.find_map(|sense| glossary.get(&sense)).or_else(|| glossary.get(&member.name)));
    }
    let is_identifier = |word: &&str| {
        analysis.names.find(word).is_some_and(|name| mentions(analysis, source.component, name))
    };
    let others = words(&source.declarations, is_mainframe(analysis, source.component)).filter(is_identifier);
    entries.extend(others.filter_map(|word| glossary.get(word)));
    entries
}

/// The components in which the terms that differ between two glossaries occur or are declared.
pub enum Reach {
    Components(FxHashSet<ComponentIndex>),
    /// Too many terms differ, or one of them is a phrase, which only reading all the code can find.
    Everywhere,
}

impl Reach {
    const MAX_TERMS: usize = 2_000;

    pub fn new(analysis: &Analysis, old: &Glossary, new: &Glossary) -> Self {
        let changed = old.differences(new);
        let is_phrase = |identifier: &String| {
            let mut entries = [old, new].into_iter().filter_map(|glossary| glossary.get(identifier));
            spellings(identifier).iter().all(|name| analysis.names.find(name).is_none())
                && entries.any(|entry| entry.component_ids.is_empty())
        };
        if changed.len() > Self::MAX_TERMS || changed.iter().any(is_phrase) {
            return Self::Everywhere;
        }
        let names: FxHashSet<&str> = changed.iter().flat_map(|identifier| spellings(identifier)).collect();
        let mut reached: FxHashSet<_> =
            names.iter().flat_map(|name| components_using(analysis, name)).collect();
        if !names.is_empty() {
            reached.extend(analysis.indices().filter(|&component| {
                let declared = &analysis[component].declared;
                let members = declared.members.iter().map(|member| &member.name);
                members.chain([&declared.name]).any(|name| names.contains(name.as_str()))
            }));
        }
        Self::Components(reached)
    }

    /// False only if the prompt is sure to list the same entries under both glossaries.
    pub fn may_touch(&self, analysis: &Analysis, outline: &Outline) -> bool {
        let Self::Components(reached) = self else { return true };
        let lends = |component: ComponentIndex| {
            analysis[component].depends_on.iter().any(|tie| reached.contains(&tie.target))
        };
        !reached.is_empty() && outline.components().into_iter().any(|it| reached.contains(&it) || lends(it))
    }
}
