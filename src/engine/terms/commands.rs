//! What a person can do to the glossary. Each command is one step to undo.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::base::text::counted;
use crate::engine::Workspace;
use crate::engine::command::{Edited, Outcome, edit};
use crate::engine::mining::LazyMiner;
use crate::glossary::{self, Concept, Entry, Spellings, Wording, qualified_name, worded_like};

/// What a command acts on.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// The concepts that these identifiers spell, with all their spellings.
    Concepts(Vec<String>),
    /// One spelling or value by itself.
    Spelling(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum TermCommand {
    /// Accepts the concepts that these identifiers spell.
    Accept(Vec<String>),
    Reject(Target),
    /// Words the concept that `entry` spells; the name is without the spelling's qualifier. The
    /// fields that differ from the concept's go to the concepts of `others` too.
    Reword {
        entry: Box<Entry>,
        wording: Wording,
        others: Vec<String>,
    },
    Join {
        target: Target,
        into: String,
    },
    /// Makes a spelling a concept of its own.
    Split {
        identifier: String,
        wording: Wording,
    },
    /// Replaces the unreviewed terms with a new first guess.
    GuessAgain,
    Add {
        identifier: String,
        wording: Wording,
    },
    /// Adds or corrects an expansion; an empty one drops its word. Renames the unreviewed terms that hold it.
    Expand {
        short: String,
        long: String,
    },
    ImportAbbreviations(PathBuf),
    /// Merges a sheet or a glossary file into the session.
    Import(PathBuf),
}

pub fn perform(workspace: &mut Workspace, command: TermCommand) -> Result<Outcome> {
    match command {
        TermCommand::Accept(identifiers) => accept(workspace, &identifiers),
        TermCommand::Reject(target) => reject(workspace, &target),
        TermCommand::Reword { entry, wording, others } => reword(workspace, &entry, &wording, &others),
        TermCommand::Join { target, into } => join(workspace, &target, &into),
        TermCommand::Split { identifier, wording } => split(workspace, identifier, wording),
        TermCommand::GuessAgain => {
            let guess = workspace.miner().glossary();
            edit(workspace, "Guessed the unreviewed terms again", |session| {
                session.glossary.guess_again(&guess);
                Ok(None)
            })
        }
        TermCommand::Add { identifier, wording } => {
            ensure!(!identifier.is_empty(), "Give the identifier as the code spells it, or a phrase.");
            let is_new = workspace.session().glossary.get(&identifier).is_none();
            ensure!(is_new, "{identifier} is in the glossary already. Filter for it there, and edit it.");
            let entry = workspace.miner().entry_alone(&identifier);
            reword(workspace, &entry, &wording, &[])
        }
        TermCommand::Expand { short, long } if long.is_empty() => {
            expand(workspace, format!("{short} is now left out"), &[(short, long)].into())
        }
        TermCommand::Expand { short, long } => {
            expand(workspace, format!("{short} now reads \"{long}\""), &[(short, long)].into())
        }
        TermCommand::ImportAbbreviations(path) => {
            import_abbreviations(workspace, &glossary::read_abbreviations(&path)?)
        }
        TermCommand::Import(path) => {
            let before = workspace.session().clone();
            workspace.merge_glossary(&path)?;
            let changed = counted(before.glossary.differences(&workspace.session().glossary).len(), "term");
            let found = counted(workspace.session().clashes_since(&before).len(), "clash");
            Ok(Outcome::edit(format!("Imported the glossary: {changed} changed, {found} found"), None))
        }
    }
}

impl Target {
    fn concepts(&self, workspace: &Workspace) -> Result<Vec<Concept>> {
        let glossary = &workspace.session().glossary;
        let concepts = match self {
            Self::Concepts(identifiers) => glossary.concepts_spelled(identifiers),
            Self::Spelling(identifier) => {
                Vec::from_iter(glossary.get(identifier).cloned().map(Concept::of_one))
            }
        };
        ensure!(!concepts.is_empty(), "Choose a term first.");
        Ok(concepts)
    }
}

/// "ACCT-ID", "ACCT-ID and 3 other spellings", or "3 concepts".
fn describe(concepts: &[Concept]) -> String {
    match concepts {
        [Concept { spellings, .. }] if spellings.len() == 1 => spellings[0].identifier.clone(),
        [concept] => format!(
            "{} and {}",
            concept.main().identifier,
            counted(concept.spellings.len() - 1, "other spelling")
        ),
        _ => counted(concepts.len(), "concept"),
    }
}

/// A spelling that is still a proposal takes the concept's wording first. Values are reviewed by
/// themselves, but come back with a concept that was rejected.
fn accept(workspace: &mut Workspace, identifiers: &[String]) -> Result<Outcome> {
    let concepts = Target::Concepts(identifiers.to_vec()).concepts(workspace)?;
    let (sign_off, stale) = (workspace.sign_off(), workspace.drift().stale_terms);
    edit(workspace, format!("Accepted {}", describe(&concepts)), |session| {
        let glossary = &mut session.glossary;
        for concept in &concepts {
            for entry in &concept.spellings {
                if stale.contains(&entry.identifier) {
                    glossary.sign_again(&entry.identifier, &sign_off);
                } else if !entry.is_reviewed() && !entry.is_worded_like(concept.main()) {
                    glossary.put(Entry { reviewed: None, ..worded_like(entry, concept.main()) });
                }
                glossary.accept(&entry.identifier, &sign_off);
            }
            for value in &concept.values {
                if glossary.is_rejected(&value.identifier) {
                    glossary.put(Entry {
                        reviewed: value.reviewed.clone().filter(|_| value.is_reviewed()),
                        ..Entry::clone(value)
                    });
                }
            }
        }
        Ok(Some(Edited::Review(concepts[0].main().identifier.clone())))
    })
}

fn reject(workspace: &mut Workspace, target: &Target) -> Result<Outcome> {
    let (concepts, sign_off) = (target.concepts(workspace)?, workspace.sign_off());
    edit(workspace, format!("Rejected {}", describe(&concepts)), |session| {
        for entry in concepts.iter().flat_map(Concept::entries) {
            session.glossary.reject(&entry.identifier, &sign_off);
        }
        Ok(Some(Edited::Review(concepts[0].main().identifier.clone())))
    })
}

fn reword(workspace: &mut Workspace, entry: &Entry, new: &Wording, others: &[String]) -> Result<Outcome> {
    ensure!(!new.business_name.is_empty(), "A term needs a business name.");
    let (old, sign_off) = (entry.concept_wording(), workspace.sign_off());
    let before = workspace.session().glossary.clone();
    let mut concepts = vec![before.concept_spelled(entry)];
    concepts.extend(before.concepts_spelled(others));
    edit(workspace, format!("Edited {}", describe(&concepts)), |session| {
        let glossary = &mut session.glossary;
        if glossary.get(&entry.identifier).is_none() {
            glossary.put(entry.clone());
        }
        let mains = concepts[1..]
            .iter()
            .map(|other| (&**other.main(), carried_over(other.main().concept_wording(), &old, new)));
        for (spelling, wording) in mains.chain([(entry, new.clone())]) {
            let business_name = qualified_name(&wording.business_name, &spelling.link.qualifier);
            glossary.reword(&spelling.identifier, Wording { business_name, ..wording }, &sign_off);
        }
        glossary.spread_edits_since(&before, Spellings::All);
        Ok(Some(Edited::Term(entry.identifier.clone())))
    })
}

/// `own`, with the fields that differ between `old` and `new` taken from `new`.
fn carried_over(own: Wording, old: &Wording, new: &Wording) -> Wording {
    fn pick<T: Clone + PartialEq>(own: T, old: &T, new: &T) -> T {
        if old == new { own } else { new.clone() }
    }
    Wording {
        business_name: pick(own.business_name, &old.business_name, &new.business_name),
        definition: pick(own.definition, &old.definition, &new.definition),
        category: pick(own.category, &old.category, &new.category),
        synonyms: pick(own.synonyms, &old.synonyms, &new.synonyms),
        semantic_category: pick(own.semantic_category, &old.semantic_category, &new.semantic_category),
    }
}

fn join(workspace: &mut Workspace, target: &Target, into: &str) -> Result<Outcome> {
    let concept = workspace
        .session()
        .glossary
        .concept_of(into)
        .context("That concept is no longer in the glossary.")?;
    let mut joining = target.concepts(workspace)?;
    joining.retain(|other| concept.entries().all(|own| own.identifier != other.main().identifier));
    ensure!(!joining.is_empty(), "It is part of {} already.", concept.name());
    let entries: Vec<_> = joining.iter().flat_map(Concept::entries).cloned().collect();
    edit(workspace, format!("Joined {} with {}", describe(&joining), concept.name()), |session| {
        session.glossary.join(&entries, &concept);
        Ok(Some(Edited::Term(into.to_owned())))
    })
}

fn split(workspace: &mut Workspace, identifier: String, wording: Wording) -> Result<Outcome> {
    ensure!(!wording.business_name.is_empty(), "A term needs a business name.");
    let sign_off = workspace.sign_off();
    edit(workspace, format!("Made {identifier} a concept of its own"), |session| {
        session.glossary.split_off(&identifier);
        session.glossary.reword(&identifier, wording, &sign_off);
        Ok(Some(Edited::Term(identifier)))
    })
}

pub fn import_abbreviations(workspace: &mut Workspace, list: &BTreeMap<String, String>) -> Result<Outcome> {
    expand(workspace, format!("Imported {}", counted(list.len(), "abbreviation")), list)
}

fn expand(
    workspace: &mut Workspace,
    summary: String,
    expansions: &BTreeMap<String, String>,
) -> Result<Outcome> {
    let (analysis, miner) = (workspace.analysis().clone(), LazyMiner::default());
    let shorts: Vec<_> = expansions.keys().map(|short| short.trim().to_lowercase()).collect();
    let outcome = edit(workspace, summary, |session| {
        let longs = expansions.values().map(|long| long.trim().to_owned());
        session.settings_mut().abbreviations.extend(shorts.iter().cloned().zip(longs));
        miner.get(&analysis, session).rename_with(&mut session.glossary, &shorts);
        Ok(None)
    })?;
    workspace.miner = miner;
    Ok(outcome)
}
