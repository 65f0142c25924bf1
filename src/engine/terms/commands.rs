//! What a person can do to the glossary. Each command is one step to undo.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::base::sign_off::SignOff;
use crate::base::text::counted;
use crate::engine::Workspace;
use crate::engine::command::{Edited, Outcome, edit};
use crate::glossary::{self, Entry, Glossary, Wording};

#[derive(Clone, Debug, PartialEq)]
pub enum TermCommand {
    Accept(Vec<String>),
    Reject(Vec<String>),
    /// The fields that differ from those of `entry` go to `others` too. For one concept so do the
    /// name and the definition, changed or not.
    Reword {
        entry: Box<Entry>,
        wording: Wording,
        others: Vec<String>,
        one_concept: bool,
    },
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
        TermCommand::Accept(identifiers) => review(workspace, "Accepted", &identifiers, Glossary::accept),
        TermCommand::Reject(identifiers) => review(workspace, "Rejected", &identifiers, Glossary::reject),
        TermCommand::Reword { entry, wording, others, one_concept } => {
            reword(workspace, &entry, &wording, &others, one_concept)
        }
        TermCommand::Add { identifier, wording } => {
            ensure!(!identifier.is_empty(), "Give the identifier as the code spells it, or a phrase.");
            let is_new = workspace.session().glossary.get(&identifier).is_none();
            ensure!(is_new, "{identifier} is in the glossary already. Filter for it there, and edit it.");
            let entry = workspace.miner().propose(&identifier);
            reword(workspace, &entry, &wording, &[], false)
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

/// "ACCT-ID", or "3 terms".
fn describe(first: &str, count: usize) -> String {
    if count == 1 { first.to_owned() } else { counted(count, "term") }
}

fn review(
    workspace: &mut Workspace,
    verb: &str,
    identifiers: &[String],
    settle: fn(&mut Glossary, &str, &SignOff),
) -> Result<Outcome> {
    let first = identifiers.first().context("Choose a term first.")?;
    let (sign_off, stale) = (workspace.sign_off(), workspace.drift().stale_terms);
    edit(workspace, format!("{verb} {}", describe(first, identifiers.len())), |session| {
        for identifier in identifiers {
            if stale.contains(identifier) {
                session.glossary.sign_again(identifier, &sign_off);
            }
            settle(&mut session.glossary, identifier, &sign_off);
        }
        Ok(Some(Edited::Review(first.clone())))
    })
}

fn reword(
    workspace: &mut Workspace,
    entry: &Entry,
    new: &Wording,
    others: &[String],
    one_concept: bool,
) -> Result<Outcome> {
    ensure!(!new.business_name.is_empty(), "A term needs a business name.");
    let (old, sign_off) = (entry.wording(), workspace.sign_off());
    edit(workspace, format!("Edited {}", describe(&entry.identifier, 1 + others.len())), |session| {
        let glossary = &mut session.glossary;
        if glossary.get(&entry.identifier).is_none() {
            glossary.put(entry.clone());
        }
        glossary.reword(&entry.identifier, new.clone(), &sign_off);
        for other in others {
            if let Some(own) = glossary.get(other).map(|entry| entry.wording()) {
                glossary.reword(other, carried_over(own, &old, new, one_concept), &sign_off);
            }
        }
        Ok(Some(Edited::Term(entry.identifier.clone())))
    })
}

/// `own`, with the fields that differ between `old` and `new` taken from `new`.
fn carried_over(own: Wording, old: &Wording, new: &Wording, one_concept: bool) -> Wording {
    fn pick<T: Clone + PartialEq>(own: T, old: &T, new: &T, always: bool) -> T {
        if always || old != new { new.clone() } else { own }
    }
    let shares_definition = one_concept && !new.definition.is_empty();
    Wording {
        business_name: pick(own.business_name, &old.business_name, &new.business_name, one_concept),
        definition: pick(own.definition, &old.definition, &new.definition, shares_definition),
        category: pick(own.category, &old.category, &new.category, false),
        synonyms: pick(own.synonyms, &old.synonyms, &new.synonyms, false),
        semantic_category: pick(own.semantic_category, &old.semantic_category, &new.semantic_category, false),
    }
}

pub fn import_abbreviations(workspace: &mut Workspace, list: &BTreeMap<String, String>) -> Result<Outcome> {
    expand(workspace, format!("Imported {}", counted(list.len(), "abbreviation")), list)
}

fn expand(
    workspace: &mut Workspace,
    summary: String,
    expansions: &BTreeMap<String, String>,
) -> Result<Outcome> {
    let (analysis, miner) = (workspace.analysis().clone(), workspace.miner.clone());
    let shorts: Vec<_> = expansions.keys().map(|short| short.trim().to_lowercase()).collect();
    edit(workspace, summary, |session| {
        let longs = expansions.values().map(|long| long.trim().to_owned());
        session.settings_mut().abbreviations.extend(shorts.iter().cloned().zip(longs));
        miner.get(&analysis, session).rename_with(&mut session.glossary, &shorts);
        Ok(None)
    })
}
