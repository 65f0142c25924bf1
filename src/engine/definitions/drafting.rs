//! A model drafts a definition, the linter reads it, and the model repairs what the linter found.

use anyhow::{Result, bail};
use serde_json::json;

use super::{Offer, Refinement};
use crate::base::text::tokens;
use crate::engine::Workspace;
use crate::glossary::Entry;
use crate::glossary::definitions::{Finding, Linter, Priority};
use crate::model::{self, Client, Message, ModelError, Reply, Request};
use crate::prompt::term::{TERM_BUDGET, TermWriter};
use crate::session::threads::{Exchange, Step, Subject};

const MAX_REPAIRS: usize = 2;

struct Draft {
    definition: String,
    reason: String,
}

/// One term's way to its definition.
struct Drafting<'a> {
    workspace: &'a Workspace,
    client: &'a Client,
    linter: &'a Linter,
    entry: &'a Entry,
    /// Each definition so far, with what the linter found in it.
    drafts: Vec<(String, Vec<Finding>)>,
    steps: Vec<Step>,
}

impl Workspace {
    /// `message` is what a person says about the definition so far.
    pub(super) async fn draft(
        &self,
        identifier: &str,
        message: Option<&str>,
        client: &Client,
    ) -> Result<Refinement> {
        let session = self.session();
        if session.glossary.is_rejected(identifier) {
            bail!("{identifier} is rejected. Accept it again before defining it.");
        }
        let (entry, linter) = (self.term(session, identifier)?, self.linter()?);
        let subject = Subject::Term(identifier.to_owned());
        let follow_up = message.map(|message| self.follow_up(session, &subject, message)).transpose()?;
        let mut drafting = Drafting {
            workspace: self,
            client,
            linter: &linter,
            entry: &entry,
            drafts: vec![],
            steps: vec![],
        };
        let request = drafting.first_draft(&follow_up.unwrap_or_default()).await?;
        drafting.repair(request).await;

        let (definition, findings) = drafting.best();
        let repaired = drafting.drafts[1..].last().map(|(definition, _)| [definition]);
        let exchange = Exchange {
            message: Some(message.map_or_else(|| format!("Define {}.", entry.business_name), str::to_owned)),
            assistant: Some("Definer".to_owned()),
            response: json!(definition),
            response_fragment: json!([drafting.drafts[0].0]),
            response_finetuning: json!(repaired),
            sources: self.sources(session, &entry, &self.miner())?,
            steps: drafting.steps,
            ..Exchange::default()
        };
        let precontext = match entry.definition.as_str() {
            "" => format!("{identifier} ({}) had no definition.", entry.business_name),
            before => format!("{identifier} ({}) was defined as: {before}", entry.business_name),
        };
        let entry = Box::new(Entry { definition, ..Entry::clone(&entry) });
        Ok(Refinement { subject, precontext, exchange, offer: Offer::Definition { entry, findings } })
    }
}

impl Drafting<'_> {
    /// Gives the request that was answered. A prompt that overflows is sent again with fewer rules.
    async fn first_draft(&mut self, follow_up: &str) -> Result<Request> {
        let (workspace, identifier) = (self.workspace, &self.entry.identifier);
        let build = |budget| workspace.term_prompt_within(workspace.session(), identifier, budget);
        let mut built = build(TERM_BUDGET.saturating_sub(tokens::count(follow_up)))?;
        loop {
            let request = Request::from(&built.prompt.clone().followed_by(follow_up));
            match self.ask(&request, "Drafter").await {
                Ok(()) => return Ok(request),
                Err(error @ ModelError::Overflow(_)) => {
                    let smaller = build(built.prompt.tokens * 3 / 5)?;
                    if smaller.prompt.tokens >= built.prompt.tokens {
                        return Err(error.into());
                    }
                    let reason =
                        format!("The model's context is too small, so {}.", smaller.warnings.join("; "));
                    self.steps.push(Step::new("Budget", &reason));
                    built = smaller;
                }
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// A repair that fails leaves the drafts so far, which are paid for and still of use.
    async fn repair(&mut self, mut request: Request) {
        let writer =
            TermWriter { rulebook: &self.linter.rulebook, templates: self.workspace.prompts().templates() };
        for _ in 0..MAX_REPAIRS {
            let Some((definition, findings)) =
                self.drafts.last().filter(|(_, findings)| !findings.is_empty())
            else {
                return;
            };
            let said = Reply { text: json!({"definition": definition}).to_string(), ..Reply::default() };
            request.messages.extend([Message::Assistant(said), Message::User(writer.repair(findings))]);
            let listed: Vec<_> = findings.iter().map(Finding::to_string).collect();
            self.steps.push(Step::new("Linter", &listed.join("; ")));
            if let Err(error) = self.ask(&request, "Repairer").await {
                return self.steps.push(Step::new("Repairer", &format!("No repair came: {error}")));
            }
        }
    }

    /// Findings on the business name are left out, since a new definition cannot mend them.
    async fn ask(&mut self, request: &Request, assistant: &str) -> Result<(), ModelError> {
        let Draft { definition, reason } = self.client.send_for(request, Draft::read).await?;
        let entry = Entry { definition, ..self.entry.clone() };
        let mut findings = self.linter.check(&entry, &self.workspace.session().glossary);
        findings.retain(|finding| !finding.spans.is_empty());
        self.steps.push(Step::new(assistant, &reason));
        self.drafts.push((entry.definition, findings));
        Ok(())
    }

    /// The draft with the least serious findings, and the latest of those: a repair can do harm.
    fn best(&self) -> (String, Vec<Finding>) {
        let badness = |findings: &[Finding]| {
            [Priority::High, Priority::Medium, Priority::Low]
                .map(|priority| findings.iter().filter(|finding| finding.priority == priority).count())
        };
        self.drafts.iter().rev().min_by_key(|(_, findings)| badness(findings)).cloned().unwrap_or_default()
    }
}

impl Draft {
    /// The JSON that was asked for, or a bare definition on one line, as small models give it.
    fn read(reply: &str) -> Result<Self, String> {
        let typed = model::read_json(reply, |reply| {
            let definition =
                reply.field("definition").text()?.split_whitespace().collect::<Vec<_>>().join(" ");
            match definition.is_empty() {
                true => Err("it has no \"definition\"".to_owned()),
                false => Ok(Self { definition, reason: reply.field("reason").text().unwrap_or_default() }),
            }
        });
        let bare = reply.trim().trim_start_matches("Definition:").trim_matches([' ', '"', '*']);
        let is_talk = ["I ", "I'", "Sorry", "Sure", "As an AI"].iter().any(|opener| bare.starts_with(opener));
        let is_bare =
            !is_talk && !bare.is_empty() && !bare.contains(['\n', '{']) && !bare.ends_with(['?', ':', '!']);
        typed.or_else(|fault| {
            is_bare.then(|| Self { definition: bare.to_owned(), reason: String::new() }).ok_or(fault)
        })
    }
}
