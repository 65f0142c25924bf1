//! The glossary entries that a prompt lists, and the prompts that a changed entry can reach.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::json;

use super::borrowed::{Borrowed, Source};
use super::excerpt::{Shown, mentions, words};
use super::memo::{Memo, remembered};
use super::outline::Outline;
use super::prompts::State;
use super::signature::own_signature;
use crate::facts::{Analysis, ComponentIndex, NameId};
use crate::glossary::{
    Band, Concept, Entry, Glossary, Qualified, Status, components_using, owners, terms_in,
};

#[derive(Serialize)]
pub struct Term {
    identifier: String,
    business_name: String,
    definition: String,
    synonyms: Vec<String>,
    category: &'static str,
    confidence: f64,
    unsure: bool,
    /// Whether the definition is one that nobody has reviewed.
    guessed: bool,
    /// The concept's other spellings in this code, each with its qualifier.
    spellings: Vec<String>,
    /// Its values in this code, each with its name.
    named_values: Vec<String>,
}

/// As many as the budget allows of the concepts that occur in the prompt's code or its borrowed declarations. They are
/// chosen reviewed first and then by usefulness, and listed by identifier so that an edit moves none.
pub fn terms(state: &State, outline: &Outline, shown: &[Shown], borrowed: &Borrowed) -> Vec<Term> {
    let (analysis, glossary, code) = (&*state.analysis, state.glossary(), outline.components());
    let mut entries = match shown.iter().any(|shown| shown.excerpt.lines.is_some()) {
        true => remembered(&state.cut_terms, code.clone(), || CutTerms::of(analysis, glossary, &code))
            .on(analysis, shown),
        false => entries_in(analysis, glossary, &code),
    };
    add_lent(analysis, glossary, borrowed, &mut entries);

    let mut concepts: Vec<Concept> = Concept::gather(&entries).into_iter().flat_map(by_wording).collect();
    concepts.retain(|concept| concept.main().is_reviewed() || !only_restates(concept));
    concepts
        .sort_by_key(|concept| Reverse((concept.main().is_reviewed(), concept.status() == Status::Edited)));
    concepts.truncate(state.budget.terms);
    let mut terms: Vec<Term> = concepts.iter().map(Term::new).collect();
    terms.sort_by_cached_key(|term| (term.identifier.to_lowercase(), term.identifier.clone()));
    terms
}

/// What each term of this code means, by identifier. An unreviewed definition is left out, since it
/// is as a rule a comment.
pub fn meanings(
    analysis: &Analysis,
    glossary: &Glossary,
    code: &[ComponentIndex],
    borrowed: &Borrowed,
) -> BTreeMap<String, serde_json::Value> {
    let mut entries = entries_in(analysis, glossary, code);
    add_lent(analysis, glossary, borrowed, &mut entries);
    let meaning = |entry: &Arc<Entry>| {
        let reviewed = Some(&entry.definition).filter(|_| entry.is_reviewed());
        (
            entry.identifier.clone(),
            json!([entry.business_name, reviewed, entry.synonyms, entry.link.qualifier]),
        )
    };
    entries.iter().map(meaning).collect()
}

fn add_lent(analysis: &Analysis, glossary: &Glossary, borrowed: &Borrowed, entries: &mut Vec<Arc<Entry>>) {
    // A name that the code itself mentions is listed already, in the sense that the code uses.
    let mut seen: FxHashSet<&str> =
        entries.iter().map(|entry| Qualified::parse(&entry.identifier).name).collect();
    let lent = borrowed.sources.iter().flat_map(|source| lent_entries(analysis, glossary, source, &mut seen));
    let lent: Vec<_> = lent.cloned().collect();
    entries.extend(lent);
}

