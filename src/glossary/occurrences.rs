//! Which terms occur in which code.
//!
//! A term occurs where the code mentions its identifier. One that the code never mentions in that
//! form is looked for in other cases and, if it names no component, as a run of words in the text.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::{members_named, sites, spelling};
use super::phrases::Phrases;
use super::qualified::Qualified;
use super::{Category, Entry, Glossary};
use crate::facts::{Analysis, Component, ComponentIndex, DependencyKind, NameId};

#[derive(Clone, Debug)]
pub struct TermUse {
    pub entry: Arc<Entry>,
    pub uses: u32,
}

/// How often, and in how many components, something occurs.
#[derive(Clone, Copy, Default)]
struct Tally {
    uses: u32,
    components: u32,
}

impl Tally {
    fn once(uses: u32) -> Self {
        Self { uses, components: 1 }
    }

    fn add(&mut self, other: Self) {
        self.uses = self.uses.saturating_add(other.uses);
        self.components += other.components;
    }
}

#[derive(Default)]
struct Found<'a>(FxHashMap<&'a str, (&'a Arc<Entry>, Tally)>);

impl<'a> Found<'a> {
    fn add(&mut self, entry: &'a Arc<Entry>, tally: Tally) {
        self.0.entry(&entry.identifier).or_insert((entry, Tally::default())).1.add(tally);
    }
}

/// The terms that occur in these components, each in the sense that this code uses, most useful
/// first. The order depends on these components and entries alone.
pub fn terms_in(analysis: &Analysis, glossary: &Glossary, components: &[ComponentIndex]) -> Vec<TermUse> {
    let mut found = Found::default();
    find_mentions(analysis, glossary, components, &mut found);
    find_phrases(analysis, glossary, components, &mut found);
    for &component in components {
        if let Some(entry) = glossary.get(&analysis[component].declared.name) {
            found.0.entry(&entry.identifier).or_insert((entry, Tally::once(1)));
        }
    }
    let stored = stored_names(analysis, components);
    let rank = |(entry, tally): (&Arc<Entry>, Tally)| {
        let is_stored = stored.contains(Qualified::parse(&entry.identifier).name);
        (usefulness(entry, tally, is_stored), TermUse { entry: Arc::clone(entry), uses: tally.uses })
    };
    let mut ranked: Vec<_> = found.0.into_values().map(rank).collect();
    ranked
        .sort_unstable_by(|a, b| b.0.cmp(&a.0).then_with(|| a.1.entry.identifier.cmp(&b.1.entry.identifier)));
    ranked.into_iter().map(|(_, term)| term).collect()
}

fn usefulness(entry: &Entry, tally: Tally, is_stored: bool) -> u32 {
    let kind = match entry.category {
        _ if is_stored => 8,
        Category::Entity => 7,
        Category::Operation | Category::Field => 2,
        Category::Constant => 1,
    };
    let defined = if entry.definition.is_empty() { 0 } else { 2 };
    kind + defined + tally.uses.max(1).ilog2().min(4) + 2 * tally.components.max(1).ilog2()
}

/// The stored or shown fields that these components declare or include.
fn stored_names<'a>(analysis: &'a Analysis, components: &[ComponentIndex]) -> FxHashSet<&'a str> {
    let ties = components.iter().flat_map(|&component| &analysis[component].depends_on);
    let included = ties.filter(|tie| tie.kind == DependencyKind::Includes).map(|tie| tie.target);
    let sources: FxHashSet<_> = components.iter().copied().chain(included).collect();
    let members = sources.into_iter().flat_map(|component| &analysis[component].declared.members);
    members.filter(|member| member.is_stored).map(|member| member.name.as_str()).collect()
}

