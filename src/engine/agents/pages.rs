//! An agent writes the wiki by taking a prompt and handing back its answer.

use anyhow::{Result, bail, ensure};

use crate::base::progress::Progress;
use crate::engine::Workspace;
use crate::model::batch::Results;
use crate::model::{Message, Request};
use crate::wiki::{self, GenerateOptions, Report, Source};

/// Where the wiki stands.
pub struct WikiState {
    /// The prompts whose inputs are ready. Each id holds the fingerprint of its prompt.
    pub ready: Vec<ReadyPrompt>,
    pub report: Report,
}

pub struct ReadyPrompt {
    pub id: String,
    pub system: String,
    pub user: String,
}

/// Brings up to date all of the wiki that needs no model.
pub fn state(workspace: &Workspace, options: &GenerateOptions) -> Result<WikiState> {
    write(workspace, options, &Results::default())
}

/// Takes `text` as the answer to a prompt that is ready.
pub fn hand_in(workspace: &Workspace, options: &GenerateOptions, id: &str, text: &str) -> Result<WikiState> {
    let results = Results::of_reply(id, text);
    ensure!(results.replies.values().all(Result::is_ok), "the text is empty.");
    let state = write(workspace, options, &results)?;
    if state.report.answered.is_empty() {
        bail!(
            "no prompt with the id \"{id}\" waits. It is answered already, or the code or the session has changed. Take the next prompt."
        );
    }
    Ok(state)
}

fn write(workspace: &Workspace, options: &GenerateOptions, results: &Results) -> Result<WikiState> {
    let mut report = wiki::write(
        workspace.prompts(),
        &workspace.completed(options),
        Source::Agent(results),
        &Progress::default(),
    )?;
    let ready = |(id, request): (String, Request)| {
        let user = request.messages.into_iter().find_map(|message| match message {
            Message::User(text) => Some(text),
            _ => None,
        });
        ReadyPrompt { id, system: request.system, user: user.unwrap_or_default() }
    };
    Ok(WikiState { ready: std::mem::take(&mut report.requests).into_iter().map(ready).collect(), report })
}
