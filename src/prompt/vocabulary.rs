//! The glossary entries that a prompt lists, and the prompts that a changed entry can reach.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::borrowed::{Borrowed, Source};
use super::excerpt::{Shown, is_mainframe, mentions, words};
use super::outline::Outline;
use crate::analysis::{Analysis, ComponentIndex};
use crate::glossary::{Band, Entry, Glossary, Status, components_using, terms_in};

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
    let mut listed: FxHashSet<&str> = entries.iter().map(|entry| unqualified(&entry.identifier)).collect();
    let lent = borrowed.sources.iter().flat_map(|source| lent_entries(analysis, glossary, source));
    let lent: Vec<_> = lent.filter(|entry| listed.insert(unqualified(&entry.identifier))).cloned().collect();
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

/// `price` for `Order.price`, and `KEY` for `KEY OF RECORD`.
fn unqualified(identifier: &str) -> &str {
    let field = identifier.split_once(" OF ").map_or(identifier, |(field, _)| field);
    field.rsplit('.').next().unwrap_or(field)
}

/// Whether a term of these components is on the lines shown. A phrase counts for all of them.
fn occurs(analysis: &Analysis, identifier: &str, shown: &[Shown]) -> bool {
    let name = analysis.names.find(unqualified(identifier));
    name.is_none_or(|name| shown.iter().any(|shown| shown.mentions(analysis, name)))
}

/// The entries for the names in a borrowed outline, each in its owner's sense where there is one.
fn lent_entries<'a>(analysis: &Analysis, glossary: &'a Glossary, source: &Source) -> Vec<&'a Arc<Entry>> {
    let owner = &analysis[source.component].declared;
    let mut entries = Vec::from_iter(glossary.get(&owner.name));
    for member in &source.members {
        let parent = |member: &crate::analysis::Member| owner.members.get(member.parent? as usize);
        let holders = std::iter::successors(parent(member), |holder| parent(holder)).take(12);
        let mut senses = holders
            .map(|holder| &holder.name)
            .chain([&owner.name])
            .flat_map(|holder| [format!("{holder}.{}", member.name), format!("{} OF {holder}", member.name)]);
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
    /// Too many terms differ for it to be worth finding out.
    Everywhere,
}

impl Reach {
    const MAX_TERMS: usize = 2_000;

    pub fn new(analysis: &Analysis, old: &Glossary, new: &Glossary) -> Self {
        let changed = old.differences(new);
        if changed.len() > Self::MAX_TERMS {
            return Self::Everywhere;
        }
        let names: FxHashSet<&str> = changed.iter().map(|identifier| unqualified(identifier)).collect();
        let spellings = changed.iter().map(String::as_str).chain(names.iter().copied());
        let mut reached: FxHashSet<_> = spellings.flat_map(|name| components_using(analysis, name)).collect();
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