fn find_mentions<'a>(
    analysis: &Analysis,
    glossary: &'a Glossary,
    components: &[ComponentIndex],
    found: &mut Found<'a>,
) {
    let mut tallies = FxHashMap::<NameId, Tally>::default();
    for mention in components.iter().flat_map(|&component| &analysis[component].mentions) {
        tallies.entry(mention.name).or_default().add(Tally::once(mention.count));
    }
    for (id, tally) in tallies {
        let meanings = Meanings::of(analysis, glossary, analysis.names.text(id));
        if meanings.senses.is_empty() {
            meanings.plain.into_iter().for_each(|entry| found.add(entry, tally));
            continue;
        }
        for &component in components {
            let Some(uses) = uses_of(&analysis[component], id) else { continue };
            let meant =
                |entry: &&Arc<Entry>| uses_sense(analysis, component, Qualified::parse(&entry.identifier));
            let senses: Vec<_> = meanings.senses.iter().copied().filter(meant).collect();
            for entry in if senses.is_empty() { &meanings.plain } else { &senses } {
                found.add(entry, Tally::once(uses));
            }
        }
    }
}

/// The entries that one name in the code may stand for.
#[derive(Default)]
struct Meanings<'a> {
    plain: Vec<&'a Arc<Entry>>,
    senses: Vec<&'a Arc<Entry>>,
}

impl<'a> Meanings<'a> {
    fn of(analysis: &Analysis, glossary: &'a Glossary, name: &str) -> Self {
        let mut meanings = Self::default();
        for entry in glossary.candidates(name) {
            let term = Qualified::parse(&entry.identifier);
            let is_respelled =
                || term.name.eq_ignore_ascii_case(name) && !is_named(analysis, entry, term.name);
            if entry.identifier == name {
                meanings.plain.push(entry);
            } else if term.name == name || is_respelled() {
                if term.owner.is_some() { &mut meanings.senses } else { &mut meanings.plain }.push(entry);
            }
        }
        meanings
    }
}

/// Whether the code has `name` in just this case, as an identifier or as the entry's own component.
fn is_named(analysis: &Analysis, entry: &Entry, name: &str) -> bool {
    let is_its_component = |id: &str| id.strip_suffix(name).is_some_and(|path| path.ends_with("::"));
    analysis.names.find(name).is_some() || entry.component_ids.iter().any(|id| is_its_component(id.as_str()))
}

fn uses_of(component: &Component, name: NameId) -> Option<u32> {
    let at = component.mentions.binary_search_by_key(&name, |mention| mention.name).ok()?;
    Some(component.mentions[at].count)
}

/// How often all the code mentions an identifier. One that it never mentions counts once.
pub fn uses_in_all(analysis: &Analysis, identifier: &str) -> u32 {
    let Some(name) = analysis.names.find(identifier) else { return 1 };
    let uses = analysis.names.users(name).iter().filter_map(|&user| uses_of(&analysis[user], name));
    uses.fold(0, u32::saturating_add)
}

/// Whether a component that mentions a name means the one that its owner holds. A component's own
/// declaration of the name hides all others.
fn uses_sense(analysis: &Analysis, component: ComponentIndex, sense: Qualified) -> bool {
    let Some(owner) = sense.owner else { return true };
    let mut own = members_named(analysis, component, sense.name).peekable();
    if own.peek().is_some() {
        return own.any(|site| site.is_held_by(analysis, owner));
    }
    let user = &analysis[component];
    let mut declared_nearby =
        user.depends_on.iter().flat_map(|tie| members_named(analysis, tie.target, sense.name));
    user.declared.name == owner
        || analysis.names.find(owner).is_some_and(|id| uses_of(user, id).is_some())
        || declared_nearby.any(|site| site.is_held_by(analysis, owner))
}

/// Whether only a search of the text can find `identifier`.
fn is_phrase(analysis: &Analysis, identifier: &str) -> bool {
    let Qualified { name, owner } = Qualified::parse(identifier);
    let is_mentioned = |name| analysis.names.find(name).is_some();
    !is_mentioned(identifier) && (!is_mentioned(name) || owner.is_none())
}

