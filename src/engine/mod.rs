//! The only door for front ends, and the home of every rule of the product.
//!
//! A [`Workspace`] is a source folder with a session open on it. A front end changes it by applying a
//! [`Command`], and reads it by asking a [`query`].

pub mod batch;
pub mod benchmark;
pub mod projections;
pub mod query;

mod agents;
mod answers;
mod brief;
mod changes;
mod codewiki;
mod command;
mod corrections;
mod definitions;
mod drift;
mod exports;
mod generation;
mod location;
mod memo;
mod merging;
mod mining;
mod open;
mod options;
mod other_sessions;
mod overview;
mod proposals;
mod recovery;
mod reports;
mod saving;
mod settings;
mod snapshots;
mod source;
mod terms;
#[cfg(test)]
mod tests;
mod tree;
mod types;
mod undo;

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

pub use agents::lookup::{Located, Meaning};
pub use agents::pages::WikiState;
pub use agents::proposals::{AgentChange, AgentProposal, WaitingProposal};
pub use agents::watched::Watched;
pub use brief::Brief;
pub use changes::{Changes, ModuleChanges, changes_between};
pub use command::{Command, Edited, Outcome};
pub use definitions::{Offer, Refinement, request_prompt};
pub use exports::AgentExport;
pub use merging::{merge_driver, resolve_git_conflict};
pub use open::analyse;
pub use options::OpenOptions;
pub use proposals::Stage;
pub use reports::check::Check;
pub use reports::code::Code;
pub use reports::concepts::ConceptFormat;
pub use reports::dictionary::TableFormat;
pub use reports::explain::Explainer;
pub use reports::files::{GlossaryPart, TreeFormat};
pub use reports::lint::Lint;
pub use saving::SavePlan;
pub use snapshots::{Difference, Snapshot};
pub use source::{Excerpt, Neighbour};
pub use terms::{
    Details as TermDetails, FactLine, Order, Scope, Target, Term, TermCommand, Users as TermUsers,
};
pub use tree::{Item, Regrouping, Row, Shelf, Suggestions, TreeAdvice, TreeCommand, describe_modules};
pub use types::*;

use location::Location;

use crate::base::sign_off::{self, SignOff};
use crate::facts::Analysis;
use crate::glossary::Miner;
use crate::grouping::GuessOptions;
use crate::prompt::Prompts;
use crate::session::{Baseline, History, RecoveryFiles, Session};

/// A source folder with a session open on it. A clone is a cheap snapshot for another thread.
#[derive(Clone)]
pub struct Workspace {
    options: Arc<OpenOptions>,
    location: Location,
    /// Holds the analysis and the session as it stands.
    prompts: Prompts,
    saved: Session,
    disk: Arc<saving::Disk>,
    baseline: Arc<Baseline>,
    history: History,
    /// Rises with every edit, undo and save.
    revision: u64,
    /// `None` for a user with no home folder.
    recovery: Option<Arc<RecoveryFiles>>,
    /// The clashes of the last save plan, which the user's choices answer.
    asked: Arc<Mutex<Vec<ShownClash>>>,
    miner: mining::LazyMiner,
    term_facts: terms::KeptFacts,
    known: tree::Known,
    /// What was last placed by hand or by a pattern, which similar code is offered to follow.
    just_placed: Arc<[ComponentIndex]>,
    definitions: definitions::Definitions,
    reviewer: Arc<OnceLock<String>>,
    warnings: Arc<Vec<String>>,
}

impl Workspace {
    fn options(&self) -> &OpenOptions {
        &self.options
    }

    fn analysis(&self) -> &Arc<Analysis> {
        self.prompts.analysis()
    }

    fn session(&self) -> &Session {
        self.prompts.session()
    }

    /// The last save or, before any, the state at opening.
    fn saved(&self) -> &Session {
        &self.saved
    }

    /// The prompts of the session as it stands.
    fn prompts(&self) -> &Prompts {
        &self.prompts
    }

    /// Built on first use, and again when the abbreviations or the projection change.
    fn miner(&self) -> Arc<Miner> {
        self.miner.get(self.analysis(), self.session())
    }

    fn guess_options(&self) -> GuessOptions {
        guess_options(self.session())
    }

    fn session_name(&self) -> &str {
        &self.location.name
    }

    /// Where the session is, or will be, saved.
    fn folder(&self) -> &Path {
        &self.location.folder
    }

    /// What the user should know about the opening.
    fn warnings(&self) -> Vec<String> {
        [&self.warnings[..], &self.analysis().warnings].concat()
    }

    fn sign_off(&self) -> SignOff {
        SignOff::now(self.reviewer.get_or_init(|| sign_off::reviewer(&self.analysis().root)))
    }

    /// Whether the session differs from the last save or, before any, from the state at opening.
    fn has_unsaved_edits(&self) -> bool {
        self.session() != self.saved()
    }
}

fn guess_options(session: &Session) -> GuessOptions {
    let projection = session.projection.as_deref();
    GuessOptions {
        style: projection.map(|projection| projection.grouping).unwrap_or_default(),
        provenance: projection.and_then(|projection| projection.code_provenance.clone()),
        max_module_tokens: session.settings.max_token_per_module,
        max_depth: session.max_depth(),
        granularity: session.settings.granularity,
    }
}
