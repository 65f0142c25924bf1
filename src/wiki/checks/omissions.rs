//! The entry points, stores and rules of a module that its page never mentions.

use indexmap::IndexSet;

use super::code::overlap;
use super::words::{Words, looks_like_code, words};
use super::{Checker, routes, stores};
use crate::answers::rules::{self, Rule};
use crate::facts::{ComponentIndex, EntryKind, EntryPoint, Lines};
use crate::wiki::citation::Cited;
use crate::wiki::page_file::code;

struct Mentions<'a> {
    /// In lower case.
    text: String,
    words: Words,
    cited: Vec<Cited<'a>>,
}

pub fn of(checker: &Checker<'_>, page: &str, own: &[ComponentIndex]) -> Vec<String> {
    let analysis = checker.code.analysis;
    let mentions =
        Mentions { text: page.to_lowercase(), words: Words::of(page), cited: checker.sources.cited_in(page) };
    let own: Vec<_> =
        own.iter().copied().filter(|&component| !analysis[component].declared.is_test).collect();
    let mut omitted = IndexSet::new();
    for declared in own.iter().map(|&component| &analysis[component].declared) {
        for entry in
            declared.entry_points.iter().filter(|entry| !mentions.has_entry_point(entry, &declared.name))
        {
            let name = if entry.name.is_empty() { &declared.name } else { &entry.name };
            omitted.insert(format!("the entry point {}", code(format!("{} {name}", entry.verb).trim())));
        }
    }
    let accesses = || own.iter().flat_map(|&component| &analysis[component].accesses);
    let variables: Vec<_> =
        own.iter().flat_map(|&it| stores::statements_in(analysis, it, stores::ALL_LINES)).collect();
    let all_stores: IndexSet<&str> = accesses().map(|access| access.store.as_str()).collect();
    for store in all_stores {
        // A qualifier that other data sets have too names none of them.
        let names = accesses().filter(|access| access.store == store).flat_map(|access| {
            stores::names_of(access)
                .filter(|name| *name == access.local_name || checker.stores.called(name).len() == 1)
        });
        let names = names
            .chain([store])
            .chain(variables.iter().filter(|it| it.store == store).map(|it| it.variable.as_str()));
        let business_name =
            checker.prompts.session().glossary.get(store).map(|entry| entry.business_name.as_str());
        if !names.chain(business_name).any(|name| mentions.has(name)) {
            omitted.insert(format!("the store {}", code(store)));
        }
    }
    for rule in rules::rules(analysis, &own, &|_, _| None).iter().filter(|rule| !mentions.has_rule(rule)) {
        let [start, end] = rule.place.lines.first().copied().unwrap_or([1, 1]);
        let citation =
            checker.sources.citation(Cited { path: &rule.place.path, lines: Lines { start, end } });
        omitted.insert(format!("the rule at {}", code(&citation.to_string())));
    }
    omitted.into_iter().collect()
}

impl Mentions<'_> {
    fn has(&self, name: &str) -> bool {
        let is_one_word = words(name).next() == Some(name);
        if is_one_word {
            self.words.has(name)
        } else {
            !name.is_empty() && self.text.contains(&name.to_lowercase())
        }
    }

    fn has_entry_point(&self, entry: &EntryPoint, component: &str) -> bool {
        match entry.kind {
            EntryKind::Route => {
                let last =
                    routes::segments(&entry.name).into_iter().flatten().next_back().unwrap_or_default();
                self.has(&entry.handler) || self.has(&format!("/{last}"))
            }
            EntryKind::Transaction | EntryKind::Job => self.has(&entry.name),
            _ => [&entry.name, &entry.handler, component].iter().any(|name| self.has(name)),
        }
    }

    /// By a citation of its lines, or by all of its fields. A citation of far more says nothing of it.
    fn has_rule(&self, rule: &Rule) -> bool {
        const MAX_LINES_AROUND: u32 = 60;
        let is_cited = [&rule.place].into_iter().chain(&rule.also).any(|place| {
            place.lines.iter().any(|&[start, end]| {
                let is_about_it = |lines: Lines| {
                    overlap(lines, Lines { start, end })
                        && lines.end - lines.start <= end.saturating_sub(start) + MAX_LINES_AROUND
                };
                self.cited.iter().any(|cited| cited.path == place.path && is_about_it(cited.lines))
            })
        });
        let fields: Vec<_> = words(&rule.code).filter(|word| looks_like_code(word)).collect();
        is_cited || !fields.is_empty() && fields.iter().all(|field| self.words.mentions(field))
    }
}