fn find_phrases<'a>(
    analysis: &Analysis,
    glossary: &'a Glossary,
    components: &[ComponentIndex],
    found: &mut Found<'a>,
) {
    let entries: Vec<_> =
        glossary.unplaced().filter(|entry| is_phrase(analysis, &entry.identifier)).collect();
    if entries.is_empty() {
        return;
    }
    let phrases = Phrases::new(entries.iter().map(|entry| entry.identifier.as_str()));
    let counts: Vec<_> = components.par_iter().map(|&at| phrases.count(&analysis.code(at))).collect();
    for (phrase, uses) in counts.into_iter().flatten() {
        found.add(entries[phrase], Tally::once(uses));
    }
}

/// The components in which a term (plain, qualified or a phrase) occurs, sorted.
pub fn components_using(analysis: &Analysis, identifier: &str) -> Vec<ComponentIndex> {
    let term = match analysis.names.find(identifier) {
        Some(_) => Qualified { name: identifier, owner: None },
        None => Qualified::parse(identifier),
    };
    let term = Qualified { name: spelling(analysis, term.name), ..term };
    let users = analysis.names.find(term.name).map_or(&[][..], |id| analysis.names.users(id));
    let mut components: Vec<_> = users.iter().copied().filter(|&at| uses_sense(analysis, at, term)).collect();
    if term.owner.is_none() && term.name == identifier {
        // Whoever declares such a member is among its users, but a file need not mention its own name.
        components.extend(analysis.indices().filter(|&at| analysis[at].declared.name == identifier));
    } else {
        components.extend(sites(analysis, identifier).into_iter().map(|site| site.component));
    }
    if components.is_empty() && is_phrase(analysis, identifier) {
        let phrases = Phrases::new([identifier]);
        let all: Vec<_> = analysis.indices().collect();
        return all.into_par_iter().filter(|&at| !phrases.count(&analysis.code(at)).is_empty()).collect();
    }
    components.sort_unstable();
    components.dedup();
    components
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::analysed;
    use crate::glossary::declarations;

    fn shop() -> Arc<Analysis> {
        analysed(&[
            ("Cart.java", "class Cart { int sum(Order order) { return order.price; } }"),
            ("Order.java", "class Order {\n  @Min(1)\n  int   price;\n  int maxCreditLimit;\n}"),
            ("Quote.java", "class Quote { int price; /* Within the credit limit. */ }"),
        ])
    }

    /// The terms found in Cart, Order and Quote.
    fn found(identifiers: &[&str]) -> Vec<String> {
        let (analysis, glossary) = (shop(), identifiers.iter().map(|name| Entry::new(*name, "")).collect());
        let terms = |component| {
            let terms = terms_in(&analysis, &glossary, &[component]);
            terms.iter().map(|term| term.entry.identifier.as_str()).collect::<Vec<_>>().join(", ")
        };
        analysis.indices().map(terms).collect()
    }

    #[test]
    fn each_component_gets_the_sense_that_it_uses() {
        assert_eq!(found(&["price", "Order.price"]), ["Order.price", "Order.price", "price"]);
        assert_eq!(components_using(&shop(), "Quote.price"), [ComponentIndex(2)]);
    }

    #[test]
    fn a_term_that_no_identifier_spells_is_found_by_its_words() {
        assert_eq!(found(&["credit limit", "SUM", "refund"]), ["SUM", "credit limit", "credit limit"]);
        assert_eq!(components_using(&shop(), "credit limit"), [ComponentIndex(1), ComponentIndex(2)]);
    }

    #[test]
    fn case_tells_apart_the_names_that_the_code_has() {
        assert_eq!(found(&["order"]), ["order", "", ""]);
    }

    #[test]
    fn a_declaration_is_the_line_with_the_name() {
        let [declared] = &declarations(&shop(), "Order.price")[..] else { panic!("one declaration") };
        assert_eq!((declared.place.line, declared.text.as_str()), (3, "int price;"));
    }
}
