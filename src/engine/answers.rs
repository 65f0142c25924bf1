//! The questions about the code, asked in the session's words and about its modules.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::Workspace;
use crate::answers::assess::{self, Assessment};
use crate::answers::impact::{self, Impact};
use crate::answers::rules::{self, Rule};
use crate::answers::trace::{self, Trace};
use crate::answers::uses::{self, Uses};
use crate::answers::{Wanted, unfollowed_languages};
use crate::facts::ComponentIndex;
use crate::glossary::{Entry, Qualified};
use crate::grouping::ModulePath;

pub fn trace(workspace: &Workspace, start: &str, shows_all: bool) -> Result<Trace> {
    trace::trace(workspace.analysis(), start.trim(), shows_all)
}

/// `name` is an identifier, a column or a business name. A business name, or `whole_concept`, takes
/// in every spelling of the concept.
pub fn uses(workspace: &Workspace, name: &str, whole_concept: bool) -> Result<Uses> {
    let found = uses::uses(workspace.analysis(), &wanted(workspace, name, whole_concept));
    ensure!(!found.uses.is_empty(), unknown(name));
    Ok(found)
}

pub fn impact(workspace: &Workspace, name: &str, whole_concept: bool) -> Result<Impact> {
    let found = impact::impact(workspace.analysis(), &wanted(workspace, name, whole_concept));
    ensure!(!found.components.is_empty(), unknown(name));
    Ok(found)
}

fn unknown(name: &str) -> String {
    format!("no field, column or concept is called \"{name}\". `codebrief dictionary` lists the fields.")
}

fn wanted(workspace: &Workspace, name: &str, whole_concept: bool) -> Vec<Wanted> {
    let (glossary, name) = (&workspace.session().glossary, name.trim());
    let parse = |identifier: &str| {
        let Qualified { name, owner } = Qualified::parse(identifier);
        Wanted { name: name.to_owned(), owner: owner.map(str::to_owned) }
    };
    let is_identifier = !parse(name).declarations(workspace.analysis()).is_empty();
    let is_meant = |entry: &Entry| match is_identifier {
        true => whole_concept && entry.identifier.eq_ignore_ascii_case(name),
        false => entry.business_name.eq_ignore_ascii_case(name),
    };
    let concept_of = |entry: &Entry| {
        if entry.link.concept.is_empty() { entry.identifier.clone() } else { entry.link.concept.clone() }
    };
    let concepts: BTreeSet<_> =
        glossary.entries().filter(|entry| is_meant(entry)).map(|entry| concept_of(entry)).collect();
    let spellings = glossary.entries().filter(|entry| {
        !concepts.is_empty() && !entry.link.is_value && concepts.contains(&concept_of(entry))
    });
    Vec::from_iter(
        spellings.map(|entry| parse(&entry.identifier)).chain([parse(name)]).collect::<BTreeSet<_>>(),
    )
}

/// The rules of a module and its descendants. The root stands for all code in scope.
pub fn rules(workspace: &Workspace, module: &ModulePath) -> Vec<Rule> {
    let placement = workspace.prompts().placement();
    let mut code = placement.components_within(module);
    code.extend(placement.unassigned.iter().filter(|_| module.is_root()));
    code.sort_unstable();
    rules_in(workspace, &code)
}

pub(super) fn rules_in(workspace: &Workspace, code: &[ComponentIndex]) -> Vec<Rule> {
    rules::rules(workspace.analysis(), code, &business_names(workspace))
}

/// The glossary's name for an identifier in a record or class, except where that is only a poor guess.
pub(super) fn business_names(workspace: &Workspace) -> impl Fn(&str, &str) -> Option<String> + Sync {
    let glossary = &workspace.session().glossary;
    move |name: &str, holder: &str| glossary.trusted_name(name, holder)
}

pub fn assess(workspace: &Workspace) -> Assessment {
    let modules = workspace.prompts().placement().modules.iter().filter(|module| !module.own.is_empty());
    let modules: Vec<_> = modules.map(|module| (module.path.to_string(), &module.own[..])).collect();
    assess::assess(workspace.analysis(), &modules)
}

/// Names the languages whose statements are not followed, if the code has any.
pub fn unfollowed(workspace: &Workspace) -> Option<String> {
    unfollowed_languages(workspace.analysis(), workspace.analysis().indices())
}
