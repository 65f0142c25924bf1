//! Checks definitions against the rules that a program can decide.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::checks::{Case, Fault};
use super::index::Index;
use super::pattern::Pattern;
use super::phrase::Phrase;
use super::{Priority, Rule, Rulebook};
use crate::glossary::{Entry, Glossary};

/// Only this much of a definition is read. It is many times what the rules allow.
const MAX_BYTES: usize = 4_000;
const MAX_QUOTED: usize = 3;

/// One rule that one entry breaks.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Finding {
    /// Such as `STR-01`.
    pub rule: String,
    pub name: String,
    pub priority: Priority,
    /// The rule's name and what breaks it.
    pub message: String,
    /// Why the rule exists.
    pub reason: String,
    pub good_example: String,
    /// Bytes of the definition, sorted and apart. Empty when the fault is in the business name.
    pub spans: Vec<Range<usize>>,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}, {})", self.message, self.rule, self.priority.as_str())
    }
}

pub struct Linter {
    pub rulebook: Arc<Rulebook>,
    /// Those of the rulebook, and patterns that do not compile.
    pub warnings: Vec<String>,
    tests: Vec<Test>,
    context: Vec<Phrase>,
    /// Of the glossary last seen.
    index: Mutex<Option<Arc<Index>>>,
}

/// A rule with its patterns compiled.
struct Test {
    rule: Rule,
    patterns: Vec<Pattern>,
    term_patterns: Vec<Pattern>,
    except_terms: Vec<Pattern>,
}

impl Linter {
    /// `context` holds the names that a definition should not mention.
    pub fn new(rulebook: Arc<Rulebook>, context: &[String]) -> Self {
        let checked: Vec<&Rule> = rulebook.rules().filter(|rule| rule.is_checked()).collect();
        let (mut tests, faults): (Vec<Test>, Vec<Vec<String>>) =
            checked.into_par_iter().map(Test::new).unzip();
        tests.sort_by_key(|test| Reverse(test.rule.priority));
        let warnings = [rulebook.warnings.clone(), faults.concat()].concat();
        let context = context.iter().map(|name| Phrase::new(name)).collect();
        Self { rulebook, warnings, tests, context, index: Mutex::default() }
    }

    /// The findings on `entry`, highest priority first; none if it has no definition. It may be an
    /// edit that `glossary` does not hold yet. The first call indexes the glossary, and later ones
    /// only what has changed.
    pub fn check(&self, entry: &Entry, glossary: &Glossary) -> Vec<Finding> {
        self.check_against(entry, &self.index(glossary))
    }

    /// The entries that have findings, by identifier, in the glossary's order. A concept comes once.
    pub fn check_all(&self, glossary: &Glossary) -> IndexMap<String, Vec<Finding>> {
        let index = self.index(glossary);
        let checked = glossary.distinct_entries().into_par_iter().filter_map(|entry| {
            let findings = self.check_against(entry, &index);
            (!findings.is_empty()).then(|| (entry.identifier.clone(), findings))
        });
        checked.collect::<Vec<_>>().into_iter().collect()
    }

    /// A line for each good example that fails its own rule, and each bad one that passes.
    pub fn failed_examples(&self) -> Vec<String> {
        let mut failures = Vec::new();
        for test in &self.tests {
            let Rule { id, good, bad, .. } = &test.rule;
            let failing = good.iter().filter(|example| test.fails(example));
            failures.extend(failing.map(|example| format!("{id} fails its good example: {example}")));
            let passing = bad.iter().filter(|example| !test.fails(example));
            failures.extend(passing.map(|example| format!("{id} passes its bad example: {example}")));
        }
        failures
    }

    fn check_against(&self, entry: &Entry, index: &Index) -> Vec<Finding> {
        let definition = entry.definition.trim();
        if definition.is_empty() {
            return Vec::new();
        }
        let offset = entry.definition.len() - entry.definition.trim_start().len();
        let text = definition[..definition.floor_char_boundary(MAX_BYTES)].replace(['\n', '\r', '\t'], " ");
        let case = Case::new(entry, &text, index, &self.context);
        self.tests.iter().filter_map(|test| test.finding(&case, offset)).collect()
    }

