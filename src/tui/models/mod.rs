//! Work for a model. Each request can be read first, runs while the user works on, and comes back
//! as one edit.

mod agents;
mod proposals;
mod threads;
mod wiki;

use anyhow::Result;

pub use agents::greet;

use super::actions::Action;
use super::effect::{Effect, Mode};
use super::prompt::Draft;
use super::shared::Shared;
use crate::base::progress::Progress;
use crate::engine::{Client, Subject, Workspace};

/// `subject` is what the user is looking at, and `draft` the request on show.
pub fn update(action: Action, shared: &Shared, subject: Subject, draft: Option<&Draft>) -> Result<Effect> {
    match (action, draft) {
        (Action::Generate, _) => Ok(wiki::ask_generate(shared)),
        (Action::Propose, _) => Ok(proposals::choose_stage(shared)),
        (Action::AgentProposals, _) => agents::list(shared),
        (Action::Define, _) => threads::define(shared, subject),
        (Action::Reply, _) => threads::ask_reply(shared, subject),
        (Action::Strategies, _) => Ok(threads::choose_strategies(shared, &subject)),
        (Action::Send, Some(Draft::Stage { stage, .. })) => proposals::propose(shared, stage.clone()),
        (Action::Send, Some(Draft::Reply(subject))) => threads::ask_message(shared, subject.clone()),
        _ => Ok(Effect::Nothing),
    }
}

/// Fails at once, and says how to set one, if there is no model.
fn ask_model<T: Send + 'static>(
    shared: &Shared,
    work: impl FnOnce(&Workspace, &Client, &Progress) -> Result<T> + Send + 'static,
    done: impl FnOnce(T, &Shared) -> Result<Effect> + Send + 'static,
) -> Result<Effect> {
    let client = Client::new(&shared.wiki.model)?;
    let title = format!("Asking {}", client.model());
    let warnings = Effect::Several(client.warnings().into_iter().map(Effect::SayAlso).collect());
    let work = move |workspace: Workspace, progress: &Progress| work(&workspace, &client, progress);
    Ok(Effect::job(&title, Mode::Alongside, work, done).and(warnings))
}