/// A spelling that has no link or is worded otherwise than the rest, and a value that a person has
/// reviewed or defined, each get a line of their own.
fn by_wording(concept: Concept) -> Vec<Concept> {
    let main = concept.main().clone();
    let agrees = |entry: &Arc<Entry>| {
        Arc::ptr_eq(entry, &main) || !entry.link.concept.is_empty() && entry.is_worded_like(&main)
    };
    let (mut spellings, others): (Vec<_>, Vec<_>) = concept.spellings.into_iter().partition(agrees);
    let is_plain = |value: &Arc<Entry>| !value.is_reviewed() && value.definition.is_empty();
    let (mut values, own_lines): (Vec<_>, Vec<_>) = concept.values.into_iter().partition(is_plain);
    let order = |entry: &Arc<Entry>| {
        (entry.identifier != entry.concept_key(), !entry.link.qualifier.is_empty(), entry.identifier.clone())
    };
    spellings.sort_by_cached_key(order);
    values.retain(|value| !value.only_restates());
    values.sort_by_cached_key(order);
    let alone = others.into_iter().chain(own_lines).map(Concept::of_one);
    std::iter::once(Concept { spellings, values }).chain(alone).collect()
}

/// Whether a reader of the code learns nothing from it, because each spelling holds the whole name.
fn only_restates(concept: &Concept) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let name = letters(concept.name());
    let holds_name =
        |entry: &Arc<Entry>| entry.definition.trim().is_empty() && letters(&entry.identifier).contains(&name);
    concept.values.is_empty()
        && match &concept.spellings[..] {
            [only] if only.link.concept.is_empty() => only.only_restates(),
            all => all.iter().all(holds_name),
        }
}

impl Term {
    fn new(concept: &Concept) -> Self {
        let (entry, first, others) = (concept.main(), &concept.spellings[0], &concept.spellings[1..]);
        let spelling = |other: &Arc<Entry>| match other.link.qualifier.as_str() {
            words if words.contains(char::is_alphabetic) => format!("{} ({words})", other.identifier),
            _ => other.identifier.clone(),
        };
        let value = |value: &Arc<Entry>| format!("{} = {}", value.identifier, value.business_name);
        Self {
            identifier: first.identifier.clone(),
            business_name: if others.is_empty() { &first.business_name } else { concept.name() }.to_owned(),
            definition: entry.definition.trim().to_owned(),
            synonyms: entry.synonyms.clone(),
            category: entry.category.as_str(),
            confidence: entry.confidence.value(),
            unsure: !entry.is_reviewed() && entry.confidence.band() != Band::Green,
            guessed: !entry.is_reviewed() && !entry.definition.trim().is_empty(),
            spellings: others.iter().map(spelling).collect(),
            named_values: concept.values.iter().map(value).collect(),
        }
    }
}

/// An identifier, and its name without the owner: `Order.price` and `price`.
fn spellings(identifier: &str) -> [&str; 2] {
    [identifier, Qualified::parse(identifier).name]
}

fn entries_in(analysis: &Analysis, glossary: &Glossary, code: &[ComponentIndex]) -> Vec<Arc<Entry>> {
    terms_in(analysis, glossary, code).into_iter().map(|used| used.entry).collect()
}

/// The terms of code that is cut into parts, found once for all of them.
pub struct CutTerms {
    /// The most useful first.
    entries: Vec<Arc<Entry>>,
    by_name: FxHashMap<NameId, Vec<usize>>,
    /// Phrases and the components' own names, which count for every part.
    everywhere: Vec<usize>,
}

impl CutTerms {
    fn of(analysis: &Analysis, glossary: &Glossary, code: &[ComponentIndex]) -> Self {
        let entries = entries_in(analysis, glossary, code);
        let (mut by_name, mut everywhere) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (position, entry) in entries.iter().enumerate() {
            let is_own_name =
                code.iter().any(|&component| analysis[component].declared.name == entry.identifier);
            match spellings(&entry.identifier).into_iter().find_map(|name| analysis.names.find(name)) {
                Some(name) if !is_own_name => by_name.entry(name).or_default().push(position),
                _ => everywhere.push(position),
            }
        }
        Self { entries, by_name, everywhere }
    }

