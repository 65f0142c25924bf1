//! What a model proposes for the tree and the glossary. A proposal is worked out on a snapshot, and
//! applied to the session as it then stands, as one edit that leaves reviewed work alone.

mod names;
pub(super) mod regrouping;
mod terms;

use anyhow::{Result, bail};
use futures_util::future::join_all;

pub(super) use terms::confidence as earned_confidence;

use super::Workspace;
use crate::base::progress::Progress;
use crate::grouping::ModulePath;
use crate::model::{Client, Element, Request};
use crate::prompt::{Prompt, Prompts};
use crate::session::Session;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The root regroups the whole tree.
    Regroup(ModulePath),
    NameModules,
    Glossary,
}

#[derive(Clone, Debug)]
pub struct Proposal {
    /// The edit's name.
    pub label: String,
    /// The model's own, where it was asked for one.
    pub reason: String,
    /// Repairs to the reply, and batches that failed.
    pub notes: Vec<String>,
    /// The notes that tell of failed batches.
    pub failures: Vec<String>,
    change: Change,
}

#[derive(Clone, Debug)]
enum Change {
    Regrouping(regrouping::Regrouping),
    Names(Vec<names::NewName>),
    Terms(Vec<terms::Draft>),
}

/// One request of a stage, and what it asks about.
struct Batch<T> {
    prompt: Prompt,
    subjects: Vec<T>,
}

/// What the batches of a stage gave.
struct Replies<T> {
    items: Vec<T>,
    /// The subjects of the batches that were answered.
    asked: usize,
    failures: Vec<String>,
}

impl Workspace {
    /// What `propose` would send. Empty when all that the stage covers is reviewed.
    pub(super) fn stage_prompts(&self, stage: &Stage) -> Vec<Prompt> {
        match stage {
            Stage::Regroup(module) => regrouping::prompt(self, module).into_iter().collect(),
            Stage::NameModules => names::batches(self).into_iter().map(|batch| batch.prompt).collect(),
            Stage::Glossary => terms::batches(self).into_iter().map(|batch| batch.prompt).collect(),
        }
    }

    /// Fails if no request of the stage got a usable reply.
    pub(super) fn propose(&self, stage: &Stage, client: &Client, progress: &Progress) -> Result<Proposal> {
        match stage {
            Stage::Regroup(module) => regrouping::propose(self, module, "", client, progress),
            Stage::NameModules => names::propose(self, client, progress),
            Stage::Glossary => terms::propose(self, client, progress),
        }
    }

    pub(super) fn apply_proposal(&mut self, proposal: Proposal) -> Result<()> {
        let prompts = self.prompts().clone();
        self.edit(&proposal.label, |session| proposal.apply(&prompts, session))
    }
}

impl Proposal {
    /// `prompts` are those of `session`.
    pub(super) fn apply(&self, prompts: &Prompts, session: &mut Session) -> Result<()> {
        match &self.change {
            Change::Regrouping(regrouping) => regrouping.apply(prompts, session),
            Change::Names(names) => names::apply(names, &mut session.tree),
            Change::Terms(drafts) => {
                terms::apply(drafts, &mut session.glossary);
                Ok(())
            }
        }
    }
}

/// Sends all batches, and fails only if every one does. `read` gives at most one item for each subject.
fn ask_all<S, T>(
    batches: &[Batch<S>],
    client: &Client,
    progress: &Progress,
    read: impl Fn(&[S], &Element<'_>) -> Result<Vec<T>, String>,
) -> Result<Replies<T>> {
    let ask = async |batch: &Batch<S>| {
        let items = |reply: Element<'_>| match read(&batch.subjects, &reply)? {
            items if items.is_empty() => Err("it answers nothing that was asked".to_owned()),
            items => Ok(items),
        };
        let result = client.send_json(&Request::from(&batch.prompt), items).await;
        progress.step();
        result
    };
    let results = client.wait(progress, join_all(batches.iter().map(ask)))?;
    if let [Err(first), ..] = &results[..]
        && results.iter().all(Result::is_err)
    {
        bail!(
            results
                .iter()
                .filter_map(|it| it.as_ref().err())
                .find(|it| it.is_fatal())
                .unwrap_or(first)
                .clone()
        );
    }
    let mut replies = Replies { items: Vec::new(), asked: 0, failures: Vec::new() };
    for (batch, result) in batches.iter().zip(results) {
        match result {
            Ok(items) => {
                replies.asked += batch.subjects.len();
                replies.items.extend(items);
            }
            Err(error) => replies.failures.push(format!("{} failed: {error}", batch.prompt.name)),
        }
    }
    Ok(replies)
}

impl<T> Replies<T> {
    /// `noun` is what a subject is called.
    fn into_proposal(self, label: &str, noun: &str, change: fn(Vec<T>) -> Change) -> Proposal {
        let mut notes = self.failures.clone();
        if self.items.len() < self.asked {
            let left = crate::base::text::counted(self.asked - self.items.len(), noun);
            notes.push(format!("The model gave nothing usable for {left}"));
        }
        Proposal {
            label: label.to_owned(),
            reason: String::new(),
            notes,
            failures: self.failures,
            change: change(self.items),
        }
    }
}
