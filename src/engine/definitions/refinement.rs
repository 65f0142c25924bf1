//! Threads: the next request about a term or the tree, and the model's answer as one edit.

use std::sync::Arc;

use anyhow::{Result, ensure};
use futures_util::future::join_all;
use indexmap::IndexSet;

use super::options_of;
use crate::base::progress::Progress;
use crate::base::text::tokens;
use crate::engine::Workspace;
use crate::engine::proposals::Proposal;
use crate::glossary::definitions::Finding;
use crate::glossary::{Confidence, Entry, Spellings};
use crate::model::Client;
use crate::prompt::Prompt;
use crate::prompt::strategies::Strategies;
use crate::prompt::term::{FollowUp, TERM_BUDGET};
use crate::session::Session;
use crate::session::threads::{Exchange, Subject};

/// A model's answer. Nothing changes until it is applied.
#[derive(Clone, Debug)]
pub struct Refinement {
    pub subject: Subject,
    /// As the thread will record it, with the reasons and the sources.
    pub exchange: Exchange,
    pub offer: Offer,
    /// How the subject stood before.
    pub(super) precontext: String,
}

#[derive(Clone, Debug)]
pub enum Offer {
    /// The entry with its new definition, and the findings that the repairs left.
    Definition {
        entry: Box<Entry>,
        findings: Vec<Finding>,
    },
    Tree(Proposal),
}

impl Workspace {
    /// What `refine` would send, in any state of this workspace's session.
    pub(in crate::engine) fn next_request(
        &self,
        session: &Session,
        subject: &Subject,
        message: &str,
    ) -> Result<Prompt> {
        let follow_up = self.follow_up(session, subject, message)?;
        let prompt = match subject {
            Subject::Term(identifier) => {
                let budget = TERM_BUDGET.saturating_sub(tokens::count(&follow_up));
                self.term_prompt_within(session, identifier, budget)?.prompt
            }
            Subject::Tree => self.tree_prompt(session)?,
        };
        Ok(prompt.followed_by(&follow_up))
    }

    /// The terms that `names` mean, then the unreviewed ones whose confidence is `below` that. With
    /// neither, the unreviewed terms that have no definition. A concept comes once, and the most important first.
    pub(in crate::engine) fn terms_to_define(
        &self,
        names: &[String],
        below: Option<Confidence>,
    ) -> Result<Vec<String>> {
        let is_wanted = |entry: &Entry| match below {
            Some(limit) => entry.confidence < limit,
            None => names.is_empty() && entry.definition.trim().is_empty(),
        };
        let mut terms: IndexSet<String> =
            names.iter().map(|name| self.find_term(name)).collect::<Result<_>>()?;
        let entries = self.session().glossary.distinct_entries().into_iter();
        let open = entries.filter(|entry| !entry.is_reviewed() && !entry.link.is_value && is_wanted(entry));
        terms.extend(open.map(|entry| entry.identifier.clone()));
        Ok(terms.into_iter().collect())
    }

    /// Has the model draft a definition, and repair it at most twice. Blocks.
    pub(in crate::engine) fn define(
        &self,
        identifier: &str,
        client: &Client,
        progress: &Progress,
    ) -> Result<Refinement> {
        progress.start(format!("Defining {identifier}"), 0);
        client.wait(progress, self.draft(identifier, None, client))?
    }

    /// Like `define` for each term, side by side, with a step of `progress` for each.
    pub(in crate::engine) fn define_each(
        &self,
        identifiers: &[String],
        client: &Client,
        progress: &Progress,
    ) -> Result<Vec<Result<Refinement>>> {
        let drafts = identifiers.iter().map(|identifier| async move {
            let draft = self.draft(identifier, None, client).await;
            progress.step();
            draft
        });
        Ok(client.wait(progress, join_all(drafts))?)
    }

    /// Sends a person's next message about a term or the tree. Blocks.
    pub(in crate::engine) fn refine(
        &self,
        subject: &Subject,
        message: &str,
        client: &Client,
        progress: &Progress,
    ) -> Result<Refinement> {
        ensure!(!message.trim().is_empty(), "the message is empty. Say what should change.");
        progress.start(format!("Refining {subject}"), 0);
        match subject {
            Subject::Term(identifier) => {
                client.wait(progress, self.draft(identifier, Some(message), client))?
            }
            Subject::Tree => self.refine_tree(message, client, progress),
        }
    }

    /// Whether the offer would be taken. A term that a person has reviewed or rejected stays as it is.
    pub(in crate::engine) fn would_take(&self, refinement: &Refinement) -> bool {
        match &refinement.offer {
            Offer::Definition { entry, .. } => propose_definition(&mut self.session().clone(), entry),
            Offer::Tree(_) => true,
        }
    }

    /// Takes the offer and records the thread, as one edit.
    pub(in crate::engine) fn apply_refinement(&mut self, refinement: &Refinement) -> Result<()> {
        let Refinement { subject, exchange, offer, precontext } = refinement;
        let prompts = self.prompts().clone();
        self.edit(format!("Took the model's proposal for {subject}"), |session| {
            Arc::make_mut(&mut session.threads).record(subject, precontext, exchange.clone());
            match offer {
                Offer::Definition { entry, .. } => drop(propose_definition(session, entry)),
                Offer::Tree(proposal) => proposal.apply(&prompts, session)?,
            }
            Ok(())
        })
    }

    pub(super) fn follow_up(&self, session: &Session, subject: &Subject, message: &str) -> Result<String> {
        let (thread, strategies) = (session.threads.get(subject), &Strategies::of(session));
        let tree = (*subject == Subject::Tree).then(|| self.outline(session));
        let language = options_of(session).language;
        let follow_up = FollowUp { thread, strategies, message, language, tree: tree.as_deref() };
        self.with_templates(session, |templates| follow_up.text(templates))
    }
}

/// Only the definition is taken, since the entry may have changed while the model worked.
fn propose_definition(session: &mut Session, drafted: &Entry) -> bool {
    let present = session.glossary.get(&drafted.identifier).map_or(drafted, Arc::as_ref);
    let is_open = !present.is_reviewed() && !session.glossary.is_rejected(&drafted.identifier);
    if is_open {
        let before = session.glossary.clone();
        session.glossary.put(Entry { definition: drafted.definition.clone(), ..present.clone() });
        session.glossary.spread_edits_since(&before, Spellings::Linked);
    }
    is_open
}
