//! Every way in which a front end can change a workspace.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::agents::proposals::{self as from_agents, AgentProposal};
use super::proposals::Proposal;
use super::terms::TermCommand;
use super::tree::TreeCommand;
use super::{Offer, Refinement, Workspace};
use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::facts::Corrections;
use crate::glossary::definitions::SessionContext;
use crate::grouping::ModulePath;
use crate::prompt::strategies::Strategy;
use crate::session::{Session, Side};

#[derive(Clone, Debug)]
pub enum Command {
    Tree(TreeCommand),
    Terms(TermCommand),
    /// By name or path. The tree and the glossary stay as they are.
    UseProjection(Option<String>),
    SetInstructions(String),
    SetContext(SessionContext),
    /// Replaces the corrections to the facts, and reads the code again.
    SetCorrections(Corrections),
    UseStrategies(Vec<Strategy>),
    /// Lays the rules in this folder over the usual ones, for as long as the workspace is open.
    UseRules(Option<PathBuf>),
    TakeProposal(Proposal),
    TakeRefinement(Box<Refinement>),
    TakeAgentProposal(AgentProposal),
    DismissAgentProposal(AgentProposal),
    /// Reads the source folder again, keeping unsaved edits and the steps to undo.
    Rescan,
    /// Places every component that the tree lacks, and adds the terms that the glossary lacks.
    PlaceNew,
    DropMissing,
    AcceptStale,
    /// Takes in another session's work. With no `base`, both are taken to have started from the first guess.
    MergeSession {
        other: String,
        base: Option<String>,
    },
    SettleAll(Side),
    /// Settles the clash at this position among `query::Clashes`.
    Settle(usize, Side),
    Undo,
    Redo,
    Recover,
    DiscardRecovery,
    /// With a side for each clash of the last save plan.
    Save(Vec<Side>),
    /// A name, or the path of a folder.
    SaveAs(String),
}

impl Command {
    /// A save that leaves any clash for later.
    pub const SAVE: Self = Self::Save(Vec::new());
}

/// What a command did.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// "Moved Order to Sales", with no full stop.
    pub summary: String,
    /// Whether it was an edit, which `Undo` takes back.
    pub is_edit: bool,
    pub edited: Option<Edited>,
}

/// Where the effect of an edit is best seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edited {
    /// The module that was made or changed.
    Module(ModulePath),
    /// The module that code was moved to.
    Destination(ModulePath),
    /// The term that was worded anew.
    Term(String),
    /// The first of the terms that were accepted or rejected.
    Review(String),
}

impl Outcome {
    pub(super) fn done(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    pub(super) fn edit(summary: impl Into<String>, edited: Option<Edited>) -> Self {
        Self { summary: summary.into(), is_edit: true, edited }
    }
}

impl From<TreeCommand> for Command {
    fn from(command: TreeCommand) -> Self {
        Self::Tree(command)
    }
}

impl From<TermCommand> for Command {
    fn from(command: TermCommand) -> Self {
        Self::Terms(command)
    }
}

impl Workspace {
    /// An error, worded for the user, leaves the workspace as it was.
    pub fn apply(&mut self, command: impl Into<Command>) -> Result<Outcome> {
        self.apply_with_progress(command.into(), &Progress::default())
    }