    fn index(&self, glossary: &Glossary) -> Arc<Index> {
        let last = || self.index.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = last().as_mut() {
            let changed = index.glossary.differences(glossary);
            // Even an equal glossary is taken over if that is free, so that the next comparison is quick.
            if !changed.is_empty() || Arc::strong_count(index) == 1 {
                Arc::make_mut(index).follow(glossary, &changed);
            }
            return index.clone();
        }
        // The lock is not held here: indexing runs on the thread pool, whose tasks may ask too.
        let index = Arc::new(Index::new(glossary));
        *last() = Some(index.clone());
        index
    }
}

impl Test {
    /// Also gives a warning for each pattern that does not compile.
    fn new(rule: &Rule) -> (Self, Vec<String>) {
        let mut warnings = Vec::new();
        let [patterns, term_patterns, except_terms] =
            [&rule.patterns, &rule.term_patterns, &rule.except_terms].map(|sources| {
                let compile = |source: &String| {
                    let skipped =
                        |cause| format!("rule {}: the pattern {source} is skipped: {cause}", rule.id);
                    Pattern::new(source).map_err(|cause| warnings.push(skipped(cause))).ok()
                };
                sources.iter().filter_map(compile).collect()
            });
        (Self { rule: rule.clone(), patterns, term_patterns, except_terms }, warnings)
    }

    /// `offset` is where the text of `case` starts in the definition.
    fn finding(&self, case: &Case<'_>, offset: usize) -> Option<Finding> {
        let Self { rule, .. } = self;
        let name = case.entry.business_name.trim();
        let name_matches =
            |patterns: &[Pattern]| patterns.iter().any(|pattern| !pattern.spans(name).is_empty());
        if !rule.categories.is_empty()
            && !rule.categories.iter().any(|kind| kind == case.entry.category.as_str())
        {
            return None;
        }
        let matched = self.patterns.iter().flat_map(|pattern| pattern.spans(case.text));
        // A pattern made of look-arounds matches no words, and so is about all of them.
        let matched = matched.map(|span| if span.is_empty() { 0..case.text.len() } else { span });
        let mut faults: Vec<Fault> = matched.map(Fault::from).collect();
        faults.extend(rule.check.into_iter().flat_map(|check| case.faults(check, rule)));
        if (faults.is_empty() && !name_matches(&self.term_patterns)) || name_matches(&self.except_terms) {
            return None;
        }
        faults.sort_by_key(|fault| fault.span.start);
        let detail = if faults.is_empty() { format!("\"{name}\"") } else { describe(&faults, case.text) };
        let good_example = rule.good.first().and_then(|example| example.rsplit(" | ").next());
        Some(Finding {
            rule: rule.id.clone(),
            name: rule.name.clone(),
            priority: rule.priority,
            message: format!("{}: {detail}", rule.name),
            reason: rule.explanation.clone(),
            good_example: good_example.unwrap_or_default().to_owned(),
            spans: merged(faults.iter().map(|fault| fault.span.start + offset..fault.span.end + offset)),
        })
    }

    fn fails(&self, example: &str) -> bool {
        let mut entries = example_entries(example);
        let index = Index::new(&entries.iter().cloned().collect());
        entries.pop().is_some_and(|mut entry| {
            let category = self.rule.categories.first().and_then(|category| category.parse().ok());
            entry.category = category.unwrap_or(entry.category);
            self.finding(&Case::new(&entry, &entry.definition, &index, &[]), 0).is_some()
        })
    }
}

fn describe(faults: &[Fault], text: &str) -> String {
    let quote = |fault: &Fault| format!("\"{:.80}\"", text[fault.span.clone()].trim());
    let notes: IndexSet<String> =
        faults.iter().map(|fault| fault.note.clone().unwrap_or_else(|| quote(fault))).collect();
    notes.into_iter().take(MAX_QUOTED).collect::<Vec<_>>().join(", ")
}

/// Joins the spans that overlap. They come sorted by their start.
fn merged(spans: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut merged: Vec<Range<usize>> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
    }
    merged
}

fn example_entries(example: &str) -> Vec<Entry> {
    let entry = |text: &str| {
        let (names, definition) = text.split_once(" → ").unwrap_or(("", text));
        let mut names = names.split(" = ");
        let name = names.next().unwrap_or_default();
        let synonyms = names.map(str::to_owned).collect();
        Entry { definition: definition.trim().to_owned(), synonyms, ..Entry::new(name, name) }
    };
    example.split(" | ").map(entry).collect()
}

#[cfg(test)]
mod tests;
