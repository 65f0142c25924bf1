//! The thread about the module tree, which builds on the request for a new grouping.

use anyhow::{Context, Result};

use super::{Offer, Refinement};
use crate::base::progress::Progress;
use crate::base::text::counted;
use crate::engine::Workspace;
use crate::engine::proposals::regrouping;
use crate::grouping::{ModulePath, PlacedModule};
use crate::model::Client;
use crate::prompt::Prompt;
use crate::session::Session;
use crate::session::threads::{Exchange, Step, Subject};

/// An outline names the components of a code base that has no more than this, and else counts them.
const MAX_NAMED: usize = 600;

impl Workspace {
    pub(super) fn tree_prompt(&self, session: &Session) -> Result<Prompt> {
        let mut snapshot = self.clone();
        snapshot.prompts = self.prompts.with_session(session.clone());
        regrouping::prompt(&snapshot, &ModulePath::root())
            .context("there is no code to regroup: accepted modules stay as they are")
    }

    pub(super) fn refine_tree(
        &self,
        message: &str,
        client: &Client,
        progress: &Progress,
    ) -> Result<Refinement> {
        let follow_up = self.follow_up(self.session(), &Subject::Tree, message)?;
        let proposal = regrouping::propose(self, &ModulePath::root(), &follow_up, client, progress)?;
        let mut regrouped = self.session().clone();
        proposal.apply(self.prompts(), &mut regrouped)?;
        let repairs = proposal.notes.iter().map(|note| Step::new("Repairer", note));
        let exchange = Exchange {
            message: Some(message.to_owned()),
            assistant: Some("Grouper".to_owned()),
            response: self.outline(&regrouped).into(),
            steps: [Step::new("Grouper", &proposal.reason)].into_iter().chain(repairs).collect(),
            ..Exchange::default()
        };
        let precontext = format!("The modules were:\n{}", self.outline(self.session()));
        Ok(Refinement { subject: Subject::Tree, precontext, exchange, offer: Offer::Tree(proposal) })
    }

    /// A line for each module that has code of its own.
    pub(super) fn outline(&self, session: &Session) -> String {
        let analysis = self.analysis();
        let line = |module: &PlacedModule| {
            let names = module.own.iter().map(|&component| analysis[component].declared.name.as_str());
            match analysis.components.len() <= MAX_NAMED {
                true => format!("- {}: {}", module.path, names.collect::<Vec<_>>().join(", ")),
                false => format!("- {}: {}", module.path, counted(names.len(), "component")),
            }
        };
        let placement = session.placement(analysis);
        let with_code = placement.modules.iter().filter(|module| !module.own.is_empty());
        with_code.map(line).collect::<Vec<_>>().join("\n")
    }
}