    pub fn apply_with_progress(&mut self, command: Command, progress: &Progress) -> Result<Outcome> {
        let before = self.session().clone();
        let mut outcome = perform(self, command, progress)?;
        super::corrections::catch_up(self, progress)?;
        if outcome.is_edit && before == *self.session() {
            outcome = Outcome { edited: outcome.edited, ..Outcome::done("Nothing changed") };
        }
        Ok(outcome)
    }
}

/// Makes one edit, whose summary also names its step to undo.
pub(super) fn edit(
    workspace: &mut Workspace,
    summary: impl Into<String>,
    change: impl FnOnce(&mut Session) -> Result<Option<Edited>>,
) -> Result<Outcome> {
    let summary = summary.into();
    let edited = workspace.edit(&summary, change)?;
    Ok(Outcome::edit(summary, edited))
}

fn perform(workspace: &mut Workspace, command: Command, progress: &Progress) -> Result<Outcome> {
    match command {
        Command::Tree(command) => super::tree::perform(workspace, command),
        Command::Terms(command) => super::terms::perform(workspace, command),
        Command::UseProjection(name) => super::settings::use_projection(workspace, name.as_deref()),
        Command::SetInstructions(text) => edit(workspace, "Edited the instructions", |session| {
            session.settings_mut().instructions = text;
            Ok(None)
        }),
        Command::SetContext(context) => edit(workspace, "Edited the context for definitions", |session| {
            session.settings_mut().context = context;
            Ok(None)
        }),
        Command::SetCorrections(corrections) => super::corrections::set(workspace, corrections, progress),
        Command::UseStrategies(chosen) => edit(workspace, "Chose the context strategies", |session| {
            session.settings_mut().context_strategies =
                chosen.iter().map(|it| it.name().to_owned()).collect();
            Ok(None)
        }),
        Command::UseRules(folder) => {
            workspace.use_rules(folder.as_deref());
            Ok(Outcome::done("Read the rules"))
        }
        Command::TakeProposal(proposal) => {
            let summary = proposal.label.clone();
            workspace.apply_proposal(proposal).map(|()| Outcome::edit(summary, None))
        }
        Command::TakeRefinement(refinement) => {
            workspace.apply_refinement(&refinement)?;
            let edited = match &refinement.offer {
                Offer::Definition { entry, .. } => Some(Edited::Term(entry.identifier.clone())),
                Offer::Tree(_) => None,
            };
            Ok(Outcome::edit(format!("Took the model's proposal for {}", refinement.subject), edited))
        }
        Command::TakeAgentProposal(proposal) => from_agents::take(workspace, &proposal),
        Command::DismissAgentProposal(proposal) => from_agents::dismiss(workspace, &proposal),
        Command::Rescan => {
            *workspace = workspace.rescan(progress)?;
            Ok(Outcome::done("Rescanned"))
        }
        Command::PlaceNew => {
            workspace.place_new().map(|()| Outcome::edit("Placed the new components and terms", None))
        }
        Command::DropMissing => {
            let summary =
                format!("Dropped {}", counted(workspace.drift().missing.len(), "missing component"));
            workspace.drop_missing().map(|()| Outcome::edit(summary, None))
        }
        Command::AcceptStale => {
            let stale = workspace.drift().stale_terms;
            workspace.accept_stale(&stale);
            Ok(Outcome::edit(format!("Accepted {}", counted(stale.len(), "stale term")), None))
        }
        Command::MergeSession { other, base } => workspace
            .merge_session(&other, base.as_deref())
            .map(|()| Outcome::edit(format!("Merged {other}"), None)),
        Command::SettleAll(side) => {
            workspace.settle_all(side).map(|()| Outcome::edit("Settled every clash", None))
        }
        Command::Settle(index, side) => {
            workspace.settle(index, side).map(|()| Outcome::edit("Settled a clash", None))
        }
        Command::Undo => {
            Ok(Outcome::done(format!("Undid: {}", workspace.undo().context("Nothing to undo.")?)))
        }
        Command::Redo => {
            Ok(Outcome::done(format!("Redid: {}", workspace.redo().context("Nothing to redo.")?)))
        }
        Command::Recover => workspace.recover().map(|()| Outcome::edit("Recovered the unsaved edits", None)),
        Command::DiscardRecovery => {
            workspace.discard_recovery();
            Ok(Outcome::done("Discarded the unsaved edits"))
        }
        Command::Save(sides) => workspace.save_resolving(&sides).map(|()| Outcome::done("Saved")),
        Command::SaveAs(name) => workspace.save_as(&name).map(|()| Outcome::done("Saved")),
    }
}
