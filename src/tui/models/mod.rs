//! Work for a model. Each request can be read first, runs while the user works on, and comes back
//! as one edit.

mod proposals;
mod threads;
mod wiki;

use std::sync::Arc;

use anyhow::Result;

use super::jobs::Mode;
use super::workbench::Workbench;
use crate::base::progress::Progress;
use crate::engine::{Stage, Workspace};
use crate::model::Client;
use crate::prompt::Prompt;
use crate::session::threads::Subject;

/// A request on show in the prompt pane.
#[derive(Clone, Debug, PartialEq)]
pub enum Draft {
    /// Its prompts in the baseline and now, and the batch on show.
    Stage { stage: Stage, old: Arc<[Prompt]>, new: Arc<[Prompt]>, batch: usize },
    /// The next message of a thread, which is not yet typed.
    Reply(Subject),
}

impl Workbench {
    /// The draft's prompt in the baseline and now, and how many prompts the draft has.
    pub fn draft_prompts(&self, draft: &Draft) -> Result<(Option<Prompt>, Prompt, usize)> {
        let (workspace, baseline) = (&self.workspace, self.changes.baseline.session());
        match draft {
            Draft::Stage { old, new, batch, .. } => {
                Ok((old.get(*batch).cloned(), new[*batch].clone(), new.len()))
            }
            Draft::Reply(subject) => {
                // Both sides continue the thread as it is now, so the diff shows what the strategies change.
                let before = crate::session::Session {
                    threads: workspace.session().threads.clone(),
                    ..baseline.clone()
                };
                let [old, new] = [&before, workspace.session()]
                    .map(|session| workspace.next_request(session, subject, "(your message)"));
                Ok((old.ok(), new?, 1))
            }
        }
    }

    pub fn send_request(&mut self) -> Result<()> {
        match self.prompt.request().cloned() {
            Some(Draft::Stage { stage, .. }) => self.propose(stage),
            Some(Draft::Reply(subject)) => self.ask_message(subject),
            None => Ok(()),
        }
    }

    /// Fails at once, and says how to set one, if there is no model.
    fn ask_model<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Workspace, &Client, &Progress) -> Result<T> + Send + 'static,
        done: impl FnOnce(&mut Self, T) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let (workspace, client) = (self.workspace.clone(), Client::new(&self.wiki.model)?);
        let title = format!("Asking {}", client.model());
        self.jobs.start(&title, Mode::Alongside, move |progress| work(&workspace, &client, progress), done)
    }
}
