//! What is known of a term: its evidence, its users, its senses, and the faults in its definition.

use std::collections::HashSet;

use anyhow::Result;

use super::facts::{concept_spelled, in_the_code};
use crate::engine::Workspace;
use crate::facts::ComponentIndex;
use crate::glossary::definitions::Finding;
use crate::glossary::{self, Abbreviation, Concept, Entry};
use crate::grouping::ModulePath;

#[derive(Clone, Debug)]
pub struct Details {
    /// As it is declared: `PIC S9(10)V99`. May be empty.
    pub type_name: String,
    /// How many components use it.
    pub users: usize,
    pub evidence: Vec<Evidence>,
    /// The concept's other spellings.
    pub spellings: Vec<String>,
    /// Where it is stored, set, tested and shown, and its values.
    pub facts: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Evidence {
    /// "comment", "screen label", "dictionary".
    pub kind: &'static str,
    pub text: String,
    /// A path and a line.
    pub place: Option<(String, u32)>,
}

pub fn details(workspace: &Workspace, identifier: &str) -> Details {
    let (analysis, miner) = (workspace.analysis(), workspace.miner());
    let evidence = miner.evidence(identifier).into_iter().map(|evidence| Evidence {
        kind: evidence.kind,
        text: evidence.text,
        place: evidence.place.map(|place| (analysis.file_of(place.component).path.clone(), place.line)),
    });
    let concept = concept_spelled(workspace, identifier);
    let code = in_the_code(workspace, workspace.session(), &concept);
    Details {
        type_name: code.type_name.clone(),
        users: components_using(workspace, identifier).len(),
        evidence: evidence.collect(),
        spellings: concept.spellings[1..].iter().map(|other| other.identifier.clone()).collect(),
        facts: code.facts.clone(),
    }
}

/// Where a term occurs.
#[derive(Clone, Debug, Default)]
pub struct Users {
    /// Sorted.
    pub components: Vec<ComponentIndex>,
    /// Their modules, with the ancestors of those.
    pub modules: HashSet<ModulePath>,
}

/// Sorted. A concept's main spelling stands for all that are linked to it.
fn components_using(workspace: &Workspace, identifier: &str) -> Vec<ComponentIndex> {
    let (analysis, glossary) = (workspace.analysis(), &workspace.session().glossary);
    let mut users = glossary::components_using(analysis, identifier);
    if glossary.get(identifier).is_some_and(|entry| entry.link.concept == identifier) {
        let concept = glossary.concept_of(identifier);
        users.extend(
            concept
                .iter()
                .flat_map(Concept::entries)
                .filter_map(|entry| analysis.names.find(&entry.identifier))
                .flat_map(|name| analysis.names.users(name)),
        );
        users.sort_unstable();
        users.dedup();
    }
    users
}

pub fn users(workspace: &Workspace, identifier: &str) -> Users {
    let components = components_using(workspace, identifier);
    let placement = workspace.prompts().placement();
    let mut modules = HashSet::new();
    for home in components.iter().filter_map(|&component| placement.home(component)) {
        if !modules.contains(&home.path) {
            let parent = |path: &ModulePath| (path.depth() > 1).then(|| path.parent());
            modules.extend(std::iter::successors(Some(home.path.clone()), parent));
        }
    }
    Users { components, modules }
}

/// A module whose own code uses the term, within `near` if there is one.
pub fn module_using(workspace: &Workspace, identifier: &str, near: &ModulePath) -> Option<ModulePath> {
    let placement = workspace.prompts().placement();
    let users = components_using(workspace, identifier);
    let homes = || users.iter().filter_map(|&component| placement.home(component)).map(|home| &home.path);
    homes().find(|home| home.is_within(near)).or_else(|| homes().next()).cloned()
}

/// An entry for each place where the name is declared, if there are several.
pub fn senses(workspace: &Workspace, identifier: &str) -> Vec<Entry> {
    let (miner, glossary) = (workspace.miner(), &workspace.session().glossary);
    let entry =
        |sense: &String| glossary.get(sense).map_or_else(|| miner.propose(sense), |it| Entry::clone(it));
    miner.senses(identifier).iter().map(entry).collect()
}

/// Each spelling and value of a concept, as it would read by itself. Empty if there is only one.
pub fn spellings_apart(workspace: &Workspace, identifier: &str) -> Vec<Entry> {
    let (miner, concept) = (workspace.miner(), workspace.session().glossary.concept_of(identifier));
    let concept = concept.filter(|concept| concept.entries().nth(1).is_some());
    concept.iter().flat_map(Concept::entries).map(|entry| miner.entry_alone(&entry.identifier)).collect()
}

pub fn abbreviations(workspace: &Workspace) -> Vec<Abbreviation> {
    workspace.miner().abbreviations(&workspace.session().glossary)
}

/// The categories that a definition can follow. Empty if the rules cannot be read.
pub fn definition_kinds(workspace: &Workspace) -> Vec<String> {
    let linter = workspace.linter();
    linter.iter().flat_map(|linter| linter.rulebook.category_names()).map(str::to_owned).collect()
}

pub fn lint(workspace: &Workspace, draft: &Entry) -> Result<Vec<Finding>> {
    Ok(workspace.linter()?.check(draft, &workspace.session().glossary))
}

pub fn with_findings(workspace: &Workspace) -> Result<HashSet<String>> {
    Ok(workspace.linter()?.check_all(&workspace.session().glossary).into_keys().collect())
}

/// Builds the indexes that the first look at a term would otherwise wait for.
pub fn warm_up(workspace: &Workspace) {
    workspace.miner().prepare();
}

/// Whether those indexes are there. An edit of the abbreviations or the projection may outdate them.
pub fn is_warm(workspace: &Workspace) -> bool {
    workspace.miner().is_prepared()
}

/// Reads the rules and the documents that the first term prompt would otherwise wait for.
pub fn prepare_definitions(workspace: &Workspace) -> Result<()> {
    let session = workspace.session();
    if let Some(entry) = session.glossary.entries().find(|entry| !entry.definition.is_empty()) {
        lint(workspace, entry)?;
    }
    let mut first = session.glossary.entries().take(1);
    first.try_for_each(|entry| workspace.term_prompt(session, &entry.identifier).map(drop))
}
