//! Changes that an agent proposes. Each waits as a file in the user's state folder, outside the
//! repository, until a person takes or dismisses it. Taking one signs nothing off.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::lookup;
use crate::base::files::{FileError, UserFolder, pretty_json, read_json, write_atomic};
use crate::base::text::{counted, printable};
use crate::engine::Workspace;
use crate::engine::command::{Edited, Outcome, edit};
use crate::engine::proposals::earned_confidence;
use crate::engine::tree::{self, TreeCommand};
use crate::glossary::{Entry, Spellings};
use crate::grouping::{ModulePath, Occurrence};

const MAX_NAME_CHARS: usize = 80;
const MAX_TEXT_CHARS: usize = 2_000;
const MAX_WAITING: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentChange {
    /// An empty name or definition leaves the present one.
    Term { identifier: String, business_name: String, definition: String },
    /// `code` is a file, a folder or a component.
    Placement { code: String, module: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentProposal {
    pub change: AgentChange,
    pub reason: String,
}

/// A proposal, and what taking it would do to the session as it stands.
#[derive(Clone, Debug)]
pub struct WaitingProposal {
    pub proposal: AgentProposal,
    pub title: String,
    pub before: String,
    pub after: String,
    /// Why it can no longer be taken.
    pub obstacle: Option<String>,
}

/// A proposal, checked against the session.
enum Plan {
    Term { before: Box<Entry>, after: Box<Entry> },
    Move { entries: Vec<Occurrence>, to: ModulePath },
}

impl AgentChange {
    /// A later proposal on the same subject replaces an earlier one.
    fn subject(&self) -> String {
        match self {
            Self::Term { identifier, .. } => format!("Reword {identifier}"),
            Self::Placement { code, .. } => format!("Move {code}"),
        }
    }

    fn plan(&self, workspace: &Workspace) -> Result<Plan> {
        match self {
            Self::Term { identifier, business_name, definition } => {
                let meanings = lookup::meanings(workspace, identifier)?;
                let exact =
                    meanings.iter().find(|it| it.entry.identifier == *identifier || meanings.len() == 1);
                let Some(lookup::Meaning { entry, is_rejected, .. }) = exact else {
                    let identifiers: Vec<_> =
                        meanings.iter().map(|it| it.entry.identifier.as_str()).collect();
                    bail!(
                        "several terms are called \"{identifier}\". Name one of {}.",
                        identifiers.join(", ")
                    );
                };
                ensure!(
                    !entry.is_reviewed() && !is_rejected,
                    "a person has reviewed {}, so only a person can change it.",
                    entry.identifier
                );
                // The session's own entry, since the one that an agent sees is masked.
                let entry = workspace.session().glossary.get(&entry.identifier).map_or(entry, |it| it);
                let chosen = |new: &String, old: &String| if new.is_empty() { old } else { new }.clone();
                let business_name = chosen(business_name, &entry.business_name);
                let after = Entry {
                    confidence: earned_confidence(entry, &business_name, None, &workspace.miner()),
                    business_name,
                    definition: chosen(definition, &entry.definition),
                    ..entry.clone()
                };
                let is_new =
                    after.business_name != entry.business_name || after.definition != entry.definition;
                ensure!(is_new, "{} reads so already.", entry.identifier);
                Ok(Plan::Term { before: entry.clone().into(), after: after.into() })
            }
            Self::Placement { code, module } => {
                let (prompts, to) = (workspace.prompts(), workspace.session().tree.find(module)?);
                ensure!(!to.is_root(), "name the module that it belongs in.");
                let occurrence = |index| match prompts.placement().home(index) {
                    Some(home) => {
                        let (id, _) = home.entries.iter().find(|(_, code)| *code == Some(index))?;
                        Some(Occurrence { module: home.path.clone(), id: id.clone() })
                    }
                    None => Some(Occurrence {
                        module: ModulePath::root(),
                        id: workspace.analysis()[index].id.clone(),
                    }),
                };
                let in_scope =
                    lookup::components(workspace, code)?.into_iter().filter(|&it| prompts.is_in_scope(it));
                let entries: Vec<_> =
                    in_scope.filter_map(occurrence).filter(|entry| entry.module != to).collect();
                ensure!(!entries.is_empty(), "{code} is in {to} already, or is out of scope.");
                Ok(Plan::Move { entries, to })
            }
        }
    }
}

/// Leaves a proposal for a person, if it could be taken now.
pub fn leave(workspace: &Workspace, proposal: &AgentProposal) -> Result<WaitingProposal> {
    let reason = one_line(&proposal.reason, "reason", MAX_TEXT_CHARS)?;
    let mut change = proposal.change.clone();
    let plan = change.plan(workspace)?;
    match (&mut change, plan) {
        (AgentChange::Term { identifier, business_name, definition }, Plan::Term { before, .. }) => {
            *identifier = before.identifier;
            *business_name = one_line(business_name, "business name", MAX_NAME_CHARS)?;
            *definition = one_line(definition, "definition", MAX_TEXT_CHARS)?;
        }
        (AgentChange::Placement { module, .. }, Plan::Move { to, .. }) => *module = to.to_string(),
        _ => {}
    }
    let file = file_of(workspace, &change)?;
    ensure!(
        file.exists() || count(workspace) < MAX_WAITING,
        "{MAX_WAITING} proposals are waiting already. A person must look at them first."
    );
    let proposal = AgentProposal { change, reason };
    write_atomic(&file, pretty_json(&proposal))?;
    Ok(described(workspace, proposal))
}

pub fn count(workspace: &Workspace) -> usize {
    files(workspace).count()
}

/// Sorted by title.
pub fn waiting(workspace: &Workspace) -> Result<Vec<WaitingProposal>> {
    let read = |file: PathBuf| Ok(described(workspace, read_json(&file)?));
    let mut waiting = files(workspace).map(read).collect::<Result<Vec<_>>>()?;
    waiting.sort_by(|one, other| one.title.cmp(&other.title));
    Ok(waiting)
}

pub fn take(workspace: &mut Workspace, proposal: &AgentProposal) -> Result<Outcome> {
    let outcome = match proposal.change.plan(workspace)? {
        Plan::Move { entries, to } => tree::perform(workspace, TreeCommand::Move { entries, to })?,
        Plan::Term { after, .. } => {
            let identifier = after.identifier.clone();
            edit(workspace, format!("Took the agent's wording of {identifier}"), |session| {
                let earlier = session.glossary.clone();
                session.glossary.put(*after);
                session.glossary.spread_edits_since(&earlier, Spellings::Linked);
                Ok(Some(Edited::Term(identifier)))
            })?
        }
    };
    // If this fails, the proposal stays listed as one that changes nothing.
    let _ = dismiss(workspace, proposal);
    Ok(outcome)
}

/// A newer proposal on the same subject, which the person has not seen, stays.
pub fn dismiss(workspace: &Workspace, proposal: &AgentProposal) -> Result<Outcome> {
    let file = file_of(workspace, &proposal.change)?;
    if read_json::<AgentProposal>(&file).is_ok_and(|stored| stored == *proposal) {
        fs::remove_file(&file).map_err(|error| FileError::io(&file, "remove", &error))?;
    }
    Ok(Outcome::done("Dismissed the proposal"))
}

fn described(workspace: &Workspace, proposal: AgentProposal) -> WaitingProposal {
    let (title, before, after, obstacle) = match proposal.change.plan(workspace) {
        Ok(Plan::Term { before, after }) => {
            let text =
                |entry: &Entry| format!("Name: {}\nDefinition: {}\n", entry.business_name, entry.definition);
            let title = match workspace.session().glossary.concept_spelled(&before).spellings.len() {
                0 | 1 => proposal.change.subject(),
                all => format!("{} and {}", proposal.change.subject(), counted(all - 1, "other spelling")),
            };
            (title, text(&before), text(&after), None)
        }
        Ok(Plan::Move { entries, to }) => {
            let line = |module: &ModulePath, entry: &Occurrence| match module.is_root() {
                true => format!("Unassigned: {}\n", entry.id),
                false => format!("{module}: {}\n", entry.id),
            };
            let before = entries.iter().map(|entry| line(&entry.module, entry)).collect();
            let after = entries.iter().map(|entry| line(&to, entry)).collect();
            let count = counted(entries.len(), "component");
            (format!("{} ({count}) to {to}", proposal.change.subject()), before, after, None)
        }
        Err(error) => (proposal.change.subject(), String::new(), String::new(), Some(error.to_string())),
    };
    WaitingProposal { proposal, title, before, after, obstacle }
}

fn one_line(text: &str, what: &str, most_chars: usize) -> Result<String> {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    ensure!(line.chars().count() <= most_chars, "the {what} is longer than {most_chars} characters.");
    Ok(printable(&line).into_owned())
}

fn folder(workspace: &Workspace) -> Option<PathBuf> {
    let session = blake3::hash(workspace.folder().as_os_str().as_encoded_bytes()).to_hex();
    Some(UserFolder::State.path()?.join("proposals").join(&session[..16]))
}

fn file_of(workspace: &Workspace, change: &AgentChange) -> Result<PathBuf> {
    let folder = folder(workspace).context("there is no home folder to keep proposals in.")?;
    Ok(folder.join(format!("{:.16}.json", blake3::hash(change.subject().as_bytes()).to_hex())))
}

fn files(workspace: &Workspace) -> impl Iterator<Item = PathBuf> {
    let entries = folder(workspace).and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|ending| ending == "json"))
}