    /// Those on the lines that are shown.
    fn on(&self, analysis: &Analysis, shown: &[Shown]) -> Vec<Arc<Entry>> {
        let named = shown.iter().flat_map(|shown| shown.among(analysis, &self.by_name)).flatten();
        let positions: BTreeSet<_> = named.chain(&self.everywhere).collect();
        positions.into_iter().map(|&position| self.entries[position].clone()).collect()
    }
}

/// The entries for the names in a borrowed outline that are not yet `seen`, each in its owner's
/// sense where there is one.
fn lent_entries<'a, 'n>(
    analysis: &'n Analysis,
    glossary: &'a Glossary,
    source: &'n Source,
    seen: &mut FxHashSet<&'n str>,
) -> Vec<&'a Arc<Entry>> {
    let owner = &analysis[source.component].declared;
    let mut entries = Vec::from_iter(seen.insert(&owner.name).then(|| glossary.get(&owner.name)).flatten());
    let is_mainframe = analysis.is_mainframe(source.component);
    for member in source.members.iter().filter(|member| seen.insert(&member.name)) {
        let name = &member.name;
        let qualified =
            |owner| if is_mainframe { format!("{name} OF {owner}") } else { format!("{owner}.{name}") };
        let sense = owners(owner, member).find_map(|owner| glossary.get(&qualified(owner)));
        entries.extend(sense.or_else(|| glossary.get(name)));
    }
    let is_identifier =
        |word: &str| analysis.names.find(word).is_some_and(|name| mentions(analysis, source.component, name));
    let others = words(&source.declarations, is_mainframe);
    let others = others.filter(|word| !seen.contains(word) && is_identifier(word) && seen.insert(word));
    entries.extend(others.filter_map(|word| glossary.get(word)));
    entries
}

/// Where the terms that differ between two glossaries can show.
pub enum Reach {
    Components {
        /// Those whose code has one of the terms.
        users: FxHashSet<ComponentIndex>,
        /// Those whose outline has one, for other prompts to borrow.
        lenders: FxHashSet<ComponentIndex>,
    },
    /// Too many terms differ, or one of them is a phrase, which only reading all the code can find.
    Everywhere,
}

impl Reach {
    const MAX_TERMS: usize = 2_000;

    pub fn new(analysis: &Analysis, memo: &Memo, old: &Glossary, new: &Glossary) -> Self {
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
        let users: FxHashSet<_> = names.iter().flat_map(|name| components_using(analysis, name)).collect();
        let lends = |&component: &ComponentIndex| {
            let declared = &analysis[component].declared;
            let in_signatures = || {
                let index = memo.member_index(analysis, component);
                let has_term = |line: &str| {
                    words(line, analysis.is_mainframe(component)).any(|word| names.contains(word))
                };
                (0..declared.members.len()).any(|position| has_term(index.signature(analysis, position)))
                    || own_signature(analysis, component).is_some_and(|line| has_term(&line))
            };
            names.contains(declared.name.as_str())
                || declared.members.iter().any(|member| names.contains(member.name.as_str()))
                || (users.contains(&component) && in_signatures())
        };
        let lenders = analysis.indices().filter(|component| !names.is_empty() && lends(component)).collect();
        Self::Components { users, lenders }
    }

    /// False only if the prompt is sure to list the same entries under both glossaries.
    pub fn may_touch(&self, analysis: &Analysis, outline: &Outline) -> bool {
        let Self::Components { users, lenders } = self else { return true };
        let is_touched = |component: ComponentIndex| {
            let mut sources = analysis[component].depends_on.iter().map(|tie| tie.target).chain([component]);
            users.contains(&component) || sources.any(|source| lenders.contains(&source))
        };
        !(users.is_empty() && lenders.is_empty()) && outline.components().into_iter().any(is_touched)
    }
}
